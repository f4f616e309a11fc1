"""Resolve shots, melee attacks and throws."""

from engine.core.action import Action, RefusedError
from engine.core.events import Reason
from engine.core.kit.combat.attacks import weapon_of
from engine.core.kit.figures import with_count, with_one, without_one
from engine.core.kit.ground.battlefield import base_of
from engine.core.kit.ground.movement import straight_away
from engine.core.kit.ground.placement import spot_of
from engine.core.kit.orders import order_move
from engine.core.messages import CoreEvent, CoreReason
from engine.core.state import Figure, Option, amend_active
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.data.book import Weapon
from engine.games.borrowed_time.messages import Told, Why
from engine.games.borrowed_time.rules import deeds
from engine.games.borrowed_time.rules.activation import cannot_act, pay
from engine.games.borrowed_time.rules.board import board_of, walker
from engine.games.borrowed_time.rules.combat import casualties, shots
from engine.games.borrowed_time.rules.combat.dice import add_heat_for_ones, roll_pool, successes, with_reroll
from engine.games.borrowed_time.rules.combat.shots import Shot
from engine.games.borrowed_time.rules.heat import add_heat
from engine.games.borrowed_time.state import (
    BURNING,
    DAZED,
    FOUGHT,
    MARKERS,
    RIFLE_UNREADY,
    GameContext,
    GameState,
    can_use,
    fired_counter,
    has,
    has_spent,
    is_down,
    is_marked,
    is_zombie,
    shots_left,
    spend,
    weapons,
    without_item,
    wounds_left,
)
from engine.geometry.bases import Base
from engine.geometry.plane import INCH_MM, Point

KNOCK_MM, WITHDRAWAL_MM = 3 * INCH_MM, INCH_MM
CALLS = {
    shots.ALLOW: Told.CALL_ALLOW(),
    shots.NO_COVER: Told.CALL_NO_COVER(),
    shots.LIGHT_COVER: Told.CALL_LIGHT_COVER(),
    shots.HEAVY_COVER: Told.CALL_HEAVY_COVER(),
}


def cannot_attack(state: GameState, figure: Figure, weapon: Weapon) -> Reason | None:
    if weapon.name == book.RIFLE and is_marked(figure, RIFLE_UNREADY):
        return Why.RIFLE_NOT_READY()
    if weapon.kind == "gun" and shots_left(figure, weapon) <= 0:
        return CoreReason.WEAPON_EMPTY(weapon=weapon.name)
    return cannot_act(state, figure)


