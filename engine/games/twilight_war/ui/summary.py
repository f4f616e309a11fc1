"""Build what a seat's page always shows. The state here is as that seat knows it."""

from collections.abc import Iterator

from engine.core.action import Action
from engine.core.events import texts
from engine.core.game import HOST, Summary
from engine.core.kit.ui.summary import figure_view
from engine.core.state import Figure
from engine.core.view import Button, FigureView, Menu, Shape, Track
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import ALLIED, GERMAN, SCORES, SIDES, catalogue
from engine.games.twilight_war.messages import points
from engine.games.twilight_war.rules import activation, operations, placement, stacks, tiles
from engine.games.twilight_war.state import (
    DISRUPTED,
    FACE_DOWN,
    FACE_UP,
    STEPS,
    Act,
    GameState,
    StepGroup,
    StepId,
    atlas,
    in_pool,
    is_german,
    is_in,
    kind_of,
    phasing,
    quarters_left,
    seat_of,
    where,
)
from engine.games.twilight_war.ui import map_editor
from engine.geometry.plane import rings

PARTIAL = "A partial referee: it counts and checks. Combat, searches, tiles and victory are yours to resolve."
HINTS: dict[StepId | StepGroup, str] = {
    "plan": "Pick the Invasion tile, in secret.",
    "set-up": "Pick a counter and tap its place, or put a tagged one down.",
    "placement": "Pick a counter and tap its place, or put a tagged one down.",
    "operations-german": "Leaders and Gestapo first, then one stack at a time.",
    "operations": "Move one stack at a time. Tap it for its reach and operations.",
    "tiles": "Play any tiles, then draw one if you wish.",
    "interrogation": "Interrogate each captive by your rulebook.",
    "recruitment": "Roll on your Recruitment chart, and place what it gives.",
}
BADGES: dict[book.CounterKind | None, str] = {"special-team": "Sp", "spy": "Spy", "fugitive": "Fug", "supply": "Sup"}
MARKS = {DISRUPTED: "disrupted", FACE_UP: "face up"}


def summarise(state: GameState, seat: str) -> Summary:
    rules, step = state.rules, STEPS[state.rules.step]
    seat_up = seat_of(state, step.side)
    is_up = state.stage == "play" and seat in (HOST, seat_up)
    hint = next((text for key, text in HINTS.items() if is_in(state, key)), "")
    if seat == HOST and is_in(state, "plan"):
        hint = "Say how many play. Then the Allies pick the Invasion tile, in secret."
    if state.stage == "play":
        hint = hint if is_up else f"Waiting for the {SIDES[seat_up]}."
        hint = f"Phase {step.phase} of 9. {hint}" if step.phase else hint
    headline = f"Turn {state.turn} · {step.title}" if step.phase else f"Set-up · {step.title}"
    shapes, notes = tuple(_shapes(state)), tuple(_notes(state, seat, is_up))
    buttons = tuple(_buttons(state)) if is_up else ()
    if seat == HOST and (edited := atlas(state).locations.get(rules.editing)):
        shapes, notes = map_editor.shapes(state, edited), map_editor.facts(state, edited)
        buttons = map_editor.buttons(edited)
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


def _badge(state: GameState, figure: Figure) -> str:
    kind = kind_of(state, figure)
    if kind == "leader":
        return f"L{figure.side[1:].upper()}"
    return "?" if figure.profile == FACE_DOWN else BADGES.get(kind, figure.profile[:3])


def _figure_view(state: GameState, figure: Figure, is_up: bool) -> FigureView:
    stack = stacks.stack_of(state, figure)
    units = activation.free_units(state, stack)[0] if is_up else []
    lefts = [quarters_left(state, unit) for unit in units]
    status = [where(state, figure), *(word for mark, word in MARKS.items() if figure.count(mark))]
    if units:
        status[0] += " · ? OP" if None in lefts else f" · {points(min(left or 0 for left in lefts))}"
    return figure_view(
        figure,
        1 if is_german(figure) else 2,
        badge=_badge(state, figure),
        status=status,
        ready=bool(units) and figure == stack[-1],
        down=bool(figure.count(DISRUPTED)),
        stacked=len(stack) if figure == stack[-1] else 0,
    )


def _shapes(state: GameState) -> Iterator[Shape]:
    graph, rules = atlas(state), state.rules
    yield from (Shape("obstacle", spot_mm=graph.rails[link], label="Cut") for link in rules.cuts if link in graph.rails)
    if rules.landed and rules.invasion and (area := graph.locations.get(rules.invasion.area)):
        yield Shape("blast", rings(area.ground), label="Invasion")


