"""Photos as a player takes them: from wherever they stand, at a slant."""

from dataclasses import replace

import cv2
import numpy as np

from vision.simulated.optics import Grain
from vision.simulated.studio import Studio
from vision.simulated.view import hang_camera


def snapshot(layout, seed, size_px=(1600, 1200), turn_deg=None):
    rng, table = np.random.default_rng(seed), layout.rig.table
    height_mm = max(table.table.width_mm, table.table.depth_mm) * rng.uniform(0.85, 1.2)
    view = hang_camera(table, size_px, height_mm, rng.uniform(5, 35), rng.uniform(0, 360))
    turn_deg = rng.choice([0, 180]) + rng.normal(0, 8) if turn_deg is None else turn_deg
    rig = replace(layout.rig, view=replace(view, roll_deg=turn_deg).framing(table, rng.uniform(0.88, 0.98)))
    return Grain(size_px, rig.optics.noise, seed).over(Studio(rig).picture(layout.miniatures))


def smeared(picture, length_px, way_deg=0):
    streak = np.zeros((41, 41), np.float32)
    streak[20, 20 - length_px // 2 :][:length_px] = 1
    streak = cv2.warpAffine(streak, cv2.getRotationMatrix2D((20, 20), way_deg, 1), streak.shape)
    return cv2.filter2D(picture, -1, streak / streak.sum())
