"""The records of an attack that has been judged but not rolled."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from engine.core.action import Action, ActionKind, Kind
from engine.core.events import Reason
from engine.core.game import BlastRuling, ShotRuling
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.kit.height.house_rule import Sighting
from engine.core.state import Figure
from engine.geometry.plane import INCH_MM, Segment

ALLOW = "allow"  # an attack's `call` when the players allow it against the ruling


class Named(Protocol):
    """All that the kit needs of a game's weapon."""

    @property
    def name(self) -> str: ...


Weapon_co = TypeVar("Weapon_co", bound=Named, covariant=True)


class Shot(Struct, Generic[Weapon_co], frozen=True):
    """A ruling on one attack, ranged or not. A game's subclass adds its dice and cover."""

    attacker: Figure
    target: Figure
    weapon: Weapon_co
    in_range: bool
    line_mm: Segment | None  # one that proves sight
    faults: tuple[Reason, ...]  # every reason why it cannot be made at this target

    kind: ClassVar[ActionKind] = Kind.ATTACK
    unit: ClassVar[Literal["squares", "inches"]] = "inches"

    @property
    def gap_mm(self) -> float:
        return apart_mm(self.attacker, self.target)

    @property
    def distance(self) -> float:
        """The range, in `unit`."""
        return round(self.gap_mm / INCH_MM, 4)

    @property
    def obstructed_by(self) -> tuple[str, ...]:
        """The names of whatever gives the target cover."""
        return ()

    @property
    def by_height(self) -> Sighting | None:
        """The view that it was judged by, if that was by true height."""
        return None

    @property
    def is_obscured(self) -> bool:
        return bool(self.obstructed_by)

    @property
    def sight(self) -> Literal["clear", "obscured", "blocked"]:
        if self.line_mm is None:
            return "blocked"
        return "obscured" if self.is_obscured else "clear"

    def action(self, *numbers: int, call: str = "") -> Action:
        """Return the action that makes this attack."""
        return Action(self.kind, self.attacker.name, self.target.name, self.weapon.name, call=call, numbers=numbers)

    def ruling(self, odds: Fraction | None, reasons: Iterable[str]) -> ShotRuling:
        """Return the answer for `tablesight ask`."""
        name, hidden = self.weapon.name, self.by_height.look.hidden if self.by_height else None
        return ShotRuling(
            self.distance, self.unit, self.in_range, self.sight, self.obstructed_by, odds, name, (*reasons,), hidden
        )


class Blast(NamedTuple):
    """The areas of a template or an explosion, and the figures within them."""

    areas: Sequence[BaseGeometry] = ()
    caught: Sequence[Figure] = ()
    shielded: Sequence[Figure] = ()

    def ruling(self, *reasons: str) -> BlastRuling:
        return BlastRuling(tuple(f.name for f in self.caught), tuple(f.name for f in self.shielded), reasons)
