"""Spending the Heat: by a player, from the menu, or by our list of priorities."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from engine.core.kit.free_ground import apart_mm
from engine.core.state import Figure, Option, amend
from engine.core.words import counted, inches
from engine.games.borrowed_time.ai import horde, spawns
from engine.games.borrowed_time.ai.horde import Intent
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.data.book import HORDE, SHAMBLER, SPECIALS
from engine.games.borrowed_time.rules import board, roof
from engine.games.borrowed_time.state import (
    DAZED,
    MARKERS,
    GameContext,
    GameState,
    has,
    move_mm,
    new_figure,
    standing,
    zombies,
)
from engine.geometry.plane import HAIR_MM, INCH_MM, Point

LUNGE, FACADE, REANIMATE, EVENT, HELL = (
    "Sudden Lunge",
    "Crumbling Facade",
    "Reanimate",
    "Minor event",
    "All Hell Breaks Loose",
)
PRICES = {LUNGE: 1, SHAMBLER: 2, FACADE: 2, REANIMATE: 3, EVENT: 4, HORDE: 5, **dict.fromkeys(SPECIALS, 7), HELL: 10}
LUNGE_MM, WORTH_RAISING_MM = 3 * INCH_MM, 4 * INCH_MM
MOST_OPTIONS = 12


class Purchase(NamedTuple):
    entry: str
    why: str
    make: Callable[[GameContext, str], object]


def affordable(state: GameState) -> str:
    """The dearest thing that the Heat would buy."""
    heat = state.rules.heat
    steps = ((HELL, HELL), (SPECIALS[0], "a Special"), (HORDE, "a Horde"), (SHAMBLER, "a Shambler"), (LUNGE, "a Lunge"))
    return next((f"Buys {what}" for entry, what in steps if PRICES[entry] <= heat), "Buys nothing")


def spend_heat(ctx: GameContext) -> None:
    state, bought, late = ctx.state, list[str](), 0
    hopefuls = deque(zombie.name for zombie in _shamblers(state) if _is_a_lunge_away(state, zombie))
    while state.rules.heat and standing(state):
        purchase = (
            _ask(ctx) if book.HUMAN_DIRECTOR in state.switches else next(_priorities(state, bought, hopefuls), None)
        )
        if purchase is None:
            ctx.say(f"{state.rules.heat} Heat is left unspent, and is lost.")
            break
        left = state.rules.heat - PRICES[purchase.entry]
        what = f"a {purchase.entry}" if purchase.entry in (SHAMBLER, HORDE, *SPECIALS) else purchase.entry
        ctx.say(f"The Director buys {what} for {PRICES[purchase.entry]} Heat. {purchase.why}".strip(), loud=True)
        amend(state, heat=left)
        purchase.make(ctx, f"Bought for {PRICES[purchase.entry]} Heat. {purchase.why}".strip())
        late += state.rules.heat - left  # what a purchase itself stirs up is not there to be spent
        amend(state, heat=left)
        bought.append(purchase.entry)
    amend(state, heat=min(late, book.MOST_HEAT))


def _priorities(state: GameState, bought: Sequence[str], hopefuls: deque[str]) -> Iterator[Purchase]:
    """All that is legal and affordable, best first. The order is ours. Each of `hopefuls` is tried once."""
    heat = state.rules.heat
    if heat >= PRICES[HELL] and sum(_would_reach(state, each) for each in _hordes(state)) >= 2:
        yield Purchase(HELL, "Two Hordes can reach Survivors.", _all_hell)
    while hopefuls:
        zombie = state.figures.get(hopefuls.popleft())
        if zombie and (intent := _lunge_intent(state, zombie)) and _needs_a_lunge(state, zombie, intent):
            yield Purchase(LUNGE, f"It lets a Shambler reach {intent.goal.name}.", partial(_lunge, zombie, intent))
    for zombie in _scalers(state):
        yield Purchase(FACADE, "Survivors are on the roof.", partial(_scale, zombie))
    special = SPECIALS[state.rules.specials_bought % len(SPECIALS)]
    if not set(bought) & set(SPECIALS) and _can_spawn(state, special):
        yield Purchase(special, "It takes one Special a round, each kind in turn.", partial(_spawn, special))
    if HORDE not in bought and _can_spawn(state, HORDE):
        yield Purchase(HORDE, "It takes one Horde a round.", partial(_spawn, HORDE))
    for at_mm in _fallen(state):
        if _from_survivors_mm(state, at_mm) <= WORTH_RAISING_MM:
            yield Purchase(REANIMATE, "A Shambler fell close to a Survivor.", partial(_reanimate, at_mm))
    if _can_spawn(state, SHAMBLER):
        yield Purchase(SHAMBLER, "Nothing dearer is left to buy.", partial(_spawn, SHAMBLER))
    for zombie, intent in _lunges(state):
        yield Purchase(LUNGE, "The Heat would be lost otherwise.", partial(_lunge, zombie, intent))


def _ask(ctx: GameContext) -> Purchase | None:
    state = ctx.state
    ways: dict[str, list[tuple[Option, Callable[[GameContext, str], object]]]] = {
        LUNGE: [
            (Option(z.name, f"{inches(apart_mm(z, i.goal))} from {i.goal.name}"), partial(_lunge, z, i))
            for z, i in islice(_lunges(state), MOST_OPTIONS)
            if isinstance(i.goal, Figure)
        ],
        FACADE: [(Option(zombie.name), partial(_scale, zombie)) for zombie in _scalers(state)],
        REANIMATE: [
            (Option(f"{inches(_from_survivors_mm(state, at_mm))} from a Survivor"), partial(_reanimate, at_mm))
            for at_mm in _fallen(state)
        ],
        EVENT: [(Option(EVENT), lambda ctx, _: ctx.say("The book prints no events: the Director says what happens."))],
        HELL: [(Option(HELL), _all_hell)] if _hordes(state) else [],
    }
    ways |= {
        each: [(Option(each), partial(_spawn, each))]
        for each in (SHAMBLER, HORDE, *SPECIALS)
        if _can_spawn(state, each)
    }
    entries = [entry for entry, price in PRICES.items() if price <= state.rules.heat and ways.get(entry)]
    options = [
        *(Option(entry, f"{PRICES[entry]} Heat") for entry in entries),
        Option("Buy no more", "The rest is lost"),
    ]
    dearest = max((index for index, entry in enumerate(entries) if entry != EVENT), default=len(entries))
    picked = ctx.choose(f"{state.rules.heat} Heat to spend.", options, seat=book.DIRECTOR, default=dearest)
    if picked == len(entries):
        return None
    choices = ways[entries[picked]][:MOST_OPTIONS]
    which = ctx.choose(f"{entries[picked]}: which one?", [option for option, _ in choices], seat=book.DIRECTOR)
    return Purchase(entries[picked], "", choices[which][1])


def _hordes(state: GameState) -> list[Figure]:
    return [zombie for zombie in zombies(state) if has(state, zombie, "Horde")]


def _would_reach(state: GameState, zombie: Figure) -> bool:
    intent = horde.intent_of(state, zombie)
    if intent:
        return horde.way_to_contact_mm(state, zombie, intent) is not None
    return bool(board.contacts(state, zombie, standing(state)))


def _shamblers(state: GameState) -> list[Figure]:
    return horde.nearest_first(state, [zombie for zombie in zombies(state) if zombie.profile == SHAMBLER])


def _is_a_lunge_away(state: GameState, zombie: Figure) -> bool:
    return any(apart_mm(zombie, each) <= LUNGE_MM + move_mm(state, zombie) for each in standing(state))


def _lunge_intent(state: GameState, zombie: Figure) -> Intent | None:
    if DAZED in zombie.noted(MARKERS) or board.contacts(state, zombie, standing(state)):
        return None
    seen = horde.nearest_seen(state, zombie)
    return Intent(seen, LUNGE_MM, "") if seen else None


def _needs_a_lunge(state: GameState, zombie: Figure, intent: Intent) -> bool:
    own_mm = move_mm(state, zombie)
    return (horde.way_to_contact_mm(state, zombie, intent._replace(far_mm=LUNGE_MM + own_mm)) or 0) > own_mm + HAIR_MM


def _lunges(state: GameState) -> Iterator[tuple[Figure, Intent]]:
    """Each Shambler that a Lunge would move."""
    for zombie in _shamblers(state):
        if intent := _lunge_intent(state, zombie):
            to_mm = horde.route_of(state, zombie, intent).points_mm[-1]
            if math.dist(zombie.at_mm, to_mm) >= horde.WORTH_MOVING_MM:
                yield zombie, intent


def _scalers(state: GameState) -> list[Figure]:
    tower = roof.occupied(state) if state.rules.heat >= PRICES[FACADE] else ""
    return roof.can_scale(state, tower) if tower else []


def _fallen(state: GameState) -> list[Point]:
    able = state.rules.heat >= PRICES[REANIMATE] and spawns.box_holds(state, SHAMBLER)
    return sorted(state.rules.fallen_mm if able else (), key=partial(_from_survivors_mm, state))


def _from_survivors_mm(state: GameState, at_mm: Point) -> float:
    shambler = new_figure(state, SHAMBLER, at_mm)
    return min(apart_mm(shambler, each) for each in standing(state))


def _can_spawn(state: GameState, profile: str) -> bool:
    return (
        state.rules.heat >= PRICES[profile]
        and bool(spawns.points_for(state, profile))
        and spawns.box_holds(state, profile)
    )


def _spawn(profile: str, ctx: GameContext, why: str) -> None:
    amend(ctx.state, specials_bought=ctx.state.rules.specials_bought + (profile in SPECIALS))
    spawns.spawn_at_a_point(ctx, profile, why)


def _lunge(zombie: Figure, intent: Intent, ctx: GameContext, _: str) -> None:
    horde.advance(ctx, zombie, intent._replace(why="A Sudden Lunge, bought for 1 Heat."))


def _scale(zombie: Figure, ctx: GameContext, _: str) -> None:
    roof.start_climb(ctx, zombie, roof.occupied(ctx.state), by_stairs=False)


def _reanimate(at_mm: Point, ctx: GameContext, why: str) -> None:
    left = list(ctx.state.rules.fallen_mm)
    left.remove(at_mm)
    amend(ctx.state, fallen_mm=tuple(left))
    spawns.spawn(ctx, SHAMBLER, at_mm, why, aloof=False)


def _all_hell(ctx: GameContext, _: str) -> None:
    ctx.say(f"{counted(len(_hordes(ctx.state)), 'Horde')} will act twice.")
    horde.activate_all(ctx, _hordes(ctx.state))
