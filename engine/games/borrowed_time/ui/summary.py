"""Build the game's part of the view: headline, tracks, figures and marks on the map."""

from collections.abc import Iterator

from engine.core.action import Action
from engine.core.game import Summary
from engine.core.kit.ui import summary
from engine.core.kit.ui.buttons import close_enough_menu, override_menus
from engine.core.state import Figure
from engine.core.view import Button, FigureView, Shape, Track
from engine.core.words import counted, listed
from engine.games.borrowed_time.ai import director
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.rules import board, goals, overrides, salvage, threat, turn
from engine.games.borrowed_time.rules.activation import cannot_act
from engine.games.borrowed_time.state import (
    BURNING,
    CARGO,
    DAZED,
    HUNKERED,
    MARKERS,
    POINTS,
    Act,
    GameState,
    is_down,
    profile_of,
    survivors,
    wounds_left,
)
from engine.geometry.bases import Base, outline
from engine.geometry.plane import rings

MARKER_LABELS: dict[str, str] = {HUNKERED: "hunkered down", DAZED: "knocked down"}
# What the Heat track says that it would buy, dearest first.
PURCHASE_LABELS = {
    director.HELL: director.HELL,
    book.SPECIALS[0]: "a Special",
    book.HORDE: "a Horde",
    book.SHAMBLER: "a Shambler",
    director.LUNGE: "a Lunge",
}


def summarise(state: GameState, seat: str) -> Summary:
    ready = [each.name for each in survivors(state) if not cannot_act(state, each)]
    end = Button("End the phase", Action(Act.END_TURN), f"{len(ready)} with AP left" if ready else "", primary=True)
    return Summary(
        *_headline(state, ready),
        figures=tuple(_figure_view(state, figure, figure.name in ready) for figure in state.figures.values()),
        shapes=tuple(_shapes(state)),
        tracks=_tracks(state),
        buttons=() if seat == book.DIRECTOR else (end,),
        menus=(*(override_menus(overrides.for_tracks()) if state.stage == "play" else ()), close_enough_menu(state)),
        notes=_price_list(state) if seat == book.DIRECTOR and state.stage == "play" and not state.pending else (),
    )


def _price_list(state: GameState) -> tuple[str, ...]:
    """List the prices, so that a human Director can plan ahead."""
    heat, has_towers = director.to_spend(state, state.rules.heat), bool(board.board_of(state).towers)
    prices = {entry: price for entry, price in director.PRICES.items() if entry != director.FACADE or has_towers}
    lines = ["You will be asked what to buy in your phase."]
    for price in sorted(set(prices.values())):
        entries = ", ".join(entry for entry in prices if prices[entry] == price)
        lines.append(f"{price} Heat: {entries}" + (f" ({price - heat} short)" if price > heat else " ✓"))
    return tuple(lines)


def _tracks(state: GameState) -> tuple[Track, ...]:
    rules = state.rules
    shrieks = len(turn.screaming(state)) * turn.SHRIEK_HEAT if rules.phase == "survivors" else 0
    needs = turn.threat_needs(min(rules.heat + shrieks, rules.plan.max_heat))
    budget = director.to_spend(state, rules.heat) if rules.phase == "survivors" else rules.heat
    dearest = next((label for entry, label in PURCHASE_LABELS.items() if director.PRICES[entry] <= budget), "nothing")
    heat = f"Buys {dearest}" + (f", with +{shrieks} to come from shrieks" if shrieks else "")
    if needs:
        rise = f"Rises on a {needs}{'+' if needs < 6 else ''} at this Heat"
    else:
        rise = "Held for a round" if rules.delays else "+1 each round"
    rise += "".join(f". An event at {event.threat}" for event in threat.to_come(state)[:1])
    climbing = (Track("Climbing", len(rules.climbers)),) if rules.climbers else ()
    return (
        Track("Heat", rules.heat, rules.plan.max_heat, heat),
        Track("Threat", rules.threat, rules.plan.max_threat, rise),
        *climbing,
    )


