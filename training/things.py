"""The things that stand on a training table: many kinds of miniature, and what must not be taken for one."""

from dataclasses import dataclass

import numpy as np

from calibration.camera import Array
from training.canvas import Canvas, colour, rectangle, ring

KINDS = ("soldier", "turned", "standee", "flat", "beast", "meeple")
KIND_SHARES = (0.5, 0.2, 0.13, 0.07, 0.06, 0.04)
WHITE = np.full(3, 240.0)


@dataclass(frozen=True)
class Army:
    """The figures on one table tend to be alike."""

    kinds: list[str]
    height: float
    paint: list[Array]  # a single colour is bare plastic or wood
    bases: list[Array]
    shading: float
    square_share: float
    rim: float  # the brightness of a base's side


def random_army(rng: np.random.Generator, mat_bgr: Array) -> Army:
    def palette(count: int) -> list[Array]:
        is_hidden = rng.random() < 0.25  # the colours of the mat
        return [
            mat_bgr * rng.uniform(0.7, 1.2) + rng.normal(0, 8, 3) if is_hidden else colour(rng) for _ in range(count)
        ]

    paint = palette(rng.choice([1, 2, 8, 8]))
    bases = paint if rng.random() < 0.3 else palette(rng.choice([1, 4]))
    kinds = list(rng.choice(KINDS, rng.choice([1, 1, 2, 3]), p=KIND_SHARES))
    height = rng.uniform(40, 65) if "turned" in kinds and rng.random() < 0.6 else rng.uniform(20, 42)
    return Army(
        kinds, height, paint, bases, rng.uniform(0.2, 0.6), rng.choice([0, 0, 0, 0.3, 1]), rng.uniform(0.15, 0.9)
    )


def miniature(canvas: Canvas, rng: np.random.Generator, army: Army, at: Array, base: float, kind: str) -> None:
    height = army.height * rng.uniform(0.75, 1.25) * max(base / 25, 1) ** rng.uniform(0.3, 1)
    paints = [army.paint[n] for n in rng.integers(len(army.paint), size=4)]
    if len(army.paint) == 2:  # two sides, each of one colour
        paints = paints[:1] * 4
    base_bgr = paints[0] if army.bases is army.paint else army.bases[rng.integers(len(army.bases))]
    base_bgr = paints[1] * rng.uniform(0.3, 0.7) if rng.random() < 0.15 else base_bgr
    if kind == "standee":
        _standee(canvas, rng, at, base, height, base_bgr)
    elif kind == "turned":
        _turned(canvas, rng, at, base, height, paints[0], army.shading)
    elif kind == "flat":
        _flat(canvas, rng, at, base, paints[0], army)
    elif kind == "meeple":
        _meeple(canvas, rng, at, base, paints[0], army.shading)
    else:
        _base(canvas, rng, at, base, base_bgr, army)
        (_soldier if kind == "soldier" else _beast)(canvas, rng, at, base, height, paints, army.shading)


def _base(canvas: Canvas, rng: np.random.Generator, at: Array, base: float, bgr: Array, army: Army) -> None:
    is_square = rng.random() < army.square_share
    outline = at + (rectangle(0.92 * base, 0.92 * base, rng.normal(0, 0.5)) if is_square else ring(20, base / 2))
    height = rng.uniform(2, 4)
    canvas.prism(outline, 0, height, bgr, bgr * army.rim, rng.uniform(0.86, 1))
    for _ in range(rng.choice([0, 0, 6])):  # grit and tufts
        spot = at + rng.uniform(-0.3, 0.3, 2) * base
        canvas.decal(spot + ring(5, rng.uniform(0.7, 2.2)), height, bgr * rng.uniform(0.5, 1.5) + rng.normal(0, 12, 3))


