"""Carry out a Survivor's spotting, shots, blows and throws, and a zombie's bite."""

import math

from engine.core.action import Action, RefusedError
from engine.core.events import Event, Reason
from engine.core.kit.combat.attacks import weapon_of
from engine.core.kit.ground.placement import spot_of
from engine.core.kit.items import drop
from engine.core.kit.orders import order_attack
from engine.core.messages import CoreEvent, CoreReason
from engine.core.state import Figure, amend_active
from engine.core.words import COMPASS, counted
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.messages import Term, Told, Why, joined
from engine.games.zeds_and_ragers.rules import board, skills
from engine.games.zeds_and_ragers.rules.activation import cannot_pay, pay
from engine.games.zeds_and_ragers.rules.combat import blasts, casualties, defence, modifiers, shots
from engine.games.zeds_and_ragers.rules.combat.shots import Shot
from engine.games.zeds_and_ragers.rules.combat.sight import sight
from engine.games.zeds_and_ragers.rules.skills import D20
from engine.games.zeds_and_ragers.state import (
    BLOWS,
    BROKEN,
    DODGED,
    GEAR,
    PINNED,
    RETIRING,
    SHOTS,
    SPOTTED,
    USELESS,
    GameContext,
    GameState,
    add_note,
    is_zombie,
    make_noise,
    nerve,
    remove_note,
    weapons,
)
from engine.geometry.plane import Point

MISHAPS = {
    "empty": Term.OUT_OF_AMMUNITION,
    "string": Term.STRING_SNAPPED,
    "fuel": Term.OUT_OF_FUEL,
    "dropped": Term.DROPPED,
    "broken": Term.BREAKS,
    "lost": Term.LOST,
}
ATTACK_ROLLS = {"melee": Told.MELEE_ROLL, "grenade": Told.THROW_ROLL, "firearm": Told.SHOT_ROLL, "bow": Told.SHOT_ROLL}
HARMLESS = (Told.BITE_MISSED(), Told.BITE_PARRIED(), Told.ARMOUR_HOLDS(), Told.BITE_DODGED())  # the last is told first
NO_FIRE = (PINNED, RETIRING, BROKEN)


def price(figure: Figure, weapon: Weapon, aim: int = 0) -> int:
    """Return an attack's cost in AP. A second shot or blow in a turn costs 1 more."""
    return 1 + bool(figure.count(BLOWS if weapon.kind == "melee" else SHOTS)) + aim


def cannot_attack(state: GameState, figure: Figure, weapon: Weapon, aim: int = 0) -> Reason | None:
    if weapon.name in figure.noted(USELESS):
        return Why.WEAPON_USELESS(weapon=weapon.name, mishap=MISHAPS[weapon.mishap]())
    if weapon.kind != "melee" and nerve(figure) in NO_FIRE:
        return Why.TOO_SHAKEN_TO_SHOOT(figure=figure.name, nerve=nerve(figure))
    if weapon.kind == "grenade" and blasts.lacks_numbers(state):
        return Why.NO_GRENADE_NUMBERS()
    if state.rules.active.name == figure.name and state.rules.active.has_dodged:
        return Why.HAS_DODGED(figure=figure.name)
    return cannot_pay(state, figure, price(figure, weapon, aim))


def look(ctx: GameContext, figure: Figure, action: Action) -> None:
    """Carry out a Survivor's Spot action."""
    state, target, aim = ctx.state, ctx.state.figure(action.target), _aim_of(action)
    if not sight(state, figure, target).line_mm:
        raise RefusedError(Why.NO_SIGHT_TO_SPOT(figure=figure.name, target=target.name))
    figure = pay(ctx, figure, 1 + aim)
    skills.ask_skill(ctx, figure, "spot")
    found = looks_for(ctx, figure, target, aim)
    ctx.emit(Told.SPOT_RESULT(figure=figure.name, is_found=found, target=target.name), loud=True)


def looks_for(ctx: GameContext, looker: Figure, target: Figure, aim: int = 0) -> bool:
    """Roll to spot the target, and return whether it is spotted."""
    check, kind = modifiers.spotting(ctx.state, looker, target, aim), "zombies" if is_zombie(looker) else "survivors"
    ctx.emit(check.told)
    if found := skills.passes(ctx, kind, Told.SPOT_ROLL(figure=looker.name, target=target.name), check, looker.name):
        add_note(ctx.state, looker.name, SPOTTED, target.name)
    return found


