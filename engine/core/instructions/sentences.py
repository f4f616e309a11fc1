"""The sentence of one numbered order."""

from collections.abc import Sequence
from itertools import groupby

from engine.core.instructions import identifying
from engine.core.instructions.landmarks import ReferencePoint
from engine.core.instructions.move_words import NUDGE, steer
from engine.core.instructions.place_words import place, way
from engine.core.instructions.table_model import TableModel
from engine.core.instructions.tasks import Task
from engine.core.words import capital, listed


def phrase(table: TableModel, group: Sequence[Task], who: str, *, box_told: bool = False) -> str:
    """`layout` is as it stands before the order, and `who` singles its miniatures out, if they are on the table."""
    first = group[0]
    noun = table.nouns[first.miniature.name]
    if first.kind == "attack":
        text = _attack(table, group)
    elif first.kind == "remove":
        text = f"Pick up {who}, to make room" if first.aside else f"Take {who} off the table"
    elif first.aside:
        text = f"Put down {f'the {noun} that you picked up' if noun else first.miniature.name}: {_places(table, group)}"
    elif first.order.reused_mm:
        take = f"Take {who} too" if box_told else f"The box is empty, so take {who}"
        text = f"{take}. Put it {_places(table, group)}, as a new one"
    elif first.kind == "spawn":
        new = f"a {noun}" if len(group) == 1 else f"{len(group)} {noun}s"
        text = f"Add {new if noun else first.miniature.name}: {_places(table, group)}"
    else:
        # Two sets of directions in a row would run together when spoken.
        lead = "" if not who.startswith(f"the {noun} standing ") else "move it " if len(group) == 1 else "move them "
        text = f"{capital(who)}: {lead}{_move(table, group)}"
    notes = dict.fromkeys(capital(task.order.note.rstrip(".")) for task in group if task.order.note)
    return ". ".join((text, *notes))


def manner(table: TableModel, task: Task) -> str:
    """How it moves, in words. Nothing if it comes from the box, or leaves the table."""
    if task.from_mm is None or task.to_mm is None or task.kind == "attack":
        return ""
    return way(table, task.from_mm, task.to_mm) if table.snaps else steer(table, task).words


def _move(table: TableModel, group: Sequence[Task]) -> str:
    if not table.snaps:
        words, more = steer(table, group[0])
        return words + more if len(group) == 1 else words
    words, target = manner(table, group[0]) or NUDGE, group[0].order.target
    if target not in table.index or table.nouns[target]:
        return words
    arrive = all(identifying.near(table, e.order.to_mm, table.place_of(target), identifying.TOUCHING) for e in group)
    return f"{words}, next to {target}" if arrive else words


def _places(table: TableModel, group: Sequence[Task]) -> str:
    places, last = [], list[ReferencePoint]()
    for task in group:
        places.append(place(table, task.order.to_mm, task.miniature.name, last).words)
        last = [ReferencePoint("that", task.order.to_mm, -1.0, table.reach_mm(task.miniature.name))]
    return "; then ".join(places)


def _attack(table: TableModel, group: Sequence[Task]) -> str:
    """Nothing is moved, so an attacker needs no singling out."""
    victim = group[0].order.target
    if victim is None:
        return _anonymous(table, group[0])
    whom = identifying.one(table, victim) if victim in table.index and table.stands(victim) else victim
    nouns = [table.nouns[task.miniature.name] for task in group]
    attackers = [task.order.figure for task, noun in zip(group, nouns, strict=True) if not noun]
    attackers += [f"a {n}" if nouns.count(n) == 1 else f"{nouns.count(n)} {n}s" for n in dict.fromkeys(nouns) if n]
    outcomes = [outcome for task in group if (outcome := _outcome(table, task))]
    runs = [(outcome, len(list(same))) for outcome, same in groupby(outcomes)]
    told = [text + ("" if times == 1 else ", twice" if times == 2 else f", {times} times") for text, times in runs]
    return ". ".join((f"{capital(listed(attackers))} {'attacks' if len(group) == 1 else 'attack'} {whom}", *told))


def _outcome(table: TableModel, task: Task) -> str:
    """What the game's own text says beyond who attacks whom."""
    order = task.order
    rest = order.text.removeprefix(f"{order.figure} attacks {order.target}")
    return capital(rest.strip(".:, ")) if rest != order.text and rest[:1] in ".:," else _anonymous(table, task)


def _anonymous(table: TableModel, task: Task) -> str:
    text, name, noun = task.order.text.rstrip("."), task.order.figure, table.nouns[task.miniature.name]
    return f"A {noun}{text.removeprefix(name)}" if noun and text.startswith(f"{name} ") else text
