"""What every game must do in every scenario, whatever its rules."""

import random
from itertools import islice, pairwise

import msgspec
import pytest
import shapely
from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.game import ONLOOKER
from engine.core.session import simulation
from engine.core.session.changes import plain, restore
from engine.core.session.journal import Journal
from engine.core.session.resuming import new_game
from engine.core.session.session import Session
from engine.core.session.settings import Settings
from engine.core.session.simulation import simulate
from engine.core.session.step import step, suggest
from engine.core.terrain import bodies_of
from engine.core.view import Button
from engine.games import STARTERS, find, game_ids
from engine.referee import Referee
from tests.engine.wandering import wander

GAMES = [find(game_id) for game_id in (*game_ids(), *STARTERS)]
WHOLE = {game.id: game for game in GAMES if not game.partial}
CASES = {
    f"{game.id}-{key}": (game, key)
    for game in GAMES
    for key, scenario in game.scenarios().items()
    if scenario.figures  # the others wait for the players' own
    if not (game.own_rules and key == game.open_table)  # a starter's is only its first, less the terrain
}

each_game = pytest.mark.parametrize("game", WHOLE.values(), ids=WHOLE)
each_scenario = pytest.mark.parametrize(("game", "scenario"), CASES.values(), ids=CASES)


def played(game, state):
    """A partial referee has no automatic player, so its buttons are pressed at random."""
    return (wander if game.partial else simulation.played)(game, state)


@each_game
def test_games_finish_and_within_a_hundred_each_side_wins(game):
    winners = []
    for state in simulate(game, 100, seed=1):
        assert state.stage == "over"
        winners.append(state.winner)
        if len(winners) >= 10 and set(winners) >= set(game.sides):
            break
    assert set(winners) >= set(game.sides)


def winner_if_idle(game, state, side, turns=15):
    """The side only ends its turns, confirms orders and takes default answers. Any other is the automatic player's."""
    while state.stage != "over" and state.turn <= turns:
        action = suggest(game, state)
        if state.stage == "play" and not state.is_waiting:
            actor = state.figures.get(action.figure)
            if actor is None or actor.side == side:
                action = game.presenter.summary(state, "host").buttons[-1].action
        state, _ = step(game, state, action)
    return state.winner


IDLE = {f"{game.id}-{key}": (game, key) for game in WHOLE.values() for key in game.scenarios()}


@pytest.mark.parametrize(("game", "scenario"), IDLE.values(), ids=IDLE)
def test_a_side_that_does_nothing_does_not_win(game, scenario):
    state = new_game(game, 4, scenario)  # a seed on which Anyaral is won by standing still, but for its house rule
    for side in sorted({f.side for f in state.figures.values() if not game.rules.is_automatic(state, f)}):
        assert winner_if_idle(game, state, side) != side


@each_game
def test_one_seed_gives_one_result(game):
    assert list(simulate(game, 2, seed=5)) == list(simulate(game, 2, seed=5)) != list(simulate(game, 2, seed=6))


def assert_is_sound(game, state):
    for figure in state.figures.values():
        assert game.rules.standing_room(state, figure, figure.at_mm) == []
        assert 0 < figure.at_mm[0] < state.mat.width_mm and 0 < figure.at_mm[1] < state.mat.depth_mm


@each_scenario
@pytest.mark.parametrize("seed", range(2))
def test_games_finish_and_nothing_overlaps_leaves_the_table_or_passes_through_a_wall(game, scenario, seed):
    for _, state in played(game, new_game(game, seed, scenario)):
        assert_is_sound(game, state)
        walls = [body for feature, body in bodies_of(state.mat, state.terrain) if feature.kind in ("wall", "building")]
        for order in state.orders:
            if (
                order.kind != "attack"
                and order.figure in state.figures
                and game.rules.is_automatic(state, state.figures[order.figure])
            ):
                assert not any(
                    shapely.intersects(shapely.LineString(leg), walls).any() for leg in pairwise(order.path_mm)
                )
    assert state.stage == "over"


@each_scenario
def test_a_step_leaves_the_state_that_it_was_given_alone(game, scenario):
    state = new_game(game, 3, scenario)
    before = plain(state)
    for _, after in played(game, state):
        assert plain(state) == before
        state, before = after, plain(after)


@each_scenario
def test_undo_restores_every_state_and_a_save_replays_to_it(game, scenario, tmp_path):
    start, states = new_game(game, 4, scenario), []
    session = Session(game, start, Journal.create(tmp_path / "save.jsonl", start, 1))
    session.act(Action("dice", tool="all"))
    for action, _ in islice(played(game, session.state), 230):
        states.append(session.state)
        session.act(action)
    for expected in reversed(states):
        if len(session.journal) % 25 == 0:
            assert restore(Journal.load(session.journal.path).tree, game.rules.state_type) == session.state
        session.undo()
        assert session.state == expected
        assert list(session.state.figures) == list(expected.figures)


