"""Find arms in a plan view: new things as thick as a wrist that reach in from outside."""

import cv2
import numpy as np

from calibration.camera import Array
from vision.untagged.plan import Plan

WRIST_MM = 36.0


def reaching_in(changed: Array, plan: Plan) -> Array:
    """Mark each thick change that comes near the plan's edge, and a finger's length round it."""
    wrist = np.ones((round(WRIST_MM / plan.mm_per_px) | 1,) * 2, np.uint8)
    closed = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    thick = cv2.erode(closed, wrist, borderValue=(0,))
    if not thick.any():
        return thick.view(bool)
    _, labels = cv2.connectedComponents(cv2.dilate(thick, wrist, iterations=2))
    at_edge = np.unique(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))
    return np.isin(labels, at_edge[at_edge > 0])
