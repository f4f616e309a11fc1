"""A game being played: its state, kept in step with its save."""

from collections import deque
from typing import Generic

from engine.core.action import Action, RefusedError
from engine.core.changes import changed, changes_between, reversed_changes
from engine.core.game import Game
from engine.core.journal import Entry, Journal
from engine.core.state import R, State
from engine.core.step import step

RECENT_ACTIONS = 25


class Session(Generic[R]):
    """Nothing changes here until it is on the disk."""

    def __init__(self, game: Game[R], state: State[R], journal: Journal) -> None:
        self.game, self.state, self.journal = game, state, journal
        self.recent = deque(journal.last(RECENT_ACTIONS), RECENT_ACTIONS)

    def act(self, action: Action, command: str = "") -> None:
        state, lines = step(self.game, self.state, action)
        if changes := changes_between(self.state, state):
            entry = Entry(self.journal.revision + 1, command=command, action=action, changes=changes, lines=(*lines,))
            self.journal.append(entry, state)
            self.state = state
            self.recent.append(entry)

    @property
    def last_deed(self) -> list[Entry]:
        """The last action, with the real dice that were typed in for it."""
        entries: list[Entry] = []
        for entry in reversed(self.recent):
            entries.insert(0, entry)
            if not (entry.action and entry.action.kind == "roll"):
                break
        return entries

    def undo_deed(self, command: str = "") -> None:
        """While dice are wanted, take back the last throw, which may be mistyped. Otherwise, the whole deed."""
        whole = self.state.pending is None
        self.undo(command)
        while whole and self.state.pending and self.recent:
            self.undo()

    def undo(self, command: str = "") -> None:
        """Take back the last action and all that it led to, dice included."""
        if not self.recent:
            raise RefusedError("There is nothing to take back.")
        state = changed(self.state, reversed_changes(self.recent[-1].changes))
        self.journal.append(Entry(self.journal.revision + 1, command=command, undo=True), state)
        self.state = state
        self.recent = deque(self.journal.last(RECENT_ACTIONS), RECENT_ACTIONS)
