"""Choose which seats are told of an event."""

from contextlib import AbstractContextManager

from engine.core.events import Event
from engine.core.game import HOST
from engine.games.twilight_war.data.book import ALLIED, FFI, FTP, GERMAN
from engine.games.twilight_war.state import GameContext


def secret_unless(ctx: GameContext, is_open: bool) -> AbstractContextManager[None]:
    """Hide the block's events and questions from the Germans, or from nobody if `is_open`."""
    return ctx.hiding() if is_open else ctx.hiding(GERMAN)


def announce(ctx: GameContext, event: Event, *, loud: bool = False) -> None:
    """Tell every seat, even from within a secret rule."""
    with ctx.hiding():
        ctx.emit(event, loud=loud)


def tell_germans(ctx: GameContext, event: Event) -> None:
    """Tell only the Germans what they would see from across the table. The others have been told more."""
    with ctx.hiding(HOST, ALLIED, FFI, FTP):
        ctx.emit(event)
