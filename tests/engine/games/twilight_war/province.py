"""The digest's test map, at 20 mm to its unit: four square Areas, two Cities and a Junction."""

import math

import pytest

from engine.core.action import Action, Question, RefusedError
from engine.core.position import Placement, Position
from engine.core.scenario.loading import set_out
from engine.core.state import amend
from engine.games import find
from engine.games.twilight_war.messages import Why
from engine.games.twilight_war.rules import activation
from engine.games.twilight_war.state import Invasion, location_of
from storage.shapes import Mat, Terrain
from tests.engine.answering import take

GAME = find("twilight-war")
MAT = Mat(480, 480)


def mm(x, y):
    return (40 + 20 * x, 40 + 20 * y)


def square(name, x, y, kind="area"):
    return Terrain(kind, name, outline_mm=(mm(x, y), mm(x + 10, y), mm(x + 10, y + 10), mm(x, y + 10)))


def zone(name, x, y, kind):
    turns = (math.tau * n / 32 for n in range(32))
    return Terrain(kind, name, outline_mm=tuple(mm(x + math.cos(turn), y + math.sin(turn)) for turn in turns))


TERRAIN = (
    *(square("A", 0, 0), square("B", 10, 0), square("C", 0, 10), square("D", 10, 10, "invasion-area")),
    *(zone("X", 10, 10, "city"), zone("J", 10, 0, "junction"), zone("Y", 20, 10, "exit-city")),
    Terrain("rail", line_mm=(mm(10, 0), mm(10, 10), mm(20, 10))),
)
AT = {"A": mm(5, 5), "B": mm(15, 5), "C": mm(5, 15), "D": mm(15, 15), "X": mm(10, 10), "J": mm(10, 0), "Y": mm(20, 10)}
MOBILE = ("Infantry", "Special team", "FFI team", "FTP team", "FFI Leader", "FTP Leader")
NUMBERS = {"profiles": {name: {"allowance": 6} for name in MOBILE}, "places": {"X": {"value": 3}, "Y": {"value": 2}}}


def table(step_id, *, switches=(), players=2, terrain=TERRAIN, **held):
    """At the start of a step. `held` is each location's counters: one stack for each force, the last on top."""
    figures = tuple(Placement(profile, at_mm=AT[name]) for name, profiles in held.items() for profile in profiles)
    position = Position(GAME.id, MAT, terrain, figures, switches=switches, homebrew=NUMBERS)
    state = set_out(GAME, position, "position")
    state.stage, state.turn, state.by_hand = "play", 1, tuple(GAME.roll_kinds)
    hands = dict.fromkeys(("allied", "ffi", "ftp", "german"), ())
    amend(state, step=step_id, players=players, hands=hands, invasion=Invasion(9, "D", 10, 5))
    amend(state, able=activation.able_at_start(state))
    return state


def act(state, action, *answers):
    """An answer is an option's label, a number, or dice. Return the state and the lines of the log."""
    return take(GAME, state, action, *answers)


def facts_of(story, kind):
    return [line.facts for line in story if line.event == kind.id]


def go(state, name, location, *answers):
    return act(state, Action("move", name, at_mm=AT[location]), *answers)[0]


def put(state, profile, location, *answers):
    return act(state, Action("add", tool=profile, at_mm=AT[location]), *answers)[0]


def end(state, *answers):
    return act(state, Action("end-phase"), *answers)[0]


def until(state, step_id):
    while (state := act(state, Action("end-phase", call="allow"))[0]).rules.step != step_id:
        pass
    return state


def press(state, name, label, *answers):
    focus = GAME.presenter.focus(state, "host", Question(name))
    buttons = {b.label: b.action for b in (*focus.buttons, *(b for menu in focus.menus for b in menu.buttons))}
    return act(state, buttons[label], *answers)


def refused(do, *given):
    with pytest.raises(RefusedError) as refusal:
        do(*given)
    return refusal.value.causes


def stuck(name, why):
    return Why.COUNTER_STUCK(figure=name, why=why)


def spent(state, name):
    return state.rules.spent.get(name, 0) / 4


def where(state, name):
    return location_of(state, state.figures[name]).name
