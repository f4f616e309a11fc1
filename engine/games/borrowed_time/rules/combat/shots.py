"""Rule on an attack, with every reason. Play, the previews and `ask` all use these."""

from fractions import Fraction
from typing import Literal, NamedTuple

import shapely
from shapely.ops import nearest_points

from engine.core.kit.figures import spot
from engine.core.kit.free_ground import TOUCH_MM, TerrainPiece, apart_mm, around, base_of, bases_of
from engine.core.state import Figure
from engine.core.words import counted, inches, listed
from engine.games.borrowed_time.data.book import TerrainRule, Weapon
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.rules.combat.dice import chance_of
from engine.games.borrowed_time.state import (
    HUNKERED,
    MARKERS,
    SPENT,
    WOUNDS,
    GameState,
    has,
    is_down,
    is_zombie,
    items,
    profile_of,
    weapons,
    wounds_left,
)
from engine.geometry.plane import HAIR_MM, Point

COVER_NAMES = ("no", "light", "heavy")

Blockers = tuple[list[TerrainPiece[TerrainRule]], list[Figure]]


class Shot(NamedTuple):
    weapon: Weapon
    gap_mm: float
    in_range: bool
    line_mm: tuple[Point, Point] | None  # the one that proves sight
    cover: TerrainPiece[TerrainRule] | None
    penalty: int
    dice: int
    defence: int
    faults: tuple[str, ...]
    notes: tuple[str, ...]
    blockers: Blockers = ([], [])

    @property
    def sight(self) -> Literal["clear", "obscured", "blocked"]:
        return "blocked" if self.line_mm is None else "obscured" if self.penalty else "clear"


def judge(state: GameState, attacker: Figure, target: Figure, weapon: Weapon, call: str = "") -> Shot:
    """A `call` of "allow" waives range and sight; one of `COVER_NAMES` sets the cover as well."""
    if weapon.kind == "melee":
        return _melee(state, attacker, target, weapon, call)
    gap_mm, line_mm = apart_mm(attacker, target), board.sight_line(state, attacker, target)
    in_range, notes = _range(state, weapon, gap_mm)
    faults = [] if in_range or call else [notes.pop()]
    blockers = ([], []) if line_mm else _in_the_way(state, attacker, target)
    faults += [] if line_mm or call else [_no_sight(target, blockers)]
    if weapon.kind == "thrown":
        return Shot(weapon, gap_mm, in_range, line_mm, None, 0, weapon.dice, 0, tuple(faults), tuple(notes))
    cover = board.cover_between(state, attacker, target) if line_mm else None
    grade = COVER_NAMES.index(call) if call in COVER_NAMES else cover.rule.cover if cover else 0
    dice, penalty, reasons = _pool(state, attacker, target, weapon, grade, cover.name if cover else "")
    faults += [] if dice > 0 else ["That leaves no dice, so it cannot fire (our ruling)."]
    notes += ["A clear line joins the two bases."] if line_mm else []
    return Shot(weapon, gap_mm, in_range, line_mm, cover, penalty, dice, 0, tuple(faults), (*notes, *reasons), blockers)


def fight_dice(state: GameState, figure: Figure) -> int:
    if has(state, figure, "Horde"):
        return wounds_left(state, figure)
    rush = figure.count(WOUNDS) if has(state, figure, "Adrenaline Rush") else 0
    return profile_of(state, figure).fight + weapons(state, figure)[-1].dice + rush


def soak(state: GameState, figure: Figure, *, attack: bool = True) -> int:
    """Wounds that it would ignore."""
    jacket = "Biker Jacket" in items(figure) and "Biker Jacket" not in figure.noted(SPENT)
    return jacket + (attack and has(state, figure, "Armor 1"))


def successes_to_fell(state: GameState, figure: Figure) -> int:
    return max(wounds_left(state, figure), 1) + soak(state, figure)


def kill_chance(state: GameState, shot: Shot, target: Figure) -> Fraction:
    """For a Survivor, the chance of being Downed or worse."""
    return Fraction() if shot.faults else chance_of(successes_to_fell(state, target), shot.dice, shot.defence)


def explain(state: GameState, shot: Shot, target: Figure) -> tuple[str, ...]:
    if shot.faults:
        return (*shot.faults, *shot.notes)
    needs = counted(successes_to_fell(state, target), "success", "successes")
    armour = ", since it ignores one Wound" if soak(state, target) else ""
    verb = "kill" if is_zombie(state, target) or is_down(state, target) else "Down"
    margin = " over the defence" if shot.weapon.kind == "melee" else ""
    return (*shot.notes, f"It takes {needs}{margin} to {verb} {target.name}{armour} (book).")


