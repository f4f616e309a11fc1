"""Bringing counters on: the set-up, Allied placement, arrivals and recruits."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.kit.placement import free_tag, spot_of
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Figure, amend
from engine.core.words import counted
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import CITIES, Location
from engine.games.twilight_war.data.book import GERMAN, PLACED_BY_TRACK, RESISTANCE, RESISTANCE_COMBAT, SIDES, catalogue
from engine.games.twilight_war.rules import results, stacks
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
    secret_unless,
    tell_germans,
)
from engine.geometry.plane import Point

DRAWN = ("fugitive", "leader")  # at random
MOST_COUNTERS = 500


def on_offer(state: GameState) -> list[str]:
    """The profiles that this step brings on."""
    side = phasing(state)

    def is_due(profile: book.Profile) -> bool:
        if is_in(state, "set-up"):
            return not profile.arrives_later and profile.kind != "formation"
        if is_in(state, "operations-german"):
            return profile.arrives_later or profile.kind == "gestapo"
        return is_in(state, "placement") or (is_in(state, "recruitment") and profile.kind in RESISTANCE_COMBAT)

    known = catalogue(state.homebrew).profiles
    return [name for name, profile in known.items() if profile.side == side and profile.count != 0 and is_due(profile)]


def cup(state: GameState, kind: str) -> list[str] | None:
    """The counters of a kind that are off the map, if their number is known."""
    known = catalogue(state.homebrew).profiles
    pools = {name: in_pool(state, name) for name in on_offer(state) if known[name].kind == kind}
    return None if None in pools.values() else [name for name, left in pools.items() for _ in range(left or 0)]


def add(ctx: GameContext, action: Action) -> None:
    """`tool` is a profile, or a kind to draw from. With a `call`, no rule is checked."""
    state, profile = ctx.state, action.tool
    if profile in DRAWN and (left := cup(state, profile)):
        profile = ctx.draw(left)
    if profile not in catalogue(state.homebrew).profiles:
        raise RefusedError("There is no such counter to place.")
    if len(state.figures) >= MOST_COUNTERS:
        raise RefusedError(f"The map holds at most {MOST_COUNTERS} counters.")
    figure = new_figure(state, profile, spot_of(action))
    figure = structs.replace(figure, tag=free_tag(state, action) if action.numbers else None)
    with secret_unless(ctx, is_german(figure)):
        location, at_mm = located(ctx, figure.at_mm, figure)
        checked = state.stage == "play" and not action.call
        if checked and (reasons := _not_now(state, figure) or objections(state, figure, location)):
            raise RefusedError(*reasons)
        stacks.put_down(state, [figure], at_mm)
        amend(state, placed=(*state.rules.placed, figure.name) if checked else state.rules.placed)
        if checked and is_in(state, "operations"):  # a Leader arrives before the Germans operate
            amend(state, able=(*state.rules.able, figure.name))
        by_rule = is_in(state, "set-up") or is_in(state, "placement") or state.stage == "setup"
        note = "" if by_rule and not action.call else " Players' call." if action.call else " Players' result."
        ctx.say(f"{figure.name} is placed in {location.name}.{note}")
        if not is_german(figure):
            tell_germans(ctx, f"A counter is placed face down in {location.name}.{note}")
        if checked and is_in(state, "recruitment") and location.is_area and enemies_in(state, location.name, False):
            results.search_on_entry(ctx, [figure], location.name)


def may_be_replaced(state: GameState, stack: Sequence[Figure]) -> bool:
    """Until the step ends, a counter that it placed may be put somewhere else."""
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
    ctx.say(f"{going[-1].name} is placed in {location.name} instead.")


def objections(state: GameState, figure: Figure, location: Location) -> list[str]:
    """Why it may not be placed there."""
    kind, name = kind_of(state, figure), location.name
    here = [other for other in counters_in(state, name) if other.name != figure.name]
    germans = enemies_in(state, name, False)
    rules = {
        "A special team or spy is never placed in a City.": kind in ("special-team", "spy") and location.kind in CITIES,
        f"{name} has a spy already.": kind == "spy" and of_kind(state, here, "spy"),
        "A supply goes in an Area that holds Resistance units.": kind == "supply"
        and not (location.is_area and of_kind(state, here, *RESISTANCE)),
        "A fugitive goes in a City, or in an Area that is no Invasion Area.": kind == "fugitive"
        and location.kind not in ("area", *CITIES),
        "A fugitive is never placed with Germans.": kind == "fugitive" and germans,
        "A depot goes in a City or Junction of its own.": kind == "depot"
        and (location.is_area or of_kind(state, here, "depot")),
        "Gestapo are placed with a stack.": kind == "gestapo" and is_in(state, "operations") and not germans,
    }
    if is_in(state, "set-up"):
        teams = [
            f for f in of_kind(state, here, "team") if f.side == figure.side or book.TEAM_EACH not in state.switches
        ]
        rules |= {
            "A team starts in an Area.": kind == "team" and not location.is_area,
            f"Only one team starts in {name}.": kind == "team" and teams,
            "The Leader starts with one of its teams.": kind == "leader" and figure.side not in (f.side for f in teams),
        }
    return [text for text, is_broken in rules.items() if is_broken]


def faults(state: GameState) -> list[str]:
    """What keeps this step from ending."""
    if is_in(state, "placement"):
        return _track_faults(state)
    if not is_in(state, "set-up"):
        return []
    side, known = phasing(state), catalogue(state.homebrew).profiles
    own = [figure for figure in state.figures.values() if figure.side == side]
    found = [] if own else [f"The {SIDES[side]} have placed nothing."]
    for figure in own:
        location = location_of(state, figure)
        found += objections(state, figure, location) if location else [f"{figure.name} is off the map."]
        found += [f"{figure.name} stays off at the start."] * (figure.profile not in on_offer(state))
    if side == GERMAN:
        due = {name: in_pool(state, name) for name in on_offer(state)}
        found += [f"Still to place: {left} of {name}." for name, left in due.items() if left]
    else:
        have = Counter(known[figure.profile].kind for figure in own)
        if own and (have["team"], have["leader"]) != (book.STARTING_TEAMS, 1):
            placed = f"{counted(have['team'], 'team')} and {counted(have['leader'], 'Leader')}"
            found.append(f"The {SIDES[side]} start with {book.STARTING_TEAMS} teams and 1 Leader, and have {placed}.")
        found += [
            f"{f.name}: no Allied unit starts on the map." for f in state.figures.values() if f.side == book.ALLIED
        ]
    return list(dict.fromkeys(found + stacks.overstacks(state, german=side == GERMAN)))


def placed_of(state: GameState, kind: str) -> int:
    return len(of_kind(state, (state.figures[name] for name in state.rules.placed if name in state.figures), kind))


def span(state: GameState, kind: str) -> tuple[int | None, int | None]:
    """The fewest and the most of a kind for this turn. The fewest drops to what the pool had."""
    limits, left = catalogue(state.homebrew).limits(state.turn), cup(state, kind)
    low, high = (getattr(limits, f"{kind.replace('-', '_')}_{end}") for end in ("min", "max"))
    return low if low is None or left is None else min(low, len(left) + placed_of(state, kind)), high


def enter_track(ctx: GameContext, _: Action) -> None:
    state = ctx.state
    if not is_in(state, "placement"):
        raise RefusedError("The Turn Track is entered in phase 1.")
    questions = {
        f"{kind.replace('-', '_')}_{end}": f"{kind.replace('-', ' ')} counters, at {word}"
        for kind in PLACED_BY_TRACK
        for end, word in (("min", "least"), ("max", "most"))
    }
    for key, question in (questions | {"total": "counters in all, at most"}).items():
        number = ctx.enter(f"Turn {state.turn} on your Turn Track: {question}?", 0, 24, default=1)
        learn(state, "turns", str(state.turn), key, number)


def _not_now(state: GameState, figure: Figure) -> list[str]:
    if figure.profile not in on_offer(state):
        return [f"{figure.profile} is not placed in this phase. The menu can bring one on, as the players' call."]
    if in_pool(state, figure.profile) == 0:
        return [f"Every {figure.profile} of the set is in play."]
    if is_in(state, "placement"):
        kind, total = kind_of(state, figure), catalogue(state.homebrew).limits(state.turn).total
        if (most := span(state, kind)[1]) is not None and placed_of(state, kind) >= most:
            return [f"The Turn Track allows {most} of these this turn."]
        if total is not None and sum(placed_of(state, each) for each in PLACED_BY_TRACK) >= total:
            return [f"The Turn Track allows {total} counters in all this turn."]
    return []


def _track_faults(state: GameState) -> list[str]:
    short = {kind: (span(state, kind)[0] or 0) - placed_of(state, kind) for kind in PLACED_BY_TRACK}
    return [f"Still to place: {more} {kind.replace('-', ' ')}." for kind, more in short.items() if more > 0]
