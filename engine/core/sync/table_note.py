"""Keep, beside a save, how the miniatures stand while the table has yet to be put back."""

from contextlib import suppress
from pathlib import Path

import msgspec

from engine.core.state import Figure
from storage.errors import InputError
from storage.reading import FORMAT, MAX_TEXT_BYTES, parse_json, read_bytes
from storage.shapes import Record
from storage.writing import write_bytes


class TableNote(Record, frozen=True):
    actions: int = 0  # in the save when it was written. A save with more has moved on
    left: dict[str, Figure] | None = None
    awaited: tuple[str, ...] = ()
    held: bool = False  # the orders came back with an undo, so the camera must not end them yet

    @property
    def is_blank(self) -> bool:
        return self.left is None and not self.awaited


class NoteKeeper:
    """The game never waits for a note: without one, only the list of what to put back is lost."""

    def __init__(self) -> None:
        self._kept: tuple[Path, TableNote] | None = None

    def read(self, save: Path, actions: int) -> TableNote:
        path = _beside(save)
        with suppress(InputError):
            note = parse_json(read_bytes(path, MAX_TEXT_BYTES), TableNote, str(path))
            return note if note.actions >= actions else TableNote()
        return TableNote()

    def write(self, save: Path, note: TableNote) -> None:
        note = TableNote() if note.is_blank else note
        if (save, note) == self._kept:
            return
        with suppress(InputError, OSError):
            if note.is_blank:
                _beside(save).unlink(missing_ok=True)
            else:
                write_bytes(_beside(save), msgspec.json.encode({"format": FORMAT, **msgspec.to_builtins(note)}))
            self._kept = save, note


def _beside(save: Path) -> Path:
    return save.with_suffix(".table.json")
