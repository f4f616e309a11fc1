"""Random pairs of plan views, empty and full, with the truth of where the miniatures stand."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.camera import Array
from training import things
from training.canvas import SIDE_PX, Canvas, Lamp, colour, fill, rectangle, ring, stroke
from vision.untagged.features import BASE_PX

ZOOM = BASE_PX / 25  # from the canvas to the network's plan view
TILE_PX = round(SIDE_PX * ZOOM)
FAINTEST_LEVELS = 8  # a miniature that changes the picture by less need not be found
PLACES = np.mgrid[:TILE_PX, :TILE_PX][::-1].astype(np.float32)


class Tile(NamedTuple):
    now: Array
    empty: Array
    lean_px: Array  # as a camera that is only roughly known would give it
    bases_px: tuple[float, float]
    miniatures: Array  # rows of x, y, base, and whether it must be found


def random_tile(seed: int) -> Tile:
    rng = np.random.default_rng(seed)
    mat, lean = _mat(rng), ring(1, abs(rng.normal(0, 0.33)), rng.uniform(0, 7))[0].clip(-0.85, 0.85)
    lamps = _lamps(rng)
    stray = rng.choice([0.006, 0.03, 0.15], p=[0.8, 0.1, 0.1])  # a fixed camera, a knocked one, or one held by hand
    before = Canvas(lean + rng.normal(0, stray, 2), _lamps(rng) if rng.random() < 0.3 else lamps)
    after = Canvas(lean, lamps)
    hidden = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    army = things.random_army(rng, mat[tuple(rng.integers(SIDE_PX, size=2))].astype(float))
    blocked = _terrain(rng, before, after, hidden)
    taken = _clutter(rng, before, after, army, hidden)
    smallest = rng.choice([25, 25, 25, 19])
    sizes = [smallest, *smallest * rng.uniform(1.2, 2.6, rng.choice([0, 0, 1, 3]))]
    miniatures = _crowd(rng, after, army, sizes, taken, blocked, hidden)
    if rng.random() < 0.07:
        things.arm(after, rng, rng.uniform(0, SIDE_PX, 2))
        covered = np.abs(after.painted(mat).astype(int) - after.painted(255 - mat)).max(2) < 3
        hidden |= cv2.morphologyEx(covered.view(np.uint8), cv2.MORPH_OPEN, np.ones((17, 17), np.uint8))
    hidden = cv2.dilate(hidden, np.ones((9, 9), np.uint8))
    full, bare = after.painted(mat), before.painted(mat)
    shows = cv2.blur(cv2.absdiff(full, bare).max(2), (17, 17))
    columns, lines = np.clip(miniatures[:, :2], 0, SIDE_PX - 1).astype(int).T
    miniatures[:, 3] *= (hidden[lines, columns] == 0) & (shows[lines, columns] > FAINTEST_LEVELS)
    if rng.random() < 0.08:
        full = _with_marks_of_light(rng, full)
    miniatures[:, :3] = (miniatures[:, :3] - (0.5, 0.5, 0)) * ZOOM
    now, empty = _photographed(rng, full, bare)
    lean_px = (lean * np.exp(rng.normal(0, 0.2)) + rng.normal(0, 0.05, 2)) * army.height * ZOOM
    largest = max(sizes) if rng.random() < 0.9 else 60
    return Tile(now, empty, lean_px, (smallest * ZOOM, largest * ZOOM), miniatures)


def _lamps(rng: np.random.Generator) -> list[Lamp]:
    count = rng.choice([1, 1, 1, 2, 3])
    return [
        Lamp(
            ring(1, rng.uniform(0.02, 1.3), rng.uniform(0, 7))[0],
            rng.uniform(0.1, 0.7) / count**0.6,
            np.exp(rng.uniform(-0.9, 1.3)),
            1 + rng.normal(0, 0.08, 3),
        )
        for _ in range(count)
    ]


def _noise(rng: np.random.Generator, cells: tuple[int, int], side_px: int, planes: int = 1) -> Array:
    coarse = rng.standard_normal((*cells, planes), np.float32)
    return cv2.resize(coarse, (side_px, side_px), interpolation=cv2.INTER_CUBIC).reshape(side_px, side_px, planes)


def _mat(rng: np.random.Generator) -> Array:
    """Draw a mat: plain, chequered or tiled, with roads, printed shapes, a grid and grain."""
    side, main = 3 * SIDE_PX // 2, colour(rng) * 0.8 + 45
    mat, pitch, style = np.full((side, side, 3), main, np.uint8), rng.uniform(20, 55), rng.random()
    if style < 0.35:
        shades, count = np.array([main, colour(rng) * 0.85 + 30]), int(side / pitch) + 1
        picks = np.indices((count, count)).sum(0) % 2 if style < 0.22 else rng.integers(2, size=(count, count))
        squares = np.clip(shades[picks] * rng.normal(1, 0.04, (count, count, 1)), 0, 255).astype(np.uint8)
        mat = cv2.resize(squares, None, fx=pitch, fy=pitch, interpolation=cv2.INTER_NEAREST)[:side, :side].copy()
    for _ in range(rng.choice([0, 1, 2])):
        stroke(mat, *rng.uniform(-100, side + 100, (2, 2)), rng.uniform(15, 70), colour(rng) * 0.8 + 25)
    for _ in range(rng.choice([0, 3, 10, 40])):
        at, size, bgr = rng.uniform(0, side, 2), rng.uniform(3, 17), colour(rng)
        outline = (
            ring(16, size) if rng.random() < 0.3 else rectangle(2 * size, rng.uniform(3, 30), rng.choice([0, size]))
        )
        fill(mat, at + outline, bgr)
        if rng.random() < 0.4:
            fill(mat, at + outline * 0.7, 255 - bgr)
            fill(mat, at + outline * 0.25 + rng.normal(0, 2, 2), bgr)
    if rng.random() < 0.55:
        lined, ink, share = mat.copy(), np.full(3, rng.choice([0, 255])), rng.uniform(0.15, 0.7)
        for place in np.arange(0, side, pitch):
            stroke(lined, np.array([place, 0]), np.array([place, side]), 0.5, ink)
            stroke(lined, np.array([0, place]), np.array([side, place]), 0.5, ink)
        mat = cv2.addWeighted(lined, share, mat, 1 - share, 0)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.choice([0, 0, rng.uniform(0, 90)]) + rng.normal(0, 1), 1)
    turn[:, 2] -= (side - SIDE_PX) / 2
    mat = cv2.warpAffine(mat, turn, (SIDE_PX, SIDE_PX))
    grain = sum(
        _noise(rng, (cells, rng.choice([cells, cells, 4])), SIDE_PX) * rng.random() for cells in (6, 20, 60, 110)
    )
    return cv2.convertScaleAbs(mat * (1 + np.float32(rng.choice([0.01, 0.05, 0.12])) * grain))


def _terrain(rng: np.random.Generator, before: Canvas, after: Canvas, hidden: Array) -> Array:
    """Add buildings and walls to both pictures. Returns where no figure can stand."""
    blocked = np.zeros_like(hidden)
    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        at, height, bgr = rng.uniform(-30, SIDE_PX + 30, 2), rng.uniform(15, 110), colour(rng)
        outline = at + rectangle(rng.uniform(40, 160), rng.uniform(8, 120), rng.choice([0, rng.uniform(0, 3)]))
        for canvas in (before, after):
            canvas.prism(outline, 0, height, bgr, bgr * (0.6 + 0.25 * canvas.towards_light[0]))
            canvas.decal(at + rectangle(12, 7, 0), height, 255 - bgr)
        fill(blocked, outline, np.array([1]))
        for up in np.linspace(0, height, 6):
            fill(hidden, after.seen(outline, up), np.array([1]))
    if rng.random() < 0.1:
        _moved_terrain(rng, before, after, blocked)
    return cv2.dilate(blocked, np.ones((25, 25), np.uint8))


def _moved_terrain(rng: np.random.Generator, before: Canvas, after: Canvas, blocked: Array) -> None:
    """Lift a roof off, or swing a door."""
    at, angle, bgr = rng.uniform(0, SIDE_PX, 2), rng.uniform(0, 3), colour(rng)
    if rng.random() < 0.5:
        outline = at + rectangle(*rng.uniform(70, 200, 2), rng.choice([0, angle]))
        before.prism(outline, 0, rng.uniform(40, 80), bgr, bgr * 0.6)
        after.decal(outline, 0.2, colour(rng))
        return
    length, height = rng.uniform(22, 50), rng.uniform(30, 50)
    for canvas, turn in ((before, angle), (after, angle + rng.uniform(0.8, 2))):
        leaf = rectangle(length, 3, turn)
        canvas.prism(at + leaf - leaf[0], 0, height, bgr, bgr * 0.7)
    fill(blocked, at + leaf - leaf[0], np.array([1]))


def _with_marks_of_light(rng: np.random.Generator, picture: Array) -> Array:
    """Light the table with rings, spots and lines, as a torch, a laser line or a projector does."""
    light = np.zeros_like(picture)
    for _ in range(rng.integers(1, 7)):
        at, bgr, width = rng.uniform(0, SIDE_PX, 2), 255 - colour(rng) * rng.random(), rng.uniform(1, 3)
        if rng.random() < 0.5:
            cv2.circle(light, at.astype(int).tolist(), int(rng.uniform(10, 22)), bgr.tolist(), int(2 * width))
        else:
            stroke(light, at, at + rng.normal(0, 60, 2), width, bgr)
    return cv2.add(picture, cv2.multiply(cv2.add(picture, (30, 30, 30)), light, scale=rng.uniform(0.4, 1.5) / 255))


def _clutter(
    rng: np.random.Generator, before: Canvas, after: Canvas, army: things.Army, hidden: Array
) -> list[tuple[Array, float]]:
    """Add what is no miniature, and things that have been taken away. Returns each one's place and radius."""
    taken, scale = [], rng.uniform(0.8, 1.25)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        at = rng.uniform(0, SIDE_PX, 2)
        taken.append((at, radius := things.clutter(after if rng.random() < 0.9 else before, rng, at, scale)))
        fill(hidden, at + ring(12, radius + 5), np.array([1]))
    side, bgr = (
        rng.uniform(12, 18) * scale,
        things.WHITE * rng.uniform(0.85, 1.05) if rng.random() < 0.4 else colour(rng),
    )
    for _ in range(rng.choice([0, 2, 3, 6])):
        at = taken[-1][0] + rng.normal(0, 22, 2) if taken and rng.random() < 0.5 else rng.uniform(0, SIDE_PX, 2)
        if all(np.hypot(*(at - other)) > radius + 0.6 * side for other, radius in taken):
            things.die(after, rng, at, side, bgr if rng.random() < 0.6 else colour(rng))
            taken.append((at, 0.6 * side))
    if rng.random() < 0.1:
        things.miniature(before, rng, army, at := rng.uniform(0, SIDE_PX, 2), 25, army.kinds[0])
        taken.append((at, 20))
    return taken


