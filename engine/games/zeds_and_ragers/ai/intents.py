"""A zombie's intents: to attack, chase what it sees, try to spot, or make for a noise."""

import math
from collections.abc import Iterator
from typing import Literal

from engine.core.kit.ai.enemy import Intent, nearest_first
from engine.core.state import Figure
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.rules import board
from engine.games.zeds_and_ragers.rules.combat.sight import sight
from engine.games.zeds_and_ragers.state import SPOTTED, GameState, Noise, survivors


class ZombieIntent(Intent[Figure | Noise], frozen=True):
    kind: Literal["attack", "chase", "spot", "listen"]


def intents_of(state: GameState, zombie: Figure) -> Iterator[ZombieIntent]:
    """Yield every intent of the highest rank that applies. The automatic Controller takes the first."""
    prey = nearest_first(survivors(state), [zombie])
    if touched := [each for each in prey if board.in_contact(state, zombie, each)]:
        for each in touched:
            yield ZombieIntent(each, "It is in contact, and its first attack is free (book).", "attack")
        return
    hidden, sees_one = [], False
    for each in prey:
        seen = sight(state, zombie, each)
        if seen.line_mm and (not seen.cover or each.name in zombie.noted(SPOTTED)):
            which, sees_one = "a" if sees_one else "the nearest", True
            yield ZombieIntent(each, f"{each.name} is {which} Survivor that it sees (book).", "chase")
        elif seen.cover:
            why = f"It sees {each.name} only past {seen.cover.name}, so must Spot (book)."
            hidden.append(ZombieIntent(each, why, "spot"))
    if not sees_one:
        yield from hidden or filter(None, [heard(state, zombie)])


def heard(state: GameState, zombie: Figure) -> ZombieIntent | None:
    """Return the intent to make for a noise, if there is one."""
    louder_first = book.LOUDEST_FIRST in state.switches
    noise = min(
        state.rules.noise,
        key=lambda each: (louder_first and each.volume == "LOUD", math.dist(each.at_mm, zombie.at_mm)),
        default=None,
    )
    which = "the nearest of the loudest noises (house rule)" if louder_first else "the nearest noise (book)"
    return ZombieIntent(noise, f"It sees nobody, so makes for {which}.", "listen") if noise else None
