"""The vocabulary can say what Twilight World's solo zombies do."""

import random

import pytest

from engine.core.context import Context
from engine.core.position import Placement, Position
from engine.core.scenario.loading import set_out
from engine.core.state import amend
from engine.core.terrain import grid_of
from engine.games import find, parse_rules
from engine.games.own.state import Noise
from storage.shapes import Mat, Terrain

RESTATED = b"""
title = "Twilight World's zombies"
space = "squares"
turns = { enemy_figures = "4d6" }
weapons.Bite = { range = 0 }
profiles.Kat = { move = 6 }

[profiles.Zombie]
side = "enemy"
move = 4
weapons = ["Bite"]
behaviour = [
    { when = "touching", do = "attack" },
    { when = "remembers", within = 15, do = "chase", crowd = 3, crowd_within = 8 },
    { when = "hears", do = "chase" },
]
"""
BOOK, OWN = find("twilight-world"), parse_rules(RESTATED, "restated")
MAT = Mat(762, 762, 25.4)
GRID = grid_of(MAT)


def apart(one, other):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def random_position(luck):
    """No zombie is as near to one hero as to the other, since the book then draws lots and the file takes the first."""
    terrain, taken = [], set()
    for kind in ("wall", "wall", "wall", "wall", "hedge", "hedge", "rubble"):
        (column, row), (east, north) = luck.sample(range(2, 22), 2), luck.choice(((1, 0), (0, 1)))
        squares = {(column + east * step, row + north * step) for step in range(luck.randint(2, 7))} - taken
        terrain += [Terrain(kind, squares=tuple(sorted(squares)))] if squares else []
        taken |= squares
    free = [square for square in GRID.squares if square not in taken]
    heroes = luck.sample(free, 2)
    clear = [square for square in free if square not in heroes and apart(square, heroes[0]) != apart(square, heroes[1])]
    zombies = {*luck.sample(clear, 18), min(clear, key=lambda square: apart(square, heroes[0]))}
    figures = [Placement("Kat", f"hero {n}", square) for n, square in enumerate(heroes)]
    figures += [Placement("Zombie", f"zombie {n}", square) for n, square in enumerate(sorted(zombies))]
    return Position("", MAT, tuple(terrain), tuple(figures)), luck.choice([None, luck.choice(clear)])


def orders(game, position, seed, noises):
    ctx = Context(set_out(game, position, "position", seed))
    amend(ctx.state, noises=noises)
    game.combat.rule_enemy(ctx)
    return [(order.figure, order.kind, order.path_mm, order.target) for order in ctx.state.orders]


@pytest.mark.parametrize("seed", range(12))
def test_both_choose_the_same_moves(seed):
    position, noise = random_position(random.Random(seed))
    by_the_book = orders(BOOK, position, seed, (noise,) if noise else ())
    restated = orders(OWN, position, seed, (Noise(GRID.centre_mm(noise), 2000, 0),) if noise else ())
    assert restated == by_the_book != []
