"""Moving a stack: where it now is, the way that it took, and whom it met."""

from collections.abc import Collection, Sequence

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.kit.placement import spot_of
from engine.core.state import Figure, Option, amend
from engine.core.words import counted, listed
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import Location
from engine.games.twilight_war.rules import activation, placement, results, routes, stacks
from engine.games.twilight_war.rules.locating import located
from engine.games.twilight_war.rules.routes import Way, Ways, cost_of
from engine.games.twilight_war.state import (
    GameContext,
    GameState,
    Trip,
    announce,
    atlas,
    enemies_in,
    is_german,
    location_of,
    of_kind,
    phasing,
    points,
    quarters_left,
    seat_of,
    tell_germans,
    where,
)
from engine.geometry.plane import Point


def move(ctx: GameContext, action: Action) -> None:
    state, figure = ctx.state, ctx.state.figure(action.figure)
    stack, start = stacks.together(state, figure, action.others), location_of(state, figure)
    end, at_mm = located(ctx, spot_of(action), figure)
    split = [mate.name for mate in stacks.stack_of(state, figure)]
    amend(state, staying=tuple(name for name in state.rules.staying if name not in split))
    if end == start:
        stacks.put_down(state, stack, at_mm)
        ctx.say(f"{_named(stack)}: shifted within {end.name}, at no cost.")
    elif action.kind == "allow" or start is None:
        stacks.put_down(state, stack, at_mm)
        _tell(ctx, stack, f"put in {end.name}. Players' call")
    elif placement.may_be_replaced(state, stack):
        placement.replace(ctx, stack, end, at_mm)
    else:
        _operate(ctx, stack, start, end, at_mm)


def ways_from(state: GameState, stack: Sequence[Figure], start: str) -> Ways:
    return Ways(state, start, german=is_german(stack[0]), aboard=_is_aboard(state, stack))


def other_ways(state: GameState, trip: Trip) -> list[Way]:
    """Those that the last move could have afforded."""
    units = [state.figures[name] for name in state.rules.active if name in state.figures]
    start = atlas(state).locate(trip.from_mm)
    if not units or not start or any(where(state, unit) != trip.way[-1].name for unit in units):
        return []
    spare = min(quarters_left(state, unit) or 0 for unit in units) + cost_of(trip.way)
    found = Ways(state, start.name, german=is_german(units[0]), aboard=trip.from_train).to(trip.way[-1].name)
    return [way for way in found if way != trip.way and cost_of(way) <= spare]


def reroute(ctx: GameContext, action: Action) -> None:
    state, trip = ctx.state, ctx.state.rules.trip
    offered = other_ways(state, trip) if trip and action.figure in trip.names else []
    if not trip or len(action.numbers) != 1 or not 0 <= action.numbers[0] < len(offered):
        raise RefusedError("Only the last move can be given another path.")
    stack, spent = _left_of(state, trip), state.rules.spent
    amend(state, spent=spent | {name: spent[name] - cost_of(trip.way) for name in state.rules.active})
    met = [stop.name for stop in trip.way]
    _travel(ctx, stack, structs.replace(trip, way=offered[action.numbers[0]]), stack[-1].at_mm, met)


def _is_aboard(state: GameState, stack: Sequence[Figure]) -> bool:
    """A ride that the hand paused at a stop is still one ride."""
    trip = state.rules.trip
    if not trip or not trip.way[-1].by_rail or trip.way[-1].name != where(state, stack[0]):
        return False
    return all(unit.name in trip.names for unit in activation.actors(state, stack)[0])


def _operate(ctx: GameContext, stack: list[Figure], start: Location, end: Location, at_mm: Point) -> None:
    state, from_mm = ctx.state, stack[-1].at_mm
    found = ways_from(state, stack, start.name).to(end.name)
    if not found:
        raise RefusedError(f"No way leads from {start.name} to {end.name}.", overrulable=True)
    depots = of_kind(state, stack, "depot") if end.is_area else []
    units, stuck = activation.paying(ctx, [f for f in stack if f not in depots], cost_of(found[0]))
    stuck |= {depot.name: "a depot stands only in a City or Junction" for depot in depots}
    if not units:
        reasons = stuck or {f.name: activation.hindrance(state, f) for f in stack}
        ghost_mm = _furthest_mm(state, stack, found[0])
        raise RefusedError(*(f"{name}: {why}." for name, why in reasons.items()), ghost_mm=ghost_mm, overrulable=True)
    for rider in of_kind(state, stack, *book.RIDERS):
        if why := activation.left_behind(ctx, rider, units, end.name):
            stuck[rider.name] = why
    for name, why in stuck.items():
        ctx.say(f"Leave {name} in {start.name}: {why}.", loud=True)
    spare, aboard = min(quarters_left(state, unit) or 0 for unit in units), _is_aboard(state, stack)
    way = _picked(ctx, units[-1], [way for way in found if cost_of(way) <= spare])
    activation.spend(ctx, units, 0)
    going = [figure for figure in stack if figure.name not in stuck]
    _travel(ctx, going, Trip(tuple(f.name for f in going), from_mm, way, aboard), at_mm)


