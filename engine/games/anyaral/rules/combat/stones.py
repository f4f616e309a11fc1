"""Casting stones, and adjusting the cast with Stamina and abilities."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.core.counting import Counting
from engine.core.events import Event
from engine.core.messages import CoreEvent
from engine.core.state import Figure, Option
from engine.games.anyaral.data.book import COLOURS, ERAC, ORAN, WILD_STONES, Ability
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules.combat import casualties
from engine.games.anyaral.state import GameContext, GameState, has, is_wild, profile_of, seat_of, spend_stamina, stamina

TRAINED: Ability = "Combat Trained"


@dataclass
class Hand:
    """One primary's stones. Those of the Wild's bag are `drawn`, and count as `colours` says."""

    name: str
    plain: Counter[str] = field(default_factory=Counter)
    hits: Counter[str] = field(default_factory=Counter)
    drawn: list[str] = field(default_factory=list)
    colours: dict[str, str] = field(default_factory=dict)
    used: set[Ability | None] = field(default_factory=set)

    def failed(self, kind: str) -> int:
        return self.plain[kind] - self.hits[kind]

    def blows_on(self, other: "Hand") -> int:
        return max(self.hits[ERAC] - other.hits[ORAN], 0)


class Adjustment(NamedTuple):
    option: Option
    ability: Ability | None  # none for a recast that any model may buy with Stamina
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


def successes(ctx: GameContext, label: Event, kind: str, stones: int, by: str = "") -> int:
    if stones <= 0:
        return 0
    faces = ctx.roll("stones", label, stones, 2, needs=2, names=("Blank", kind), by=by, counting=Counting(kind, kind))
    return faces.count(2)


def cast(ctx: GameContext, hand: Hand, erac: int = 0, oran: int = 0) -> Hand:
    for kind, stones in ((ERAC, erac), (ORAN, oran)):
        hand.plain[kind] += stones
        hand.hits[kind] += successes(
            ctx, Told.CAST(figure=hand.name, count=stones, stone=kind), kind, stones, hand.name
        )
    return hand


def draw(ctx: GameContext, hand: Hand, stones: int, again_for: Ability | None = None) -> Hand:
    """Draw stones from the Wild's bag into the hand."""
    bag = list((Counter(WILD_STONES) - Counter(hand.drawn)).elements())
    if again_for:
        label = Told.WILD_REDRAW(figure=hand.name, ability=again_for, colours=_colours_told(hand))
    else:
        label = Told.WILD_DRAW(figure=hand.name, count=stones, colours=_colours_told(hand))
    for colour in ctx.pull("wild", label, bag, stones):
        hand.drawn.append(colour)
        hand.hits[hand.colours.get(colour, "")] += 1
    return hand


def recast_one(ctx: GameContext, hand: Hand, ability: Ability) -> None:
    """Recast one failed stone of a shot, if there is one. The Wild puts it back and draws again."""
    if failure := next((colour for colour in hand.drawn if colour not in hand.colours), None):
        hand.drawn.remove(failure)
        draw(ctx, hand, 1, again_for=ability)
    elif hand.failed(ERAC) > 0 and not hand.drawn:
        hand.hits[ERAC] += successes(
            ctx, Told.RECAST_FOR_ABILITY(figure=hand.name, ability=ability), ERAC, 1, hand.name
        )


def adjust(ctx: GameContext, attacker: Hand, defender: Hand, *, shot: bool = False) -> None:
    """Let the two sides adjust their casts in turn, until both pass. The Wild does all that it can at once."""
    turns, passes = [(attacker, defender), (defender, attacker)], 0
    while passes < 2:
        for hand, other in turns:
            while is_wild(ctx.state.figures[hand.name]) and (dodges := _dodges(ctx.state, hand, other)):
                _apply(ctx, hand, other, dodges[0])
        hand, other = turns[0]
        passes = 0 if _offer_adjustment(ctx, hand, other, abilities=not (shot and hand is attacker)) else passes + 1
        turns.reverse()


def _offer_adjustment(ctx: GameContext, hand: Hand, other: Hand, *, abilities: bool) -> bool:
    state, figure = ctx.state, ctx.state.figures[hand.name]
    if is_wild(figure):
        return False
    adjustments = _recasts(state, hand, other, abilities=abilities)
    adjustments = sorted(
        adjustments + _dodges(state, hand, other), key=lambda t: (t.stamina, t.ability != "Dodge", not t.wise)
    )
    if not adjustments:
        return False
    lands, takes = hand.blows_on(other), other.blows_on(hand)
    picked = ctx.choose(
        Told.ASK_ADJUST(figure=hand.name, landed=lands, taken=takes, stamina=stamina(state, figure)),
        [*(adjustment.option for adjustment in adjustments), Option.of(CoreEvent.LET_IT_STAND())],
        seat=seat_of(state, figure.side),
        figure=figure.name,
        default=next((n for n, adjustment in enumerate(adjustments) if adjustment.wise), len(adjustments)),
    )
    if picked < len(adjustments):
        _apply(ctx, hand, other, adjustments[picked])
    return picked < len(adjustments)


