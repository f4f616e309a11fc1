"""Read TOML and JSON as people and their editors save them, into typed structs."""

import codecs
import json
import math
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from storage.errors import InputError, suggest
from storage.names import fold, pick

T = TypeVar("T")

FORMAT = 1
MAX_TEXT_BYTES = 4_000_000
MAX_NESTING = 32

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PLAIN_WORDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in [brackets]",
    "object": "a section",
    "null": "nothing",
}


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check the name and the folder.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder. Name a file in it.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None
    if len(data) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes / 1e6:g} MB. Check that it is the right file.")
    return data


def decode_text(data: bytes, source: str) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = data.decode(attempt)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{source}: this is not a text file. Save it as plain text, in UTF-8.")


def read_toml(path: Path, shape: type[T]) -> T:
    return parse_toml(read_bytes(path, MAX_TEXT_BYTES), shape, str(path))


def parse_toml(data: bytes, shape: type[T], source: str) -> T:
    text = decode_text(data, source).replace("\u00a0", " ")
    try:
        tree = tomllib.loads(text)
    except RecursionError:
        raise _too_deep(source) from None
    except ValueError as error:
        raise InputError(f"{source}: {error}.{_toml_hint(text, str(error))}") from None
    return convert(tree, shape, source)


def parse_json(data: bytes, shape: type[T], source: str) -> T:
    try:
        tree = json.loads(decode_text(data, source))
    except RecursionError:
        raise _too_deep(source) from None
    except ValueError as error:
        raise InputError(f"{source}: this is not whole, valid JSON ({error}). Export or save it again.") from None
    return convert(tree, shape, source)


def check_format(version: object, source: str) -> None:
    if isinstance(version, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", version):
        version = int(version)
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise InputError(f"{source}: format must be a whole number. Write: format = {FORMAT}")
    if version > FORMAT:
        raise InputError(
            f"{source}: this file is in format {version}, from a newer tablesight. This one reads up to format "
            f"{FORMAT}. Update tablesight to open it; the file has not been changed."
        )


def convert(tree: object, shape: type[T], source: str) -> T:
    """Check parsed data against `shape`. A struct that forbids unknown fields is one of our own files."""
    info = inspect.type_info(shape)
    if isinstance(tree, dict) and isinstance(info, inspect.StructType) and info.forbid_unknown_fields:
        for key in [key for key in tree if fold(key) == "format"]:
            check_format(tree[key], source)
            tree = {name: value for name, value in tree.items() if name != key}
    try:
        return msgspec.convert(_tidy(tree, info, source, ()), shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(_explain(str(error), source)) from None


def _tidy(value: Any, info: inspect.Type, source: str, path: tuple[str | int, ...]) -> Any:
    """Match keys whatever their case, and refuse what msgspec would pass or explain poorly."""
    if len(path) > MAX_NESTING:
        raise _too_deep(source)
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{_place(source, path)}: {value} is not a usable number. Write a plain one, such as 25.4.")
    if isinstance(value, str):
        text = _whole_letters(value)
        if isinstance(info, inspect.LiteralType):
            return pick(text, map(str, info.values), "choice", _place(source, path))
        return text
    options = info.types if isinstance(info, inspect.UnionType) else (info,)
    if isinstance(value, dict):
        struct = next((option for option in options if isinstance(option, inspect.StructType)), None)
        if struct:
            return _tidy_struct(value, struct, source, path)
        inner = next((o.value_type for o in options if isinstance(o, inspect.DictType)), inspect.AnyType())
        return {_whole_letters(key): _tidy(item, inner, source, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        inner = next((o.item_type for o in options if isinstance(o, inspect.CollectionType)), inspect.AnyType())
        return [_tidy(item, inner, source, (*path, index)) for index, item in enumerate(value)]
    return value


def _tidy_struct(value: dict[str, Any], struct: inspect.StructType, source: str, path: tuple[str | int, ...]) -> Any:
    fields = {fold(field.encode_name): field for field in struct.fields}
    tidied = {}
    for typed, item in value.items():
        key = _whole_letters(typed)
        field = fields.get(fold(key))
        if field is None and struct.forbid_unknown_fields:
            hint = suggest(key[:80], (known.encode_name for known in struct.fields))
            raise InputError(f'{_place(source, path)}: "{key[:80]}" is not a key that belongs here. {hint}')
        if field is not None:
            if field.encode_name in tidied:
                raise InputError(f'{_place(source, path)}: "{field.encode_name}" is given twice. Keep one.')
            tidied[field.encode_name] = _tidy(item, field.type, source, (*path, field.encode_name))
    return tidied


def _whole_letters(text: str) -> str:
    """JSON can spell half of an emoji, which nothing else can store or print."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _place(source: str, path: tuple[str | int, ...]) -> str:
    steps = "".join(f" no. {step + 1}" if isinstance(step, int) else f", {step}" for step in path)
    return source + steps


def _explain(message: str, source: str) -> str:
    problem, _, where = message.partition(" - at `$")
    path = tuple(int(index) if index else name for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", where))
    if missing := re.fullmatch(r"Object missing required field `(.+)`", problem):
        return f'{_place(source, path)}: "{missing[1]}" is missing. Add it.'

    def plainly(types: re.Match[str]) -> str:
        return (
            " or ".join(_PLAIN_WORDS.get(name, name) for name in types[1].split(" | ") if name != "null") or "nothing"
        )

    problem = re.sub(r"`([^`]+)`", plainly, problem).replace("Expected", "expected")
    return f"{_place(source, path)}: {problem.rstrip('.')}."


def _toml_hint(text: str, message: str) -> str:
    found = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        fix = 'Use straight quotes ("), not curly ones.'
    elif re.search(r"=\s*-?\d+,\d+", line):
        fix = "Write decimals with a point, and pairs in [brackets]."
    elif re.search(r"=\s*[^\W\d]", line):
        fix = 'Put text in "quotes".'
    else:
        fix = "Write each line as key = value, or as a [section], and each key once."
    return f" The line reads: {line[:80]}\n{fix}" if line else f" {fix}"


def _too_deep(source: str) -> InputError:
    return InputError(f"{source}: nested more than {MAX_NESTING} deep. Check that it is the right file.")
