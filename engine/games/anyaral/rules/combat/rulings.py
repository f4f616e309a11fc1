"""Rulings on a position, for `tablesight ask`."""

from engine.core.game import BlastRuling, ShotRuling
from engine.core.state import Figure
from engine.games.anyaral.data.book import catalogue
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.combat import shots
from engine.games.anyaral.rules.combat.sight import look
from engine.games.anyaral.state import GameState, weapons
from engine.geometry.plane import INCH_MM, Point
from storage.errors import InputError
from storage.names import pick


def rule_shot(state: GameState, shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
    known, carried = catalogue(state.homebrew).weapons, weapons(state, shooter)
    if not (weapon or carried):
        raise InputError(f"{shooter.name} has no ranged weapon. Name one with --weapon: {', '.join(known)}.")
    shot = shots.judge(state, shooter, target, known[pick(weapon, known, "weapon")] if weapon else carried[0])
    hiding = (*shot.obstructed_by, *filter(None, (shot.concealed_by,)))
    is_known = shot.weapon.blast or shot.weapon.range is not None or not shot.sight.line_mm
    odds, reasons = shots.kill_chance(state, shot) if is_known else None, shots.explain(state, shot)
    distance = round(shot.gap_mm / INCH_MM, 4)
    return ShotRuling(distance, "inches", shot.in_range, shot.verdict, hiding, odds, shot.weapon.name, reasons)


def rule_blast(state: GameState, weapon: str, thrower: Figure | None, at_mm: Point) -> BlastRuling:
    blasting = [name for name, each in catalogue(state.homebrew).weapons.items() if each.blast]
    name = pick(weapon, blasting, "weapon with a blast")
    if thrower is None:
        raise InputError(f"The {name}'s template starts at its shooter's base. Name the shooter with --from.")
    area = shots.template(state, thrower, at_mm)
    seen = {each.name: bool(look(state, thrower, each).line_mm) for each in shots.under(state, thrower, area)}
    reasons = ["It hits every model under it that is in sight, Friends too. A kill may expose another (book)."]
    reasons += [
        f"{n} is at Full Blast, if hit first." for n in seen if seen[n] and shots.is_full_blast(state.figures[n], area)
    ]
    if board.engaging(state, thrower):
        reasons.append(f"{thrower.name} is Engaged, so cannot fire.")
    caught, shielded = (tuple(each for each in seen if seen[each] == in_sight) for in_sight in (True, False))
    return BlastRuling(caught, shielded, (*reasons, *shots.template_note(state)))
