"""A game being played: its state, kept in step with its save."""

from collections.abc import Sequence
from typing import Generic

from engine.core import overruling
from engine.core.action import Action, RefusedError
from engine.core.changes import changed, changes_between, reversed_changes
from engine.core.game import Game
from engine.core.journal import Entry, Journal
from engine.core.state import R, State
from engine.core.step import step


def follows_on(entry: Entry) -> bool:
    """Whether it belongs to the deed before it: dice, a choice, an overruled roll, or tags that changed places."""
    return entry.action is not None and entry.action.kind in ("roll", "answer", "retag", *overruling.KINDS)


class Session(Generic[R]):
    """Nothing changes here until it is on the disk."""

    def __init__(self, game: Game[R], state: State[R], journal: Journal) -> None:
        self.game, self.state, self.journal = game, state, journal
        self.deed = self._recall()  # the last action, and all that follows on from it

    def act(self, action: Action, command: str = "") -> None:
        if action.kind in overruling.KINDS:
            state, lines = overruling.overrule(self.game, self.state, self.deed, action)
        else:
            state, lines = step(self.game, self.state, action)
        if (changes := changes_between(self.state, state)) or action.kind in overruling.KINDS:
            entry = Entry(self.journal.revision + 1, command=command, action=action, changes=changes, lines=(*lines,))
            self.journal.append(entry, state)
            self.state = state
            self.deed = [*self.deed, entry] if follows_on(entry) else [entry]

    @property
    def last_deed(self) -> Sequence[Entry]:
        """The last action or overruling, with the real dice and the choices that were given for it."""
        return overruling.as_it_stands(self.deed)

    @property
    def undoable(self) -> Sequence[Entry]:
        """While the game waits, the last answer, which may be mistyped. Otherwise the deed, back to its last choice."""
        deed = self.last_deed
        choices = [n for n, entry in enumerate(deed) if entry.action and entry.action.kind == "answer"]
        return deed[-1 if self.state.pending else max(choices, default=0) :]

    def undo_deed(self, command: str = "") -> None:
        more = len(self.undoable) - 1
        self.undo(command)
        for _ in range(more):
            self.undo()

    def undo(self, command: str = "") -> None:
        """Take back the last action and all that it led to, dice included."""
        if not self.deed:
            raise RefusedError("There is nothing to take back.")
        state = changed(self.state, reversed_changes(self.deed[-1].changes))
        self.journal.append(Entry(self.journal.revision + 1, command=command, undo=True), state)
        self.state = state
        self.deed = self.deed[:-1] or self._recall()

    def _recall(self) -> list[Entry]:
        count = 4
        while all(map(follows_on, entries := self.journal.last(count))) and count < len(self.journal):
            count *= 4
        return entries[max((n for n, entry in enumerate(entries) if not follows_on(entry)), default=0) :]
