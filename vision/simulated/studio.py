"""Composite the picture. What never moves is drawn once; after that only what changed is drawn again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from bus.messages import Miniature, Scenery
from calibration.table import TableFile
from vision.simulated import models
from vision.simulated.mats import MatPrint, ground_picture
from vision.simulated.optics import Optics, develop, lighting
from vision.simulated.projector import Beam, SimulatedProjector
from vision.simulated.scenery import scenery_model
from vision.simulated.sprites import Box, Model, Sprite, draw, in_beam
from vision.simulated.view import Image, Viewpoint

SHADOW_DEPTH = 0.6
SAME_LEVEL_MM = 6.0
ARM_ABOVE_MM = 200.0


@dataclass(frozen=True)
class StudioRig:
    """All that stays the same while a game is played."""

    table: TableFile
    view: Viewpoint
    optics: Optics
    lamp_mm: tuple[float, float, float]
    artwork: MatPrint
    flat_things: Sequence[Model]  # anchors, and decoys
    scenery: Sequence[Scenery] = ()
    printing: models.Printing = models.AS_IN_THE_KIT
    projector: SimulatedProjector | None = None


@dataclass
class Layers:
    """Part of the picture, before it is lit."""

    box: Box
    colour: Image
    height_mm: Image
    shade: Image

    def copy(self, box: Box) -> "Layers":
        part = box.within(self.box)
        return Layers(box, self.colour[part].copy(), self.height_mm[part].copy(), self.shade[part].copy())

    def add(self, sprites: Iterable[Sprite]) -> None:
        ordered = sorted(sprites, key=lambda sprite: sprite.top_mm)
        for sprite in ordered:
            self._paint(sprite)
        for sprite in ordered:
            self._darken(sprite)

    def beam_shade(self, sprites: Iterable[Sprite]) -> Image:
        """Return the shadows that sprites, already added, cast in a projector's light."""
        layers = Layers(self.box, self.colour, self.height_mm, np.zeros_like(self.shade))
        for sprite in sprites:
            if sprite.in_beam:
                layers._darken(sprite.in_beam)
        return layers.shade

    def cut_away(self, sprite: Sprite) -> None:
        """Lower whatever would hide the top of this sprite."""
        if box := sprite.box.clip(self.box):
            here_mm, own_mm = self.height_mm[box.within(self.box)], sprite.height_mm[box.within(sprite.box)]
            np.minimum(here_mm, own_mm, out=here_mm, where=own_mm > sprite.top_mm - SAME_LEVEL_MM)

    def _paint(self, sprite: Sprite) -> None:
        if not (box := sprite.box.clip(self.box)):
            return
        here, there = box.within(self.box), box.within(sprite.box)
        in_front = sprite.height_mm[there] >= self.height_mm[here] - 1
        cover = sprite.cover[there] * in_front
        kept = cv2.multiply(self.colour[here], cv2.cvtColor(1 - cover, cv2.COLOR_GRAY2BGR))
        self.colour[here] = cv2.add(kept, sprite.colour[there], kept, in_front.view(np.uint8))
        np.copyto(self.height_mm[here], sprite.height_mm[there], where=cover > 0.5)
        if sprite.top_mm > sprite.floor_mm + SAME_LEVEL_MM:
            self.shade[here] *= 1 - cover

    def _darken(self, sprite: Sprite) -> None:
        if not (box := sprite.shadow_box.clip(self.box)):
            return
        here = box.within(self.box)
        above_mm = self.height_mm[here] - sprite.floor_mm
        lies_under = above_mm < 55 if sprite.top_mm > ARM_ABOVE_MM else np.abs(above_mm) < SAME_LEVEL_MM
        if sprite.top_mm < sprite.floor_mm + SAME_LEVEL_MM:  # a token's shadow must not fall on the token
            lies_under &= above_mm < 0.1
        shadow = sprite.shadow[box.within(sprite.shadow_box)] * lies_under
        np.maximum(self.shade[here], shadow, out=self.shade[here])


