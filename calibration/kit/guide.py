"""The kit's first page: illustrated mounting instructions. Its mock tags are grey, so that none is ever read."""

from collections.abc import Callable

from calibration.kit.pen import INK, PALE, WASH, WHITE, Pen, Point
from calibration.table import TableFile

PANEL_MM = (84.0, 79.0)


def draw_guide(pen: Pen, table: TableFile) -> None:
    """Draw the six panels, downwards from the origin."""
    panels: list[tuple[str, Callable[[Pen, TableFile], None], tuple[str, ...]]] = [
        (
            "Print and cut",
            _cutting,
            (
                "Print at 100%, on matte paper, only the pages",
                "that you need. Cut on the pale lines: the",
                "white rim is part of the tag.",
            ),
        ),
        (
            "Lay the anchors",
            _anchors,
            ("Flat, with their tops to the north. Tape the", "edges down, never the pattern: tape shines."),
        ),
        (
            "Hang the camera",
            _camera,
            (
                "Above the middle, just high enough to see",
                "every anchor. Tape its height. Light the table",
                "from the side.",
            ),
        ),
        (
            "Top each hero",
            _topper,
            (
                "Fold the label under and glue it. Hold the",
                "disc level on a pin or wire, over the base's",
                "centre. The horde needs no tags.",
            ),
        ),
        (
            "Or use tabs and tokens",
            _tab_and_token,
            (
                "A tab is glued under the base and sticks out",
                "behind; a crowd may hide it. A token is glued",
                "to a spare base and stands in for a figure.",
            ),
        ),
        (
            "Tag terrain, if you like",
            _terrain,
            ("Stick a tag flat on top. The piece is then", "found wherever you put it."),
        ),
    ]
    for index, (title, picture, caption) in enumerate(panels):
        with pen.at(index % 2 * (PANEL_MM[0] + 2), -(index // 2 + 1) * (PANEL_MM[1] + 2)):
            pen.box((0, 0), PANEL_MM, grey=PALE)
            pen.text(f"{index + 1}  {title}", (4, PANEL_MM[1] - 7), 4.2, align="left", bold=True)
            for row, words in enumerate(caption):
                pen.text(words, (4, 12.5 - 4.3 * row), 3.1, align="left", room_mm=PANEL_MM[0] - 8)
            with pen.at(PANEL_MM[0] / 2, 43):
                picture(pen, table)


def _mock_tag(pen: Pen, centre_mm: Point, size_mm: float) -> None:
    (x_mm, y_mm), half_mm = centre_mm, size_mm / 2
    pen.box((x_mm - half_mm, y_mm - half_mm), (x_mm + half_mm, y_mm + half_mm), grey=None, fill=0.55)
    pen.disc(centre_mm, size_mm / 5, grey=None, fill=WHITE)


def _measure(pen: Pen, x_mm: float, low_mm: float, high_mm: float, words: str) -> None:
    pen.line((x_mm, low_mm), (x_mm, high_mm))
    for y_mm in (low_mm, high_mm):
        pen.line((x_mm - 1.2, y_mm), (x_mm + 1.2, y_mm))
    pen.text(words, (x_mm + 2, (low_mm + high_mm) / 2 - 1), 2.9, align="left")


def _figure(pen: Pen, x_mm: float, floor_mm: float) -> None:
    with pen.at(x_mm, floor_mm):
        pen.box((-10, 0), (10, 2.5), fill=PALE)
        body = [
            (-4, 2.5),
            (-1.5, 2.5),
            (0, 10),
            (1.5, 2.5),
            (4, 2.5),
            (3, 17),
            (7, 13),
            (8, 14.5),
            (3, 21),
            (-3, 21),
            (-6, 12),
            (-4.5, 11.5),
            (-3, 16),
        ]
        pen.shape(body, fill=WASH)
        pen.disc((0, 24), 2.8, fill=WASH)


def _cutting(pen: Pen, _: TableFile) -> None:
    pen.box((-32, -10), (-8, 14), grey=PALE)
    for x_mm in (-20, 20):
        _mock_tag(pen, (x_mm, 2), 17)
    pen.line((-24, -17), (-21, -20), (-15, -13), width_mm=0.9)
    pen.line((17, -20), (23, -14), width_mm=0.9)
    pen.line((17, -14), (23, -20), width_mm=0.9)
    pen.text("rim kept", (-20, 17), 2.9)
    pen.text("rim cut off", (20, 17), 2.9)


def _anchors(pen: Pen, table: TableFile) -> None:
    mat = table.table
    spots_mm = [(0.0, 0.0), (mat.width_mm, mat.depth_mm), *(anchor.at_mm for anchor in table.anchors)]
    (west, east), (south, north) = ((min(axis), max(axis)) for axis in zip(*spots_mm, strict=True))
    scale = min(54 / (east - west), 42 / (north - south))

    def shown(x_mm: float, y_mm: float) -> Point:
        return (x_mm - (west + east) / 2) * scale, (y_mm - (south + north) / 2) * scale

    pen.box(shown(0, 0), shown(mat.width_mm, mat.depth_mm), fill=WASH)
    pen.text(f"{mat.width_mm:.0f} × {mat.depth_mm:.0f} mm", (0, -5), 2.9)
    pen.text("north", (0, 9), 2.9)
    pen.shape([(-2, 2), (2, 2), (0, 7.5)], fill=INK)
    for anchor in table.anchors:
        x_mm, y_mm = shown(*anchor.at_mm)
        _mock_tag(pen, (x_mm, y_mm), 2.6)
        pen.text(str(anchor.id), (x_mm + (4.5 if x_mm > 0 else -4.5), y_mm - 1.2), 3.4, bold=True)


def _camera(pen: Pen, table: TableFile) -> None:
    pen.shape([(0, 17), (-28, -18), (28, -18)], grey=None, fill=WASH)
    pen.box((-32, -20), (32, -18), fill=PALE)
    pen.line((-36, -24), (-36, 22), (-5, 22), width_mm=0.7)
    pen.box((-5, 19), (5, 24), fill=INK)
    pen.box((-1.5, 17), (1.5, 19), fill=INK)
    _measure(pen, 0, -18, 16, f"{table.camera.height_mm:.0f} mm" if table.camera.height_mm else "height")
    pen.disc((33, 10), 3, fill=WHITE)
    for east, north in ((-1, 0), (-0.75, -0.7), (0, -1)):
        pen.line((33 + 4 * east, 10 + 4 * north), (33 + 7 * east, 10 + 7 * north))


def _topper(pen: Pen, table: TableFile) -> None:
    pen.disc((-27, 10), 9)
    pen.disc((-27, -8), 9)
    _mock_tag(pen, (-27, 10), 11)
    pen.text("10", (-27, -10), 4, bold=True)
    pen.line((-39, 1), (-15, 1), dashed=True)
    _figure(pen, 6, -20)
    pen.line((-2, -17.5), (-2, 15), (6, 15), width_mm=0.5)
    pen.box((-4, 15.3), (16, 16.3), fill=INK)
    heights_mm = [group.height_mm for group in table.tags if group.mount == "topper"]
    _measure(pen, 21, -20, 16, f"{heights_mm[0]:g} mm" if heights_mm else "height")


def _tab_and_token(pen: Pen, _: TableFile) -> None:
    _figure(pen, -11, -13.4)
    pen.box((-38, -14), (-1, -13.4), fill=WHITE)
    pen.box((-36, -13.4), (-23, -12.6), grey=None, fill=INK)
    pen.text("tab", (-20, -20), 2.9)
    pen.disc((22, 0), 13, fill=PALE)
    pen.box((12, -13), (32, 10), fill=WHITE)
    _mock_tag(pen, (22, 0), 14)
    pen.text("token", (22, -20), 2.9)


def _terrain(pen: Pen, _: TableFile) -> None:
    pen.box((-24, -20), (12, 4), fill=WASH)
    pen.shape([(12, -20), (26, -8), (26, 16), (12, 4)], fill=PALE)
    pen.shape([(-24, 4), (12, 4), (26, 16), (-10, 16)], fill=WHITE)
    pen.shape([(-8, 7), (3, 7), (10, 13), (-1, 13)], grey=None, fill=0.55)
    pen.box((-18, -20), (-11, -7), fill=PALE)
    pen.box((-4, -12), (6, -5), fill=WHITE)
