"""Move a stack: find the way that it took, charge for it, and resolve what it met."""

from collections.abc import Collection, Sequence

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.events import Event
from engine.core.kit.ground.placement import spot_of
from engine.core.state import Figure, Option, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import Location
from engine.games.twilight_war.messages import Told, Why, points
from engine.games.twilight_war.rules import activation, placement, results, routes, stacks
from engine.games.twilight_war.rules.announcing import announce, tell_germans
from engine.games.twilight_war.rules.locating import located
from engine.games.twilight_war.rules.routes import Way, Ways, cost_of
from engine.games.twilight_war.state import (
    Act,
    GameContext,
    GameState,
    Trip,
    atlas,
    enemies_in,
    is_german,
    location_of,
    of_kind,
    phasing,
    quarters_left,
    seat_of,
    where,
)
from engine.geometry.plane import Point


def move(ctx: GameContext, action: Action) -> None:
    state, figure = ctx.state, ctx.state.figure(action.figure)
    stack, start = stacks.together(state, figure, seen_behind=action.others), location_of(state, figure)
    end, at_mm = located(ctx, spot_of(action), figure)
    split = [mate.name for mate in stacks.stack_of(state, figure)]
    amend(state, staying=tuple(name for name in state.rules.staying if name not in split))
    if end == start:
        stacks.put_down(state, stack, at_mm)
        ctx.emit(Told.SHIFTED(figures=_names(stack), place=end.name))
    elif action.kind == Act.ALLOW or start is None:
        stacks.put_down(state, stack, at_mm)
        _tell(ctx, stack, Told.MOVE_BY_CALL(place=end.name))
    elif placement.may_be_replaced(state, stack):
        placement.replace(ctx, stack, end, at_mm)
    else:
        _operate(ctx, stack, start, end, at_mm)


def ways_from(state: GameState, stack: Sequence[Figure], start: str) -> Ways:
    return Ways(state, start, german=is_german(stack[0]), aboard=_is_aboard(state, stack))


def other_ways(state: GameState, trip: Trip) -> list[Way]:
    """Return the other ways that the last move could have afforded."""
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
        raise RefusedError(Why.NO_OTHER_WAY())
    stack, spent = _survivors(state, trip), state.rules.spent
    amend(state, spent=spent | {name: spent[name] - cost_of(trip.way) for name in state.rules.active})
    met = [stop.name for stop in trip.way]
    _travel(ctx, stack, structs.replace(trip, way=offered[action.numbers[0]]), stack[-1].at_mm, met)


def _is_aboard(state: GameState, stack: Sequence[Figure]) -> bool:
    """Return whether the stack has just arrived by rail. A ride that the player pauses at a stop is one ride."""
    trip = state.rules.trip
    if not trip or not trip.way[-1].by_rail or trip.way[-1].name != where(state, stack[0]):
        return False
    return all(unit.name in trip.names for unit in activation.free_units(state, stack)[0])


def _operate(ctx: GameContext, stack: list[Figure], start: Location, end: Location, at_mm: Point) -> None:
    state, from_mm = ctx.state, stack[-1].at_mm
    found = ways_from(state, stack, start.name).to(end.name)
    if not found:
        raise RefusedError(Why.NO_WAY(start=start.name, end=end.name), overrulable=True)
    depots = of_kind(state, stack, "depot") if end.is_area else []
    units, stuck = activation.units_that_can_pay(ctx, [f for f in stack if f not in depots], cost_of(found[0]))
    stuck |= {depot.name: Why.DEPOT_IN_AREA() for depot in depots}
    if not units:
        reasons = activation.refusals(stuck or {f.name: activation.why_cannot_act(state, f) for f in stack})
        ghost_mm = _furthest_mm(state, stack, found[0])
        raise RefusedError(*reasons, ghost_mm=ghost_mm, overrulable=True)
    for rider in of_kind(state, stack, *book.RIDERS):
        if why := activation.why_left_behind(ctx, rider, units, end.name):
            stuck[rider.name] = why
    for name, why in stuck.items():
        ctx.emit(Told.LEFT_BEHIND(figure=name, place=start.name, why=why), loud=True)
    spare, aboard = min(quarters_left(state, unit) or 0 for unit in units), _is_aboard(state, stack)
    way = _choose_way(ctx, units[-1], [way for way in found if cost_of(way) <= spare])
    activation.spend(ctx, units, 0)
    going = [figure for figure in stack if figure.name not in stuck]
    _travel(ctx, going, Trip(tuple(f.name for f in going), from_mm, way, aboard), at_mm)


