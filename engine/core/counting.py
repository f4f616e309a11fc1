"""Real dice given as a count of hits, where the rule that reads them needs no more."""

from collections.abc import Sequence
from itertools import product

from msgspec import Struct

from engine.core.words import capital, counted, listed

MULTIPLES = {2: "double", 3: "triple"}


class Counting(Struct, frozen=True):
    """A rule's promise that it reads only the number of hits, and these things, from a roll."""

    one: str = "hit"  # what a success is called
    many: str = "hits"
    ones: tuple[int, ...] = ()  # the numbers of 1s that make a difference: (2,) is "a double 1, or none"
    sixes: tuple[int, ...] = ()  # likewise


class Tally(Struct, frozen=True):
    """All that is known of a roll whose faces were not entered. `ones` and `sixes` are the `Counting`'s, or 0."""

    dice: int
    hits: int
    ones: int = 0
    sixes: int = 0
    text: str = ""

    @property
    def numbers(self) -> tuple[int, int, int]:
        """What an action gives to choose it."""
        return self.hits, self.ones, self.sixes

    def stand_ins(self, needs: int) -> tuple[int, ...]:
        """Return faces that the rule cannot tell from those that were rolled. They are never logged."""
        misses = self.dice - self.hits - self.ones
        return (1,) * self.ones + (needs - 1,) * misses + (needs,) * (self.hits - self.sixes) + (6,) * self.sixes


def tallies(counting: Counting, dice: int, needs: int) -> list[Tally]:
    """List every result that the dice can give, those with no 1s or 6s to tell first."""
    found = []
    for ones, sixes, hits in product((0, *counting.ones), (0, *counting.sixes), range(dice + 1)):
        faces = Tally(dice, hits, ones, sixes).stand_ins(needs)
        if len(faces) == dice and (tally := tally_of(counting, faces, needs)).numbers == (hits, ones, sixes):
            found.append(tally)
    return found


def tally_of(counting: Counting, faces: Sequence[int], needs: int) -> Tally:
    hits = sum(face >= needs for face in faces)
    ones, sixes = _reached(counting.ones, faces.count(1)), _reached(counting.sixes, faces.count(6))
    text = f"{counted(hits, counting.one, counting.many)} of {len(faces)}"
    extras = _extras(counting, ones, sixes)
    return Tally(len(faces), hits, ones, sixes, f"{text}, with {extras}" if extras else text)


def heading(counting: Counting, tally: Tally, dice: int) -> str:
    """Word what a tally has besides its hits, to head all those that have the same."""
    if extras := _extras(counting, tally.ones, tally.sixes):
        return capital(extras)
    steps = {6: counting.sixes, 1: counting.ones}
    absent = [
        f"{MULTIPLES[each[0]]} {face}" if each[0] in MULTIPLES else f"{face}s"
        for face, each in steps.items()
        if each and each[0] <= dice
    ]
    return f"No {' or '.join(absent)}" if absent else ""


def _reached(steps: tuple[int, ...], count: int) -> int:
    return max((step for step in steps if step <= count), default=0)


def _extras(counting: Counting, ones: int, sixes: int) -> str:
    parts = [_several(n, face, steps) for n, face, steps in ((sixes, 6, counting.sixes), (ones, 1, counting.ones)) if n]
    return listed(parts) if parts else ""


def _several(count: int, face: int, steps: tuple[int, ...]) -> str:
    if count == 1:
        return f"one {face}" if 2 in steps else f"a {face}"
    if count == steps[-1] and count in MULTIPLES:
        return f"a {MULTIPLES[count]} {face}"
    return f"{({2: 'two', 3: 'three', 4: 'four'}).get(count, count)} {face}s"
