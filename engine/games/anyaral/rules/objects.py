"""Objects, and coracles: what models pick up, carry and put down."""

import shapely
from msgspec import structs

from engine.core.action import Action
from engine.core.kit.figures import put_at, unused_name
from engine.core.kit.orders import order_spawn
from engine.core.state import Figure, amend, amend_active
from engine.games.anyaral.rules import board
from engine.games.anyaral.state import (
    PILOT,
    SMALL,
    GameContext,
    GameState,
    Offer,
    Thing,
    is_a,
    marked,
    marking,
    size_of,
)
from engine.geometry.plane import INCH_MM, Point
from storage.names import fold

TOKEN_MM = 15.0  # ours: the width of an Object's counter
CORACLE_INCHES = (4, 2, 0)  # by how many cling to it


def is_coracle(thing: Thing) -> bool:
    return fold(thing.name).startswith("coracle")


def paddled_mm(state: GameState, pilot: Figure) -> float:
    clingers = sum(board.in_water(state, each) and not marked(each, PILOT) for each in board.adjacent(state, pilot))
    return CORACLE_INCHES[min(clingers, 2)] * INCH_MM


def carried(state: GameState, figure: Figure) -> list[Thing]:
    return [thing for thing in state.rules.things if thing.carrier == figure.name]


def lying(state: GameState) -> list[Thing]:
    """One whose carrier has been taken out of the game lies where it was last seen."""
    return [thing for thing in state.rules.things if thing.carrier not in state.figures]


def add(state: GameState, stem: str, at_mm: Point) -> Thing:
    name = unused_name(stem, {thing.name for thing in state.rules.things})
    amend(state, things=(*state.rules.things, Thing(name, at_mm)))
    return state.rules.things[-1]


def follow(state: GameState) -> None:
    for thing in state.rules.things:
        if (carrier := state.figures.get(thing.carrier)) and carrier.at_mm != thing.at_mm:
            _change(state, thing, at_mm=carrier.at_mm)


def drop_all(ctx: GameContext, figure: Figure) -> None:
    for thing in carried(ctx.state, figure):
        _drop(ctx, figure, thing)


def hand_offers(state: GameState, figure: Figure) -> list[Offer]:
    """These may be a Combat Action too."""
    friends = [each for each in board.adjacent(state, figure) if each.side == figure.side]
    offers = []
    for thing in carried(state, figure):
        if is_coracle(thing) and marked(figure, PILOT):
            offers.append(Offer("Leave the coracle", Action("drop", figure.name, tool=thing.name), _let_go))
            continue
        offers.append(Offer(f"Drop {thing.name}", Action("drop", figure.name, tool=thing.name), _let_go))
        offers += [
            Offer(f"Give {thing.name} to {each.name}", Action("give", figure.name, each.name, thing.name), _give)
            for each in friends
            if not is_a(state, each, "Object")
        ]
    return offers


def offers(state: GameState, figure: Figure) -> list[Offer]:
    near = [each for each in lying(state) if board.touches(state, figure, shapely.Point(each.at_mm), TOKEN_MM / 2)]
    names = [each.name for each in near] + [f.name for f in board.adjacent(state, figure) if is_a(state, f, "Object")]
    found = [Offer(f"Pick up {name}", Action("pick-up", figure.name, tool=name), _pick_up) for name in names]
    if size_of(figure) == SMALL and not is_a(state, figure, "Beast") and not is_a(state, figure, "Mounted"):
        found += [
            Offer(f"Board {each.name}", Action("board", figure.name, tool=each.name), _board, 'It paddles 4"')
            for each in near + carried(state, figure)
            if is_coracle(each) and board.touches(state, figure, board.board_of(state).waters, TOKEN_MM)
        ]
    return found + hand_offers(state, figure)


def _named(state: GameState, name: str) -> Thing:
    return next(thing for thing in state.rules.things if thing.name == name)


def _change(state: GameState, thing: Thing, **changes: object) -> None:
    things = state.rules.things
    amend(state, things=tuple(structs.replace(each, **changes) if each.name == thing.name else each for each in things))


def _pick_up(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    if not any(thing.name == action.tool for thing in state.rules.things):
        amend(state, things=(*state.rules.things, Thing(action.tool, figure.at_mm, "", state.figures.pop(action.tool))))
    _change(state, _named(state, action.tool), carrier=figure.name, at_mm=figure.at_mm)
    ctx.say(f"{figure.name} picks up {action.tool}.")


def _board(ctx: GameContext, figure: Figure, action: Action) -> None:
    _change(ctx.state, _named(ctx.state, action.tool), carrier=figure.name)
    ctx.state.put(marking(figure, PILOT))
    amend_active(ctx.state, allowance_mm=paddled_mm(ctx.state, figure))
    ctx.say(f"{figure.name} boards {action.tool}.")


def _give(ctx: GameContext, figure: Figure, action: Action) -> None:
    _change(ctx.state, _named(ctx.state, action.tool), carrier=action.target)
    ctx.say(f"{figure.name} gives {action.tool} to {action.target}.")


def _let_go(ctx: GameContext, figure: Figure, action: Action) -> None:
    thing = _named(ctx.state, action.tool)
    if is_coracle(thing) and marked(figure, PILOT):
        ctx.state.put(marking(figure, PILOT, False))
        amend_active(ctx.state, slowed=True, cautious=True)
    _drop(ctx, figure, thing)


def _drop(ctx: GameContext, figure: Figure, thing: Thing) -> None:
    state, token = ctx.state, thing.figure or Figure(thing.name, "", "", figure.at_mm, TOKEN_MM)
    at_mm = board.room_near(state, token, figure.at_mm)
    ctx.say(f"{figure.name} drops {thing.name}.", loud=True)
    if thing.figure:
        amend(state, things=tuple(each for each in state.rules.things if each.name != thing.name))
        order_spawn(ctx, put_at(thing.figure, at_mm), f"{figure.name} has dropped it.")
    else:
        _change(state, thing, carrier="", at_mm=at_mm)
