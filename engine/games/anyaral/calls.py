"""What abilities and scenarios outside the book may do. The players say so, and each is logged as their call."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.placing import spot_of
from engine.core.position import is_on_table
from engine.core.state import Figure, Option
from engine.core.view import Button, Menu
from engine.games.anyaral import board, boats, clouds, combat, crew, forces, harm, melee, sheet, things
from engine.games.anyaral.book import catalogue
from engine.games.anyaral.sheet import SPENT, STUNNED, TANGLES, TERRIFIED, Go, Strike, World, marked, marking, titled
from engine.geometry.plane import Point

MOST_TANGLES, CLOUD_INCHES = 4, range(1, 9)


class Call(NamedTuple):
    label: str
    do: Callable[[Go], object]


def figure_menu(state: World, figure: Figure) -> Menu:
    buttons = (Button(label, Action("call", figure.name, tool=label[:80])) for label, _ in _for_figure(state, figure))
    return Menu("Effects and other abilities", tuple(buttons))


def table_menus(state: World) -> Iterator[Menu]:
    middle_mm = state.mat.width_mm / 2, state.mat.depth_mm / 2
    if state.stage == "play":
        placed = (Button(k, Action("call", tool=k, at_mm=middle_mm), placing="Tap where it goes.") for k in _PLACED)
        yield Menu("Put on the table", tuple(placed))
    if moorings := [Button(label, Action("call", tool=label[:80])) for label, _ in _for_boats(state)]:
        yield Menu("Boats", tuple(moorings))
    if state.stage == "play":
        ends = (Button(label, Action("call", tool=label[:80]), confirm="End the game?") for label, _ in _endings(state))
        yield Menu("End by your own scenario", tuple(ends))


def overrule(play: Go, action: Action) -> None:
    state = play.state
    if not action.figure and action.tool in _PLACED and state.stage == "play":
        if not is_on_table(state.mat, spot_of(action)):
            raise RefusedError("That is off the table.")
        play.say(f"Players' call: {action.tool.lower()} is put on the table.")
        _PLACED[action.tool](play, spot_of(action))
        return
    calls = _for_figure(state, state.figure(action.figure)) if action.figure else (*_for_boats(state), *_endings(state))
    call = next((call for call in calls if call.label[:80] == action.tool), None)
    if call is None:
        raise RefusedError("That call does not apply now.")
    play.say(f"Players' call{f', for {action.figure}' * bool(action.figure)}: {call.label}.")
    call.do(play)


def _for_figure(state: World, figure: Figure) -> Iterator[Call]:
    def becomes(label: str, changed: Figure) -> Call:
        return Call(label, lambda play: play.state.put(changed))

    for vehicle in (each for each in sheet.on_foot(state) if crew.has_a_seat(state, each, figure)):
        yield Call(f"Ride {vehicle.name}", partial(crew.mount, figure=figure, vehicle=vehicle))
    if state.stage != "play":
        return
    for effect in (STUNNED, TERRIFIED):
        is_on = marked(figure, effect)
        yield becomes(f"No longer {effect}" if is_on else titled(effect), marking(figure, effect, not is_on))
    changes = (
        ("One more Entangled counter", TANGLES, 1, figure.count(TANGLES) < MOST_TANGLES),
        ("One Entangled counter fewer", TANGLES, -1, figure.count(TANGLES) > 0),
        ("Spend 1 Stamina", SPENT, 1, sheet.stamina(state, figure) > 0),
        ("Replenish 1 Stamina", SPENT, -1, figure.count(SPENT) > 0),
        ("Gain 1 Stamina", SPENT, -1, figure.count(SPENT) == 0),
    )
    yield from (becomes(label, figure.adding(counter, by)) for label, counter, by, is_open in changes if is_open)
    if not state.orders:
        yield Call("Take a Toughness save", partial(_save, figure=figure))
        for foe in (each for each in state.figures.values() if combat.in_reach(state, figure, each)):
            yield Call(f"Fight {foe.name} now", partial(melee.fight, strike=Strike(figure.name, foe.name)))


def _for_boats(state: World) -> Iterator[Call]:
    def becomes(label: str, name: str, **changes: object) -> Call:
        return Call(f"{titled(name)[:50]}: {label}", lambda play: boats.amend_boat(play.state, name, **changes))

    for boat in board.board_of(state).of(*board.BOATS):
        log = boats.log_of(state, boat.name)
        if boat.kind == "barge":
            yield becomes("cast off" if log.tows else "take in tow", boat.name, tows=not log.tows)
        else:
            yield becomes("swap prow and stern", boat.name, reversed=not log.reversed)
            speeds = range(catalogue(state.homebrew).sizes.top_speed + 1)
            yield from (becomes(f"Speed {speed}", boat.name, speed=speed) for speed in speeds if speed != log.speed)


def _endings(state: World) -> Iterator[Call]:
    for winner in (*forces.standing(state), None) if state.stage == "play" else ():
        label = f"{titled(winner)} wins" if winner else "A draw"
        yield Call(label, partial(Go.finish, winner=winner, text="The game is over."))


def _save(play: Go, figure: Figure) -> None:
    if not harm.saves(play, figure, 1):
        harm.remove(play, figure.name, f"{figure.name} is killed.")


def _cloud(play: Go, at_mm: Point) -> None:
    across = CLOUD_INCHES[play.choose("How wide is the cloud?", [Option(f'{n}"') for n in CLOUD_INCHES], default=2)]
    clouds.add(play.state, "cloud", at_mm, across)


_PLACED: dict[str, Callable[[Go, Point], object]] = {
    "A cloud": _cloud,
    "An Object": lambda play, at_mm: things.add(play.state, "Loot", at_mm),
    "A coracle": lambda play, at_mm: things.add(play.state, "Coracle", at_mm),
}
