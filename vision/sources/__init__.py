"""Where frames come from: a camera by number or name, a stream, a video or a photo."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from vision.sources import addresses, cameras, files, streams
from vision.sources.feed import Source


def check_source(source: str) -> None:
    """Raise InputError for a SOURCE that cannot work. A stream is not tried: the phone may be started later."""
    if source.strip().casefold() in ("none", "simulated", "photos"):
        return
    if addresses.is_url(source):
        addresses.check_url(source.strip())
    elif path := _as_file(source):
        files.open_file(path).close()
    else:
        cameras.find(source)


def opener(source: str) -> Callable[[], Source]:
    """Return a function that opens this SOURCE. Call this on the main thread; the result may run on any, and often."""
    if addresses.is_url(source):
        return partial(streams.open_stream, source.strip())
    if path := _as_file(source):
        return partial(files.open_file, path)
    cameras.ask_permission(source)
    return partial(cameras.Webcam, source)


def _as_file(source: str) -> Path | None:
    """Return the source as a path, or None if it is not one.

    Camera names may hold dots and slashes, so only a file that exists or a known ending makes a path.
    """
    if source.strip().isdecimal() or source.startswith("/dev/"):
        return None
    path = Path(source)
    try:
        path = path.expanduser()
        exists = bool(source) and path.exists()
    except (OSError, RuntimeError, ValueError):
        exists = False
    return path if exists or path.suffix.lower() in files.SUFFIXES else None
