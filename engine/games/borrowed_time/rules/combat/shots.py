"""Judge an attack without rolling for it. Play, the previews and `ask` share these rulings."""

from collections.abc import Sequence
from fractions import Fraction

import shapely
from msgspec import structs
from shapely.ops import nearest_points

from engine.core.events import Reason, texts
from engine.core.kit.combat import shots as kit
from engine.core.kit.figures import spot
from engine.core.kit.ground.battlefield import TOUCH_MM, TerrainPiece, apart_mm, around, base_of, bases_of
from engine.core.kit.height.house_rule import Sighting
from engine.core.state import Figure
from engine.core.words import counted, inches
from engine.games.borrowed_time.data.book import HELPLESS_DOWNED, TerrainRule, Weapon
from engine.games.borrowed_time.messages import Why
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.rules.combat.dice import chance_of
from engine.games.borrowed_time.state import (
    HUNKERED,
    WOUNDS,
    GameState,
    best_melee,
    carries,
    has,
    has_spent,
    is_down,
    is_marked,
    is_zombie,
    profile_of,
    wounds_left,
)
from engine.geometry.plane import HAIR_MM, Point

# The players' calls on an attack. They travel as its action's `call`, so they never change.
ALLOW = kit.ALLOW
NO_COVER, LIGHT_COVER, HEAVY_COVER = COVER_CALLS = ("no", "light", "heavy")  # in order of the dice that a shot loses
BARELY_MM = 1.3  # a smaller length is shown as 0"

Blockers = tuple[Sequence[TerrainPiece[TerrainRule]], Sequence[Figure]]


class Shot(kit.Shot[Weapon], frozen=True):
    notes: tuple[str, ...]
    dice: int
    defence: int = 0
    cover: TerrainPiece[TerrainRule] | None = None
    penalty: int = 0
    blockers: Blockers = ((), ())
    sighting: Sighting | None = None

    @property
    def by_height(self) -> Sighting | None:
        return self.sighting

    @property
    def obstructed_by(self) -> tuple[str, ...]:
        return (self.cover.name,) if self.cover and self.penalty else ()

    @property
    def is_obscured(self) -> bool:
        return bool(self.penalty)


def judge(state: GameState, attacker: Figure, target: Figure, weapon: Weapon, call: str = "") -> Shot:
    """Rule on an attack. Any `call` waives range and sight; one of `COVER_CALLS` also sets the cover."""
    if weapon.kind == "melee":
        return _melee(state, attacker, target, weapon, call)
    gap_mm, line_mm = apart_mm(attacker, target), board.sight_line(state, attacker, target)
    faults, notes = _range(state, weapon, gap_mm)
    in_range = not faults
    if call:
        faults, notes = [], [*texts(faults), *notes]
    blockers = ([], []) if line_mm else _in_the_way(state, attacker, target)
    faults += [] if line_mm or call else [_no_sight(target, blockers)]
    if weapon.kind == "thrown":
        return Shot(attacker, target, weapon, in_range, line_mm, tuple(faults), tuple(notes), weapon.dice)
    cover = board.cover_between(state, attacker, target) if line_mm else None
    grade = cover.rule.cover if cover else 0
    if call in COVER_CALLS:
        grade = COVER_CALLS.index(call)
    dice, penalty, reasons = _shot_dice(state, attacker, target, weapon, grade, cover.name if cover else "")
    faults += [] if dice > 0 else [Why.NO_DICE_LEFT()]
    seen = board.by_height(state, attacker, target)
    notes += [seen.told] if seen else ["A clear line joins the two bases."] if line_mm else []
    notes += reasons
    shot = Shot(attacker, target, weapon, in_range, line_mm, (*faults,), (*notes,), dice, 0, cover, penalty, blockers)
    return structs.replace(shot, sighting=seen)


def fight_dice(state: GameState, figure: Figure, weapon: Weapon | None = None) -> int:
    """Return the figure's dice in melee with a weapon, or else with its best."""
    if has(state, figure, "Horde"):
        return wounds_left(state, figure)
    rush = figure.count(WOUNDS) if has(state, figure, "Adrenaline Rush") else 0
    return profile_of(state, figure).fight + (weapon or best_melee(state, figure)).dice + rush


def wounds_ignored(state: GameState, figure: Figure, *, attack: bool = True) -> int:
    """Return how many Wounds the figure's jacket and armor would ignore."""
    jacket = carries(figure, "Biker Jacket") and not has_spent(figure, "Biker Jacket")
    return jacket + (attack and has(state, figure, "Armor 1"))


def successes_to_fell(state: GameState, figure: Figure) -> int:
    return max(wounds_left(state, figure), 1) + wounds_ignored(state, figure)


def kill_chance(state: GameState, shot: Shot) -> Fraction:
    """Return the chance that the attack kills a zombie, or at least Downs a Survivor."""
    return Fraction() if shot.faults else chance_of(successes_to_fell(state, shot.target), shot.dice, shot.defence)


def explain(state: GameState, shot: Shot) -> tuple[str, ...]:
    target = shot.target
    if shot.faults:
        return (*texts(shot.faults), *shot.notes)
    needs = counted(successes_to_fell(state, target), "success", "successes")
    armour = ", since it ignores one Wound" if wounds_ignored(state, target) else ""
    verb = "kill" if is_zombie(state, target) or is_down(state, target) else "Down"
    margin = " over the defence" if shot.weapon.kind == "melee" else ""
    return (*shot.notes, f"It takes {needs}{margin} to {verb} {target.name}{armour} (book).")