def _choose_way(ctx: GameContext, unit: Figure, found: list[Way]) -> Way:
    """Return the cheapest way, or ask which was taken if another would avoid an enemy that it meets."""

    def met(way: Way) -> list[str]:
        return [stop.name for stop in way[:-1] if enemies_in(ctx.state, stop.name, is_german(unit))]

    found = sorted(found, key=lambda way: (cost_of(way), len(met(way))))
    if all(set(met(found[0])) <= set(met(way)) for way in found):
        return found[0]

    def option(way: Way) -> Option:
        cost, places = points(cost_of(way)), met(way)
        detail = Told.WAY_PAST_ENEMY(cost=cost, places=places) if places else Told.WAY_PAST_NOBODY(cost=cost)
        return Option.of(routes.describe(way, Told.WAY_OPTION), detail)

    options, seat = [option(way) for way in found], seat_of(ctx.state, phasing(ctx.state))
    return found[ctx.choose(Told.ASK_WAY(figure=unit.name), options, seat=seat, figure=unit.name)]


def _travel(ctx: GameContext, stack: list[Figure], trip: Trip, at_mm: Point, met: Collection[str] = ()) -> None:
    state, way = ctx.state, trip.way
    stacks.put_down(state, stack, at_mm)
    _tell(ctx, stack, Told.MOVE_BY_WAY(place=way[-1].name, way=routes.describe(way)))
    for number, stop in enumerate(way, 1):
        location = atlas(state).locations[stop.name]
        is_ambushed = stop.name not in met and results.is_ambushed(ctx, _survivors(state, trip), stop.name)
        if is_ambushed and _is_halted(ctx, trip, location, at_mm):
            way = way[:number]
            break
        for fugitive in of_kind(state, _survivors(state, trip), "fugitive") if location.is_exit else ():
            results.escape(ctx, fugitive, location.name)
    spent = state.rules.spent
    spent = spent | {name: spent[name] + cost_of(way) for name in state.rules.active}
    amend(state, spent=spent, trip=structs.replace(trip, way=way))
    ctx.emit(Told.MOVE_PAID(cost=points(cost_of(way))))


def _survivors(state: GameState, trip: Trip) -> list[Figure]:
    return [state.figures[name] for name in trip.names if name in state.figures]


def _is_halted(ctx: GameContext, trip: Trip, location: Location, end_mm: Point) -> bool:
    """Fight an ambush, and return whether it stops the stack short of its goal.

    It is fought where it is sprung, so only the supplies and Leaders there count.
    """
    state, is_on_the_way = ctx.state, location.name != trip.way[-1].name
    if is_on_the_way:
        stacks.put_down(state, _survivors(state, trip), location.middle_mm)
    movers = _survivors(state, trip)
    ambushers = enemies_in(state, location.name, is_german(movers[0]))
    had_effect = results.fight(ctx, "ambush", location.name, ambushers, movers)
    if is_on_the_way and had_effect:
        announce(ctx, Told.HALTED(place=location.name), loud=True)
    elif is_on_the_way:
        stacks.put_down(state, movers, end_mm)
    return is_on_the_way and had_effect


def _furthest_mm(state: GameState, stack: Sequence[Figure], way: Way) -> Point | None:
    spare = max((quarters_left(state, unit) or 0 for unit in activation.free_units(state, stack)[0]), default=0)
    reached = [stop.name for number, stop in enumerate(way[:-1], 1) if cost_of(way[:number]) <= spare]
    return atlas(state).locations[reached[-1]].middle_mm if reached else None


def _names(stack: Sequence[Figure]) -> list[str]:
    return [figure.name for figure in reversed(stack)]


def _tell(ctx: GameContext, stack: Sequence[Figure], how: Event) -> None:
    """Tell of a move. Of another side's stack, the Germans learn only how many counters it has."""
    ctx.emit(Told.MOVED(figures=_names(stack), move=how))
    if not is_german(stack[0]):
        tell_germans(ctx, Told.MOVED_FACE_DOWN(count=len(stack), move=how))
