"""The bag of Activation Counters, and the Initiative that follows from what has been drawn."""

from engine.core.state import Figure
from engine.core.words import capital
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import WILD
from engine.games.anyaral.state import GameState, is_wild, players, profile_of, sides

COMBAT, COMBAT_COUNTERS = "Combat", 2
WILD_PREFIX = "Wild "  # with a colour, it names one of the Wild's counters
PLAYERS_COUNTERS, SOLO_COUNTERS, WILD_COUNTERS = 6, 4, 2


def counter_of(state: GameState, figure: Figure) -> tuple[str, int]:
    """Return the counter that a Wild model acts on, and on which draw of it."""
    nth, colour = profile_of(state, figure).counter.split()
    return WILD_PREFIX + colour, min(int(nth[0]), WILD_COUNTERS if book.FRENU_SECOND in state.switches else 3)


def filled(state: GameState) -> tuple[str, ...]:
    """Return the counters of a full bag. The Wild keeps those that it began the game with."""
    counts: dict[str, int] = {}
    for counter, nth in sorted(counter_of(state, f) for f in (*state.lineup, *state.figures.values()) if is_wild(f)):
        counts[counter] = max(nth, WILD_COUNTERS)
    each, present = SOLO_COUNTERS if counts else PLAYERS_COUNTERS, {figure.side for figure in state.figures.values()}
    counts = {capital(side): each for side in players(state) if side in present} | counts
    return (*(counter for counter, count in counts.items() for _ in range(count)), *[COMBAT] * COMBAT_COUNTERS)


def side_of(state: GameState, counter: str) -> str:
    return next((side for side in players(state) if capital(side) == counter), WILD)


def initiative(state: GameState) -> list[str]:
    """Return the sides, the most recently drawn first. Those with no counter drawn keep their last order."""
    drawn = [side_of(state, counter) for counter in reversed(state.rules.drawn) if counter != COMBAT]
    return list(dict.fromkeys((*drawn, *state.rules.order, *sides(state))))
