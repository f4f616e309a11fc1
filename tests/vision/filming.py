"""Small simulated films, and a tracker to run over them."""

from itertools import chain

from bus.messages import InPlay
from vision.simulated.marking import mark
from vision.simulated.optics import Optics
from vision.simulated.scenes import random_layout
from vision.simulated.videos import FRAMES_PER_S, Film, TrueChange
from vision.tracking.tracker import Tracker


def small_layout(seed=1, **choices):
    usual = {"size_px": (960, 600), "table_mm": (700, 560), "figures": 8, "mounts": ["topper"], "decoys": 8}
    return random_layout(seed, **{**usual, "lean_deg": 6, "pattern": "mottled", "optics": Optics(), **choices})


class Showing:
    def __init__(self, seed=1, layout=None, **choices):
        self.film = Film(layout or small_layout(seed, **choices), seed)
        self.tracker = Tracker(self.film.table)
        self.tracker.expect(InPlay(platforms=self.film.platforms))
        self.events, self.frames = [], 0

    @property
    def t(self):
        return self.frames / FRAMES_PER_S

    @property
    def ids(self):
        return {piece.id for piece in self.tracker.pieces}

    def show(self, *scenes):
        """The events that these scenes bring, as (kind, id)."""
        before = len(self.events)
        for frame in chain(*scenes):
            if self.tracker.wants(self.t):
                self.events += self.tracker.see(frame, self.t)
            self.frames += 1
        return [(event.event, event.piece.id) for event in self.events[before:]]

    def begun(self):
        self.show(self.film.wait(1))
        assert self.ids >= {piece.id for piece in self.film.start if piece.visible == 1}
        return self

    def assert_faultless(self):
        reported = [TrueChange(event.t, event.event, event.piece.id, event.piece.at_mm) for event in self.events]
        marks = mark(reported, self.film.start, self.film.changes)
        assert (marks.missed, marks.false, marks.unread) == ([], [], [])
        return marks
