"""Bringing counters on: the set-up, Allied placement, arrivals and recruits."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.events import Event, Reason
from engine.core.kit.ground.placement import free_tag, spot_of
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Figure, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import CITIES, Location
from engine.games.twilight_war.data.book import (
    GERMAN,
    PLACED_BY_TRACK,
    RESISTANCE,
    RESISTANCE_COMBAT,
    SIDES,
    CounterKind,
    catalogue,
)
from engine.games.twilight_war.messages import Told, Why, kind_name
from engine.games.twilight_war.rules import results, stacks
from engine.games.twilight_war.rules.announcing import secret_unless, tell_germans
from engine.games.twilight_war.rules.locating import located
from engine.games.twilight_war.state import (
    GameContext,
    GameState,
    counters_in,
    enemies_in,
    in_pool,
    is_german,
    is_in,
    kind_of,
    location_of,
    new_figure,
    of_kind,
    phasing,
)
from engine.geometry.plane import Point

DRAWN: book.Kinds = ("fugitive", "leader")  # at random
MOST_COUNTERS = 500


def on_offer(state: GameState) -> list[str]:
    """Return the profiles that may be placed in this step."""
    side = phasing(state)

    def is_due(profile: book.Profile) -> bool:
        if is_in(state, "set-up"):
            return not profile.arrives_later and profile.kind != "formation"
        if is_in(state, "operations-german"):
            return profile.arrives_later or profile.kind == "gestapo"
        return is_in(state, "placement") or (is_in(state, "recruitment") and profile.kind in RESISTANCE_COMBAT)

    known = catalogue(state.homebrew).profiles
    return [name for name, profile in known.items() if profile.side == side and profile.count != 0 and is_due(profile)]


def draw_pool(state: GameState, kind: CounterKind) -> list[str] | None:
    """Return the profile of each counter of a kind that can still be drawn, or None if their number is unknown."""
    known = catalogue(state.homebrew).profiles
    pools = {name: in_pool(state, name) for name in on_offer(state) if known[name].kind == kind}
    return None if None in pools.values() else [name for name, left in pools.items() for _ in range(left or 0)]


def add(ctx: GameContext, action: Action) -> None:
    """Place a counter. `tool` is its profile, or a kind to draw from. With a `call`, no rule is checked."""
    state, profile = ctx.state, action.tool
    drawn_kind = next((kind for kind in DRAWN if kind == action.tool), None)
    if drawn_kind and (left := draw_pool(state, drawn_kind)):
        profile = ctx.draw(left)
    if profile not in catalogue(state.homebrew).profiles:
        raise RefusedError(Why.NO_SUCH_COUNTER())
    if len(state.figures) >= MOST_COUNTERS:
        raise RefusedError(Why.MAP_FULL(count=MOST_COUNTERS))
    figure = new_figure(state, profile, spot_of(action))
    figure = structs.replace(figure, tag=free_tag(state, action) if action.numbers else None)
    with secret_unless(ctx, is_german(figure)):
        location, at_mm = located(ctx, figure.at_mm, figure)
        checked = state.stage == "play" and not action.call
        if checked and (reasons := _why_not_now(state, figure) or objections(state, figure, location)):
            raise RefusedError(*reasons)
        stacks.put_down(state, [figure], at_mm)
        amend(state, placed=(*state.rules.placed, figure.name) if checked else state.rules.placed)
        if checked and is_in(state, "operations"):  # a Leader arrives before the Germans operate
            amend(state, able=(*state.rules.able, figure.name))
        authority = _authority(state, action)
        ctx.emit(Told.PLACED(figure=figure.name, place=location.name, authority=authority))
        if not is_german(figure):
            tell_germans(ctx, Told.PLACED_FACE_DOWN(place=location.name, authority=authority))
        if checked and is_in(state, "recruitment") and location.is_area and enemies_in(state, location.name, False):
            results.search_on_entry(ctx, [figure], location.name)


def _authority(state: GameState, action: Action) -> Event | None:
    """Say on whose word a counter is placed, unless it is by a rule that we have."""
    if action.call:
        return Told.BY_CALL()
    by_rule = is_in(state, "set-up") or is_in(state, "placement") or state.stage == "setup"
    return None if by_rule else Told.BY_RESULT()


def may_be_replaced(state: GameState, stack: Sequence[Figure]) -> bool:
    """Return whether the stack was placed in this step, and so may still be put somewhere else for free."""
    if is_in(state, "set-up"):
        return all(figure.side == phasing(state) for figure in stack)
    if is_in(state, "operations"):  # what has just been placed goes with its stack, so only Gestapo lifted off it
        fresh = (f for f in stack if f.name in state.rules.placed and f.name not in state.rules.escorts)
        return len(of_kind(state, fresh, "gestapo")) == len(stack)
    return stack[-1].name in state.rules.placed and not is_in(state, "recruitment")


def replace(ctx: GameContext, stack: Sequence[Figure], location: Location, at_mm: Point) -> None:
    state = ctx.state
    going = stack if is_in(state, "set-up") else [figure for figure in stack if figure.name in state.rules.placed]
    for figure in going if not is_in(state, "set-up") else ():  # the set-up is checked as a whole
        if reasons := objections(state, figure, location):
            raise RefusedError(*reasons, overrulable=True)
    stacks.put_down(state, going, at_mm)
    ctx.emit(Told.PLACED_INSTEAD(figure=going[-1].name, place=location.name))


def objections(state: GameState, figure: Figure, location: Location) -> list[Reason]:
    """Return every reason why a counter may not be placed in a location."""
    kind, name = kind_of(state, figure), location.name
    here = [other for other in counters_in(state, name) if other.name != figure.name]
    germans = enemies_in(state, name, False)
    rules = {
        Why.NEVER_IN_CITY(): kind in ("special-team", "spy") and location.kind in CITIES,
        Why.SECOND_SPY(place=name): kind == "spy" and of_kind(state, here, "spy"),
        Why.SUPPLY_MISPLACED(): kind == "supply" and not (location.is_area and of_kind(state, here, *RESISTANCE)),
        Why.FUGITIVE_MISPLACED(): kind == "fugitive" and location.kind not in ("area", *CITIES),
        Why.FUGITIVE_WITH_GERMANS(): kind == "fugitive" and germans,
        Why.DEPOT_MISPLACED(): kind == "depot" and (location.is_area or of_kind(state, here, "depot")),
        Why.GESTAPO_ALONE(): kind == "gestapo" and is_in(state, "operations") and not germans,
    }
    if is_in(state, "set-up"):
        teams = [
            f for f in of_kind(state, here, "team") if f.side == figure.side or book.TEAM_EACH not in state.switches
        ]
        rules |= {
            Why.TEAM_OUTSIDE_AREA(): kind == "team" and not location.is_area,
            Why.SECOND_TEAM(place=name): kind == "team" and teams,
            Why.LEADER_ALONE(): kind == "leader" and figure.side not in (f.side for f in teams),
        }
    return [reason for reason, is_broken in rules.items() if is_broken]


def faults(state: GameState) -> list[Reason]:
    """Return what keeps this step from ending."""
    if is_in(state, "placement"):
        return _track_faults(state)
    if not is_in(state, "set-up"):
        return []
    side, known = phasing(state), catalogue(state.homebrew).profiles
    own = [figure for figure in state.figures.values() if figure.side == side]
    found = [] if own else [Why.NOTHING_PLACED(side=SIDES[side])]
    for figure in own:
        location = location_of(state, figure)
        found += objections(state, figure, location) if location else [Why.COUNTER_OFF_MAP(figure=figure.name)]
        if figure.profile not in on_offer(state):
            found.append(Why.ARRIVES_LATER(figure=figure.name))
    if side == GERMAN:
        due = {name: in_pool(state, name) for name in on_offer(state)}
        found += [Why.SET_UP_SHORT(count=left, profile=name) for name, left in due.items() if left]
    else:
        have = Counter(known[figure.profile].kind for figure in own)
        teams, leaders = have["team"], have["leader"]
        if own and (teams, leaders) != (book.STARTING_TEAMS, 1):
            found.append(Why.WRONG_FORCE(side=SIDES[side], needed=book.STARTING_TEAMS, teams=teams, leaders=leaders))
        found += [Why.ALLIED_AT_START(figure=f.name) for f in state.figures.values() if f.side == book.ALLIED]
    return list(dict.fromkeys(found + stacks.overstacks(state, german=side == GERMAN)))


def placed_of(state: GameState, kind: CounterKind) -> int:
    return len(of_kind(state, (state.figures[name] for name in state.rules.placed if name in state.figures), kind))


def span(state: GameState, kind: CounterKind) -> tuple[int | None, int | None]:
    """Return the fewest and the most of a kind to place this turn. The fewest drops to what the pool had."""
    limits, left = catalogue(state.homebrew).limits(state.turn), draw_pool(state, kind)
    low, high = limits.of(kind)
    return low if low is None or left is None else min(low, len(left) + placed_of(state, kind)), high


def enter_track(ctx: GameContext, _: Action) -> None:
    state = ctx.state
    if not is_in(state, "placement"):
        raise RefusedError(Why.NOT_TIME_FOR_TRACK())
    questions = {}
    for kind in PLACED_BY_TRACK:
        stem = kind.replace("-", "_")  # of its fields in `Limits`
        questions[f"{stem}_min"] = Told.ASK_TRACK_LEAST(turn=state.turn, kind=kind_name(kind))
        questions[f"{stem}_max"] = Told.ASK_TRACK_MOST(turn=state.turn, kind=kind_name(kind))
    questions["total"] = Told.ASK_TRACK_TOTAL(turn=state.turn)
    for key, question in questions.items():
        learn(state, "turns", str(state.turn), key, ctx.enter(question, 0, 24, default=1))


def _why_not_now(state: GameState, figure: Figure) -> list[Reason]:
    if figure.profile not in on_offer(state):
        return [Why.NOT_PLACED_NOW(profile=figure.profile)]
    if in_pool(state, figure.profile) == 0:
        return [Why.POOL_EMPTY(profile=figure.profile)]
    if is_in(state, "placement"):
        kind, total = kind_of(state, figure), catalogue(state.homebrew).limits(state.turn).total
        if kind and (most := span(state, kind)[1]) is not None and placed_of(state, kind) >= most:
            return [Why.TRACK_LIMIT(count=most)]
        if total is not None and sum(placed_of(state, each) for each in PLACED_BY_TRACK) >= total:
            return [Why.TRACK_TOTAL(count=total)]
    return []


def _track_faults(state: GameState) -> list[Reason]:
    short = {kind: (span(state, kind)[0] or 0) - placed_of(state, kind) for kind in PLACED_BY_TRACK}
    return [Why.TRACK_SHORT(count=more, kind=kind_name(kind)) for kind, more in short.items() if more > 0]
