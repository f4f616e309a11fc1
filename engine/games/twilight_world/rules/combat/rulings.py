"""Rulings on a position, for `tablesight ask`."""

from engine.core.game import BlastRuling, ShotRuling
from engine.core.state import Figure
from engine.core.words import listed
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.custom import catalogue
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat import armament, blasts, shots
from engine.games.twilight_world.state import GameState, occupants, square_of
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick


def rule_shot(state: GameState, shooter: Figure, target: Figure, weapon: str | None) -> ShotRuling:
    """Rule on a shot. With no weapon named, use the shooter's first gun, or else its first weapon."""
    carried = armament.weapons(state, shooter)
    known = catalogue(state.homebrew).weapons | {way.name: way for way in carried}
    used = known[pick(weapon, known, "weapon")] if weapon else next((w for w in carried if w.kind == "gun"), carried[0])
    aim = square_of(state, target)
    shot = shots.judge(state, shooter, used, aim, target)
    if used.radius:
        odds = blasts.blast_chance(
            state, used, {} if shot.faults else blasts.landings(state, shooter, shot, aim), target
        )
    else:
        odds = shots.kill_chance(state, shot, target, used.dice)
    in_range, reasons = not shot.out_of_range, shots.explain(shot, target)
    return ShotRuling(shot.distance, "squares", in_range, shot.sight, shot.obstructed_by, odds, used.name, reasons)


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
