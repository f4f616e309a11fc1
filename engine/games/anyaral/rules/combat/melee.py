"""One melee: the stones of each side, the secret mix, the blows and the saves."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from engine.core.events import Event
from engine.core.state import Figure, Option
from engine.games.anyaral.data.book import COLOURS, ERAC, MOST_OF_A_KIND, ORAN
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules import bag, board, clouds
from engine.games.anyaral.rules.combat import casualties, odds, stones, support
from engine.games.anyaral.rules.combat.stones import Hand
from engine.games.anyaral.rules.combat.support import Teams
from engine.games.anyaral.rules.travel import decks
from engine.games.anyaral.state import (
    FOUGHT,
    PILOT,
    RIDES,
    TANGLES,
    GameContext,
    GameState,
    Manner,
    Strike,
    StrikeAbility,
    after_effects,
    has,
    is_entangled,
    is_wild,
    marked,
    marking,
    profile_of,
    seat_of,
)

CHARGES: tuple[StrikeAbility, ...] = ("Charge", "Bomber")
BOMB_STONES, SACRIFICE_STONES, TANGLE_SAVE = 2, 2, 5
BOLDNESS = 2  # in suggesting a mix, points won count this many times over points lost
HEADINGS: dict[Manner, Told] = {
    "Charge": Told.CHARGES,
    "Bomber": Told.BOMBS,
    "Lunge": Told.LUNGES,
    "Pounce": Told.POUNCES,
}


class Combatant(NamedTuple):
    """One team's primary model, and the stones that the team has."""

    primary: Figure
    stones: int
    oran: int  # besides, for a barrier, a boat's side or a vehicle
    colours: dict[str, str]


def combatant(state: GameState, teams: Teams, team: int, manner: Manner = "") -> Combatant:
    (primary, *helpers), foe, attacks = teams[team], teams[1 - team][0], team == 0
    profile, bombs = profile_of(state, primary), attacks and manner == "Bomber"
    count = after_effects(primary, profile.combat) + sum(support.worth(state, each) for each in helpers)
    if bombs:
        count += BOMB_STONES
    elif attacks and manner == "Charge":
        count += profile.charge or 0
    wades = board.in_water(state, primary) and not has(state, primary, "Flying", "Swim")
    count -= (wades and not marked(primary, PILOT)) + is_entangled(primary)
    oran = bool(board.barrier_between(state, primary, foe)) + bool(primary.noted(RIDES))
    oran += not attacks and decks.across_the_side(state, primary, foe)
    colours = dict.fromkeys(COLOURS, ERAC) if bombs else stones.colours_of(state, primary)
    return Combatant(primary, max(count, 0), oran, colours)


def mixes(own: Combatant) -> list[tuple[int, int]]:
    """Return each allowed split into Erac and Oran, with the most Erac first."""
    total = min(own.stones + own.oran, 2 * MOST_OF_A_KIND)
    erac = range(min(own.stones, total - own.oran, MOST_OF_A_KIND), -1, -1)
    return [(count, total - count) for count in erac if total - count <= MOST_OF_A_KIND]


def chances(state: GameState, own: Combatant, wild: Combatant, mix: tuple[int, int]) -> tuple[Fraction, Fraction]:
    """Return the chances to kill and to be killed, with this mix against a Wild model."""
    bodies = casualties.body_of(state, own.primary), casualties.body_of(state, wild.primary)
    draws, good = min(wild.stones, odds.BAG), stones.in_the_bag(wild.colours, ERAC)
    return odds.against_the_wild(*mix, bodies[0], draws, good, bodies[1], wild.oran)[:2]


def best_mix(state: GameState, own: Combatant, other: Combatant) -> tuple[int, int]:
    if not is_wild(other.primary):
        return min(mixes(own), key=lambda mix: abs(mix[0] - 0.7 * sum(mix)))

    prize, stake = ((profile_of(state, each.primary).cost or 1) for each in (other, own))

    def merit(mix: tuple[int, int]) -> Fraction:
        kill, death = chances(state, own, other, mix)
        return BOLDNESS * kill * prize - death * stake

    return max(mixes(own), key=merit)


def fight(ctx: GameContext, strike: Strike) -> None:
    state = ctx.state
    attacker, defender = state.figures[strike.attacker], state.figures[strike.target]
    teams = support.muster(ctx, attacker, defender, strike.manner not in CHARGES, bag.initiative(state))
    for figure in (attacker, *teams[0][1:], *teams[1][1:]):
        clouds.disturb(ctx, figure)
    for team in teams:
        team[:] = [state.put(marking(state.figures[f.name], FOUGHT, state.rules.phase == "combat")) for f in team]
    both = [_with_sacrifice(ctx, combatant(state, teams, team, strike.manner), teams[1 - team][0]) for team in (0, 1)]
    heading = HEADINGS.get(strike.manner, Told.ATTACKS)(attacker=attacker.name, target=defender.name)
    picked = [None if is_wild(own.primary) else _pick_mix(ctx, own, both[1 - n], heading) for n, own in enumerate(both)]
    hands = [Hand(own.primary.name, colours=own.colours) for own in both]
    for hand, own, mix in sorted(zip(hands, both, picked, strict=True), key=lambda each: each[2] is None):
        if mix is None:
            stones.draw(ctx, hand, own.stones)
        stones.cast(ctx, hand, *(mix or (0, own.oran)))
    stones.adjust(ctx, *hands)
    _land_blows(ctx, teams, hands)


