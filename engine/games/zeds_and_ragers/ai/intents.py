"""What the rules let a zombie do: fight, chase what it sees, look harder, or make for a noise."""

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


class Urge(NamedTuple):
    kind: Literal["attack", "chase", "spot", "listen"]
    goal: Figure | Noise
    why: str

    @property
    def label(self) -> str:
        return "Make for the noise" if isinstance(self.goal, Noise) else f"{self.kind.capitalize()} {self.goal.name}"


def urges(state: GameState, zombie: Figure) -> Iterator[Urge]:
    """All of the first kind that applies, as the sheet ranks them. The automatic Controller takes the first."""
    prey = sorted(survivors(state), key=lambda each: (round(apart_mm(zombie, each), 2), seniority(each)))
    if touched := [each for each in prey if board.in_contact(state, zombie, each)]:
        yield from (Urge("attack", each, "It is in contact, and its first attack is free (book).") for each in touched)
        return
    hidden, sees_one = [], False
    for each in prey:
        seen = sight(state, zombie, each)
        if seen.line_mm and (not seen.cover or each.name in zombie.noted(SPOTTED)):
            which, sees_one = "a" if sees_one else "the nearest", True
            yield Urge("chase", each, f"{each.name} is {which} Survivor that it sees (book).")
        elif seen.cover:
            hidden.append(Urge("spot", each, f"It sees {each.name} only past {seen.cover.name}, so must Spot (book)."))
    if not sees_one:
        yield from hidden or filter(None, [heard(state, zombie)])


def heard(state: GameState, zombie: Figure) -> Urge | None:
    louder_first = book.LOUDEST_FIRST in state.switches
    noise = min(
        state.rules.noise,
        key=lambda each: (louder_first and each.volume == "LOUD", math.dist(each.at_mm, zombie.at_mm)),
        default=None,
    )
    which = "the nearest of the loudest noises (house rule)" if louder_first else "the nearest noise (book)"
    return Urge("listen", noise, f"It sees nobody, so makes for {which}.") if noise else None
