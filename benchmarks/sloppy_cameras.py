"""The two cameras of the sloppy-hand trial: a model of the detector's faults, and the real detector on renders."""

import math
import random
from collections.abc import Sequence
from itertools import count
from typing import Any

import msgspec
import numpy as np
from msgspec import structs

from benchmarks.sloppy_table import Thing, near
from bus.messages import Miniature
from calibration.table import kit_table
from companion.demo import stage
from engine.core.state import State
from engine.core.sync.blind_spots import is_hidden
from engine.core.sync.cameras import Glimpse, Sight
from engine.core.view import View
from engine.geometry.plane import Point
from engine.service import platforms_of
from vision.photo import to_grey
from vision.scan import scan
from vision.simulated.live import OPTICS, SimulatedTable
from vision.simulated.models import SQUARE, placed
from vision.simulated.optics import Grain
from vision.simulated.sprites import Model
from vision.simulated.studio import Studio
from vision.untagged.follower import Follower
from vision.untagged.scan import EmptyTable

OFF_MM = 3.0
MISSED, MISSED_IN_A_MOB, MISSED_IF_HIDDEN = 0.03, 0.08, 0.9
MISSED_IF_UNROOFED = 0.25  # as in the demo, a building that figures can walk into has its roof off
LOST_BY_A_NEIGHBOUR, NEIGHBOUR_MM = 0.02, 40.0  # a miniature is looked at again when one beside it moves
DIE_TAKEN_FOR_ONE, DIE_MM = 0.25, 16.0
PAINT_SHOWN, COLOUR_NOISE = 0.6, 0.045  # so that colours differ about as much as in the rendered trial
FIGURE_SCORES, DIE_SCORES = (0.55, 1.0, 0.95), (0.4, 0.8, 0.4)  # the lowest, the highest and the commonest


class ModelCamera:
    """Misses miniatures, takes dice for them, deals keys out at random, and misses a swap within one place."""

    def __init__(self, luck: random.Random, state: State[Any], view: View) -> None:
        self._luck, self._state, self._view, self._keys = luck, state, view, count(1)
        width_mm, depth_mm = state.mat.width_mm, state.mat.depth_mm
        self._lens_mm = width_mm / 2, depth_mm / 3, 1.3 * max(width_mm, depth_mm)
        self._places_mm: dict[Thing, Point] = {}
        self._glimpses: dict[Thing, Glimpse] = {}

    def look(self, things: Sequence[Thing]) -> Sight:
        luck, was_mm, now_mm = self._luck, self._places_mm, {thing: thing.at_mm for thing in things}
        changed = [thing for thing in was_mm | now_mm if was_mm.get(thing) != now_mm.get(thing)]
        changed_mm = [places_mm[thing] for thing in changed for places_mm in (was_mm, now_mm) if thing in places_mm]
        gone = [self._glimpses.pop(thing) for thing in changed if thing in self._glimpses]
        luck.shuffle(gone)
        for thing in things:
            is_touched = any(math.dist(thing.at_mm, at_mm) < NEIGHBOUR_MM for at_mm in changed_mm)
            if is_touched and thing not in self._glimpses and self._is_found(thing, things):
                self._glimpses[thing] = self._glimpse(thing, gone)
            elif is_touched and thing not in changed and luck.random() < LOST_BY_A_NEIGHBOUR:
                self._glimpses.pop(thing, None)
        self._places_mm = now_mm
        return Sight(tuple(self._glimpses.values()), "model", lens_mm=self._lens_mm)

    def _is_found(self, thing: Thing, things: Sequence[Thing]) -> bool:
        if thing.kind is None:
            return self._luck.random() < DIE_TAKEN_FOR_ONE
        is_in_a_mob = sum(math.dist(thing.at_mm, other.at_mm) < NEIGHBOUR_MM for other in things) > 3
        missed = MISSED_IN_A_MOB if is_in_a_mob else MISSED
        if is_hidden(self._state, [self._lens_mm], thing.at_mm):
            is_indoors = any(piece.kind == "building" for piece in stage.terrain_at(self._view, thing.at_mm))
            is_unroofed = is_indoors and not stage.floor_mm(self._view, thing.at_mm)
            missed = MISSED_IF_UNROOFED if is_unroofed else MISSED_IF_HIDDEN
        return self._luck.random() > missed

    def _glimpse(self, thing: Thing, gone: list[Glimpse]) -> Glimpse:
        luck, at_mm = self._luck, near(self._luck, thing.at_mm, OFF_MM)
        if stayed := next((old for old in gone if math.dist(old.at_mm, at_mm) <= 0.3 * old.base_mm), None):
            gone.remove(stayed)
            return stayed
        blue, green, red = (
            luck.gauss(PAINT_SHOWN * math.log(value / 128), COLOUR_NOISE) for value in thing.colour_rgb[::-1]
        )
        score = luck.triangular(*(FIGURE_SCORES if thing.kind else DIE_SCORES))
        return Glimpse(gone.pop().key if gone else next(self._keys), at_mm, thing.base_mm, score, (blue, green, red))


class RenderedCamera:
    """Draws the demo's table, and runs the real finder and follower on its pictures. No arm is drawn."""

    def __init__(self, luck: random.Random, state: State[Any], view: View) -> None:
        self._view, table = view, kit_table(state.mat, round(1.3 * max(state.mat.width_mm, state.mat.depth_mm)))
        rig = SimulatedTable(table).rig(stage.scenery(view))
        self._studio, self._grain = Studio(rig), Grain(rig.view.size_px, OPTICS.noise, luck.getrandbits(16))
        picture = self._grain.over(self._studio.picture([]))
        empty = EmptyTable(picture, table, "The empty table", "The table", None)
        self._camera, self._follower, self._t_s = (
            scan(to_grey(picture), table, "The empty table").fix.camera,
            Follower(empty.finder, table),
            0.0,
        )
        self._follower.platforms = platforms_of(state.mat, state.terrain)
        self._numbers: dict[Thing, int] = {}
        self._drawn: list[Point] | None = None

    def look(self, things: Sequence[Thing]) -> Sight:
        if (places_mm := [thing.at_mm for thing in things]) != self._drawn:
            dice = [_die(thing) for thing in things if not thing.kind]
            picture = self._studio.picture([self._miniature(thing) for thing in things if thing.kind], dice)
            for _ in range(6):
                self._t_s += 0.35
                self._follower.see(self._grain.over(picture), self._camera, (), self._t_s)
            self._drawn = places_mm
        x_mm, y_mm, z_mm = map(float, self._camera.position_mm)
        glimpses = msgspec.convert(self._follower.roster.sightings, tuple[Glimpse, ...], from_attributes=True)
        return Sight(glimpses, "simulated", lens_mm=(x_mm, y_mm, z_mm))

    def _miniature(self, thing: Thing) -> Miniature:
        name = f"miniature {self._numbers.setdefault(thing, len(self._numbers))}"
        one = Miniature(name, thing.at_mm, base_mm=thing.base_mm, colour_rgb=thing.colour_rgb)
        return structs.replace(one, floor_mm=stage.floor_mm(self._view, thing.at_mm))


def _die(thing: Thing) -> Model:
    model, turn_deg = Model(0.0), 57 * thing.at_mm[0]
    for height_mm in np.linspace(0, DIE_MM, 9):
        model.face(placed(SQUARE * DIE_MM, thing.at_mm, turn_deg, height_mm), thing.colour_rgb)
    for pip_mm in placed(SQUARE * DIE_MM / 2, thing.at_mm, turn_deg, DIE_MM):
        model.ball(pip_mm, 1.4, (20, 20, 20))
    return model
