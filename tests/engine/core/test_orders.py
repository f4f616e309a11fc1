"""Orders that a person can follow."""

import random
from itertools import islice

import pytest
from msgspec import structs

from engine.core.context import Context
from engine.core.instructions.sequence import instructions_for
from engine.core.instructions.tasks import tasks_of
from engine.core.session.resuming import new_game
from engine.core.session.simulation import played
from engine.core.state import Order
from engine.games import find, game_ids
from storage.shapes import Terrain
from tests.engine.core.listener import Listener
from tests.engine.core.toy import Toy, attack, move, obey, spawn, world
from tests.engine.tables import mm

TAXI = Terrain("vehicle", "the taxi", squares=((10, 10), (11, 10), (10, 11), (11, 11)))
OAK = Terrain("tree", "oak", squares=((20, 5),))


def after(state, *orders):
    play = Context(state)
    for order in orders:
        obey(play, order)
    return play.state


def texts(state, *orders, snaps=True):
    state = after(state, *orders)
    return [direction.text for direction in instructions_for(Toy(snaps=snaps), state, tasks_of(state))]


def exact(state, *orders, snaps=True):
    state = after(state, *orders)
    return [words for one in instructions_for(Toy(snaps=snaps), state, tasks_of(state)) for words in one.exact]


def follow(game, state):
    work = tasks_of(state)
    listener, directions = Listener(game, state, work.table.values()), instructions_for(game, state, work)
    for direction in directions:
        listener.follow(game, direction)
    assert sorted(listener.places()) == sorted(figure.at_mm for figure in state.figures.values())
    return directions


def test_a_move_is_told_by_its_target_or_else_by_landmark_and_direction():
    state = world(TAXI, Kat=(13, 14), z1=(12, 10), z2=(25, 25))
    order = move("z1", (12, 10), (13, 13), target="Kat")
    assert texts(state, order) == ["A zombie reaches Kat"]
    assert exact(state, order) == ["Zombie: 3 north, 1 east, next to Kat"]
    assert texts(state, move("z1", (12, 10), (13, 12))) == ["The zombie by the taxi: 2 north, 1 east"]


def test_neighbours_that_move_alike_are_one_order():
    state = world(TAXI, z1=(12, 10), z2=(12, 11), z3=(25, 25), z4=(2, 25))
    orders = move("z1", (12, 10), (16, 10)), move("z3", (25, 25), (29, 25)), move("z2", (12, 11), (16, 11))
    assert texts(state, *orders) == ["2 zombies by the taxi: 4 east", "The easternmost zombie: 4 east"]


def test_terrain_that_has_a_twin_is_no_landmark():
    hedges = Terrain("hedge", squares=((5, 5),)), Terrain("hedge", squares=((20, 20),))
    assert texts(world(*hedges, z1=(5, 6), z2=(20, 21)), move("z1", (5, 6), (5, 8))) == [
        "The southernmost zombie: 2 north"
    ]


def test_a_note_is_kept_and_an_empty_box_is_said():
    state = world(OAK, Kat=(3, 5), z1=(20, 6), z2=(3, 20))
    orders = move("Kat", (3, 5), (3, 3), note="stopped short"), spawn("z3", (4, 5), reused_mm=mm((20, 6)))
    assert texts(state, *orders) == [
        "Kat: 2 south. Stopped short",
        "The box is empty, so take the zombie by the oak. Put it by Kat, as a new one",
    ]


def test_new_neighbours_are_one_order():
    orders = spawn("z1", (20, 7)), spawn("z2", (21, 7))
    assert texts(world(OAK), *orders) == ["Add 2 zombies by the oak"]
    assert exact(world(OAK), *orders) == ["Zombie: 2 north of the oak", "Zombie: 2 north, 1 east of the oak"]


def test_attacks_on_one_victim_are_one_order_with_every_outcome():
    state = world(Kat=(5, 5), z1=(4, 5), z2=(6, 5), z3=(5, 6), z4=(5, 9))
    attacks = [attack(f"z{n}", (0, 0), "Kat", "A miss") for n in (1, 2)] + [
        attack("z3", (5, 6), "Kat", "Kat is killed")
    ]
    removal = Order("remove", "Kat", mm((5, 5)), (mm((5, 5)),), "", "")
    assert texts(state, *attacks, removal) == [
        "3 attack Kat. A miss, twice. Kat is killed",
        "Take Kat off the table",
    ]


def test_a_square_is_cleared_before_it_is_needed():
    state = world(Kat=(1, 1), Ken=(2, 1), Eve=(3, 1))
    assert texts(state, move("Kat", (1, 1), (2, 1)), move("Ken", (2, 1), (2, 2))) == ["Ken: 1 north", "Kat: 1 east"]
    assert texts(state, move("Kat", (1, 1), (2, 1)), move("Ken", (2, 1), (1, 1))) == ["Ken: 1 west", "Kat: 1 east"]


@pytest.mark.parametrize("snaps", [True, False], ids=["squares", "free ground"])
@pytest.mark.parametrize("seed", range(40))
def test_on_any_table_the_words_lead_the_right_miniatures_to_their_places(seed, snaps):
    """Everything moves at once, often alike and often onto another's square, as in no orderly game."""
    luck = random.Random(seed)
    side, count = luck.choice([(7, 25), (14, 25), (22, 6), (22, 40)])
    squares = luck.sample([(column + 4, row + 4) for column in range(side) for row in range(side)], count)
    names = ["Kat", "Ken", *(f"{luck.choice('zzzd')}{n}" for n in range(count - 2))]
    starts = dict(zip(names, squares, strict=True))
    ends, steps = dict(starts), [(luck.randint(-3, 3), luck.randint(1, 3)) for _ in range(2)]
    for name in names:
        other, (east, north) = luck.choice(names), luck.choice(steps)
        if (end := (starts[name][0] + east, starts[name][1] + north)) not in ends.values():
            ends[name] = end
        elif luck.random() < 0.2:
            ends[name], ends[other] = ends[other], ends[name]
    orders = [move(name, starts[name], ends[name]) for name in names if starts[name] != ends[name]]
    orders += [spawn(f"z{n}", (n % 4, 1)) for n in range(100, 100 + luck.randint(0, 3))]
    follow(Toy(snaps=snaps), after(world(TAXI, OAK, **starts), *orders))


@pytest.mark.parametrize("game", [g for g in map(find, game_ids()) if g.has_enemy], ids=lambda game: game.id)
@pytest.mark.parametrize("miniatures", [None, 12])
def test_every_order_of_a_simulated_game_can_be_followed(game, miniatures):
    starts = (structs.replace(new_game(game, seed), miniatures=miniatures) for seed in range(5))
    states = [state for start in starts for _, state in islice(played(game, start), 150) if state.orders]
    assert sum(len(follow(game, state)) for state in states) > 50