def _crowd(
    rng: np.random.Generator,
    canvas: Canvas,
    army: things.Army,
    sizes: list[float],
    taken: list[tuple[Array, float]],
    blocked: Array,
    hidden: Array,
) -> Array:
    rows: list[tuple[float, ...]] = []
    huddling, topper_share, misjudged = rng.choice([0, 0.5, 0.9]), rng.choice([0, 0.15, 0.35]), rng.normal(0, 0.08)
    for _ in range(rng.choice([3, 10, 18, 30])):
        base = (sizes[0] if rng.random() < 0.55 else rng.choice(sizes)) * np.exp(misjudged + rng.normal(0, 0.04))
        at = rng.uniform(0, SIDE_PX, 2)
        if rows and rng.random() < huddling:
            x, y, other, _ = rows[rng.integers(len(rows))]
            at = (x, y) + ring(1, (base + other) / 2 + rng.choice([0.2, 0.2, rng.uniform(0, 22)]), rng.uniform(0, 7))[0]
        column, line = np.clip(at, 0, SIDE_PX - 1).astype(int)
        if blocked[line, column] or any(np.hypot(*(at - other)) < radius + base / 2 for other, radius in taken):
            continue
        has_topper = rng.random() < topper_share
        things.miniature(canvas, rng, army, at, base, "soldier" if has_topper else rng.choice(army.kinds))
        if has_topper:
            size, height = rng.uniform(22, 33), army.height * 1.25 + rng.uniform(3, 18)
            things.topper(canvas, rng, at, size, height)
            fill(hidden, canvas.seen(at, height) + ring(12, size / 2 - 3), np.array([1]))
        taken.append((at, base / 2))
        rows.append((*at, base, not has_topper))
    return np.array(rows, float).reshape(-1, 4)


