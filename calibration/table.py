"""The table file: the mat, its anchors, and how each tag is mounted."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import cv2
import numpy as np
from msgspec import Meta, structs

from storage.errors import InputError
from storage.names import pick
from storage.reading import MAX_TEXT_BYTES, parse_toml, read_bytes
from storage.shapes import Height, Length, Mat, Millimetres, Record, Spot, TerrainList

MAX_TAG_ID = 9_999
MIN_ANCHORS = 4
ANCHOR_MM = 50.0
ANCHOR_OUTSET_MM = 45.0
ANCHOR_INSET_MM = 40.0
TERRAIN_TAG_MM = 30.0
LOWEST_TOPPER_MM = 15.0

TagId = Annotated[int, Meta(ge=0, le=MAX_TAG_ID)]
DICTIONARIES = sorted({name.upper(): name for name in dir(cv2.aruco) if name.startswith("DICT_")}.values())


class Mounting(Record, frozen=True):
    """The `[camera]` section."""

    height_mm: Length | None = None
    corners_px: tuple[Spot, Spot, Spot, Spot] | None = None  # of the mat: south-west first, then anticlockwise


class Untagged(Record, frozen=True):
    """The `[untagged]` section: what the miniatures without tags are like."""

    bases_mm: Annotated[tuple[Annotated[float, Meta(ge=10, le=100)], ...], Meta(max_length=20)] = ()
    height_mm: Annotated[float, Meta(ge=0, le=200)] = 32.0


class Anchor(Record, frozen=True):
    id: TagId
    size_mm: Length
    at_mm: Spot


class TagGroup(Record, frozen=True):
    """Tags of one size, mounted alike."""

    ids: tuple[TagId, ...] | str
    size_mm: Length
    height_mm: Height = 0.0
    ahead_mm: Millimetres = 0.0

    @property
    def mount(self) -> Literal["topper", "token", "tab", "terrain"]:
        if self.ahead_mm:
            return "tab"
        if self.size_mm >= TERRAIN_TAG_MM:
            return "terrain"
        return "topper" if self.height_mm >= LOWEST_TOPPER_MM else "token"

    @property
    def numbers(self) -> tuple[int, ...]:
        """`ids`, with ranges such as "10-199" or "10-19, 30" spelt out."""
        if not isinstance(self.ids, str):
            return self.ids
        numbers: list[int] = []
        for part in re.split("[,;]", self.ids):
            span = re.fullmatch(r"\s*(\d{1,4})\s*(?:(?:[-\u2010-\u2015\u2212]|\.\.|to)\s*(\d{1,4})\s*)?", part)
            if not span or int(span[2] or span[1]) < int(span[1]) or len(numbers) > MAX_TAG_ID:
                raise ValueError(f'"{self.ids[:40]}" is not a range of ids. Write it low to high, as "10-199"')
            numbers += range(int(span[1]), int(span[2] or span[1]) + 1)
        return tuple(numbers)


USUAL_MAT = Mat(1219.2, 1219.2, 25.4)
KIT_TAGS = (
    TagGroup("10-129", 16.0, 45.0),  # toppers
    TagGroup("130-175", 16.0, 3.2),  # tokens, on a base
    TagGroup("176-199", 16.0, 0.5, 23.2),  # tabs
    TagGroup("200-249", 30.0),  # terrain, of any height
)


class TableFile(Record, frozen=True):
    table: Mat
    camera: Mounting = Mounting()
    anchors: Annotated[tuple[Anchor, ...], Meta(max_length=200)] = ()
    tags: Annotated[tuple[TagGroup, ...], Meta(max_length=500)] = ()
    terrain: TerrainList = ()
    untagged: Untagged = Untagged()

    @property
    def by_corners(self) -> bool:
        """Whether the camera is solved from the mat's corners. Anchors are better, so any that it has are used."""
        return self.camera.corners_px is not None and not self.anchors


