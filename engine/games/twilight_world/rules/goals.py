"""What the players are trying to do. The book has no ending, so all of this is ours."""

import math

from msgspec import structs

from engine.core.state import Figure, amend
from engine.core.terrain import shape_of
from engine.core.words import counted, listed
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import HEROES, ZOMBIES
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.state import (
    GOAL_ITEMS,
    GameContext,
    GameState,
    Item,
    is_down,
    is_stranger,
    people,
    side,
    square_of,
)
from engine.geometry.square.grid import Square


def settle(state: GameState) -> None:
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
    amend(state, goal=goal, exit_edge=far_edge(state), items=tuple(items))


def objectives(state: GameState) -> dict[str, tuple[float, float]]:
    found: dict[str, tuple[float, float]] = {}
    for number, mark in enumerate((mark for mark in state.marks if mark.kind == "objective"), 1):
        found[mark.name if mark.name and mark.name not in found else f"objective {number}"] = mark.at_mm
    return found


def far_edge(state: GameState) -> str:
    """The edge opposite the one that the heroes are nearest to."""
    grid, squares = board_of(state).grid, [square_of(state, hero) for hero in side(state, HEROES)]
    lead = {
        "north": sum(row for _, row in squares),
        "south": sum(grid.rows - 1 - row for _, row in squares),
        "east": sum(column for column, _ in squares),
        "west": sum(grid.columns - 1 - column for column, _ in squares),
    }
    return min(lead, key=lambda edge: lead[edge])


def way_out(state: GameState) -> list[Square]:
    """The marked exits, or else the far edge."""
    grid = board_of(state).grid
    if state.rules.goal.goal != "escape":
        return []
    exits = [
        square
        for mark in state.marks
        if mark.kind == "exit"
        for square in grid.around(grid.nearest(mark.at_mm), math.ceil(mark.radius_mm / grid.square_mm))
        if square == grid.nearest(mark.at_mm) or math.dist(grid.centre_mm(square), mark.at_mm) <= mark.radius_mm
    ]
    return exits or grid.edge(state.rules.exit_edge)


def chores_left(state: GameState) -> list[str]:
    """What must be done before anyone may leave."""
    rules = state.rules
    held = {*rules.carried_off, *(name for hero in side(state, HEROES) for name in hero.noted(GOAL_ITEMS))}
    searches = rules.goal.searches - len(rules.searched)
    chores = [f"fetch {name}" for name in objectives(state) if name not in held]
    return chores + ([f"search {counted(searches, 'building')}"] if searches > 0 else [])


def describe(state: GameState) -> str:
    goal, left = state.rules.goal, state.rules.goal.escapes - len(state.rules.escaped)
    if goal.goal == "fight":
        return "Be the last side standing."
    if goal.goal == "hold":
        where = f" inside {goal.building}" if goal.building else ""
        return f"Have a hero standing{where} at the end of turn {goal.turns}."
    leaving = f"get {counted(left, 'hero', 'heroes')} to the way out" if left > 0 else "carry the objectives out"
    sentence = listed([*chores_left(state), leaving])
    return f"{sentence[0].upper()}{sentence[1:]}."


def leave_if_out(ctx: GameContext, hero: Figure, squares: list[Square]) -> bool:
    """`squares` are the hero's own, or its vehicle's."""
    state, rules = ctx.state, ctx.state.rules
    if hero.side != HEROES or not set(squares) & set(way_out(state)) or chores_left(state):
        return False
    hero = state.figures.pop(hero.name)
    amend(state, escaped=(*rules.escaped, hero.name), carried_off=rules.carried_off + hero.noted(GOAL_ITEMS))
    ctx.say(f"{hero.name} gets away: take the miniature off the table.", loud=True)
    return True


def outcome(state: GameState) -> tuple[str | None, str] | None:
    """The winner and why, once the game is over."""
    rules, goal = state.rules, state.rules.goal
    standing = [figure for figure in (*people(state), *rules.scouts) if not is_down(figure) and not is_stranger(figure)]
    sides, heroes = sorted({figure.side for figure in standing}), [f for f in standing if f.side == HEROES]
    rival = next((name for name in sides if name != HEROES), None if book.NO_ZOMBIES in state.switches else ZOMBIES)
    if goal.goal == "fight":
        return None if len(sides) > 1 else (sides[0] if sides else rival, "nobody else is left standing")
    if goal.goal == "hold":
        if heroes and (rules.to_act or state.turn < goal.turns):
            return None
        board = board_of(state)
        holders = [
            f.name
            for f in heroes
            if f.name in state.figures and goal.building in ("", board.building_at(square_of(state, f)))
        ]
        return (HEROES, f"{listed(holders)} held out") if holders else (rival, "nobody was left to hold out")
    if len(rules.escaped) >= goal.escapes and len(rules.carried_off) >= len(objectives(state)):
        return HEROES, f"{listed(rules.escaped)} got away"
    if not heroes or len(rules.escaped) + len(heroes) < goal.escapes:
        return rival, "too few heroes are left standing"
    return None