def _shapes(state: GameState) -> Iterator[Shape]:
    rules, to_search = state.rules, salvage.unsearched(state)
    if (van := goals.ambulance(state)) and not goals.loads_left(state):
        yield Shape("goal", rings(van.buffer(goals.ESCAPE_MM)), label="Get here")
    yield from summary.spawn_shapes(board.marks(state, "spawn", "edge-spawn"))
    searched_mm = {mark.at_mm for mark in to_search}
    for mark in board.marks(state, "objective"):
        if mark.at_mm not in searched_mm:
            is_terrain = mark.name in board.board_of(state).shapes
            yield Shape("goal", spot_mm=mark.at_mm, label="" if is_terrain else mark.name)
    yield from summary.search_shapes(to_search)
    yield from summary.dropped_shapes(rules.dropped)
    for fire in rules.fires:
        area = outline(Base(fire.at_mm, fire.radius_mm))
        yield Shape("blast", rings(area), label=f"Fire: {counted(fire.rounds, 'round')}")


def _headline(state: GameState, ready: list[str]) -> tuple[str, str]:
    rules = state.rules
    if state.stage == "setup":
        return summary.setup_headline(state, f"Stand the figures where they start. {_goal(state)}")
    if state.stage == "over":
        winner = "The Survivors win" if state.winner == book.SURVIVORS else "The Director wins"
        return summary.final_headline(state, winner, "round")
    title = f"Round {state.turn} · {'Survivors' if rules.phase == 'survivors' else 'Director'}"
    if state.is_waiting:
        return title, summary.waiting_hint(state)
    acting = state.figures.get(rules.active.name)
    now = f"{acting.name} has {acting.count(POINTS)} AP left. " if acting and acting.name in ready else ""
    waiting = [name for name in ready if name != rules.active.name]
    return title, now + (f"Yet to act: {listed(waiting)}. " if waiting else "") + _goal(state)


def _goal(state: GameState) -> str:
    """Say what the Survivors must do next to win."""
    rules, plan = state.rules, state.rules.plan
    if goals.goal_of(state) == "survive":
        return f"Stay alive until Threat reaches {plan.max_threat} (our goal)."
    if plan.goal == "gas-run":
        held = {item for each in survivors(state) for item in each.noted(CARGO)} | {d.item for d in rules.dropped}
        steps = [
            f"load the {item}" if item in held else f"search the {place}"
            for item, place in ((goals.GAS_CAN, plan.fuel_at), (goals.SUPPLIES, plan.medkit_at))
            if item not in rules.delivered
        ]
        if steps:
            return f"To do: {listed(steps)}."
    elif plan.goal == "supply-run" and (left := goals.loads_left(state)):
        crates = counted(left, goals.CRATE)
        return f"Search each stash, and load {crates} into the {plan.ambulance} (our goal)."
    if plan.goal != "rooftop":
        return f'End the round with everybody within 2" of the {plan.ambulance}.'
    if rules.signal_round:
        return f"Hold the roof to the end of round {rules.signal_round + goals.ROUNDS_TO_HOLD}."
    if not rules.breached:
        return "Open the tower's entrance, for 2 AP."
    return "Light the signal, at its marker." if goals.all_on_the_roof(state) else "Get everybody onto the roof."


def _figure_view(state: GameState, figure: Figure, ready: bool) -> FigureView:
    profile, down, active = profile_of(state, figure), is_down(state, figure), state.rules.active
    status = ["Downed"] if down else []
    status += [f"{figure.count(POINTS)} AP"] if ready else []
    status += ["aiming"] if active.aiming and active.name == figure.name else []
    status += [MARKER_LABELS[marker] for marker in figure.noted(MARKERS) if marker in MARKER_LABELS]
    status += ["burning"] if figure.count(BURNING) else []
    status += [f"has the {item}" for item in figure.noted(CARGO)]
    is_special = profile.zombie and figure.profile not in (book.SHAMBLER, book.HORDE)
    badge = figure.profile[:2] if is_special else ""
    survivor_team = 0 if figure.side == book.SURVIVORS else 2
    team = 1 if profile.zombie else survivor_team
    health = summary.wounds_track(wounds_left(state, figure), profile.wounds)
    return summary.figure_view(figure, team, badge=badge, health=health, status=status, ready=ready, down=down)
