"""Keep track of the things on a watched table that look like tags but give no piece."""

from collections.abc import Sequence
from dataclasses import dataclass

from calibration.camera import Array
from vision.reader import Read, Refusal
from vision.reader.refusals import overlaps
from vision.tracking.changes import ChangeDetector


@dataclass(frozen=True)
class RefusedTag:
    refusal: Refusal
    put_down: bool  # it came after the watching began, so it is not in the mat's print
    times: int  # it has been refused this often in a row


class RefusedTags:
    def __init__(self, changes: ChangeDetector, since: float) -> None:
        self._changes, self._since = changes, since
        self._tags: list[RefusedTag] = []

    def update(self, cells: Array, refusals: Sequence[Refusal]) -> None:
        """Replace what is known of the cells that have just been read."""
        changes, before = self._changes, self._tags
        self._tags = [tag for tag in before if not cells[changes.cell(tag.refusal.corners_px)]]
        for refusal in refusals:
            cell = changes.cell(refusal.corners_px)
            if cells[cell] and not _is_on(refusal, [tag.refusal.corners_px for tag in self._tags]):
                earlier = [tag for tag in before if _is_on(refusal, [tag.refusal.corners_px])]
                put_down = bool(changes.foreground[cell] or changes.changed_at[cell] > self._since)
                put_down = earlier[0].put_down if earlier else put_down
                self._tags.append(RefusedTag(refusal, put_down, earlier[0].times + 1 if earlier else 1))

    def confirmed(self, known: Sequence[Read]) -> list[RefusedTag]:
        """Return the tags that were refused twice, and are not a known piece that reads badly for the moment."""
        known_px = [read.corners_px for read in known]
        return [tag for tag in self._tags if tag.times > 1 and not _is_on(tag.refusal, known_px)]


def _is_on(refusal: Refusal, quads_px: Sequence[Array]) -> bool:
    return bool(overlaps(refusal.corners_px[None], quads_px)[0])