def _soldier(
    canvas: Canvas, rng: np.random.Generator, at: Array, base: float, height: float, paints: list[Array], shading: float
) -> None:
    ahead, unit = ring(1, 1, rng.uniform(0, 7))[0], min(height / 32, base / 20) * rng.uniform(0.8, 1.3)
    across, stoop, middle = ahead[::-1] * (1, -1), rng.uniform(0, 4), at + rng.normal(0, base / 25, 2)

    skin = paints[2] if rng.random() < 0.6 else WHITE * rng.uniform(0.55, 0.95, 3)
    bulk, reach = rng.uniform(2, 4.5), rng.uniform(4, 15)

    def point(side: float, front: float, up: float) -> Array:
        return np.array([*(middle + (across * side + ahead * front) * unit), height * up])

    for side in (-1, 1):
        canvas.limb(point(3 * side, rng.normal(0, 2), 0.1), point(1.5 * side, 0, 0.45), 1.9 * unit, paints[0], shading)
        hand = point(side * rng.uniform(2, 11), reach * rng.uniform(0.2, 1), rng.uniform(0.45, 0.95))
        canvas.limb(
            point(4 * side, stoop / 2, 0.76), hand, rng.uniform(1.2, 2.3) * unit, paints[rng.choice([1, 1, 2])], shading
        )
        canvas.limb(hand, hand + np.array([0, 0, 1]), rng.uniform(1.2, 2.1) * unit, skin, shading)
    if rng.random() < 0.5:
        canvas.limb(hand, hand + np.array([*rng.normal(0, 7, 2), rng.uniform(0, 10)]), 0.8, paints[3], shading)
    if rng.random() < 0.25:  # a cloak or a pack
        canvas.limb(point(0, -4, 0.25), point(0, -2, 0.7), rng.uniform(3, 6) * unit, paints[3], shading)
    canvas.limb(point(0, 0, 0.45), point(0, stoop / 2, 0.74), rng.uniform(3, 4.8) * unit, paints[1], shading)
    canvas.limb(point(-4, stoop / 2, 0.76), point(4, stoop / 2, 0.76), bulk * unit, paints[1] * 1.15, shading)
    canvas.limb(point(0, stoop, 0.88), point(0, stoop, 0.92), 2.8 * unit, skin, shading)
    if rng.random() < 0.5:  # hair or a helmet
        canvas.limb(point(0, stoop - 1, 0.93), point(0, stoop - 1, 0.95), 2 * unit, paints[0] * 0.6, shading)


def _beast(
    canvas: Canvas, rng: np.random.Generator, at: Array, base: float, height: float, paints: list[Array], shading: float
) -> None:
    body = np.array([*at, 0.4 * height])
    for spot in at + rng.normal(0, 0.2 * base, (rng.choice([0, 0, 5]), 2)):
        canvas.decal(spot + ring(6, rng.uniform(1, 2.5)), 0.9 * height, paints[2])
    for n in range(rng.integers(4, 9)):
        end = np.array([*(at + rng.normal(0, 0.27 * base, 2)), rng.uniform(0.1, 0.9) * height])
        canvas.limb(body, end, base * rng.uniform(0.04, 0.2), paints[n % 2], shading)


def _turned(
    canvas: Canvas, rng: np.random.Generator, at: Array, base: float, height: float, bgr: Array, shading: float
) -> None:
    """A chess piece or a pawn."""
    gloss, radius = rng.choice([0, 40, 120]), base / 2
    canvas.prism(at + ring(20, radius), 0, 5.5, bgr * (1 - shading / 3), bgr * (1 - shading), 0.88)
    widths = (0.75, rng.uniform(0.3, 0.55), rng.uniform(0.25, 0.45), rng.uniform(0.4, 0.7), rng.uniform(0.3, 0.6))
    ups = (0.16, 0.3, 0.55, 0.72, 0.92)
    for width, low, high in zip(widths, (0.14, *ups), ups, strict=False):
        start, end = np.array([*at, height * low]), np.array([*at, height * high])
        canvas.limb(start, end, radius * width, bgr * rng.uniform(0.9, 1.1), shading, gloss)
    if rng.random() < 0.2:  # a knight's head
        nose = end + np.array([*ring(1, 0.8 * radius, rng.uniform(0, 7))[0], 0])
        canvas.limb(start, nose, 0.4 * radius, bgr, shading)


