"""Build the checks for spotting, shooting and melee, with the sheet's modifiers."""

from engine.core.events import Event
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import SkillKey, Weapon
from engine.games.zeds_and_ragers.messages import Term
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.rules.combat.sight import sight, storeys
from engine.games.zeds_and_ragers.rules.skills import Check, combat_skill, gap_source, skill
from engine.games.zeds_and_ragers.state import (
    FIRM,
    MOVING,
    PINNED,
    PRONE,
    RIDING,
    RUNNING,
    GameState,
    Marker,
    are_foes,
    has,
    is_within,
    is_zombie,
    level_of,
    nerve,
    weapons,
)
from engine.geometry.plane import INCH_MM

CLOSE_INCHES = 4
MISSILE_SKILLS: dict[str, SkillKey] = {"firearm": "firearms", "bow": "archery", "grenade": "throwing"}


def skill_key(state: GameState, weapon: Weapon, target: Figure) -> SkillKey:
    return MISSILE_SKILLS.get(weapon.kind) or book.MELEE_SKILLS[level_of(state, target)]


def spotting(state: GameState, looker: Figure, target: Figure, aim: int = 0) -> Check:
    if is_zombie(looker):
        check = Check(book.SKILLS["spot"], book.UNDEAD[looker.profile].spot, "book")
    else:
        check = skill(state, looker, "spot").plus((Term.SCOPE(), max(each.spot for each in weapons(state, looker))))
    return check.plus(*_at_a_distance(state, looker, target, aim, ""))


def shooting(state: GameState, shooter: Figure, target: Figure, weapon: Weapon, aim: int = 0, cover: str = "") -> Check:
    """Return the check to hit with a shot or a throw. `cover`, if given, overrides the measured cover."""
    target_nerve = nerve(target)
    return (
        combat_skill(state, shooter, MISSILE_SKILLS[weapon.kind])
        ._replace(is_attack=True)
        .plus(
            *_at_a_distance(state, shooter, target, aim, cover),
            (Term.TARGET_IS(marker=target_nerve), -2 if target_nerve in (FIRM, PINNED) else 0),
            (Term.MARKER(marker=FIRM), -10 if nerve(shooter) == FIRM else 0),
        )
    )


def fighting(state: GameState, attacker: Figure, target: Figure, weapon: Weapon, aim: int = 0) -> Check:
    if is_zombie(attacker):
        level = level_of(state, target)
        name = Term.ZOMBIE_SKILL(profile=attacker.profile, level=level)
        check = Check(name, book.UNDEAD[attacker.profile].attack.get(level), "book")
    else:
        check = combat_skill(state, attacker, skill_key(state, weapon, target))
    friends = [f for f in board.engaged(state, target) if f.name != attacker.name and not are_foes(f, attacker)]
    others = [foe for foe in board.engaged(state, attacker) if foe.name != target.name]
    return check._replace(is_attack=True).plus(
        (Term.AIM(), 2 * aim),
        *_for_markers(Term.TARGET_IS, target, {PRONE: 4, RUNNING: -2}),
        *_for_markers(Term.MARKER, attacker, {PRONE: -4, RUNNING: -2}),
        (Term.MORE_ON_TARGET(count=len(friends)), 2 * len(friends)),
        (Term.MORE_ON_ATTACKER(count=len(others), figure=attacker.name), -2 * len(others)),
    )


def _at_a_distance(state: GameState, looker: Figure, target: Figure, aim: int, cover: str) -> list[tuple[Event, int]]:
    """Return the modifiers that spotting and shooting share."""
    seen, is_close = sight(state, looker, target), is_within(state, looker, target, CLOSE_INCHES)
    above = storeys(state, seen.rise_mm)
    found = [(Term.AIM(), 2 * aim)]
    found += _for_markers(Term.TARGET_IS, target, {MOVING: -4, PRONE: 0 if is_close else -4})
    if cover in book.COVERS:
        found.append((Term.CALLED_COVER(cover=cover), -2 * book.COVERS.index(cover)))
    elif piece := seen.cover:
        found.append((Term.COVER(cover=piece.rule.cover, piece=piece.name), -2 * piece.rule.grade))
    if above > 0:
        found.append((Term.TARGET_HIGHER(rise_mm=seen.rise_mm, source=gap_source(state, "storey_mm")), -2 * above))
    if is_close:
        is_unsure = abs(apart_mm(looker, target) - CLOSE_INCHES * INCH_MM) < state.error_mm
        found.append((Term.CLOSE_RANGE(is_unsure=is_unsure), 6))
    found += _for_markers(Term.MARKER, looker, {RUNNING: -4, PRONE: 0 if is_close else 4})
    if above < 0:
        found.append((Term.TARGET_LOWER(drop_mm=-seen.rise_mm, source=gap_source(state, "storey_mm")), -2 * above))
    return found + _for_markers(Term.MARKER, looker, {RIDING: -4})


def _for_markers(label: Term, figure: Figure, values: dict[Marker, int]) -> list[tuple[Event, int]]:
    """Return a modifier for each of these markers that the figure has."""
    return [(label(marker=marker), value) for marker, value in values.items() if has(figure, marker)]
