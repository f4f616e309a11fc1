"""Cuts a stream into JPEG frames by their own markers, since apps disagree about boundaries and lengths."""

import re

START, END = b"\xff\xd8\xff", b"\xff\xd9"
START_OF_SCAN = 0xDA
END_OR_START = re.compile(b"\xff(?:\xd9|\xd8\xff)")
PART_HEADERS = re.compile(rb"(?:\r\n|\n?--)[\t\r\n -~]*\Z")
LONGEST_PART_HEADERS_BYTES = 1024


class Splitter:
    def __init__(self) -> None:
        self._buffer = bytearray()

    @property
    def waiting_bytes(self) -> int:
        return len(self._buffer)

    def add(self, more: bytes) -> list[bytes]:
        """Return the frames that these bytes complete."""
        self._buffer += more
        frames = []
        if END_OR_START.search(self._buffer, max(0, len(self._buffer) - len(more) - 2)):
            while frame := self._take_first():
                frames.append(frame)
        return frames

    def _take_first(self) -> bytes | None:
        data = self._buffer
        if (start := data.find(START)) < 0 or not (marker := END_OR_START.search(data, _end_of_header(data, start))):
            return None
        if marker[0] == END:
            frame, used = bytes(data[start : marker.end()]), marker.end()
        else:  # it has no end marker, so it runs up to the text that announces the next frame
            used = marker.start()
            text = PART_HEADERS.search(data, max(start, used - LONGEST_PART_HEADERS_BYTES), used)
            frame = bytes(data[start : text.start() if text else used]) + END
        del data[:used]
        return frame


def _end_of_header(data: bytearray, start: int) -> int:
    """Find the end of a JPEG's header.

    The header is stepped over segment by segment, as a thumbnail with markers of its own may lie in it.
    """
    at, kind = start + 2, None
    while kind != START_OF_SCAN and at + 4 <= len(data) and data[at] == 0xFF:
        kind = data[at + 1]
        at += 1 if kind == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])
    return at