def _with_sacrifice(ctx: GameContext, own: Combatant, foe: Figure) -> Combatant:
    state, figure = ctx.state, own.primary
    if not (frenu := casualties.to_sacrifice(state, figure, foe.name)):
        return own
    gain = Told.SACRIFICE_FOR_STONES_EFFECT(stones=SACRIFICE_STONES)
    options = Option.of(Told.SACRIFICE_FOR_STONES(), gain), Option.of(Told.KEEP_FRENU())
    question, seat = Told.ASK_SACRIFICE(figure=figure.name), seat_of(state, figure.side)
    if not is_wild(figure) and ctx.choose(question, options, seat=seat, figure=figure.name):
        return own
    casualties.remove(ctx, frenu[0].name, Told.SACRIFICED(figure=frenu[0].name))
    return own._replace(stones=own.stones + SACRIFICE_STONES)


def _pick_mix(ctx: GameContext, own: Combatant, other: Combatant, heading: Event) -> tuple[int, int]:
    state, figure, open_mixes = ctx.state, own.primary, mixes(own)
    secret = not is_wild(other.primary)
    if len(open_mixes) == 1:
        ctx.emit(Told.ONLY_ONE_MIX(attack=heading, figure=figure.name))

    def option(mix: tuple[int, int]) -> Option:
        label = Told.MIX(erac=mix[0], oran=mix[1])
        if secret:
            return Option.of(label)
        kill, death = chances(state, own, other, mix)
        return Option.of(label, Told.MIX_ODDS(kill=kill, death=death))

    count, against = sum(open_mixes[0]), other.stones + other.oran
    if secret:
        question = Told.ASK_SECRET_MIX(attack=heading, side=figure.side, stones=count, against=against)
    else:
        question = Told.ASK_MIX(attack=heading, stones=count, against=against)
    default, seat = open_mixes.index(best_mix(state, own, other)), seat_of(state, figure.side)
    options = [option(mix) for mix in open_mixes]
    return open_mixes[ctx.choose(question, options, seat=seat, figure=figure.name, default=default, secret=secret)]


def _land_blows(ctx: GameContext, teams: Teams, hands: list[Hand]) -> None:
    """Allocate every blow and roll every save, and only then remove the casualties."""
    state, primaries = ctx.state, (teams[0][0], teams[1][0])
    struck = [_allocate(ctx, primaries[n], teams[1 - n], hands[n].blows_on(hands[1 - n])) for n in (0, 1)]
    across, dead = decks.across_the_side(state, *primaries), []
    for figure, hand, blows in zip(primaries, hands, struck, strict=True):
        penalty = has(state, figure, "Powerful") + (has(state, figure, "Savage") and not hand.hits[ORAN])
        for name, count in blows.items():
            if casualties.saves(ctx, state.figures[name], count, penalty):
                ctx.emit(Told.BLOWS_SAVED(attacker=figure.name, target=name), loud=True)
            else:
                dead.append((name, Told.KILLED_BY(attacker=figure.name, target=name)))
    for name, cause in dead:
        casualties.remove(ctx, name, cause)
    if not any(struck):
        ctx.emit(Told.NO_BLOWS(attacker=primaries[0].name, target=primaries[1].name), loud=True)
    if across:
        decks.after_melee(ctx, *primaries, {name for blows in struck for name in blows})


def _allocate(ctx: GameContext, striker: Figure, foes: list[Figure], blows: int) -> Counter[str]:
    """Share the blows among the enemy team. The Wild spreads them evenly, on the worst save first."""
    state, given = ctx.state, Counter({foes[0].name: 1} if blows else {})
    foes = [each for each in foes if each.name in state.figures]
    for number in range(2, blows + 1):
        picked = foes.index(min(foes, key=lambda each: (given[each.name], -profile_of(state, each).save)))
        if not is_wild(striker):
            options = [
                Option(foe.name, Told.BLOW_TARGET_STATE(needs=profile_of(state, foe).save, blows=given[foe.name]).text)
                for foe in foes
            ]
            question = Told.ASK_BLOW_TARGET(attacker=striker.name, number=number, blows=blows)
            seat = seat_of(state, striker.side)
            picked = ctx.choose(question, options, seat=seat, figure=striker.name, default=picked)
        given[foes[picked].name] += 1
    return given


def struggle(ctx: GameContext, figure: Figure) -> None:
    """Fight the model's Entangled counters.

    Nothing can be hurt, so all in contact join: friends in Erac, foes in Oran.
    """
    state, hand = ctx.state, Hand(figure.name, colours=stones.colours_of(ctx.state, figure, ERAC))
    near = [each for each in board.adjacent(state, figure) if support.is_free(state, each)]
    helped, hindered = (sum(support.worth(state, f) for f in near if (f.side == figure.side) == own) for own in (1, 0))
    count = after_effects(figure, profile_of(state, figure).combat) + helped
    hand = stones.draw(ctx, hand, count) if is_wild(figure) else stones.cast(ctx, hand, min(count, MOST_OF_A_KIND))
    held = stones.successes(ctx, Told.HOLD_CAST(), ORAN, min(hindered, MOST_OF_A_KIND))
    blows, tangles = max(hand.hits[ERAC] - held, 0), figure.count(TANGLES)
    faces = ctx.roll("dice", Told.TANGLE_SAVE(needs=TANGLE_SAVE), blows, needs=TANGLE_SAVE) if blows else ()
    broken = len({number % tangles for number, face in enumerate(faces) if face < TANGLE_SAVE})
    state.put(figure.adding(TANGLES, -broken))
    ctx.emit(Told.TANGLES_BROKEN(figure=figure.name, broken=broken, tangles=tangles), loud=True)
