"""Whole games with no table, played by each game's automatic player."""

import hashlib
from collections.abc import Iterator

from engine.core.action import Action, Kind, RefusedError
from engine.core.game import Game
from engine.core.position import Position
from engine.core.session.resuming import new_game
from engine.core.session.step import step, suggest
from engine.core.state import R, State
from storage.errors import InputError

MAX_ACTIONS = 20_000  # a game still going after this many is reported as unfinished
NOT_AUTOMATIC = "cannot play itself: it runs no side and names no winner"


def played(game: Game[R], state: State[R]) -> Iterator[tuple[Action, State[R]]]:
    for _ in range(MAX_ACTIONS):
        if state.stage == "over":
            return
        action = suggest(game, state)
        state, _ = step(game, state, action)
        yield action, state


def simulate(game: Game[R], games: int, seed: int, scenario: str | Position | None = None) -> Iterator[State[R]]:
    """Play whole games, and yield the last state of each."""
    game.check_whole(NOT_AUTOMATIC)
    for number in range(games):
        state = new_game(
            game, int.from_bytes(hashlib.blake2b(f"{seed}:{number}".encode(), digest_size=6).digest()), scenario
        )
        try:
            state, _ = step(game, state, Action(Kind.START))
        except RefusedError as refusal:
            raise InputError(f"{state.title} cannot be played. {refusal}") from None
        for _, state in played(game, state):  # noqa: B007, B020 - only the last is wanted
            pass
        yield state
