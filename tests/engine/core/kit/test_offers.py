"""Offers, overrides and items: how each is found, carried out and shown."""

import pytest
from msgspec import Struct

from engine.core.action import Action, RefusedError
from engine.core.context import Context
from engine.core.events import EventKind
from engine.core.kit.figures import with_count, with_markers, without_one
from engine.core.kit.items import Dropped, drop, hand_over, pick_up_offer
from engine.core.kit.offers import AtPlace, Offer, find_offer
from engine.core.kit.overrides import Override, becomes, gain_items, lose_items, overrule
from engine.core.kit.ui.buttons import offer_buttons, override_menus
from engine.core.messages import CoreReason
from engine.core.state import Figure, State
from engine.core.view import Button, Menu
from tests.engine.tables import MAT

KAT = Figure("Kat", "hero", "heroes", (10.0, 10.0), 25.0, notes={"gear": ("Axe", "Axe")})
LEO = Figure("Leo", "hero", "heroes", (40.0, 10.0), 25.0)


class Label(EventKind):
    DIG = "Dig"
    SLOWLY = "Slowly"
    WHERE = "Tap where."
    MORE = "More"
    HURT = "One more wound"


class Ground(Struct, frozen=True):
    dropped: tuple[Dropped, ...] = ()


@pytest.fixture
def ctx():
    return Context(State("toy", MAT, (), {"Kat": KAT, "Leo": LEO}, Ground(), seed=1))


def dig(at_mm=None, do=lambda *_: None, **more):
    return Offer(Label.DIG(), Action("dig", "Kat", at_mm=at_mm), do, **more)


def refusal_of(function, *args):
    with pytest.raises(RefusedError) as refused:
        function(*args)
    return refused.value.causes


def test_an_action_that_is_not_on_offer_is_refused_with_the_games_reason_or_the_usual_one():
    other = Action("dig", "Kat", tool="Spade")
    assert refusal_of(find_offer, [dig()], other) == (CoreReason.NOT_ON_OFFER(figure="Kat"),)
    assert refusal_of(find_offer, [dig()], other, CoreReason.GAME_OVER()) == (CoreReason.GAME_OVER(),)


def test_offers_that_are_fixed_to_places_are_told_apart_by_them():
    offers = [dig((1, 1), cost=1), dig((2, 2), cost=2)]
    assert find_offer(offers, Action("dig", "Kat", at_mm=(2, 2))).cost == 2
    assert refusal_of(find_offer, offers, Action("dig", "Kat", at_mm=(3, 3)))


def test_an_offer_that_asks_for_a_place_is_given_the_one_that_was_tapped(ctx):
    offers = [dig((1, 1), AtPlace(Label.WHERE(), lambda ctx, figure, at_mm: ctx.state.put(figure.moved_to(at_mm))))]
    find_offer(offers, Action("dig", "Kat", at_mm=(5, 6))).take(ctx, KAT)
    assert ctx.state.figure("Kat").at_mm == (5, 6)
    assert refusal_of(find_offer(offers, Action("dig", "Kat")).take, ctx, KAT) == (CoreReason.NO_PLACE_PICKED(),)
    assert offer_buttons(offers)[0][0].placing == "Tap where."


def test_a_button_shows_the_price_before_the_detail_and_may_be_folded_into_a_menu():
    offers = [dig(detail=Label.SLOWLY(), cost=2), dig(menu=Label.MORE())]
    buttons, menus = offer_buttons(offers, lambda offer: f"{offer.cost} AP")
    assert buttons == (Button("Dig", offers[0].action, "2 AP · Slowly"),)
    assert menus == (Menu("More", (Button("Dig", offers[1].action, "1 AP"),)),)


def test_an_override_is_applied_and_logged_as_the_players_call(ctx):
    hurt = becomes(Label.HURT(), "wound", with_count(KAT, "wounds", 1))
    allowed = {Label.MORE(): [hurt, Override(Label.DIG(), Action("call", tool="dig"), lambda _: None)]}
    overrule(ctx, allowed, Action("call", "Kat", tool="wound"))
    overrule(ctx, allowed, Action("call", tool="dig"))
    assert ctx.state.figure("Kat").count("wounds") == 1
    assert [line.text for line in ctx.lines] == ["Players' call, for Kat: One more wound.", "Players' call: Dig."]
    assert refusal_of(overrule, ctx, allowed, Action("call", "Leo", tool="wound")) == (CoreReason.NO_SUCH_OVERRIDE(),)


@pytest.mark.parametrize(("button", "gear"), [(0, ("Axe",)), (1, ("Axe", "Axe", "Rope"))])
def test_gear_is_lost_and_gained_one_item_at_a_time(ctx, button, gear):
    losses = lose_items(KAT, KAT.noted("gear"), lambda figure, item: without_one(figure, "gear", item))
    allowed = {Label.DIG(): [], Label.MORE(): losses + gain_items(KAT, "gear", ["Rope"])}
    [menu] = override_menus(allowed)
    assert [each.label for each in menu.buttons] == ["Lose the Axe", "Rope"]
    overrule(ctx, allowed, menu.buttons[button].action)
    assert ctx.state.figure("Kat").noted("gear") == gear


def test_picking_up_one_of_two_like_items_leaves_the_other(ctx):
    drop(ctx.state, ["Rope", "Rope"], (5, 5))
    pick_up_offer(LEO, Dropped("Rope", (5, 5)), "gear").take(ctx, LEO)
    assert (ctx.state.figure("Leo").noted("gear"), ctx.state.rules.dropped) == (("Rope",), (Dropped("Rope", (5, 5)),))


def test_handing_over_moves_one_item(ctx):
    hand_over(ctx.state, KAT, LEO, "gear", "Axe")
    assert [figure.noted("gear") for figure in ctx.state.figures.values()] == [("Axe",), ("Axe",)]


def test_markers_are_kept_once_each_and_no_change_stores_nothing():
    marked = with_markers(LEO, "markers", on=["prone", "hidden", "prone"])
    assert marked.noted("markers") == ("hidden", "prone")
    assert with_markers(marked, "markers", on=["moving"], off=["prone"]).noted("markers") == ("hidden", "moving")
    assert with_markers(LEO, "markers", off=["prone"]) == LEO
