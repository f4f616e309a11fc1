"""Streams from phone camera apps.

MJPEG over HTTP, which most of them send, is read here: FFmpeg would study it for seconds and then run behind.
"""

import base64
import http.client
import math
import re
import time
from collections.abc import Iterator
from select import select
from urllib.parse import quote, unquote, urlsplit

import cv2
import numpy as np

from calibration.camera import Array
from storage.errors import InputError
from vision.photo import MAX_PIXELS
from vision.sources.capture import Capture, hush_opencv
from vision.sources.feed import Source

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
TIMEOUT_S = 4.0
MAX_FRAME_BYTES = 32_000_000
SNAPSHOT_EVERY_S = 0.1
CATCH_UP_S = 0.2
JPEG_START, JPEG_END = b"\xff\xd8\xff", b"\xff\xd9"
FRAME_HEADERS, START_OF_SCAN = (0xC0, 0xC1, 0xC2), 0xDA


def is_url(source: str) -> bool:
    return re.match(r"\s*[a-zA-Z][a-zA-Z0-9+]+://", source) is not None


def shown(url: str) -> str:
    """The address without its password or query, fit for the tablet."""
    return re.sub(r"(?<=://).*@", "", url).partition("?")[0][:120]


def check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in SCHEMES and parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole:
        raise InputError(
            f"{shown(url)}: this is not a stream's address. Copy the one that the phone's app shows: "
            "it starts with http:// or rtsp://."
        )


def open_stream(url: str) -> Source:
    check_url(url)
    if not url.lower().startswith("http"):
        return OtherStream(url)
    response = _get(url)
    kind = response.headers.get_content_type()
    if kind.startswith("multipart/"):
        return Mjpeg(response)
    response.close()
    if kind == "text/html":
        raise InputError(f"{shown(url)} is a web page. Give the address of its video, which often ends in /video.")
    return Snapshots(url) if kind == "image/jpeg" else OtherStream(url)


def _get(url: str) -> http.client.HTTPResponse:
    parts, headers = urlsplit(url), {"Connection": "close"}
    if parts.username:
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    target = quote(f"{parts.path or '/'}{'?' if parts.query else ''}{parts.query}", safe="/?&=%:,+;@")
    try:
        connection = connect(parts.hostname or "", parts.port, timeout=TIMEOUT_S)
        connection.request("GET", target, headers=headers)
        response = connection.getresponse()
    except (OSError, http.client.HTTPException):
        raise _no_answer(url) from None
    if response.status != http.client.OK:
        response.close()
        fix = "Put its login in the address, as http://name:password@..." if response.status == 401 else "Check it."
        raise InputError(f"{shown(url)}: the camera refused this address, with status {response.status}. {fix}")
    return response


def _no_answer(url: str) -> InputError:
    return InputError(f"No picture from {shown(url)}. Start the phone's camera app, on the same Wi-Fi. Still trying.")


def _decoded(jpeg: bytes) -> Array | None:
    """None for a frame that is torn or absurdly large, which is no reason to hang up."""
    sizes = [jpeg[at + 5 : at + 9] for at in _segments(jpeg, 0) if jpeg[at + 1] in FRAME_HEADERS]
    if not sizes or any(int.from_bytes(size[:2]) * int.from_bytes(size[2:]) > MAX_PIXELS for size in sizes):
        return None
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def _segments(data: bytes | bytearray, start: int) -> Iterator[int]:
    """Where each part of the header of the JPEG at `start` begins."""
    at = start + 2
    while at + 4 <= len(data) and data[at] == 0xFF:
        yield at
        if data[at + 1] == START_OF_SCAN:
            return
        at += 1 if data[at + 1] == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])


class Mjpeg:
    """Finds frames by their own marks, since apps disagree about boundaries and lengths."""

    live = True

    def __init__(self, response: http.client.HTTPResponse) -> None:
        self._response, self._buffer, self._jpeg = response, bytearray(), b""

    def grab(self) -> bool:
        """Read on while more is waiting: if frames have piled up, only the last matters."""
        enough_at = math.inf
        try:
            while enough_at == math.inf or (time.monotonic() < enough_at and select([self._response], [], [], 0)[0]):
                more = self._response.read1(1 << 22)
                if not more or len(self._buffer) > MAX_FRAME_BYTES:
                    break
                self._buffer += more
                if self._buffer.find(JPEG_END, -len(more) - 1) >= 0 and self._take_frames():
                    enough_at = min(enough_at, time.monotonic() + CATCH_UP_S)
        except (OSError, ValueError, AttributeError, http.client.HTTPException):  # a closed response has no socket
            return False
        return enough_at < math.inf

    def _take_frames(self) -> bool:
        before = len(self._buffer)
        while span := _first_jpeg(self._buffer):
            self._jpeg = bytes(self._buffer[span[0] : span[1]])
            del self._buffer[: span[1]]
        return len(self._buffer) < before

    def retrieve(self) -> Array | None:
        return _decoded(self._jpeg)

    def close(self) -> None:
        self._response.close()


def _first_jpeg(data: bytearray) -> tuple[int, int] | None:
    """Where the first whole JPEG starts and ends. Its header is stepped over, as a thumbnail may lie in it."""
    if (start := data.find(JPEG_START)) < 0:
        return None
    last = max(_segments(data, start), default=start)
    end = data.find(JPEG_END, last + 2 + int.from_bytes(data[last + 2 : last + 4]))
    return None if end < 0 else (start, end + 2)


class Snapshots:
    """An address that gives one photo each time that it is asked."""

    live = True

    def __init__(self, url: str) -> None:
        self._url, self._jpeg = url, b""

    def grab(self) -> bool:
        time.sleep(SNAPSHOT_EVERY_S)
        try:
            with _get(self._url) as response:
                self._jpeg = response.read(MAX_FRAME_BYTES)
        except http.client.HTTPException:
            return False
        return True

    def retrieve(self) -> Array | None:
        return _decoded(self._jpeg)

    def close(self) -> None:
        pass


class OtherStream(Capture):
    """RTSP and the rest, through FFmpeg."""

    live = True

    def __init__(self, url: str) -> None:
        hush_opencv()
        limit_ms = round(TIMEOUT_S * 1000)
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 3 * limit_ms, cv2.CAP_PROP_READ_TIMEOUT_MSEC, limit_ms]
        self._capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, limits)
        if not self._capture.isOpened():
            raise _no_answer(url)
