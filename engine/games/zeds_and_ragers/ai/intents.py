"""A zombie's intents: to attack, chase what it sees, try to spot, or make for a noise."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.core.kit.figures import seniority
from engine.core.kit.free_ground import apart_mm
from engine.core.state import Figure
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.rules.combat.sight import sight
from engine.games.zeds_and_ragers.state import SPOTTED, GameState, Noise, survivors


class Intent(NamedTuple):
    kind: Literal["attack", "chase", "spot", "listen"]
    goal: Figure | Noise
    why: str


def intents_of(state: GameState, zombie: Figure) -> Iterator[Intent]:
    """Yield every intent of the highest rank that applies. The automatic Controller takes the first."""
    prey = sorted(survivors(state), key=lambda each: (round(apart_mm(zombie, each), 2), seniority(each)))
    if touched := [each for each in prey if board.in_contact(state, zombie, each)]:
        yield from (
            Intent("attack", each, "It is in contact, and its first attack is free (book).") for each in touched
        )
        return
    hidden, sees_one = [], False
    for each in prey:
        seen = sight(state, zombie, each)
        if seen.line_mm and (not seen.cover or each.name in zombie.noted(SPOTTED)):
            which, sees_one = "a" if sees_one else "the nearest", True
            yield Intent("chase", each, f"{each.name} is {which} Survivor that it sees (book).")
        elif seen.cover:
            hidden.append(
                Intent("spot", each, f"It sees {each.name} only past {seen.cover.name}, so must Spot (book).")
            )
    if not sees_one:
        yield from hidden or filter(None, [heard(state, zombie)])


def heard(state: GameState, zombie: Figure) -> Intent | None:
    """Return the intent to make for a noise, if there is one."""
    louder_first = book.LOUDEST_FIRST in state.switches
    noise = min(
        state.rules.noise,
        key=lambda each: (louder_first and each.volume == "LOUD", math.dist(each.at_mm, zombie.at_mm)),
        default=None,
    )
    which = "the nearest of the loudest noises (house rule)" if louder_first else "the nearest noise (book)"
    return Intent("listen", noise, f"It sees nobody, so makes for {which}.") if noise else None
