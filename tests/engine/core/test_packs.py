"""A horde's turn in few orders, few words and little handling."""

import random
from itertools import combinations
from statistics import median

import pytest
import shapely
from msgspec import structs

from benchmarks.handling import turns_of
from companion.guide.own_scenarios import read_scenario
from engine.core.instructions.spoken import news
from engine.core.instructions.tasks import tasks_of
from engine.core.log import Line
from engine.core.state import Harm
from tests.engine.core.test_orders import texts
from tests.engine.core.toy import Table, Toy, attack, figure, move, spawn, world
from tests.engine.tables import mm


def handled(table):
    return [(order.path_mm[0], order.to_mm) for order in table.view.orders]


def test_a_pack_has_one_target_and_two_with_the_same_are_told_apart():
    starts = {"z1": (14, 20), "z2": (15, 21), "z3": (2, 10), "z4": (16, 20), "d": (14, 22)}
    targets = {"z1": "Kat", "z2": "Kat", "z3": "Kat", "z4": "Ken", "d": "Kat"}
    orders = [move(name, (x, y), (x, y - 3), target=targets[name]) for name, (x, y) in starts.items()]
    assert texts(world(Kat=(15, 10), Ken=(20, 10), **starts), *orders) == [
        "2 zombies and a dog from the north go for Kat",
        "A zombie from the west goes for Kat",
        "A zombie goes for Ken",
    ]


def test_wounds_are_added_up_and_harmless_attacks_are_told_together():
    state = world(Kat=(5, 5), Ken=(9, 5), Eve=(13, 5), **{f"z{n}": (n, 9) for n in range(6)})
    blows = [("Kat", Harm(1)), ("Ken", Harm()), ("Kat", Harm()), ("Eve", Harm()), ("Kat", Harm(2, "dead"))]
    orders = [structs.replace(attack(f"z{n}", (n, 9), victim, ""), harm=harm) for n, (victim, harm) in enumerate(blows)]
    assert texts(state, *orders) == ["3 attack Kat: 3 wounds, dead", "2 attack Ken and Eve: no wound"]


def test_a_whole_table_is_set_out_a_handful_at_a_time():
    squares = random.Random(1).sample([(x, y) for x in range(28) for y in range(28)], 46)
    told = texts(world(), *(spawn(f"z{n}", square) for n, square in enumerate(squares)))
    assert 4 <= len(told) <= 8
    assert sum(len(text.split()) for text in told) < 60


def test_a_miniature_whose_place_another_would_fill_is_left_alone_and_tags_follow(tmp_path):
    table = Table(tmp_path, world(tags={"z1": 21, "z2": 22, "z3": 23}, z1=(5, 5), z2=(5, 6), z3=(5, 7)))
    table.go(move("z3", (5, 7), (5, 8)), move("z2", (5, 6), (5, 7)), move("z1", (5, 5), (5, 6)))
    assert handled(table) == [(mm((5, 5)), mm((5, 8)))]
    assert {f.tag: f.at_mm for f in table.state.figures.values()} == {21: mm((5, 8)), 22: mm((5, 6)), 23: mm((5, 7))}
    table.put(21, (5, 8))
    assert not (table.view.orders or table.view.put_back or table.view.disputes)


def test_a_marked_or_unlike_miniature_keeps_its_identity(tmp_path):
    class Marking(Toy):
        def summary(self, state, seat):
            plain = super().summary(state, seat)
            marked = (structs.replace(f, status=("dazed",)) if f.name == "z2" else f for f in plain.figures)
            return structs.replace(plain, figures=tuple(marked))

    table = Table(tmp_path, world(z1=(5, 5), z2=(5, 6), d=(5, 7)), Marking())
    table.go(move("d", (5, 7), (5, 8)), move("z2", (5, 6), (5, 7)), move("z1", (5, 5), (5, 6)))
    assert handled(table) == [(mm((5, row)), mm((5, row + 1))) for row in (7, 6, 5)]


@pytest.mark.parametrize("seed", range(10))
def test_paths_never_cross_and_the_table_ends_as_the_game_has_it(tmp_path, seed):
    luck, squares = random.Random(seed), [(x, y) for x in range(8) for y in range(8)]
    starts, ends = luck.sample(squares, 20), luck.sample(squares, 20)
    table = Table(tmp_path, world(**{f"z{n}": square for n, square in enumerate(starts)}))
    table.go(*(move(f"z{n}", start, end) for n, (start, end) in enumerate(zip(starts, ends, strict=True))))
    assert len(handled(table)) == len(set(starts) - set(ends))
    assert sorted(f.at_mm for f in tasks_of(table.state).table.values()) == sorted(map(mm, starts))
    assert [table.state.figures[f"z{n}"].at_mm for n in range(20)] == list(map(mm, ends))
    lines = [shapely.LineString(path_mm) for path_mm in handled(table)]
    for one, other in combinations(lines, 2):
        assert not one.crosses(other) or (one & other).distance(one.boundary | other.boundary) < 0.01


def test_the_voice_says_a_thing_once_and_no_letter_that_a_miniature_does_not_wear():
    said = ["z1 is killed.", "Kat hits z12.", "z12 is killed.", "A roar.", "A roar.", "Secret."]
    lines = [Line(text, loud=True, hidden_from=("pal",) if text == "Secret." else ()) for text in said]
    figures = [figure(name, (0, 0)) for name in ("z1", "z12", "Kat")]
    assert news(Toy(), lines, (), figures) == ("2 zombies are killed.", "Kat hits a zombie.", "A roar, twice.")


@pytest.mark.parametrize("name", ["horde-on-squares", "horde-on-free-ground"])
def test_a_big_hordes_median_turn_is_a_few_packs(shared, name):
    turns = turns_of(read_scenario(shared / "cases" / f"{name}.toml"), seed=5, last_turn=6)
    assert median(turn["orders to move"] for turn in turns) <= 6
    assert median(turn["words"] for turn in turns) <= 70
