"""The parts of an enemy's turn, the ready-made enemy, and the miniatures for new figures."""

import pytest

from engine.core.context import Context
from engine.core.events import EventKind
from engine.core.kit.ai import enemy
from engine.core.kit.ai.enemy import Intent
from engine.core.kit.ai.simple_enemy import SimpleEnemy
from engine.core.kit.ai.spawning import Miniature, find_miniature
from engine.core.kit.ground.battlefield import TOUCH_MM, apart_mm, base_of, bases_of, field_of
from engine.core.kit.ground.movement import Walker
from engine.core.kit.orders import order_move, order_off, order_spawn
from engine.core.state import Figure, State
from storage.shapes import Mat


class Told(EventKind):
    CAUGHT = "{figure} is caught"


def goose(name, x_mm, y_mm=300):
    return Figure(name, "Goose", "geese", (x_mm, y_mm), 25.0)


def thief(name, x_mm, y_mm=300):
    return Figure(name, "Thief", "thieves", (x_mm, y_mm), 25.0)


def table(*figures, miniatures=None):
    named = {figure.name: figure for figure in figures}
    return Context(State("geese", Mat(900, 600), (), named, None, 1, stage="play", miniatures=miniatures))


def walker(state, figure):
    others = bases_of(other for other in state.figures.values() if other.name != figure.name)
    return Walker(figure, field_of(state.mat, (), ()).ground(base_of(figure)), others)


def catch(ctx, attacker, victim):
    order_off(ctx, victim, "Caught.")
    return Told.CAUGHT(figure=victim.name)


def geese(attack=catch):
    return SimpleEnemy("geese", walker, lambda state, figure: 100.0, attack)


def orders_of(ctx):
    return [(order.kind, order.figure, order.target) for order in ctx.state.orders]


def test_the_nearest_go_first_and_ties_go_to_the_tie_break_and_then_to_seniority():
    flock, kat = [goose("G 10", 200), goose("G 2", 400), goose("G 3", 340)], [thief("Kat", 300)]
    assert [each.name for each in enemy.nearest_first(flock, kat)] == ["G 3", "G 2", "G 10"]
    assert [each.name for each in enemy.nearest_first(flock, kat, lambda each: each.at_mm[0])] == ["G 3", "G 10", "G 2"]


def test_each_figure_takes_its_turn_as_it_is_by_then():
    state = table(goose("A", 100), goose("B", 200), goose("C", 300)).state
    turns = enemy.in_turn(state, state.figures.values())
    assert next(turns).name == "A"
    del state.figures["B"]
    moved = state.put(goose("C", 350))
    assert list(turns) == [moved]


@pytest.mark.parametrize(("goal", "text"), [(thief("Kat", 300), "A moves toward Kat"), ((3, 4), "A moves")])
def test_an_advance_names_a_goal_that_has_a_name(goal, text):
    ctx = table(goose("A", 100))
    enemy.advance(ctx, ctx.state.figures["A"], Intent(goal, "It is cross."), ((100, 300), (150, 300)), "It runs.")
    assert [(order.text, order.why) for order in ctx.state.orders] == [(text, "It is cross. It runs.")]
    assert ctx.state.figures["A"].at_mm == (150, 300)


def test_a_simple_enemy_attacks_on_arriving_and_the_next_goes_for_whoever_is_left():
    ctx = table(goose("Far", 100), goose("Near", 400, 100), thief("Kat", 300, 100), thief("Leo", 800))
    geese().take_turn(ctx)
    assert orders_of(ctx) == [
        ("move", "Near", "Kat"),
        ("attack", "Near", "Kat"),
        ("remove", "Kat", None),
        ("move", "Far", "Leo"),
    ]
    assert (ctx.state.orders[1].outcome, ctx.state.orders[1].why) == ("Kat is caught", "Kat is its nearest foe.")
    assert ctx.state.figures["Far"].at_mm == pytest.approx((200, 300), abs=0.5)


def test_a_simple_enemy_in_contact_attacks_without_moving_and_stops_when_the_game_ends():
    def win(ctx, attacker, victim):
        ctx.finish("geese", outcome := Told.CAUGHT(figure=victim.name))
        return outcome

    ctx = table(goose("A", 275), goose("B", 500), thief("Kat", 300))
    geese(win).take_turn(ctx)
    assert orders_of(ctx) == [("attack", "A", "Kat")]


def test_a_forecast_gives_one_order_each_and_makes_no_attack():
    ctx = table(goose("A", 275), goose("B", 400), thief("Kat", 300))
    geese().forecast(ctx)
    assert orders_of(ctx) == [("attack", "A", "Kat"), ("move", "B", "Kat")]
    assert apart_mm(ctx.state.figures["B"], ctx.state.figures["Kat"]) <= TOUCH_MM


@pytest.mark.parametrize("owned", [None, 2])
def test_a_miniature_comes_from_the_box_while_there_is_one(owned):
    state = table(goose("A", 100), miniatures=owned).state
    assert find_miniature(state, 2, state.figures.values(), []) == Miniature()
    assert Miniature().take(state) is None


def test_with_the_box_empty_the_farthest_idle_figure_with_no_order_is_reused():
    flock, kat = [goose("A", 100), goose("B", 200), goose("C", 400)], thief("Kat", 500)
    ctx = table(*flock, kat, miniatures=3)
    order_move(ctx, flock[0], ((100, 300), (110, 300)), "")
    assert find_miniature(ctx.state, 4, flock[:1], [kat]) is None
    miniature = find_miniature(ctx.state, 4, flock, [kat])
    order_spawn(ctx, goose("D", 700), "", reused_mm=miniature.take(ctx.state))
    assert list(ctx.state.figures) == ["A", "C", "D", "Kat"]
    assert ctx.state.orders[-1].reused_mm == (200, 300)
