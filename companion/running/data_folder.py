"""The folder of saves and settings: one user at a time, where that one listens, and its token."""

import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO

from msgspec import Meta

from storage.errors import InputError, NewerFormatError
from storage.reading import read_toml
from storage.shapes import Record
from storage.writing import as_toml, cannot_write, write_bytes

SAVES, ADDRESS = "saves", "address.toml"
PLAY, DEMO, DEMO_TAGGED = SAVE_FOLDERS = ("play", "demo", "demo-tagged")


class TokenFile(Record, frozen=True):
    token: str


class AddressFile(Record, frozen=True):
    """Where a command on this computer can reach the program that holds the folder."""

    host: str
    port: Annotated[int, Meta(ge=1, le=65535)]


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
            (folder / ADDRESS).unlink(missing_ok=True)  # another program may have that port by now
            running.touch()
        try:
            yield was_cut_off
        finally:
            with suppress(OSError):
                (folder / ADDRESS).unlink(missing_ok=True)
                running.unlink()


def is_claimed(folder: Path) -> bool:
    try:
        with (folder / "in-use").open("rb") as file:
            return not _lock(file)
    except OSError:
        return False


def announce(folder: Path, host: str, port: int) -> None:
    with suppress(InputError):  # a full disk is no reason to refuse a game
        write_bytes(folder / ADDRESS, as_toml(AddressFile(host, port)).encode())


def announced(folder: Path) -> AddressFile | None:
    """It can be trusted only while the folder is claimed."""
    return read_toml(folder / ADDRESS, AddressFile) if (folder / ADDRESS).exists() else None


def stored_token(folder: Path) -> str:
    return read_toml(folder / "token.toml", TokenFile).token


def token(folder: Path) -> str:
    """The same from run to run, so that a tablet's bookmark lasts. A damaged one is replaced."""
    try:
        if re.fullmatch(r"[0-9A-Za-z_-]{20,100}", kept := stored_token(folder)):
            return kept
    except NewerFormatError:
        raise
    except InputError:
        pass
    fresh = secrets.token_hex(16)
    write_bytes(folder / "token.toml", as_toml(TokenFile(fresh)).encode(), private=True)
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
