"""Operations whose cost we know and whose procedure is lost: each is charged, and the players give its result."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.state import Figure, amend
from engine.core.words import listed
from engine.games.twilight_war import state as game_state
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import Pair
from engine.games.twilight_war.data.book import COMBAT, FFI, FTP, OP, OPERATIONS_OP, SIDES
from engine.games.twilight_war.rules import activation, results, stacks
from engine.games.twilight_war.state import (
    GameContext,
    GameState,
    announce,
    enemies_in,
    is_german,
    location_of,
    of_kind,
    phasing,
    points,
    score,
)


class Operation(NamedTuple):
    kind: str
    places: tuple[str, ...]  # a location, or the two ends of a rail link

    @property
    def label(self) -> str:
        return f"{self.kind.capitalize()} {' to '.join(self.places)}"


def open_to(state: GameState, units: Sequence[Figure]) -> Iterator[Operation]:
    atlas, cuts = game_state.atlas(state), state.rules.cuts
    here = location_of(state, units[0]) if units else None
    if here is None:
        return
    german, fighters = is_german(units[0]), of_kind(state, units, *COMBAT)
    if fighters and enemies_in(state, here.name, german):
        yield Operation("attack", (here.name,))
    if german:
        yield from [Operation("search", (here.name,))] if here.is_area else ()
        yield from (Operation("repair", link) for link in atlas.rails_at(here.name) if link in cuts)
    elif fighters:
        stops = (near for near in (here, *atlas.neighbours(here.name)) if not near.is_area)
        yield from (Operation("raid", (stop.name,)) for stop in stops if enemies_in(state, stop.name, german))
        yield from (Operation("sabotage", link) for link in atlas.rails_at(here.name) if link not in cuts)


def operate(ctx: GameContext, action: Action) -> None:
    state, operation = ctx.state, Operation(action.tool, action.others)
    if operation.kind not in OPERATIONS_OP:
        raise RefusedError("There is no such operation.")
    cost = OPERATIONS_OP[operation.kind] * OP
    units, stuck = activation.paying(ctx, stacks.together(state, state.figure(action.figure)), cost)
    if operation not in open_to(state, units):
        raise RefusedError(f"{operation.label} is not open to them.", *(f"{n}: {why}." for n, why in stuck.items()))
    activation.spend(ctx, units, cost)
    ctx.say(f"{listed(unit.name for unit in units)}: {operation.kind}, for {points(cost)}.")
    side = phasing(state)
    if _resolve(ctx, operation, units) and side in (FFI, FTP):
        with ctx.hiding():
            question = f"Resistance Points for the {SIDES[side]}, from your chart. {results.THEIRS}"
            score(ctx, side, ctx.enter(question, 0, 12, default=1))


def set_cut(ctx: GameContext, link: Pair, *, cut: bool) -> None:
    others = tuple(other for other in ctx.state.rules.cuts if other != link)
    amend(ctx.state, cuts=(*others, link) if cut else others)
    announce(ctx, f"The line from {link[0]} to {link[1]} is {'cut' if cut else 'open again'}.", loud=True)


def _resolve(ctx: GameContext, operation: Operation, units: Sequence[Figure]) -> bool:
    """Whether it succeeded."""
    name, enemies = operation.places[0], enemies_in(ctx.state, operation.places[0], is_german(units[0]))
    if operation.kind in ("attack", "raid"):
        return results.fight(ctx, operation.kind.capitalize(), name, units, enemies)
    if operation.kind == "search":
        found = results.ask(ctx, f"{operation.label}.", ("Nothing found", "All found", "Some found"))
        if found == 1:
            results.turn_up(ctx, enemies)
        elif found:
            announce(ctx, "Their owner now turns those face up.")
        return bool(found)
    cut = operation.kind == "sabotage"
    if done := results.ask(ctx, f"{operation.label}.", ("It failed", "It is cut" if cut else "It is mended")):
        set_cut(ctx, (name, operation.places[1]), cut=cut)
    return bool(done)


def call(ctx: GameContext, action: Action) -> None:
    """What a tile or a lost rule does to a score or a rail."""
    middles_mm, at_mm = game_state.atlas(ctx.state).rails, action.at_mm
    if action.tool in (book.ESPIONAGE, FFI, FTP) and action.numbers in ((1,), (-1,)):
        score(ctx, action.tool, action.numbers[0])
        announce(ctx, f"Players' call: {SIDES.get(action.tool, 'Espionage')} {action.numbers[0]:+}.")
    elif action.tool == "rail" and at_mm and middles_mm:
        link = min(middles_mm, key=lambda link: math.dist(middles_mm[link], at_mm))
        announce(ctx, "Players' call:")
        set_cut(ctx, link, cut=link not in ctx.state.rules.cuts)
    else:
        raise RefusedError("There is no such call.")
