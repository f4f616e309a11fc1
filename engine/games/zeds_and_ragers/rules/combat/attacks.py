"""Carry out a Survivor's spotting, shots, blows and throws, and a zombie's bite."""

import math

from engine.core.action import Action, RefusedError
from engine.core.kit.figures import spot
from engine.core.kit.orders import order_attack
from engine.core.kit.placement import spot_of
from engine.core.state import Figure, amend, amend_active
from engine.core.words import COMPASS, counted
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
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
    Dropped,
    GameContext,
    GameState,
    is_within,
    is_zombie,
    make_noise,
    nerve,
    note,
    strike,
    weapons,
)
from engine.geometry.plane import INCH_MM, Point

MISHAPS = {
    "empty": "is out of ammunition",
    "string": "has snapped its string",
    "fuel": "is out of fuel",
    "dropped": "falls to the ground",
    "broken": "breaks",
    "lost": "sticks fast, and is lost",
}
HARMLESS = ("no hit", "parried", "the armour holds", "dodged")
NO_FIRE = (PINNED, RETIRING, BROKEN)


def price(figure: Figure, weapon: Weapon, aim: int = 0) -> int:
    return 1 + bool(figure.count(BLOWS if weapon.kind == "melee" else SHOTS)) + aim


def cannot_attack(state: GameState, figure: Figure, weapon: Weapon, aim: int = 0) -> str:
    if weapon.name in figure.noted(USELESS):
        return f"The {weapon.name} {MISHAPS[weapon.mishap]}."
    if weapon.kind != "melee" and nerve(figure) in NO_FIRE:
        return f"{figure.name} is {nerve(figure)}, so cannot shoot."
    if weapon.kind == "grenade" and blasts.lacks_numbers(state):
        return "The sheet gives no range, radii or scatter for a grenade. Enter them first."
    if state.rules.active.name == figure.name and state.rules.active.has_dodged:
        return f"{figure.name} has dodged, so cannot attack in this activation (book)."
    return cannot_pay(state, figure, price(figure, weapon, aim))


def look(ctx: GameContext, figure: Figure, action: Action) -> None:
    state, target, aim = ctx.state, ctx.state.figure(action.target), _aim_of(action)
    if not sight(state, figure, target).line_mm:
        raise RefusedError(f"{figure.name} has no line of sight to {target.name}.")
    figure = pay(ctx, figure, 1 + aim)
    skills.ask_skill(ctx, figure, "spot")
    found = looks_for(ctx, figure, target, aim)
    ctx.say(f"{figure.name} {'spots' if found else 'fails to spot'} {target.name}.", loud=True)


def looks_for(ctx: GameContext, looker: Figure, target: Figure, aim: int = 0) -> bool:
    check, kind = (
        modifiers.spotting(ctx.state, looker, target, aim),
        "zombies" if is_zombie(looker) else "survivors",
    )
    ctx.say(check.told)
    if found := skills.passes(ctx, kind, f"{looker.name} looks for {target.name}", check):
        note(ctx.state, looker.name, SPOTTED, target.name)
    return found


def attack(ctx: GameContext, figure: Figure, action: Action) -> None:
    state, aim = ctx.state, _aim_of(action)
    weapon = next((each for each in weapons(state, figure) if each.name == action.tool), None)
    if weapon is None:
        raise RefusedError(f"{figure.name} has no such weapon.")
    if reason := cannot_attack(state, figure, weapon, aim):
        raise RefusedError(reason)
    target = blasts.landing(state, spot_of(action)) if weapon.kind == "grenade" else state.figure(action.target)
    shot = shots.judge(state, figure, target, weapon, aim, action.call)
    if target.name == figure.name:
        raise RefusedError(f"{figure.name} cannot be its own target.")
    if shot.faults or shot.must_spot:
        raise RefusedError(*shot.faults or (f"{target.name} is not in the open. Spot it first.",))
    skills.ask_skill(ctx, figure, modifiers.skill_key(state, weapon, target))
    shot = shots.judge(state, figure, target, weapon, aim, action.call)
    state.put(pay(ctx, figure, price(figure, weapon, aim)).adding(BLOWS if weapon.kind == "melee" else SHOTS, 1))
    ctx.say(shot.check.told + " Players' call." * bool(action.call))
    verb = {"melee": "strikes", "grenade": "throws at"}.get(weapon.kind, "shoots")
    face, hits = skills.roll(ctx, "survivors", f"{figure.name} {verb} {target.name}", shot.check)
    {"melee": _strike, "grenade": _throw}.get(weapon.kind, _shoot)(ctx, shot, hits)
    if weapon.kind != "grenade":
        make_noise(ctx, figure.at_mm, weapon.noise)
    if face == D20:
        _mishap(ctx, figure, weapon)


