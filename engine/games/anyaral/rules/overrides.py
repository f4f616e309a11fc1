"""What abilities and scenarios outside the book may do. The players say so, and each is logged as their call."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.kit.placement import spot_of
from engine.core.scenario.loading import is_on_table
from engine.core.state import Figure, Option
from engine.core.view import Button, Menu
from engine.games.anyaral.data.book import catalogue
from engine.games.anyaral.rules import board, clouds, forces, objects
from engine.games.anyaral.rules.combat import casualties, combat_phase, melee
from engine.games.anyaral.rules.travel import boats, crew
from engine.games.anyaral.state import (
    SPENT,
    STUNNED,
    TANGLES,
    TERRIFIED,
    GameContext,
    GameState,
    Strike,
    marked,
    marking,
    on_foot,
    stamina,
    titled,
)
from engine.geometry.plane import Point

MOST_TANGLES, CLOUD_INCHES = 4, range(1, 9)


class Call(NamedTuple):
    label: str
    do: Callable[[GameContext], object]


def figure_menu(state: GameState, figure: Figure) -> Menu:
    buttons = (Button(label, Action("call", figure.name, tool=label[:80])) for label, _ in _for_figure(state, figure))
    return Menu("Effects and other abilities", tuple(buttons))


def table_menus(state: GameState) -> Iterator[Menu]:
    middle_mm = state.mat.width_mm / 2, state.mat.depth_mm / 2
    if state.stage == "play":
        placed = (Button(k, Action("call", tool=k, at_mm=middle_mm), placing="Tap where it goes.") for k in _PLACED)
        yield Menu("Put on the table", tuple(placed))
    if moorings := [Button(label, Action("call", tool=label[:80])) for label, _ in _for_boats(state)]:
        yield Menu("Boats", tuple(moorings))
    if state.stage == "play":
        ends = (Button(label, Action("call", tool=label[:80]), confirm="End the game?") for label, _ in _endings(state))
        yield Menu("End by your own scenario", tuple(ends))


def overrule(ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if not action.figure and action.tool in _PLACED and state.stage == "play":
        if not is_on_table(state.mat, spot_of(action)):
            raise RefusedError("That is off the table.")
        ctx.say(f"Players' call: {action.tool.lower()} is put on the table.")
        _PLACED[action.tool](ctx, spot_of(action))
        return
    calls = _for_figure(state, state.figure(action.figure)) if action.figure else (*_for_boats(state), *_endings(state))
    call = next((call for call in calls if call.label[:80] == action.tool), None)
    if call is None:
        raise RefusedError("That call does not apply now.")
    ctx.say(f"Players' call{f', for {action.figure}' * bool(action.figure)}: {call.label}.")
    call.do(ctx)


def _for_figure(state: GameState, figure: Figure) -> Iterator[Call]:
    def becomes(label: str, changed: Figure) -> Call:
        return Call(label, lambda ctx: ctx.state.put(changed))

    for vehicle in (each for each in on_foot(state) if crew.has_a_seat(state, each, figure)):
        yield Call(f"Ride {vehicle.name}", partial(crew.mount, figure=figure, vehicle=vehicle))
    if state.stage != "play":
        return
    for effect in (STUNNED, TERRIFIED):
        is_on = marked(figure, effect)
        yield becomes(f"No longer {effect}" if is_on else titled(effect), marking(figure, effect, not is_on))
    changes = (
        ("One more Entangled counter", TANGLES, 1, figure.count(TANGLES) < MOST_TANGLES),
        ("One Entangled counter fewer", TANGLES, -1, figure.count(TANGLES) > 0),
        ("Spend 1 Stamina", SPENT, 1, stamina(state, figure) > 0),
        ("Replenish 1 Stamina", SPENT, -1, figure.count(SPENT) > 0),
        ("Gain 1 Stamina", SPENT, -1, figure.count(SPENT) == 0),
    )
    yield from (becomes(label, figure.adding(counter, by)) for label, counter, by, is_open in changes if is_open)
    if not state.orders:
        yield Call("Take a Toughness save", partial(_save, figure=figure))
        for foe in (each for each in state.figures.values() if combat_phase.in_reach(state, figure, each)):
            yield Call(f"Fight {foe.name} now", partial(melee.fight, strike=Strike(figure.name, foe.name)))


def _for_boats(state: GameState) -> Iterator[Call]:
    def becomes(label: str, name: str, **changes: object) -> Call:
        return Call(f"{titled(name)[:50]}: {label}", lambda ctx: boats.amend_boat(ctx.state, name, **changes))

    for boat in board.board_of(state).of(*board.BOATS):
        log = boats.log_of(state, boat.name)
        if boat.kind == "barge":
            yield becomes("cast off" if log.tows else "take in tow", boat.name, tows=not log.tows)
        else:
            yield becomes("swap prow and stern", boat.name, reversed=not log.reversed)
            speeds = range(catalogue(state.homebrew).sizes.top_speed + 1)
            yield from (becomes(f"Speed {speed}", boat.name, speed=speed) for speed in speeds if speed != log.speed)


def _endings(state: GameState) -> Iterator[Call]:
    for winner in (*forces.standing(state), None) if state.stage == "play" else ():
        label = f"{titled(winner)} wins" if winner else "A draw"
        yield Call(label, partial(GameContext.finish, winner=winner, text="The game is over."))


def _save(ctx: GameContext, figure: Figure) -> None:
    if not casualties.saves(ctx, figure, 1):
        casualties.remove(ctx, figure.name, f"{figure.name} is killed.")


def _cloud(ctx: GameContext, at_mm: Point) -> None:
    across = CLOUD_INCHES[ctx.choose("How wide is the cloud?", [Option(f'{n}"') for n in CLOUD_INCHES], default=2)]
    clouds.add(ctx.state, "cloud", at_mm, across)


_PLACED: dict[str, Callable[[GameContext, Point], object]] = {
    "A cloud": _cloud,
    "An Object": lambda ctx, at_mm: objects.add(ctx.state, "Loot", at_mm),
    "A coracle": lambda ctx, at_mm: objects.add(ctx.state, "Coracle", at_mm),
}
