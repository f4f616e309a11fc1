"""Rulings on attacks, for the cards and `tablesight ask`."""

from fractions import Fraction

from engine.core.events import Reason
from engine.core.game import BlastRuling, ShotRuling
from engine.core.kit.combat.attacks import Attacks, Preference
from engine.core.state import Figure
from engine.core.words import listed
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.data.custom import catalogue
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat import armament, blasts, shots
from engine.games.twilight_world.rules.combat.fighting import cannot_attack, dice_left
from engine.games.twilight_world.state import GameState, Rules, occupants, square_of
from engine.geometry.plane import Point
from engine.geometry.square.grid import squares_apart
from storage.errors import InputError
from storage.names import pick


class _Attacks(Attacks[Rules, Weapon, shots.Shot]):
    weapons = staticmethod(armament.weapons)
    explain = staticmethod(shots.explain)

    def judge(self, state: GameState, attacker: Figure, target: Figure, weapon: Weapon) -> shots.Shot:
        return shots.judge(state, attacker, weapon, square_of(state, target), target)

    def kill_chance(self, state: GameState, shot: shots.Shot) -> Fraction:
        return shots.kill_chance(state, shot, dice_left(state, shot.attacker, shot.weapon) or shot.weapon.dice)

    def cannot_attack(self, state: GameState, figure: Figure, weapon: Weapon) -> Reason | None:
        return next(iter(cannot_attack(state, figure, weapon, hand_to_hand=weapon.kind == "melee")), None)

    def nearest_foes(self, state: GameState, figure: Figure) -> list[Figure]:
        start = square_of(state, figure)
        return sorted(self.foes(state, figure), key=lambda foe: squares_apart(start, square_of(state, foe)))[:1]

    def is_aimed(self, weapon: Weapon) -> bool:
        return bool(weapon.radius)

    def is_loaded(self, figure: Figure, weapon: Weapon) -> bool:
        return not armament.is_empty(figure, weapon)

    def merit(self, state: GameState, shot: shots.Shot) -> Fraction:
        """A weapon that is thrown is lost, so a throw has no merit."""
        return self.kill_chance(state, shot) if shot.weapon.kind == "gun" or shot.hand_to_hand else Fraction()

    def preference(self, state: GameState, figure: Figure, weapon: Weapon, merit: Fraction) -> Preference:
        return dice_left(state, figure, weapon) > 0, merit, weapon.range if weapon.kind == "gun" else 0


ATTACKS = _Attacks()


def rule_shot(state: GameState, shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
    """Rule on a shot. With no weapon named, use the shooter's first gun, or else its first weapon."""
    carried = armament.weapons(state, shooter)
    known = catalogue(state.homebrew).weapons | {way.name: way for way in carried}
    used = known[pick(weapon, known, "weapon")] if weapon else next((w for w in carried if w.kind == "gun"), carried[0])
    aim = square_of(state, target)
    shot = shots.judge(state, shooter, used, aim, target)
    if used.radius:
        landings = {} if shot.faults else blasts.landings(state, shooter, shot, aim)
        odds = blasts.blast_chance(state, used, landings, target)
    else:
        odds = shots.kill_chance(state, shot, used.dice)
    return shot.ruling(odds, shots.explain(state, shot))


def rule_blast(state: GameState, weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
    used, board = catalogue(state.homebrew).weapon_named(weapon), board_of(state)
    if not used.radius:
        blasting = listed(name for name, other in book.WEAPONS.items() if other.radius and name not in other.also)
        raise InputError(f"The {used.name} has no blast. These do: {blasting}.")
    centre, standing = board.grid.nearest(at_mm), occupants(state)
    inside = {
        standing[s].name: shields
        for s, shields in blasts.footprint(board, centre, used.radius).items()
        if s in standing
    }
    side = 2 * used.radius + 1
    reasons = [f"The blast covers {side} by {side} squares round {list(centre)} (book)."]
    reasons += [
        f"{name} is shielded by {listed(s.name for s in shields)}." for name, shields in inside.items() if shields
    ]
    if thrower:
        reasons += [
            f"{thrower.name} cannot aim there. {fault}" for fault in shots.judge(state, thrower, used, centre).faults
        ]
    caught = tuple(sorted(name for name in inside if not inside[name]))
    return BlastRuling(caught, tuple(sorted(inside.keys() - set(caught))), tuple(reasons))
