"""The folder of saves and settings: one user at a time, and the token that it keeps."""

import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from storage.errors import InputError, NewerFormatError
from storage.reading import read_toml
from storage.shapes import Record
from storage.writing import as_toml, cannot_write, write_bytes

SAVES = "saves"
PLAY, DEMO, DEMO_TAGGED = SAVE_FOLDERS = ("play", "demo", "demo-tagged")


class TokenFile(Record, frozen=True):
    token: str


@contextmanager
def claim(folder: Path) -> Iterator[bool]:
    """Hold the folder against a second copy, and say whether the last run was cut off.

    The system lets go however this process ends. Only an orderly end removes the file `running`.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / "in-use").open("ab")
    except OSError as error:
        raise cannot_write(folder, error) from None
    with file:
        if not _lock(file):
            raise InputError(
                f"{folder}: tablesight is already running with this data folder. "
                "Use that one, stop it with Ctrl-C, or name another folder with --data."
            )
        running = folder / "running"
        was_cut_off = running.exists()
        with suppress(OSError):
            running.touch()
        try:
            yield was_cut_off
        finally:
            with suppress(OSError):
                running.unlink()


def token(folder: Path) -> str:
    """The same from run to run, so that a tablet's bookmark lasts. A damaged one is replaced."""
    path = folder / "token.toml"
    try:
        if re.fullmatch(r"[0-9A-Za-z_-]{20,100}", kept := read_toml(path, TokenFile).token):
            return kept
    except NewerFormatError:
        raise
    except InputError:
        pass
    fresh = secrets.token_hex(16)
    write_bytes(path, as_toml(TokenFile(fresh)).encode(), private=True)
    return fresh


def _lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        return True  # some network drives have no locks; that is no reason to refuse a game
    return True
