"""The sentence of one numbered order."""

from collections.abc import Sequence
from itertools import groupby

from engine.core import pointing
from engine.core.errands import Errand
from engine.core.landmarks import Anchor
from engine.core.layout import Layout
from engine.core.locating import place, way
from engine.core.steering import NUDGE, steer
from engine.core.words import capital, listed


def phrase(layout: Layout, group: Sequence[Errand], who: str, *, box_told: bool = False) -> str:
    """`layout` is as it stands before the order, and `who` singles its miniatures out, if they are on the table."""
    first = group[0]
    noun = layout.nouns[first.miniature.name]
    if first.kind == "attack":
        text = _attack(layout, group)
    elif first.kind == "remove":
        text = f"Pick up {who}, to make room" if first.aside else f"Take {who} off the table"
    elif first.aside:
        text = (
            f"Put down {f'the {noun} that you picked up' if noun else first.miniature.name}: {_places(layout, group)}"
        )
    elif first.order.reused_mm:
        take = f"Take {who} too" if box_told else f"The box is empty, so take {who}"
        text = f"{take}. Put it {_places(layout, group)}, as a new one"
    elif first.kind == "spawn":
        new = f"a {noun}" if len(group) == 1 else f"{len(group)} {noun}s"
        text = f"Add {new if noun else first.miniature.name}: {_places(layout, group)}"
    else:
        # Two sets of directions in a row would run together when spoken.
        lead = "" if not who.startswith(f"the {noun} standing ") else "move it " if len(group) == 1 else "move them "
        text = f"{capital(who)}: {lead}{_move(layout, group)}"
    notes = dict.fromkeys(capital(errand.order.note.rstrip(".")) for errand in group if errand.order.note)
    return ". ".join((text, *notes))


def manner(layout: Layout, errand: Errand) -> str:
    """How it moves, in words. Nothing if it comes from the box, or leaves the table."""
    if errand.from_mm is None or errand.to_mm is None or errand.kind == "attack":
        return ""
    return way(layout, errand.from_mm, errand.to_mm) if layout.snaps else steer(layout, errand).words


def _move(layout: Layout, group: Sequence[Errand]) -> str:
    if not layout.snaps:
        words, more = steer(layout, group[0])
        return words + more if len(group) == 1 else words
    words, target = manner(layout, group[0]) or NUDGE, group[0].order.target
    if target not in layout.index or layout.nouns[target]:
        return words
    arrive = all(pointing.near(layout, e.order.to_mm, layout.place_of(target), pointing.TOUCHING) for e in group)
    return f"{words}, next to {target}" if arrive else words


def _places(layout: Layout, group: Sequence[Errand]) -> str:
    places, last = [], list[Anchor]()
    for errand in group:
        places.append(place(layout, errand.order.to_mm, errand.miniature.name, last).words)
        last = [Anchor("that", errand.order.to_mm, -1.0, layout.reach_mm(errand.miniature.name))]
    return "; then ".join(places)


def _attack(layout: Layout, group: Sequence[Errand]) -> str:
    """Nothing is moved, so an attacker needs no singling out."""
    victim = group[0].order.target
    if victim is None:
        return _anonymous(layout, group[0])
    whom = pointing.one(layout, victim) if victim in layout.index and layout.stands(victim) else victim
    nouns = [layout.nouns[errand.miniature.name] for errand in group]
    attackers = [errand.order.figure for errand, noun in zip(group, nouns, strict=True) if not noun]
    attackers += [f"a {n}" if nouns.count(n) == 1 else f"{nouns.count(n)} {n}s" for n in dict.fromkeys(nouns) if n]
    outcomes = [outcome for errand in group if (outcome := _outcome(layout, errand))]
    runs = [(outcome, len(list(same))) for outcome, same in groupby(outcomes)]
    told = [text + ("" if times == 1 else ", twice" if times == 2 else f", {times} times") for text, times in runs]
    return ". ".join((f"{capital(listed(attackers))} {'attacks' if len(group) == 1 else 'attack'} {whom}", *told))


def _outcome(layout: Layout, errand: Errand) -> str:
    """What the game's own text says beyond who attacks whom."""
    order = errand.order
    rest = order.text.removeprefix(f"{order.figure} attacks {order.target}")
    return capital(rest.strip(".:, ")) if rest != order.text and rest[:1] in ".:," else _anonymous(layout, errand)


def _anonymous(layout: Layout, errand: Errand) -> str:
    text, name, noun = errand.order.text.rstrip("."), errand.order.figure, layout.nouns[errand.miniature.name]
    return f"A {noun}{text.removeprefix(name)}" if noun and text.startswith(f"{name} ") else text
