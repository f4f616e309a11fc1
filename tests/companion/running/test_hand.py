"""The demo's hand, shown views as the engine sends them."""

import msgspec
import pytest
from msgspec.structs import replace

from companion.demo.hand import SimulatedHand
from companion.running.latest_values import LatestValues
from engine.core.action import Action
from engine.core.view import FigureView, OrderView, PieceView, Prompt, TableView, TerrainView, View

A, B, C, D = (50.0, 50.0), (150.0, 50.0), (250.0, 50.0), (250.0, 250.0)
SHED = TerrainView("the shed", "building", (((0, 400), (100, 400), (100, 500), (0, 500)),), (50, 450), 70.0)
WALL = TerrainView("the wall", "wall", (((200, 400), (300, 400), (300, 500), (200, 500)),), (250, 450), 60.0)


def hero(at_mm):
    return FigureView("Kat", "K", "Kat", "heroes", 0, at_mm, 25.0, tag=10)


def zombie(at_mm, name="Z1"):
    return FigureView(name, "Z", "Zombie", "zombies", 1, at_mm, 25.0)


def view(*figures, **changes):
    blank = {field.name: () for field in msgspec.structs.fields(View)}
    usual = {"table": TableView(500, 500, 100, True), "terrain": (SHED, WALL), "prompt": None, "rewinds": 0}
    return replace(View(**{**blank, **usual}), figures=figures, **changes)


class Table:
    def __init__(self):
        self.stages = []
        self.hand = SimulatedHand(self.stages.append, LatestValues())
        self.hand.follow(view(hero(A), zombie(D)))

    @property
    def places(self):
        return {miniature.name: miniature.at_mm for miniature in self.stages[-1].miniatures}


@pytest.fixture
def table():
    return Table()


def test_a_carried_miniature_stays_put_and_is_in_transit_until_it_is_seen(table):
    assert table.hand.carry("Kat", B) == ()
    table.hand.follow(view(hero(A), pieces=(PieceView(10, A, 90, "Kat"),)))
    assert (table.places["Kat"], table.hand.carrying) == (B, {"Kat": B})
    table.hand.follow(view(hero(A), pieces=(PieceView(10, (151.0, 49.0), 90, "Kat"),)))  # seen, but refused
    assert (table.places["Kat"], table.hand.carrying) == (B, {})


def test_the_hand_keeps_off_the_table_while_a_projector_aligns(table):
    table.hand.wait(True)
    table.hand.carry("Kat", B)
    assert table.places["Kat"] == A
    table.hand.wait(False)
    assert table.places["Kat"] == B


def test_the_game_catching_up_with_one_move_does_not_take_back_the_next(table):
    table.hand.carry("Kat", B)
    table.hand.carry("Kat", C)
    table.hand.follow(view(hero(B)))
    assert table.places["Kat"] == C


def test_a_move_that_the_game_cut_short_is_followed_once_the_dice_are_in(table):
    table.hand.carry("Kat", C)
    table.hand.follow(view(hero(B), prompt=Prompt("Roll", 1, 6, Action("roll"), ())))
    assert table.places["Kat"] == C
    table.hand.follow(view(hero(B)))
    assert table.places["Kat"] == B


@pytest.mark.parametrize("change", [{"rewinds": 1}, {"save": "another"}])
def test_an_undo_or_a_new_game_puts_even_a_disputed_miniature_back(table, change):
    table.hand.carry("Kat", C)
    table.hand.follow(view(hero(A), **change))
    assert table.places == {"Kat": A}


def test_ordered_miniatures_wait_for_the_confirmation(table):
    figures = hero(A), zombie(C), zombie(B, "Z2")
    orders = (OrderView(1, "move", "Z1", C, (D, C), "", ""), OrderView(2, "spawn", "Z2", B, (B,), "", ""))
    table.hand.follow(view(*figures, orders=orders))
    assert table.places == {"Kat": A, "Z1": D}
    table.hand.follow(view(*figures))
    assert table.places == {"Kat": A, "Z1": C, "Z2": B}


def test_a_miniature_stands_on_a_roof(table):
    table.hand.carry("Kat", SHED.label_mm)
    assert table.stages[-1].miniatures[0].floor_mm == 70


@pytest.mark.parametrize(
    ("name", "at_mm", "reason"),
    [
        ("Kat", D, "Z1 is standing"),
        ("Kat", (-1, 50), "off the table"),
        ("Kat", (250, 450), "the wall"),
        ("Z1", B, "Z1"),
    ],
)
def test_what_no_hand_could_do_is_refused(table, name, at_mm, reason):
    assert reason in table.hand.carry(name, at_mm)[0]
    assert table.places == {"Kat": A, "Z1": D}


def tagged(name, at_mm, tag):
    return replace(zombie(at_mm, name), tag=tag)


def test_with_the_enemy_tagged_miniatures_stay_where_players_put_them_whoever_gets_their_tags():
    stages = []
    hand = SimulatedHand(stages.append, LatestValues(), idle=True)
    hand.follow(view(tagged("Z1", A, 10), tagged("Z2", B, 11)))
    hand.follow(view(tagged("Z1", C, 11), tagged("Z2", A, 10), zombie(D, "Z3"), rewinds=1))
    assert hand.carry("Z3", D) == ()
    assert [(one.name, one.at_mm, one.tag) for one in stages[-1].miniatures] == [
        ("Z1", B, 11),
        ("Z2", A, 10),
        ("Z3", D, 12),
    ]
