"""Overrides: corrections and events that the players apply outside the rules. Each is logged as their call."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, TypeAlias

from msgspec import Struct

from engine.core.action import Action, Kind, RefusedError
from engine.core.context import Context
from engine.core.events import Event, EventKind, Reason
from engine.core.kit.figures import with_one
from engine.core.messages import CoreEvent, CoreReason
from engine.core.state import Figure, NoteKey, R


class Override(Struct, Generic[R], frozen=True):
    """One change that the players may make, with its button's words and the function that makes it."""

    label: Event | str  # a string is a name, such as an item's
    action: Action
    do: Callable[[Context[R]], object]
    detail: Event | None = None
    chosen: bool = False  # it is how things stand now
    confirm: Event | None = None  # asked before it is sent
    placing: Event | None = None  # asks for a tap, which is sent as the action's `at_mm`


Overrides: TypeAlias = Mapping[Event, Sequence[Override[R]]]
"""Overrides, by the title of their menu."""


def players_call(override: Override[R]) -> Event:
    """Return the usual log line for an override."""
    if figure := override.action.figure:
        return CoreEvent.FIGURE_OVERRIDDEN(figure=figure, change=override.label)
    return CoreEvent.OVERRIDDEN(change=override.label)


def overrule(
    ctx: Context[R],
    allowed: Overrides[R],
    action: Action,
    refusal: Reason | None = None,
    tell: Callable[[Override[R]], Event] = players_call,
) -> None:
    """Log and apply the override that an action names. Refuse if there is none."""
    override = next((each for group in allowed.values() for each in group if each.action == action), None)
    if override is None:
        raise RefusedError(refusal or CoreReason.NO_SUCH_OVERRIDE())
    ctx.emit(tell(override))
    override.do(ctx)


def call_for(figure: Figure, key: str, value: str = "") -> Action:
    """Return the action of a figure's override. The key and the value are sent and saved, so they never change."""
    return Action(Kind.CALL, figure.name, value, key)


def becomes(label: Event | str, key: str, changed: Figure, value: str = "", *, chosen: bool = False) -> Override[R]:
    """Return an override that replaces a figure with its `changed` copy."""
    return Override(label, call_for(changed, key, value), lambda ctx: ctx.state.put(changed), chosen=chosen)


def lose_items(figure: Figure, carried: Iterable[str], without: Callable[[Figure, str], Figure]) -> list[Override[R]]:
    """Return an override to lose each kind of item that the figure carries."""
    kinds = dict.fromkeys(carried)
    return [becomes(CoreEvent.LOSE_ITEM(item=item), "lose", without(figure, item), item) for item in kinds]


def gain_items(
    figure: Figure, note: NoteKey, items: Iterable[str], label: EventKind | None = None
) -> list[Override[R]]:
    """Return an override to add each item to a note. Its label is the item's name, or `label` given the `item`."""
    return [becomes(label(item=item) if label else item, "gain", with_one(figure, note, item), item) for item in items]
