"""Write files so that a crash leaves the old one or the new one, never half of either."""

import os
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from storage.errors import InputError
from storage.reading import FORMAT


def write_bytes(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace `path` atomically. A private file can be read by its owner alone."""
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
    """Return the text of a file. Lists of numbers or points stay on one line, as a person would write them."""
    document = tomlkit.document()  # a plain dict's sections would be reordered
    document.update({"format": FORMAT, **_without_none(msgspec.to_builtins(value, str_keys=True))})
    return document.as_string()


def cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be written ({error.strerror}). Free some space, or choose another folder.")


def _without_none(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {key: _without_none(item) for key, item in tree.items() if item is not None}
    return [_without_none(item) for item in tree] if isinstance(tree, list | tuple) else tree
