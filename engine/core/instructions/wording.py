"""The ways of wording orders: one for each kind of board. A new way is a `Wording` here."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.instructions import identifying, move_words, place_words
from engine.core.instructions.landmarks import ReferencePoint
from engine.core.instructions.move_words import NUDGE
from engine.core.instructions.table_model import TableModel
from engine.core.instructions.tasks import Task
from engine.core.space import FreeGround, Space, Squares
from engine.geometry.plane import Point


class Subject(NamedTuple):
    """The words that single out the miniatures of an order."""

    words: str = ""
    has_directions: bool = False  # they count the way from a landmark


class Wording(ABC):
    def __init__(self, table: TableModel) -> None:
        self.table = table

    @abstractmethod
    def place(self, at_mm: Point, mover: str, also: Sequence[ReferencePoint] = ()) -> str:
        """Word a place for a miniature. `also` are further points that may be counted from."""

    @abstractmethod
    def manner(self, task: Task) -> str:
        """Word how a miniature moves. Neighbours whose words are the same are moved by one order."""

    @abstractmethod
    def move(self, group: Sequence[Task]) -> str:
        """Word the move of one order's miniatures."""

    def describe(self, name: str) -> str:
        """Single out a nameless miniature in a short phrase, or return nothing."""
        return next(identifying.descriptions(self.table, [name]), "")

    def one(self, name: str) -> Subject:
        """Single out a miniature. At worst this counts the way from something that players know."""
        noun = self.table.nouns[name]
        if words := self.describe(name) if noun else name:
            return Subject(words)
        return Subject(f"the {noun} standing {self.place(self.table.place_of(name), name)}", has_directions=True)

    def several(self, names: Sequence[str]) -> Subject:
        """Single out a group. There are no words if no short phrase means these and no others."""
        if words := next(identifying.descriptions(self.table, names), ""):
            return Subject(words)
        if (middle := identifying.middle_of(self.table, names)) is None:
            return Subject()
        first, others = self.one(middle), "one" if len(names) == 2 else len(names) - 1
        return first._replace(words=f"{first.words} and the {others} next to it")


class CountingSquares(Wording):
    """Words orders by counting squares, as in "3 north, 1 east, next to Kat"."""

    def place(self, at_mm: Point, mover: str, also: Sequence[ReferencePoint] = ()) -> str:
        return place_words.on_squares(self.table, at_mm, mover, also).words

    def manner(self, task: Task) -> str:
        return self.table.space.offset_words(task.from_mm or task.order.to_mm, task.order.to_mm)

    def move(self, group: Sequence[Task]) -> str:
        table, words, target = self.table, self.manner(group[0]) or NUDGE, group[0].order.target
        if target not in table.index or table.nouns[target]:
            return words
        target_mm = table.place_of(target)
        arrive = all(identifying.near(table, task.order.to_mm, target_mm, identifying.TOUCHING) for task in group)
        return f"{words}, next to {target}" if arrive else words


class JudgingByEye(Wording):
    """Words orders to be judged by eye, as in "4 inches straight at Kat, stopping 1 inch short"."""

    def place(self, at_mm: Point, mover: str, also: Sequence[ReferencePoint] = ()) -> str:
        return place_words.by_eye(self.table, at_mm, mover, also).words

    def manner(self, task: Task) -> str:
        return move_words.word_move(self.table, task).words

    def move(self, group: Sequence[Task]) -> str:
        words, more = move_words.word_move(self.table, group[0])
        return words + more if len(group) == 1 else words

    def describe(self, name: str) -> str:
        return super().describe(name) or next(identifying.ranks(self.table, name), "")


WORDINGS: dict[type[Space], type[Wording]] = {Squares: CountingSquares, FreeGround: JudgingByEye}
