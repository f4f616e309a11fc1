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


def follow_video(video: Video, empty: EmptyTable, tracker: Tracker) -> Iterator[list[PieceEvent | UntaggedEvent]]:
    """Yield each frame's events."""
    follower, pose = Follower(empty.finder, empty.table), tracker.pose
    pose.pattern = empty.finder.pattern

    def look(picture: Array, t: float) -> list[PieceEvent | UntaggedEvent]:
        events: list[PieceEvent | UntaggedEvent] = [*tracker.see(picture, t)] if tracker.wants(t) else []
        if tracker.settled and pose.steady and pose.fix:
            events += follower.see(pose.upright(picture), pose.fix.camera, tracker.reads, t)
        return events

    picture, looked_at = None, -LOOK_EVERY_S
    while video.grab():
        if video.t - looked_at >= LOOK_EVERY_S and (newer := video.retrieve()) is not None:
            picture, looked_at = newer, video.t
            yield look(picture, video.t)
        else:
            yield []
    t = video.t
    while picture is not None and t < video.t + LAST_FRAME_HELD_S:
        t += LOOK_EVERY_S
        yield [event._replace(t=video.t) for event in look(picture, t)]
