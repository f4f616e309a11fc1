"""The sheet's modifier tables, read off the measured table."""

from engine.core.kit.free_ground import apart_mm
from engine.core.state import Figure
from engine.games.zeds_and_ragers import state as game_state
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.rules.combat.sight import Sight, sight, storeys
from engine.games.zeds_and_ragers.rules.skills import Check, combat_skill, gap_source, skill
from engine.games.zeds_and_ragers.state import (
    FIRM,
    MOVING,
    PINNED,
    PRONE,
    RIDING,
    RUNNING,
    GameState,
    are_foes,
    has,
    is_within,
    is_zombie,
    level_of,
    weapons,
)
from engine.geometry.plane import INCH_MM

CLOSE_INCHES = 4
MISSILE_SKILLS = {"firearm": "firearms", "bow": "archery", "grenade": "throwing"}


def skill_key(state: GameState, weapon: Weapon, target: Figure) -> str:
    return MISSILE_SKILLS.get(weapon.kind) or f"vs_{book.key_of(level_of(state, target))}"


def spotting(state: GameState, looker: Figure, target: Figure, aim: int = 0) -> Check:
    if is_zombie(looker):
        check = Check("Spot", book.UNDEAD[looker.profile].spot, "book")
    else:
        check = skill(state, looker, "spot").plus(("scope", max(each.spot for each in weapons(state, looker))))
    return check.plus(*_at_a_distance(state, looker, target, aim, ""))


def shooting(state: GameState, shooter: Figure, target: Figure, weapon: Weapon, aim: int = 0, cover: str = "") -> Check:
    """`cover` is the players' call, in place of what the table shows."""
    nerve = game_state.nerve(target)
    return (
        combat_skill(state, shooter, MISSILE_SKILLS[weapon.kind])
        ._replace(is_attack=True)
        .plus(
            *_at_a_distance(state, shooter, target, aim, cover),
            (f"target {nerve}", -2 * (nerve in (FIRM, PINNED))),
            (FIRM, -10 * (game_state.nerve(shooter) == FIRM)),
        )
    )


def fighting(state: GameState, attacker: Figure, target: Figure, weapon: Weapon, aim: int = 0) -> Check:
    if is_zombie(attacker):
        level = level_of(state, target)
        check = Check(f"{attacker.profile} against {level}", book.UNDEAD[attacker.profile].attack.get(level), "book")
    else:
        check = combat_skill(state, attacker, skill_key(state, weapon, target))
    friends = [f for f in board.engaged(state, target) if f.name != attacker.name and not are_foes(f, attacker)]
    others = [foe for foe in board.engaged(state, attacker) if foe.name != target.name]
    return check._replace(is_attack=True).plus(
        ("aim", 2 * aim),
        ("target prone", 4 * has(target, PRONE)),
        ("target running", -2 * has(target, RUNNING)),
        ("prone", -4 * has(attacker, PRONE)),
        ("running", -2 * has(attacker, RUNNING)),
        (f"{len(friends)} more on the target", 2 * len(friends)),
        (f"{len(others)} more on {attacker.name}", -2 * len(others)),
    )


def _at_a_distance(state: GameState, looker: Figure, target: Figure, aim: int, cover: str) -> list[tuple[str, int]]:
    seen, is_close = sight(state, looker, target), is_within(state, looker, target, CLOSE_INCHES)
    above, by = storeys(state, seen.rise_mm), f"a storey is {gap_source(state, 'storey_mm')}"
    unsure = abs(apart_mm(looker, target) - CLOSE_INCHES * INCH_MM) < state.error_mm
    return [
        ("aim", 2 * aim),
        ("target moving", -4 * has(target, MOVING)),
        ("target prone", -4 * (has(target, PRONE) and not is_close)),
        _cover(seen, cover),
        (f"target {seen.rise_mm:g} mm higher ({by})", -2 * max(above, 0)),
        ('within 4"' + " (a close call)" * unsure, 6 * is_close),
        ("running", -4 * has(looker, RUNNING)),
        ("prone", 4 * (has(looker, PRONE) and not is_close)),
        (f"from {-seen.rise_mm:g} mm above ({by})", 2 * max(-above, 0)),
        ("riding", -4 * has(looker, RIDING)),
    ]


def _cover(seen: Sight, called: str) -> tuple[str, int]:
    if called in book.COVERS:
        return f"{called} cover (players' call)", -2 * book.COVERS.index(called)
    piece = seen.cover
    return (f"{piece.rule.cover} cover ({piece.name})", -2 * piece.rule.grade) if piece else ("", 0)
