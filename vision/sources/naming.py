"""What to file a camera's lens under."""

from contextlib import suppress
from urllib.parse import urlsplit

from storage.errors import InputError
from vision.sources import addresses, cameras


def lasting_name(source: str) -> str:
    """A camera's number changes with its socket, so its name is used. A stream's password is never written down."""
    source = source.strip()
    with suppress(InputError, ValueError):
        if addresses.is_url(source):
            parts = urlsplit(source)
            return f"{parts.netloc.rpartition('@')[2]}{parts.path}"
        return cameras.find(source).name
    return source
