"""Rulings on attacks, for the cards, the automatic player and `tablesight ask`."""

from fractions import Fraction

from msgspec import structs

from engine.core.events import texts
from engine.core.game import BlastRuling, ShotRuling
from engine.core.kit.combat.attacks import Attacks, Preference
from engine.core.kit.combat.shots import Blast
from engine.core.kit.figures import spot
from engine.core.state import Figure
from engine.core.words import listed
from engine.games.zeds_and_ragers.ai import horde
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.data.custom import catalogue
from engine.games.zeds_and_ragers.messages import Why
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.rules.combat import blasts, shots
from engine.games.zeds_and_ragers.rules.combat.attacks import cannot_attack
from engine.games.zeds_and_ragers.state import (
    USELESS,
    GameContext,
    GameState,
    Rules,
    add_to_pool,
    foes,
    is_zombie,
    weapons,
)
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick

NO_RADII = (
    "The sheet gives no radii for a grenade. Enter your rulebook's in the position file: "
    "under [homebrew.gaps.all], give kill_zone and danger_zone in inches."
)

NO_THROW_ODDS = "The odds need the thrower's skill, and kill_zone, danger_zone and scatter under [homebrew.gaps.all]."


class _Attacks(Attacks[Rules, Weapon, shots.Shot]):
    waiting = Why.ORDERS_OR_DICE_FIRST()
    weapons = staticmethod(weapons)
    judge = staticmethod(shots.judge)
    kill_chance = staticmethod(shots.kill_chance)
    explain = staticmethod(shots.explain)
    cannot_attack = staticmethod(cannot_attack)
    foes = staticmethod(foes)
    merit = staticmethod(shots.merit)

    def is_aimed(self, weapon: Weapon) -> bool:
        return weapon.kind == "grenade"

    def is_loaded(self, figure: Figure, weapon: Weapon) -> bool:
        return weapon.name not in figure.noted(USELESS)

    def preference(self, state: GameState, figure: Figure, weapon: Weapon, merit: Fraction) -> Preference:
        return merit, weapon.is_missile


ATTACKS = _Attacks()


def rule_shot(state: GameState, shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
    """Rule on an attack. The default weapon is the first for melee if the two touch, or else the first missile."""
    arms, touching = weapons(state, shooter), board.in_contact(state, shooter, target)
    own = min(arms, key=lambda each: (each.kind == "grenade", each.is_missile == touching))
    used = _named(state, weapon) if weapon else own
    if is_zombie(shooter) and (weapon or is_zombie(target)):
        raise InputError(f"{shooter.name} is a zombie: it only bites Survivors. Name one, and leave out --weapon.")
    shot = shots.judge(state, shooter, target, used)
    odds, reasons = shots.kill_chance(state, shot), list(shots.explain(state, shot))
    if used.kind == "grenade" and not shot.faults:
        throw = shots.judge(state, shooter, blasts.landing(state, target.at_mm), used)
        odds = (shots.grenade_chances(state, throw) or {}).get(target.name)
        reasons = [throw.check.told.text, NO_THROW_ODDS if odds is None else shots.THROW_COUNTED]
    elif odds is None:
        reasons.append(f'The sheet prints no skills. Enter them under [homebrew.profiles."{shooter.profile}"].')
    if shot.faults and not weapon and own.name == book.UNARMED:
        reasons.append(f"{shooter.name} has no weapon of its own: name one with --weapon.")
    return structs.replace(shot.ruling(odds, reasons), sight="obscured" if shot.obstructed_by else shot.sight)


def rule_blast(state: GameState, weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
    used = _named(state, weapon)
    if used.kind == "grenade":
        if (radii := blasts.zones(state)) is None:
            raise InputError(NO_RADII)
        blast = blasts.burst(state, at_mm, radii)
        why = f'It takes in every base within {radii[1]:g}", and its kill zone is {radii[0]:g}" (yours).'
        return blast.ruling(why, "Terrain that blocks sight shields (our ruling).")
    if not used.width:
        able = [
            name for name, each in catalogue(state.homebrew).weapons.items() if each.width or each.kind == "grenade"
        ]
        raise InputError(f"The {used.name} has no template. Those that do are {listed(able)}.")
    if thrower is None or is_zombie(thrower):
        raise InputError(f"The {used.name}'s template lies across the shot. Say which Survivor fires it, with --from.")
    aimed_at = blasts.figure_at(state, at_mm)
    shot = shots.judge(state, thrower, aimed_at or spot(at_mm), used)
    if not shot.in_range:
        return Blast().ruling(*texts(shot.faults))
    if not blasts.spreads(state, thrower, shot.target, used):
        hit = (aimed_at,) if aimed_at else ()
        single = Blast((), hit, ()) if shot.seen.line_mm else Blast((), (), hit)
        why = f'Beyond {used.spreads_to:g}" it has no template, and one target (book).'
        return single.ruling(why, *texts(shot.faults))
    placed = "It is centred there, across the shot, and takes every base that it touches and the shooter sees"
    size = f'The template is {used.width}" wide and 1" deep (book).'
    return blasts.template(state, thrower, at_mm, used).ruling(size, f"{placed} (our ruling).", *texts(shot.faults))


def rule_enemy(ctx: GameContext) -> None:
    points = ctx.state.rules.plan.zombie_ap
    add_to_pool(ctx.state, book.ZOMBIES, horde.roll_points(ctx) if points is None else points)
    horde.activate_some(ctx, fights=False)


def _named(state: GameState, typed: str) -> Weapon:
    known = catalogue(state.homebrew)
    names = [alias for alias, name in known.aliases.items() if name in known.weapons]
    return known.weapons[known.aliases[pick(typed, names, "weapon")]]
