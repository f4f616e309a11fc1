"""The position file: a whole set-up. Scenarios, and what the guide hands to the engine, have this shape too."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from engine.geometry.forms import BaseShape
from storage.shapes import MAX_STOREYS, Index, Length, Mat, Name, Record, Spot, TerrainList

MAX_FIGURES = 2_000
TALLEST_MM = 500

Homebrew = dict[str, dict[str, dict[str, Any]]]
"""The players' own numbers: by section ("profiles", "weapons"), then by name."""
OwnRules = dict[str, Any]
"""A whole rules file. A save holds its own, so that it opens whatever becomes of the file."""


class Placement(Record, frozen=True):
    profile: Name
    name: Name = ""
    square: tuple[Index, Index] | None = None
    at_mm: Spot | None = None
    base_mm: Length | None = None
    side: Name = ""
    on: Name = ""
    tag: Annotated[int, Meta(ge=0)] | None = None
    storey: Annotated[int, Meta(ge=0, le=MAX_STOREYS)] | None = None  # of what it is `on`. 0 is the ground floor
    height_mm: Annotated[float, Meta(ge=1, le=TALLEST_MM)] | None = None
    base_length_mm: Annotated[float, Meta(ge=5, le=300)] | None = None
    base_shape: BaseShape | None = None
    facing_deg: Annotated[float, Meta(ge=-360, le=360)] | None = None
    unit: Name = ""


class Mark(Record, frozen=True):
    """A place that the rules care about. A "search" mark that is named like a piece of terrain means that piece."""

    kind: Literal["spawn", "edge-spawn", "objective", "exit", "search", "stairs"]
    at_mm: Spot
    name: Name = ""
    radius_mm: Length = 40.0


class Position(Record, frozen=True):
    game: Annotated[str, Meta(max_length=500)]  # an id, or a rules file
    table: Mat
    terrain: TerrainList = ()
    figures: Annotated[tuple[Placement, ...], Meta(max_length=MAX_FIGURES)] = ()
    marks: Annotated[tuple[Mark, ...], Meta(max_length=200)] = ()
    title: Name = ""
    about: Annotated[str, Meta(max_length=1_000)] = ""
    switches: tuple[Name, ...] = ()
    miniatures: Annotated[int, Meta(ge=1, le=MAX_FIGURES)] | None = None  # of the enemy, that the players own
    scenario: dict[str, Any] = {}  # noqa: RUF012 - msgspec makes a new one each time
    homebrew: Homebrew = {}  # noqa: RUF012
    own_rules: OwnRules = {}  # noqa: RUF012