def attack(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    weapon = weapon_of(weapons(state, figure), action)
    if action.call and action.call not in CALLS:
        raise RefusedError(CoreReason.NO_SUCH_CALL())
    faults = [reason for reason in (cannot_attack(state, figure, weapon),) if reason]
    if weapon.kind == "thrown":
        faults += [] if action.call else shots.throw_faults(state, figure, weapon, spot_of(action))
        _refuse(faults)
        if pay(ctx, figure, 1):
            _throw(ctx, figure.name, weapon, spot_of(action))
    elif pumps := next((p for p in casualties.pumps(state) if p.name == action.target and weapon.kind == "gun"), None):
        shot = shots.judge_piece(state, figure, pumps, weapon)
        _refuse([*faults, *shot.faults])
        if pay(ctx, figure, 1) and _fire(ctx, figure.name, pumps.name, shot, 1):
            casualties.explode_pumps(ctx, pumps.name)
    else:
        target = state.figure(action.target)
        shot = shots.judge(state, figure, target, weapon, action.call)
        _refuse([*faults, *shot.faults] if target is not figure else [CoreReason.OWN_TARGET(figure=figure.name)])
        if ready := pay(ctx, figure, 1):
            if action.call:
                ctx.emit(CoreEvent.OVERRIDDEN(change=CALLS[action.call]))
            (_fight if weapon.kind == "melee" else _shoot)(ctx, ready, target, shot)


def roll_melee(ctx: GameContext, attacker: Figure, target: Figure, shot: Shot) -> int:
    """Roll a melee, and return the attacker's successes less the defender's."""
    state = ctx.state
    kinds = [book.ZOMBIES if is_zombie(state, each) else book.SURVIVORS for each in (attacker, target)]
    faces = roll_pool(
        ctx, kinds[0], Told.MELEE_ROLL(figure=attacker.name, target=target.name), shot.dice, attacker.name
    )
    defence = roll_pool(
        ctx, kinds[1], Told.DEFENCE_ROLL(figure=target.name, attacker=attacker.name), shot.defence, target.name
    )
    if shot.weapon.name == book.MACHETE and not has_spent(attacker, FOUGHT):
        falls_short = successes(faces) - successes(defence) < shots.successes_to_fell(state, target)
        if falls_short and successes(faces) < len(faces):
            faces = with_reroll(ctx, kinds[0], Told.MACHETE_ROLL(), faces, attacker.name)
    add_heat_for_ones(ctx, faces + defence)
    return successes(faces) - successes(defence)


def _refuse(faults: list[Reason]) -> None:
    if faults:
        raise RefusedError(*faults)


def _fire(ctx: GameContext, name: str, at: str, shot: Shot, wanted: int) -> int:
    """Fire one shot, and return its successes. Precision Shot is offered if there are fewer than `wanted`."""
    state, gun = ctx.state, shot.weapon
    shooter = state.put(state.figures[name].adding(fired_counter(gun.name), 1))
    amend_active(state, aiming=False)
    faces = roll_pool(ctx, book.SURVIVORS, Told.SHOT_ROLL(figure=name, target=at), shot.dice, name)
    if can_use(state, shooter, "Precision Shot") and successes(faces) < min(wanted, len(faces)):
        options = Option("Precision Shot", Told.PRECISION_SHOT_DETAIL().text), Option.of(CoreEvent.LET_IT_STAND())
        if ctx.choose(Told.ASK_PRECISION_SHOT(hits=successes(faces), wanted=wanted), options, figure=name) == 0:
            spend(state, name, "Precision Shot")
            faces = with_reroll(ctx, book.SURVIVORS, Told.PRECISION_SHOT_ROLL(), faces, name)
    add_heat(ctx, gun.heat, Told.CAUSE_WEAPON(weapon=gun.name))
    add_heat_for_ones(ctx, faces)
    if not successes(faces):
        ctx.emit(CoreEvent.MISSED(figure=name), loud=True)
    if shots_left(shooter, gun) == 0:
        ctx.emit(Told.GUN_EMPTIED(weapon=gun.name))
    return successes(faces)


def _shoot(ctx: GameContext, shooter: Figure, target: Figure, shot: Shot) -> None:
    state = ctx.state
    hits = _fire(ctx, shooter.name, target.name, shot, shots.successes_to_fell(state, target))
    if hits and shot.weapon.radius and is_zombie(state, target):
        level = board_of(state).level_of(target)
        caught, _ = casualties.under_blast(state, base_of(target), shot.weapon.radius_mm, level)
        alight = [figure for figure in caught if is_zombie(state, figure)]
        for zombie in alight:
            state.put(with_count(zombie, BURNING, book.FIRE_ROUNDS))
        ctx.emit(Told.SET_ALIGHT(figures=[zombie.name for zombie in alight]), loud=True)
    _hit(ctx, target, hits)
    deeds.note_shot(state, shooter, target)


def _hit(ctx: GameContext, target: Figure, hits: int) -> None:
    wounds = casualties.after_armour(ctx.state, target, hits)
    if hits and not wounds:
        ctx.emit(Told.ARMOR_SAVED(figure=target.name), loud=True)
    casualties.wound(ctx, target.name, wounds)


def _fight(ctx: GameContext, attacker: Figure, target: Figure, shot: Shot) -> None:
    state = ctx.state
    margin = roll_melee(ctx, attacker, target, shot)
    spend(state, attacker.name, FOUGHT)
    add_heat(ctx, shot.weapon.heat, Told.CAUSE_WEAPON(weapon=shot.weapon.name))
    if margin <= 0:
        ctx.emit(Told.HELD_OFF(figure=target.name, attacker=attacker.name), loud=True)
    elif _knocks_down(ctx, attacker, target, casualties.after_armour(state, target, margin)):
        _knock_down(ctx, attacker, target)
        casualties.wound(ctx, target.name, casualties.after_armour(state, target, margin) - 1)
    else:
        _hit(ctx, target, margin)
    deeds.note_melee(state, attacker, target)
    if margin >= 0 and state.rules.active.name == attacker.name and attacker.name in state.figures:
        mover = walker(state, state.figures[attacker.name])
        back = straight_away(mover.ground, attacker, target.at_mm, WITHDRAWAL_MM, mover.others)
        if back.cost_mm > 1:
            amend_active(state, withdrawal_mm=back.points_mm[-1])


def _knocks_down(ctx: GameContext, attacker: Figure, target: Figure, wounds: int) -> bool:
    """Ask whether the attacker uses Knock Down. It is not offered for a blow that simply kills."""
    state = ctx.state
    kills = wounds >= wounds_left(state, target) and is_zombie(state, target)
    if not wounds or not has(state, attacker, "Knock Down") or has(state, target, "Horde") or is_down(state, target):
        return False
    if kills and (wounds > wounds_left(state, target) or not has(state, target, "Explosive Demise")):
        return False
    options = Option.of(Told.DEAL_WOUNDS(wounds=wounds)), Option("Knock Down", Told.KNOCK_DOWN_DETAIL().text)
    question = Told.ASK_KNOCK_DOWN(figure=attacker.name, target=target.name)
    return ctx.choose(question, options, figure=target.name, default=int(kills)) == 1


def _knock_down(ctx: GameContext, attacker: Figure, target: Figure) -> None:
    mover = walker(ctx.state, target)
    route = straight_away(mover.ground, target, attacker.at_mm, KNOCK_MM, mover.others)
    ctx.emit(Told.KNOCKED_DOWN(figure=target.name), loud=True)
    dazed = ctx.state.put(with_one(without_one(target, MARKERS, DAZED), MARKERS, DAZED))
    if route.cost_mm > 1:
        order_move(ctx, dazed, route.points_mm, f"{attacker.name} knocked it back (book).")


def _throw(ctx: GameContext, name: str, weapon: Weapon, at_mm: Point) -> None:
    state, level = ctx.state, board_of(ctx.state).level_at(at_mm)
    state.put(without_item(state.figures[name], weapon.name))
    ctx.emit(Told.THREW(figure=name, weapon=weapon.name))
    add_heat(ctx, weapon.heat, Told.CAUSE_WEAPON(weapon=weapon.name))
    if not weapon.dice:
        casualties.start_fire(ctx, at_mm, weapon.radius_mm)
        return
    caught = casualties.under_blast(state, Base(at_mm, 0), weapon.radius_mm, level)[0]
    pumps = casualties.pumps_within(state, Base(at_mm, 0), weapon.radius_mm, level)[:1]
    hits = {}
    for victim in (*(figure.name for figure in caught), *pumps):
        faces = roll_pool(ctx, book.SURVIVORS, Told.BLAST_ROLL(weapon=weapon.name, target=victim), weapon.dice, name)
        add_heat_for_ones(ctx, faces)
        hits[victim] = successes(faces)
    for figure in caught:
        _hit(ctx, figure, hits[figure.name])
    for piece in (piece for piece in pumps if hits[piece]):
        casualties.explode_pumps(ctx, piece)
