"""What a seat's page always shows. The state here is as that seat knows it."""

from collections.abc import Iterator

from engine.core.action import Action
from engine.core.game import HOST, Summary
from engine.core.state import Figure
from engine.core.view import Button, FigureView, Menu, Shape, Track
from engine.games.twilight_war import state as game_state
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import ALLIED, FFI, FTP, GERMAN, SIDES, catalogue
from engine.games.twilight_war.rules import activation, mapping, placement, stacks, tiles
from engine.games.twilight_war.state import (
    DISRUPTED,
    FACE_DOWN,
    FACE_UP,
    STEPS,
    GameState,
    in_pool,
    is_german,
    is_in,
    kind_of,
    points,
    quarters_left,
    seat_of,
    where,
)
from engine.geometry.plane import rings

PARTIAL = "A partial referee: it counts and checks. Combat, searches, tiles and victory are yours to resolve."
HINTS = {
    "plan": "Pick the Invasion tile, in secret.",
    "set-up": "Pick a counter and tap its place, or put a tagged one down.",
    "placement": "Pick a counter and tap its place, or put a tagged one down.",
    "operations-german": "Leaders and Gestapo first, then one stack at a time.",
    "operations": "Move one stack at a time. Tap it for its reach and operations.",
    "tiles": "Play any tiles, then draw one if you wish.",
    "interrogation": "Interrogate each captive by your rulebook.",
    "recruitment": "Roll on your Recruitment chart, and place what it gives.",
}
BADGES = {"special-team": "Sp", "spy": "Spy", "fugitive": "Fug", "supply": "Sup"}
SCORES = {book.ESPIONAGE: "Espionage", FFI: "FFI", FTP: "FTP"}


def summarise(state: GameState, seat: str) -> Summary:
    rules, step = state.rules, STEPS[state.rules.step]
    phasing = seat_of(state, step.side)
    is_up = state.stage == "play" and seat in (HOST, phasing)
    hint = next((text for key, text in HINTS.items() if is_in(state, key)), "")
    if seat == HOST and is_in(state, "plan"):
        hint = "Say how many play. Then the Allies pick the Invasion tile, in secret."
    if state.stage == "play":
        hint = f"Phase {step.phase} of 9. " * bool(step.phase) + (
            hint if is_up else f"Waiting for the {SIDES[phasing]}."
        )
    headline = f"Turn {state.turn} · {step.title}" if step.phase else f"Set-up · {step.title}"
    shapes, notes = tuple(_shapes(state)), tuple(_notes(state, seat, is_up))
    buttons = tuple(_buttons(state)) if is_up else ()
    if seat == HOST and (edited := game_state.atlas(state).locations.get(rules.editing)):
        shapes, notes, buttons = mapping.shapes(state, edited), mapping.facts(state, edited), mapping.buttons(edited)
    return Summary(
        {"setup": "Lay out the counters", "over": "The last turn is over"}.get(state.stage, headline),
        hint,
        tuple(_figure_view(state, figure, is_up) for figure in state.figures.values()),
        shapes,
        tuple(Track(label, rules.scores.get(key, 0)) for key, label in SCORES.items()),
        buttons,
        _menus(state) if state.stage == "play" else (),
        notes,
    )


def badge(state: GameState, figure: Figure) -> str:
    kind = kind_of(state, figure)
    if kind == "leader":
        return f"L{figure.side[1:].upper()}"
    return "?" if figure.profile == FACE_DOWN else BADGES.get(kind, figure.profile[:3])


def _figure_view(state: GameState, figure: Figure, is_up: bool) -> FigureView:
    stack = stacks.stack_of(state, figure)
    units = activation.actors(state, stack)[0] if is_up else []
    lefts = [quarters_left(state, unit) for unit in units]
    status = [where(state, figure), *(mark for mark in (DISRUPTED, FACE_UP) if figure.count(mark))]
    if units:
        status[0] += " · ? OP" if None in lefts else f" · {points(min(left or 0 for left in lefts))}"
    team = 1 if is_german(figure) else 2
    return FigureView(
        *(figure.name, badge(state, figure), figure.profile, figure.side, team, figure.at_mm, figure.base_mm),
        figure.tag,
        status=tuple(status),
        ready=bool(units) and figure == stack[-1],
        down=bool(figure.count(DISRUPTED)),
        stacked=len(stack) if figure == stack[-1] else 0,
    )


