"""The projector's file: its settings, and the alignment of each screen with each mat."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, structs

from calibration.projection import Projection
from storage.errors import InputError, NewerFormatError
from storage.reading import read_toml
from storage.shapes import Length, Millimetres, Record
from storage.writing import write_toml

FILE = "projector.toml"
MOST_KEPT = 20
LEAST_PX, MOST_PX = 100, 8192

Pixels = Annotated[int, Meta(ge=LEAST_PX, le=MOST_PX)]
Side = Literal["south", "east", "north", "west"]
Source = Literal["camera", "corners", "flat"]


class ProjectorSettings(Record, frozen=True, omit_defaults=False):
    text_faces: Side = "south"  # the edge of the mat where the players sit
    flat: bool = False  # it is a screen lying flat, which shows the map too


class KeptAlignment(Record, frozen=True):
    screen_px: tuple[Pixels, Pixels]
    mat_mm: tuple[Length, Length]
    table_to_screen: Annotated[tuple[float, ...], Meta(min_length=9, max_length=9)]
    source: Source
    lens_mm: tuple[Millimetres, Millimetres, Millimetres] | None = None
    fit_mm: float | None = None
    mat_share: Annotated[float, Meta(ge=0, le=1)] = 0.0

    @property
    def projection(self) -> Projection:
        return Projection(self.screen_px, self.table_to_screen, self.lens_mm)


class ProjectorFile(Record, frozen=True):
    settings: ProjectorSettings = ProjectorSettings()
    alignments: tuple[KeptAlignment, ...] = ()  # the newest last


class ProjectorStore:
    """A file that cannot be read or written stops nothing: `problem` says so, and what is set lasts for this run."""

    def __init__(self, folder: Path) -> None:
        self._path, self._file, self.problem, self._is_newer = folder / FILE, ProjectorFile(), "", False
        try:
            if os.path.exists(self._path):  # noqa: PTH110 - Path.exists raises for a folder that may not be read
                self._file = _read(self._path)
        except NewerFormatError as error:
            self.problem, self._is_newer = str(error), True
        except InputError as error:
            self.problem = f"{error} Or align the screen again, and the damaged file is set aside."

    @property
    def settings(self) -> ProjectorSettings:
        return self._file.settings

    def find(self, screen_px: tuple[int, int], mat_mm: tuple[float, float]) -> KeptAlignment | None:
        return next((k for k in self._file.alignments if (k.screen_px, k.mat_mm) == (screen_px, mat_mm)), None)

    def keep(self, kept: KeptAlignment) -> None:
        replaced = self.find(kept.screen_px, kept.mat_mm)
        others = [one for one in self._file.alignments if one is not replaced]
        self._write(structs.replace(self._file, alignments=(*others, kept)[-MOST_KEPT:]))

    def keep_settings(self, settings: ProjectorSettings) -> None:
        self._write(structs.replace(self._file, settings=settings))

    def _write(self, file: ProjectorFile) -> None:
        was_read, self._file = self._file != ProjectorFile(), file
        if self._is_newer:
            return
        if self.problem and not was_read:
            with suppress(OSError):
                self._path.replace(self._path.with_suffix(".damaged"))
        try:
            write_toml(self._path, file)
            self.problem = ""
        except InputError as error:
            self.problem = str(error)


def is_homography(numbers: tuple[float, ...]) -> bool:
    return bool(np.isfinite(numbers).all() and np.linalg.matrix_rank(np.reshape(numbers, (3, 3))) == 3)


def _read(path: Path) -> ProjectorFile:
    file = read_toml(path, ProjectorFile)
    for number, kept in enumerate(file.alignments, 1):
        if not is_homography(kept.table_to_screen):
            raise InputError(
                f"{path}, alignments no. {number}, table_to_screen: it is no homography. Delete the entry."
            )
    return file
