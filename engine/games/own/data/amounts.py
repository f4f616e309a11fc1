"""Amounts as rulebooks write them: a number, or dice such as 2d6+1."""

import re
from typing import NamedTuple

from storage.errors import InputError

MOST_DICE, MOST_FACES, MOST_BONUS = 20, 100, 300
_DICE = re.compile(r"(?:(\d{0,3})[dw](\d{1,3}))?([-+]?\d{1,3})?")


class Amount(NamedTuple):
    dice: int
    faces: int
    bonus: int

    def __bool__(self) -> bool:
        return bool(self.dice or self.bonus)


def amount_of(written: int | str, place: str = "") -> Amount:
    text = "".join(str(written).casefold().replace("\u2212", "-").replace("\u2013", "-").split())
    if not text or not (parts := _DICE.fullmatch(text)):
        raise InputError(f'{place}: "{written}" is not an amount. Write a number, or dice such as "1d3" or "2d6+1".')
    amount = Amount(int(parts[1] or 1) if parts[2] else 0, int(parts[2] or 0), int(parts[3] or 0))
    has_dice = 1 <= amount.dice <= MOST_DICE and 2 <= amount.faces <= MOST_FACES
    if abs(amount.bonus) > MOST_BONUS or not (has_dice if parts[2] else amount.bonus >= 0):
        raise InputError(
            f'{place}: "{written}" is out of bounds. Use up to {MOST_DICE} dice, of 2 to {MOST_FACES} faces, '
            f"or a number from 0 to {MOST_BONUS}."
        )
    return amount
