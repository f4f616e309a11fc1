"""Decide whose go it is, and how many of the pool's AP a Survivor may still spend."""

from engine.core.action import RefusedError
from engine.core.events import Event, Reason
from engine.core.state import Figure, amend, amend_active
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.messages import Told, Why
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.state import (
    ACTED,
    MAY_DIVE,
    MOVED,
    MOVING,
    RUNNING,
    Activation,
    GameContext,
    GameState,
    add_to_pool,
    has,
    is_zombie,
    player_sides,
    pool,
    set_markers,
    survivors,
)


def waiting(state: GameState, side: str, besides: str = "") -> list[Figure]:
    """Return the side's Survivors who have not yet had an AP this turn."""
    return [each for each in survivors(state, side) if not has(each, ACTED) and each.name != besides]


def points_left(state: GameState, figure: Figure) -> int:
    """Return the AP that the figure may spend, reserving one for each Survivor who is waiting."""
    if not_its_go(state, figure):
        return 0
    spent, left = state.rules.active.spent, pool(state, figure.side)
    spare = left - len(waiting(state, figure.side, figure.name))
    return max(min(book.MOST_POINTS - spent, spare), int(left > 0 and not spent))


def not_its_go(state: GameState, figure: Figure) -> Reason | None:
    rules = state.rules
    if state.stage != "play" or rules.phase != "survivors" or is_zombie(figure):
        return Why.NOT_SURVIVORS_GO()
    if figure.side != rules.side:
        return Why.OTHER_SIDES_GO(side=rules.side, is_plural=rules.side.endswith("s"))
    if rules.active.name not in ("", figure.name):
        return Why.OTHER_IS_ACTIVE(figure=rules.active.name)
    if not rules.active.name and has(figure, ACTED) and (others := waiting(state, figure.side)):
        return Why.OTHERS_ARE_WAITING(figure=figure.name, others=[each.name for each in others])
    return None


def cannot_pay(state: GameState, figure: Figure, points: int) -> Reason | None:
    if reason := not_its_go(state, figure):
        return reason
    left = points_left(state, figure)
    if points <= left:
        return None
    return Why.TOO_FEW_POINTS(points=points, figure=figure.name, left=left, kept=held_back(state, figure))


def held_back(state: GameState, figure: Figure) -> Event | None:
    """Say for whom AP are reserved, if that limits what the figure can spend."""
    others = [each.name for each in waiting(state, figure.side, figure.name)]
    binds = others and points_left(state, figure) < book.MOST_POINTS - state.rules.active.spent
    return Told.POINTS_KEPT(figures=others, are_many=len(others) > 1) if binds else None


def pay(ctx: GameContext, figure: Figure, points: int) -> Figure:
    """Spend AP, starting the figure's activation if need be. Any unused part of a move is lost."""
    state = ctx.state
    if reason := cannot_pay(state, figure, points):
        raise RefusedError(reason)
    add_to_pool(state, figure.side, -points)
    amend_active(state, name=figure.name, spent=state.rules.active.spent + points, trail_mm=0.0, trail_points=0)
    return set_markers(state, figure.name, ACTED, off=(MAY_DIVE,))


def is_spent(state: GameState) -> bool:
    """Return whether the go ends by itself, because nothing more can be done in it."""
    rules = state.rules
    if not rules.active.name:
        return not (pool(state, rules.side) and survivors(state, rules.side))
    figure = state.figures.get(rules.active.name)
    return figure is None or not (points_left(state, figure) or has(figure, MAY_DIVE))


def end_activation(ctx: GameContext) -> None:
    state, rules = ctx.state, ctx.state.rules
    if (figure := state.figures.get(rules.active.name)) and not is_zombie(figure):
        _pay_to_stop(ctx, set_markers(state, figure.name, off=(MAY_DIVE,)), len(waiting(state, figure.side)))
    amend(state, active=Activation())
    if not pass_to_next_side(state, after=rules.side):
        has_played = rules.active.name or any(pool(state, side) for side in player_sides(state))
        amend(state, phase="zombies" if has_played else "last-zombies")


def forfeit_pool(ctx: GameContext) -> None:
    state, side = ctx.state, ctx.state.rules.side
    for figure in survivors(state, side):
        _pay_to_stop(ctx, figure, 0)
    if left := pool(state, side):
        ctx.emit(Told.POINTS_UNSPENT(points=left, is_one=left == 1))
    add_to_pool(state, side, -left)
    end_activation(ctx)


def pass_to_next_side(state: GameState, after: str = "") -> bool:
    """Give the go to the next side with AP. Return False if none is left before the Zombie Controller."""
    sides = player_sides(state)
    later = [s for s in sides if not after or (s != book.SURVIVORS, s) > (after != book.SURVIVORS, after)]
    if side := next((side for side in later if pool(state, side)), ""):
        amend(state, phase="survivors", side=side)
    return bool(side)


def _pay_to_stop(ctx: GameContext, figure: Figure, kept: int) -> None:
    """Charge 1 AP to a moving figure that did not move this turn.

    In melee, or with no AP beyond the `kept`, it pays nothing and still counts as moving.
    """
    state, is_idling = ctx.state, has(figure, MOVING) and not has(figure, MOVED)
    if is_idling and pool(state, figure.side) > kept and not board.engaged(state, figure):
        add_to_pool(state, figure.side, -1)
        set_markers(state, figure.name, off=(MOVING, RUNNING))
        ctx.emit(Told.PAYS_TO_STOP(figure=figure.name), loud=True)
