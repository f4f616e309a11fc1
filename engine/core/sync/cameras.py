"""What each camera sees, and the one picture of the table that they make together."""

import math
from collections.abc import Iterable

from msgspec import Struct

from engine.geometry.plane import Point

Lens = tuple[float, float, float]
Handle = int | str
"""What a miniature goes by: its tag, or with none the name of the figure that it is taken for."""

SILENT_S = 5.0  # a camera reports once a second, so one that is quiet for this long has gone


class Seen(Struct, frozen=True):
    at_mm: Point
    heading_deg: float
    on: str | None = None  # the roof or hill that it stands on


class Glimpse(Struct, frozen=True):
    """Something of a base's size, with no tag. It may be a die."""

    key: int  # the camera's guess at which one it is
    at_mm: Point
    base_mm: float = 25.0
    score: float = 1.0
    colour: tuple[float, float, float] = (0.0, 0.0, 0.0)  # logarithms
    on: str | None = None


class Sight(Struct, frozen=True):
    """Which camera has looked, and what it saw besides tags."""

    untagged: tuple[Glimpse, ...] | None = None  # none while it is not looking for them
    camera: str = ""
    changed_s: float = 0.0
    lens_mm: Lens | None = None


class Cameras:
    """The latest word from each camera. Where two see one miniature, the one that saw the later change is believed."""

    def __init__(self) -> None:
        self._latest: dict[str, tuple[dict[int, Seen], Sight, float]] = {}

    def hear(self, tags: dict[int, Seen], sight: Sight, now_s: float) -> None:
        heard = self._latest | {sight.camera: (tags, sight, now_s)}
        by_change = sorted(heard.items(), key=lambda item: item[1][1].changed_s)
        self._latest = {name: word for name, word in by_change if now_s - word[2] <= SILENT_S}

    @property
    def tags(self) -> dict[int, Seen]:
        return {tag: seen for tags, _, _ in self._latest.values() for tag, seen in tags.items()}

    @property
    def lenses_mm(self) -> tuple[Lens, ...]:
        return tuple(sight.lens_mm for sight in self._looking() if sight.lens_mm)

    @property
    def untagged(self) -> list[Glimpse] | None:
        found: list[Glimpse] = []
        for sight in (looking := self._looking()):
            found += [one for one in sight.untagged or () if not is_among(one, (other.at_mm for other in found))]
        return found if looking else None

    def _looking(self) -> list[Sight]:
        return [sight for _, sight, _ in reversed(self._latest.values()) if sight.untagged is not None]


def is_among(glimpse: Glimpse, places_mm: Iterable[Point]) -> bool:
    return any(math.dist(glimpse.at_mm, at_mm) < glimpse.base_mm / 2 for at_mm in places_mm)