def attack(ctx: GameContext, figure: Figure, action: Action) -> None:
    state, aim = ctx.state, _aim_of(action)
    weapon = weapon_of(weapons(state, figure), action)
    if reason := cannot_attack(state, figure, weapon, aim):
        raise RefusedError(reason)
    target = blasts.landing(state, spot_of(action)) if weapon.kind == "grenade" else state.figure(action.target)
    shot = shots.judge(state, figure, target, weapon, aim, action.call)
    if target.name == figure.name:
        raise RefusedError(CoreReason.OWN_TARGET(figure=figure.name))
    if shot.faults:
        raise RefusedError(*shot.faults)
    if shot.must_spot:
        raise RefusedError(Why.NOT_SPOTTED(target=target.name))
    skills.ask_skill(ctx, figure, modifiers.skill_key(state, weapon, target))
    shot = shots.judge(state, figure, target, weapon, aim, action.call)
    state.put(pay(ctx, figure, price(figure, weapon, aim)).adding(BLOWS if weapon.kind == "melee" else SHOTS, 1))
    ctx.emit(Told.ATTACK_DECLARED(check=shot.check.told, is_overruled=bool(action.call)))
    label = ATTACK_ROLLS[weapon.kind](figure=figure.name, target=target.name)
    face, hits = skills.roll(ctx, "survivors", label, shot.check, figure.name)
    {"melee": _strike, "grenade": _throw}.get(weapon.kind, _shoot)(ctx, shot, hits)
    if weapon.kind != "grenade":
        make_noise(ctx, figure.at_mm, weapon.noise)
    if face == D20:
        _mishap(ctx, figure, weapon)


def zombie_attack(ctx: GameContext, zombie: Figure, victim: Figure, attacks: int, why: str) -> int:
    """Make up to `attacks` attacks, with one Parry or Dodge against them all. Return how many were made."""
    state, outcomes, has_guarded = ctx.state, list[Event](), False
    victim = _rejoin(state, zombie, victim)
    told = modifiers.fighting(state, zombie, victim, book.BITE).told
    while len(outcomes) < attacks and victim.name in (foe.name for foe in board.engaged(state, zombie)):
        victim = state.figures[victim.name]
        check = modifiers.fighting(state, zombie, victim, book.BITE)
        if not skills.passes(
            ctx, "zombies", Told.BITE_ROLL(zombie=zombie.name, target=victim.name), check, zombie.name
        ):
            outcomes.append(Told.BITE_MISSED())
            continue
        outcomes.append(_resolve_bite(ctx, zombie, victim, may_guard=not has_guarded))
        has_guarded = True
    if outcomes:
        outcome = outcomes[-1] if is_zombie(state.figures.get(victim.name, zombie)) else _in_short(outcomes)
        why = f"{why} {counted(len(outcomes), 'attack')}. {told}"
        order_attack(ctx, zombie, victim, outcome.text.removesuffix("."), why)
        ctx.emit(Told.ZOMBIE_ATTACKS(zombie=zombie.name, target=victim.name, outcome=outcome))
    return len(outcomes)


def _resolve_bite(ctx: GameContext, zombie: Figure, victim: Figure, *, may_guard: bool) -> Event:
    """Resolve a zombie's hit: Parry or Dodge, then armour, then the bite itself."""
    if may_guard and (guard := defence.wards_off(ctx, victim, zombie)):
        return Told.BITE_DODGED() if guard == defence.DODGE else Told.BITE_PARRIED()
    if defence.is_saved(ctx, victim, book.BITE):
        return Told.ARMOUR_HOLDS()
    with ctx.acting(zombie.name):
        return casualties.bitten(ctx, victim.name)


def _in_short(outcomes: list[Event]) -> Event:
    """Sum up several attacks, to be read aloud: the harm done, or else what stopped a hit."""
    harms = [outcome for outcome in dict.fromkeys(outcomes) if outcome not in HARMLESS]
    return joined(harms, Term.SPACE) if harms else max(outcomes, key=HARMLESS.index)


def _aim_of(action: Action) -> int:
    aim = action.numbers[0] if action.numbers else 0
    if not 0 <= aim <= book.MOST_AIM:
        raise RefusedError(Why.BAD_AIM(most=book.MOST_AIM))
    return aim


def _rejoin(state: GameState, attacker: Figure, target: Figure) -> Figure:
    """Cancel any Dodge between the two, since a new attack restarts their melee. Return the target."""
    for one, other in ((attacker, target), (target, attacker)):
        if other.name in one.noted(DODGED):
            remove_note(state, one.name, DODGED, other.name)
    return state.figures[target.name]