@each_scenario
def test_asking_for_each_roll_gives_the_same_game_as_not_asking(game, scenario):
    start = new_game(game, 8, scenario)
    *_, (_, plainly) = played(game, start)
    *_, (_, asked) = played(game, step(game, start, Action("dice", tool="all"))[0])
    asked.by_hand = ()
    assert asked == plainly


def offered(referee, view, luck):
    """The buttons of one figure, with each of its tools aimed somewhere near, and that place."""
    figure = luck.choice([f for f in view.figures if f.ready] or view.figures)
    near_mm = tuple(axis + luck.uniform(-160, 160) for axis in figure.at_mm)
    tools = [tool.name for tool in referee.ask("host", Question(figure.name)).tools] or [""]
    focus = referee.ask("host", Question(figure.name, luck.choice(tools), near_mm))
    attacks = [button for target in focus.targets[:3] for button in (*target.buttons, *target.calls)]
    in_menus = [luck.choice(menu.buttons) for menu in focus.menus if menu.buttons and luck.random() < 0.3]
    # Dice and choices come first, and taking figures off would end a game before it has shown much.
    in_menus = [button for button in in_menus if not view.prompt and button.action.kind != "remove"]
    return figure, near_mm, [*focus.buttons * 3, *luck.sample(attacks, min(len(attacks), 2)), *in_menus]


@each_scenario
def test_a_game_of_random_legal_actions_never_gets_stuck(game, scenario, tmp_path):
    """Every button that is offered works, and a refused drag changes nothing."""
    referee, luck = Referee(Settings(str(tmp_path)), find), random.Random(scenario)
    referee.open(game.scenarios()[scenario])
    referee.session.state.seed = 1
    referee.act(Action("start"))
    for _ in range(100):
        state, view = referee.session.state, referee.views()["host"]
        if not state.pending:
            assert_is_sound(game, state)
        buttons = list(view.prompt.buttons if view.prompt else view.buttons)
        if view.prompt and view.prompt.span:
            buttons.append(Button("", Action("answer", numbers=(luck.randint(*view.prompt.span),))))
        buttons = [button for button in buttons if not button.off]
        assert buttons
        if state.stage == "over":
            break
        figure, near_mm, more = offered(referee, view, luck)
        if not view.prompt and luck.random() < 0.05:
            more += [button for menu in view.menus for button in menu.buttons if not button.confirm]
        if luck.random() < 0.5:
            button = luck.choice(buttons + more * 2)
            if not button.placing:
                referee.act(button.action)
                continue
        else:
            button = Button("", Action("move", figure.name))
        try:
            referee.act(structs.replace(button.action, at_mm=near_mm))
        except RefusedError as refusal:
            assert refusal.reasons and referee.session.state is state
    assert len(referee.session.journal) > 10


@each_scenario
def test_every_button_in_a_figures_menus_works(game, scenario, tmp_path):
    referee = Referee(Settings(str(tmp_path), seed=1), find)
    referee.open(game.scenarios()[scenario])
    referee.act(Action("start"))
    for action, _ in islice(played(game, referee.session.state), 200):
        state = referee.session.state
        if state.throws > 5 and not state.is_waiting:
            break
        referee.act(action)
    for figure in {figure.side: figure for figure in state.figures.values()}.values():
        for menu in referee.ask("host", Question(figure.name)).menus:
            for button in (button for button in menu.buttons if not (button.placing or button.off)):
                step(game, state, button.action)


@each_scenario
def test_an_onlooker_sees_only_what_every_seat_sees_and_can_do_nothing(game, scenario, tmp_path):
    referee = Referee(Settings(str(tmp_path), seed=1), find)
    referee.open(game.scenarios()[scenario])
    for number, (action, _) in enumerate(islice(played(game, referee.session.state), 25)):
        with pytest.raises(RefusedError, match="can only watch"):
            referee.act(action, seat=ONLOOKER)
        referee.act(action)
        if number % 6:
            continue
        views = referee.views()
        seen = views.pop(ONLOOKER)
        assert (seen.seat, list(seen.seats), seen.blind) == (
            ONLOOKER,
            list(views),
            any(v.blind for v in views.values()),
        )
        for seat, view in views.items():
            assert [line for line in seen.latest if line not in view.latest] == []
            assert sorted(f.at_mm for f in seen.figures) == sorted(f.at_mm for f in view.figures)
            assert not view.blind or {f.name for f in seen.figures} == {f.name for f in view.figures}
            told = [line for chapter in referee.chapters(seat) for line in chapter.lines]
            assert all(line in told for chapter in referee.chapters(ONLOOKER) for line in chapter.lines)
        cards = [referee.ask(ONLOOKER, Question(figure.name)) for figure in seen.figures[:1]]
        sent = [structs.replace(seen, prompt=seen.prompt and seen.prompt.buttons), cards, referee.scene(ONLOOKER, 2)]
        assert b'"action"' not in msgspec.json.encode(sent)