def _recasts(state: GameState, hand: Hand, other: Hand, *, abilities: bool) -> list[Adjustment]:
    """Return the recasts that could change the number of blows."""
    figure, failed = state.figures[hand.name], (hand.failed(ERAC), hand.failed(ORAN))
    stamina_left, short = stamina(state, figure), other.hits[ORAN] - hand.hits[ERAC]
    erac = failed[0] if failed[0] > short else 0
    oran = failed[1] if other.blows_on(hand) > 0 else 0
    found = []
    if abilities and has(state, figure, TRAINED) and TRAINED not in hand.used:
        most = min(erac + oran, 2)
        splits = [(n, most - n) for n in range(most + 1) if most and n <= erac and most - n <= oran]
        for split in splits:
            option = Option.of(Told.USE_COMBAT_TRAINED(stones=_stones_told(*split)), Told.COMBAT_TRAINED_EFFECT())
            found.append(Adjustment(option, TRAINED, *split))
    if abilities and stamina_left and has(state, figure, "Combat Discipline") and (erac or oran):
        option = Option.of(Told.USE_COMBAT_DISCIPLINE(), Told.COMBAT_DISCIPLINE_EFFECT(stones=_stones_told(*failed)))
        return [*found, Adjustment(option, "Combat Discipline", *failed, stamina=True)]
    if stamina_left and oran:
        option = Option.of(Told.RECAST_ONE(stone=ORAN), Told.RECAST_ONE_COST())
        found.append(Adjustment(option, None, oran=1, stamina=True))
    if erac and stamina_left > max(short, 0):
        option = Option.of(Told.RECAST_ONE(stone=ERAC), Told.RECAST_ONE_COST())
        found.append(Adjustment(option, None, erac=1, stamina=True, wise=stamina_left > 1))
    return found


def _dodges(state: GameState, hand: Hand, other: Hand) -> list[Adjustment]:
    figure, found = state.figures[hand.name], list[Adjustment]()
    if other.blows_on(hand) and has(state, figure, "Dodge") and stamina(state, figure):
        found.append(Adjustment(Option.of(Told.USE_DODGE(), Told.DODGE_EFFECT()), "Dodge", stamina=True))
    if other.blows_on(hand) and casualties.to_sacrifice(state, figure, other.name):
        found.append(Adjustment(Option.of(Told.SACRIFICE_TO_DODGE(), Told.SACRIFICE_TO_DODGE_EFFECT()), "Sacrifice"))
    return found


def _apply(ctx: GameContext, hand: Hand, other: Hand, adjustment: Adjustment) -> None:
    state = ctx.state
    hand.used.add(adjustment.ability)
    if adjustment.stamina:
        spend_stamina(state, hand.name)
    if adjustment.ability == "Sacrifice":
        frenu = casualties.to_sacrifice(state, state.figures[hand.name], other.name)[0]
        casualties.remove(ctx, frenu.name, Told.SACRIFICED(figure=frenu.name))
    if adjustment.ability in ("Dodge", "Sacrifice"):
        other.hits[ERAC] -= 1
        ctx.emit(Told.DODGED(figure=hand.name))
    for kind, stones in ((ERAC, adjustment.erac), (ORAN, adjustment.oran)):
        hand.hits[kind] += successes(
            ctx, Told.RECAST(figure=hand.name, count=stones, stone=kind), kind, stones, hand.name
        )


def _stones_told(erac: int, oran: int) -> Event:
    if erac and oran:
        return Told.STONES_OF_BOTH_KINDS(erac=erac, oran=oran)
    return Told.STONES_OF_ONE_KIND(count=erac or oran, stone=ERAC if erac else ORAN)


def _colours_told(hand: Hand) -> Event:
    erac = [colour for colour, kind in hand.colours.items() if kind == ERAC]
    oran = [colour for colour, kind in hand.colours.items() if kind == ORAN]
    if erac and oran:
        return Told.COLOURS_OF_BOTH_STONES(erac=erac, oran=oran)
    if erac or oran:
        return Told.COLOURS_OF_ONE_STONE(colours=erac or oran, stone=ERAC if erac else ORAN)
    return Told.NO_COLOUR_COUNTS()
