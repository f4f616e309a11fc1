"""The context that a rule runs in: the draft state, the dice, the players' choices and the log."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, TypeVar

from msgspec import structs

from engine.core.action import RefusedError
from engine.core.counting import Counting, Tally
from engine.core.events import Event
from engine.core.log import Choice, Hurt, Line, Roll
from engine.core.messages import CoreReason
from engine.core.state import Figure, Option, Order, R, Request, State

T = TypeVar("T")
Answer = tuple[int, ...] | Tally
Owner = Callable[[State[R], str, str], str]
"""Finds the seat for a question or a roll, from the figure that it names and the kind of roll. Either may be empty."""


class AnswerWanted(Exception):  # noqa: N818 - it is a pause, not an error
    def __init__(self, request: Request) -> None:
        self.request = request


class Context(Generic[R]):
    """Rules are plain functions that call `roll` and `choose` as they go, whoever throws the dice."""

    def __init__(
        self,
        state: State[R],
        answers: Sequence[Answer] = (),
        kept: Sequence[Line] = (),
        owner: Owner[R] = lambda *_: "",
    ) -> None:
        self.state = state.draft()
        self.lines: list[Line] = []
        self.kept = list(kept)  # rolls and choices already made, each to be used when a rule asks for it again
        self._answers, self._owner = iter(answers), owner
        self._hidden_from: tuple[str, ...] = ()
        self._actor = ""
        self._hurts: tuple[Hurt, ...] = ()
        self._ordered: tuple[str, ...] = ()

    @contextmanager
    def acting(self, figure: str) -> Iterator[None]:
        """Put the harm that is done within the block down to this figure. A player's action is such a block."""
        before, self._actor = self._actor, figure
        try:
            yield
        finally:
            self._actor = before

    @contextmanager
    def hiding(self, *seats: str) -> Iterator[None]:
        """Keep all that is logged, rolled or asked within the block from these seats, and from no others."""
        before, self._hidden_from = self._hidden_from, seats
        try:
            yield
        finally:
            self._hidden_from = before

    def roll(
        self,
        kind: str,
        label: Event,
        count: int = 1,
        sides: int = 6,
        needs: int | None = None,
        *,
        at_most: int | None = None,
        names: Sequence[str] = (),
        by: str = "",
        counting: Counting | None = None,
        seat: str = "",
    ) -> tuple[int, ...]:
        """Roll dice, and return their faces.

        A face succeeds if it is `needs` or more, or else `at_most` or less. `names` are shown for the faces. The
        roll counts toward the luck of the figure `by`. With `counting`, players may give a tally for several dice,
        and the faces that are returned then only stand in for the real ones. Without a `seat`, they are thrown
        by the one that `Seating.owner` gives for `by`, or else for the figure that is acting.
        """
        blank = Roll(str(label), (), sides, needs, at_most=at_most, names=tuple(names), key=_key(label), by=by)
        blank = structs.replace(blank, seat=seat or self._owner(self.state, by, kind))
        if counting and count > 1 and blank.least_hit > 1:
            blank = structs.replace(blank, counting=counting)
        return self._faces(kind, label, blank, count, lambda: tuple(self._throw(sides) for _ in range(count)))

    def pull(self, kind: str, label: Event, bag: Sequence[str], count: int = 1) -> tuple[str, ...]:
        """Draw from a bag, putting none back. It is logged as a roll whose faces are the kinds in the bag."""
        names, count = tuple(sorted(set(bag))), min(count, len(bag))
        if len(names) < 2 or not count:
            return tuple(bag[:count])

        def at_random() -> tuple[int, ...]:
            left = sorted(bag)
            return tuple(names.index(left.pop(self._throw(len(left)) - 1)) + 1 for _ in range(count))

        blank = Roll(str(label), (), len(names), names=names, key=_key(label), seat=self._owner(self.state, "", kind))
        faces = self._faces(kind, label, blank, count, at_random)
        pulled = tuple(names[face - 1] for face in faces)
        if short := Counter(pulled) - Counter(bag):
            raise RefusedError(*(CoreReason.TOO_FEW_IN_BAG(count=bag.count(name), name=name) for name in short))
        return pulled

    def choose(
        self,
        question: Event,
        options: Sequence[Option],
        *,
        seat: str = "",
        figure: str = "",
        default: int = 0,
        secret: bool = False,
    ) -> int:
        """Ask a seat, and return the option's index. The automatic player picks `default`.

        Without a `seat`, the owner of `figure` is asked, or else of the figure that is acting, or else the seat whose
        go it is. The question goes into the log, and so does the answer unless it is `secret`.
        """
        if not 0 <= default < len(options):
            raise ValueError(f"{question!r} has no option {default}")
        if len(options) == 1:
            return 0
        seat = seat or self._owner(self.state, figure, "")
        keys, old = [option.key or option.label for option in options], self._kept_choice(question, figure)
        if old and not old.key:
            keys = [option.label for option in options]
        if old and (answer := old.answer_key or old.answer) in keys:  # it stands if it is still on offer anywhere
            index = old.index if keys[old.index : old.index + 1] == [answer] else keys.index(answer)
        else:
            request = Request(str(question), options=(*options,), seat=seat, figure=figure, default=default)
            index = self._answer(question, request)
        chosen = options[index]
        self._log_choice(Choice(str(question), figure, chosen.label, index, seat, _key(question), chosen.key, secret))
        return index

    def enter(self, question: Event, low: int, high: int, *, seat: str = "", figure: str = "", default: int) -> int:
        """Ask for a number that only the players know. `default` is for the automatic player, and is not shown."""
        seat, old = seat or self._owner(self.state, figure, ""), self._kept_choice(question, figure)
        request = Request(str(question), seat=seat, figure=figure, default=default, span=(low, high))
        number = old.index if old and low <= old.index <= high else self._answer(question, request)
        self._log_choice(Choice(str(question), figure, str(number), number, seat, _key(question)))
        return number

    def by_hand(self, kind: str) -> bool:
        """Say whether the players make this kind of roll, or draw these cards, themselves.

        To name a card, `choose` among the deck and a default "Draw for me" that falls back on `draw`: the automatic
        player then plays the same game either way.
        """
        return kind in self.state.by_hand

    def draw(self, options: Sequence[T]) -> T:
        """Pick one at random, for a choice that no player would want to roll for. The caller logs the result."""
        return options[self._throw(len(options)) - 1] if len(options) > 1 else options[0]

    def emit(self, event: Event, *, loud: bool = False) -> None:
        """Add an event to the log. `loud` marks an outcome that players must not miss."""
        self._add(Line.of(event, loud=loud))

    def say(self, text: str, *, loud: bool = False) -> None:
        """Add plain words to the log, for a game written in the first release's way."""
        self._add(Line(text, loud=loud))

    def harm(self, victim: Figure, wounds: int = 1, *, killed: bool = False, by: str = "") -> None:
        """Note harm for the battle report. It is kept with the next line of the log, and is as secret as that."""
        by = "" if (by or self._actor) == victim.name else by or self._actor
        self._hurts += (Hurt(victim.name, victim.side, victim.at_mm, wounds, killed, by),)

    def order(self, order: Order) -> None:
        self.state.orders += (order,)
        self._ordered += (order.figure,)

    def finish(self, winner: str | None, event: Event) -> None:
        self.state.stage, self.state.winner = "over", winner
        if isinstance(event, Event):
            self.emit(event, loud=True)
        else:
            self.say(event, loud=True)

    def _kept_roll(self, blank: Roll, count: int) -> Roll | None:
        for line in self.kept:
            if not (old := line.roll) or not old.is_same_roll(blank) or (old.dice, old.sides) != (count, blank.sides):
                continue
            if not old.tally or (old.needs, old.counting) == (blank.needs, blank.counting):  # or it tells too little
                self.kept.remove(line)
                return old
        return None

    def _kept_choice(self, question: Event, figure: str) -> Choice | None:
        for line in self.kept:
            if (old := line.choice) and old.figure == figure and old.answers(str(question), _key(question)):
                self.kept.remove(line)
                return old
        return None

    def _faces(
        self, kind: str, label: Event, blank: Roll, count: int, at_random: Callable[[], tuple[int, ...]]
    ) -> tuple[int, ...]:
        sides = blank.sides
        while old := self._kept_roll(blank, count):
            self.state.throws = max(self.state.throws, old.throws)
            old = structs.replace(old, needs=blank.needs, at_most=blank.at_most, names=blank.names)
            self._log_roll(structs.replace(old, by=blank.by, counting=blank.counting, seat=blank.seat))
            if not old.void:
                return old.for_rules
            if old.die is not None:
                words = f"{blank.label}, one die again"
                again = structs.replace(blank, label=words, key=f"{blank.key}/again", counting=None)
                face = self._faces(kind, label, again, 1, lambda: (self._throw(sides),))
                return old.for_rules[: old.die] + face + old.for_rules[old.die + 1 :]
        typed = next((each for each in self._answers if _fits(each, blank, count)), None) if self.by_hand(kind) else ()
        if typed is None:
            request = Request(blank.label, kind, count, sides, blank.needs, names=blank.names, key=blank.key)
            raise self._wanted(label, structs.replace(request, counting=blank.counting, seat=blank.seat))
        roll = blank.showing(typed or at_random())
        self._log_roll(structs.replace(roll, by_hand=bool(typed), throws=self.state.throws))
        return roll.for_rules

    def _answer(self, question: Event, request: Request) -> int:
        low, high = request.span or (0, len(request.options) - 1)
        numbers = (each[0] for each in self._answers if isinstance(each, tuple) and len(each) == 1)
        if (answer := next((each for each in numbers if low <= each <= high), None)) is None:
            raise self._wanted(question, structs.replace(request, key=_key(question)))
        return answer

    def _wanted(self, label: Event, request: Request) -> AnswerWanted:
        event = label.kind.id if isinstance(label, Event) else ""
        return AnswerWanted(structs.replace(request, event=event, hidden_from=self._hidden_from))

    def _add(self, line: Line) -> None:
        line = structs.replace(line, hurts=self._hurts, ordered=self._ordered)
        self.lines.append(structs.replace(line, turn=self.state.turn, hidden_from=self._hidden_from))
        self._hurts, self._ordered = (), ()

    def _log_choice(self, choice: Choice) -> None:
        answer = "Chosen in secret" if choice.secret else choice.answer.rstrip(".")
        self._add(Line(f"{choice.question} {answer}.", choice=choice))

    def _log_roll(self, roll: Roll) -> None:
        self._add(Line(roll.label, roll))

    def _throw(self, sides: int) -> int:
        """Roll one die. It uses a hash, not `random`, so that one seed gives one game on every system."""
        self.state.throws += 1
        digest = hashlib.blake2b(f"{self.state.seed}:{self.state.throws}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) % sides + 1


def _fits(answer: Answer, blank: Roll, count: int) -> bool:
    """Say whether an answer could be for a roll. One saved under an older ruling may not, and is passed over."""
    if isinstance(answer, Tally):
        return answer.dice == count and blank.counting is not None
    return len(answer) in (0, count) and all(1 <= face <= blank.sides for face in answer)


def _key(label: Event) -> str:
    """Return a label's key. A game written in the first release's way gives plain words, which are their own key."""
    return label.key if isinstance(label, Event) else label
