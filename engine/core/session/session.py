"""A game being played: its state, kept in step with its save."""

from collections.abc import Sequence
from typing import Generic

from msgspec import structs

from engine.core.action import Action, Kind, RefusedError
from engine.core.game import HOST, Game
from engine.core.instructions.pairing import least_handling
from engine.core.log import Line
from engine.core.messages import CoreEvent, CoreReason
from engine.core.session import consent, rerolls
from engine.core.session.changes import changed, changes_between, reversed_changes
from engine.core.session.journal import Entry, Journal, UndoRequest
from engine.core.session.step import step
from engine.core.state import R, State

FOLLOW_UP_KINDS = (Kind.ROLL, Kind.ANSWER, Kind.RETAG, *rerolls.KINDS)
"""Kinds that are logged as part of the action before them: dice, a choice, swapped tags, or an overruled roll."""


class Session(Generic[R]):
    """A state and its save. A change is written to the disk before it is made here."""

    def __init__(self, game: Game[R], state: State[R], journal: Journal) -> None:
        self.game, self.state, self.journal = game, state, journal
        self.recent = self._recall()  # the last action, and all that follows on from it

    def act(self, action: Action, command: str = "", sender: str = "") -> None:
        """Take an action from a seat's page, or with no `sender` from the camera."""
        if action.kind in rerolls.KINDS:
            state, lines = rerolls.overrule(self.game, self.state, self.recent, action)
        else:
            state, lines = step(self.game, self.state, action)
        state = least_handling(self.game, self.state, state) if self._is_new(state, action) else state
        if (changes := changes_between(self.state, state)) or action.kind in rerolls.KINDS:
            entry = Entry(self.journal.revision + 1, command=command, action=action, changes=changes, lines=(*lines,))
            entry = self._owned(entry, action, sender) if len(self.game.seating.seats(self.state)) > 1 else entry
            self.journal.append([entry], state)
            self.state = state
            self.recent = [*self.recent, entry] if action.kind in FOLLOW_UP_KINDS else [entry]

    def _owned(self, entry: Entry, action: Action, sender: str) -> Entry:
        """Mark an entry with its seat, and say in it if the host gave that seat's answer or dice."""
        state, lines, stood_in = self.state, list(entry.lines), CoreEvent.HOST_STOOD_IN
        seat = consent.owner_of(self.game, state, self.recent, action, sender)
        if action.kind in rerolls.KINDS:  # the action is told afresh
            lines += [line for old in self.last_action for line in old.lines if line.event == stood_in.id]
        if sender == HOST != seat and action.kind in (*consent.ANSWER_KINDS, *rerolls.KINDS):
            event = stood_in(is_dice=action.kind != Kind.ANSWER, seat=self.game.seating.seats(state).get(seat, seat))
            hidden_from = lines[0].hidden_from if lines else ()
            lines.insert(1, structs.replace(Line.of(event, turn=state.turn), hidden_from=hidden_from))
        return structs.replace(entry, lines=(*lines,), seat=seat, sender=_guest(sender))

    def note(self, line: Line, sender: str, command: str = "", request: UndoRequest | None = None) -> None:
        """Add a line to the story that no undo takes out. `request` is the one that is open after it."""
        entry = Entry(self.journal.revision + 1, command=command, lines=(line,), undo_request=request)
        self.journal.append([structs.replace(entry, sender=_guest(sender))], self.state)

    def must_agree(self, seat: str) -> tuple[str, ...]:
        """Return the seats whose consent this one needs for an undo."""
        return consent.must_agree(self.game, self.state, self.recent, self.undoable, seat)

    def _is_new(self, state: State[R], action: Action) -> bool:
        """Say whether the state has orders that the players have not yet been shown."""
        were_shown = self.state.orders and not self.state.pending and action.kind not in (Kind.CONFIRM, *rerolls.KINDS)
        return bool(state.orders and not state.pending and not were_shown)

    @property
    def last_action(self) -> Sequence[Entry]:
        """The last action or overruling, with the real dice and the choices that were given for it."""
        return rerolls.latest_run(self.recent)

    @property
    def undoable(self) -> Sequence[Entry]:
        """What an undo takes back: while the game waits the last answer, and else the action to its last choice."""
        logged = self.last_action
        choices = [n for n, entry in enumerate(logged) if entry.action and entry.action.kind == Kind.ANSWER]
        return logged[-1 if self.state.pending else max(choices, default=0) :]

    def undo_last_action(self, command: str = "", note: Line | None = None) -> None:
        self.undo(command, len(self.undoable), note)

    def undo(self, command: str = "", count: int = 1, note: Line | None = None) -> None:
        """Take back the last entries and all that they led to, dice included."""
        if not self.recent:
            raise RefusedError(CoreReason.NOTHING_TO_UNDO())
        state = changed(self.state, reversed_changes([c for entry in self.recent[-count:] for c in entry.changes]))
        first = self.journal.revision + 1
        entries = [Entry(first + n, command="" if n else command, undo=True) for n in range(count)]
        entries[-1] = structs.replace(entries[-1], lines=(note,) if note else ())
        self.journal.append(entries, state)
        self.state = state
        self.recent = self.recent[:-count] or self._recall()

    def _recall(self) -> list[Entry]:
        kinds = self.journal.kinds
        start = next((n for n in reversed(range(len(kinds))) if kinds[n] not in FOLLOW_UP_KINDS), 0)
        return list(self.journal.actions(start, len(kinds)))


def _guest(sender: str) -> str:
    return "" if sender == HOST else sender