def _picked(ctx: GameContext, unit: Figure, found: list[Way]) -> Way:
    """The cheapest, unless it runs into the enemy and another might not."""

    def met(way: Way) -> list[str]:
        return [stop.name for stop in way[:-1] if enemies_in(ctx.state, stop.name, is_german(unit))]

    found = sorted(found, key=lambda way: (cost_of(way), len(met(way))))
    if all(set(met(found[0])) <= set(met(way)) for way in found):
        return found[0]
    options = [
        Option(
            routes.told(way).removeprefix("by way of "),
            f"{points(cost_of(way))}, past {listed(met(way) or ['nobody'])}",
        )
        for way in found
    ]
    seat = seat_of(ctx.state, phasing(ctx.state))
    return found[ctx.choose(f"Which way did {unit.name} go?", options, seat=seat, figure=unit.name)]


def _travel(ctx: GameContext, stack: list[Figure], trip: Trip, at_mm: Point, met: Collection[str] = ()) -> None:
    state, way = ctx.state, trip.way
    stacks.put_down(state, stack, at_mm)
    _tell(ctx, stack, f"to {way[-1].name}, {routes.told(way)}")
    for number, stop in enumerate(way, 1):
        location = atlas(state).locations[stop.name]
        is_ambushed = stop.name not in met and results.is_ambushed(ctx, _left_of(state, trip), stop.name)
        if is_ambushed and _is_halted(ctx, trip, location, at_mm):
            way = way[:number]
            break
        for fugitive in of_kind(state, _left_of(state, trip), "fugitive") if location.is_exit else ():
            results.escape(ctx, fugitive, location.name)
    spent = state.rules.spent
    spent = spent | {name: spent[name] + cost_of(way) for name in state.rules.active}
    amend(state, spent=spent, trip=structs.replace(trip, way=way))
    ctx.say(f"That costs {points(cost_of(way))}.")


def _left_of(state: GameState, trip: Trip) -> list[Figure]:
    return [state.figures[name] for name in trip.names if name in state.figures]


def _is_halted(ctx: GameContext, trip: Trip, location: Location, end_mm: Point) -> bool:
    """By an ambush on the way. It is fought where it is sprung, so only the supplies and Leaders there count."""
    state, is_on_the_way = ctx.state, location.name != trip.way[-1].name
    if is_on_the_way:
        stacks.put_down(state, _left_of(state, trip), location.middle_mm)
    movers = _left_of(state, trip)
    tells = results.fight(ctx, "Ambush", location.name, enemies_in(state, location.name, is_german(movers[0])), movers)
    if is_on_the_way and tells:
        announce(ctx, f"The ambush halts them. Put them in {location.name}.", loud=True)
    elif is_on_the_way:
        stacks.put_down(state, movers, end_mm)
    return is_on_the_way and tells


def _furthest_mm(state: GameState, stack: Sequence[Figure], way: Way) -> Point | None:
    spare = max((quarters_left(state, unit) or 0 for unit in activation.actors(state, stack)[0]), default=0)
    reached = [stop.name for number, stop in enumerate(way[:-1], 1) if cost_of(way[:number]) <= spare]
    return atlas(state).locations[reached[-1]].middle_mm if reached else None


def _named(stack: Sequence[Figure]) -> str:
    return listed(figure.name for figure in reversed(stack))


def _tell(ctx: GameContext, stack: Sequence[Figure], what: str) -> None:
    ctx.say(f"{_named(stack)}: {what}.")
    if not is_german(stack[0]):
        tell_germans(ctx, f"{counted(len(stack), 'counter')}: {what}.")
