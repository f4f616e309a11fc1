"""Track a recording as fast as it can be decoded."""

from collections.abc import Iterator

from vision.sources.files import Video
from vision.tracking.roster import PieceEvent
from vision.tracking.tracker import BUSY_INTERVAL_S, Tracker

LAST_FRAME_HELD_S = 1.0


def track_video(video: Video, tracker: Tracker) -> Iterator[list[PieceEvent]]:
    """Yield the events of each frame. The last is held for a moment, so that a change at the very end settles."""
    picture = None
    while video.grab():
        if tracker.wants(video.t) and (newer := video.retrieve()) is not None:
            picture = newer
            yield tracker.see(picture, video.t)
        else:
            yield []
    t = video.t
    while picture is not None and tracker.busy and t < video.t + LAST_FRAME_HELD_S:
        t += BUSY_INTERVAL_S
        yield [event._replace(t=video.t) for event in tracker.see(picture, t)]
