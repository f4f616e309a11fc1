"""The parts that table files and position files have in common."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_TABLE_MM = 10_000
MAX_TERRAIN = 2_000
MAX_VERTICES = 5_000
MAX_STOREYS = 10
STANDABLE = ("building", "hill", "vehicle", "tower", "ruin")  # figures are looked for on top of these kinds

Millimetres = Annotated[float, Meta(ge=-10 * MAX_TABLE_MM, le=10 * MAX_TABLE_MM)]
Length = Annotated[float, Meta(gt=0, le=MAX_TABLE_MM)]
Height = Annotated[float, Meta(ge=0, le=MAX_TABLE_MM)]
NAME_LIMITS = Meta(max_length=80)
Name = Annotated[str, NAME_LIMITS]
Spot = tuple[Millimetres, Millimetres]
Index = Annotated[int, Meta(ge=-MAX_TABLE_MM, le=MAX_TABLE_MM)]
HexTop = Literal["flat", "pointy"]


class Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A part of one of our files. A misspelt key is refused, not ignored."""


class Mat(Record, frozen=True):
    """The `[table]` section."""

    width_mm: Length
    depth_mm: Length
    square_mm: Annotated[float, Meta(ge=5, le=MAX_TABLE_MM)] | None = None
    dictionary: Name = "DICT_4X4_250"
    hex_mm: Annotated[float, Meta(ge=5, le=MAX_TABLE_MM)] | None = None  # across the flats
    hex_top: HexTop | None = None
    hex_origin_mm: Spot | None = None

    def __post_init__(self) -> None:
        if self.hex_mm and self.square_mm:
            raise ValueError("a mat has squares or hexes, not both. Delete square_mm, or hex_mm and hex_top")
        if self.hex_mm and not self.hex_top:
            raise ValueError('hex_mm needs hex_top. Add hex_top = "flat" or "pointy", as a hex looks from the south')
        if not self.hex_mm and (self.hex_top or self.hex_origin_mm):
            raise ValueError("hex_mm is missing. Add it: a hex's size across the flats, in millimetres")

    @property
    def hex_centre_mm(self) -> tuple[float, float]:
        """The centre of one hex."""
        half_mm = (self.hex_mm or 0.0) / 2
        return self.hex_origin_mm or (half_mm, half_mm)


class Terrain(Record, frozen=True):
    """One `[[terrain]]` entry. Its shape is whole squares or hexes, an outline, or an open line."""

    kind: Name
    name: Name = ""
    squares: Annotated[tuple[tuple[Index, Index], ...], Meta(max_length=MAX_VERTICES)] = ()
    outline_mm: Annotated[tuple[Spot, ...], Meta(max_length=MAX_VERTICES)] = ()
    line_mm: Annotated[tuple[Spot, ...], Meta(max_length=MAX_VERTICES)] = ()
    height_mm: Height | None = None
    tag: Annotated[int, Meta(ge=0)] | None = None
    tag_at_mm: Spot | None = None  # where the tag was when the shape was drawn
    tag_heading_deg: float = 90.0
    storeys: Annotated[int, Meta(ge=1, le=MAX_STOREYS)] = 1  # under the top of a building or a ruin, all of one height
    sill_mm: Height | None = None  # of a window, or of the broken wall round each floor of a ruin


TerrainList = Annotated[tuple[Terrain, ...], Meta(max_length=MAX_TERRAIN)]
