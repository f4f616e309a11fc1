"""What figures did and suffered in a saved game: harm, and luck with the dice."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from engine.core.action import Action, Kind
from engine.core.log import Hurt, Line, Roll

FigureTrees = Mapping[str, Mapping[str, Any]]
KILL = re.compile(r"(.+) kills (.+)\.")
OWN_ROLL = re.compile(r"(.+?)(?:'s| attacks| shoots| strikes| throws| saves| defends| (?:re)?casts| searches| looks)\b")


class Luck(Struct, frozen=True):
    dice: int
    successes: int
    expected: float
    beats: float  # the share of all the ways that these dice could fall that are worse, with half of the ties


def roller_of(roll: Roll) -> str:
    """Name the figure whose luck a roll is. In a save of the first release, only the label can tell."""
    found = None if roll.key else OWN_ROLL.match(roll.label)
    return found[1] if found else roll.by


def luck_of(rolls: Iterable[Roll]) -> Luck | None:
    """Compare the dice as they fell with their odds. An overruling changes no luck, and a re-roll is more dice."""
    chances, successes = list[float](), 0
    for roll in (roll for roll in rolls if roll.needs is not None or roll.at_most is not None):
        good = range(roll.least_hit, roll.sides + 1) if roll.at_most is None else range(1, roll.at_most + 1)
        thrown = roll.showing(roll.was_tally or roll.was) if roll.first_shown else roll
        chances += [min(len(good) / roll.sides, 1)] * roll.dice
        successes += sum(face in good for face in thrown.for_rules)
    if not chances:
        return None
    odds = np.ones(1)
    for chance in chances:
        odds = np.convolve(odds, (1 - chance, chance))
    return Luck(len(chances), successes, sum(chances), float(odds[:successes].sum() + odds[successes] / 2))


def inferred_hurts(
    action: Action, lines: Sequence[Line], orders: Sequence[Mapping[str, Any]], before: FigureTrees, after: FigureTrees
) -> list[Hurt]:
    """Work out an action's harm from what it changed, since the first release noted none.

    A figure counts as killed only if it is gone, and was attacked or said to be killed.
    """
    attackers = {order["target"]: order["figure"] for order in orders if order["kind"] == "attack"}
    if action.target in before:  # either may die in a melee
        attackers = {action.figure: action.target} | attackers
        attackers |= dict.fromkeys((action.target, *action.others), action.figure)
    elif action.kind == Kind.ATTACK and action.figure in before:
        reused_mm = [order.get("reused_mm") for order in orders]
        side = before[action.figure]["side"]
        in_blast = [name for name, f in before.items() if f["side"] != side and f["at_mm"] not in reused_mm]
        attackers |= dict.fromkeys(in_blast, action.figure)
    attackers |= {found[2]: found[1] for line in lines if (found := KILL.fullmatch(line.text))}
    hurts = []
    for name, was in before.items():
        now = after.get(name)
        killed = name in attackers and (now is None or now["profile"] != was["profile"])
        rise = {key: _count(now or was, key) - _count(was, key) for key in ("wounds", "damage")}
        if wounds := max(rise["wounds"], rise["damage"] > 0, killed):
            at_mm, by = tuple(was["at_mm"]), attackers.get(name, "")
            hurts.append(Hurt(name, was["side"], at_mm, int(wounds), killed, by))
    return hurts


def _count(figure: Mapping[str, Any], counter: str) -> int:
    return int(figure.get("counters", {}).get(counter, 0))