def _flat(canvas: Canvas, rng: np.random.Generator, at: Array, base: float, bgr: Array, army: Army) -> None:
    """A draughtsman, a stone or a thick counter."""
    height = rng.uniform(3, 9)
    if rng.random() < 0.3:
        canvas.limb(np.array([*at, 3]), np.array([*at, 4]), base / 2, bgr, army.shading, rng.choice([0, 100]))
        return
    canvas.prism(at + ring(20, base / 2), 0, height, bgr, bgr * (1 - army.shading), 0.95)
    for share in np.sort(rng.uniform(0.1, 0.42, rng.integers(1, 4)))[::-1]:  # a plain dark disc is a shadow
        canvas.decal(at + ring(14, share * base), height, bgr * rng.uniform(0.7, 1.2))


def _meeple(canvas: Canvas, rng: np.random.Generator, at: Array, base: float, bgr: Array, shading: float) -> None:
    angle = rng.uniform(0, 7)
    for width, low, high in ((0.9, 0, 0.3), (0.55, 0.3, 0.5), (0.95, 0.5, 0.7), (0.4, 0.7, 1)):
        canvas.prism(at + rectangle(width * base, 0.5 * base, angle), low * base, high * base, bgr, bgr * (1 - shading))


def _standee(canvas: Canvas, rng: np.random.Generator, at: Array, base: float, height: float, bgr: Array) -> None:
    angle = rng.uniform(0, 7)
    foot = ring(16, base / 2) if rng.random() < 0.35 else rectangle(base, base * rng.uniform(0.5, 0.95), angle)
    canvas.prism(at + foot, 0, 3, bgr, bgr * 0.7)
    along = rectangle(base * rng.uniform(0.8, 1.3), 0, angle)[1]
    art, corners = colour(rng) * rng.uniform(0.3, 1), at + np.outer([-1, 1, 1, -1], along)
    canvas.sheet(corners, np.array([3, 3, height, height]), art)
    canvas.limb(np.array([*corners[0], height]), np.array([*corners[1], height]), 0.5, art * 0.5 + colour(rng) / 2, 0.1)


def topper(canvas: Canvas, rng: np.random.Generator, at: Array, size: float, height: float) -> None:
    white, angle = WHITE * rng.uniform(0.75, 1.06), rng.uniform(0, 7)
    canvas.prism(at + ring(20, size / 2), height - 0.5, height, white, white)
    printed_tag(canvas, rng, at, 0.64 * size, height, angle, white)


def printed_tag(
    canvas: Canvas, rng: np.random.Generator, at: Array, side: float, height: float, angle: float, white: Array
) -> None:
    canvas.decal(at + rectangle(side, side, angle), height, white * 0.18)
    cell = rectangle(side / 6, side / 6, angle)
    for column, row in rng.integers(4, size=(9, 2)) - 1.5:
        canvas.decal(at + cell * 0.8 + column * (cell[1] - cell[0]) + row * (cell[3] - cell[0]), height, white)


