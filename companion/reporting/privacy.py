"""Keeps a camera's login and the player's folders out of a report."""

import re
from collections.abc import Iterable
from pathlib import Path

from vision.sources.addresses import is_url, shown

HIDDEN = "(hidden)"
_URL = re.compile(r"\b([a-zA-Z][a-zA-Z0-9+]+)://\S*[^\s.,:]")


def camera_label(source: str) -> str:
    """Return a camera's name without anything private.

    Of a stream, only the scheme is told: cameras take passwords in the path as well as the login and query.
    """
    if is_url(source):
        return f"{source.partition('://')[0].strip().lower()}://{HIDDEN}"
    return Path(source).name if Path(source).is_absolute() else source


def scrubbed(text: str, source: str, folders: Iterable[Path]) -> str:
    """Return a message, without the camera's address or folder, anything under `folders`, or the home folder."""
    if is_url(source := source.strip()):
        for address in (source, shown(source)):  # these may hold spaces, where the pattern would stop
            text = text.replace(address, camera_label(source))
    elif source:
        text = text.replace(source, camera_label(source))
    text = _URL.sub(rf"\1://{HIDDEN}", text)
    for folder in (*folders, Path.home()):
        if folder.name:  # not the root, which every path starts with
            text = re.sub(rf"{re.escape(str(folder))}(?:[/\\]\S*[^\s.,:])?", HIDDEN, text)
    return text