class Studio:
    """Renders the table.

    With `blind_spots` off, scenery never hides a tag. That is not physical, but a demo has nobody to peer round.
    """

    def __init__(self, rig: StudioRig, *, blind_spots: bool = True) -> None:
        self.rig, self._blind_spots = rig, blind_spots
        self._whole, self._lamp_mm = Box(0, 0, *rig.view.size_px), np.array(rig.lamp_mm)
        level = np.zeros(self._whole.shape, np.float32)
        self._backdrop = Layers(self._whole, ground_picture(rig.view, rig.artwork), level, level.copy())
        camera_mm = np.array(rig.view.position_mm)
        fixed = [
            *rig.flat_things,
            *(scenery_model(piece, camera_mm, self._lamp_mm) for piece in rig.scenery if piece.outline_mm),
        ]
        self._fixed = [self._sprite(model) for model in fixed]
        self._backdrop.add(self._fixed)
        self._beam, self._exposure = Beam(rig.projector, rig.view) if rig.projector else None, 1.0
        self._gain, self._glare = lighting(rig.view, self._lamp_mm, rig.optics)
        self._miniatures: dict[Miniature, Sprite] = {}
        self._shown: list[Sprite] = []
        self._picture: Image | None = None

    def picture(
        self,
        miniatures: Iterable[Miniature],
        extras: Iterable[Model] = (),
        *,
        screen: Image | None = None,
        t: float = 0.0,
        exposure: float = 1.0,
    ) -> Image:
        """Return the table before noise and compression. Each call gives a new array.

        The rig's projector shows `screen`, a BGR picture of any size, and its colour bands roll with the time `t`.
        """
        self._miniatures = {
            figure: self._miniatures.get(figure)
            or self._sprite(models.miniature_model(figure, self.rig.table, self.rig.printing))
            for figure in miniatures
        }
        before, self._shown = self._shown, [*self._miniatures.values(), *map(self._sprite, extras)]
        relit = self._beam.show(screen, t) if self._beam else []
        if self._picture is None or exposure != self._exposure:
            self._exposure = exposure
            self._picture = self._developed(self._composed(self._whole))
        else:
            reach_px = self.rig.optics.reach_px
            for box in _merged(sprite.reach.grow(reach_px) for sprite in set(before) ^ set(self._shown)):
                self._redraw(box, self._composed)
            if self._beam:
                for box in relit:
                    self._redraw(box.grow(reach_px), self._beam.light)
        return self._picture.copy()

    def visible_share(self, miniature: Miniature) -> float:
        """Return how much of its tag nothing hides, in the last picture."""
        group = models.mount(self.rig.table, miniature.tag)
        if group is None:
            return 0.0
        first, second, _, last = models.tag_corners_mm(miniature, group)
        across, down = (share.reshape(-1, 1) for share in np.meshgrid(*[np.linspace(0, 1, 7)] * 2))
        points_mm = first + across * (second - first) + down * (last - first)
        xs, ys = np.rint(self.rig.view.project(points_mm)).astype(int).T
        framed = (xs >= 0) & (ys >= 0) & (xs < self._whole.right) & (ys < self._whole.bottom)
        if not framed.any():
            return 0.0
        xs, ys = xs[framed], ys[framed]
        box = Box(xs.min(), ys.min(), xs.max() + 1, ys.max() + 1)
        others = self._backdrop.copy(box)
        others.add(sprite for sprite in self._shown if sprite is not self._miniatures[miniature])
        hidden = others.height_mm[ys - box.top, xs - box.left] > points_mm[:, 2].mean() + 0.5
        own = self._miniatures[miniature]
        hidden |= own.height_mm[ys - own.box.top, xs - own.box.left] > points_mm[:, 2].mean() + 0.5
        painted = sorted(self._shown, key=lambda sprite: sprite.top_mm)
        others.height_mm[:] = -np.inf
        others.add(painted[painted.index(own) + 1 :])  # of two tabs at one height, the later lies on top
        hidden |= others.height_mm[ys - box.top, xs - box.left] > points_mm[:, 2].mean() - 0.5
        return float((~hidden).sum() / len(points_mm))

    def _sprite(self, model: Model) -> Sprite:
        sprite, projector = draw(model, self.rig.view, self._lamp_mm), self.rig.projector
        return in_beam(sprite, model, self.rig.view, np.array(projector.lens_mm)) if projector else sprite

    def _redraw(self, box: Box, light_in: Callable[[Box], Image]) -> None:
        assert self._picture is not None
        if box := box.clip(self._whole):
            padded = box.grow(self.rig.optics.reach_px).clip(self._whole)
            self._picture[box.within(self._whole)] = self._developed(light_in(padded))[box.within(padded)]

    def _developed(self, light: Image) -> Image:
        light *= np.float32(self._exposure)
        return develop(light, self.rig.optics)

    def _composed(self, box: Box) -> Image:
        """Return the linear light in part of the picture."""
        layers, part = self._backdrop.copy(box), box.within(self._whole)
        if not self._blind_spots:
            for figure, sprite in self._miniatures.items():
                if figure.tag is not None:
                    layers.cut_away(sprite)
        layers.add(self._shown)
        gain = self._gain[part] * (1 - SHADOW_DEPTH * layers.shade)
        light = cv2.multiply(layers.colour, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR))
        if self.rig.optics.glare:
            light += cv2.cvtColor(self._glare[part] * (1 - layers.shade), cv2.COLOR_GRAY2BGR)
        if self._beam is None:
            return light
        self._beam.fall_on(box, light, layers.colour, layers.height_mm, layers.beam_shade(self._fixed + self._shown))
        return self._beam.light(box)


def _merged(boxes: Iterable[Box]) -> list[Box]:
    """Return the boxes, with those that overlap joined."""
    merged: list[Box] = []
    for box in boxes:
        for other in [other for other in merged if other.clip(box)]:
            merged.remove(other)
            box = box.join(other)
        merged.append(box)
    return merged


def anchor_models(table: TableFile, rng: np.random.Generator, error_mm: float = 0.4) -> list[Model]:
    """Return the anchors as a careful person tapes them down: about half a millimetre and half a degree off."""
    papers = []
    for anchor in table.anchors:
        x_mm, y_mm, turn_deg = rng.normal(0, error_mm, 3)
        at_mm = (anchor.at_mm[0] + x_mm, anchor.at_mm[1] + y_mm)
        corners_mm = models.placed(models.SQUARE * anchor.size_mm, at_mm, 90 + turn_deg)
        papers.append(models.paper_tag(table, anchor.id, corners_mm))
    return papers
