"""Advice for a camera with a low frame rate."""

from vision.sources.addresses import is_url

SLOW_FRAMES_PER_S = 7.0
SLOW_WEBCAM = "The camera is slow, so moves show late. Add light, or give it a USB port of its own."
SLOW_STREAM = (
    "The camera is slow, so moves show late. Give the address of its video rather than of a snapshot, "
    "raise the frame rate in its app, or bring it nearer to the Wi-Fi router."
)


def slow_advice(source: str, frames_per_s: float | None) -> list[str]:
    """Return advice on a slow camera, or nothing if it is quick enough or has no rate."""
    if not frames_per_s or frames_per_s >= SLOW_FRAMES_PER_S:
        return []
    return [SLOW_STREAM if is_url(source) else SLOW_WEBCAM]
