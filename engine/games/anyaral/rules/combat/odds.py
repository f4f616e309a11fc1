"""Exact odds, for plain stones and for the Wild's bag."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

from engine.games.anyaral.data.book import WILD_STONES

BAG = len(WILD_STONES)
Spread = dict[int, Fraction]


class Pool(NamedTuple):
    stones: int
    good: int | None = None  # how many of the Wild's stones succeed; none for plain stones
    recasts: int = 0


class Body(NamedTuple):
    """What decides whether blows kill a model, and what its own blows do."""

    save: int
    very_tough: bool = False
    dodges: int = 0  # only those that it is sure to make
    powerful: bool = False
    savage: bool = False


@lru_cache(maxsize=256)
def successes(pool: Pool) -> Spread:
    stones, good = pool.stones, pool.good
    spread = {
        hits: Fraction(comb(stones, hits), 2**stones)
        if good is None
        else Fraction(comb(good, hits) * comb(BAG - good, stones - hits), comb(BAG, stones))
        for hits in range(stones + 1)
    }
    for _ in range(pool.recasts):
        after: Spread = defaultdict(Fraction)
        for hits, chance in spread.items():
            turns = Fraction(1, 2) if good is None else Fraction(max(good - hits, 0), BAG - stones + 1)
            turns *= hits < stones
            after[hits + 1] += chance * turns
            after[hits] += chance * (1 - turns)
        spread = after
    return {hits: chance for hits, chance in spread.items() if chance}


def falls(blows: int, body: Body, penalty: int = 0) -> Fraction:
    blows -= body.dodges
    if blows <= 0:
        return Fraction()
    saves = Fraction(min(max(7 - body.save - penalty, 0), 6), 6)
    return 1 - saves**blows * (1 + body.very_tough * blows * (1 - saves))


@lru_cache(maxsize=1024)
def margins(attack: Pool, defence: Pool) -> Spread:
    """Return the distribution of the attacker's successes less the defender's."""
    spread: Spread = defaultdict(Fraction)
    for (erac, one), (oran, other) in product(successes(attack).items(), successes(defence).items()):
        spread[erac - oran] += one * other
    return dict(spread)


@lru_cache(maxsize=1024)
def shot_kills(attack: Pool, defence: Pool, body: Body, penalty: int = 0) -> Fraction:
    return sum((chance * falls(blows, body, penalty) for blows, chance in margins(attack, defence).items()), Fraction())


@lru_cache(maxsize=4096)
def against_the_wild(
    erac: int, oran: int, own: Body, draws: int, wild_erac: int, wild: Body, wild_oran: int = 0
) -> tuple[Fraction, Fraction, Fraction]:
    """Return the chances that the Wild's primary dies, that the player's does, and that both do.

    Every blow falls on those two. `wild_erac` of the bag's coloured stones are Erac. `wild_oran` are plain stones that
    it casts besides.
    """
    kills, dies, both, blank = Fraction(), Fraction(), Fraction(), WILD_STONES.count("White")
    for hits, blocks in product(range(draws + 1), repeat=2):
        ways = comb(wild_erac, hits) * comb(BAG - blank - wild_erac, blocks)
        if not ways or not 0 <= draws - hits - blocks <= blank:
            continue
        drawn = Fraction(ways * comb(blank, draws - hits - blocks), comb(BAG, draws))
        casts = (successes(Pool(stones)).items() for stones in (erac, oran, wild_oran))
        for (own_hits, one), (own_blocks, other), (more, extra) in product(*casts):
            chance = drawn * one * other * extra
            kill = falls(own_hits - blocks - more, wild, own.powerful + (own.savage and not own_blocks))
            death = falls(hits - own_blocks, own, wild.powerful + (wild.savage and not blocks + more))
            kills, dies, both = kills + chance * kill, dies + chance * death, both + chance * kill * death
    return kills, dies, both
