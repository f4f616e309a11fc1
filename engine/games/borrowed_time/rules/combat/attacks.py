"""Shots, melee and throws."""

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import with_one, without_one
from engine.core.kit.free_ground import base_of
from engine.core.kit.movement import straight_away
from engine.core.kit.orders import order_move
from engine.core.kit.placement import spot_of
from engine.core.state import Figure, Option, amend_active
from engine.core.words import counted, listed
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.data.book import Weapon
from engine.games.borrowed_time.rules.activation import cannot_act, pay
from engine.games.borrowed_time.rules.board import board_of, walker
from engine.games.borrowed_time.rules.combat import casualties, shots
from engine.games.borrowed_time.rules.combat.dice import complicate, pool, successes, with_reroll
from engine.games.borrowed_time.rules.combat.shots import Shot
from engine.games.borrowed_time.state import (
    BURNING,
    DAZED,
    MARKERS,
    RIFLE_UNREADY,
    SPENT,
    GameContext,
    GameState,
    add_heat,
    can_use,
    has,
    is_down,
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
FOUGHT = "first melee"


def cannot_attack(state: GameState, figure: Figure, weapon: Weapon) -> str:
    if weapon.name == "Hunting Rifle" and RIFLE_UNREADY in figure.noted(MARKERS):
        return "The Hunting Rifle must be made ready first, for 1 AP."
    if weapon.kind == "gun" and shots_left(figure, weapon) <= 0:
        return f"The {weapon.name} is empty."
    return cannot_act(state, figure)


def attack(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    weapon = next((weapon for weapon in weapons(state, figure) if weapon.name == action.tool), None)
    if weapon is None:
        raise RefusedError(f"{figure.name} has no such weapon.")
    if action.call not in ("", "allow", *shots.COVER_NAMES):
        raise RefusedError("There is no such call.")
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
        _refuse([*faults, *shot.faults] if target is not figure else [f"{figure.name} cannot be its own target."])
        if ready := pay(ctx, figure, 1):
            if action.call:
                ctx.say(
                    "Players' call: "
                    + ("the attack is allowed." if action.call == "allow" else f"{action.call} cover.")
                )
            (_fight if weapon.kind == "melee" else _shoot)(ctx, ready, target, shot)


def trade_blows(ctx: GameContext, attacker: Figure, target: Figure, shot: Shot) -> int:
    """The attacker's successes, less the defender's."""
    state = ctx.state
    kinds = [book.ZOMBIES if is_zombie(state, each) else book.SURVIVORS for each in (attacker, target)]
    faces = pool(ctx, kinds[0], f"{attacker.name} attacks {target.name}", shot.dice)
    defence = pool(ctx, kinds[1], f"{target.name} defends against {attacker.name}", shot.defence)
    if shot.weapon.name == "Machete" and FOUGHT not in attacker.noted(SPENT):
        falls_short = successes(faces) - successes(defence) < shots.successes_to_fell(state, target)
        if falls_short and successes(faces) < len(faces):
            faces = with_reroll(ctx, kinds[0], "The Machete's re-roll", faces)
    complicate(ctx, faces + defence)
    return successes(faces) - successes(defence)


def _refuse(faults: list[str]) -> None:
    if faults:
        raise RefusedError(*faults)


def _fire(ctx: GameContext, name: str, at: str, shot: Shot, wanted: int) -> int:
    """Spend the shot, and give its successes. Precision Shot is offered only while `wanted` are not yet scored."""
    state, gun = ctx.state, shot.weapon
    shooter = state.put(state.figures[name].adding(gun.name, 1))
    amend_active(state, aiming=False)
    faces = pool(ctx, book.SURVIVORS, f"{name} shoots at {at}", shot.dice)
    if can_use(state, shooter, "Precision Shot") and successes(faces) < min(wanted, len(faces)):
        options = Option("Precision Shot", "Re-roll one die. Once a round"), Option("Let it stand")
        if ctx.choose(f"{counted(successes(faces), 'hit')}, and it takes {wanted}.", options, figure=name) == 0:
            spend(state, name, "Precision Shot")
            faces = with_reroll(ctx, book.SURVIVORS, "Precision Shot", faces)
    add_heat(ctx, gun.heat, f"the {gun.name}")
    complicate(ctx, faces)
    if not successes(faces):
        ctx.say(f"{name} misses.", loud=True)
    if shots_left(shooter, gun) == 0:
        ctx.say(f"The {gun.name} is empty.")
    return successes(faces)


def _shoot(ctx: GameContext, shooter: Figure, target: Figure, shot: Shot) -> None:
    state = ctx.state
    hits = _fire(ctx, shooter.name, target.name, shot, shots.successes_to_fell(state, target))
    if hits and shot.weapon.radius and is_zombie(state, target):
        caught = casualties.under_blast(
            state, base_of(target), shot.weapon.radius_mm, board_of(state).level_of(target)
        )[0]
        alight = [figure for figure in caught if is_zombie(state, figure)]
        for zombie in alight:
            state.put(zombie.adding(BURNING, book.FIRE_ROUNDS - zombie.count(BURNING)))
        ctx.say(f"Set alight: {listed(zombie.name for zombie in alight)}.", loud=True)
    _hit(ctx, target, hits)


def _hit(ctx: GameContext, target: Figure, hits: int) -> None:
    wounds = casualties.after_armour(ctx.state, target, hits)
    if hits and not wounds:
        ctx.say(f"{target.name}'s armor takes it.", loud=True)
    casualties.wound(ctx, target.name, wounds)


def _fight(ctx: GameContext, attacker: Figure, target: Figure, shot: Shot) -> None:
    state = ctx.state
    margin = trade_blows(ctx, attacker, target, shot)
    spend(state, attacker.name, FOUGHT)
    add_heat(ctx, shot.weapon.heat, f"the {shot.weapon.name}")
    if margin <= 0:
        ctx.say(f"{target.name} holds {attacker.name} off.", loud=True)
    elif _knocks_down(ctx, attacker, target, casualties.after_armour(state, target, margin)):
        _knock_down(ctx, attacker, target)
        casualties.wound(ctx, target.name, casualties.after_armour(state, target, margin) - 1)
    else:
        _hit(ctx, target, margin)
    if margin >= 0 and state.rules.active.name == attacker.name and attacker.name in state.figures:
        mover = walker(state, state.figures[attacker.name])
        back = straight_away(mover.ground, attacker, target.at_mm, WITHDRAWAL_MM, mover.others)
        if back.cost_mm > 1:
            amend_active(state, withdrawal_mm=back.points_mm[-1])


def _knocks_down(ctx: GameContext, attacker: Figure, target: Figure, wounds: int) -> bool:
    """Nobody is asked about a blow that simply kills."""
    state = ctx.state
    kills = wounds >= wounds_left(state, target) and is_zombie(state, target)
    if not wounds or not has(state, attacker, "Knock Down") or has(state, target, "Horde") or is_down(state, target):
        return False
    if kills and (wounds > wounds_left(state, target) or not has(state, target, "Explosive Demise")):
        return False
    options = (
        Option(f"Deal {counted(wounds, 'Wound')}"),
        Option("Knock Down", 'One Wound fewer. It goes back 3" and loses a turn'),
    )
    return ctx.choose(f"{attacker.name} beats {target.name}.", options, figure=target.name, default=int(kills)) == 1


def _knock_down(ctx: GameContext, attacker: Figure, target: Figure) -> None:
    mover = walker(ctx.state, target)
    route = straight_away(mover.ground, target, attacker.at_mm, KNOCK_MM, mover.others)
    ctx.say(f"{target.name} is knocked down, and loses its next activation.", loud=True)
    dazed = ctx.state.put(with_one(without_one(target, MARKERS, DAZED), MARKERS, DAZED))
    if route.cost_mm > 1:
        order_move(ctx, dazed, route.points_mm, f"{attacker.name} knocked it back (book).")


def _throw(ctx: GameContext, name: str, weapon: Weapon, at_mm: Point) -> None:
    state, level = ctx.state, board_of(ctx.state).level_at(at_mm)
    state.put(without_item(state.figures[name], weapon.name))
    ctx.say(f"{name} throws the {weapon.name}.")
    add_heat(ctx, weapon.heat, f"the {weapon.name}")
    if not weapon.dice:
        casualties.start_fire(ctx, at_mm, weapon.radius_mm)
        return
    caught = casualties.under_blast(state, Base(at_mm, 0), weapon.radius_mm, level)[0]
    pumps = casualties.pumps_within(state, Base(at_mm, 0), weapon.radius_mm, level)[:1]
    hits = {}
    for victim in (*(figure.name for figure in caught), *pumps):
        faces = pool(ctx, book.SURVIVORS, f"The {weapon.name} at {victim}", weapon.dice)
        complicate(ctx, faces)
        hits[victim] = successes(faces)
    for figure in caught:
        _hit(ctx, figure, hits[figure.name])
    for piece in (piece for piece in pumps if hits[piece]):
        casualties.explode_pumps(ctx, piece)
