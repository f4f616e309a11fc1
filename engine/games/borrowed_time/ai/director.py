"""Spend the Director's Heat, by asking a player or by following our list of priorities."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from engine.core.events import Event
from engine.core.kit.ai import enemy
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure, Option, amend
from engine.games.borrowed_time.ai import horde, spawns
from engine.games.borrowed_time.ai.horde import Approach
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.data.book import HORDE, SHAMBLER, SPECIALS
from engine.games.borrowed_time.messages import Told
from engine.games.borrowed_time.rules import board, roof
from engine.games.borrowed_time.state import (
    DAZED,
    GameContext,
    GameState,
    has,
    is_marked,
    move_mm,
    new_figure,
    standing,
    zombies,
)
from engine.geometry.plane import HAIR_MM, INCH_MM, Point

# The rulebook's names for what the Director can buy, besides zombies.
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
    why: Event | None
    make: Callable[[GameContext, str], object]


def spend_heat(ctx: GameContext) -> None:
    state, bought, late = ctx.state, list[str](), 0
    lungers = deque(zombie.name for zombie in _shamblers(state) if _is_a_lunge_away(state, zombie))
    while state.rules.heat and standing(state):
        purchase = (
            _ask(ctx) if book.HUMAN_DIRECTOR in state.switches else next(_priorities(state, bought, lungers), None)
        )
        if purchase is None:
            ctx.emit(Told.HEAT_UNSPENT(heat=state.rules.heat))
            break
        entry, price = purchase.entry, PRICES[purchase.entry]
        left, is_zombie = state.rules.heat - price, entry in (SHAMBLER, HORDE, *SPECIALS)
        ctx.emit(Told.BOUGHT(entry=entry, is_zombie=is_zombie, price=price, why=purchase.why), loud=True)
        amend(state, heat=left)
        purchase.make(ctx, f"Bought for {price} Heat. {purchase.why or ''}".strip())
        late += state.rules.heat - left  # Heat that a purchase makes cannot be spent in this phase
        amend(state, heat=left)
        bought.append(entry)
    amend(state, heat=min(late, state.rules.plan.max_heat))


def _priorities(state: GameState, bought: Sequence[str], lungers: deque[str]) -> Iterator[Purchase]:
    """Yield the legal, affordable purchases in our order of priority. Each of `lungers` is tried once."""
    heat = state.rules.heat
    if heat >= PRICES[HELL] and sum(_would_reach(state, each) for each in _hordes(state)) >= 2:
        yield Purchase(HELL, Told.BECAUSE_HORDES_REACH(), _all_hell)
    while lungers:
        zombie = state.figures.get(lungers.popleft())
        if zombie and (intent := _lunge_intent(state, zombie)) and _needs_a_lunge(state, zombie, intent):
            yield Purchase(LUNGE, Told.BECAUSE_LUNGE_REACHES(target=intent.goal.name), partial(_lunge, zombie, intent))
    for zombie in _scalers(state):
        yield Purchase(FACADE, Told.BECAUSE_ROOF_OCCUPIED(), partial(_scale, zombie))
    special = SPECIALS[state.rules.specials_bought % len(SPECIALS)]
    if not set(bought) & set(SPECIALS) and _can_spawn(state, special):
        yield Purchase(special, Told.BECAUSE_SPECIAL_DUE(), partial(_spawn, special))
    if HORDE not in bought and _can_spawn(state, HORDE):
        yield Purchase(HORDE, Told.BECAUSE_HORDE_DUE(), partial(_spawn, HORDE))
    for at_mm in _reanimation_spots(state):
        if _from_survivors_mm(state, at_mm) <= WORTH_RAISING_MM:
            yield Purchase(REANIMATE, Told.BECAUSE_FELL_CLOSE(), partial(_reanimate, at_mm))
    if _can_spawn(state, SHAMBLER):
        yield Purchase(SHAMBLER, Told.BECAUSE_NOTHING_DEARER(), partial(_spawn, SHAMBLER))
    for zombie, intent in _lunges(state):
        yield Purchase(LUNGE, Told.BECAUSE_HEAT_SPARE(), partial(_lunge, zombie, intent))


def _ask(ctx: GameContext) -> Purchase | None:
    state = ctx.state
    ways: dict[str, list[tuple[Option, Callable[[GameContext, str], object]]]] = {
        LUNGE: [
            (
                Option(z.name, Told.GAP_TO_FIGURE(gap_mm=apart_mm(z, i.goal), figure=i.goal.name).text),
                partial(_lunge, z, i),
            )
            for z, i in islice(_lunges(state), MOST_OPTIONS)
            if isinstance(i.goal, Figure)
        ],
        FACADE: [(Option(zombie.name), partial(_scale, zombie)) for zombie in _scalers(state)],
        REANIMATE: [
            (Option.of(Told.GAP_TO_SURVIVOR(gap_mm=_from_survivors_mm(state, at_mm))), partial(_reanimate, at_mm))
            for at_mm in _reanimation_spots(state)
        ],
        EVENT: [(Option(EVENT), lambda ctx, _: ctx.emit(Told.MINOR_EVENT()))],
        HELL: [(Option(HELL), _all_hell)] if _hordes(state) else [],
    }
    ways |= {
        each: [(Option(each), partial(_spawn, each))]
        for each in (SHAMBLER, HORDE, *SPECIALS)
        if _can_spawn(state, each)
    }
    entries = [entry for entry, price in PRICES.items() if price <= state.rules.heat and ways.get(entry)]
    options = [
        *(Option(entry, Told.PRICE(heat=PRICES[entry]).text) for entry in entries),
        Option.of(Told.BUY_NO_MORE(), Told.BUY_NO_MORE_DETAIL()),
    ]
    dearest = max((index for index, entry in enumerate(entries) if entry != EVENT), default=len(entries))
    picked = ctx.choose(Told.ASK_PURCHASE(heat=state.rules.heat), options, seat=book.DIRECTOR, default=dearest)
    if picked == len(entries):
        return None
    choices = ways[entries[picked]][:MOST_OPTIONS]
    which = ctx.choose(Told.ASK_WHICH_ONE(entry=entries[picked]), [option for option, _ in choices], seat=book.DIRECTOR)
    return Purchase(entries[picked], None, choices[which][1])


def _hordes(state: GameState) -> list[Figure]:
    return [zombie for zombie in zombies(state) if has(state, zombie, "Horde")]


def _would_reach(state: GameState, zombie: Figure) -> bool:
    intent = horde.intent_of(state, zombie)
    if intent:
        return horde.way_to_contact_mm(state, zombie, intent) is not None
    return bool(board.contacts(state, zombie, standing(state)))


def _shamblers(state: GameState) -> list[Figure]:
    return enemy.nearest_first((zombie for zombie in zombies(state) if zombie.profile == SHAMBLER), standing(state))


def _is_a_lunge_away(state: GameState, zombie: Figure) -> bool:
    return any(apart_mm(zombie, each) <= LUNGE_MM + move_mm(state, zombie) for each in standing(state))


def _lunge_intent(state: GameState, zombie: Figure) -> Approach | None:
    if is_marked(zombie, DAZED) or board.contacts(state, zombie, standing(state)):
        return None
    seen = horde.nearest_seen(state, zombie)
    return Approach(seen, "A Sudden Lunge, bought for 1 Heat.", LUNGE_MM) if seen else None


def _needs_a_lunge(state: GameState, zombie: Figure, intent: Approach) -> bool:
    own_mm = move_mm(state, zombie)
    way_mm = horde.way_to_contact_mm(state, zombie, structs.replace(intent, far_mm=LUNGE_MM + own_mm))
    return way_mm is not None and way_mm > own_mm + HAIR_MM


def _lunges(state: GameState) -> Iterator[tuple[Figure, Approach]]:
    """Yield each Shambler that a Lunge would move, with its intent."""
    for zombie in _shamblers(state):
        if intent := _lunge_intent(state, zombie):
            to_mm = horde.route_of(state, zombie, intent).points_mm[-1]
            if math.dist(zombie.at_mm, to_mm) >= enemy.LEAST_MOVE_MM:
                yield zombie, intent


def _scalers(state: GameState) -> list[Figure]:
    tower = roof.tower_to_scale(state) if state.rules.heat >= PRICES[FACADE] else ""
    return roof.can_scale(state, tower) if tower else []


def _reanimation_spots(state: GameState) -> list[Point]:
    able = state.rules.heat >= PRICES[REANIMATE] and spawns.has_miniature_for(state, SHAMBLER)
    return sorted(state.rules.fallen_mm if able else (), key=partial(_from_survivors_mm, state))


def _from_survivors_mm(state: GameState, at_mm: Point) -> float:
    return enemy.nearest_gap_mm(new_figure(state, SHAMBLER, at_mm), standing(state))


def _can_spawn(state: GameState, profile: str) -> bool:
    return (
        state.rules.heat >= PRICES[profile]
        and bool(spawns.points_for(state, profile))
        and spawns.has_miniature_for(state, profile)
    )


def _spawn(profile: str, ctx: GameContext, why: str) -> None:
    amend(ctx.state, specials_bought=ctx.state.rules.specials_bought + (profile in SPECIALS))
    spawns.spawn_at_a_point(ctx, profile, why)


def _lunge(zombie: Figure, intent: Approach, ctx: GameContext, _: str) -> None:
    horde.advance(ctx, zombie, intent)


def _scale(zombie: Figure, ctx: GameContext, _: str) -> None:
    roof.start_climb(ctx, zombie, roof.tower_to_scale(ctx.state), by_stairs=False)


def _reanimate(at_mm: Point, ctx: GameContext, why: str) -> None:
    left = list(ctx.state.rules.fallen_mm)
    left.remove(at_mm)
    amend(ctx.state, fallen_mm=tuple(left))
    spawns.spawn(ctx, SHAMBLER, at_mm, why, keep_clear=False)


def _all_hell(ctx: GameContext, _: str) -> None:
    ctx.emit(Told.HORDES_ACT_TWICE(hordes=len(_hordes(ctx.state))))
    horde.activate_all(ctx, _hordes(ctx.state))
