"""Build the camera's status for the players: its state, and advice on what to change."""

from msgspec import structs

from bus.messages import CameraHealth
from vision.cautions import refused_tags, smallest_tag_px, stretched, too_few_pixels, unreadable_tags
from vision.tracking.checkup import FOR_CAMERA, Checkup, anchor_states, anchors_are, with_size
from vision.tracking.tracker import Tracker

UNSEEN_S = 8.0  # an arm over an anchor is no news
FLICKER_S = 2.0  # nor does it take the anchor's green away at once
SLOW_FRAMES_PER_S = 7.0
SLOW = (
    "The camera is slow, so moves show late. Give a webcam more light, or a USB port of its own. "
    "For a network camera, use its video stream, a smaller picture or a better connection."
)
BLOCKED = "The camera has moved or is blocked, so moves are paused. Let it see the mat and the anchors again."
MAT_LOST = (
    "The camera has moved or is blocked, so moves are paused. Let it see the mat, or tap the mat's corners again."
)


def picture_health(
    tracker: Tracker, size_px: tuple[int, int], frames_per_s: float | None, t: float, checkup: Checkup | None = None
) -> CameraHealth:
    """Return the camera's status. `frames_per_s` is None for a source that is not a camera."""
    pose, checkup = tracker.pose, checkup or Checkup()
    rate = round(frames_per_s, 1 if frames_per_s < 1 else 0) if frames_per_s else 0.0
    advice = [*(FOR_CAMERA[fault] for fault in checkup.faults), *filter(None, [checkup.aim])]
    slow = [SLOW] if frames_per_s and frames_per_s < SLOW_FRAMES_PER_S else []
    if tracker.table.by_corners:  # the advice on anchors and the size of tags is not for these players
        if pose.steady:
            return CameraHealth("watching", "Watching the table.", (*advice, *slow), size_px, rate)
        message = pose.misprint or (MAT_LOST if pose.needs_corners else "The camera has moved. Finding the mat again.")
        return CameraHealth("searching", message, (*advice, *slow), size_px, rate, needs_corners=pose.needs_corners)
    if pose.fix is None or not pose.steady:
        anchors = anchor_states(tracker.table, checkup.seen, ())
        message = BLOCKED if pose.fix else pose.misprint or _searching(len(checkup.seen), len(anchors))
        return CameraHealth("searching", message, (*advice, *slow), size_px, rate, anchors=anchors)
    fix, tag_px = pose.fix, smallest_tag_px(tracker.table, pose.fix.camera)
    unseen_s = {number: t - since for number, since in pose.unseen_since.items()}
    seen = [number for number in fix.corners_px if unseen_s.get(number, 0) < FLICKER_S]
    if unseen := {number for number in unseen_s if unseen_s[number] > UNSEEN_S} - checkup.out_of_view:
        advice.append(f"{anchors_are(unseen)} hidden, moved or out of the picture. Keep the anchors flat and in view.")
    advice += [pose.misprint] if pose.misprint else []
    advice += [finding.text for finding in pose.findings]
    advice += (too_few := too_few_pixels(tracker.table, fix.camera))
    if pose.blurred and "blurred" not in checkup.faults:
        advice.append("The picture is out of focus. Turn the camera's autofocus off, or focus it on the mat.")
    advice += _refusal_advice(tracker)
    if fix.mirrored:
        advice.append("The camera's picture is mirrored. It is being turned back, so there is nothing to do.")
    advice += ([] if pose.lens else stretched(fix.camera)) + slow
    message, anchors = "Watching the table.", anchor_states(tracker.table, seen, pose.findings)
    health = CameraHealth(
        "watching", message, tuple(advice), size_px, rate, round(tag_px, 1), round(fix.fit_mm, 1), anchors
    )
    refused_mm = tuple((round(x, -1), round(y, -1)) for x, y in sorted(tag.refusal.at_mm for tag in tracker.refused))
    return with_size(structs.replace(health, refused_mm=refused_mm), pose.findings, *too_few)


def _refusal_advice(tracker: Tracker) -> list[str]:
    """Return advice on refused tags. Even one unreadable tag is reported if a player has put it down."""
    refused = tracker.refused
    put_down = [tag.refusal for tag in refused if tag.put_down and tag.refusal.reason == "unreadable"]
    advice = refused_tags([tag.refusal for tag in refused], len(tracker.pieces))
    return advice or ([unreadable_tags(put_down)] if put_down else [])


def _searching(seen: int, count: int) -> str:
    if seen:
        return f"The camera sees {seen} of the {count} anchors. Lay the rest where it can see them."
    return "Looking for the anchor tags. Aim the camera so that it sees the whole mat and the anchors round it."
