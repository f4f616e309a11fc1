"""What a rule works with: the draft state, the dice and the story."""

import hashlib
from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import structs

from engine.core.state import DiceRequest, Order, R, State
from engine.core.view import Line, Roll

T = TypeVar("T")


class DiceWanted(Exception):  # noqa: N818 - it is a pause, not an error
    def __init__(self, request: DiceRequest) -> None:
        self.request = request


class Play(Generic[R]):
    """Rules are plain functions that call `roll` as they go, whoever throws the dice."""

    def __init__(self, state: State[R], answers: Sequence[tuple[int, ...]] = (), kept: Sequence[Roll] = ()) -> None:
        self.state = state.draft()
        self.lines: list[Line] = []
        self.kept = list(kept)  # rolls already made, each to be used when a rule asks for it again
        self._answers = iter(answers)

    def roll(self, kind: str, label: str, count: int = 1, sides: int = 6, needs: int | None = None) -> tuple[int, ...]:
        while old := next((r for r in self.kept if (r.label, len(r.faces), r.sides) == (label, count, sides)), None):
            self.kept.remove(old)
            self.state.throws = max(self.state.throws, old.throws)
            self._tell(structs.replace(old, needs=needs))
            if not old.void:
                return old.faces
        typed = next(self._answers, None) if kind in self.state.by_hand else ()
        if typed is None:
            raise DiceWanted(DiceRequest(kind, label, count, sides, needs))
        faces = typed or tuple(self._throw(sides) for _ in range(count))
        self._tell(Roll(label, faces, sides, needs, bool(typed), self.state.throws))
        return faces

    def draw(self, options: Sequence[T]) -> T:
        """One at random, for a choice that no player would want to roll for. The caller says what came of it."""
        return options[self._throw(len(options)) - 1] if len(options) > 1 else options[0]

    def say(self, text: str, *, loud: bool = False) -> None:
        self.lines.append(Line(text, loud=loud, turn=self.state.turn))

    def order(self, order: Order) -> None:
        self.state.orders += (order,)

    def finish(self, winner: str | None, text: str) -> None:
        self.state.stage, self.state.winner = "over", winner
        self.say(text, loud=True)

    def _tell(self, roll: Roll) -> None:
        self.lines.append(Line(roll.label, roll, turn=self.state.turn))

    def _throw(self, sides: int) -> int:
        """A hash, not `random`, so that one seed gives one game on every system and version."""
        self.state.throws += 1
        digest = hashlib.blake2b(f"{self.state.seed}:{self.state.throws}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) % sides + 1
