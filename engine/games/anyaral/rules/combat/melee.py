"""One melee: the stones of each side, the secret mix, the blows and the saves."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from engine.core.state import Figure, Option
from engine.core.words import counted, percent
from engine.games.anyaral.data.book import COLOURS, ERAC, MOST_OF_A_KIND, ORAN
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
    Strike,
    has,
    is_entangled,
    is_wild,
    marked,
    marking,
    profile_of,
    seat_of,
    shaken,
    titled,
)

CHARGES = ("Charge", "Bomber")
BOMB_STONES, SACRIFICE_STONES, TANGLE_SAVE = 2, 2, 5
BOLDNESS = 2  # in suggesting a mix, points won count this many times over points lost
VERBS = {"Charge": "charges", "Bomber": "bombs", "Lunge": "lunges at", "Pounce": "pounces on"}


class Arms(NamedTuple):
    """What one team brings."""

    primary: Figure
    stones: int
    oran: int  # besides, for a barrier, a boat's side or a vehicle
    colours: dict[str, str]


def arms(state: GameState, teams: Teams, team: int, manner: str = "") -> Arms:
    (primary, *helpers), foe, attacks = teams[team], teams[1 - team][0], team == 0
    profile, bombs = profile_of(state, primary), attacks and manner == "Bomber"
    count = shaken(primary, profile.combat) + sum(support.worth(state, each) for each in helpers)
    count += BOMB_STONES if bombs else profile.charge or 0 if attacks and manner == "Charge" else 0
    wades = board.in_water(state, primary) and not has(state, primary, "Flying", "Swim")
    count -= (wades and not marked(primary, PILOT)) + is_entangled(primary)
    oran = bool(board.barrier_between(state, primary, foe)) + bool(primary.noted(RIDES))
    oran += not attacks and decks.across_the_side(state, primary, foe)
    colours = dict.fromkeys(COLOURS, ERAC) if bombs else stones.colours_of(state, primary)
    return Arms(primary, max(count, 0), oran, colours)


def mixes(own: Arms) -> list[tuple[int, int]]:
    """Erac and Oran, the boldest first."""
    total = min(own.stones + own.oran, 2 * MOST_OF_A_KIND)
    erac = range(min(own.stones, total - own.oran, MOST_OF_A_KIND), -1, -1)
    return [(count, total - count) for count in erac if total - count <= MOST_OF_A_KIND]


def chances(state: GameState, own: Arms, wild: Arms, mix: tuple[int, int]) -> tuple[Fraction, Fraction]:
    """To kill, and to be killed."""
    bodies = casualties.body_of(state, own.primary), casualties.body_of(state, wild.primary)
    draws, good = min(wild.stones, odds.BAG), stones.in_the_bag(wild.colours, ERAC)
    return odds.against_the_wild(*mix, bodies[0], draws, good, bodies[1], wild.oran)[:2]


def best_mix(state: GameState, own: Arms, other: Arms) -> tuple[int, int]:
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
    both = [_with_sacrifice(ctx, arms(state, teams, team, strike.manner), teams[1 - team][0]) for team in (0, 1)]
    heading = f"{attacker.name} {VERBS.get(strike.manner, 'attacks')} {defender.name}."
    picked = [None if is_wild(own.primary) else _pick_mix(ctx, own, both[1 - n], heading) for n, own in enumerate(both)]
    hands = [Hand(own.primary.name, colours=own.colours) for own in both]
    for hand, own, mix in sorted(zip(hands, both, picked, strict=True), key=lambda each: each[2] is None):
        if mix is None:
            stones.draw(ctx, hand, own.stones)
        stones.cast(ctx, hand, *(mix or (0, own.oran)))
    stones.adjust(ctx, *hands)
    _land_blows(ctx, teams, hands)


def _with_sacrifice(ctx: GameContext, own: Arms, foe: Figure) -> Arms:
    state, figure = ctx.state, own.primary
    if not (frenu := casualties.to_sacrifice(state, figure, foe.name)):
        return own
    options = Option("Sacrifice one", f"+{SACRIFICE_STONES} stones"), Option("Keep them")
    question, seat = f"Does {figure.name} sacrifice a Frenu?", seat_of(state, figure.side)
    if not is_wild(figure) and ctx.choose(question, options, seat=seat, figure=figure.name):
        return own
    casualties.remove(ctx, frenu[0].name, f"{frenu[0].name} is sacrificed.")
    return own._replace(stones=own.stones + SACRIFICE_STONES)


def _pick_mix(ctx: GameContext, own: Arms, other: Arms, heading: str) -> tuple[int, int]:
    state, figure, open_mixes = ctx.state, own.primary, mixes(own)
    secret = not is_wild(other.primary)
    if len(open_mixes) == 1:
        ctx.say(f"{heading} {figure.name} has no choice of stones.")

    def option(mix: tuple[int, int]) -> Option:
        detail = "" if secret else "kill {} · be killed {}".format(*map(percent, chances(state, own, other, mix)))
        return Option(f"{mix[0]} {ERAC}, {mix[1]} {ORAN}", detail)

    whose = f"{titled(figure.side)}, in secret: pick" if secret else "Pick"
    question = f"{heading} {whose} {counted(sum(open_mixes[0]), 'stone')}, against {other.stones + other.oran}."
    default, seat = open_mixes.index(best_mix(state, own, other)), seat_of(state, figure.side)
    options = [option(mix) for mix in open_mixes]
    return open_mixes[ctx.choose(question, options, seat=seat, figure=figure.name, default=default, secret=secret)]


def _land_blows(ctx: GameContext, teams: Teams, hands: list[Hand]) -> None:
    """All are allocated, and all saves rolled, before anybody is taken off."""
    state, primaries = ctx.state, (teams[0][0], teams[1][0])
    struck = [_allocate(ctx, primaries[n], teams[1 - n], hands[n].blows_on(hands[1 - n])) for n in (0, 1)]
    across, dead = decks.across_the_side(state, *primaries), []
    for figure, hand, blows in zip(primaries, hands, struck, strict=True):
        penalty = has(state, figure, "Powerful") + (has(state, figure, "Savage") and not hand.hits[ORAN])
        for name, count in blows.items():
            if casualties.saves(ctx, state.figures[name], count, penalty):
                ctx.say(f"{figure.name} hits {name}, which saves.", loud=True)
            else:
                dead.append((name, f"{figure.name} kills {name}."))
    for name, why in dead:
        casualties.remove(ctx, name, why)
    if not any(struck):
        ctx.say(f"{primaries[0].name} and {primaries[1].name} land no blows.", loud=True)
    if across:
        decks.after_melee(ctx, *primaries, {name for blows in struck for name in blows})


def _allocate(ctx: GameContext, striker: Figure, foes: list[Figure], blows: int) -> Counter[str]:
    """The Wild spreads them evenly, on the worst save first."""
    state, given = ctx.state, Counter({foes[0].name: 1} if blows else {})
    foes = [each for each in foes if each.name in state.figures]
    for number in range(2, blows + 1):
        even = foes.index(min(foes, key=lambda each: (given[each.name], -profile_of(state, each).save)))
        options = [Option(f.name, f"saves on {profile_of(state, f).save}+; {given[f.name]} so far") for f in foes]
        question, seat = f"Who takes {striker.name}'s blow {number} of {blows}?", seat_of(state, striker.side)
        picked = (
            even if is_wild(striker) else ctx.choose(question, options, seat=seat, figure=striker.name, default=even)
        )
        given[foes[picked].name] += 1
    return given


def struggle(ctx: GameContext, figure: Figure) -> None:
    """Against its Entangled counters. Nothing can hurt it, so all in contact support: friends in Erac, foes in Oran."""
    state, hand = ctx.state, Hand(figure.name, colours=stones.colours_of(ctx.state, figure, ERAC))
    near = [each for each in board.adjacent(state, figure) if support.is_free(state, each)]
    helped, hindered = (sum(support.worth(state, f) for f in near if (f.side == figure.side) == own) for own in (1, 0))
    count = shaken(figure, profile_of(state, figure).combat) + helped
    hand = stones.draw(ctx, hand, count) if is_wild(figure) else stones.cast(ctx, hand, min(count, MOST_OF_A_KIND))
    held = stones.successes(ctx, "Its enemies hold it", ORAN, min(hindered, MOST_OF_A_KIND))
    blows, tangles = max(hand.hits[ERAC] - held, 0), figure.count(TANGLES)
    faces = ctx.roll("dice", f"The counters save on {TANGLE_SAVE}+", blows, needs=TANGLE_SAVE) if blows else ()
    broken = len({number % tangles for number, face in enumerate(faces) if face < TANGLE_SAVE})
    state.put(figure.adding(TANGLES, -broken))
    ctx.say(f"{figure.name} breaks {broken} of {counted(tangles, 'Entangled counter')}.", loud=True)
