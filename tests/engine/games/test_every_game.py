"""What every game must do, whatever its rules."""

import random
from itertools import islice, pairwise

import pytest
import shapely

from engine.core.action import Action, Question, RefusedError
from engine.core.changes import plain, restore
from engine.core.journal import Journal
from engine.core.opening import own_map
from engine.core.session import Session
from engine.core.simulation import played, simulate
from engine.core.step import step, suggest
from engine.core.terrain import shape_of
from engine.core.viewing import focus_of, view_of
from engine.core.watching import Watcher
from engine.games import find, game_ids

pytestmark = pytest.mark.parametrize("game", [find(game_id) for game_id in game_ids()], ids=game_ids())


def session_for(game, seed, folder):
    state = own_map(game, seed)
    return Session(game, state, Journal.create(folder / "save.jsonl", state, 1))


def test_a_hundred_games_finish_and_each_side_wins_some(game):
    ends = list(simulate(game, 100, seed=1))
    assert all(state.stage == "over" for state in ends)
    assert {state.winner for state in ends} >= set(game.sides)


def test_one_seed_gives_one_result(game):
    assert list(simulate(game, 2, seed=5)) == list(simulate(game, 2, seed=5)) != list(simulate(game, 2, seed=6))


@pytest.mark.parametrize("seed", range(3))
def test_nothing_overlaps_leaves_the_table_or_passes_through_a_wall(game, seed):
    start = own_map(game, seed)
    walls = shapely.union_all([shape_of(start.mat, f) for f in start.terrain if f.kind in ("wall", "building")])
    for _, state in played(game, start):
        for figure in state.figures.values():
            assert game.standing_room(state, figure, figure.at_mm) == []
            assert 0 < figure.at_mm[0] < state.mat.width_mm and 0 < figure.at_mm[1] < state.mat.depth_mm
        for order in state.orders:
            if order.figure in state.figures and game.is_automatic(state, state.figures[order.figure]):
                assert not any(walls.intersects(shapely.LineString(leg)) for leg in pairwise(order.path_mm))


def test_a_step_leaves_the_state_that_it_was_given_alone(game):
    state = own_map(game, 3)
    while state.stage != "over":
        before = plain(state)
        after, _ = step(game, state, suggest(game, state))
        assert plain(state) == before
        state = after


def test_undo_restores_every_state_and_a_save_loads_to_it(game, tmp_path):
    session, states = session_for(game, 4, tmp_path), []
    session.act(Action("dice", tool="all"))
    for action, _ in islice(played(game, session.state), 260):
        states.append(session.state)
        session.act(action)
    for expected in reversed(states):
        if len(session.journal) % 20 == 0:
            assert restore(Journal.load(session.journal.path).tree, game.rules_type) == session.state
        session.undo()
        assert session.state == expected
        assert list(session.state.figures) == list(expected.figures)


def test_asking_for_each_roll_gives_the_same_game_as_not_asking(game):
    start = own_map(game, 8)
    *_, (_, plainly) = played(game, start)
    *_, (_, asked) = played(game, step(game, start, Action("dice", tool="all"))[0])
    asked.by_hand = ()
    assert asked == plainly


@pytest.mark.parametrize("seed", range(3))
def test_pressing_buttons_at_random_never_gets_stuck(game, seed, tmp_path):
    """Every button that is offered works, and a refused drag changes nothing."""
    session, watcher, luck = session_for(game, seed, tmp_path), Watcher(), random.Random(seed)
    for _ in range(120):
        state, view = session.state, view_of(session, watcher, "host", 0, ())
        if state.stage == "over":
            break
        buttons = list(view.prompt.buttons if view.prompt else view.buttons)
        assert buttons
        figure = luck.choice([f for f in view.figures if f.ready] or view.figures)
        near_mm = tuple(axis + luck.uniform(-200, 200) for axis in figure.at_mm)
        for tool in focus_of(session, watcher, "host", Question(figure.name)).tools:
            focus = focus_of(session, watcher, "host", Question(figure.name, tool.name, near_mm))
            buttons += [*focus.buttons, *(button for target in focus.targets for button in target.buttons)]
        if not view.prompt:
            buttons += luck.sample([b for menu in view.menus for b in menu.buttons if not b.confirm], 1)
        if luck.random() < 0.7:
            session.act(luck.choice(buttons).action)
            continue
        try:
            session.act(Action("move", figure.name, at_mm=near_mm))
        except RefusedError as refusal:
            assert refusal.reasons and session.state is state
    assert len(session.journal) > 10
