"""What a rule works with: the draft state, the dice and the story."""

import hashlib
from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import structs

from engine.core.state import Option, Order, R, Request, State
from engine.core.view import Choice, Line, Roll

T = TypeVar("T")


class AnswerWanted(Exception):  # noqa: N818 - it is a pause, not an error
    def __init__(self, request: Request) -> None:
        self.request = request


class Play(Generic[R]):
    """Rules are plain functions that call `roll` and `choose` as they go, whoever throws the dice."""

    def __init__(self, state: State[R], answers: Sequence[tuple[int, ...]] = (), kept: Sequence[Line] = ()) -> None:
        self.state = state.draft()
        self.lines: list[Line] = []
        self.kept = list(kept)  # rolls and choices already made, each to be used when a rule asks for it again
        self._answers = iter(answers)

    def roll(self, kind: str, label: str, count: int = 1, sides: int = 6, needs: int | None = None) -> tuple[int, ...]:
        while old := self._kept_roll(label, count, sides):
            self.state.throws = max(self.state.throws, old.throws)
            self._tell(structs.replace(old, needs=needs))
            if not old.void:
                return old.faces
            if old.die is not None:
                again = self.roll(kind, f"{label}, one die again", 1, sides, needs)
                return old.faces[: old.die] + again + old.faces[old.die + 1 :]
        typed = next(self._answers, None) if self.by_hand(kind) else ()
        if typed is None:
            raise AnswerWanted(Request(label, kind, count, sides, needs))
        faces = typed or tuple(self._throw(sides) for _ in range(count))
        self._tell(Roll(label, faces, sides, needs, bool(typed), self.state.throws))
        return faces

    def choose(
        self, question: str, options: Sequence[Option], *, seat: str = "", figure: str = "", default: int = 0
    ) -> int:
        """The index of the option that `seat`, or with none anybody, picks. The automatic player picks `default`.

        The question and its answer go into the story.
        """
        if not 0 <= default < len(options):
            raise ValueError(f"{question!r} has no option {default}")
        if len(options) == 1:
            return 0
        index = self._kept_choice(question, figure, [option.label for option in options])
        if index is None:
            answer = next(self._answers, None)
            if answer is None:
                raise AnswerWanted(Request(question, options=(*options,), seat=seat, figure=figure, default=default))
            index = answer[0]
        choice = Choice(question, figure, options[index].label, index, seat)
        self.lines.append(Line(f"{question} {choice.answer.rstrip('.')}.", turn=self.state.turn, choice=choice))
        return index

    def by_hand(self, kind: str) -> bool:
        """Whether the players make this kind of roll, or draw these cards, themselves.

        To name a card, `choose` among the deck and a default "Draw for me" that falls back on `draw`: the automatic
        player then plays the same game either way.
        """
        return kind in self.state.by_hand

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

    def _kept_roll(self, label: str, count: int, sides: int) -> Roll | None:
        for line in self.kept:
            if (old := line.roll) and (old.label, len(old.faces), old.sides) == (label, count, sides):
                self.kept.remove(line)
                return old
        return None

    def _kept_choice(self, question: str, figure: str, labels: list[str]) -> int | None:
        """An old answer stands only if it is still on offer, though perhaps elsewhere in the list."""
        for line in self.kept:
            if (old := line.choice) and (old.question, old.figure) == (question, figure):
                self.kept.remove(line)
                places = [index for index, label in enumerate(labels) if label == old.answer]
                return old.index if old.index in places else next(iter(places), None)
        return None

    def _tell(self, roll: Roll) -> None:
        self.lines.append(Line(roll.label, roll, turn=self.state.turn))

    def _throw(self, sides: int) -> int:
        """A hash, not `random`, so that one seed gives one game on every system and version."""
        self.state.throws += 1
        digest = hashlib.blake2b(f"{self.state.seed}:{self.state.throws}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) % sides + 1
