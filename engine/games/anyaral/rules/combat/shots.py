"""Rule on a shot or a blast: range, sight, the stones of both sides, and the odds."""

import math
from collections.abc import Sequence
from fractions import Fraction

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.events import Reason, texts
from engine.core.kit.combat import shots as kit
from engine.core.kit.ground.battlefield import apart_mm, base_of
from engine.core.messages import CoreReason
from engine.core.state import Figure
from engine.core.words import inches, listed, percent
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import ERAC, MOST_OF_A_KIND, ORAN, Ability, ShotAbility, Weapon, catalogue
from engine.games.anyaral.messages import Why
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.combat import casualties, odds, stones
from engine.games.anyaral.rules.combat.odds import Pool
from engine.games.anyaral.rules.combat.sight import Sight, look
from engine.games.anyaral.state import (
    RIDES,
    Act,
    GameState,
    after_effects,
    has,
    is_entangled,
    is_wild,
    profile_of,
    within,
)
from engine.geometry.bases import gap_to_mm, outline
from engine.geometry.plane import HAIR_MM, INCH_MM, Point
from engine.geometry.templates import strip

MARKER_INCHES = 2
CLEAR, OBSTRUCTED = CALLS = ("clear", "obstructed")  # an action's `call`, when the players rule on a shot themselves
EXTRA_ORAN: tuple[Ability, ...] = ("Concealed", "Agility", "Surefooted")


class Shot(kit.Shot[Weapon], frozen=True):
    seen: Sight
    hidden_by: tuple[str, ...]  # what Obstructs the target, and any snow that Conceals it
    attack: Pool
    defence: Pool
    recasts: tuple[Ability, ...]  # each recasts one failure
    notes: tuple[str, ...]  # why either side has more or fewer stones
    is_obstructed: bool

    kind = Act.SHOOT

    @property
    def obstructed_by(self) -> tuple[str, ...]:
        return self.hidden_by


def can(state: GameState, shooter: Figure, weapon: Weapon, ability: ShotAbility) -> bool:
    return weapon.has(ability) or has(state, shooter, ability)


def reach_mm(state: GameState, weapon: Weapon) -> float:
    """Return the weapon's range, or 0 if it is unknown."""
    return book.template_mm(catalogue(state.homebrew).sizes)[0] if weapon.blast else (weapon.range or 0) * INCH_MM


def template(state: GameState, shooter: Figure, toward_mm: Point) -> BaseGeometry:
    length_mm, narrow_mm, wide_mm = book.template_mm(catalogue(state.homebrew).sizes)
    ends_mm = []
    for width_mm, far in ((narrow_mm, False), (wide_mm, True)):
        corners_mm = shapely.get_coordinates(strip(base_of(shooter), toward_mm, length_mm, width_mm))[:4].tolist()
        ends_mm.append(corners_mm[:2] if far else corners_mm[2:])
    return shapely.Polygon([*ends_mm[1], *ends_mm[0]])


def under(state: GameState, shooter: Figure, area: BaseGeometry) -> list[Figure]:
    """Return the models under a template, Friends included, nearest first."""
    spared = {shooter.name, *shooter.noted(RIDES)}
    others = (each for each in state.figures.values() if each.name not in spared and each.at_mm != shooter.at_mm)
    caught = (each for each in others if gap_to_mm(base_of(each), area) <= HAIR_MM)
    return sorted(caught, key=lambda each: apart_mm(shooter, each))


def blast_faults(state: GameState, shooter: Figure, toward_mm: Point) -> tuple[Reason, ...]:
    if board.engaging(state, shooter):
        return (Why.ENGAGED(figure=shooter.name),)
    caught = under(state, shooter, template(state, shooter, toward_mm))
    return () if any(look(state, shooter, each).line_mm for each in caught) else (Why.BLAST_CATCHES_NOBODY(),)


def is_full_blast(target: Figure, area: BaseGeometry) -> bool:
    corners_mm = shapely.get_coordinates(area)
    return all(gap_to_mm(base_of(target), shapely.LineString(corners_mm[n : n + 2])) <= HAIR_MM for n in (1, 3))


def judge(
    state: GameState,
    shooter: Figure,
    target: Figure,
    weapon: Weapon,
    *,
    first: bool = True,
    full: bool | None = None,
    call: str = "",
) -> Shot:
    """Rule on a shot.

    `first` marks the activation's first. Unless `full` is given, a template is aimed at the target.
    """
    gap_mm, sight, holders = apart_mm(shooter, target), look(state, shooter, target), board.engaging(state, shooter)
    in_range = gap_mm <= reach_mm(state, weapon) if weapon.blast else within(state, gap_mm, weapon.range)
    if full is None:
        full = weapon.blast and is_full_blast(target, template(state, shooter, target.at_mm))
    hiding = [*(piece.name for piece in sight.pieces), *(model.name for model in sight.models)]
    faults = [Why.ENGAGED(figure=shooter.name)] if holders else []
    if not in_range:
        faults.append(_out_of_range(state, weapon, gap_mm))
    if not sight.line_mm:
        faults.append(CoreReason.SIGHT_BLOCKED(blockers=hiding) if hiding else Why.SIGHT_BLOCKED_BY_TERRAIN())
    hiding += [each.name for each in board.engaging(state, target)] + list(target.noted(RIDES))
    obstructed_by = {"": tuple(dict.fromkeys(hiding)), CLEAR: (), OBSTRUCTED: ("the players' call",)}[call]
    drifts = (p.name for p in board.board_of(state).of("snow") if p.body.covers(outline(base_of(target))))
    snow = next(drifts, "")
    attack, recasts, attack_notes = _attack(state, shooter, target, weapon, first=first, full=full)
    defence, defence_notes = _defence(state, target, obstructed_by, snow)
    hidden_by, notes = (*obstructed_by, snow) if snow else obstructed_by, (*attack_notes, *defence_notes)
    common = shooter, target, weapon, in_range, sight.line_mm, tuple(faults)
    return Shot(*common, sight, hidden_by, attack, defence, recasts, notes, bool(obstructed_by))


