"""An automatic player, for `simulate` and the demo: it attacks if it can, and otherwise works toward a goal."""

import math

from engine.core.action import Action
from engine.core.kit.ai.enemy import LEAST_MOVE_MM
from engine.core.kit.combat.simple import SPARE_MM
from engine.core.kit.figures import spot
from engine.core.kit.ground.board import marks_of
from engine.core.kit.ground.facing import arrived
from engine.core.state import Figure
from engine.games.own.ai.senses import facing
from engine.games.own.rules import activation, goals
from engine.games.own.rules.book import Arm, figures_of
from engine.games.own.rules.shots import OwnAttacks
from engine.games.own.rules.sight import sight_of
from engine.games.own.rules.templates import aim_faults, blast_at
from engine.games.own.state import MOVES, Act, GameState

RANGE_SHARE = 0.8  # of its longest weapon's, at which it stops


def next_action(judge: OwnAttacks, state: GameState) -> Action:
    for figure in figures_of(state, state.rules.side):
        if not activation.out_of_turn(judge.book, state, figure):
            action = _attack(judge, state, figure) or _turn(judge, state, figure) or _move(judge, state, figure)
            if action:
                return action
    return Action(Act.END_TURN)


def _attack(judge: OwnAttacks, state: GameState, figure: Figure) -> Action | None:
    near, arms = judge.nearest_foes(state, figure), judge.book.weapons(figure)
    shots = [shot for arm in arms for shot in judge.open_shots(state, figure, arm, near)]
    for arm in (arm for arm in arms if judge.is_aimed(arm) and not judge.hindrance(state, figure, arm)):
        for foe in near:
            if _foes_caught(judge, state, figure, arm, foe) > bool(shots):
                return Action(Act.ATTACK, figure.name, tool=arm.name, at_mm=foe.at_mm)
    return max(shots, key=lambda shot: judge.merit(state, shot)).action() if shots else None


def _turn(judge: OwnAttacks, state: GameState, figure: Figure) -> Action | None:
    """Face a foe, if that gives it an attack."""
    if figure.facing_deg is None:
        return None
    ways = (facing(judge.book, state, figure, foe) for foe in judge.nearest_foes(state, figure))
    after = next((one for one in ways if one != figure and _attack(judge, state, one)), None)
    return Action(Act.FACE, figure.name, heading_deg=after.facing_deg) if after else None


def _foes_caught(judge: OwnAttacks, state: GameState, figure: Figure, arm: Arm, foe: Figure) -> int:
    """Count none if a friend would be caught too."""
    if aim_faults(judge, state, figure, arm, foe.at_mm):
        return 0
    caught = blast_at(judge.book, state, figure, arm, foe.at_mm).caught
    return 0 if any(one.side == figure.side for one in caught) else len(caught)


def _move(judge: OwnAttacks, state: GameState, figure: Figure) -> Action | None:
    book = judge.book
    far_mm = book.move_mm(state, figure) * bool(activation.left(book, figure, MOVES))
    if book.file.space == "free":
        far_mm -= SPARE_MM + state.error_mm  # settling may shift the end
    if far_mm < LEAST_MOVE_MM or not (goal := _goal(judge, state, figure)):
        return None
    route = book.arena.towards(state, figure, goal[0], far_mm, goal[1])
    there = arrived(book.arena, state, figure, route)
    move = Action(Act.MOVE, figure.name, at_mm=there.at_mm, heading_deg=there.facing_deg)
    return move if route.cost_mm >= LEAST_MOVE_MM else None


def _goal(judge: OwnAttacks, state: GameState, figure: Figure) -> tuple[Figure, float] | None:
    """Return where the figure should go, and how near."""
    book, kind = judge.book, next((goal.kind for goal in goals.goals_of(judge.book, figure.side)), "defeat")
    if kind in ("escape", "reach", "hold", "collect"):
        marks = marks_of(state, "exit") if kind == "escape" else goals.uncollected(state)
        places_mm = [mark.at_mm for mark in marks] or [(figure.at_mm[0], state.mat.depth_mm - figure.base_mm / 2 - 1)]
        is_there = kind in ("reach", "hold") and any(goals.is_at(figure, mark) for mark in marks)
        return None if is_there else (spot(min(places_mm, key=lambda at_mm: math.dist(at_mm, figure.at_mm))), 0.0)
    if kind == "survive" or not (near := judge.nearest_foes(state, figure)):
        return None
    longest = max((arm.numbers.range for arm in book.weapons(figure) if judge.is_loaded(figure, arm)), default=0)
    is_seen = sight_of(book, state, figure, near[0]).line_mm is not None
    return near[0], RANGE_SHARE * book.mm(state, longest) if is_seen else 0.0