def die(canvas: Canvas, rng: np.random.Generator, at: Array, side: float, bgr: Array) -> None:
    angle, ink = rng.uniform(0, 7), WHITE if bgr.mean() < 150 else WHITE * 0.1
    square = rectangle(side, side, angle)
    if rng.random() < 0.8:
        canvas.prism(at + square, 0, side, bgr, bgr * rng.uniform(0.45, 0.9), rng.uniform(0.92, 1))
        pips = np.vstack([square[[0, 2, 1, 3]], (square[[0, 2]] + square[[1, 3]]) / 2]) * 0.52
        count = rng.integers(1, 7)
        for pip in [*pips[: count // 2 * 2], *np.zeros((count % 2, 2))]:
            canvas.decal(at + pip + ring(6, side * 0.085), side, ink)
    else:
        canvas.prism(at + ring(6, 0.62 * side, angle), 0, 0.6 * side, bgr * 0.75, bgr * 0.5)
        canvas.prism(at + ring(3, 0.45 * side, angle), 0.6 * side, side, bgr, bgr * 0.85)
        canvas.decal(at + rectangle(side / 4, side / 7, angle), side, ink)


def clutter(canvas: Canvas, rng: np.random.Generator, at: Array, scale: float) -> float:
    """Add a card, a tape, a pencil, a mug or a box. Returns how far round its middle no figure should stand."""
    kind, angle, bgr = (
        rng.choice(["card", "card", "tape", "tape", "pencil", "mug", "box"]),
        rng.uniform(0, 7),
        colour(rng),
    )
    along = rectangle(2, 0, angle)[1]
    if kind == "card":
        width, depth = np.array([88, 63]) * scale * rng.uniform(0.6, 1.2)
        canvas.prism(
            at + rectangle(width, depth, angle), 0, rng.choice([0.4, 0.4, 5]), WHITE if rng.random() < 0.6 else bgr, bgr
        )
        art = rectangle(width - 9, depth - 9, angle)
        canvas.decal(at + art, 5.1, colour(rng) / 2 + 70)
        for _ in range(rng.integers(3, 22)):
            spot = at + (rng.uniform(-0.4, 0.4) * (art[1] - art[0]) + rng.uniform(-0.36, 0.36) * (art[3] - art[0]))
            canvas.decal(
                spot + ring(rng.choice([4, 9]), rng.uniform(2, 8), angle), 5.1, colour(rng) / 2 + rng.uniform(20, 120)
            )
        return 0.6 * width
    if kind == "tape":
        length, width = rng.uniform(120, 400), rng.uniform(10, 22) * scale
        bgr = bgr if rng.random() < 0.4 else np.array([50, 200, 230]) * rng.uniform(0.8, 1.1)
        canvas.prism(at + rectangle(length, width, angle), 0, 1, bgr, bgr)
        for step in np.arange(-length / 2, length / 2, rng.choice([10, 25])):
            canvas.decal(at + along * step + rectangle(1, width / 2, angle), 1, bgr * 0.2)
        case, size = at + along * length / 2 * rng.choice([0, 1]), rng.uniform(55, 75) * scale
        outline = ring(18, size / 2) if rng.random() < 0.5 else rectangle(size, size * rng.uniform(0.45, 1), angle)
        canvas.prism(case + outline, 0, 30, (paint := colour(rng)), paint * 0.6)
        return 45.0
    if kind == "pencil":
        canvas.limb(np.array([*(at - 75 * along), 4]), np.array([*(at + 75 * along), 4]), rng.uniform(3, 6), bgr, 0.4)
        return 10.0
    outline = ring(24, rng.uniform(36, 48) * scale) if kind == "mug" else rectangle(*rng.uniform(48, 120, 2), angle)
    height = rng.uniform(15, 90)
    canvas.prism(at + outline, 0, height, bgr, bgr * 0.65)
    canvas.decal(at + outline * 0.85, height, colour(rng))
    return float(np.abs(outline).max()) + 8


def arm(canvas: Canvas, rng: np.random.Generator, at: Array) -> None:
    angle, height = rng.uniform(0, 7), rng.uniform(30, 90)
    skin = np.array([120, 150, 210]) * rng.uniform(0.3, 1.15) + rng.normal(0, 8, 3)
    palm, back = np.array([*(at - canvas.lean * height), height]), np.array([*ring(1, 1, angle)[0], 0])
    canvas.limb(palm + 400 * back, palm + 70 * back, 36, skin if rng.random() < 0.5 else colour(rng), 0.3)
    canvas.limb(palm + 70 * back, palm, 36, skin, 0.3)
    for turn in np.linspace(-0.6, 0.6, 5) * rng.uniform(0.6, 1.4):
        finger = np.array([*ring(1, 1, angle + np.pi + turn)[0], 0])
        canvas.limb(palm + 25 * finger, palm + rng.uniform(50, 100) * finger, 8, skin, 0.35)
