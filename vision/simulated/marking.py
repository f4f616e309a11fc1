"""Score a tracker's events against the truth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from vision.simulated.scenes import Truth
from vision.simulated.videos import TrueChange

IN_TIME_S = 1.5
NEAR_MM = 5.0


@dataclass
class Marks:
    delays_s: list[tuple[str, float]] = field(default_factory=list)  # of each change that was reported, by kind
    missed: list[TrueChange] = field(default_factory=list)
    false: list[TrueChange] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)  # fully visible from the start, and never reported


def mark(reported: Sequence[TrueChange], start: Sequence[Truth], changes: Sequence[TrueChange]) -> Marks:
    """Score the events. A piece that was there from the start may appear once, at any time, in its true place."""
    marks, left = Marks(), list(reported)

    def take(truth: TrueChange, earliest_s: float, latest_s: float) -> TrueChange | None:
        for event in left:
            is_it = event[1:3] == truth[1:3] and math.dist(event.at_mm, truth.at_mm) < NEAR_MM
            if is_it and earliest_s <= event.t <= latest_s:
                left.remove(event)
                return event
        return None

    for piece in start:
        if not take(TrueChange(0, "appeared", piece.id, piece.at_mm), 0, math.inf) and piece.visible == 1:
            marks.unread.append(piece.id)
    for change in changes:
        if event := take(change, change.t - 0.3, change.t + IN_TIME_S):  # the hand lets go before the arm is out
            marks.delays_s.append((change.event, event.t - change.t))
        else:
            marks.missed.append(change)
    marks.false = left
    return marks
