"""Casting stones, and adjusting the cast with Stamina and abilities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.state import Figure, Option
from engine.core.words import counted, listed
from engine.games.anyaral import harm, sheet
from engine.games.anyaral.book import COLOURS, ERAC, ORAN, WILD_STONES
from engine.games.anyaral.sheet import Go, World, has

TRAINED = "Combat Trained"


@dataclass
class Hand:
    """One primary's stones. Those of the Wild's bag are `drawn`, and count as `colours` says."""

    name: str
    plain: Counter[str] = field(default_factory=Counter)
    hits: Counter[str] = field(default_factory=Counter)
    drawn: list[str] = field(default_factory=list)
    colours: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)

    def failed(self, kind: str) -> int:
        return self.plain[kind] - self.hits[kind]

    def blows_on(self, other: "Hand") -> int:
        return max(self.hits[ERAC] - other.hits[ORAN], 0)


class Tweak(NamedTuple):
    option: Option
    ability: str
    erac: int = 0  # failures recast
    oran: int = 0
    stamina: bool = False
    wise: bool = True  # the automatic player would use it


def colours_of(state: World, figure: Figure, only: str = "") -> dict[str, str]:
    erac = sheet.profile_of(state, figure).erac
    meanings = {colour: ERAC if colour in erac else ORAN for colour in COLOURS}
    return {colour: kind for colour, kind in meanings.items() if only in ("", kind)}


def in_the_bag(colours: dict[str, str], kind: str) -> int:
    return sum(colours.get(stone) == kind for stone in WILD_STONES)


def successes(play: Go, label: str, kind: str, stones: int) -> int:
    return play.roll("stones", label, stones, 2, needs=2, names=("Blank", kind)).count(2) if stones > 0 else 0


def cast(play: Go, hand: Hand, erac: int = 0, oran: int = 0) -> Hand:
    for kind, stones in ((ERAC, erac), (ORAN, oran)):
        hand.plain[kind] += stones
        hand.hits[kind] += successes(play, f"{hand.name} casts {stones} {kind}", kind, stones)
    return hand


def draw(play: Go, hand: Hand, stones: int, why: str = "") -> Hand:
    bag = list((Counter(WILD_STONES) - Counter(hand.drawn)).elements())
    meanings = (
        f"{listed(names)}: {kind}"
        for kind in (ERAC, ORAN)
        if (names := [c for c, k in hand.colours.items() if k == kind])
    )
    label = f"{hand.name} draws {why or stones} ({'; '.join(meanings) or 'no colour counts'})"
    for colour in play.pull("wild", label, bag, stones):
        hand.drawn.append(colour)
        hand.hits[hand.colours.get(colour, "")] += 1
    return hand


def recast_one(play: Go, hand: Hand, why: str) -> None:
    """A failed stone of a shot, if there is one. The Wild puts it back and draws again."""
    if failure := next((colour for colour in hand.drawn if colour not in hand.colours), None):
        hand.drawn.remove(failure)
        draw(play, hand, 1, f"again, for {why}")
    elif hand.failed(ERAC) > 0 and not hand.drawn:
        hand.hits[ERAC] += successes(play, f"{hand.name} recasts, for {why}", ERAC, 1)


def adjust(play: Go, attacker: Hand, defender: Hand, *, shot: bool = False) -> None:
    """In turn, until both have passed. The Wild does all that it can at once."""
    turns, passes = [(attacker, defender), (defender, attacker)], 0
    while passes < 2:
        for hand, other in turns:
            while sheet.is_wild(play.state.figures[hand.name]) and (dodges := _dodges(play.state, hand, other)):
                _apply(play, hand, other, dodges[0])
        hand, other = turns[0]
        passes = 0 if _tweak(play, hand, other, abilities=not (shot and hand is attacker)) else passes + 1
        turns.reverse()


def _tweak(play: Go, hand: Hand, other: Hand, *, abilities: bool) -> bool:
    state, figure = play.state, play.state.figures[hand.name]
    if sheet.is_wild(figure):
        return False
    tweaks = _recasts(state, hand, other, abilities=abilities)
    tweaks = sorted(tweaks + _dodges(state, hand, other), key=lambda t: (t.stamina, t.ability != "Dodge", not t.wise))
    if not tweaks:
        return False
    lands, takes = counted(hand.blows_on(other), "blow"), other.blows_on(hand)
    picked = play.choose(
        f"{hand.name} lands {lands} and takes {takes}, with {sheet.stamina(state, figure)} Stamina. Adjust?",
        [*(tweak.option for tweak in tweaks), Option("Let it stand")],
        seat=sheet.seat_of(state, figure.side),
        figure=figure.name,
        default=next((n for n, tweak in enumerate(tweaks) if tweak.wise), len(tweaks)),
    )
    if picked < len(tweaks):
        _apply(play, hand, other, tweaks[picked])
    return picked < len(tweaks)


def _recasts(state: World, hand: Hand, other: Hand, *, abilities: bool) -> list[Tweak]:
    """Only those that could change the blows."""
    figure, failed = state.figures[hand.name], (hand.failed(ERAC), hand.failed(ORAN))
    stamina, short = sheet.stamina(state, figure), other.hits[ORAN] - hand.hits[ERAC]
    erac, oran = failed[0] * (failed[0] > short), failed[1] * (other.blows_on(hand) > 0)
    found = []
    if abilities and has(state, figure, TRAINED) and TRAINED not in hand.used:
        most = min(erac + oran, 2)
        splits = [(n, most - n) for n in range(most + 1) if most and n <= erac and most - n <= oran]
        found += [Tweak(Option(f"{TRAINED}: {_told(split)}", "Recast, for free"), TRAINED, *split) for split in splits]
    if abilities and stamina and has(state, figure, "Combat Discipline") and (erac or oran):
        option = Option("Combat Discipline", f"Recast {_told(failed)}, for 1 Stamina")
        return [*found, Tweak(option, "Combat Discipline", *failed, stamina=True)]
    if stamina and oran:
        found.append(Tweak(Option(f"Recast an {ORAN}", "1 Stamina"), "Stamina", oran=1, stamina=True))
    if erac and stamina > max(short, 0):
        found.append(Tweak(Option(f"Recast an {ERAC}", "1 Stamina"), "Stamina", erac=1, stamina=True, wise=stamina > 1))
    return found


def _dodges(state: World, hand: Hand, other: Hand) -> list[Tweak]:
    figure, found = state.figures[hand.name], list[Tweak]()
    if other.blows_on(hand) and has(state, figure, "Dodge") and sheet.stamina(state, figure):
        found.append(Tweak(Option("Dodge", "One blow fewer, for 1 Stamina"), "Dodge", stamina=True))
    if other.blows_on(hand) and harm.to_sacrifice(state, figure, other.name):
        found.append(Tweak(Option("Sacrifice a Frenu", "One blow fewer"), "Sacrifice"))
    return found


def _apply(play: Go, hand: Hand, other: Hand, tweak: Tweak) -> None:
    state = play.state
    hand.used.add(tweak.ability)
    if tweak.stamina:
        sheet.spend_stamina(state, hand.name)
    if tweak.ability == "Sacrifice":
        frenu = harm.to_sacrifice(state, state.figures[hand.name], other.name)[0]
        harm.remove(play, frenu.name, f"{frenu.name} is sacrificed.")
    if tweak.ability in ("Dodge", "Sacrifice"):
        other.hits[ERAC] -= 1
        play.say(f"{hand.name} dodges a blow.")
    for kind, stones in ((ERAC, tweak.erac), (ORAN, tweak.oran)):
        hand.hits[kind] += successes(play, f"{hand.name} recasts {stones} {kind}", kind, stones)


def _told(stones: Sequence[int]) -> str:
    return listed(f"{count} {kind}" for count, kind in zip(stones, (ERAC, ORAN), strict=True) if count)
