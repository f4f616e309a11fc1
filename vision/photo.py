"""Load a photo of any supported format as an upright 8-bit BGR picture."""

import importlib
import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from calibration.camera import Array
from storage.errors import InputError
from storage.reading import read_bytes
from storage.writing import write_bytes

MAX_PHOTO_BYTES = 200_000_000
MAX_PIXELS, MAX_SIDE_PX = 64_000_000, 20_000
READABLE = ("JPEG", "PNG", "BMP", "WEBP", "TIFF", "GIF", "PPM", "AVIF")
WRITABLE = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")
HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")


def read_photo(path: Path, *, grey: bool = False) -> Array:
    return decode_photo(read_bytes(path, MAX_PHOTO_BYTES), str(path), grey=grey)


def decode_photo(data: bytes, source: str, *, grey: bool = False) -> Array:
    """Decode to BGR, or with `grey` to one channel, which is quicker. What is transparent becomes white."""
    formats = _formats(data, source)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=formats) as image:
            if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE_PX:
                raise Image.DecompressionBombError
            if grey:
                image.draft("L", image.size)
            ImageOps.exif_transpose(image, in_place=True)
            pixels = _eight_bits(image, grey)
    except Image.DecompressionBombError:
        raise InputError(
            f"{source}: over the limit of {MAX_PIXELS // 10**6} megapixels or {MAX_SIDE_PX} a side. Save it smaller."
        ) from None
    except UnidentifiedImageError:
        raise InputError(f"{source}: this is not a picture that can be read. Save it as a JPEG or PNG.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise InputError(f"{source}: this picture is damaged or cut short. Copy or save it again.") from None
    if grey:
        return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR if pixels.ndim == 2 else cv2.COLOR_RGB2BGR)


def to_grey(image: Array) -> Array:
    """Convert grey, BGR or BGRA to one channel."""
    if image.ndim == 2 or image.shape[2] == 1:
        return image.reshape(image.shape[:2])
    return cv2.cvtColor(image, cv2.COLOR_BGRA2GRAY if image.shape[2] == 4 else cv2.COLOR_BGR2GRAY)


def check_writable(path: Path) -> None:
    if path.suffix.lower() not in WRITABLE:
        raise InputError(f"{path}: the name must say what kind of picture to write. End it with .png or .jpg.")


def write_photo(path: Path, bgr: Array) -> None:
    check_writable(path)
    write_bytes(path, cv2.imencode(path.suffix.lower(), bgr)[1].tobytes())


def _formats(data: bytes, source: str) -> tuple[str, ...]:
    if data[4:8] != b"ftyp" or data[8:12] not in HEIF_BRANDS:
        return READABLE
    try:
        importlib.import_module("pillow_heif").register_heif_opener()
    except ImportError:
        raise InputError(
            f"{source}: this is a HEIC photo. Save it as a JPEG, or add the reader for it: pip install pillow-heif"
        ) from None
    return ("HEIF",)


def _eight_bits(image: Image.Image, grey: bool) -> Array:
    """Convert to 8-bit grey or RGB."""
    if image.mode.startswith(("I", "F")):
        deep: Array = np.asarray(image, np.uint16 if image.mode.startswith("I;16") else np.float32)
        deep = np.nan_to_num(deep, posinf=0, neginf=0) if image.mode == "F" else deep
        # Deep pictures often fill only their lowest 10 or 12 bits.
        full = 2 ** max(1.0, np.ceil(np.log2(max(float(deep.max()), 0) + 1))) - 1
        return cv2.convertScaleAbs(deep, alpha=255 / full)
    if image.has_transparency_data:
        ink = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.new("L" if grey else "RGB", ink.size, "white")
        image.paste(ink, mask=ink)
    return np.asarray(image if image.mode in ("L", "RGB") else image.convert("RGB"))
