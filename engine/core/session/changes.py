"""The difference between two states, as data. Loading, undo and replay apply these and run no rules."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import UNSET, Struct

from engine.core.state import Change, R, State


def changes_between(old: State[R], new: State[R]) -> tuple[Change, ...]:
    return tuple(_differences(old, new, ()))


def reversed_changes(changes: Sequence[Change]) -> list[Change]:
    return [Change(change.path, change.new, change.old) for change in reversed(changes)]


def changed(state: State[R], changes: Iterable[Change]) -> State[R]:
    tree = plain(state)
    apply_changes(tree, changes)
    return restore(tree, type(state.rules))


def apply_changes(tree: dict[str, Any], changes: Iterable[Change]) -> None:
    for change in changes:
        node = tree
        for key in change.path[:-1]:
            node = node[key]
        if change.new is UNSET:
            del node[change.path[-1]]
        else:
            node[change.path[-1]] = plain(change.new)


def restore(tree: dict[str, Any], rules: type[R]) -> State[R]:
    state: State[R] = msgspec.convert(tree, State[rules])  # type: ignore[valid-type]
    state.figures = dict(sorted(state.figures.items()))
    return state


def plain(value: object) -> Any:
    """Return a copy as plain data, exactly as it would come back from a save."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _differences(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[Change]:
    if old is new or old == new:
        return
    if isinstance(old, Struct) and type(old) is type(new) and not old.__struct_config__.omit_defaults:
        old, new = msgspec.structs.asdict(old), msgspec.structs.asdict(new)
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from _differences(old.get(key, UNSET), new.get(key, UNSET), (*path, key))
    else:
        yield Change(path, *(side if side is UNSET else plain(side) for side in (old, new)))
