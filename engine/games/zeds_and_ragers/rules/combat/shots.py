"""Rule on an attack, with every reason and its exact odds. Play, the previews and `ask` all use this."""

from fractions import Fraction
from functools import lru_cache

import icepool

from engine.core.events import Event, texts
from engine.core.kit.combat import shots as kit
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.kit.height.house_rule import Sighting
from engine.core.state import Figure
from engine.core.words import listed, percent
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import CoverClass, Weapon
from engine.games.zeds_and_ragers.messages import Told, Why
from engine.games.zeds_and_ragers.rules import board, skills
from engine.games.zeds_and_ragers.rules.combat import blasts, defence, modifiers
from engine.games.zeds_and_ragers.rules.combat.sight import Sight, blockers, sight
from engine.games.zeds_and_ragers.rules.skills import D20, Check
from engine.games.zeds_and_ragers.state import COUNTDOWN, DAMAGE, SPOTTED, GameState, is_within, is_zombie
from engine.geometry.plane import INCH_MM

CRITICAL_BITE, INFECTED_BITE = 2, 10  # the highest face for each result
THROW_COUNTED = "The odds count the throw, with no aim, and each way that a miss may scatter."


class Shot(kit.Shot[Weapon], frozen=True):
    seen: Sight
    check: Check
    dice: int
    cover: CoverClass = "no"
    blast: kit.Blast = kit.Blast()
    must_spot: bool = False

    @property
    def obstructed_by(self) -> tuple[str, ...]:
        return tuple(piece.name for piece in self.seen.crossed)

    @property
    def by_height(self) -> Sighting | None:
        return self.seen.by_height

    @property
    def is_obscured(self) -> bool:
        return self.cover != "no"

    @property
    def bystanders(self) -> list[Figure]:
        return [figure for figure in self.blast.caught if figure.name != self.target.name]

    @property
    def damage(self) -> str:
        return damage_of(self.weapon, self.dice)


def damage_of(weapon: Weapon, dice: int) -> str:
    return f"{dice}d{weapon.sides}" + (f"+{weapon.bonus}" if weapon.bonus else "")


def judge(state: GameState, attacker: Figure, target: Figure, weapon: Weapon, aim: int = 0, call: str = "") -> Shot:
    """Rule on an attack.

    Any `call` waives range, sight, spotting and contact. One of `book.COVERS` sets the cover too.
    """
    seen, gap_mm = sight(state, attacker, target), apart_mm(attacker, target)
    if weapon.kind == "melee":
        near = board.in_contact(state, attacker, target)
        check = modifiers.fighting(state, attacker, target, weapon, aim)
        faults = [] if near or call else [Why.NOT_IN_CONTACT(gap_mm=gap_mm)]
        return Shot(attacker, target, weapon, near, seen.line_mm, tuple(faults), seen, check, weapon.dice)
    reach = range_of(state, weapon)
    in_range = reach is None or is_within(state, attacker, target, reach)
    faults = [] if in_range else [Why.OUT_OF_RANGE(range=_range_told(state, weapon, gap_mm))]
    if seen.line_mm is None:
        names = [piece.name for piece in blockers(state, attacker, target)] or ["terrain"]
        faults.append(Why.SIGHT_BLOCKED(target=target.name, blockers=names))
    if engaged := board.engaged(state, attacker):
        faults.append(Why.SHOOTING_IN_MELEE(figure=attacker.name, foes=[foe.name for foe in engaged]))
    spreads = blasts.spreads(state, attacker, target, weapon)
    faults, check = [] if call else faults, modifiers.shooting(state, attacker, target, weapon, aim, call)
    return Shot(
        *(attacker, target, weapon, in_range, seen.line_mm, tuple(faults), seen, check),
        dice=1 if weapon.spreads_to and not spreads else weapon.dice,
        cover=next((cover for cover in book.COVERS if cover == call), seen.cover_class),
        blast=blasts.template(state, attacker, target.at_mm, weapon) if spreads and not faults else kit.Blast(),
        must_spot=weapon.is_missile and bool(seen.cover) and not call and target.name not in attacker.noted(SPOTTED),
    )


def range_of(state: GameState, weapon: Weapon) -> float | None:
    return weapon.range or (skills.gap(state, "grenade_range") if weapon.kind == "grenade" else None)


def shares(state: GameState, shot: Shot) -> int:
    """Return how many figures share one roll of damage."""
    return 1 + (len(shot.bystanders) if shot.weapon.shares or book.ALL_SHARE in state.switches else 0)


def lethal_damage(state: GameState, figure: Figure) -> int:
    if is_zombie(figure):
        return book.KILLS_ZOMBIE
    return book.KILLS_SURVIVOR - (figure.count(DAMAGE) if book.DAMAGE_ADDS in state.switches else 0)


