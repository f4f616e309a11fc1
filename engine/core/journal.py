"""A saved game: one file, one JSON line for each thing that happened. Lines are only ever added."""

import codecs
import os
from array import array
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from engine.core.action import Action
from engine.core.changes import apply_changes, reversed_changes
from engine.core.state import Change, State
from engine.core.view import Line
from storage.errors import InputError
from storage.reading import FORMAT, check_format, read_bytes
from storage.writing import cannot_write, write_bytes

MAX_SAVE_BYTES = 500_000_000
SNAPSHOT_EVERY = 200
COMMANDS_REMEMBERED = 256


class Entry(Struct, frozen=True, omit_defaults=True):
    """The first has `format` and `state`. Later ones are an action, an undo, a snapshot, or a bare revision."""

    revision: int
    format: int | None = None
    state: msgspec.Raw = msgspec.Raw()
    command: str = ""
    action: Action | None = None
    changes: tuple[Change, ...] = ()
    lines: tuple[Line, ...] = ()
    undo: bool = False


_decode = msgspec.json.Decoder(Entry).decode


@dataclass
class Journal:
    """Keeps only where each action is in the file, so a long game takes no more memory than a short one."""

    path: Path
    revision: int = 0
    commands: deque[str] = field(default_factory=lambda: deque(maxlen=COMMANDS_REMEMBERED))
    _offsets: "array[int]" = field(default_factory=lambda: array("Q"))  # of the actions not undone
    _size: int = 0
    _since_snapshot: int = 0

    @classmethod
    def create(cls, path: Path, state: State[Any], revision: int, command: str = "") -> "Journal":
        journal = cls(path)
        entry = Entry(revision, FORMAT, msgspec.Raw(msgspec.json.encode(state)), command)
        line = msgspec.json.encode(entry) + b"\n"
        write_bytes(path, line)
        journal._note(entry, len(line))
        return journal

    @classmethod
    def load(cls, path: Path) -> "Loaded":
        """Read all that is whole. The file is not changed."""
        data = read_bytes(path, MAX_SAVE_BYTES).removesuffix(b"\n") + b"\n"
        journal = cls(path, _size=len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0)
        snapshot, since = None, list[tuple[Change, ...] | list[Change]]()
        while (end := data.find(b"\n", journal._size) + 1) > 0:
            line = data[journal._size : end]
            if not line.strip():
                journal._size = end
                continue
            entry = _read_entry(line, path, first=snapshot is None)
            if entry is None or (entry.undo and not journal._offsets):
                break
            if entry.state:
                snapshot, since = entry.state, []
            elif entry.undo:
                start = journal._offsets[-1]
                since.append(reversed_changes(_decode(data[start : data.index(b"\n", start)]).changes))
            else:
                since.append(entry.changes)
            journal._note(entry, len(line))
        try:
            tree = msgspec.json.decode(snapshot or b"", type=dict[str, Any])
            for changes in since:
                apply_changes(tree, changes)
        except (msgspec.DecodeError, KeyError, TypeError, IndexError):
            raise InputError(f"{path}: this is not a saved game, or it is too damaged to open.") from None
        return Loaded(journal, tree, whole=data[: journal._size] if data[journal._size :].strip() else None)

    def __len__(self) -> int:
        """The number of actions that can be undone."""
        return len(self._offsets)

    def first_tree(self) -> dict[str, Any]:
        """The state that the game began from, not yet typed."""
        with self.path.open("rb") as file:
            lines = (line.removeprefix(codecs.BOM_UTF8) for line in file)
            return msgspec.json.decode(_decode(next(filter(bytes.strip, lines))).state, type=dict[str, Any])

    def last(self, count: int) -> list[Entry]:
        """The latest actions not undone, oldest first."""
        entries = []
        with self.path.open("rb") as file:
            for offset in self._offsets[-count:]:
                file.seek(offset)
                entries.append(_decode(file.readline()))
        return entries

    def append(self, entry: Entry, state: State[Any]) -> None:
        """The entry is on the disk when this returns. `state` is the state after it."""
        entries = [entry]
        if self._since_snapshot >= SNAPSHOT_EVERY:
            entries.append(Entry(entry.revision, state=msgspec.Raw(msgspec.json.encode(state))))
        lines = [msgspec.json.encode(each) + b"\n" for each in entries]
        try:
            with self.path.open("r+b") as file:
                file.seek(self._size - 1)  # an editor may have trimmed the last line's end
                file.write(b"".join([b"\n", *lines]))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            with suppress(OSError):
                # Half a line of our own would look like damage.
                os.truncate(self.path, min(self._size, self.path.stat().st_size))
            raise cannot_write(self.path, error) from None
        for each, line in zip(entries, lines, strict=True):
            self._note(each, len(line))

    def _note(self, entry: Entry, size: int) -> None:
        if entry.undo:
            self._offsets.pop()
        elif entry.action:
            self._offsets.append(self._size)
        if entry.command:
            self.commands.append(entry.command)
        self._since_snapshot = 0 if entry.state else self._since_snapshot + 1
        self._size += size
        self.revision = entry.revision


@dataclass(frozen=True)
class Loaded:
    journal: Journal
    tree: dict[str, Any]  # the state, not yet typed, since its game is named inside it
    whole: bytes | None  # if the file is damaged: the part before the damage


def _read_entry(line: bytes, path: Path, *, first: bool) -> Entry | None:
    try:
        if first:  # a newer format may have another shape, so its number is read alone
            check_format(msgspec.json.decode(line, type=dict[str, Any]).get("format", FORMAT), str(path))
        return _decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
