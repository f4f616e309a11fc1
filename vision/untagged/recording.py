"""Follow tagged and untagged miniatures through a recording, as fast as it can be decoded."""

from collections.abc import Iterator

from calibration.camera import Array
from vision.sources.files import Video
from vision.tracking.recording import LAST_FRAME_HELD_S
from vision.tracking.roster import PieceEvent
from vision.tracking.tracker import Tracker
from vision.untagged.follower import LOOK_EVERY_S, Follower
from vision.untagged.roster import UntaggedEvent
from vision.untagged.scan import EmptyTable


def follow_frame(picture: Array, tracker: Tracker, follower: Follower, t: float) -> list[PieceEvent | UntaggedEvent]:
    events: list[PieceEvent | UntaggedEvent] = [*tracker.see(picture, t)] if tracker.wants(t) else []
    if tracker.settled and tracker.pose.steady and (fix := tracker.pose.fix):
        events += follower.see(tracker.pose.upright(picture), fix.camera, tracker.reads, t)
    return events


def follow_video(video: Video, empty: EmptyTable, tracker: Tracker) -> Iterator[list[PieceEvent | UntaggedEvent]]:
    """Yield each frame's events."""
    follower, tracker.pose.pattern = Follower(empty.finder, empty.table), empty.finder.pattern
    tracker.may_be_tagless = True
    picture, looked_at = None, -LOOK_EVERY_S
    while video.grab():
        if video.t - looked_at >= LOOK_EVERY_S and (newer := video.retrieve()) is not None:
            picture, looked_at = newer, video.t
            yield follow_frame(picture, tracker, follower, video.t)
        else:
            yield []
    t = video.t
    while picture is not None and t < video.t + LAST_FRAME_HELD_S:
        t += LOOK_EVERY_S
        yield [event._replace(t=video.t) for event in follow_frame(picture, tracker, follower, t)]
