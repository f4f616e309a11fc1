"""A stream's address: whether it is one, and how much of it may be shown."""

import re
from urllib.parse import urlsplit

from storage.errors import InputError

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")


def is_url(source: str) -> bool:
    return re.match(r"\s*[a-zA-Z][a-zA-Z0-9+]+://", source) is not None


def shown(url: str) -> str:
    """Return the address without its login or its settings, which may hold a password too."""
    scheme, _, rest = url.partition("://")
    login, _, place = rest.rpartition("@")
    if "?" in login or ("/" in login and "=" in login):  # the @ may be part of a setting, with a password after it
        return f"{scheme}://..."
    return f"{scheme}://{re.split('[?#=]', place)[0]}"[:120]


def check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in SCHEMES and parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole:
        escapes = " In a password, write # as %23, / as %2F and ? as %3F." if "@" in url else ""
        raise InputError(
            f"{shown(url)}: this is not a stream's address. Copy the one that the phone's app shows: "
            f"it starts with http:// or rtsp://.{escapes}"
        )


def no_answer(url: str) -> InputError:
    return InputError(f"No picture from {shown(url)}. Start the phone's camera app, on the same Wi-Fi. Still trying.")
