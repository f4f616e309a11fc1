"""One table's whole engine, without its sockets: commands and sightings in, views out."""

from engine.core.action import Action, Question, RefusedError
from engine.core.opening import FindGame, next_session, open_session, session_from
from engine.core.settings import Settings
from engine.core.setup import Position
from engine.core.step import suggest
from engine.core.view import Focus, View
from engine.core.viewing import focus_of, view_of
from engine.core.watching import Seen, Watcher
from storage.errors import InputError

STALE = "The game has moved on since this was shown. Look again, then tap."


class Referee:
    def __init__(self, settings: Settings, find: FindGame) -> None:
        self._settings, self._find = settings, find
        self.session, notices = open_session(settings, find)
        self._notices = tuple(notices)
        self._watcher = Watcher()
        self._rewinds = 0

    @property
    def revision(self) -> int:
        return self.session.journal.revision

    def act(self, action: Action, command: str = "", revision: int | None = None) -> None:
        """Raises `RefusedError`. A command that is already in the save is done, and does not run again."""
        if command and command in self.session.journal.commands:
            return
        if revision is not None and revision != self.revision:
            raise RefusedError(STALE)
        try:
            self._take(action, command)
        except RefusedError as refusal:
            self._watcher.refuse_drag(action, refusal)
            raise
        self._follow_table()

    def open(self, position: Position, command: str = "") -> None:
        """Start a new game from a set-up. Raises `InputError`."""
        if not (command and command in self.session.journal.commands):
            self.session = session_from(position, self.session, self._settings, self._find, command)
            self._notices = ()
            self._watcher.restart()
            self._follow_table()

    def observe(self, seen: dict[int, Seen], error_mm: float) -> None:
        self._watcher.observe(seen, error_mm)
        self._follow_table()

    def ask(self, seat: str, question: Question) -> Focus:
        return focus_of(self.session, self._watcher, seat, question)

    def suggest(self) -> Action:
        return suggest(self.session.game, self.session.state)

    def views(self) -> dict[str, View]:
        seats = self.session.game.seats(self.session.state)
        return {seat: view_of(self.session, self._watcher, seat, self._rewinds, self._notices) for seat in seats}

    def _take(self, action: Action, command: str) -> None:
        try:
            if action.kind == "dismiss":
                self._watcher.dismiss(action)
            elif action.kind == "undo":
                self.session.undo_deed(command)
                self._rewinds += 1
                self._watcher.rewound(self.session.state)
            elif action.kind == "new-game":
                self.session = next_session(self.session, self._settings, command)
                self._watcher.restart()
            else:
                self.session.act(action, command)
                self._watcher.acted(self.session.state, action)
        except InputError as error:
            self._notices = (f"The game cannot be saved, so it waits. {error}",)
            raise RefusedError(*self._notices, for_now=True) from None
        self._notices = ()

    def _follow_table(self) -> None:
        """Take the moves that the camera proposes. One may clear the way for another, so go round until none does."""
        while True:
            refusals = []
            before = self.revision
            for action in self._watcher.proposals(self.session.game, self.session.state):
                try:
                    self._take(action, "")
                except RefusedError as refusal:
                    refusals.append((action, refusal))
            if self.revision == before:
                break
        for action, reason in refusals:
            self._watcher.refuse_seen(self.session.state, action, reason)
