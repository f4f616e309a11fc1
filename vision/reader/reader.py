"""From a picture and a solved camera to the pieces on the table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from bus.messages import Platform
from calibration.camera import Array, Camera
from calibration.table import TableFile
from vision.reader import model
from vision.reader.guess import Bank
from vision.reader.judge import judge, turned_faces
from vision.reader.pixels import SQUARE, Pyramid, cut
from vision.reader.search import Box, Plan

DEBUG: dict = {}


@dataclass(frozen=True)
class Read:
    id: int
    at_mm: tuple[float, float]  # the base's centre
    heading_deg: float
    score: float  # from 0 to 1
    corners_px: Array = field(compare=False)  # (4, 2), clockwise from the tag's top left
    on: str | None = None  # the platform that it stands on
    height_mm: float = 0.0
    scale: float = 1.0


class Reader:
    def __init__(self, table: TableFile, camera: Camera) -> None:
        self.table, self.camera = table, camera
        self.faces = turned_faces(table.table.dictionary)
        self.cells = self.faces.shape[1] + 2
        self.groups = {n: g for g in table.tags for n in g.numbers}
        self.plans = {}

    def read(self, grey, *, regions_px=None, ids=None, platforms=()):
        picture = Pyramid(grey)
        H = self.camera.position_mm[2]
        sides = {n: g.size_mm * H / (H - g.height_mm) for n, g in self.groups.items() if ids is None or n in ids}
        todo = sorted(sides, key=sides.get)
        quads, codes, like = [], [], []
        DEBUG["cand"] = []
        while todo:
            part = [n for n in todo if sides[n] < sides[todo[0]] * 1.12]
            todo = todo[len(part) :]
            side = (sides[part[0]] * sides[part[-1]]) ** 0.5
            m = self.table.table
            if tuple(part) not in self.plans:
                self.plans[tuple(part)] = (
                    Plan(self.camera, (-110, -110, m.width_mm + 110, m.depth_mm + 110), side, self.cells),
                    Bank(self.faces, (np.array(part)[:, None] * 4 + np.arange(4)).ravel()),
                )
            plan, bank = self.plans[tuple(part)]
            at, angle = plan.candidates(picture, regions_px)
            if not len(at):
                continue
            c, s = np.cos(angle), np.sin(angle)
            axes = self.camera.stretch(at) @ np.stack([c, s, s, -c], 1).reshape(-1, 2, 2) * side / self.cells
            DEBUG["cand"].append(self.camera.project_at(at))
            g = bank.guess(picture, self.camera.project_at(at), axes)
            k = np.array([sides[n // 4] / side for n in g.codes])
            quads.append(g.centres_px[:, None] + (SQUARE * self.cells) @ g.axes_px.mT * k[:, None, None])
            codes.append(g.codes)
            like.append(g.likeness)
        if not codes or not len(np.concatenate(codes)):
            return []
        quads, codes, like = np.concatenate(quads), np.concatenate(codes), np.concatenate(like)
        return self._settle(picture, quads, codes, like)

    def _settle(self, picture, quads, codes, like):
        patches = cut(picture, quads, self.cells)
        looks = model.fit(patches, self.faces[codes], model.first_looks(len(codes)), 4)
        v = judge(patches, self.faces, codes, looks)
        codes = np.where(v.lead < 0, v.rival, codes)
        looks = model.fit(patches, self.faces[codes], looks, 3)
        v = judge(patches, self.faces, codes, looks)
        quads = model.corners_of(patches, looks, self.cells)
        reads = {}
        DEBUG["all"] = []
        for i in np.argsort(v.misfit):
            n, turn = divmod(int(codes[i]), 4)
            if n not in self.groups:
                continue
            g = self.groups[n]
            q = np.roll(quads[i], turn, 0)
            mm = self.camera.lift(q, g.height_mm)
            up, right = mm[0] + mm[1] - mm[2] - mm[3], mm[1] + mm[2] - mm[0] - mm[3]
            scale = np.sqrt(abs(up[0] * right[1] - up[1] * right[0])) / 2 / g.size_mm
            d = up + (-right[1], right[0])
            d /= np.linalg.norm(d)
            at = mm.mean(0) + d * g.ahead_mm
            r = Read(
                n,
                tuple(at.tolist()),
                float(np.degrees(np.arctan2(d[1], d[0])) % 360),
                float(1 - v.misfit[i]),
                q,
                None,
                g.height_mm,
                float(scale),
            )
            DEBUG["all"].append((r, like[i], v.misfit[i], v.lead[i], v.cell_lead[i], looks[i], patches.white[i]))
            if (
                n not in reads
                and v.misfit[i] < 0.3
                and v.lead[i] > 15
                and v.cell_lead[i] > -3
                and abs(scale - 1) < 0.06
            ):
                reads[n] = r
        return list(reads.values())

    def verify(self, grey, reads):
        if not reads:
            return []
        got = self._settle(
            Pyramid(grey),
            np.array([r.corners_px for r in reads]),
            np.array([r.id * 4 for r in reads]),
            np.ones(len(reads)),
        )
        by_id = {r.id: r for r in got}
        return [by_id.get(r.id) for r in reads]
