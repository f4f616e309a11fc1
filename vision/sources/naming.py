"""A stable name for a camera, under which its lens file is stored."""

from contextlib import suppress
from urllib.parse import urlsplit

from storage.errors import InputError
from vision.sources import addresses, cameras


def lasting_name(source: str) -> str:
    """Return a name for the source that stays the same between runs.

    A camera's number changes with its socket, so its name is used. A stream's password is never written down.
    """
    source = source.strip()
    with suppress(InputError, ValueError):
        if addresses.is_url(source):
            parts = urlsplit(source)
            return f"{parts.netloc.rpartition('@')[2]}{parts.path}"
        return cameras.find(source).name
    return source