def _strike(ctx: GameContext, shot: Shot, hits: bool) -> None:
    state, target = ctx.state, _rejoin(ctx.state, shot.attacker, shot.target)
    if not hits:
        ctx.emit(CoreEvent.MISSED(figure=shot.attacker.name), loud=True)
        return
    if not is_zombie(target) and target.name not in (defended := state.rules.active.defended):
        amend_active(state, defended=(*defended, target.name))
        if guard := defence.wards_off(ctx, target, shot.attacker):
            ctx.emit(Told.BLOW_STOPPED(figure=target.name, is_dodge=guard == defence.DODGE), loud=True)
            return
    _apply_damage(ctx, shot, target, _damage(ctx, target, shot.dice, shot.weapon.sides) + shot.weapon.bonus)


def _shoot(ctx: GameContext, shot: Shot, hits: bool) -> None:
    state, weapon, victims = ctx.state, shot.weapon, (shot.target, *shot.bystanders)
    for victim in victims if not hits or weapon.fright else ():
        casualties.shake(
            state, victim.name, f"shot at by {weapon.name}" if weapon.fright else "shot at", -weapon.fright
        )
    if not hits:
        ctx.emit(CoreEvent.MISSED(figure=shot.attacker.name), loud=True)
    elif (among := shots.shares(state, shot)) > 1:
        each, over = divmod(_damage(ctx, shot.target, shot.dice, weapon.sides) + weapon.bonus, among)
        for victim in victims:
            _apply_damage(ctx, shot, victim, each + over if victim is shot.target else each)
    else:
        for victim in victims:
            _apply_damage(ctx, shot, victim, _damage(ctx, victim, shot.dice, weapon.sides) + weapon.bonus)


def _throw(ctx: GameContext, shot: Shot, hits: bool) -> None:
    state, weapon, radii = ctx.state, shot.weapon, blasts.zones(ctx.state)
    assert radii
    remove_note(state, shot.attacker.name, GEAR, weapon.name)
    at_mm = shot.target.at_mm if hits else _scattered(ctx, shot.target.at_mm)
    caught = blasts.burst(state, at_mm, radii).caught
    for victim in caught:
        casualties.shake(state, victim.name, "hit by a blast", -10)
        dice, sides, bonus = blasts.damage_dice(state, weapon, at_mm, victim)
        _apply_damage(ctx, shot, victim, _damage(ctx, victim, dice, sides) + bonus)
    if not caught:
        ctx.emit(Told.BLAST_CATCHES_NOBODY(), loud=True)
    make_noise(ctx, at_mm, weapon.noise)


def _scattered(ctx: GameContext, at_mm: Point) -> Point:
    far = skills.ask_gap(ctx, "scatter")
    point = ctx.roll("survivors", Told.SCATTER_ROLL(), sides=len(COMPASS), names=COMPASS)[0] - 1
    ctx.emit(Told.SCATTERED(inches=far, direction=COMPASS[point]), loud=True)
    return blasts.scattered_mm(ctx.state, at_mm, far)[point]


def _damage(ctx: GameContext, victim: Figure, dice: int, sides: int) -> int:
    return sum(ctx.roll("survivors", Told.DAMAGE_ROLL(figure=victim.name), dice, sides))


def _apply_damage(ctx: GameContext, shot: Shot, victim: Figure, damage: int) -> None:
    if damage and defence.is_saved(ctx, victim, shot.weapon, shots.cover_of(ctx.state, shot, victim)):
        ctx.emit(Told.SAVED(figure=victim.name), loud=True)
    else:
        ctx.emit(casualties.hurt(ctx, victim.name, damage, shot.attacker.side), loud=True)


def _mishap(ctx: GameContext, figure: Figure, weapon: Weapon) -> None:
    state, name = ctx.state, figure.name
    if weapon.mishap == "none" or name not in state.figures:
        return
    if weapon.mishap == "bone":
        damage = math.ceil(ctx.roll("survivors", Told.BROKEN_BONE_ROLL(figure=name))[0] / 2)
        ctx.emit(casualties.hurt(ctx, name, damage, ""), loud=True)
        return
    ctx.emit(Told.MISHAP(figure=name, weapon=weapon.name, mishap=MISHAPS[weapon.mishap]()), loud=True)
    if weapon.mishap in ("empty", "string", "fuel"):
        add_note(state, name, USELESS, weapon.name)
    else:
        remove_note(state, name, GEAR, weapon.name)
    if weapon.mishap == "dropped":
        drop(state, [weapon.name], figure.at_mm)
