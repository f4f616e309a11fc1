"""Diagnose tags that are in plain view but cannot be read, because they were printed the wrong way."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from calibration.camera import Array
from calibration.table import TableFile, dictionary
from vision.anchors import MIN_FRESH, PLAIN_WIDTH_PX, Fix
from vision.reader import Reader

# Smaller dictionaries of one family are the first ids of the larger ones, so the first that has every id is named.
FAMILIES = (
    *(tuple(f"DICT_{n}X{n}_{count}" for count in (250, 1000)) for n in (4, 5, 6, 7)),
    *((f"DICT_{name}",) for name in ("ARUCO_ORIGINAL", "ARUCO_MIP_36h12")),
    *((f"DICT_APRILTAG_{name}",) for name in ("16h5", "25h9", "36h10", "36h11")),
)
SQUARE_PX, SMALLEST_SIDE_PX = 60, 10
WINDOWS_PX = (15, 45)  # of the local threshold
FEWEST_INVERTED = 3
REPRINT = "Print them again, black on white: tablesight print"
INVERTED = "white on black, and only black tags on white paper can be read."
NEGATIVE = "If they look right on the table, turn off the camera's negative effect."


def misprinted_anchors(grey: Array, table: TableFile) -> str | None:
    """Return why anchors were not found, if they are white on black or come from another dictionary."""
    own, numbers = table.table.dictionary, tuple(anchor.id for anchor in table.anchors)
    for inverted in (False, True):
        picture = 255 - grey if inverted else grey
        squares = list(_squares(picture))
        counts = {name: _count(squares, name, numbers) for name in (own, *_other_dictionaries(table))}
        name = max(counts, key=lambda each: counts[each])  # a tie goes to the table's own
        if counts[name] < MIN_FRESH:
            continue
        if inverted:
            also = "" if name == own else f" They also come from {name}, not {own}."
            return f"The anchors are {INVERTED}{also} {REPRINT}. {NEGATIVE}"
        if name == own:
            return None
        return (
            f"The anchors come from the dictionary {name}, and the table expects {own}. "
            f'Set dictionary = "{name}" under [table] in the table file, or print them again: tablesight print'
        )
    return None


def misprinted_pieces(grey: Array, table: TableFile, fix: Fix) -> str | None:
    """Return why next to no piece was read, if their tags are white on black. `grey` is as the fix's camera sees it."""
    reads = Reader(table, fix.camera, fix.solution.print_scale).read(255 - grey)
    return f"{len(reads)} of the pieces' tags are {INVERTED} {REPRINT}" if len(reads) >= FEWEST_INVERTED else None


def _other_dictionaries(table: TableFile) -> Iterator[str]:
    highest = max([*(anchor.id for anchor in table.anchors), *(n for group in table.tags for n in group.numbers)])
    for family in FAMILIES:
        yield next((name for name in family if highest < len(dictionary(name).bytesList)), family[-1])


def _squares(grey: Array) -> Iterator[Array]:
    """Yield each dark four-sided patch, rectified. One search serves every dictionary."""
    upright_px = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * SQUARE_PX - 0.5
    if (zoom := PLAIN_WIDTH_PX / max(grey.shape)) < 1:
        grey = cv2.resize(grey, [max(1, round(side * zoom)) for side in grey.shape[::-1]], interpolation=cv2.INTER_AREA)
    for window_px in WINDOWS_PX:
        dark = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window_px, 10)
        for outline in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            if len(outline) < 4 * SMALLEST_SIDE_PX:
                continue
            quad_px = cv2.approxPolyDP(outline, 0.04 * len(outline), True)
            if len(quad_px) == 4 and cv2.isContourConvex(quad_px):
                to_upright = cv2.getPerspectiveTransform(quad_px.astype(np.float32), upright_px)
                yield cv2.warpPerspective(grey, to_upright, (SQUARE_PX, SQUARE_PX))


def _count(squares: list[Array], name: str, numbers: tuple[int, ...]) -> int:
    """Count the ids that the squares show without a wrong cell, in the picture or else in its mirror image."""
    cells, ids = dictionary(name).markerSize + 2, _ids_by_pattern(name, numbers)
    plain, mirrored = set(), set()
    for square in squares:
        levels = cv2.resize(square, (3 * cells, 3 * cells), interpolation=cv2.INTER_AREA)[1::3, 1::3]
        white = levels > (int(levels.min()) + int(levels.max())) / 2
        plain.add(ids.get(white.tobytes()))
        mirrored.add(ids.get(white[:, ::-1].tobytes()))
    return max(len(plain - {None}), len(mirrored - {None}))


@cache
def _ids_by_pattern(name: str, numbers: tuple[int, ...]) -> dict[bytes, int]:
    codebook = dictionary(name)
    return {
        np.rot90(
            cv2.aruco.generateImageMarker(codebook, number, codebook.markerSize + 2) > 127, turns
        ).tobytes(): number
        for number in numbers
        if number < len(codebook.bytesList)
        for turns in range(4)
    }
