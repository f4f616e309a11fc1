"""Seeded videos of a few turns, with the changes that a tracker should report and much that it should not."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import cv2
import numpy as np
from msgspec import structs

from bus.messages import Light, Miniature, Point
from vision.projector.drawing import screen_picture
from vision.simulated import models
from vision.simulated.optics import Grain
from vision.simulated.scenes import SceneLayout, has_room, truth_of
from vision.simulated.sprites import Model, Rgb
from vision.simulated.studio import Studio
from vision.simulated.view import Image

FRAMES_PER_S = 15
PAUSE_S = 1.7
LIFT_MM = 25.0
EXPOSURE_STEP = 0.2  # the share of its error that an automatic exposure mends in a frame
TURNS = ("move", "hover", "nudge", "casualty", "newcomer", "knock", "carry", "dim", "swap", "shake", "blur", "charge")
SKINS: tuple[Rgb, ...] = ((226, 184, 158), (204, 152, 116), (150, 104, 76), (96, 66, 50))


class TrueChange(NamedTuple):
    t: float  # when the arm had gone
    event: Literal["appeared", "moved", "missing"]
    id: int
    at_mm: Point


class Film:
    """Each public method is something that happens at the table. It gives its frames, and notes what changed."""

    def __init__(self, layout: SceneLayout, seed: int = 0, *, bare: bool = False) -> None:
        """In a `bare` film no figure wears its tag, whose id then only says who is who."""
        self._bare = bare
        self.table, self.platforms = layout.rig.table, layout.platforms
        self.miniatures = {one.tag: one for one in layout.miniatures if one.tag is not None}
        self.changes: list[TrueChange] = []
        self.t = 0.0
        self._rng, self._studio = np.random.default_rng(seed), Studio(layout.rig)
        self._grain = Grain(layout.rig.view.size_px, layout.rig.optics.noise, seed)
        self._brightness = 1.0
        self._usual_level, self._exposure = self._studio.picture(layout.miniatures)[::16, ::16].mean(), 1.0
        self.light = Light()  # what the rig's projector was last told
        self._screens: list[tuple[float, Image | None]] = [(0.0, None)]  # from when each shows
        self.start = truth_of(self._studio, layout.miniatures, layout.platforms)
        self._skin = SKINS[self._rng.integers(len(SKINS))]
        red, green, blue = self._rng.uniform(25, 210, 3)
        self._sleeve: Rgb = (red, green, blue)
        self._resting: list[Model] = []

    def play(self, turns: Sequence[str] = TURNS) -> Iterator[Image]:
        yield from self.wait(PAUSE_S)
        for turn in turns:
            yield from getattr(self, turn)()
            yield from self.wait(PAUSE_S)

    def save(self, path: Path, turns: Sequence[str] = TURNS) -> None:
        """Save it as an AVI of JPEGs, which is what a webcam sends."""
        mjpg = cv2.VideoWriter.fourcc(*"MJPG")
        writer = cv2.VideoWriter(str(path), cv2.CAP_OPENCV_MJPEG, mjpg, FRAMES_PER_S, self._studio.rig.view.size_px)
        writer.set(cv2.VIDEOWRITER_PROP_QUALITY, self._studio.rig.optics.jpeg_quality)
        for frame in self.play(turns):
            writer.write(frame)
        writer.release()

    def empty_picture(self) -> Image:
        return self._grain.over(self._studio.picture(one for one in self.miniatures.values() if not self._is_bare(one)))

    def show(self, light: Light, lag_s: float = 0.5) -> None:
        self.light = light
        self._screens.append((self.t + lag_s, screen_picture(light)))

    def wait(self, seconds: float) -> Iterator[Image]:
        for _ in range(round(seconds * FRAMES_PER_S)):
            yield self._frame(self._picture())

    def move(self, reach_mm: tuple[float, float] = (40, 200), hold_s: float = 0.0) -> Iterator[Image]:
        figure = self._in_plain_view()
        yield from self.put(figure, self.free_place(figure, reach_mm), hold_s)

    def nudge(self) -> Iterator[Image]:
        yield from self.move((6, 12))

    def charge(self) -> Iterator[Image]:
        """Move a figure into base contact with another."""
        figure = self._in_plain_view()
        yield from self.put(figure, self.free_place(figure, (25.5, 30), self._in_plain_view(like=figure).at_mm))

    def carry(self) -> Iterator[Image]:
        """Hold a figure in the air with its tag in full view, as a player does while thinking."""
        yield from self.move((120, 300), hold_s=2.5)

    def put(self, figure: Miniature, to: Miniature, hold_s: float = 0.0) -> Iterator[Image]:
        assert figure.tag is not None
        side_deg = models.nearest_side_deg(self.table.table, to.at_mm)
        yield from self._sweep(figure.at_mm, side_deg, inward=True)
        for share in [0.0, 0.2, 0.4, *[0.5] * round(hold_s * FRAMES_PER_S), 0.6, 0.8, 1.0]:
            x_mm, y_mm = np.array(figure.at_mm) * (1 - share) + np.array(to.at_mm) * share
            self.miniatures[figure.tag] = structs.replace(to, at_mm=(x_mm, y_mm), floor_mm=to.floor_mm + LIFT_MM)
            yield self._frame(self._picture(self._arm((x_mm, y_mm), side_deg, 32)))
        self.miniatures[figure.tag] = to
        yield from self._sweep(to.at_mm, side_deg, inward=False)
        self.changes.append(TrueChange(self.t, "moved", figure.tag, to.at_mm))

    def swap(self) -> Iterator[Image]:
        first = self._in_plain_view()
        second = self._in_plain_view(like=first)
        side_deg = models.nearest_side_deg(self.table.table, first.at_mm)
        yield from self._sweep(first.at_mm, side_deg, inward=True)
        pairs = [(a.tag, b) for a, b in ((first, second), (second, first)) if a.tag is not None]
        self.miniatures |= {tag: structs.replace(place, tag=tag) for tag, place in pairs}
        yield from self._sweep(second.at_mm, side_deg, inward=False)
        self.changes += [TrueChange(self.t, "moved", tag, place.at_mm) for tag, place in pairs]

    def hover(self, seconds: float = 3.0) -> Iterator[Image]:
        at_mm = self._in_plain_view().at_mm
        side_deg = models.nearest_side_deg(self.table.table, at_mm)
        yield from self._sweep(at_mm, side_deg, inward=True)
        self._resting.append(self._arm(at_mm, side_deg, -50))
        yield from self.wait(seconds)
        self._resting.pop()
        yield from self._sweep(at_mm, side_deg, inward=False)

    def lean(self, at_mm: Point | None = None, side_deg: float = 175.0) -> Iterator[Image]:
        """Rest an arm on the table and leave it there, until this is called with no place."""
        self._resting = [self._arm(at_mm, side_deg, -50)] if at_mm else []
        yield from self.wait(0.2)

    def casualty(self) -> Iterator[Image]:
        figure = self._in_plain_view()
        assert figure.tag is not None
        side_deg = models.nearest_side_deg(self.table.table, figure.at_mm)
        yield from self._sweep(figure.at_mm, side_deg, inward=True)
        del self.miniatures[figure.tag]
        yield from self._sweep(figure.at_mm, side_deg, inward=False)
        self.changes.append(TrueChange(self.t, "missing", figure.tag, figure.at_mm))

    def newcomer(self) -> Iterator[Image]:
        taken = {*self.miniatures, *(change.id for change in self.changes)}
        tag = int(self._rng.choice([number for number in self.table.tags[0].numbers if number not in taken]))
        figure = self.free_place(structs.replace(self._in_plain_view(), tag=tag, name="newcomer"), (60, 400))
        side_deg = models.nearest_side_deg(self.table.table, figure.at_mm)
        yield from self._sweep(figure.at_mm, side_deg, inward=True)
        self.miniatures[tag] = figure
        yield from self._sweep(figure.at_mm, side_deg, inward=False)
        self.changes.append(TrueChange(self.t, "appeared", tag, figure.at_mm))

    def shift_terrain(self, tag: int, by_mm: Point = (0, 0), turn_deg: float = 0.0) -> Iterator[Image]:
        """Slide a tagged piece of terrain, and turn it about its tag."""
        paper, rig = self.miniatures[tag], self._studio.rig
        to_mm = (paper.at_mm[0] + by_mm[0], paper.at_mm[1] + by_mm[1])
        old = min(rig.scenery, key=lambda piece: math.dist(np.mean(piece.outline_mm, 0), paper.at_mm))
        corners_mm = models.placed(np.array(old.outline_mm) - paper.at_mm, to_mm, turn_deg)
        new = structs.replace(old, outline_mm=tuple((x, y) for x, y, _ in corners_mm.tolist()))
        side_deg = models.nearest_side_deg(self.table.table, paper.at_mm)
        yield from self._sweep(paper.at_mm, side_deg, inward=True)
        self._studio = Studio(replace(rig, scenery=[new if piece is old else piece for piece in rig.scenery]))
        self.miniatures[tag] = structs.replace(paper, at_mm=to_mm, heading_deg=paper.heading_deg + turn_deg)
        yield from self._sweep(paper.at_mm, side_deg, inward=False)

    def knock(self, by_mm: float | None = None) -> Iterator[Image]:
        """Swing the camera, so that it comes to rest aimed elsewhere."""
        rig, turn = self._studio.rig, self._rng.uniform(0, 2 * math.pi)
        by_mm = by_mm or self._rng.uniform(3, 25)
        aim_mm = (rig.view.aim_mm[0] + by_mm * math.cos(turn), rig.view.aim_mm[1] + by_mm * math.sin(turn))
        x_mm, y_mm, z_mm = rig.view.position_mm + self._rng.normal(0, by_mm / 4, 3)
        view = replace(rig.view, aim_mm=aim_mm, position_mm=(x_mm, y_mm, z_mm), roll_deg=rig.view.roll_deg + by_mm / 30)
        self._studio = Studio(replace(rig, view=view))
        yield from self.shake(0.4, 5.0)

    def shake(self, seconds: float = 1.0, by_px: float = 0.8) -> Iterator[Image]:
        picture = self._picture()
        for _ in range(round(seconds * FRAMES_PER_S)):
            shift = np.column_stack([np.eye(2), self._rng.normal(0, by_px, 2)])
            yield self._frame(cv2.warpAffine(picture, shift, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE))

    def blur(self, seconds: float = 1.5) -> Iterator[Image]:
        """Let the autofocus hunt."""
        picture = self._picture()
        for share in np.sin(np.linspace(0.1, 3.0, round(seconds * FRAMES_PER_S))):
            yield self._frame(cv2.GaussianBlur(picture, (0, 0), share * len(picture) / 400))

    def dim(self, light: float = 0.5) -> Iterator[Image]:
        self._brightness *= light ** (1 / 2.2)
        yield from self.wait(0.1)

    def _picture(self, *arms: Model) -> Image:
        worn = (structs.replace(one, tag=None) if self._is_bare(one) else one for one in self.miniatures.values())
        while self._screens[1:] and self._screens[1][0] <= self.t:
            del self._screens[0]
        return self._studio.picture(worn, [*self._resting, *arms], screen=self._screens[0][1], t=self.t)

    def _is_bare(self, one: Miniature) -> bool:
        group = models.mount(self.table, one.tag)
        return self._bare and group is not None and group.mount != "terrain"

    def _frame(self, picture: Image) -> Image:
        """Make a frame whose exposure wanders a little, as an automatic one does, and answers a projector."""
        self.t += 1 / FRAMES_PER_S
        if self._studio.rig.projector:
            self._exposure += EXPOSURE_STEP * (self._usual_level / picture[::16, ::16].mean() - self._exposure)
        gain = self._brightness * self._exposure * (1 + 0.02 * math.sin(self.t * 3))
        return self._grain.over(cv2.convertScaleAbs(picture, alpha=gain))

    def _arm(self, at_mm: Point, side_deg: float, short_mm: float) -> Model:
        x_mm, y_mm, _ = models.placed(np.array([[short_mm, 0]]), at_mm, side_deg)[0]
        length_mm = max(self.table.table.width_mm, self.table.table.depth_mm) + 400
        return models.arm_model((x_mm, y_mm), side_deg, length_mm, self._skin, self._sleeve)

    def _sweep(self, at_mm: Point, side_deg: float, *, inward: bool) -> Iterator[Image]:
        for short_mm in (420, 220, 70, -20)[:: 1 if inward else -1]:
            yield self._frame(self._picture(self._arm(at_mm, side_deg, short_mm)))

    def free_place(self, figure: Miniature, reach_mm: tuple[float, float], round_mm: Point | None = None) -> Miniature:
        """Return the figure on open ground with its tag in view, that far from where it is or from `round_mm`."""
        others = [other for other in self.miniatures.values() if other.tag != figure.tag]
        for _ in range(500):
            step_mm = np.array([[self._rng.uniform(*reach_mm), 0]])
            x_mm, y_mm, _ = models.placed(step_mm, round_mm or figure.at_mm, self._rng.uniform(0, 360))[0].tolist()
            moved = structs.replace(figure, at_mm=(x_mm, y_mm), floor_mm=0.0)
            if has_room(self._studio.rig, others, moved) and self._shows(moved):
                return moved
        raise ValueError("No free place is within reach. Use fewer figures.")

    def _shows(self, figure: Miniature) -> bool:
        assert figure.tag is not None
        self._studio.picture((self.miniatures | {figure.tag: figure}).values(), self._resting)  # in the film's order
        return self._studio.visible_share(figure) == 1

    def _in_plain_view(self, like: Miniature | None = None) -> Miniature:
        """Return a figure whose tag shows. With `like`, another one of that mount."""
        figures = list(self.miniatures.values())
        for index in map(int, self._rng.permutation(len(figures))):
            figure, group = figures[index], models.mount(self.table, figures[index].tag)
            if group is None or group.mount == "terrain" or figure == like:
                continue
            if (not like or group == models.mount(self.table, like.tag)) and self._shows(figure):
                return figure
        raise ValueError("No figure is in plain view.")
