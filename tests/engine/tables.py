"""Small Twilight World positions, and real dice to play them with."""

import pytest
from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.context import Context
from engine.core.position import Placement, Position
from engine.core.scenario.loading import set_out
from engine.core.state import amend
from engine.core.terrain import grid_of
from engine.games import find
from storage.shapes import Mat, Terrain
from tests.engine.answering import take

GAME = find("twilight-world")
MAT = Mat(762, 762, 25.4)
GRID = grid_of(MAT)
mm = GRID.centre_mm


def piece(kind, *squares):
    return Terrain(kind, squares=squares)


def table(*terrain, seed=0, **figures):
    """Figures are named for their profile, except that z, z2, ... are zombies."""
    placements = tuple(
        Placement("Zombie" if name[0] == "z" else name.replace("_", " "), name, square)
        for name, square in figures.items()
    )
    return set_out(GAME, Position(GAME.id, MAT, terrain, placements), "position", seed)


def heroes_turn(state, *, quiet=True, switches=()):
    """The heroes' go, with the zombies' to follow, and all dice typed in. `quiet` spends every proximity check."""
    state = state.draft()
    state.stage, state.turn, state.by_hand, state.switches = "play", 1, tuple(GAME.roll_kinds), switches
    checked = tuple(feature.name for feature in state.terrain) if quiet else ()
    amend(state, to_act=("heroes", "zombies"), side_begun=True, checked=checked, entered=checked, zombies_named=10)
    return state


def go_on(state):
    """The heroes' next turn, with nothing having happened in between."""
    state = structs.replace(state, orders=(), pending=None, turn=state.turn + 1)
    amend(state, to_act=("heroes", "zombies"), side_begun=True, moved={}, done=(), activated=(), flurries={})
    return state


def move(name, square):
    return Action("move", name, at_mm=mm(square))


def refusal(state, action):
    with pytest.raises(RefusedError) as refused:
        act(state, action)
    return refused.value


def buttons(state, name):
    focus = GAME.presenter.focus(state, "host", Question(name))
    return {
        button.label: button.action for button in (*focus.buttons, *(b for menu in focus.menus for b in menu.buttons))
    }


def press(state, name, label, *throws):
    return act(state, buttons(state, name)[label], *throws)[0]


def given(state, name, **notes):
    """Add to a figure's gear, traits or other notes."""
    for note, entries in notes.items():
        state.put(state.figures[name].noting(note, state.figures[name].noted(note) + tuple(entries)))
    return state


def wounds(state, name):
    return state.figures[name].count("wounds")


def act(state, action, *throws):
    state, lines = take(GAME, state, action, *throws)
    return state, " ".join(line.text for line in lines)


def where(state, name):
    return GRID.square_at(state.figures[name].at_mm)


def zombies_move(state):
    play = Context(state)
    GAME.combat.rule_enemy(play)
    return play.state


def shot(state, shooter, target, weapon=None):
    return GAME.combat.rule_shot(state, state.figures[shooter], state.figures[target], weapon)
