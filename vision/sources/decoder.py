"""Decodes a network camera's JPEG frames, and drops those that were torn on the way.

OpenCV is not used for this: it paints what it can of a torn frame, and complains on the terminal.
"""

import io
import warnings

import cv2
import numpy as np
import simplejpeg
from PIL import ExifTags, JpegImagePlugin

from calibration.camera import Array
from vision.photo import MAX_PIXELS
from vision.sources.capture import with_square_pixels
from vision.sources.mjpeg import END

TURN_BY_ORIENTATION = {3: cv2.ROTATE_180, 6: cv2.ROTATE_90_CLOCKWISE, 8: cv2.ROTATE_90_COUNTERCLOCKWISE}
MISSING_GREY = 128  # what libjpeg paints once the data has run out
RARELY_SOUND_SHARE = 0.1
FRAMES_TO_JUDGE_BY = 4
THUMBNAIL_PX = (120, 68)
CHANGED_LEVELS = 8
TORN_ROW_SHARE = 0.5
MOST_DOUBTED_IN_A_ROW = 3


class Decoder:
    """Decodes the frames of one camera, in their order."""

    def __init__(self) -> None:
        self._frames = self._sound_frames = self._sound_in_a_row = self._doubted_in_a_row = 0
        self._may_pad = True
        self._previous: Array | None = None  # thumbnails
        self._accepted: Array | None = None

    def decode(self, jpeg: bytes) -> Array | None:
        """Decode to BGR. Return None for a frame that is torn or absurdly large, which is no reason to disconnect."""
        jpeg = jpeg if jpeg.endswith(END) else jpeg + END
        try:
            with warnings.catch_warnings(action="ignore"), JpegImagePlugin.JpegImageFile(io.BytesIO(jpeg)) as header:
                orientation = header.getexif().get(ExifTags.Base.Orientation, 1)
            picture = self._pixels(jpeg) if header.width * header.height <= MAX_PIXELS else None
        except (OSError, SyntaxError, ValueError):
            return None
        if picture is None or self._looks_torn(picture):
            return None
        if header.info.get("jfif_unit") == 0:  # with no unit, the density is the shape of a pixel
            picture = with_square_pixels(picture, *header.info["jfif_density"])
        return cv2.rotate(picture, TURN_BY_ORIENTATION[orientation]) if orientation in TURN_BY_ORIENTATION else picture

    def _pixels(self, jpeg: bytes) -> Array | None:
        """Decode a JPEG, or return None if it is damaged.

        Some cameras pad every frame with stray bytes. Only such a camera is forgiven a flaw.
        """
        self._frames += 1
        try:
            picture: Array = simplejpeg.decode_jpeg(jpeg, "BGR", strict=True)
        except ValueError:
            self._sound_in_a_row = 0
            is_rarely_sound = self._sound_frames <= RARELY_SOUND_SHARE * self._frames
            if not (self._may_pad and is_rarely_sound and self._frames >= FRAMES_TO_JUDGE_BY):
                return None
            picture = simplejpeg.decode_jpeg(jpeg, "BGR", strict=False)
            return None if (picture[-1, -4:] == MISSING_GREY).all() else picture
        self._sound_frames += 1
        self._sound_in_a_row += 1
        self._may_pad = self._may_pad and self._sound_in_a_row <= FRAMES_TO_JUDGE_BY
        return picture

    def _looks_torn(self, picture: Array) -> bool:
        """Return whether a decoded frame looks damaged.

        JPEG has no checksum, so some damage decodes. A real change that looks the same is accepted at its second frame.
        """
        thumbnail = cv2.resize(picture[::4, ::4], THUMBNAIL_PX, interpolation=cv2.INTER_AREA)
        is_doubted = self._doubted_in_a_row < MOST_DOUBTED_IN_A_ROW and all(
            earlier is not None and _has_tear(thumbnail, earlier) for earlier in (self._previous, self._accepted)
        )
        self._previous = thumbnail
        self._accepted = self._accepted if is_doubted else thumbnail
        self._doubted_in_a_row = self._doubted_in_a_row + 1 if is_doubted else 0
        return is_doubted


def _has_tear(thumbnail: Array, earlier: Array) -> bool:
    """Return whether the lower part of the picture has changed across its width.

    Damage spoils whole rows below it, and none above. A hand is narrower, and a lamp changes the top too.
    """
    changed_share = (cv2.absdiff(thumbnail, earlier).max(axis=2) > CHANGED_LEVELS).mean(axis=1)
    return bool(changed_share[0] < TORN_ROW_SHARE <= np.max(changed_share))
