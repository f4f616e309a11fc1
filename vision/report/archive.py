"""A report's zip: its layout, and reading one that may have been damaged, or unpacked and zipped again."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from msgspec import Meta, Struct

from bus.messages import InPlay, Platform
from calibration.camera import Array, Lens
from calibration.lens_file import LensFile
from calibration.table import TableFile, TagId, parse_table
from storage.errors import InputError
from storage.reading import MAX_TEXT_BYTES, check_format, parse_json, parse_toml, read_bytes
from storage.shapes import MAX_TERRAIN, MAX_VERTICES, Height, Spot
from vision.photo import decode_photo

KIND = "tablesight report"
MANIFEST, TABLE, LENS = "report.json", "table.toml", "lens.toml"
MAX_REPORT_BYTES, MAX_PICTURES = 100_000_000, 200
MAX_SPAN_S = 1e8
COPY_AGAIN = "Copy it again, or make a new report."


class PictureEntry(Struct, frozen=True):
    """One picture."""

    file: Annotated[str, Meta(pattern=r"^pictures/[\w-]{1,40}\.\w{1,5}$")]
    t: Annotated[float, Meta(ge=0, le=MAX_SPAN_S)]  # seconds since the first


class _Platform(Struct, frozen=True):
    name: str
    outline_mm: Annotated[tuple[Spot, ...], Meta(min_length=3, max_length=MAX_VERTICES)]
    height_mm: Height


class _InPlay(Struct, frozen=True):
    ids: tuple[TagId, ...] = ()
    platforms: Annotated[tuple[_Platform, ...], Meta(max_length=MAX_TERRAIN)] = ()
    open: bool = True


class _Heading(Struct, frozen=True):
    """The manifest's format number. It is read first, since a newer format may have changed all the rest."""

    kind: object = None
    format: object = None


class _Manifest(Struct, frozen=True):
    """The manifest's fields that replay needs. The rest of the file is for people."""

    mode: Literal["frames", "photos"]
    pictures: Annotated[tuple[PictureEntry, ...], Meta(max_length=MAX_PICTURES)]
    in_play: _InPlay | None = None


class Report:
    """An open report. Pictures are unpacked one at a time, and nothing is written to disk."""

    def __init__(self, path: Path, files: "_Zipped | _Unpacked") -> None:
        self.path, self._files = path, files
        data, source = files.read(MANIFEST, MAX_TEXT_BYTES), self.name_of(MANIFEST)
        heading = parse_json(data, _Heading, source)
        if heading.kind != KIND:
            raise _foreign(path)
        check_format(heading.format, source)
        manifest = parse_json(data, _Manifest, source)
        self.is_photos, self.pictures = manifest.mode == "photos", sorted(manifest.pictures, key=lambda one: one.t)
        self.in_play = None
        if stored := manifest.in_play:
            platforms = tuple(Platform(each.name, each.outline_mm, each.height_mm) for each in stored.platforms)
            self.in_play = InPlay(stored.ids, platforms, stored.open)
        if not self.pictures:
            raise InputError(f"{path}: this report has no pictures to read. Its {MANIFEST} says what the camera did.")
        # A player may have taken out a picture that they did not want to share.
        self.notes = [
            f"{self.name_of(one.file)}: missing, so skipped." for one in self.pictures if not files.has(one.file)
        ]
        self.pictures = [entry for entry in self.pictures if files.has(entry.file)]
        if not self.pictures:
            raise InputError(f"{path}: its pictures are missing. Zip the whole folder, with its pictures folder.")

    def name_of(self, file: str) -> str:
        return f"{self.path}/{file}"

    def table(self) -> TableFile:
        if not self._files.has(TABLE):
            raise InputError(f"{self.path}: this report has no {TABLE}. Name a table file with --table.")
        return parse_table(self._files.read(TABLE, MAX_TEXT_BYTES), self.name_of(TABLE))

    def lens(self) -> Lens | None:
        if not self._files.has(LENS):
            return None
        stored = parse_toml(self._files.read(LENS, MAX_TEXT_BYTES), LensFile, self.name_of(LENS))
        return Lens(stored.size_px, stored.focal_px, stored.centre_px, stored.distortion)

    def data(self, entry: PictureEntry) -> bytes:
        return self._files.read(entry.file, MAX_REPORT_BYTES)

    def picture(self, entry: PictureEntry, *, grey: bool = False) -> Array:
        return decode_photo(self.data(entry), self.name_of(entry.file), grey=grey)


def is_report(path: Path) -> bool:
    """Return whether a path is meant as a report. Safari unpacks a zip as it saves it, so a folder will do too."""
    try:
        if path.is_dir():
            return (path / MANIFEST).is_file()
        if path.suffix.lower() == ".zip" or not path.is_file():
            return path.suffix.lower() == ".zip"
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except OSError:
        return False  # the reader of photos or videos says what is wrong


@contextmanager
def open_report(path: Path) -> Iterator[Report]:
    if path.is_dir():
        yield Report(path, _Unpacked(path))
        return
    with _open_zip(path) as archive:
        yield Report(path, _Zipped(path, archive))


class _Unpacked:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def has(self, file: str) -> bool:
        return (self._folder / file).is_file()

    def read(self, file: str, max_bytes: int) -> bytes:
        return read_bytes(self._folder / file, max_bytes)


class _Zipped:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path, self._archive = path, archive
        # Some Windows tools write backslashes. What macOS adds is named "._...", so it is never asked for.
        self._members = {PurePosixPath(info.filename.replace("\\", "/")): info for info in archive.infolist()}
        tops = [name.parent for name in self._members if name.name == MANIFEST]
        if not tops:
            raise _foreign(path)
        if len(tops) > 1:
            raise InputError(f"{path}: this holds {len(tops)} reports. Unpack it, and name one report's folder.")
        if sum(info.file_size for info in self._members.values()) > MAX_REPORT_BYTES:
            raise _too_large(path)
        self._top = tops[0]

    def has(self, file: str) -> bool:
        return self._top / file in self._members

    def read(self, file: str, max_bytes: int) -> bytes:
        info, source = self._members[self._top / file], f"{self._path}/{file}"
        if info.file_size > max_bytes:
            raise InputError(f"{source}: larger than the limit of {max_bytes / 1e6:g} MB. {COPY_AGAIN}")
        if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{source}: it has a password, or an unusual compression. Unpack it, and name the folder.")
        try:
            with self._archive.open(info) as member:
                return member.read(max_bytes)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError):
            raise InputError(f"{source}: this part of the zip is damaged. {COPY_AGAIN}") from None


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        if path.stat().st_size > MAX_REPORT_BYTES:
            raise _too_large(path)
        return zipfile.ZipFile(path)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check the name and the folder.") from None
    except PermissionError:
        raise InputError(f"{path}: cannot be read. Check its permissions.") from None
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        raise InputError(f"{path}: this is not a zip, or it is damaged or cut short. {COPY_AGAIN}") from None


def _foreign(path: Path) -> InputError:
    return InputError(
        f"{path}: this is not a tablesight report, as it lacks our {MANIFEST}. "
        "If it holds photos or a video, unpack it and name those."
    )


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: larger than the limit of {MAX_REPORT_BYTES / 1e6:g} MB for a report, packed or unpacked. "
        "Check that it is the right file."
    )
