"""The automatic player of the Survivors, for the demo and for simulations."""

import math
from fractions import Fraction

import shapely
from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.context import AnswerWanted, Context
from engine.core.kit.figures import seniority
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure
from engine.games.zeds_and_ragers.ai import spawns
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.messages import Term
from engine.games.zeds_and_ragers.rules import activation, board, movement, other_actions
from engine.games.zeds_and_ragers.rules.combat import attacks, grabs, shots
from engine.games.zeds_and_ragers.rules.combat.rulings import ATTACKS
from engine.games.zeds_and_ragers.state import ACTED, Act, GameState, are_foes, foes, has, nerve, survivors, weapons
from engine.geometry.plane import INCH_MM, Point

DANGER_MM, WORTH_SHOOTING_MM, WORTH_MOVING_MM = 7 * INCH_MM, 14 * INCH_MM, INCH_MM
LEAST_MERIT = 0.15
SPARE_MM = 2.0  # a route that is measured again may come out a hair longer


def next_action(state: GameState) -> Action:
    able = [each for each in survivors(state) if activation.points_left(state, each)]
    for figure in sorted(able, key=lambda each: (_nearest_mm(state, each), seniority(each))):
        if action := _best(state, figure):
            return action
    if state.rules.active.name:
        return Action(Act.END_ACTIVATION)
    idle = next((each for each in able if not has(each, ACTED)), None)
    return Action(Act.STOP, idle.name) if idle else Action(Act.END_TURN)


def _nearest_mm(state: GameState, figure: Figure) -> float:
    return min((apart_mm(figure, foe) for foe in foes(state, figure)), default=math.inf)


def _best(state: GameState, figure: Figure) -> Action | None:
    if _nearest_mm(state, figure) <= DANGER_MM and (attack := _attack(state, figure)):
        return attack
    offered = {offer.action.kind: offer.action for offer in other_actions.offers(state, figure) if not offer.menu}
    wanted = [Act.PICK_UP, Act.MEND, Act.SEARCH]
    if not nerve(figure):
        wanted.append(Act.STAND)
    action = next((offered[kind] for kind in wanted if kind in offered), None)
    return action or _advance(state, figure) or _attack(state, figure)


def _attack(state: GameState, figure: Figure) -> Action | None:
    """Return the likeliest kill among the nearest foes, spending spare AP on aim if the roll is hard."""
    near = [foe for foe in ATTACKS.nearest_foes(state, figure) if apart_mm(figure, foe) <= WORTH_SHOOTING_MM]
    left, rated = activation.points_left(state, figure), []
    for weapon in weapons(state, figure):
        reached = (foe for foe in near if weapon.kind != "melee" or board.in_contact(state, figure, foe))
        for shot in ATTACKS.open_shots(state, figure, weapon, reached):
            spare = left - attacks.price(figure, weapon) - shot.must_spot
            if spare >= 0 and all(are_foes(figure, each) for each in shot.bystanders):
                aim = min(spare, book.MOST_AIM) if (shot.check.needs or 0) < 14 else 0
                merit = shots.merit(state, structs.replace(shot, check=shot.check.plus((Term.AIM(), 2 * aim))))
                look = Action(Act.SPOT, figure.name, shot.target.name)
                rated.append((merit + (weapon.kind == "melee"), look if shot.must_spot else shot.action(aim)))
    merit, action = max(rated, key=lambda each: each[0], default=(Fraction(), None))
    return action if merit >= LEAST_MERIT else None


def _advance(state: GameState, figure: Figure) -> Action | None:
    """Return a move toward the nearest search site, or else the nearest foe, that stops short of a grab."""
    if movement.cannot_move(state, figure) or movement.free_mm(figure):
        return None
    sites_mm = [mark.at_mm for mark in spawns.unsearched(state).values()]
    hunts = not sites_mm and _nearest_mm(state, figure) > DANGER_MM + WORTH_MOVING_MM
    goals_mm = [foe.at_mm for foe in foes(state, figure)] if hunts else sites_mm
    if not goals_mm:
        return None
    goal = shapely.Point(min(goals_mm, key=lambda at_mm: math.dist(at_mm, figure.at_mm)))
    mover = movement.walker(state, figure)
    far_mm = movement.allowance_mm(state, figure, activation.points_left(state, figure)) - SPARE_MM
    route = mover.towards(goal, far_mm, DANGER_MM if hunts else board.ARMS_LENGTH_MM / 2)
    if grab := grabs.first_on(state, figure, route):
        route = route.upto(max(grab.after_mm - WORTH_MOVING_MM, 0.0))
    return _tried(state, figure, route.points_mm[-1]) if route.cost_mm >= WORTH_MOVING_MM / 2 else None


def _tried(state: GameState, figure: Figure, to_mm: Point) -> Action | None:
    """Return the move if the rules allow it. A hurdle or camera error may make it cost more than it seemed."""
    try:
        movement.move(Context(state), figure, to_mm)
    except RefusedError:
        return None
    except AnswerWanted:
        pass
    return Action(Act.MOVE, figure.name, at_mm=to_mm)
