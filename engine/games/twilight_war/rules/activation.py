"""Who may act in an operations phase, and who may be carried along."""

from collections.abc import Callable, Mapping, Sequence

from engine.core.events import Event, Reason
from engine.core.messages import CoreEvent
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Figure, Option, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import ALLIED, GERMAN, RESISTANCE_COMBAT, RIDERS, SIDES
from engine.games.twilight_war.messages import Told, Why, points
from engine.games.twilight_war.rules.announcing import announce
from engine.games.twilight_war.state import (
    DISRUPTED,
    GameContext,
    GameState,
    counters_in,
    is_in,
    kind_of,
    of_kind,
    phasing,
    quarters_left,
    seat_of,
    where,
)


def activators(state: GameState, figure: Figure) -> list[Figure]:
    """Return the Leaders and special teams that can activate a Resistance unit where it stands."""
    here = counters_in(state, where(state, figure))
    leaders = [f for f in of_kind(state, here, "leader") if f.side == figure.side == phasing(state)]
    return leaders + of_kind(state, here, "special-team")


def able_at_start(state: GameState) -> tuple[str, ...]:
    side = phasing(state)

    def is_able(figure: Figure) -> bool:
        if kind_of(state, figure) in RESISTANCE_COMBAT:
            return side in (figure.side, ALLIED) and bool(activators(state, figure))
        return figure.side == side and kind_of(state, figure) not in (*RIDERS, "fort")

    return tuple(name for name, figure in state.figures.items() if is_able(figure) and name not in state.rules.led)


def why_cannot_act(state: GameState, figure: Figure) -> Reason | None:
    """Return why a counter cannot spend Operation Points now, if it cannot."""
    rules, kind, side = state.rules, kind_of(state, figure), phasing(state)
    may_be_led = side == ALLIED and kind in RESISTANCE_COMBAT
    if kind in (*RIDERS, "fort"):
        return Why.FORT() if kind == "fort" else Why.RIDER()
    if not is_in(state, "operations") or (figure.side != side and not may_be_led):
        return Why.NOT_ITS_PHASE()
    if figure.count(DISRUPTED):
        return Why.DISRUPTED()
    if figure.name not in rules.able:
        if figure.name in rules.led:
            return Why.ALREADY_LED()
        if kind not in RESISTANCE_COMBAT:
            return Why.CAME_LATE()
        return Why.BEGAN_WITHOUT_TEAM() if may_be_led else Why.BEGAN_WITHOUT_ACTIVATOR()
    if figure.name in rules.spent and figure.name not in rules.active:
        return Why.FINISHED()
    left = quarters_left(state, figure)
    return Why.NO_POINTS() if left is not None and left <= 0 else None


def refusals(stuck: Mapping[str, Reason | None]) -> list[Reason]:
    """Turn each counter's hindrance into a reason that names the counter."""
    return [Why.COUNTER_STUCK(figure=name, why=why) for name, why in stuck.items()]


def ask_for(ctx: GameContext, figure: Figure, stat: book.Stat) -> None:
    """Ask a counter's owner for one of its numbers, and keep it for all counters of that profile."""
    question = Told.ASK_NUMBER(profile=figure.profile, number=book.NUMBERS[stat])
    number = ctx.enter(question, 0, 24, seat=seat_of(ctx.state, figure.side), figure=figure.name, default=1)
    learn(ctx.state, "profiles", figure.profile, stat, number)


def free_units(state: GameState, stack: Sequence[Figure]) -> tuple[list[Figure], dict[str, Reason]]:
    """Return the units of a stack that may act, and why each of the others may not."""
    units = [figure for figure in stack if kind_of(state, figure) not in RIDERS]
    stuck = {figure.name: why for figure in units if (why := why_cannot_act(state, figure))}
    free = [figure for figure in units if figure.name not in stuck]
    if phasing(state) == ALLIED and not of_kind(state, free, "special-team"):
        return [], stuck | {figure.name: Why.NEEDS_SPECIAL_TEAM() for figure in free}
    return free, stuck


