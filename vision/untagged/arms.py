"""Find arms in a plan view: new things as thick as a wrist that reach in from outside."""

import cv2
import numpy as np

from calibration.camera import Array
from vision.untagged.plan import Plan

WRIST_MM = 36.0


def reaching_in(changed: Array, plan: Plan) -> Array:
    """Mark each change that is thick somewhere and comes near the plan's edge, and a margin round it."""
    wrist = np.ones((round(WRIST_MM / plan.mm_per_px) | 1,) * 2, np.uint8)
    closed = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    thick = cv2.erode(closed, wrist, borderValue=(0,))
    if not thick.any():
        return thick.view(bool)
    # Skin may vanish against a wooden table, so the thick part is grown to bridge a gap.
    _, labels = cv2.connectedComponents(cv2.max(closed, cv2.dilate(thick, wrist, iterations=2)))
    at_edge = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.isin(labels, np.intersect1d(at_edge, labels[thick > 0]))
