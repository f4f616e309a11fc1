"""The area that a move can reach: a fan of straight runs from every bend that the move can get to."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from engine.geometry.free.blocks import TOUCH_MM, Bend, Block
from engine.geometry.free.room import Room
from engine.geometry.free.rough import Patch, Rough
from engine.geometry.free.route_search import Search
from engine.geometry.free.visits import Visit
from engine.geometry.plane import HAIR_MM, Floats, Point

RAY_SPACING_MM = 4.0  # at their tips
GATE_SPACING_MM = 12.0
SEAM_MM = 0.1  # fans that meet are joined across this
ASIDE = np.array([-1e-4, 1e-4])  # radians either side of a corner


def reach_area(room: Room, rough: Rough, start_mm: Point, allowance_mm: float) -> BaseGeometry:
    blocks, patches = room.near(*start_mm, allowance_mm), rough.near(*start_mm, allowance_mm)
    bends = list(dict.fromkeys(bend for block in blocks for bend in block.bends))
    gates = [gate for patch in patches for gate in patch.gates(GATE_SPACING_MM)]
    search = Search(room, rough, start_mm, None, allowance_mm)
    search.run(bends + gates)
    corners = bends + [gate for gate in gates if not gate.rail]
    corners = [bend for bend in corners if math.dist(start_mm, (bend.x, bend.y)) < allowance_mm + bend.radius]
    caster = _Caster(blocks, patches, rough.cost, corners)
    fans = [caster.fan(visit, allowance_mm) for visit in search.visits if visit.cost < allowance_mm - SEAM_MM]
    slim = shapely.simplify(np.array(fans, dtype=object), SEAM_MM / 2, preserve_topology=False)
    area = shapely.union_all(shapely.make_valid(slim, method="structure", keep_collapsed=False))
    return area.buffer(SEAM_MM, join_style="bevel").simplify(SEAM_MM / 2, preserve_topology=False)


class _Caster:
    def __init__(self, blocks: list[Block], patches: list[Patch], rough_cost: float, corners: list[Bend]) -> None:
        inset = 2 * TOUCH_MM
        circles = {(x, y, block.radius - inset) for block in blocks for x, y in block.core}
        self._circles = np.array(sorted(circles)).reshape(-1, 3)
        self._faces = np.array([face for block in blocks for face in block.faces(inset)]).reshape(-1, 5)
        self._borders = np.array([(*a, *b) for patch in patches for a, b in patch.edges]).reshape(-1, 4)
        self._corners = np.array([(bend.x, bend.y, side * bend.radius) for bend in corners for side in (1, -1)])
        self._corners = self._corners.reshape(-1, 3)
        self._rough_cost = rough_cost

    def fan(self, visit: Visit, allowance_mm: float) -> BaseGeometry:
        left_mm, spin, bend, onward = allowance_mm - visit.cost, visit.spin, visit.bend, visit.onward()
        if spin:
            first, most = visit.heading, max(min(visit.most_turn, left_mm / abs(spin)), HAIR_MM)
        else:
            first, most = (0.0, math.tau) if onward is None else (onward - math.pi / 2, math.pi)
        turns = self._turns(visit, first, most, left_mm)
        headings = first + math.copysign(1, spin) * turns
        east, north = np.cos(headings), np.sin(headings)
        x, y = bend.x + spin * north, bend.y - spin * east
        knots = [most * step / 4 for step in range(5)]
        budgets = np.maximum(left_mm - np.interp(turns, knots, [visit.arc_cost(knot) for knot in knots]), 0)
        rays = x[:, None], y[:, None], east[:, None], north[:, None]
        runs = self._paid_for(*rays, budgets)
        runs = np.minimum(runs, self._clear_for(*rays, bend, runs.max() + bend.radius))
        tips, roots = np.column_stack([x + runs * east, y + runs * north]), np.column_stack([x, y])
        roots = roots[budgets > 0][::-1] if spin else roots[: int(onward is not None)]
        return shapely.Polygon(np.concatenate([tips, roots]))

    def _turns(self, visit: Visit, first: float, most: float, left_mm: float) -> Floats:
        """Return the turns to fan out at: evenly spread, and just either side of each corner, where a shadow starts."""
        dx, dy, shift = (self._corners - (visit.bend.x, visit.bend.y, visit.spin)).T
        apart = np.maximum(np.hypot(dx, dy), HAIR_MM)
        headings = (np.arctan2(dy, dx) - np.arcsin(np.clip(shift / apart, -1, 1)))[apart < left_mm + abs(shift)]
        grazes = (math.copysign(1, visit.spin) * (headings[:, None] - first) + ASIDE).ravel() % math.tau
        count = 3 + int(most * max(left_mm / RAY_SPACING_MM, 4))
        turns: Floats = np.sort(np.concatenate([np.arange(count + 1) * most / count, grazes[grazes < most]]))
        return turns

    def _clear_for(self, x: Floats, y: Floats, east: Floats, north: Floats, hub: Bend, range_mm: float) -> Floats:
        centre_x, centre_y, radius = self._circles.T
        centre_x, centre_y, radius = self._circles[np.hypot(centre_x - hub.x, centre_y - hub.y) < range_mm + radius].T
        dx, dy = centre_x - x, centre_y - y
        depth, inside = dx * east + dy * north, radius**2 - (dy * east - dx * north) ** 2
        to_circles = np.where((inside > 0) & (depth > 0), depth - np.sqrt(abs(inside)), math.inf)
        face_x, face_y, face_east, face_north, length = self._faces.T
        near = abs((hub.x - face_x) * face_north - (hub.y - face_y) * face_east) < range_mm
        face_x, face_y, face_east, face_north, length = self._faces[near].T
        dx, dy = x - face_x, y - face_y
        closing = np.maximum(north * face_east - east * face_north, 1e-12)
        run, along = (dx * face_north - dy * face_east) / closing, (dx * north - dy * east) / closing
        to_faces = np.where((closing > 1e-12) & (run >= 0) & (along >= 0) & (along <= length), run, math.inf)
        runs: Floats = np.minimum(to_circles.min(1, initial=math.inf), to_faces.min(1, initial=math.inf))
        return np.maximum(runs, 0)

    def _paid_for(self, x: Floats, y: Floats, east: Floats, north: Floats, budgets: Floats) -> Floats:
        if not len(self._borders):
            return budgets
        ax, ay, bx, by = self._borders.T
        a, b = (ay - y) * east - (ax - x) * north, (by - y) * east - (bx - x) * north
        crossed = (a > 0) != (b > 0)
        share = a / np.where(crossed, a - b, 1)
        depths = (ax + share * (bx - ax) - x) * east + (ay + share * (by - ay) - y) * north
        depths = np.sort(np.where(crossed, np.maximum(depths, 0), budgets.max()), axis=1)
        runs, left, last = np.zeros(len(budgets)), budgets, np.zeros(len(budgets))
        for index, depth in enumerate(depths.T[: crossed.sum(1).max()]):  # the going changes at each border
            rate = self._rough_cost if index % 2 else 1.0
            gone = np.clip(depth - last, 0, left / rate)
            runs, left, last = runs + gone, left - gone * rate, depth
        return runs + left
