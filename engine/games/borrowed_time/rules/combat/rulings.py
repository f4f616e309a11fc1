"""Rulings on attacks, for the cards, the automatic player and `tablesight ask`."""

from fractions import Fraction

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.events import texts
from engine.core.game import BlastRuling, ShotRuling
from engine.core.kit.combat.attacks import Attacks, Preference
from engine.core.kit.combat.shots import Blast
from engine.core.kit.figures import spot
from engine.core.kit.ground.battlefield import apart_mm, base_of
from engine.core.state import Figure
from engine.core.words import inches, listed
from engine.games.borrowed_time.data.book import BASE_MM, WALLS_SHIELD, Weapon, catalogue
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.rules.combat import casualties, shots
from engine.games.borrowed_time.rules.combat.attacks import cannot_attack
from engine.games.borrowed_time.state import GameState, Rules, is_zombie, shots_left, weapons
from engine.geometry.bases import Base
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick


class _Attacks(Attacks[Rules, Weapon, shots.Shot]):
    weapons = staticmethod(weapons)
    judge = staticmethod(shots.judge)
    kill_chance = staticmethod(shots.kill_chance)
    explain = staticmethod(shots.explain)
    cannot_attack = staticmethod(cannot_attack)

    def is_aimed(self, weapon: Weapon) -> bool:
        return weapon.kind == "thrown"

    def is_loaded(self, figure: Figure, weapon: Weapon) -> bool:
        return weapon.kind != "gun" or shots_left(figure, weapon) > 0

    def preference(self, state: GameState, figure: Figure, weapon: Weapon, merit: Fraction) -> Preference:
        """Heat counts against a weapon, and range breaks ties."""
        return merit * (1 - Fraction(weapon.heat, 10)), weapon.range


ATTACKS = _Attacks()


def rule_shot(state: GameState, shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
    """Rule on an attack. The default weapon is the shooter's first gun, or else its best for melee."""
    known, carried = catalogue(state.homebrew).weapons, weapons(state, shooter)
    used = known[pick(weapon, known, "weapon")] if weapon else next(w for w in carried if w.kind != "thrown")
    shot = shots.judge(state, shooter, target, used)
    return shot.ruling(shots.kill_chance(state, shot), shots.explain(state, shot))


def rule_blast(state: GameState, weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
    """Rule on a blast. `weapon` may also be "Bloater", for one at the place, or "pumps", for the nearest."""
    blasting = {name: each for name, each in catalogue(state.homebrew).weapons.items() if each.radius}
    name = pick(weapon, (*blasting, "Bloater", "pumps"), "weapon with a blast")
    hit = next((f for f in state.figures.values() if apart_mm(f, spot(at_mm)) == 0), None)
    source: Base | BaseGeometry = Base(at_mm, 0)
    if name == "pumps":
        nearest = min(casualties.pumps(state), key=lambda each: each.body.distance(shapely.Point(at_mm)), default=None)
        if nearest is None:
            raise InputError('This position has no terrain of the kind "pumps".')
        source = shapely.union_all([piece.body for piece in casualties.linked_pumps(state, nearest.name)])
        radius_mm = casualties.PUMPS_MM
    elif name == "Bloater":
        source, radius_mm = base_of(hit) if hit else Base(at_mm, BASE_MM / 2), casualties.BLOATER_MM
    else:
        radius_mm = blasting[name].radius_mm
        source = base_of(hit) if hit and blasting[name].kind == "gun" else source
    caught, shielded = casualties.under_blast(state, source, radius_mm, board.board_of(state).level_at(at_mm))
    caught = [f for f in caught if not (name == "Bloater" and f is hit and f.profile == name)]
    if name in blasting and blasting[name].kind == "gun":
        caught = [figure for figure in caught if is_zombie(state, figure)]
    walls = (
        "A wall shields (house rule)"
        if WALLS_SHIELD in state.switches
        else "Walls and cover do not shield (our ruling)"
    )
    reasons = [f"It takes in every base within {inches(radius_mm)} (book). {walls}."]
    if thrower and name in blasting and (faults := shots.throw_faults(state, thrower, blasting[name], at_mm)):
        reasons.append(f"{thrower.name} cannot aim there. {listed(texts(faults))}")
    return Blast((), caught, shielded).ruling(*reasons)