def maul(ctx: GameContext, zombie: Figure, victim: Figure, attacks: int, why: str) -> int:
    """Up to so many attacks in one activation, with one Parry or Dodge against them all. Gives how many it made."""
    state, outcomes, has_guarded = ctx.state, list[str](), False
    victim = _rejoin(state, zombie, victim)
    told = modifiers.fighting(state, zombie, victim, book.BITE).told
    while len(outcomes) < attacks and victim.name in (foe.name for foe in board.engaged(state, zombie)):
        victim = state.figures[victim.name]
        check = modifiers.fighting(state, zombie, victim, book.BITE)
        if not skills.passes(ctx, "zombies", f"{zombie.name} attacks {victim.name}", check):
            outcomes.append("no hit")
            continue
        warded, has_guarded = "" if has_guarded else defence.wards_off(ctx, victim, zombie), True
        saved = warded or ("the armour holds" if defence.is_saved(ctx, victim, book.BITE) else "")
        outcomes.append(saved or casualties.bitten(ctx, victim.name))
    if outcomes:
        outcome = outcomes[-1] if is_zombie(state.figures.get(victim.name, zombie)) else _in_short(outcomes)
        order_attack(ctx, zombie, victim, outcome, f"{why} {counted(len(outcomes), 'attack')}. {told}")
        ctx.say(f"{state.orders[-1].text}.")
    return len(outcomes)


def _in_short(outcomes: list[str]) -> str:
    """It is read aloud, so only the harm is told; or with none, what stopped a hit."""
    harms = [outcome for outcome in dict.fromkeys(outcomes) if outcome not in HARMLESS]
    return ". ".join(harms) or max(outcomes, key=HARMLESS.index)


def _aim_of(action: Action) -> int:
    aim = action.numbers[0] if action.numbers else 0
    if not 0 <= aim <= book.MOST_AIM:
        raise RefusedError(f"Aim takes from 0 to {book.MOST_AIM} AP.")
    return aim


def _rejoin(state: GameState, attacker: Figure, target: Figure) -> Figure:
    """A new attack starts a dodged melee again."""
    for one, other in ((attacker, target), (target, attacker)):
        if other.name in one.noted(DODGED):
            strike(state, one.name, DODGED, other.name)
    return state.figures[target.name]


def _strike(ctx: GameContext, shot: Shot, hits: bool) -> None:
    state, target = ctx.state, _rejoin(ctx.state, shot.attacker, shot.target)
    if not hits:
        ctx.say(f"{shot.attacker.name} misses.", loud=True)
        return
    if not is_zombie(target) and target.name not in (defended := state.rules.active.defended):
        amend_active(state, defended=(*defended, target.name))
        if warded := defence.wards_off(ctx, target, shot.attacker):
            ctx.say(f"{target.name} has {warded}.", loud=True)
            return
    _land(ctx, shot, target, _damage(ctx, target, shot.dice, shot.weapon.sides) + shot.weapon.bonus)


