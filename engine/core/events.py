"""Typed events and refusals. A rule says what happened, with the facts; a game's `messages.py` holds the words."""

import re
import string
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import TypeAlias

from msgspec import Struct

from engine.core.words import capital, counted, inches, listed, percent

Fact: TypeAlias = "str | int | float | Fraction | Sequence[str | Message] | Message | None"
StoredFact = str | int | float | tuple[str, ...] | None

STYLES: dict[str, Callable[..., str]] = {
    "count": counted,  # {dice:count|die|dice}
    "list": lambda items: listed(map(str, items)),
    "join": lambda items, separator=" ": separator.join(map(str, items)),
    "inches": inches,  # of a length in millimetres
    "percent": percent,
    "capital": capital,
    "lower": str.lower,
    "if": lambda flag, yes, no="": yes if flag else no,  # {is_loud:if|, loudly} or {many:if|are|is}
}


@cache
def _parts(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(string.Formatter().parse(template))


def _worded(template: str, facts: dict[str, Fact]) -> str:
    return "".join(
        [words + _styled(name, spec or "", facts) if name else words for words, name, spec, _ in _parts(template)]
    )


def _styled(name: str, spec: str, facts: dict[str, Fact]) -> str:
    value, spec = facts[name], _worded(spec, facts) if "{" in spec else spec  # a choice may name facts too
    if value is None or isinstance(value, Message):
        value = value.text if value else ""
    style, *choices = spec.split("|")
    return STYLES[style](value, *choices) if style in STYLES else format(value, spec)


class Message(Struct, frozen=True):
    """A kind with its facts, worded when it is shown. A fact may be a message, or None for a clause left out."""

    kind: "Template"
    facts: tuple[tuple[str, Fact], ...] = ()

    def __getitem__(self, name: str) -> Fact:
        return dict(self.facts)[name]

    def __str__(self) -> str:
        return self.text

    def count(self, name: str) -> int:
        """Return a fact that is a whole number, or 0 if there is none."""
        value = dict(self.facts).get(name)
        return value if isinstance(value, int) else 0

    @property
    def text(self) -> str:
        return _worded(self.kind.value, dict(self.facts))

    @property
    def key(self) -> str:
        """An identity that is the same for the same kind and facts, however they are worded."""
        facts = (str(value) for _, value in sorted(self.stored_facts().items()))
        return "/".join((self.kind.id, *facts))

    def stored_facts(self) -> dict[str, StoredFact]:
        return {name: _stored(value) for name, value in self.facts}


class Event(Message, frozen=True):
    """Something that happened, or a roll or a choice that is asked for."""


class Reason(Message, frozen=True):
    """Why something may not be done."""


class Template(Enum):
    """Each member is a kind of message, and its value the words: a format string that may use `STYLES`."""

    @property
    def id(self) -> str:
        return self.name.lower().replace("_", "-")

    def could_read(self, text: str) -> bool:
        """Say whether some facts would give these words. A line of the first release has nothing else to go by."""
        pattern = "".join(re.escape(words) + ".*" * bool(name) for words, name, _, _ in _parts(self.value))
        return re.fullmatch(pattern, text) is not None


class EventKind(Template):
    def __call__(self, **facts: Fact) -> Event:
        return Event(self, _frozen(facts))


class ReasonKind(Template):
    def __call__(self, **facts: Fact) -> Reason:
        return Reason(self, _frozen(facts))


def texts(messages: Iterable[Message | None]) -> tuple[str, ...]:
    return tuple(str(message) for message in messages if message)


def _frozen(facts: dict[str, Fact]) -> tuple[tuple[str, Fact], ...]:
    return tuple((name, tuple(value) if isinstance(value, list) else value) for name, value in facts.items())


def _stored(value: Fact) -> StoredFact:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, Message):
        return value.key
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Sequence):
        return tuple(item.key if isinstance(item, Message) else item for item in value)
    return float(value)
