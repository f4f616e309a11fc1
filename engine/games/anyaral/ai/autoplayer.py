"""A plain player of any side, for the demo and for simulations: it shoots if it can, and else closes in."""

import math

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import put_at
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure
from engine.games.anyaral.data.book import Weapon
from engine.games.anyaral.rules import activation, board, command
from engine.games.anyaral.rules.actions import offers, whose_go
from engine.games.anyaral.rules.combat import combat_phase, melee, shots, support
from engine.games.anyaral.rules.travel import computed_moves, movement
from engine.games.anyaral.state import Act, GameState, Strike, foes, is_entangled, profile_of, weapons
from engine.geometry.plane import INCH_MM

WEIGHED = 3  # the nearest enemies
WORTH_MOVING_MM = 4.0


def next_action(state: GameState) -> Action:
    if state.rules.phase == "combat":
        strike = max(combat_phase.strikes_for(state, whose_go(state)), key=lambda each: _edge(state, each))
        return Action(Act.ATTACK, strike.attacker, strike.target)
    active = state.rules.active.name
    own = (each for each in state.figures.values() if each.side == state.rules.side)
    for figure in sorted(own, key=lambda each: (each.name != active, not command.is_leader(state, each))):
        if not activation.cannot_act(state, figure) and (action := _best(state, figure)):
            return action
    return Action(Act.NEXT_COUNTER)


def _edge(state: GameState, strike: Strike) -> tuple[int, int]:
    attacker = state.figures[strike.attacker]
    teams = support.everyone(state, attacker, state.figures[strike.target])
    return melee.combatant(state, teams, 0).stones - melee.combatant(state, teams, 1).stones, -profile_of(
        state, attacker
    ).save


def _best(state: GameState, figure: Figure) -> Action | None:
    near, is_active = foes(state, figure)[:WEIGHED], state.rules.active.name == figure.name
    if is_active or is_entangled(figure):
        wanted = (offer.action for offer in offers(state, figure) if offer.action.kind in (Act.STRIKE, Act.STRUGGLE))
        return next(wanted, None) or _shot(state, figure, near)
    if not near or board.engaging(state, figure):
        return None
    return _shot(state, figure, near) or _advance(state, figure, near)


def _shot(state: GameState, figure: Figure, near: list[Figure]) -> Action | None:
    """Return the best shot that cannot hit the model's own side, if there is one."""
    for weapon in (each for each in weapons(state, figure) if not activation.cannot_shoot(state, figure, each)):
        in_range = (foe for foe in near if apart_mm(figure, foe) < shots.reach_mm(state, weapon))
        judged = (shots.judge(state, figure, foe, weapon) for foe in in_range if _is_safe(state, figure, weapon, foe))
        if shot := max((s for s in judged if not s.faults), key=lambda s: shots.kill_chance(state, s), default=None):
            aim_mm = shot.target.at_mm if weapon.blast else None
            return Action(Act.SHOOT, figure.name, shot.target.name, weapon.name, aim_mm)
    return None


def _is_safe(state: GameState, figure: Figure, weapon: Weapon, foe: Figure) -> bool:
    caught = shots.under(state, figure, shots.template(state, figure, foe.at_mm)) if weapon.blast else [foe]
    return foe in caught and all(each.side != figure.side and not board.engaging(state, each) for each in caught)


def _advance(state: GameState, figure: Figure, near: list[Figure]) -> Action | None:
    """Return a move toward the enemy. A shooter stops inside its range if it has a safe target."""
    far_mm = activation.current(state, figure).allowance_mm
    weapon = next(iter(weapons(state, figure)), None)
    free = next((foe for foe in near if not board.engaging(state, foe)), None)
    wanted_mm = shots.reach_mm(state, weapon) - INCH_MM if weapon else 0.0
    if weapon and free and 0 < wanted_mm < apart_mm(figure, free):
        step_mm = activation.shot_allowance_mm(state, figure, weapon)
        stride = computed_moves.to_gap(
            state, figure, free, wanted_mm, step_mm if apart_mm(figure, free) - step_mm < wanted_mm else far_mm
        )
    else:
        contacts = (computed_moves.into_contact(state, figure, foe, far_mm) for foe in near)
        stride = next(filter(None, contacts), None) or computed_moves.to_gap(state, figure, near[0], 0.0, far_mm)
    try:
        end_mm = movement.plan(state, figure, stride.end_mm).end_mm
    except RefusedError:
        return None
    meets = bool(board.engaging(state, put_at(figure, end_mm)))
    if meets or math.dist(figure.at_mm, end_mm) > WORTH_MOVING_MM:
        return Action(Act.MOVE, figure.name, at_mm=end_mm)
    return None