def kill_chance(state: GameState, shot: Shot) -> Fraction:
    """Return the chance that one attack kills, if no player spends Stamina."""
    if shot.faults:
        return Fraction()
    powerful = shot.weapon.has("Powerful")
    return odds.shot_kills(shot.attack, shot.defence, casualties.body_of(state, shot.target), powerful)


def stray_chance(state: GameState, shot: Shot) -> Fraction:
    if not board.engaging(state, shot.target):
        return Fraction()
    tie = odds.margins(shot.attack, shot.defence).get(0, Fraction())
    if book.NO_BLANK_STRAYS not in state.switches:
        return tie
    return tie - math.prod(odds.successes(pool).get(0, Fraction()) for pool in (shot.attack, shot.defence))


def explain(state: GameState, shot: Shot) -> tuple[str, ...]:
    weapon, limit_mm = shot.weapon, reach_mm(state, shot.weapon)
    whose = "the book’s" if weapon.name in book.BOOK.weapons else "yours"
    if weapon.name in book.OURS.weapons:
        whose = "ours"
    close = " It is a close call." if abs(shot.gap_mm - limit_mm) < state.error_mm else ""
    reach = f"within the template's {inches(limit_mm)}" if weapon.blast else f"of {inches(limit_mm)}"
    lines = [*texts(shot.faults)] or [f"The range is {inches(shot.gap_mm)} {reach}.{close}"]
    lines.append(f"The {weapon.name}'s numbers are {whose}.")
    lines += template_note(state) if weapon.blast else ()
    if shot.faults:
        return tuple(lines)
    lines += [f"{_pool_text(shot.attack, ERAC)} against {_pool_text(shot.defence, ORAN)}.", *shot.notes]
    if stray := stray_chance(state, shot):
        lines.append(f"A tie, {percent(stray)}, sends a shot at a model engaging the target (book).")
    if casualties.body_of(state, shot.target).dodges:
        lines.append("The odds count the blows that it will dodge (our ruling).")
    return tuple(lines)


def template_note(state: GameState) -> tuple[str, ...]:
    if catalogue(state.homebrew).sizes.template_length_mm:
        return ()
    return ("The book gives the Blast Template no size, so this one is ours. Enter yours in the guide.",)


def _out_of_range(state: GameState, weapon: Weapon, gap_mm: float) -> Reason:
    if weapon.range is None and not weapon.blast:
        return Why.RANGE_UNKNOWN(weapon=weapon.name)
    return Why.OUT_OF_RANGE(distance_mm=gap_mm, range_mm=reach_mm(state, weapon))


def _pool_text(pool: Pool, kind: str) -> str:
    if pool.good is None:
        return f"{pool.stones} {kind}"
    return f"{pool.stones} from the Wild's bag, where {pool.good} of {odds.BAG} are {kind} (our ruling)"


def _pool(state: GameState, figure: Figure, kind: str, count: int, recasts: int = 0) -> Pool:
    if is_wild(figure) and book.PLAIN_SHOTS not in state.switches:
        return Pool(min(count, odds.BAG), stones.in_the_bag(stones.colours_of(state, figure), kind), recasts)
    return Pool(min(count, MOST_OF_A_KIND), None, recasts)


def _attack(
    state: GameState, shooter: Figure, target: Figure, weapon: Weapon, *, first: bool, full: bool
) -> tuple[Pool, tuple[Ability, ...], Sequence[str]]:
    focus, profile = first and can(state, shooter, weapon, "Focus"), profile_of(state, shooter)
    carded = profile.shoot_stones or 0 if is_wild(shooter) and weapon.name in profile.weapons else 0
    count = max(weapon.stones + focus, carded) + full * weapon.full_blast
    marks = (
        math.dist(m.at_mm, target.at_mm) - target.base_mm / 2 for m in state.rules.markers if m.side == shooter.side
    )
    recasts: list[Ability] = ["Accurate"] if can(state, shooter, weapon, "Accurate") else []
    if any(within(state, gap_mm, MARKER_INCHES) for gap_mm in marks):
        recasts.append("Concentrated Fire")
    notes = ["Focus adds a stone (book)."] if focus else []
    notes += [f"{name} recasts one failure (book)." for name in recasts]
    if full and weapon.full_blast:
        notes.append(f"Full Blast adds {weapon.full_blast}.")
    if after_effects(shooter, count) < count:
        notes.append(f"{shooter.name}'s condition costs it stones (book).")
    return _pool(state, shooter, ERAC, after_effects(shooter, count), len(recasts)), tuple(recasts), notes


def _defence(state: GameState, target: Figure, obstructed_by: Sequence[str], snow: str) -> tuple[Pool, Sequence[str]]:
    notes = [f"Obstructed by {listed(obstructed_by)}: one more Oran (book)."] if obstructed_by else []
    traits: list[str] = [each for each in EXTRA_ORAN if has(state, target, each)]
    if snow and not has(state, target, "Concealed"):
        traits.append(f"Concealed by {snow}")
    notes += [f"{trait}: one more Oran (our ruling)." for trait in traits]
    count = 2 + len(notes) - is_entangled(target)
    if is_entangled(target):
        notes.append("Entangled: one Oran fewer (book).")
    return _pool(state, target, ORAN, count), notes
