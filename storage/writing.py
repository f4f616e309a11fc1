"""Write files so that a crash leaves the old one or the new one, never half of either."""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from storage.errors import InputError
from storage.reading import FORMAT

_SPREAD_NUMBERS = re.compile(r"\[\n((?: ++(?:[-+\d.e]++|\[[-+\d.e, ]++\]),\n)++) *+\]")


def write_bytes(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace `path` whole. A private file can be read by its owner alone."""
    draft = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
        draft = Path(name)
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.chmod(0o600 if private else 0o644)
        draft.replace(path)
    except OSError as error:
        if draft:
            draft.unlink(missing_ok=True)
        raise cannot_write(path, error) from None


def write_toml(path: Path, value: msgspec.Struct) -> None:
    write_bytes(path, as_toml(value).encode())


def as_toml(value: msgspec.Struct) -> str:
    """Numbers, and lists of points, stay on one line, as a person would write them."""
    text = tomli_w.dumps({"format": FORMAT, **_without_none(msgspec.to_builtins(value, str_keys=True))})
    for _ in range(2):
        text = _SPREAD_NUMBERS.sub(lambda found: f"[{' '.join(found[1].split()).rstrip(',')}]", text)
    return text


def cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be written ({error.strerror}). Free some space, or choose another folder.")


def _without_none(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {key: _without_none(item) for key, item in tree.items() if item is not None}
    return [_without_none(item) for item in tree] if isinstance(tree, list | tuple) else tree
