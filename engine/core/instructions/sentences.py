"""Build the sentence of one numbered order."""

from collections.abc import Sequence
from itertools import groupby

from engine.core.instructions.landmarks import ReferencePoint
from engine.core.instructions.tasks import Task
from engine.core.instructions.wording import Subject, Wording
from engine.core.state import Order
from engine.core.words import capital, listed


def phrase(wording: Wording, group: Sequence[Task], who: Subject, *, box_told: bool = False) -> str:
    """Word one order, on the table as it stands before it. `who` singles out the miniatures that are on the table."""
    first = group[0]
    noun = wording.table.nouns[first.miniature.name]
    if first.kind == "attack":
        text = _attack(wording, group)
    elif first.kind == "remove":
        text = f"Pick up {who.words}, to make room" if first.aside else f"Take {who.words} off the table"
    elif first.aside:
        held = f"the {noun} that you picked up" if noun else first.miniature.name
        text = f"Put down {held}: {_places(wording, group)}"
    elif first.order.reused_mm:
        take = f"Take {who.words} too" if box_told else f"The box is empty, so take {who.words}"
        text = f"{take}. Put it {_places(wording, group)}, as a new one"
    elif first.kind == "spawn":
        new = f"a {noun}" if len(group) == 1 else f"{len(group)} {noun}s"
        text = f"Add {new if noun else first.miniature.name}: {_places(wording, group)}"
    elif who.has_directions:  # two sets of directions in a row would run together when spoken
        text = f"{capital(who.words)}: move {'it' if len(group) == 1 else 'them'} {wording.move(group)}"
    else:
        text = f"{capital(who.words)}: {wording.move(group)}"
    notes = dict.fromkeys(capital(task.order.note.rstrip(".")) for task in group if task.order.note)
    return ". ".join((text, *notes))


def _places(wording: Wording, group: Sequence[Task]) -> str:
    places, last = [], list[ReferencePoint]()
    for task in group:
        places.append(wording.place(task.order.to_mm, task.miniature.name, last))
        last = [ReferencePoint("that", task.order.to_mm, -1.0, wording.table.reach_mm(task.miniature.name))]
    return "; then ".join(places)


def _attack(wording: Wording, group: Sequence[Task]) -> str:
    """Word the attacks on one victim. Nothing is moved, so an attacker needs no singling out."""
    table, victim = wording.table, group[0].order.target or ""
    whom = wording.one(victim).words if victim in table.index and table.stands(victim) else victim
    nouns = [table.nouns[task.miniature.name] for task in group]
    attackers = [task.order.figure for task, noun in zip(group, nouns, strict=True) if not noun]
    attackers += [f"a {n}" if nouns.count(n) == 1 else f"{nouns.count(n)} {n}s" for n in dict.fromkeys(nouns) if n]
    outcomes = [capital(outcome) for task in group if (outcome := _outcome(task.order).strip(".:, "))]
    told = [outcome + _times(len(list(same))) for outcome, same in groupby(outcomes)]
    return ". ".join((f"{capital(listed(attackers))} {'attacks' if len(group) == 1 else 'attack'} {whom}", *told))


def _outcome(order: Order) -> str:
    if order.outcome is None:  # the order is from a save of the first release, which kept it only in the text
        return order.text.removeprefix(f"{order.figure} attacks {order.target}")
    return order.outcome


def _times(count: int) -> str:
    return {1: "", 2: ", twice"}.get(count, f", {count} times")
