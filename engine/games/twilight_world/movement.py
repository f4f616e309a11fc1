"""A hero's move."""

import math

from engine.core.action import RefusedError
from engine.core.position import is_on_table
from engine.core.state import Figure, Order
from engine.core.words import counted, directions
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.sheet import (
    MOVE,
    Go,
    World,
    amend,
    enemies,
    has,
    is_down,
    square_of,
)
from engine.games.twilight_world.spawns import check_terrain
from engine.geometry.grid import Square
from engine.geometry.plane import Point
from engine.geometry.steps import Reach


def cannot_act(state: World, hero: Figure) -> str:
    """Why the hero can do nothing more this turn, if so."""
    if is_down(hero):
        return f"{hero.name} is unconscious."
    return f"{hero.name}'s turn is over: one move or one attack a turn." if hero.name in state.rules.done else ""


def movement_left(state: World, hero: Figure) -> int:
    """A move may be made in several hops, as a hand does."""
    return 0 if cannot_act(state, hero) else max(0, hero.count(MOVE) - state.rules.moved.get(hero.name, 0))


def reach_of(state: World, figure: Figure, allowance: float) -> Reach:
    barred = set() if has(figure, "Sneaky") else {square_of(state, enemy) for enemy in enemies(state, figure)}
    return board_of(state).steps.reach(square_of(state, figure), allowance, barred)


def free_ends(state: World, figure: Figure, reach: Reach) -> list[Square]:
    taken = {square_of(state, other) for other in state.figures.values() if other.name != figure.name}
    return [square for square in reach.costs if square not in taken]


def standing_room(state: World, figure: Figure, at_mm: Point) -> list[str]:
    board = board_of(state)
    square = board.grid.nearest(at_mm)
    centre_mm = board.grid.centre_mm(square)
    reasons = [
        f"{o.name} is on that square." for o in state.figures.values() if o.at_mm == centre_mm and o.name != figure.name
    ]
    solid = board.solid_at(square)
    if solid and not (figure.on == solid.name and figure.at_mm == centre_mm):
        reasons.append(f"There is no room for {figure.name} on that square, because of {solid.name}.")
    return reasons


def move(play: Go, hero: Figure, at_mm: Point) -> None:
    state, grid = play.state, board_of(play.state).grid
    end, left = grid.nearest(at_mm), movement_left(state, hero)
    if not is_on_table(state.mat, at_mm):
        raise RefusedError("That is off the table.")
    if end == square_of(state, hero):
        return
    reach = reach_of(state, hero, left)
    crowded = standing_room(state, hero, at_mm)
    if crowded or end not in reach.costs:
        raise _refusal(state, hero, end, reach, crowded)
    for square in reach.path(end)[1:]:
        hero = state.put(hero.moved_to(grid.centre_mm(square)))
        if not standing_room(state, hero, hero.at_mm) and check_terrain(play, hero, square):
            _halt(play, hero, square, end)
            return
    spent = state.rules.moved.get(hero.name, 0) + reach.costs[end]
    amend(state, moved={**state.rules.moved, hero.name: spent})
    play.say(f"{hero.name} moves {directions(reach.path(end)[0], end)}: {spent} of {hero.count(MOVE)}.")
    _leave_if_out(play, hero)


def arrive_by_fiat(play: Go, hero: Figure) -> None:
    """The players have allowed a move that the rules refuse. It is the hero's whole turn."""
    finish(play.state, hero)
    if not check_terrain(play, hero, square_of(play.state, hero)):
        _leave_if_out(play, hero)


def finish(state: World, hero: Figure) -> None:
    amend(state, done=tuple(sorted({*state.rules.done, hero.name})))


def _halt(play: Go, hero: Figure, square: Square, wanted: Square) -> None:
    finish(play.state, hero)
    play.say(f"{hero.name} stops there, and can do no more this turn.")
    if square != wanted:
        path_mm = (board_of(play.state).grid.centre_mm(wanted), hero.at_mm)
        text = f"{hero.name} is stopped short: go back {directions(wanted, square)}"
        why = "A hero whose approach brings out zombies stops where the check was made (book)."
        play.state.orders = (Order("move", hero.name, hero.at_mm, path_mm, text, why), *play.state.orders)


def _leave_if_out(play: Go, hero: Figure) -> None:
    state = play.state
    if square_of(state, hero) in board_of(state).grid.edge(state.rules.exit_edge):
        del state.figures[hero.name]
        amend(state, escaped=(*state.rules.escaped, hero.name))
        play.say(f"{hero.name} gets away: take the miniature off the table.", loud=True)


def _refusal(state: World, hero: Figure, end: Square, reach: Reach, crowded: list[str]) -> RefusedError:
    reasons, left = list(crowded), movement_left(state, hero)
    ends = free_ends(state, hero, reach)
    whole = reach_of(state, hero, math.inf)
    if spent := cannot_act(state, hero):
        reasons.append(spent)
    elif end in whole.costs and end not in reach.costs:
        has_left = f"has {left} left" if hero.name in state.rules.moved else f"has {left}"
        reasons.append(f"That takes {counted(whole.costs[end], 'square')} of movement, and {hero.name} {has_left}.")
    elif not crowded:
        reasons.append("Walls or enemies bar every route there.")
    on_route = [square for square in whole.path(end) if square in ends] if end in whole.costs else ends
    ghost = on_route[-1] if end in whole.costs else min(ends, key=lambda square: math.dist(square, end))
    return RefusedError(*reasons, ghost_mm=board_of(state).grid.centre_mm(ghost), overrulable=not crowded)
