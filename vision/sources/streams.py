"""Streams from network cameras and phone camera apps.

MJPEG over HTTP, which most of them send, is read here: FFmpeg would study it for seconds and then run behind.
"""

import math
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from select import select

import cv2
import requests
from urllib3.exceptions import HTTPError

from calibration.camera import Array
from storage.errors import InputError
from vision.photo import decode_photo
from vision.sources import mjpeg
from vision.sources.addresses import check_url, no_answer, shown
from vision.sources.addresses import is_url as is_url
from vision.sources.capture import Capture, silence_opencv
from vision.sources.client import SELF_SIGNED, TIMEOUT_S, Client, content_type
from vision.sources.decoder import Decoder
from vision.sources.feed import Source

MAX_FRAME_BYTES = 32_000_000
READ_BYTES = 1 << 20
SNAPSHOT_EVERY_S = 0.1
CATCH_UP_S = 0.2
FFMPEG_OPTIONS = "OPENCV_FFMPEG_CAPTURE_OPTIONS"


def open_stream(url: str) -> Source:
    check_url(url)
    if not url.lower().startswith("http"):
        return OtherStream(url)
    with ExitStack() as opened:
        client = opened.enter_context(Client(url))
        response = opened.enter_context(client.fetch())
        kind = content_type(response)
        if kind.startswith(("multipart/", "image/")):
            opened.pop_all()
            return Mjpeg(client, response) if kind.startswith("multipart/") else SnapshotSource(client, response)
    if kind == "text/html":
        raise InputError(f"{shown(url)} is a web page. Give the address of its video, which often ends in /video.")
    return OtherStream(url)


class Mjpeg:
    """An MJPEG stream: one endless HTTP response, with frame after frame in it."""

    live = True

    def __init__(self, client: Client, response: requests.Response) -> None:
        self._client, self._response = client, response
        self._splitter, self._decoder, self._jpeg = mjpeg.Splitter(), Decoder(), b""

    def grab(self) -> bool:
        """Read on while more is waiting: if frames have piled up, only the last matters."""
        body, enough_at = self._response.raw, math.inf
        with suppress(OSError, HTTPError):
            while not body.closed and self._splitter.waiting_bytes <= MAX_FRAME_BYTES:
                if enough_at < math.inf and (time.monotonic() > enough_at or not select([body], [], [], 0)[0]):
                    break
                if not (more := body.read1(READ_BYTES)):
                    break
                if frames := self._splitter.add(more):
                    self._jpeg, enough_at = frames[-1], min(enough_at, time.monotonic() + CATCH_UP_S)
        return enough_at < math.inf

    def retrieve(self) -> Array | None:
        return self._decoder.decode(self._jpeg)

    def close(self) -> None:
        self._response.close()
        self._client.close()


class SnapshotSource:
    """An address that gives one photo each time that it is asked."""

    live = True
    patience_s = TIMEOUT_S + 1  # a phone may focus anew for any photo

    def __init__(self, client: Client, first: requests.Response) -> None:
        self._client, self._decoder, self._photo = client, Decoder(), b""
        self._unread: requests.Response | None = first

    def grab(self) -> bool:
        time.sleep(SNAPSHOT_EVERY_S)
        response, self._unread, self._photo = self._unread or self._client.fetch(), None, b""
        with response, suppress(HTTPError):  # a photo that is cut off is one torn frame
            self._photo = response.raw.read(MAX_FRAME_BYTES)
        return True

    def retrieve(self) -> Array | None:
        if self._photo.startswith(mjpeg.START):
            return self._decoder.decode(self._photo)
        with suppress(InputError):
            return decode_photo(self._photo, "The snapshot")
        return None

    def close(self) -> None:
        if self._unread:
            self._unread.close()
        self._client.close()


class OtherStream(Capture):
    """RTSP and the rest, through FFmpeg."""

    live = True

    def __init__(self, url: str) -> None:
        silence_opencv()
        limit_ms = round(TIMEOUT_S * 1000)
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 3 * limit_ms, cv2.CAP_PROP_READ_TIMEOUT_MSEC, limit_ms]
        with _any_certificate() if url.endswith(SELF_SIGNED) else nullcontext():
            self._capture = cv2.VideoCapture(url.removesuffix(SELF_SIGNED), cv2.CAP_FFMPEG, limits)
        if self._capture.isOpened():
            return
        if url.lower().startswith("rtsps") and not url.endswith(SELF_SIGNED):  # FFmpeg does not say why
            raise InputError(
                f"No picture from {shown(url)}. Check that the camera is on. "
                f"If its certificate is self-signed, add {SELF_SIGNED} to the end of the address."
            )
        raise no_answer(url)


@contextmanager
def _any_certificate() -> Iterator[None]:
    """Let FFmpeg accept any TLS certificate while a stream is opened.

    OpenCV takes FFmpeg's options only from the environment.
    """
    own = os.environ.get(FFMPEG_OPTIONS)
    os.environ[FFMPEG_OPTIONS] = f"{own}|tls_verify;0" if own else "tls_verify;0"
    try:
        yield
    finally:
        os.environ.pop(FFMPEG_OPTIONS, None)
        if own:
            os.environ[FFMPEG_OPTIONS] = own
