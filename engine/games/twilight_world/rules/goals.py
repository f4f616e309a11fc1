"""What the players are trying to do. The book has no ending, so all of this is ours."""

import math

from msgspec import structs

from engine.core.events import Event, texts
from engine.core.kit.ground.board import marks_of
from engine.core.state import Figure, amend
from engine.core.terrain import shape_of
from engine.core.words import listed
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import HEROES, ZOMBIES
from engine.games.twilight_world.messages import Told
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.state import (
    GOAL_ITEMS,
    GameContext,
    GameState,
    Item,
    Rules,
    is_down,
    is_stranger,
    people,
    side,
    square_of,
)
from engine.geometry.square.grid import Square

OPPOSITE = {"north": "south", "south": "north", "east": "west", "west": "east"}


def fit_to_table(state: GameState) -> None:
    """Fit the goal to this table and party, and lay out the objectives."""
    goal, board = state.rules.goal, board_of(state)
    middle = board.grid.area(board.grid.squares[:: len(board.grid.squares) - 1 or 1]).centroid
    buildings = [feature for feature in state.terrain if board.buildings.get(feature.name)]
    held = min(
        buildings, key=lambda f: (f.name != goal.building, shape_of(state.mat, f).distance(middle)), default=None
    )
    goal = structs.replace(
        goal,
        escapes=max(min(goal.escapes, len(side(state, HEROES))), 1),
        searches=min(goal.searches, len(buildings)),
        building=held.name if held else "",
    )
    open_squares = [square for square in board.grid.squares if board.steps.is_open(square)]
    items = []
    for name, at_mm in objectives(state).items():
        square = board.grid.nearest(at_mm)
        items.append(Item(name, min(open_squares, key=lambda other: math.dist(other, square), default=square)))
    amend(state, goal=goal, exit_edge=_exit_edge(state), items=tuple(items))


def objectives(state: GameState) -> dict[str, tuple[float, float]]:
    found: dict[str, tuple[float, float]] = {}
    for number, mark in enumerate(marks_of(state, "objective"), 1):
        found[mark.name if mark.name and mark.name not in found else f"objective {number}"] = mark.at_mm
    return found


def lay_out(state: GameState, last: Rules | None) -> None:
    """Fix the way out, so that it stays put while the heroes are moved in set-up."""
    amend(state, laid_out_edge=last.laid_out_edge if last else far_edge(state) if side(state, HEROES) else "")


def _exit_edge(state: GameState) -> str:
    """Return the edge that was laid out, unless the heroes now start by that very edge."""
    laid_out, far = state.rules.laid_out_edge, far_edge(state)
    return laid_out if laid_out and laid_out != OPPOSITE[far] else far


def describe_edge(state: GameState) -> Event | None:
    """Name the edge that is the way out, if one is."""
    rules = state.rules
    if rules.goal.goal != "escape" or marks_of(state, "exit"):
        return None
    if rules.laid_out_edge in ("", rules.exit_edge):
        return Told.WAY_OUT_EDGE(edge=rules.exit_edge)
    return Told.WAY_OUT_MOVED(was=rules.laid_out_edge, edge=rules.exit_edge)


def far_edge(state: GameState) -> str:
    """Return the edge opposite the one that the heroes are nearest to."""
    grid, squares = board_of(state).grid, [square_of(state, hero) for hero in side(state, HEROES)]
    lead = {
        "north": sum(row for _, row in squares),
        "south": sum(grid.rows - 1 - row for _, row in squares),
        "east": sum(column for column, _ in squares),
        "west": sum(grid.columns - 1 - column for column, _ in squares),
    }
    return min(lead, key=lambda edge: lead[edge])


def way_out(state: GameState) -> list[Square]:
    """Return the squares of the marked exits, or else of the far edge."""
    grid = board_of(state).grid
    if state.rules.goal.goal != "escape":
        return []
    exits = [
        square
        for mark in marks_of(state, "exit")
        for square in grid.around(grid.nearest(mark.at_mm), math.ceil(mark.radius_mm / grid.square_mm))
        if square == grid.nearest(mark.at_mm) or math.dist(grid.centre_mm(square), mark.at_mm) <= mark.radius_mm
    ]
    return exits or grid.edge(state.rules.exit_edge)


def tasks_left(state: GameState) -> list[Event]:
    """Return what must be done before anyone may leave."""
    rules = state.rules
    held = {*rules.carried_off, *(name for hero in side(state, HEROES) for name in hero.noted(GOAL_ITEMS))}
    searches = rules.goal.searches - len(rules.searched)
    tasks = [Told.FETCH_TASK(objective=name) for name in objectives(state) if name not in held]
    return tasks + ([Told.SEARCH_TASK(count=searches)] if searches > 0 else [])


def describe(state: GameState) -> Event:
    goal, left = state.rules.goal, state.rules.goal.escapes - len(state.rules.escaped)
    if goal.goal == "fight":
        return Told.FIGHT_GOAL()
    if goal.goal == "hold" and goal.building:
        return Told.HOLD_GOAL(building=goal.building, turn=goal.turns)
    if goal.goal == "hold":
        return Told.SURVIVE_GOAL(turn=goal.turns)
    leaving = Told.LEAVE_TASK(count=left) if left > 0 else Told.CARRY_OUT_TASK()
    return Told.ESCAPE_GOAL(tasks=listed(texts([*tasks_left(state), leaving])))


def is_out(state: GameState, hero: Figure, squares: list[Square]) -> bool:
    return hero.side == HEROES and bool(set(squares) & set(way_out(state))) and not tasks_left(state)


def leave_if_out(ctx: GameContext, hero: Figure, squares: list[Square]) -> bool:
    """Let a hero escape if `squares` (its own, or its vehicle's) touch the way out. Return whether it did."""
    state, rules = ctx.state, ctx.state.rules
    if not is_out(state, hero, squares):
        return False
    hero = state.figures.pop(hero.name)
    amend(state, escaped=(*rules.escaped, hero.name), carried_off=rules.carried_off + hero.noted(GOAL_ITEMS))
    ctx.emit(Told.ESCAPED(figure=hero.name), loud=True)
    return True


def outcome(state: GameState) -> tuple[str | None, Event] | None:
    """Return the winner and the cause, once the game is over."""
    rules, goal = state.rules, state.rules.goal
    standing = [figure for figure in (*people(state), *rules.scouts) if not is_down(figure) and not is_stranger(figure)]
    sides, heroes = sorted({figure.side for figure in standing}), [f for f in standing if f.side == HEROES]
    rival = next((name for name in sides if name != HEROES), None if book.NO_ZOMBIES in state.switches else ZOMBIES)
    if goal.goal == "fight":
        winner = sides[0] if sides else rival
        return None if len(sides) > 1 else (winner, Told.LAST_STANDING())
    if goal.goal == "hold":
        if heroes and (rules.to_act or state.turn < goal.turns):
            return None
        board = board_of(state)
        holders = [
            f.name
            for f in heroes
            if f.name in state.figures and goal.building in ("", board.building_at(square_of(state, f)))
        ]
        return (HEROES, Told.HELD_OUT(figures=holders)) if holders else (rival, Told.NOBODY_HELD_OUT())
    if len(rules.escaped) >= goal.escapes and len(rules.carried_off) >= len(objectives(state)):
        return HEROES, Told.ENOUGH_ESCAPED(figures=rules.escaped)
    if not heroes or len(rules.escaped) + len(heroes) < goal.escapes:
        return rival, Told.TOO_FEW_HEROES()
    return None
