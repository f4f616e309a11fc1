"""Who may act in an operations phase, and who may be carried along."""

from collections.abc import Sequence

from engine.core.state import Figure, Option, amend
from engine.core.words import listed
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import ALLIED, GERMAN, RESISTANCE_COMBAT, RIDERS, SIDES
from engine.games.twilight_war.state import (
    DISRUPTED,
    GameContext,
    GameState,
    announce,
    ask_for,
    counters_in,
    is_in,
    kind_of,
    of_kind,
    phasing,
    points,
    quarters_left,
    seat_of,
    where,
)


def activators(state: GameState, figure: Figure) -> list[Figure]:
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


def hindrance(state: GameState, figure: Figure) -> str:
    """Why it cannot spend Operation Points now, or nothing."""
    rules, kind, side = state.rules, kind_of(state, figure), phasing(state)
    may_be_led = side == ALLIED and kind in RESISTANCE_COMBAT
    if kind in (*RIDERS, "fort"):
        return "a fort never moves" if kind == "fort" else "it has no OP, and only rides with a unit"
    if not is_in(state, "operations") or (figure.side != side and not may_be_led):
        return "this is not its operations phase"
    if figure.count(DISRUPTED):
        return "it is disrupted"
    if figure.name not in rules.able:
        if figure.name in rules.led:
            return "a special team has led it this turn"
        needed = "a special team" if may_be_led else "a Leader of its faction or a special team"
        return f"it did not begin the phase with {needed}" if kind in RESISTANCE_COMBAT else "it came after the start"
    if figure.name in rules.spent and figure.name not in rules.active:
        return "it finished when another unit began"
    left = quarters_left(state, figure)
    return "it has no OP left" if left is not None and left <= 0 else ""


def actors(state: GameState, stack: Sequence[Figure]) -> tuple[list[Figure], dict[str, str]]:
    """The units of a stack that may act, and why each other may not."""
    units = [figure for figure in stack if kind_of(state, figure) not in RIDERS]
    stuck = {figure.name: why for figure in units if (why := hindrance(state, figure))}
    free = [figure for figure in units if figure.name not in stuck]
    if phasing(state) == ALLIED and not of_kind(state, free, "special-team"):
        return [], stuck | {figure.name: "in this phase it acts only with a special team" for figure in free}
    return free, stuck


def paying(ctx: GameContext, stack: Sequence[Figure], quarters: int) -> tuple[list[Figure], dict[str, str]]:
    """The `actors` that can each pay in full. Unknown allowances, and consent, are asked for."""
    state = ctx.state
    units, stuck = actors(state, stack)
    for unit in units:
        if quarters_left(state, unit) is None:
            ask_for(ctx, unit, "allowance")
        if (left := quarters_left(state, unit) or 0) < quarters:
            stuck[unit.name] = f"that takes {points(quarters)}, and it has {points(left)} left"
    units, leaderless = actors(state, [unit for unit in units if unit.name not in stuck])
    for side in (book.FFI, book.FTP) if phasing(state) == ALLIED else ():
        names = [unit.name for unit in units if unit.side == side]
        if not _consents(ctx, side, names, "May the special team lead {}? That is all their acting for this turn."):
            stuck |= dict.fromkeys(names, f"the {SIDES[side]} said no")
    return [unit for unit in units if unit.name not in stuck], stuck | leaderless


def spend(ctx: GameContext, units: Sequence[Figure], quarters: int) -> None:
    """They are now the stack that acts, so any other has finished."""
    state, rules, names = ctx.state, ctx.state.rules, tuple(unit.name for unit in units)
    teams = of_kind(state, units, *RESISTANCE_COMBAT)
    if hidden := [team for team in teams if team.name not in rules.shown]:
        by = next((f"{shown.profile} is" for shown in activators(state, hidden[0])), "Their activator was")
        announce(ctx, f"{by} shown in {where(state, hidden[0])}, then turned down again.")
        here = [figure.name for figure in counters_in(state, where(state, hidden[0]))]
        amend(state, shown=tuple(dict.fromkeys((*rules.shown, *here))))
    led = (team.name for team in teams if phasing(state) == ALLIED and team.name not in rules.led)
    spent = rules.spent | {name: rules.spent.get(name, 0) + quarters for name in names}
    amend(state, spent=spent, active=names, led=(*rules.led, *led), trip=None, starred="")


def left_behind(ctx: GameContext, rider: Figure, units: Sequence[Figure], to: str) -> str:
    """Why these units cannot take it along, or nothing."""
    state, kind, side = ctx.state, kind_of(ctx.state, rider), phasing(ctx.state)
    fighters = of_kind(state, units, *RESISTANCE_COMBAT)
    if kind == "gestapo":
        escorts = state.rules.escorts.get(rider.name) or tuple(unit.name for unit in units)
        amend(state, escorts={**state.rules.escorts, rider.name: escorts})
        return "" if any(unit.name in escorts for unit in units) else "it rides with one stack for the whole phase"
    if kind == "fugitive":
        if side in (ALLIED, GERMAN):
            return "only the FFI and FTP move fugitives"
        return "" if fighters or book.COMBAT_ESCORT not in state.switches else "it needs a combat unit as its escort"
    if kind != "spy":
        return ""
    if not fighters:
        return "a spy moves only with a Resistance combat unit"
    if of_kind(state, counters_in(state, to), "spy"):
        return f"{to} has a spy already"
    is_own = seat_of(state, side) == ALLIED
    agreed = is_own or _consents(ctx, ALLIED, [rider.name], f"May the {SIDES[side]} take {{}} along?")
    return "" if agreed else "the Allies said no"


def _consents(ctx: GameContext, side: str, names: Sequence[str], question: str) -> bool:
    state = ctx.state
    if not (new := [name for name in names if name not in state.rules.agreed]):
        return True
    options = (Option("Yes"), Option("No"))
    if ctx.choose(question.format(listed(new)), options, seat=seat_of(state, side), figure=new[0]):
        return False
    amend(state, agreed=(*state.rules.agreed, *new))
    return True
