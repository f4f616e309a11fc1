"""Rulings on shots, for the cards and `tablesight ask`."""

from engine.core.game import BlastRuling, ShotRuling
from engine.core.kit.combat.attacks import Attacks
from engine.core.kit.combat.shots import Blast
from engine.core.state import Figure
from engine.games.anyaral.data.book import Weapon, catalogue
from engine.games.anyaral.messages import Why
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.activation import cannot_shoot
from engine.games.anyaral.rules.combat import shots
from engine.games.anyaral.rules.combat.sight import look
from engine.games.anyaral.state import GameState, Rules, weapons
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick


class _Attacks(Attacks[Rules, Weapon, shots.Shot]):
    waiting = Why.WAITING()
    weapons = staticmethod(weapons)
    kill_chance = staticmethod(shots.kill_chance)
    explain = staticmethod(shots.explain)
    cannot_attack = staticmethod(cannot_shoot)

    def judge(
        self, state: GameState, attacker: Figure, target: Figure, weapon: Weapon, full: bool | None = None
    ) -> shots.Shot:
        first = state.rules.active.name != attacker.name or weapon.name not in state.rules.active.done
        return shots.judge(state, attacker, target, weapon, first=first, full=full)

    def is_aimed(self, weapon: Weapon) -> bool:
        return weapon.blast


ATTACKS = _Attacks()


def rule_shot(state: GameState, shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
    known, carried = catalogue(state.homebrew).weapons, weapons(state, shooter)
    if not (weapon or carried):
        raise InputError(f"{shooter.name} has no ranged weapon. Name one with --weapon: {', '.join(known)}.")
    shot = shots.judge(state, shooter, target, known[pick(weapon, known, "weapon")] if weapon else carried[0])
    is_known = shot.weapon.blast or shot.weapon.range is not None or not shot.line_mm
    return shot.ruling(shots.kill_chance(state, shot) if is_known else None, shots.explain(state, shot))


def rule_blast(state: GameState, weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
    blasting = [name for name, each in catalogue(state.homebrew).weapons.items() if each.blast]
    name = pick(weapon, blasting, "weapon with a blast")
    if thrower is None:
        raise InputError(f"The {name}'s template starts at its shooter's base. Name the shooter with --from.")
    area = shots.template(state, thrower, at_mm)
    under = shots.under(state, thrower, area)
    seen = [each for each in under if look(state, thrower, each).line_mm]
    reasons = ["It hits every model under it that is in sight, Friends too. A kill may expose another (book)."]
    reasons += [f"{each.name} is at Full Blast, if hit first." for each in seen if shots.is_full_blast(each, area)]
    if board.engaging(state, thrower):
        reasons.append(f"{thrower.name} is Engaged, so cannot fire.")
    return Blast([area], seen, [each for each in under if each not in seen]).ruling(
        *reasons, *shots.template_note(state)
    )
