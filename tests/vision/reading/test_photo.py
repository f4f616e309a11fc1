import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from storage.errors import InputError
from vision.photo import read_photo, to_grey, write_photo

GREY = np.tile(np.arange(0, 256, 4, dtype=np.uint8), (40, 1))


@pytest.mark.parametrize("grey", [False, True])
@pytest.mark.parametrize(
    ("name", "image"),
    [
        ("tâble 桌.png", Image.fromarray(GREY)),
        ("colour.JPG", Image.fromarray(GREY).convert("RGB")),
        ("cmyk.jpg", Image.fromarray(GREY).convert("CMYK")),
        ("web.avif", Image.fromarray(GREY).convert("RGB")),
        ("palette.png", Image.fromarray(GREY).convert("P")),
        ("sixteen.png", Image.fromarray(GREY.astype(np.uint16) * 257)),
        ("twelve.tif", Image.fromarray(GREY.astype(np.uint16) * 16)),
        ("ink-on-nothing.png", Image.fromarray(np.dstack([GREY * 0] * 3 + [255 - GREY]))),
    ],
)
def test_every_way_of_saving_gives_the_same_picture(tmp_path, name, image, grey):
    image.save(tmp_path / name)
    picture = read_photo(tmp_path / name, grey=grey)
    assert (picture.dtype, picture.shape) == (np.uint8, (40, 64) if grey else (40, 64, 3))
    assert np.abs(to_grey(picture) - GREY.astype(int)).max() <= 3


def test_a_phone_s_rotation_note_is_applied_once(tmp_path):
    note = Image.Exif()
    note[0x0112] = 6
    Image.fromarray(np.rot90(GREY)).save(tmp_path / "phone.jpg", exif=note)
    assert np.abs(read_photo(tmp_path / "phone.jpg", grey=True) - GREY.astype(int)).max() <= 3


def test_what_is_written_reads_back_in_the_same_colours(tmp_path):
    blue = np.full((4, 6, 3), (255, 40, 0), np.uint8)
    write_photo(tmp_path / "é.png", blue)
    assert (read_photo(tmp_path / "é.png") == blue).all()


def png_claiming(side_px):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", side_px, side_px, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(b"\0" * 9)[:-6])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not a picture"),
        (b"[table]\n", "not a picture"),
        (png_claiming(100), "cut short"),
        (png_claiming(9000), "limit of 64 megapixels"),
        (png_claiming(90_000), "limit of 64 megapixels"),
        (b"\0\0\0\x18ftypheic" + bytes(40), "pip install pillow-heif"),
    ],
    ids=["empty", "text", "cut", "large", "vast", "heic"],
)
def test_a_bad_file_is_named_with_its_fix(tmp_path, monkeypatch, data, words):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "photo.png").write_bytes(data)
    with pytest.raises(InputError, match=rf"photo\.png: .*{words}"):
        read_photo(tmp_path / "photo.png")
