"""What each seat may do and see. All that goes to a device passes through here, so a secret would be kept here."""

from collections.abc import Iterable
from typing import Any

from msgspec import structs

from engine.core.action import Action
from engine.core.game import HOST, HOSTS_OWN
from engine.core.session import Session
from engine.core.view import Button, Focus, Menu, Prompt, View


class Seat:
    """One seat, at one moment of a game."""

    def __init__(self, session: Session[Any], seat: str) -> None:
        self._game, self._state, self._seat = session.game, session.state, seat
        self._undoable = next(iter(session.undoable), None)

    def forbids(self, action: Action) -> str:
        """Why this seat may not do it, or nothing. A seat may always make, and take back, a choice of its own."""
        if action.kind == "undo" and (last := self._undoable) and last.action:
            if last.action.kind in HOSTS_OWN:
                action = last.action  # to take a setting back is to change it
            elif last.action.kind == "answer" and (made := last.lines[0].choice) and made.seat == self._seat:
                return ""
        if action.kind != "answer":
            return self._game.forbids(self._state, self._seat, action)
        return "" if self._seat == HOST or self._chooser in ("", self._seat) else self._waiting

    def view(self, view: View) -> View:
        return structs.replace(
            view,
            buttons=self._buttons(view.buttons),
            menus=self._menus(view.menus),
            prompt=view.prompt and self._prompt(view.prompt),
            orders=tuple(structs.replace(o, buttons=self._buttons(o.buttons)) for o in view.orders),
            disputes=tuple(structs.replace(d, buttons=self._buttons(d.buttons)) for d in view.disputes),
            undo=None if view.undo and self.forbids(view.undo.action) else view.undo,
            put_back=tuple(structs.replace(o, buttons=self._buttons(o.buttons)) for o in view.put_back),
            put_back_buttons=self._buttons(view.put_back_buttons),
        )

    def focus(self, focus: Focus) -> Focus:
        refusal = self.forbids(focus.prompt.action) if focus.prompt else ""
        return structs.replace(
            focus,
            lines=(refusal,) if refusal else focus.lines,
            buttons=self._buttons(focus.buttons),
            menus=self._menus(focus.menus),
            targets=tuple(
                structs.replace(t, buttons=self._buttons(t.buttons), calls=self._buttons(t.calls))
                for t in focus.targets
            ),
            prompt=None if refusal else focus.prompt and self._prompt(focus.prompt),
        )

    @property
    def _chooser(self) -> str:
        return self._state.pending.request.seat if self._state.pending else ""

    @property
    def _waiting(self) -> str:
        seats = self._game.seats(self._state)
        return f"Waiting for {seats.get(self._chooser, seats[HOST])}."

    def _prompt(self, prompt: Prompt) -> Prompt:
        if refusal := self.forbids(prompt.action):
            return structs.replace(prompt, count=0, buttons=(), note=refusal, span=None)
        stands_in = prompt.action.kind == "answer" and self._chooser in self._game.seats(self._state).keys() - {
            self._seat
        }
        note = f"{self._waiting} You may answer for them." if stands_in else ""
        return structs.replace(prompt, buttons=self._buttons(prompt.buttons), note=note)

    def _buttons(self, buttons: Iterable[Button]) -> tuple[Button, ...]:
        """One that is off cannot be pressed anyway, and is there to be read."""
        return tuple(button for button in buttons if button.off or not self.forbids(button.action))

    def _menus(self, menus: Iterable[Menu]) -> tuple[Menu, ...]:
        return tuple(Menu(menu.title, left) for menu in menus if (left := self._buttons(menu.buttons)))