def kit_table(mat: Mat, camera_height_mm: float | None = None) -> TableFile:
    """Return the print kit's layout: three anchors beside the west edge, and three beside the east."""
    spots_mm = [
        (round(x_mm, 1), round(y_mm, 1))
        for x_mm in (-ANCHOR_OUTSET_MM, mat.width_mm + ANCHOR_OUTSET_MM)
        for y_mm in (ANCHOR_INSET_MM, mat.depth_mm / 2, mat.depth_mm - ANCHOR_INSET_MM)
    ]
    anchors = tuple(Anchor(number, ANCHOR_MM, spot_mm) for number, spot_mm in enumerate(spots_mm))
    return TableFile(mat, Mounting(camera_height_mm), anchors, KIT_TAGS)


def dictionary(name: str, place: str = "") -> cv2.aruco.Dictionary:
    """Return one of OpenCV's dictionaries, by its name with or without "DICT_"."""
    full = name if name.strip().upper().startswith("DICT") else f"DICT_{name}"
    return cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, pick(full, DICTIONARIES, "dictionary", place)))


def read_table(path: Path, *, for_camera: bool = True) -> TableFile:
    return parse_table(read_bytes(path, MAX_TEXT_BYTES), str(path), for_camera=for_camera)


def parse_table(data: bytes, source: str, *, for_camera: bool = True) -> TableFile:
    """Parse and check a table file. One with no `[[tags]]` gets the kit's. Without a camera it needs no anchors."""
    table = parse_toml(data, TableFile, source)
    count = len(dictionary(table.table.dictionary, f"{source}, table, dictionary").bytesList)
    if not table.tags:
        taken = {anchor.id for anchor in table.anchors}
        groups = [structs.replace(g, ids=tuple(n for n in g.numbers if n < count and n not in taken)) for g in KIT_TAGS]
        table = structs.replace(table, tags=tuple(group for group in groups if group.ids))
    _check_ids(table, count, source)
    if for_camera:
        check_rig(table, source)
    return table


def _claims(table: TableFile, source: str) -> Iterator[tuple[int, str]]:
    """Yield each id, and where the file gives it."""
    yield from ((anchor.id, f"anchors no. {index}") for index, anchor in enumerate(table.anchors, 1))
    for index, group in enumerate(table.tags, 1):
        try:
            yield from ((number, f"tags no. {index}") for number in group.numbers)
        except ValueError as error:
            raise InputError(f"{source}, tags no. {index}, ids: {error}.") from None


def _check_ids(table: TableFile, count: int, source: str) -> None:
    owners: dict[int, str] = {}
    for number, place in _claims(table, source):
        if number >= count:
            raise InputError(
                f"{source}, {place}: {table.table.dictionary} has no id {number}. "
                f"Use ids up to {count - 1}, or a larger dictionary."
            )
        if number in owners:
            raise InputError(f"{source}, {place}: id {number} is already used in {owners[number]}. Use each id once.")
        owners[number] = place


def check_rig(table: TableFile, source: str) -> None:
    """Refuse a table file from which no camera could be solved."""
    if table.by_corners:
        return
    if len(table.anchors) < MIN_ANCHORS:
        raise InputError(
            f"{source}: the camera needs {MIN_ANCHORS} or more [[anchors]], and this file has {len(table.anchors)}. "
            "Add one for each anchor tag, with its id, size_mm and at_mm."
            + ("" if table.anchors else " With nothing printed, give the mat's corners_px under [camera] instead.")
        )
    spots_mm = np.array([anchor.at_mm for anchor in table.anchors])
    if np.linalg.svd(spots_mm - spots_mm.mean(0), compute_uv=False)[1] < min(a.size_mm for a in table.anchors):
        raise InputError(f"{source}, anchors: they lie in one line. Spread them round the mat, and check each at_mm.")
    highest_mm = max((group.height_mm for group in table.tags), default=0.0)
    if table.camera.height_mm is not None and table.camera.height_mm < max(100.0, 1.2 * highest_mm):
        raise InputError(
            f"{source}, camera, height_mm: {table.camera.height_mm:g} mm is too low to see the tags. "
            "Give the height from lens to table in millimetres, such as 1550."
        )