def throw_faults(state: GameState, thrower: Figure, weapon: Weapon, at_mm: Point) -> list[str]:
    """A throw at a place under a base needs sight of that base."""
    place = spot(at_mm)
    seen = next((f for f in state.figures.values() if apart_mm(f, place) == 0 and f.name != thrower.name), place)
    in_range, notes = _range(state, weapon, apart_mm(thrower, place))
    faults = [] if in_range else notes
    return faults + (
        [] if board.sight_line(state, thrower, seen) else [_no_sight(seen, _in_the_way(state, thrower, seen))]
    )


def judge_piece(state: GameState, shooter: Figure, piece: TerrainPiece[TerrainRule], gun: Weapon) -> Shot:
    """A shot at terrain, such as the pumps: at its nearest point, or failing that at any corner."""
    nearest = nearest_points(piece.body, around(shooter, 0))[0]
    places = [spot((x, y), piece.name) for x, y in shapely.get_coordinates([nearest, piece.body]).tolist()]
    seen = next((place for place in places if board.sight_line(state, shooter, place)), places[0])
    gap_mm, line_mm = apart_mm(shooter, places[0]), board.sight_line(state, shooter, seen)
    in_range, notes = _range(state, gun, gap_mm)
    faults = ([] if in_range else notes) + ([] if line_mm else [_no_sight(seen, _in_the_way(state, shooter, seen))])
    dice, _, reasons = _pool(state, shooter, seen, gun, 0, "")
    return Shot(gun, gap_mm, in_range, line_mm, None, 0, dice, 0, tuple(faults), tuple(reasons))


def _in_the_way(state: GameState, looker: Figure, target: Figure) -> Blockers:
    field, figures = board.board_of(state).between(looker, target), board.screening(state, looker, target)
    if field is None:
        return [], []
    walls, bases = field.walls.in_the_way(base_of(looker), base_of(target), bases_of(figures))
    return [field.screens[index] for index in walls], [figures[index] for index in bases]


def _no_sight(target: Figure, blockers: Blockers) -> str:
    pieces, figures = blockers
    if names := [piece.name for piece in pieces] + [figure.name for figure in figures]:
        return f"Every line to {target.name} is blocked, by {listed(names)} (book)."
    return 'Sight crosses levels only between the last 1" of a roof and open ground (our ruling).'


def _range(state: GameState, weapon: Weapon, gap_mm: float) -> tuple[bool, list[str]]:
    over_mm = gap_mm - weapon.range_mm
    told = f"It is {inches(gap_mm)} away, and the {weapon.name} reaches {inches(weapon.range_mm)} (book)."
    if over_mm > state.error_mm + HAIR_MM:
        return False, [f"Out of range{', just' if over_mm < 1.3 else ''}. {told}"]
    close = ["That is too close for the camera to call, so it counts as in range."]
    return True, [told, *(close if abs(over_mm) < state.error_mm else ())]


def _pool(
    state: GameState, shooter: Figure, target: Figure, gun: Weapon, cover: int, behind: str
) -> tuple[int, int, list[str]]:
    skill, active = profile_of(state, shooter).shoot, state.rules.active
    dice, aiming = max(skill, gun.dice), active.aiming and active.name == shooter.name
    reasons = [f"{counted(dice, 'die', 'dice')}, from {'Shoot' if skill > gun.dice else 'the gun'} (book)."]
    if aiming:
        reasons.append("Aim adds 1 die" + (", and ignores light cover (book)." if cover == 1 else " (book)."))
    penalty = 0 if aiming and cover == 1 else cover
    if penalty:
        reasons.append(f"{COVER_NAMES[cover].capitalize()} cover{behind and f' from {behind}'}: -{penalty} (book).")
    if hunkered := HUNKERED in target.noted(MARKERS):
        reasons.append("It has hunkered down: -1 (book).")
    return dice + aiming - penalty - hunkered, penalty + hunkered, reasons


def _melee(state: GameState, attacker: Figure, target: Figure, weapon: Weapon, call: str) -> Shot:
    gap_mm, near = apart_mm(attacker, target), board.in_contact(state, attacker, target)
    cover = board.obstacle_between(state, attacker, target) if near else None
    sheltered = call != "no" and (cover is not None or call in COVER_NAMES)
    dice = fight_dice(state, attacker) - weapons(state, attacker)[-1].dice + weapon.dice
    defence = 0 if is_down(state, target) else fight_dice(state, target) + sheltered
    why_not = (
        f"It is {inches(gap_mm)} away"
        if gap_mm > 1.3
        else "They do not touch"
        if gap_mm > TOUCH_MM
        else "A wall is between"
    )
    faults = () if near or call else (f"{why_not}, and melee needs base contact (book).",)
    notes = [f"{counted(dice, 'die', 'dice')} against {defence} (book)."]
    notes += [f"The defender has 1 more die for {cover.name if cover else 'cover'} (book)."] if sheltered else []
    line_mm = (attacker.at_mm, target.at_mm) if near else board.sight_line(state, attacker, target)
    return Shot(weapon, gap_mm, near, line_mm, cover, int(sheltered), dice, defence, faults, tuple(notes))
