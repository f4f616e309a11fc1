"""What the voice says. It says a thing once, and leaves the reasons to the story."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from engine.core.game import Game
from engine.core.log import Line
from engine.core.state import Figure, Order
from engine.core.view import OrderView
from engine.core.words import capital, one_of, plural, times


def news(game: Game[Any], lines: Sequence[Line], orders: Sequence[Order], figures: Iterable[Figure]) -> tuple[str, ...]:
    """Word the outcomes that every seat may hear, but for those that the orders tell.

    No miniature wears a name such as "Zombie C", so any such among the `figures` is called "a zombie".
    """
    attacks = [order for order in orders if order.kind == "attack"]
    victims = {order.target for order in attacks if order.target and order.harm}
    told = {order.outcome.removesuffix(".") for order in attacks if order.outcome}
    loud = (line for line in lines if line.loud and not line.echo and not line.hidden_from)
    texts = [text for line in loud if (text := game.presenter.aloud(line, victims).removesuffix(".")) not in told]
    nouns = {figure.name: noun for figure in figures if (noun := game.presenter.noun(figure))}
    counts = Counter(_unnamed(text, nouns) for text in texts if text)
    return tuple(_sentence(_repeated(text, count, set(nouns.values()))) for text, count in counts.items())


def _unnamed(text: str, nouns: dict[str, str]) -> str:
    for name in sorted((name for name in nouns if name in text), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", lambda found: one_of(nouns[found[0]]), text)
    return re.sub(r"(^|\. )a(?=n? )", r"\1A", text)


def _repeated(text: str, count: int, nouns: set[str]) -> str:
    for noun in nouns if count > 1 else ():
        if text.startswith(subject := f"{capital(one_of(noun))} is "):
            return f"{count} {plural(noun)} are {text.removeprefix(subject)}"
    return text + times(count)


def said(orders: Sequence[OrderView]) -> tuple[str, ...]:
    return tuple(map(_sentence, {order.number: order.text for order in orders}.values()))


def _sentence(text: str) -> str:
    return text if text.endswith(("!", "?")) else f"{text}."
