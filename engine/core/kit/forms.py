"""Make the forms for the players' own numbers from the records that hold them."""

from types import NoneType
from typing import Literal, NamedTuple, get_args

from msgspec import NODEFAULT, Struct, inspect, structs

from engine.core.game import FormField


class Input(NamedTuple):
    """A field's label, and whatever its record does not say. See `FormField` for the rest."""

    label: str
    default: float | str | tuple[str, ...] | None = None  # none: the record's
    high: int | None = None  # to offer less than the record allows
    whole: bool = False  # to offer whole numbers, though the record allows decimals
    options: tuple[str, ...] = ()
    also_from: str = ""
    repeats: bool = False
    note: str = ""


def form(record: type[Struct], /, **inputs: str | Input) -> tuple[FormField, ...]:
    """Return a form for the named fields of a record, whose types give each one's kind, limits and options."""
    fields = {field.name: field for field in structs.fields(record)}
    return tuple(_field(fields[key], Input(each) if isinstance(each, str) else each) for key, each in inputs.items())


def _field(field: structs.FieldInfo, given: Input) -> FormField:
    is_optional = NoneType in get_args(field.type)
    declared = get_args(field.type)[0] if is_optional else field.type
    info, options, default = inspect.type_info(declared), given.options, given.default
    if default is None and field.default is not NODEFAULT:
        default = field.default
    if isinstance(info, inspect.LiteralType) and not options:
        options = get_args(declared)  # `info.values` would be sorted
    kind = "number" if given.whole else _kind(info)
    low, high = _limits(info)
    high = given.high or high
    return FormField(
        field.name, given.label, kind, default, low, high, options, given.also_from, given.repeats, given.note
    )


def _kind(info: inspect.Type) -> Literal["number", "decimal", "flag", "choice", "several"]:
    match info:
        case inspect.IntType():
            return "number"
        case inspect.FloatType():
            return "decimal"
        case inspect.BoolType():
            return "flag"
        case inspect.CollectionType():
            return "several"
    return "choice"


def _limits(info: inspect.Type) -> tuple[int, int]:
    """Return the lowest and highest whole numbers to offer: 0 and 99, unless the type has limits."""
    if not isinstance(info, inspect.IntType | inspect.FloatType):
        return 0, 99
    low = (info.ge or 0) if info.gt is None else info.gt + 1
    return int(low), int(info.le or 99)
