"""From parsed data to a typed struct: forgiving of how it is spelt, and plain about what is wrong and where."""

import math
import re
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from storage.errors import InputError, suggest
from storage.limits import MAX_NESTING, too_deep
from storage.names import fold, pick

T = TypeVar("T")
Steps = tuple[str | int, ...]

_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)", re.IGNORECASE)  # msgspec reads these texts as numbers
_PLAIN_WORDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in [brackets]",
    "object": "a section",
    "null": "nothing",
}


def typed(tree: object, shape: type[T], info: inspect.Type, source: str) -> T:
    return _converted(_tidy(tree, info, source, ()), shape, source)


def _converted(tree: object, shape: type[T], source: str) -> T:
    try:
        return msgspec.convert(tree, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(_explain(str(error), source)) from None


def _tidy(value: Any, info: inspect.Type, source: str, path: Steps) -> Any:
    """Match keys whatever their case, and refuse what msgspec would pass or explain poorly."""
    if len(path) > MAX_NESTING:
        raise too_deep(source)
    options = info.types if isinstance(info, inspect.UnionType) else (info,)
    if isinstance(value, dict):
        if struct := next((option for option in options if isinstance(option, inspect.StructType)), None):
            return _tidy_struct(value, struct, source, path)
        inner = next((o.value_type for o in options if isinstance(o, inspect.DictType)), inspect.AnyType())
        return _tidy_entries(value, inner, source, path)
    if isinstance(value, list):
        inner = next((o.item_type for o in options if isinstance(o, inspect.CollectionType)), inspect.AnyType())
        return [_tidy(item, inner, source, (*path, index)) for index, item in enumerate(value)]
    if isinstance(value, str):
        return _tidy_text(_whole_letters(value), options, _place(source, path))
    if isinstance(value, float) and not math.isfinite(value):
        raise _unusable(value, _place(source, path))
    if isinstance(value, int) and value.bit_length() > 63:
        raise InputError(f"{_place(source, path)}: this number is far too large. Check it.")
    return value


def _tidy_text(text: str, options: tuple[inspect.Type, ...], place: str) -> str:
    for option in options:
        if isinstance(option, inspect.LiteralType):
            return pick(text, map(str, option.values), "choice", place)
        if isinstance(option, inspect.FloatType) and _NOT_FINITE.fullmatch(text):
            raise _unusable(text, place)
    return text


def _tidy_entries(value: dict[str, Any], inner: inspect.Type, source: str, path: Steps) -> Any:
    """Each entry is checked here, since msgspec does not say which one is wrong."""
    entries = {}
    for key, item in value.items():
        name = _whole_letters(key)
        entries[name] = _tidy(item, inner, source, steps := (*path, name[:80]))
        if isinstance(inner, inspect.StructType):
            entries[name] = _converted(entries[name], inner.cls, _place(source, steps))
    return entries


def _tidy_struct(value: dict[str, Any], struct: inspect.StructType, source: str, path: Steps) -> Any:
    fields = {fold(field.encode_name): field for field in struct.fields}
    tidied = {}
    for given, item in value.items():
        key = _whole_letters(given)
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


def _unusable(number: object, place: str) -> InputError:
    return InputError(f"{place}: {number} is not a usable number. Write a plain one, such as 25.4.")


def _place(source: str, path: Steps) -> str:
    steps = "".join(f" no. {step + 1}" if isinstance(step, int) else f", {step}" for step in path)
    return source + steps


def _explain(message: str, source: str) -> str:
    problem, _, where = message.partition(" - at `$")
    path = tuple(int(index) if index else name for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", where))
    if missing := re.fullmatch(r"Object missing required field `(.+)`", problem):
        return f'{_place(source, path)}: "{missing[1]}" is missing. Add it.'
    if most := re.fullmatch(r"Expected `(array|object|str)` of length <= (\d+)", problem):
        things = "characters" if most[1] == "str" else "entries"
        return f"{_place(source, path)}: over the limit of {int(most[2]):,} {things}. Use fewer."

    def plainly(types: re.Match[str]) -> str:
        return (
            " or ".join(_PLAIN_WORDS.get(name, name) for name in types[1].split(" | ") if name != "null") or "nothing"
        )

    problem = re.sub(r"`([^`]+)`", plainly, problem).replace("Expected", "expected")
    return f"{_place(source, path)}: {problem.rstrip('.')}."