def throw_faults(state: GameState, thrower: Figure, weapon: Weapon, at_mm: Point) -> list[Reason]:
    """Return why a throw at a place is not allowed. If a base covers the place, that base must be in sight."""
    place = spot(at_mm)
    seen = next((f for f in state.figures.values() if apart_mm(f, place) == 0 and f.name != thrower.name), place)
    faults, _ = _range(state, weapon, apart_mm(thrower, place))
    if not board.sight_line(state, thrower, seen):
        faults.append(_no_sight(seen, _in_the_way(state, thrower, seen)))
    return faults


def judge_piece(state: GameState, shooter: Figure, piece: TerrainPiece[TerrainRule], gun: Weapon) -> Shot:
    """Rule on a shot at terrain, such as the pumps. Its nearest point or any corner must be in sight."""
    nearest = nearest_points(piece.body, around(shooter, 0))[0]
    places = [spot((x, y), piece.name) for x, y in shapely.get_coordinates([nearest, piece.body]).tolist()]
    seen = next((place for place in places if board.sight_line(state, shooter, place)), places[0])
    gap_mm, line_mm = apart_mm(shooter, places[0]), board.sight_line(state, shooter, seen)
    faults, _ = _range(state, gun, gap_mm)
    in_range = not faults
    if not line_mm:
        faults.append(_no_sight(seen, _in_the_way(state, shooter, seen)))
    dice, _, reasons = _shot_dice(state, shooter, seen, gun, 0, "")
    return Shot(shooter, seen, gun, in_range, line_mm, tuple(faults), tuple(reasons), dice)


def _in_the_way(state: GameState, looker: Figure, target: Figure) -> Blockers:
    if seen := board.by_height(state, looker, target):
        return board.hiding(state, seen), [state.figures[n] for n in seen.look.hidden_by if n in state.figures]
    field, figures = board.board_of(state).between(looker, target), board.figures_near_line(state, looker, target)
    if field is None:
        return [], []
    walls, bases = field.walls.in_the_way(base_of(looker), base_of(target), bases_of(figures))
    return [field.screens[index] for index in walls], [figures[index] for index in bases]


def _no_sight(target: Figure, blockers: Blockers) -> Reason:
    pieces, figures = blockers
    if names := [piece.name for piece in pieces] + [figure.name for figure in figures]:
        return Why.SIGHT_BLOCKED(target=target.name, blockers=names)
    return Why.NO_SIGHT_ACROSS_LEVELS()


def _range(state: GameState, weapon: Weapon, gap_mm: float) -> tuple[list[Reason], list[str]]:
    """Return the faults and the notes of a ruling on range."""
    over_mm, range_mm = gap_mm - weapon.range_mm, weapon.range_mm
    if over_mm > state.error_mm + HAIR_MM:
        return [
            Why.OUT_OF_RANGE(gap_mm=gap_mm, weapon=weapon.name, range_mm=range_mm, is_close=over_mm < BARELY_MM)
        ], []
    notes = [f"It is {inches(gap_mm)} away, and the {weapon.name} reaches {inches(range_mm)} (book)."]
    if abs(over_mm) < state.error_mm:
        notes.append("That is too close for the camera to call, so it counts as in range.")
    return [], notes


def _shot_dice(
    state: GameState, shooter: Figure, target: Figure, gun: Weapon, cover: int, behind: str
) -> tuple[int, int, list[str]]:
    skill, active = profile_of(state, shooter).shoot, state.rules.active
    dice, aiming = max(skill, gun.dice), active.aiming and active.name == shooter.name
    reasons = [f"{counted(dice, 'die', 'dice')}, from {'Shoot' if skill > gun.dice else 'the gun'} (book)."]
    if aiming:
        reasons.append("Aim adds 1 die" + (", and ignores light cover (book)." if cover == 1 else " (book)."))
    penalty = 0 if aiming and cover == 1 else cover
    if penalty:
        source = f" from {behind}" if behind else ""
        reasons.append(f"{'Light' if cover == 1 else 'Heavy'} cover{source}: -{penalty} (book).")
    if hunkered := is_marked(target, HUNKERED):
        reasons.append("It has hunkered down: -1 (book).")
    return dice + aiming - penalty - hunkered, penalty + hunkered, reasons


def _melee(state: GameState, attacker: Figure, target: Figure, weapon: Weapon, call: str) -> Shot:
    gap_mm, near = apart_mm(attacker, target), board.in_contact(state, attacker, target)
    cover = board.obstacle_between(state, attacker, target) if near else None
    sheltered = call != NO_COVER and (cover is not None or call in COVER_CALLS)
    dice = fight_dice(state, attacker, weapon)
    is_helpless = HELPLESS_DOWNED in state.switches and is_down(state, target)
    defence = 0 if is_helpless else fight_dice(state, target) + sheltered
    faults = () if near or call else (_no_contact(gap_mm),)
    notes = [f"{counted(dice, 'die', 'dice')} against {defence} (book)."]
    notes += [f"The defender has 1 more die for {cover.name if cover else 'cover'} (book)."] if sheltered else []
    line_mm = (attacker.at_mm, target.at_mm) if near else board.sight_line(state, attacker, target)
    return Shot(attacker, target, weapon, near, line_mm, faults, tuple(notes), dice, defence, cover, int(sheltered))


def _no_contact(gap_mm: float) -> Reason:
    if gap_mm > BARELY_MM:
        return Why.MELEE_TOO_FAR(gap_mm=gap_mm)
    return Why.MELEE_NOT_TOUCHING() if gap_mm > TOUCH_MM else Why.MELEE_THROUGH_WALL()