def _photographed(rng: np.random.Generator, now: Array, empty: Array) -> tuple[Array, Array]:
    """Pass both through one camera, whose exposure, focus and aim differ a little between them."""
    blur, noise, gain = np.exp(rng.uniform(-0.5, 0.85)), np.exp(rng.uniform(-0.7, 1.8)), np.exp(rng.normal(-0.1, 0.3))
    drift, bands, halo = rng.choice([0.01, 0.04, 0.1]), rng.choice([0, 0, 0, 0.03, 0.1]), rng.choice([0, 0, 0.8])
    quality, pictures = int(rng.uniform(45, 100)), []
    for picture in (now, empty):
        soft = cv2.GaussianBlur(picture, (0, 0), blur * np.exp(rng.normal(0, 0.13)))
        slip = rng.normal(0, rng.choice([0.1, 0.35]), 2) + _noise(rng, (3, 3), TILE_PX, 2) * 0.12
        small = cv2.resize(soft, (TILE_PX, TILE_PX), interpolation=cv2.INTER_AREA)
        xs, ys = (PLACES + (slip.transpose(2, 0, 1) if picture is empty else 0)).astype(np.float32)
        image = cv2.remap(small, xs, ys, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT).astype(np.float32) / 255
        light = _noise(rng, (3, 3), TILE_PX) * drift + rng.normal(0, 0.1) + rng.normal(0, 0.05, 3)
        light = light + _noise(rng, (rng.integers(4, 14), 1), TILE_PX, 3) * bands
        if rng.random() < 0.12:  # somebody's shadow
            light = light - rng.uniform(0.1, 0.5) * np.clip(_noise(rng, (3, 3), TILE_PX) * rng.uniform(2, 25), 0, 1)
        image = cv2.pow(image, np.exp(rng.normal(0, 0.08))) * np.exp(light.astype(np.float32)) * (255 * gain)
        if rng.random() < 0.1:  # glare
            image += np.clip(_noise(rng, (4, 4), TILE_PX) - 0.5, 0, 2) * rng.uniform(10, 60)
        image += halo * (image - cv2.blur(image, (3, 3))) + rng.normal(0, 4)
        image += noise * (_noise(rng, (100, 100), TILE_PX) + 0.6 * _noise(rng, (64, 64), TILE_PX, 3))
        image = np.clip(image, 0, 255).astype(np.uint8)
        if quality < 75:
            image = cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality + 20])[1], 1)
        pictures.append(image)
    return pictures[0], pictures[1]
