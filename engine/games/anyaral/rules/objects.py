"""Objects, and coracles: what models pick up, carry and put down."""

from collections.abc import Iterator
from functools import partial

import shapely
from msgspec import structs

from engine.core.action import Action
from engine.core.kit.figures import put_at, unused_name
from engine.core.kit.offers import Offer
from engine.core.kit.orders import order_spawn
from engine.core.messages import CoreEvent
from engine.core.state import Figure, amend, amend_active
from engine.games.anyaral.messages import Label, Told
from engine.games.anyaral.rules import board
from engine.games.anyaral.state import (
    PILOT,
    SMALL,
    Act,
    GameContext,
    GameState,
    Item,
    Rules,
    is_a,
    marked,
    marking,
    size_of,
)
from engine.geometry.plane import INCH_MM, Point
from storage.names import fold

TOKEN_MM = 15.0  # ours: the width of an Object's counter
CORACLE_INCHES = (4, 2, 0)  # by how many cling to it


def is_coracle(thing: Item) -> bool:
    return fold(thing.name).startswith("coracle")


def paddled_mm(state: GameState, pilot: Figure) -> float:
    clingers = sum(board.in_water(state, each) and not marked(each, PILOT) for each in board.adjacent(state, pilot))
    return CORACLE_INCHES[min(clingers, 2)] * INCH_MM


def carried(state: GameState, figure: Figure) -> list[Item]:
    return [thing for thing in state.rules.things if thing.carrier == figure.name]


def lying(state: GameState) -> list[Item]:
    """Return the Objects that nobody carries. One whose carrier has left the game lies where it was last seen."""
    return [thing for thing in state.rules.things if thing.carrier not in state.figures]


def add(state: GameState, stem: str, at_mm: Point) -> Item:
    name = unused_name(stem, {thing.name for thing in state.rules.things})
    amend(state, things=(*state.rules.things, Item(name, at_mm)))
    return state.rules.things[-1]


def follow(state: GameState) -> None:
    for thing in state.rules.things:
        if (carrier := state.figures.get(thing.carrier)) and carrier.at_mm != thing.at_mm:
            _put(state, structs.replace(thing, at_mm=carrier.at_mm))


def drop_all(ctx: GameContext, figure: Figure) -> None:
    for thing in carried(ctx.state, figure):
        _drop(ctx, figure, thing)


def hand_offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    """Offer to drop or pass each carried Object. Either may also be a Combat Action."""
    friends = [each for each in board.adjacent(state, figure) if each.side == figure.side]
    for thing in carried(state, figure):
        name, is_aboard = thing.name, is_coracle(thing) and marked(figure, PILOT)
        label = Label.LEAVE_CORACLE() if is_aboard else Label.DROP(item=name)
        yield Offer(label, Action(Act.DROP, figure.name, tool=name), partial(_let_go, name))
        for friend in (each.name for each in friends if not is_aboard and not is_a(state, each, "Object")):
            action = Action(Act.GIVE, figure.name, friend, name)
            yield Offer(CoreEvent.GIVE(item=name, figure=friend), action, partial(_give, name, friend))


def offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    near = [each for each in lying(state) if board.touches(state, figure, shapely.Point(each.at_mm), TOKEN_MM / 2)]
    names = [each.name for each in near] + [f.name for f in board.adjacent(state, figure) if is_a(state, f, "Object")]
    for name in names:
        yield Offer(Label.PICK_UP(item=name), Action(Act.PICK_UP, figure.name, tool=name), partial(_pick_up, name))
    if size_of(figure) == SMALL and not is_a(state, figure, "Beast") and not is_a(state, figure, "Mounted"):
        for name in (each.name for each in near + carried(state, figure) if is_coracle(each)):
            if board.touches(state, figure, board.board_of(state).waters, TOKEN_MM):
                action = Action(Act.BOARD, figure.name, tool=name)
                yield Offer(Label.BOARD(item=name), action, partial(_board, name), Label.BOARD_DETAIL())
    yield from hand_offers(state, figure)


def _named(state: GameState, name: str) -> Item:
    return next(thing for thing in state.rules.things if thing.name == name)


def _put(state: GameState, changed: Item) -> None:
    amend(state, things=tuple(changed if each.name == changed.name else each for each in state.rules.things))


def _pick_up(item_name: str, ctx: GameContext, figure: Figure) -> None:
    state = ctx.state
    if not any(thing.name == item_name for thing in state.rules.things):
        amend(state, things=(*state.rules.things, Item(item_name, figure.at_mm, "", state.figures.pop(item_name))))
    _put(state, structs.replace(_named(state, item_name), carrier=figure.name, at_mm=figure.at_mm))
    ctx.emit(Told.PICKED_UP(figure=figure.name, item=item_name))


def _board(item_name: str, ctx: GameContext, figure: Figure) -> None:
    coracle = _named(ctx.state, item_name)
    _put(ctx.state, structs.replace(coracle, carrier=figure.name))
    ctx.state.put(marking(figure, PILOT))
    amend_active(ctx.state, allowance_mm=paddled_mm(ctx.state, figure))
    ctx.emit(Told.BOARDED_CORACLE(figure=figure.name, item=coracle.name))


def _give(item_name: str, receiver: str, ctx: GameContext, figure: Figure) -> None:
    thing = _named(ctx.state, item_name)
    _put(ctx.state, structs.replace(thing, carrier=receiver))
    ctx.emit(Told.GAVE(figure=figure.name, item=thing.name, receiver=receiver))


def _let_go(item_name: str, ctx: GameContext, figure: Figure) -> None:
    thing = _named(ctx.state, item_name)
    if is_coracle(thing) and marked(figure, PILOT):
        ctx.state.put(marking(figure, PILOT, False))
        amend_active(ctx.state, slowed=True, cautious=True)
    _drop(ctx, figure, thing)


def _drop(ctx: GameContext, figure: Figure, thing: Item) -> None:
    state, token = ctx.state, thing.figure or Figure(thing.name, "", "", figure.at_mm, TOKEN_MM)
    at_mm = board.room_near(state, token, figure.at_mm)
    ctx.emit(Told.DROPPED(figure=figure.name, item=thing.name), loud=True)
    if thing.figure:
        amend(state, things=tuple(each for each in state.rules.things if each.name != thing.name))
        order_spawn(ctx, put_at(thing.figure, at_mm), f"{figure.name} has dropped it.")
    else:
        _put(state, structs.replace(thing, carrier="", at_mm=at_mm))