def kill_chance(state: GameState, shot: Shot) -> Fraction | None:
    """Return the chance to kill a spotted target, or to turn it at once with a bite. None if a skill is unknown."""
    target, weapon = shot.target, shot.weapon
    if shot.faults:
        return Fraction()
    if is_zombie(shot.attacker):
        deadly = Fraction(INFECTED_BITE if target.count(COUNTDOWN) else CRITICAL_BITE, D20)
    else:
        deadly = damage_chance(shot.dice, weapon.sides, weapon.bonus, lethal_damage(state, target), shares(state, shot))
    warded: Fraction | None = Fraction()
    if _may_guard(state, shot):
        warded = defence.guard(state, target, defence.usual_guard(state, target)).chance
    if not deadly:
        return deadly
    if shot.check.chance is None or warded is None:
        return None
    return shot.check.chance * (1 - warded) * defence.unsaved_chance(state, target, weapon, shot.cover) * deadly


def cover_of(state: GameState, shot: Shot, victim: Figure) -> CoverClass:
    """Return the cover that the target or a bystander may save with."""
    if victim is shot.target:
        return shot.cover
    return sight(state, shot.attacker, victim).cover_class if shot.weapon.is_missile else "no"


def grenade_chances(state: GameState, shot: Shot) -> dict[str, Fraction] | None:
    """Return the chance to kill each figure, over the throw and every scatter. None if a number is unknown."""
    radii, far, true = blasts.zones(state), skills.gap(state, "scatter"), shot.check.chance
    if radii is None or far is None or true is None:
        return None
    strays_mm, odds = blasts.scattered_mm(state, shot.target.at_mm, far), dict.fromkeys(state.figures, Fraction())
    for at_mm, chance in (shot.target.at_mm, true), *((each, (1 - true) / len(strays_mm)) for each in strays_mm):
        for victim in blasts.burst(state, at_mm, radii).caught:
            kills = damage_chance(*blasts.damage_dice(state, shot.weapon, at_mm, victim), lethal_damage(state, victim))
            unsaved = defence.unsaved_chance(state, victim, shot.weapon, cover_of(state, shot, victim))
            odds[victim.name] += chance * kills * unsaved
    return odds


def merit(state: GameState, shot: Shot) -> Fraction:
    """Return the chance to spot and kill, for ranking shots. An unknown skill counts as an even chance."""
    kills = kill_chance(state, shot)
    spots = modifiers.spotting(state, shot.attacker, shot.target).chance if shot.must_spot and kills != 0 else 1
    return (Fraction(1, 2) if kills is None else kills) * (Fraction(1, 2) if spots is None else spots)


@lru_cache(maxsize=512)
def damage_chance(dice: int, sides: int, bonus: int, least: int, among: int = 1) -> Fraction:
    """Return the chance that the target's share of the damage, with the remainder, is `least` or more."""
    total = dice @ icepool.d(sides) + bonus
    return Fraction(total.map(lambda rolled: rolled // among + rolled % among).probability(">=", least))


def explain(state: GameState, shot: Shot) -> tuple[str, ...]:
    if shot.faults:
        return texts(shot.faults)
    target, weapon, reasons = shot.target, shot.weapon, [shot.check.told.text]
    if shot.must_spot:
        spot = modifiers.spotting(state, shot.attacker, target)
        reasons.append(f"It is not in the open, so must be spotted first (book). {spot.told}")
    if weapon.kind != "melee":
        reasons.append(_range_told(state, weapon, shot.gap_mm).text)
    if shot.seen.cover and weapon.kind != "melee":
        reasons.append("The class of each piece of cover is ours, until you set it in the menu.")
    if _may_guard(state, shot):
        reasons.append(f"{target.name}'s {defence.guard(state, target, defence.usual_guard(state, target)).told}")
    reasons += [f"Save: {check.told}" for check in defence.saves(state, target, weapon, shot.cover)]
    if is_zombie(shot.attacker):
        return (*reasons, "A bite kills by turning its victim at once (book).")
    if shot.bystanders:
        how = "who share the damage" if shares(state, shot) > 1 else "with a roll for each"
        reasons.append(f"The template also takes in {listed(f.name for f in shot.bystanders)}, {how}.")
    least = lethal_damage(state, target)
    on_a_hit = percent(damage_chance(shot.dice, weapon.sides, weapon.bonus, least, shares(state, shot)))
    return (*reasons, f"Damage is {shot.damage}, and {least} or more kills (book): {on_a_hit} of hits.")


def _may_guard(state: GameState, shot: Shot) -> bool:
    active = state.rules.active
    is_spent = active.name == shot.attacker.name and shot.target.name in active.defended
    return shot.weapon.kind == "melee" and not is_zombie(shot.target) and not is_spent


def _range_told(state: GameState, weapon: Weapon, gap_mm: float) -> Event:
    if (reach := range_of(state, weapon)) is None:
        return Told.NO_RANGE(gap_mm=gap_mm, weapon=weapon.name)
    printed = book.WEAPONS.get(weapon.name)
    source = "book" if printed and printed.range == reach else "yours"
    return Told.RANGE(gap_mm=gap_mm, weapon=weapon.name, range_mm=reach * INCH_MM, source=source)