def units_that_can_pay(
    ctx: GameContext, stack: Sequence[Figure], quarters: int
) -> tuple[list[Figure], dict[str, Reason]]:
    """Return the units that may act and can pay, and why the others cannot. Ask for allowances and consent."""
    state = ctx.state
    units, stuck = free_units(state, stack)
    for unit in units:
        if quarters_left(state, unit) is None:
            ask_for(ctx, unit, "allowance")
        if (left := quarters_left(state, unit) or 0) < quarters:
            stuck[unit.name] = Why.TOO_FEW_POINTS(cost=points(quarters), left=points(left))
    units, leaderless = free_units(state, [unit for unit in units if unit.name not in stuck])
    for side in (book.FFI, book.FTP) if phasing(state) == ALLIED else ():
        names = [unit.name for unit in units if unit.side == side]
        if not _consents(ctx, side, names, lambda new: Told.ASK_TO_LEAD(figures=new)):
            stuck |= dict.fromkeys(names, Why.NO_CONSENT(side=SIDES[side]))
    return [unit for unit in units if unit.name not in stuck], stuck | leaderless


def spend(ctx: GameContext, units: Sequence[Figure], quarters: int) -> None:
    """Charge the units and make them the active stack, which finishes any other."""
    state, rules, names = ctx.state, ctx.state.rules, tuple(unit.name for unit in units)
    teams = of_kind(state, units, *RESISTANCE_COMBAT)
    if hidden := [team for team in teams if team.name not in rules.shown]:
        place = where(state, hidden[0])
        if present := activators(state, hidden[0]):
            announce(ctx, Told.ACTIVATOR_SHOWN(profile=present[0].profile, place=place))
        else:
            announce(ctx, Told.ACTIVATOR_WAS_SHOWN(place=place))
        here = [figure.name for figure in counters_in(state, place)]
        amend(state, shown=tuple(dict.fromkeys((*rules.shown, *here))))
    led = (team.name for team in teams if phasing(state) == ALLIED and team.name not in rules.led)
    spent = rules.spent | {name: rules.spent.get(name, 0) + quarters for name in names}
    amend(state, spent=spent, active=names, led=(*rules.led, *led), trip=None, starred="")


def why_left_behind(ctx: GameContext, rider: Figure, units: Sequence[Figure], to: str) -> Reason | None:
    """Return why these units cannot take a rider along, if they cannot."""
    state, kind, side = ctx.state, kind_of(ctx.state, rider), phasing(ctx.state)
    fighters = of_kind(state, units, *RESISTANCE_COMBAT)
    if kind == "gestapo":
        escorts = state.rules.escorts.get(rider.name) or tuple(unit.name for unit in units)
        amend(state, escorts={**state.rules.escorts, rider.name: escorts})
        return None if any(unit.name in escorts for unit in units) else Why.RIDES_WITH_ANOTHER()
    if kind == "fugitive":
        if side in (ALLIED, GERMAN):
            return Why.FUGITIVE_NEEDS_FACTION()
        return None if fighters or book.COMBAT_ESCORT not in state.switches else Why.FUGITIVE_NEEDS_ESCORT()
    if kind != "spy":
        return None
    if not fighters:
        return Why.SPY_NEEDS_ESCORT()
    if of_kind(state, counters_in(state, to), "spy"):
        return Why.SPY_THERE(place=to)
    is_own = seat_of(state, side) == ALLIED
    agreed = is_own or _consents(
        ctx, ALLIED, [rider.name], lambda new: Told.ASK_TO_CARRY(side=SIDES[side], figures=new)
    )
    return None if agreed else Why.NO_CONSENT(side=SIDES[ALLIED])


def _consents(ctx: GameContext, side: str, names: Sequence[str], question: Callable[[list[str]], Event]) -> bool:
    """Ask a side to lend those of the counters that it has not yet lent. `question` is given their names."""
    state = ctx.state
    if not (new := [name for name in names if name not in state.rules.agreed]):
        return True
    options = (Option.of(CoreEvent.YES()), Option.of(CoreEvent.NO()))
    if ctx.choose(question(new), options, seat=seat_of(state, side), figure=new[0]):
        return False
    amend(state, agreed=(*state.rules.agreed, *new))
    return True
