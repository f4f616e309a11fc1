"""Turn msgspec types into TypeScript declarations of their JSON.

`msgspec.json.schema` will not do: it refuses a union of untagged structs, which the guide's view has, and it does not
say which fields are left out when they have their default.
"""

import json
from collections.abc import Iterable, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NewType, Union, get_args, get_origin

from msgspec import Struct, UnsetType, structs

SCALARS: dict[object, str] = {
    Any: "unknown",
    NoneType: "null",
    UnsetType: "undefined",
    bool: "boolean",
    float: "number",
    int: "number",
    str: "string",
}
RENAMED = {"bus.messages.Mark": "LightMark"}  # the page has one namespace, and a scenario has marks too


def declarations(tables: Mapping[str, Mapping[str, object]]) -> str:
    """Return the namespace `api`, with an interface for each table of types and for each struct that they reach."""
    writer = _Writer()
    for name, table in tables.items():
        writer.add_interface(name, [f"{json.dumps(key)}: {writer.type_of(hint)}" for key, hint in table.items()])
    return "declare namespace api {\n" + "".join(writer.interfaces) + "}\n"


class _Writer:
    def __init__(self) -> None:
        self.interfaces: list[str] = []
        self._structs: dict[str, type[Struct]] = {}

    def add_interface(self, name: str, members: list[str]) -> None:
        body = "".join(f"    {member};\n" for member in members)
        self.interfaces.append(f"  interface {name} {{\n{body}  }}\n")

    def type_of(self, hint: object) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return self.type_of(arguments[0])
        if origin is Literal:
            return " | ".join(json.dumps(value) for value in arguments)
        if origin in (Union, UnionType):
            return self._union(arguments)
        if origin in (tuple, list):  # a pair too, because the page maps over points and `map` forgets a length
            return f"Array<{self._union(item for item in arguments if item is not ...)}>"
        if origin in (dict, Mapping):
            return f"Record<string, {self.type_of(arguments[1])}>"
        if isinstance(hint, NewType):
            return self.type_of(hint.__supertype__)
        if isinstance(hint, type) and issubclass(hint, Struct):
            return self._struct(hint)
        if hint in SCALARS:
            return SCALARS[hint]
        raise TypeError(f"{hint} has no TypeScript form yet. Add one in tools/page_types.py.")

    def _union(self, hints: Iterable[object]) -> str:
        return " | ".join(dict.fromkeys(self.type_of(hint) for hint in hints))

    def _struct(self, struct: type[Struct]) -> str:
        name = RENAMED.get(f"{struct.__module__}.{struct.__name__}", struct.__name__)
        if name not in self._structs:
            self._structs[name] = struct
            members = []
            for field in structs.fields(struct):
                mark = "?" if struct.__struct_config__.omit_defaults and not field.required else ""
                members.append(f"{json.dumps(field.encode_name)}{mark}: {self.type_of(field.type)}")
            self.add_interface(name, members)
        if self._structs[name] is not struct:  # TypeScript would silently merge the two
            raise TypeError(f"The page would get two types called {name}: {self._structs[name]} and {struct}.")
        return name
