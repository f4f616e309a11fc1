"""Whose go it is, and how many of the pool's AP a Survivor may still spend."""

from engine.core.action import RefusedError
from engine.core.state import Figure, amend, amend_active
from engine.core.words import listed
from engine.games.zeds_and_ragers.data import book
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
    mark,
    player_sides,
    pool,
    survivors,
)


def waiting(state: GameState, side: str, besides: str = "") -> list[Figure]:
    """Those who have yet to get their first AP of the turn."""
    return [each for each in survivors(state, side) if not has(each, ACTED) and each.name != besides]


def points_left(state: GameState, figure: Figure) -> int:
    """One AP is held back for each who is waiting."""
    if not_its_go(state, figure):
        return 0
    spent, left = state.rules.active.spent, pool(state, figure.side)
    spare = left - len(waiting(state, figure.side, figure.name))
    return max(min(book.MOST_POINTS - spent, spare), int(left > 0 and not spent))


def not_its_go(state: GameState, figure: Figure) -> str:
    rules = state.rules
    if state.stage != "play" or rules.phase != "survivors" or is_zombie(figure):
        return "It is not the Survivors' go."
    if figure.side != rules.side:
        return f"It is the {rules.side}' go." if rules.side.endswith("s") else f"It is {rules.side}'s go."
    if rules.active.name not in ("", figure.name):
        return f"End {rules.active.name}'s activation first. The zombies go between one Survivor and the next."
    if not rules.active.name and has(figure, ACTED) and (others := waiting(state, figure.side)):
        return f"{figure.name} has acted. {listed(each.name for each in others)} must get 1 AP first (book)."
    return ""


def cannot_pay(state: GameState, figure: Figure, points: int) -> str:
    left = points_left(state, figure)
    if reason := not_its_go(state, figure):
        return reason
    return (
        ""
        if points <= left
        else f"That takes {points} AP, and {figure.name} can spend {left}.{held_back(state, figure)}"
    )


def held_back(state: GameState, figure: Figure) -> str:
    others = waiting(state, figure.side, figure.name)
    binds = others and points_left(state, figure) < book.MOST_POINTS - state.rules.active.spent
    return f" 1 AP {'each ' * (len(others) > 1)}is kept for {listed(f.name for f in others)}." if binds else ""


def pay(ctx: GameContext, figure: Figure, points: int) -> Figure:
    """It begins the activation, if need be. What was left of a move is lost."""
    state = ctx.state
    if reason := cannot_pay(state, figure, points):
        raise RefusedError(reason)
    add_to_pool(state, figure.side, -points)
    amend_active(state, name=figure.name, spent=state.rules.active.spent + points, trail_mm=0.0, trail_points=0)
    return mark(state, figure.name, ACTED, off=(MAY_DIVE,))


def is_spent(state: GameState) -> bool:
    """Whether the go can end without a tap."""
    rules = state.rules
    if not rules.active.name:
        return not (pool(state, rules.side) and survivors(state, rules.side))
    figure = state.figures.get(rules.active.name)
    return figure is None or not (points_left(state, figure) or has(figure, MAY_DIVE))


def end_activation(ctx: GameContext) -> None:
    state, rules = ctx.state, ctx.state.rules
    if (figure := state.figures.get(rules.active.name)) and not is_zombie(figure):
        _pay_to_stop(ctx, mark(state, figure.name, off=(MAY_DIVE,)), len(waiting(state, figure.side)))
    amend(state, active=Activation())
    if not hand_on(state, after=rules.side):
        has_played = rules.active.name or any(pool(state, side) for side in player_sides(state))
        amend(state, phase="zombies" if has_played else "last-zombies")


def give_up_the_pool(ctx: GameContext) -> None:
    state, side = ctx.state, ctx.state.rules.side
    for figure in survivors(state, side):
        _pay_to_stop(ctx, figure, 0)
    if left := pool(state, side):
        ctx.say(f"{left} AP {'is' if left == 1 else 'are'} left unspent.")
    add_to_pool(state, side, -left)
    end_activation(ctx)


def hand_on(state: GameState, after: str = "") -> bool:
    """Give the go to the next player with AP. False if there is none before the Zombie Controller."""
    sides = player_sides(state)
    later = [s for s in sides if not after or (s != book.SURVIVORS, s) > (after != book.SURVIVORS, after)]
    if side := next((side for side in later if pool(state, side)), ""):
        amend(state, phase="survivors", side=side)
    return bool(side)


def _pay_to_stop(ctx: GameContext, figure: Figure, kept: int) -> None:
    """A mover that goes nowhere in a turn owes 1 AP. In melee, or with none to spare, it still counts as moving."""
    state, is_idling = ctx.state, has(figure, MOVING) and not has(figure, MOVED)
    if is_idling and pool(state, figure.side) > kept and not board.engaged(state, figure):
        add_to_pool(state, figure.side, -1)
        mark(state, figure.name, off=(MOVING, RUNNING))
        ctx.say(f"{figure.name} did not move on, so pays 1 AP to stop.", loud=True)