def _shoot(ctx: GameContext, shot: Shot, hits: bool) -> None:
    state, weapon, victims = ctx.state, shot.weapon, (shot.target, *shot.bystanders)
    for victim in victims if not hits or weapon.fright else ():
        casualties.shake(
            state, victim.name, f"shot at by {weapon.name}" if weapon.fright else "shot at", -weapon.fright
        )
    if not hits:
        ctx.say(f"{shot.attacker.name} misses.", loud=True)
    elif (among := shots.shares(state, shot)) > 1:
        each, over = divmod(_damage(ctx, shot.target, shot.dice, weapon.sides) + weapon.bonus, among)
        for victim in victims:
            _land(ctx, shot, victim, each + over * (victim is shot.target))
    else:
        for victim in victims:
            _land(ctx, shot, victim, _damage(ctx, victim, shot.dice, weapon.sides) + weapon.bonus)


def _throw(ctx: GameContext, shot: Shot, hits: bool) -> None:
    state, weapon, radii = ctx.state, shot.weapon, blasts.zones(ctx.state)
    assert radii
    strike(state, shot.attacker.name, GEAR, weapon.name)
    at_mm = shot.target.at_mm if hits else _scattered(ctx, shot.target.at_mm)
    caught = blasts.burst(state, at_mm, radii).caught
    for victim in caught:
        casualties.shake(state, victim.name, "hit by a blast", -10)
        if is_within(state, spot(at_mm), victim, radii[0]):
            _land(ctx, shot, victim, _damage(ctx, victim, weapon.dice, weapon.sides) + weapon.bonus)
        else:
            _land(ctx, shot, victim, _damage(ctx, victim, 1, blasts.DANGER_SIDES))
    if not caught:
        ctx.say("The blast catches nobody.", loud=True)
    make_noise(ctx, at_mm, weapon.noise)


def _scattered(ctx: GameContext, at_mm: Point) -> Point:
    mat, far = ctx.state.mat, skills.ask_gap(ctx, "scatter")
    point = ctx.roll("survivors", "Which way it scatters (ours)", sides=len(COMPASS), names=COMPASS)[0] - 1
    ctx.say(f'It lands {far:g}" {COMPASS[point]}.', loud=True)
    turn = math.tau * point / len(COMPASS)
    x_mm, y_mm = at_mm[0] + far * INCH_MM * math.cos(turn), at_mm[1] + far * INCH_MM * math.sin(turn)
    return min(max(x_mm, 0), mat.width_mm), min(max(y_mm, 0), mat.depth_mm)


def _damage(ctx: GameContext, victim: Figure, dice: int, sides: int) -> int:
    return sum(ctx.roll("survivors", f"Damage to {victim.name}", dice, sides))


def _land(ctx: GameContext, shot: Shot, victim: Figure, damage: int) -> None:
    piece = sight(ctx.state, shot.attacker, victim).cover if shot.weapon.is_missile else None
    cover = shot.cover if victim is shot.target else piece.rule.cover if piece else "no"
    if damage and defence.is_saved(ctx, victim, shot.weapon, cover):
        ctx.say(f"{victim.name} is saved.", loud=True)
    else:
        ctx.say(f"{casualties.hurt(ctx, victim.name, damage, shot.attacker.side)}.", loud=True)


def _mishap(ctx: GameContext, figure: Figure, weapon: Weapon) -> None:
    state, name = ctx.state, figure.name
    if weapon.mishap == "none" or name not in state.figures:
        return
    if weapon.mishap == "bone":
        damage = math.ceil(ctx.roll("survivors", f"{name} breaks a bone: half of")[0] / 2)
        ctx.say(f"{casualties.hurt(ctx, name, damage, '')}.", loud=True)
        return
    ctx.say(f"{name}'s {weapon.name} {MISHAPS[weapon.mishap]}.", loud=True)
    if weapon.mishap in ("empty", "string", "fuel"):
        note(state, name, USELESS, weapon.name)
    else:
        strike(state, name, GEAR, weapon.name)
    if weapon.mishap == "dropped":
        amend(state, dropped=(*state.rules.dropped, Dropped(weapon.name, figure.at_mm)))
