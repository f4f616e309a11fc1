"""The real vision process, on a bus of its own."""

import math
import subprocess
import sys
from contextlib import contextmanager

from bus.child import briefing_line
from bus.hub import Hub
from bus.link import Link
from bus.messages import CameraHealth, Hello, Overhead, Preview, Sightings, Watch
from calibration.table import kit_table
from storage.shapes import Mat
from storage.writing import as_toml
from tests.vision.phone import until

TABLE = as_toml(kit_table(Mat(762, 762, 25.4), 990))


class Vision:
    def __init__(self, link):
        self.send, self._link, self.heard = link.send, link, []

    def hear(self, kind, condition=lambda _: True):
        def arrived():
            news = self._link.receive(0.05)
            self.heard += news
            return next((message for message in news if isinstance(message, kind) and condition(message)), None)

        return until(arrived)

    def watch(self, camera, table=TABLE):
        self.send(Watch("none", ""))
        self.hear(CameraHealth, lambda health: health.state == "off")
        self.heard.clear()
        self.send(Watch(camera, table))

    def see(self, places_mm):
        def matches(sightings):
            found_mm = {piece.id: piece.at_mm for piece in sightings.pieces}
            return found_mm.keys() == places_mm.keys() and all(
                math.dist(found_mm[n], places_mm[n]) < 2 for n in found_mm
            )

        return self.hear(Sightings, matches)


@contextmanager
def running_vision(**settings):
    with Hub() as hub, Link(hub.address, [Hello, Sightings, Preview, Overhead, CameraHealth]) as link:
        with subprocess.Popen([sys.executable, "-m", "vision.service"], stdin=subprocess.PIPE) as process:
            process.stdin.write(briefing_line(hub.address, settings))
            process.stdin.flush()
            vision = Vision(link)
            assert vision.hear(Hello).process == "vision"
            yield vision
        assert process.returncode == 0