def _shapes(state: GameState) -> Iterator[Shape]:
    atlas, rules = game_state.atlas(state), state.rules
    yield from (Shape("obstacle", spot_mm=atlas.rails[link], label="Cut") for link in rules.cuts if link in atlas.rails)
    if rules.landed and rules.invasion and (area := atlas.locations.get(rules.invasion.area)):
        yield Shape("blast", rings(area.ground), label="Invasion")


def _notes(state: GameState, seat: str, is_up: bool) -> Iterator[str]:
    rules = state.rules
    if is_up:
        yield from placement.faults(state)
        yield from (
            stacks.overstacks(state, german=game_state.phasing(state) == GERMAN) if is_in(state, "operations") else ()
        )
    if rules.invasion and (seat == ALLIED or rules.landed):
        yield f"Invasion: {tiles.told(rules.invasion)}."
    if any(rules.hands.get(seat, ())):
        yield f"Your tiles: {', '.join(map(str, rules.hands[seat]))}."
    if rules.captured:
        yield f"Captured: {', '.join(rules.captured)}."
    if seat == HOST:
        yield "This page shows every counter. Give each player their own link: Menu, Invite."
    is_ours = any(profile.ours for profile in catalogue(state.homebrew).profiles.values())
    yield PARTIAL + " The map and the counters' numbers are ours." * is_ours


def _buttons(state: GameState) -> Iterator[Button]:
    rules = state.rules
    if is_in(state, "plan"):
        for count in (2, 3, 4):
            yield Button(f"{count} players", Action("players", numbers=(count,)), chosen=count == rules.players)
        for number, plan in enumerate(tiles.plans(state)):
            yield Button(f"Land at {plan.area}", Action("invasion", numbers=(number,)), tiles.told(plan))
        yield Button("Enter a tile from your box", Action("invasion"))
        return
    yield from _placing(state)
    if is_in(state, "tiles"):
        for tile in () if rules.drawn else dict.fromkeys(rules.hands[game_state.phasing(state)]):
            yield Button(f"Play tile {tile}" if tile else "Play a tile", Action("play-tile", numbers=(tile,)))
        yield Button("Draw a tile", Action("draw-tile"), off=tiles.cannot_draw(state))
    for profile in dict.fromkeys(rules.captured) if is_in(state, "interrogation") else ():
        yield Button(f"Interrogate the {profile}", Action("interrogate", tool=profile))
    if faults := placement.faults(state):
        confirm = f"{' '.join(faults[:3])} Go on all the same?"
        yield Button("End it anyway", Action("end-phase", call="allow"), faults[0], primary=True, confirm=confirm)
    else:
        yield Button("End the phase", Action("end-phase"), primary=True)


def _placing(state: GameState) -> Iterator[Button]:
    known, limits = catalogue(state.homebrew).profiles, catalogue(state.homebrew).limits(state.turn)
    offers = {}
    for name in placement.on_offer(state):
        kind = known[name].kind or ""
        cup = placement.cup(state, kind) if kind in placement.DRAWN else None
        tool, label, left = (name, name, in_pool(state, name)) if cup is None else (kind, f"Draw a {kind}", len(cup))
        detail = "" if left is None else f"{left} left{' (ours)' * known[name].ours}"
        if is_in(state, "placement") and (span := placement.span(state, kind)) != (None, None):
            wanted = " to ".join("?" if end is None else str(end) for end in span)
            detail = f"{placement.placed_of(state, kind)} placed, of {wanted}{' (ours)' * limits.ours}"
        if left != 0:
            offers[tool] = Button(
                f"Place {label}" if is_in(state, "operations") and cup is None else label,
                Action("add", tool=tool),
                detail,
                placing=f"{label}: tap where it goes.",
                repeats=is_in(state, "set-up"),
            )
    yield from offers.values()
    if is_in(state, "placement") and limits.spy_max is None:
        yield Button("Enter this turn's limits", Action("track"), "Until then, unknown ones are not checked")


def _menus(state: GameState) -> tuple[Menu, ...]:
    scores = (
        Button(f"{label} {change:+}", Action("call", tool=key, numbers=(change,)))
        for key, label in SCORES.items()
        for change in (1, -1)
    )
    rail = Button("Cut or mend a rail", Action("call", tool="rail"), placing="Tap the middle of the link.")
    counters = tuple(
        Button(name, Action("add", tool=name, call="allow"), placing=f"{name}: tap where it goes.")
        for name, profile in catalogue(state.homebrew).profiles.items()
        if profile.count != 0
    )
    calls = (*scores, rail) if game_state.atlas(state).rails else tuple(scores)
    return Menu("The map", (mapping.OPEN,)), Menu("Players' call", calls), Menu("Bring on a counter", counters)
