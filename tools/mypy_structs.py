"""A mypy plugin that checks the fields given to `structs.replace`, `amend` and `amend_active`.

mypy does this for `dataclasses.replace`, but msgspec declares its own with `**changes: Any`.
"""

from collections.abc import Callable
from functools import partial

from mypy.expandtype import expand_type_by_instance
from mypy.nodes import ARG_NAMED_OPT, Var
from mypy.plugin import FunctionSigContext, Plugin
from mypy.types import CallableType, FunctionLike, Instance, Type, get_proper_type

# The attributes that lead from each function's first argument to the struct that it changes.
PATHS = {
    "msgspec.structs.replace": (),
    "engine.core.state.amend": ("rules",),
    "engine.core.state.amend_active": ("rules", "active"),
}


class StructsPlugin(Plugin):
    def get_function_signature_hook(self, fullname: str) -> Callable[[FunctionSigContext], FunctionLike] | None:
        return partial(_signature, PATHS[fullname]) if fullname in PATHS else None


def _signature(path: tuple[str, ...], call: FunctionSigContext) -> FunctionLike:
    usual = call.default_signature
    owner: Type | None = call.api.get_expression_type(call.args[0][0]) if call.args and call.args[0] else None
    for name in path:
        owner = _member_type(owner, name)
    init = get_proper_type(_member_type(owner, "__init__"))
    if not isinstance(init, CallableType):
        return usual
    return usual.copy_modified(
        arg_names=[None, *init.arg_names[1:]],
        arg_types=[usual.arg_types[0], *init.arg_types[1:]],
        arg_kinds=[usual.arg_kinds[0], *(ARG_NAMED_OPT for _ in init.arg_kinds[1:])],
    )


def _member_type(owner: Type | None, name: str) -> Type | None:
    owner = get_proper_type(owner)
    if not isinstance(owner, Instance) or (member := owner.type.get(name)) is None:
        return None
    found = member.node.type if isinstance(member.node, Var) else member.type
    return found and expand_type_by_instance(found, owner)


def plugin(version: str) -> type[Plugin]:
    return StructsPlugin
