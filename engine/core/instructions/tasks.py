"""Turn orders into physical moves: which miniature goes from where to where."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, structs

from engine.core.state import Figure, Order, State
from engine.geometry.plane import Point

SAME_PLACE_MM = 1.0


class Task(Struct, frozen=True):
    """One thing to do with one miniature. `order.figure` is its name in the game, which reuse may change."""

    miniature: Figure
    order: Order
    from_mm: Point | None  # none: it comes from the box

    @property
    def kind(self) -> Literal["move", "spawn", "attack", "remove"]:
        return self.order.kind

    @property
    def to_mm(self) -> Point | None:
        return None if self.kind == "remove" else self.order.to_mm


class TaskList(Struct, frozen=True):
    table: Mapping[str, Figure]  # the miniatures before any task is run
    tasks: tuple[Task, ...]


def tasks_of(state: State[Any]) -> TaskList:
    """List the state's orders as tasks. The state is as they leave it, so the table is found by taking them back."""
    table, tasks = dict(state.figures), []
    for order in reversed(state.orders):
        miniature = table.get(order.figure) or order.taken or _reused_later(table, order)
        from_mm = _start_of(order)
        if from_mm is None:
            table.pop(miniature.name, None)
        else:
            table[miniature.name] = structs.replace(miniature, at_mm=from_mm)
        tasks.append(Task(miniature, order, from_mm))
    return TaskList(table, tuple(reversed(tasks)))


def same_place(one_mm: Point, other_mm: Point) -> bool:
    return math.dist(one_mm, other_mm) <= SAME_PLACE_MM


def _start_of(order: Order) -> Point | None:
    if order.kind == "spawn":
        return order.reused_mm
    return order.path_mm[0] if order.kind == "move" and order.path_mm else order.to_mm


def _reused_later(table: Mapping[str, Figure], order: Order) -> Figure:
    """Find the miniature of an ordered figure that has left the game. A later order may have reused it."""
    there = (figure for figure in table.values() if same_place(figure.at_mm, order.to_mm))
    found = next(there, None) if order.kind != "remove" else None
    return found or Figure(order.figure, "", "", order.to_mm, 25.0)