def _notes(state: GameState, seat: str, is_up: bool) -> Iterator[str]:
    rules = state.rules
    if is_up:
        yield from texts(placement.faults(state))
        if is_in(state, "operations"):
            yield from texts(stacks.overstacks(state, german=phasing(state) == GERMAN))
    if rules.invasion and (seat == ALLIED or rules.landed):
        yield f"Invasion: {tiles.describe(rules.invasion)}."
    if any(rules.hands.get(seat, ())):
        yield f"Your tiles: {', '.join(map(str, rules.hands[seat]))}."
    if rules.captured:
        yield f"Captured: {', '.join(rules.captured)}."
    if seat == HOST:
        yield "This page shows every counter. Give each player their own link: Menu, Invite."
    is_ours = any(profile.ours for profile in catalogue(state.homebrew).profiles.values())
    yield f"{PARTIAL} The map and the counters' numbers are ours." if is_ours else PARTIAL


def _buttons(state: GameState) -> Iterator[Button]:
    rules = state.rules
    if is_in(state, "plan"):
        for count in (2, 3, 4):
            yield Button(f"{count} players", Action(Act.PLAYERS, numbers=(count,)), chosen=count == rules.players)
        for number, plan in enumerate(tiles.invasion_tiles(state)):
            yield Button(f"Land at {plan.area}", Action(Act.INVASION, numbers=(number,)), tiles.describe(plan).text)
        yield Button("Enter a tile from your box", Action(Act.INVASION))
        return
    yield from _placing(state)
    if is_in(state, "tiles"):
        for tile in () if rules.drawn else dict.fromkeys(rules.hands[phasing(state)]):
            yield Button(f"Play tile {tile}" if tile else "Play a tile", Action(Act.PLAY_TILE, numbers=(tile,)))
        refusal = tiles.why_cannot_draw(state)
        yield Button("Draw a tile", Action(Act.DRAW_TILE), off=refusal.text if refusal else "")
    for profile in dict.fromkeys(rules.captured) if is_in(state, "interrogation") else ():
        yield Button(f"Interrogate the {profile}", Action(Act.INTERROGATE, tool=profile))
    if faults := texts(placement.faults(state)):
        confirm = f"{' '.join(faults[:3])} Go on all the same?"
        yield Button("End it anyway", Action(Act.END_PHASE, call="allow"), faults[0], primary=True, confirm=confirm)
    else:
        yield Button("End the phase", Action(Act.END_PHASE), primary=True)


def _placing(state: GameState) -> Iterator[Button]:
    known, limits = catalogue(state.homebrew).profiles, catalogue(state.homebrew).limits(state.turn)
    offers = {}
    for name in placement.on_offer(state):
        kind = known[name].kind
        assert kind  # the catalogue refuses a profile without one
        cup = placement.draw_pool(state, kind) if kind in placement.DRAWN else None
        tool, label, left = (name, name, in_pool(state, name)) if cup is None else (kind, f"Draw a {kind}", len(cup))
        detail = "" if left is None else f"{left} left{_if_ours(known[name].ours)}"
        if is_in(state, "placement") and (span := placement.span(state, kind)) != (None, None):
            wanted = " to ".join("?" if end is None else str(end) for end in span)
            detail = f"{placement.placed_of(state, kind)} placed, of {wanted}{_if_ours(limits.ours)}"
        if left != 0:
            offers[tool] = Button(
                f"Place {label}" if is_in(state, "operations") and cup is None else label,
                Action(Act.ADD, tool=tool),
                detail,
                placing=f"{label}: tap where it goes.",
                repeats=is_in(state, "set-up"),
            )
    yield from offers.values()
    if is_in(state, "placement") and limits.spy_max is None:
        yield Button("Enter this turn's limits", Action(Act.TRACK), "Until then, unknown ones are not checked")


def _if_ours(is_ours: bool) -> str:
    return " (ours)" if is_ours else ""


def _menus(state: GameState) -> tuple[Menu, ...]:
    scores = (
        Button(f"{label} {change:+}", Action(Act.CALL, tool=key, numbers=(change,)))
        for key, label in SCORES.items()
        for change in (1, -1)
    )
    rail = Button("Cut or mend a rail", Action(Act.CALL, tool=operations.RAIL), placing="Tap the middle of the link.")
    counters = tuple(
        Button(name, Action(Act.ADD, tool=name, call="allow"), placing=f"{name}: tap where it goes.")
        for name, profile in catalogue(state.homebrew).profiles.items()
        if profile.count != 0
    )
    calls = (*scores, rail) if atlas(state).rails else tuple(scores)
    return Menu("The map", (map_editor.OPEN,)), Menu("Players' call", calls), Menu("Bring on a counter", counters)
