"""A saved game, told and shown again. It applies the saved changes, and runs no rules."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import structs

from engine.core.changes import apply_changes, reversed_changes
from engine.core.journal import Entry, Journal
from engine.core.overruling import as_it_stands
from engine.core.seating import told
from engine.core.session import follows_on
from engine.core.view import Chapter, Line


class Story:
    """Scene 0 is the set-up, and scene n is the table after the nth deed. What was undone is not in it."""

    def __init__(self, journal: Journal) -> None:
        self.revision = journal.revision
        self.deeds = list(_deeds(journal.last(len(journal))))
        self._tree, self._scene = journal.first_tree(), 0

    def chapters(self, seat: str) -> tuple[Chapter, ...]:
        lines = [_Told(scene, line) for scene, deed in enumerate(self.deeds, 1) for line in told(lines_of(deed), seat)]
        by_turn = [(turn, list(some)) for turn, some in groupby(lines, lambda each: each.line.turn)]
        return tuple(Chapter(turn, some[0].scene, tuple(each.line for each in some)) for turn, some in by_turn)

    def tree_at(self, scene: int) -> dict[str, Any]:
        """The state, not yet typed. It is good until the next call."""
        for deed in self.deeds[self._scene : scene]:
            apply_changes(self._tree, (change for entry in deed for change in entry.changes))
        for deed in reversed(self.deeds[scene : self._scene]):
            apply_changes(self._tree, reversed_changes([change for entry in deed for change in entry.changes]))
        self._scene = scene
        return self._tree


class _Told(NamedTuple):
    scene: int
    line: Line


def lines_of(deed: Sequence[Entry]) -> list[Line]:
    """What the rules said, then the moves that they ordered."""
    lines = _without_repeats(line for entry in as_it_stands(deed) for line in entry.lines if not line.echo)
    changes = [change for entry in deed for change in entry.changes if change.path == ("orders",)]
    if not changes or not lines or (deed[0].action and deed[0].action.kind in ("move", "allow") and changes[0].old):
        return lines  # an order that the players have bent is no new one
    new: Any = changes[-1].new
    given = [order for order in new if order["kind"] in ("move", "spawn")]
    return lines + [Line(order["text"].rstrip(".") + ".", turn=lines[-1].turn) for order in given]


def _without_repeats(lines: Iterable[Line]) -> list[Line]:
    shorter = []
    for line, same in groupby(lines):
        times = len(list(same))
        shorter += (
            [line] * times if line.roll or times == 1 else [structs.replace(line, text=f"{line.text} ({times} times)")]
        )
    return shorter


def _deeds(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    deed: list[Entry] = []
    for entry in entries:
        if deed and not follows_on(entry):
            yield deed
            deed = []
        deed.append(entry)
    if deed:
        yield deed
