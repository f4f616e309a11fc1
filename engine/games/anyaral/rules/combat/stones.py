"""Casting stones, and adjusting the cast with Stamina and abilities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.state import Figure, Option
from engine.core.words import counted, listed
from engine.games.anyaral import state as game_state
from engine.games.anyaral.data.book import COLOURS, ERAC, ORAN, WILD_STONES
from engine.games.anyaral.rules.combat import casualties
from engine.games.anyaral.state import GameContext, GameState, has, is_wild, profile_of, seat_of, spend_stamina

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


def colours_of(state: GameState, figure: Figure, only: str = "") -> dict[str, str]:
    erac = profile_of(state, figure).erac
    meanings = {colour: ERAC if colour in erac else ORAN for colour in COLOURS}
    return {colour: kind for colour, kind in meanings.items() if only in ("", kind)}


def in_the_bag(colours: dict[str, str], kind: str) -> int:
    return sum(colours.get(stone) == kind for stone in WILD_STONES)


def successes(ctx: GameContext, label: str, kind: str, stones: int) -> int:
    return ctx.roll("stones", label, stones, 2, needs=2, names=("Blank", kind)).count(2) if stones > 0 else 0


def cast(ctx: GameContext, hand: Hand, erac: int = 0, oran: int = 0) -> Hand:
    for kind, stones in ((ERAC, erac), (ORAN, oran)):
        hand.plain[kind] += stones
        hand.hits[kind] += successes(ctx, f"{hand.name} casts {stones} {kind}", kind, stones)
    return hand


def draw(ctx: GameContext, hand: Hand, stones: int, why: str = "") -> Hand:
    bag = list((Counter(WILD_STONES) - Counter(hand.drawn)).elements())
    meanings = (
        f"{listed(names)}: {kind}"
        for kind in (ERAC, ORAN)
        if (names := [c for c, k in hand.colours.items() if k == kind])
    )
    label = f"{hand.name} draws {why or stones} ({'; '.join(meanings) or 'no colour counts'})"
    for colour in ctx.pull("wild", label, bag, stones):
        hand.drawn.append(colour)
        hand.hits[hand.colours.get(colour, "")] += 1
    return hand


def recast_one(ctx: GameContext, hand: Hand, why: str) -> None:
    """A failed stone of a shot, if there is one. The Wild puts it back and draws again."""
    if failure := next((colour for colour in hand.drawn if colour not in hand.colours), None):
        hand.drawn.remove(failure)
        draw(ctx, hand, 1, f"again, for {why}")
    elif hand.failed(ERAC) > 0 and not hand.drawn:
        hand.hits[ERAC] += successes(ctx, f"{hand.name} recasts, for {why}", ERAC, 1)


def adjust(ctx: GameContext, attacker: Hand, defender: Hand, *, shot: bool = False) -> None:
    """In turn, until both have passed. The Wild does all that it can at once."""
    turns, passes = [(attacker, defender), (defender, attacker)], 0
    while passes < 2:
        for hand, other in turns:
            while is_wild(ctx.state.figures[hand.name]) and (dodges := _dodges(ctx.state, hand, other)):
                _apply(ctx, hand, other, dodges[0])
        hand, other = turns[0]
        passes = 0 if _tweak(ctx, hand, other, abilities=not (shot and hand is attacker)) else passes + 1
        turns.reverse()


def _tweak(ctx: GameContext, hand: Hand, other: Hand, *, abilities: bool) -> bool:
    state, figure = ctx.state, ctx.state.figures[hand.name]
    if is_wild(figure):
        return False
    tweaks = _recasts(state, hand, other, abilities=abilities)
    tweaks = sorted(tweaks + _dodges(state, hand, other), key=lambda t: (t.stamina, t.ability != "Dodge", not t.wise))
    if not tweaks:
        return False
    lands, takes = counted(hand.blows_on(other), "blow"), other.blows_on(hand)
    picked = ctx.choose(
        f"{hand.name} lands {lands} and takes {takes}, with {game_state.stamina(state, figure)} Stamina. Adjust?",
        [*(tweak.option for tweak in tweaks), Option("Let it stand")],
        seat=seat_of(state, figure.side),
        figure=figure.name,
        default=next((n for n, tweak in enumerate(tweaks) if tweak.wise), len(tweaks)),
    )
    if picked < len(tweaks):
        _apply(ctx, hand, other, tweaks[picked])
    return picked < len(tweaks)


def _recasts(state: GameState, hand: Hand, other: Hand, *, abilities: bool) -> list[Tweak]:
    """Only those that could change the blows."""
    figure, failed = state.figures[hand.name], (hand.failed(ERAC), hand.failed(ORAN))
    stamina, short = game_state.stamina(state, figure), other.hits[ORAN] - hand.hits[ERAC]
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


def _dodges(state: GameState, hand: Hand, other: Hand) -> list[Tweak]:
    figure, found = state.figures[hand.name], list[Tweak]()
    if other.blows_on(hand) and has(state, figure, "Dodge") and game_state.stamina(state, figure):
        found.append(Tweak(Option("Dodge", "One blow fewer, for 1 Stamina"), "Dodge", stamina=True))
    if other.blows_on(hand) and casualties.to_sacrifice(state, figure, other.name):
        found.append(Tweak(Option("Sacrifice a Frenu", "One blow fewer"), "Sacrifice"))
    return found


def _apply(ctx: GameContext, hand: Hand, other: Hand, tweak: Tweak) -> None:
    state = ctx.state
    hand.used.add(tweak.ability)
    if tweak.stamina:
        spend_stamina(state, hand.name)
    if tweak.ability == "Sacrifice":
        frenu = casualties.to_sacrifice(state, state.figures[hand.name], other.name)[0]
        casualties.remove(ctx, frenu.name, f"{frenu.name} is sacrificed.")
    if tweak.ability in ("Dodge", "Sacrifice"):
        other.hits[ERAC] -= 1
        ctx.say(f"{hand.name} dodges a blow.")
    for kind, stones in ((ERAC, tweak.erac), (ORAN, tweak.oran)):
        hand.hits[kind] += successes(ctx, f"{hand.name} recasts {stones} {kind}", kind, stones)


def _told(stones: Sequence[int]) -> str:
    return listed(f"{count} {kind}" for count, kind in zip(stones, (ERAC, ORAN), strict=True) if count)
