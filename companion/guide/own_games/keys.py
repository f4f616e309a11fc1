"""The vocabulary of a rules file, read from its types, so that a new key is in the form with no more work."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import NODEFAULT, inspect

from engine.games.own.data.vocabulary import RulesFile

NAME = "_name"  # in a draft, the name of a profile, weapon or such. Its key in the section never changes
LONGEST_DISTANCE = 1000  # the limit that tells a length in the game's unit from any other number

Values = dict[str, Any]
Steps = tuple[str | int, ...]
Kind = Literal["text", "number", "amount", "flag", "choice", "several", "group", "list", "named", "other"]


class Key(NamedTuple):
    id: str  # such as "Weapon.range"
    name: str
    title: str
    note: str
    kind: Kind
    info: Any  # its type, without the choice of leaving it blank
    default: Any
    is_required: bool
    shape: Any = None  # the struct that a group, list or named section holds

    @property
    def is_distance(self) -> bool:
        return isinstance(self.info, inspect.FloatType) and self.info.le == LONGEST_DISTANCE


class Entry(NamedTuple):
    """One struct of a draft: the whole file, a weapon, a line of behaviour."""

    path: Steps
    place: str  # as the checker's messages name it
    shape: type
    values: Values

    @property
    def keys(self) -> dict[str, Key]:
        return keys_of(self.shape)

    def get(self, name: str) -> Any:
        return self.values.get(name, self.keys[name].default)

    def inside(self, key: Key) -> list["Entry"]:
        path, place = (*self.path, key.name), f"{self.place}, {key.name}"
        if key.kind == "group":
            return [Entry(path, place, key.shape, self.values.setdefault(key.name, {}))]
        if key.kind == "list":
            numbered = enumerate(self.values.get(key.name, ()))
            return [Entry((*path, n), f"{place} no. {n + 1}", key.shape, one) for n, one in numbered]
        named = self.values.get(key.name, {}).items() if key.kind == "named" else ()
        return [Entry((*path, n), f"{place}, {one.get(NAME, n)}", key.shape, one) for n, one in named]

    def walk(self) -> Iterator["Entry"]:
        yield self
        for key in self.keys.values():
            for entry in self.inside(key):
                yield from entry.walk()


def root_of(tree: Values) -> Entry:
    return Entry((), "", RulesFile, tree)


@cache
def keys_of(shape: type) -> dict[str, Key]:
    info = inspect.type_info(shape)
    assert isinstance(info, inspect.StructType)
    return {field.encode_name: _key(shape.__name__, field) for field in info.fields}


def _key(owner: str, field: inspect.Field) -> Key:
    name = field.encode_name
    told = (field.type.extra_json_schema if isinstance(field.type, inspect.Metadata) else None) or {}
    whole = _bare(field.type)
    options = whole.types if isinstance(whole, inspect.UnionType) else (whole,)
    info, *others = (_bare(option) for option in options if not isinstance(option, inspect.NoneType))
    kind, shape = _kind(info)
    if kind == "number" and any(isinstance(other, inspect.StrType) for other in others):
        kind = "amount"
    default = None if field.default is NODEFAULT else field.default
    title, note = told.get("title", name.capitalize().replace("_", " ")), told.get("description", "")
    return Key(f"{owner}.{name}", name, title, note, kind, info, default, field.required, shape)


def _bare(info: inspect.Type) -> inspect.Type:
    return _bare(info.type) if isinstance(info, inspect.Metadata) else info


def _kind(info: inspect.Type) -> tuple[Kind, type | None]:
    match info:
        case inspect.StructType(cls=shape):
            return "group", shape
        case inspect.DictType(value_type=inner) if isinstance(inner := _bare(inner), inspect.StructType):
            return "named", inner.cls
        case inspect.CollectionType(item_type=inner) if isinstance(inner := _bare(inner), inspect.StructType):
            return "list", inner.cls
        case inspect.CollectionType(item_type=inner) if isinstance(_bare(inner), inspect.StrType):
            return "several", None
    plain: dict[type, Kind] = {
        inspect.StrType: "text",
        inspect.IntType: "number",
        inspect.FloatType: "number",
        inspect.BoolType: "flag",
        inspect.LiteralType: "choice",
    }
    return plain.get(type(info), "other"), None
