"""Find and measure level tags whose ids, and roughly whose places, are known, such as the anchors."""

from collections.abc import Collection

import cv2
import numpy as np

from calibration.camera import Array, Camera
from vision import aruco
from vision.reader import model
from vision.reader.guess import bank_of
from vision.reader.judge import codebook_of, judge
from vision.reader.pixels import SQUARE, Pyramid, apply_homography, cut, frames_of, level_for, level_quads
from vision.reader.settle import Settler

Corners = dict[int, Array]

REACH_SIDES = 1.6  # of the square searched, from where a tag is expected
SLIDE_PX_PER_CELL, DETECT_PX_PER_CELL = 3, 6
MIN_LIKENESS, MAX_MISFIT, SHADOWED_MISFIT = 0.5, 0.35, 0.12
LOOSE = model.LEEWAY.copy()  # the camera is still in doubt, so a tag's shape is free
LOOSE[model.SCALE : model.SHEAR + 1] = 0.2


def find_near(picture: Pyramid, expected: Corners, dictionary_name: str, camera: Camera) -> Corners:
    """Find the tags that lie within about a side of where they are expected, in a uint8 picture."""
    visible = {number: quad for number, quad in expected.items() if _worth_a_look(quad, camera.size_px)}
    slid = {n: q for n, quad in visible.items() if (q := _slide(picture, n, quad, dictionary_name)) is not None}
    found = sharpen(picture, slid, dictionary_name, camera)
    askew = {
        tag.id: tag.corners_px
        for number in visible.keys() - found.keys()
        for tag in _detect_round(picture[0], visible[number], dictionary_name)
        if tag.id == number
    }
    return found | askew | sharpen(picture, askew, dictionary_name, camera)


def recognise(picture: Pyramid, quads_px: Array, ids: Collection[int], dictionary_name: str) -> list[aruco.Tag]:
    """Return the tags among the quads (n, 4, 2) that surely show one of the ids. This needs no camera."""
    codebook = codebook_of(dictionary_name)
    first, second, third, fourth = quads_px.transpose(1, 0, 2)
    axes_px = np.stack([second + third - first - fourth, third + fourth - first - second], 2) / (2 * codebook.cells)
    guesses = bank_of(dictionary_name, tuple(sorted(ids)), False).guess(picture, quads_px.mean(1), axes_px)
    corners_px = guesses.centres_px[:, None] + (SQUARE * codebook.cells) @ guesses.axes_px.mT
    matches = Settler(codebook).settle(picture, guesses.codes, corners_px)
    return [aruco.Tag(match.id, match.corners_px) for match in matches if match.id in ids]


def sharpen(picture: Pyramid, rough: Corners, dictionary_name: str, camera: Camera) -> Corners:
    """Refine corners by fitting the whole face, which blur and glare do not bias. Faces that do not fit are dropped."""
    if not rough:
        return {}
    codebook, codes = codebook_of(dictionary_name), np.array(list(rough)) * 4
    faces, cells = codebook.faces[codes], codebook.cells
    patches = cut(picture, level_quads(camera, np.array(list(rough.values()))), cells, 2.0)
    params, _ = model.fit(patches, faces, model.first_params(patches, cells), 3, leeway=LOOSE)
    patches = cut(picture, model.corners_of(patches, params, cells), cells, 4.0)
    params[:, : model.BLUR] = 0
    params, _ = model.fit(patches, faces, params, 3, leeway=LOOSE)
    corners_px, verdicts = model.corners_of(patches, params, cells), judge(patches, codebook, codes, params)
    good = (verdicts.misfit < MAX_MISFIT) & (verdicts.cell_lead > 0)
    odd = verdicts.misfit > max(SHADOWED_MISFIT, 1.4 * verdicts.misfit.min())
    if odd.any():
        patches, faces = patches[odd], faces[odd]
        params, _ = model.fit(patches, faces, model.with_shadows(patches, faces, params[odd]), 5, leeway=LOOSE)
        corners_px[odd], verdicts = (
            model.corners_of(patches, params, cells),
            judge(patches, codebook, codes[odd], params),
        )
        good[odd] = (verdicts.misfit < MAX_MISFIT) & (verdicts.cell_lead > 0)
    return {number: quad for number, quad, fits in zip(rough, corners_px, good, strict=True) if fits}


def _side_px(quad_px: Array) -> float:
    return float(np.sqrt(cv2.contourArea(quad_px.astype(np.float32))))


def _worth_a_look(quad_px: Array, size_px: tuple[int, int]) -> bool:
    side_px, middle_px = _side_px(quad_px), quad_px.mean(0)
    return 6 < side_px < min(size_px) and bool(((middle_px > -side_px / 2) & (middle_px - side_px / 2 < size_px)).all())


def _slide(picture: Pyramid, number: int, quad_px: Array, dictionary_name: str) -> Array | None:
    """Return the quad, shifted and given quarter turns to where the tag's face correlates best."""
    codebook = codebook_of(dictionary_name)
    frame, half = frames_of(quad_px[None], codebook.cells), round(REACH_SIDES * codebook.cells * SLIDE_PX_PER_CELL)
    line = (np.arange(2 * half) - half + 0.5) / SLIDE_PX_PER_CELL
    x_px, y_px = apply_homography(frame, np.stack(np.meshgrid(line, line)).reshape(2, -1)).astype(np.float32)[0]
    levels = np.full(2 * half, level_for(np.array(_side_px(quad_px) / codebook.cells / SLIDE_PX_PER_CELL)))
    plan = picture.sample(x_px.reshape(2 * half, -1), y_px.reshape(2 * half, -1), levels)
    face = np.pad(np.pad(codebook.faces[number * 4], 1), 1, constant_values=1)
    face = cv2.blur(face.repeat(SLIDE_PX_PER_CELL, 0).repeat(SLIDE_PX_PER_CELL, 1), (3, 3))[1:-1, 1:-1]
    best, found = MIN_LIKENESS, None
    for turns in range(4):
        likeness = cv2.matchTemplate(plan, np.ascontiguousarray(np.rot90(face, turns)), cv2.TM_CCOEFF_NORMED)
        _, peak, _, spot = cv2.minMaxLoc(likeness)
        if peak > best:
            shift = (np.array(spot) + len(face) / 2 - half) / SLIDE_PX_PER_CELL
            best, found = peak, apply_homography(frame, (np.roll(SQUARE, turns, 0) * codebook.cells + shift).T)[0].T
        if best > 0.8:
            break
    return found


def _detect_round(grey: Array, quad_px: Array, dictionary_name: str) -> list[aruco.Tag]:
    side_px = _side_px(quad_px)
    reach_px = np.array([[-1], [1]]) * REACH_SIDES * side_px
    (x0, y0), (x1, y1) = np.clip(quad_px.mean(0) + reach_px, 0, grey.shape[::-1]).astype(int)
    crop = cv2.normalize(grey[y0:y1, x0:x1], None, 0, 255, cv2.NORM_MINMAX)
    tags = aruco.detect(crop, dictionary_name, zoom=DETECT_PX_PER_CELL * codebook_of(dictionary_name).cells / side_px)
    return [aruco.Tag(tag.id, tag.corners_px + np.array([x0, y0])) for tag in tags]
