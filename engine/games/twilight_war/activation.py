"""Who may act in an operations phase, and who may be carried along."""

from collections.abc import Sequence

from engine.core.state import Figure, Option, amend
from engine.core.words import listed
from engine.games.twilight_war import book, sheet
from engine.games.twilight_war.book import ALLIED, GERMAN, RESISTANCE_COMBAT, RIDERS, SIDES
from engine.games.twilight_war.sheet import DISRUPTED, Go, World, kind_of, of_kind, phasing


def activators(state: World, figure: Figure) -> list[Figure]:
    here = sheet.counters_in(state, sheet.where(state, figure))
    leaders = [f for f in of_kind(state, here, "leader") if f.side == figure.side == phasing(state)]
    return leaders + of_kind(state, here, "special-team")


def able_at_start(state: World) -> tuple[str, ...]:
    side = phasing(state)

    def is_able(figure: Figure) -> bool:
        if kind_of(state, figure) in RESISTANCE_COMBAT:
            return side in (figure.side, ALLIED) and bool(activators(state, figure))
        return figure.side == side and kind_of(state, figure) not in (*RIDERS, "fort")

    return tuple(name for name, figure in state.figures.items() if is_able(figure) and name not in state.rules.led)


def hindrance(state: World, figure: Figure) -> str:
    """Why it cannot spend Operation Points now, or nothing."""
    rules, kind, side = state.rules, kind_of(state, figure), phasing(state)
    may_be_led = side == ALLIED and kind in RESISTANCE_COMBAT
    if kind in (*RIDERS, "fort"):
        return "a fort never moves" if kind == "fort" else "it has no OP, and only rides with a unit"
    if not sheet.is_in(state, "operations") or (figure.side != side and not may_be_led):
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
    left = sheet.quarters_left(state, figure)
    return "it has no OP left" if left is not None and left <= 0 else ""


def actors(state: World, stack: Sequence[Figure]) -> tuple[list[Figure], dict[str, str]]:
    """The units of a stack that may act, and why each other may not."""
    units = [figure for figure in stack if kind_of(state, figure) not in RIDERS]
    stuck = {figure.name: why for figure in units if (why := hindrance(state, figure))}
    free = [figure for figure in units if figure.name not in stuck]
    if phasing(state) == ALLIED and not of_kind(state, free, "special-team"):
        return [], stuck | {figure.name: "in this phase it acts only with a special team" for figure in free}
    return free, stuck


def paying(play: Go, stack: Sequence[Figure], quarters: int) -> tuple[list[Figure], dict[str, str]]:
    """The `actors` that can each pay in full. Unknown allowances, and consent, are asked for."""
    state = play.state
    units, stuck = actors(state, stack)
    for unit in units:
        if sheet.quarters_left(state, unit) is None:
            sheet.ask_for(play, unit, "allowance")
        if (left := sheet.quarters_left(state, unit) or 0) < quarters:
            stuck[unit.name] = f"that takes {sheet.points(quarters)}, and it has {sheet.points(left)} left"
    units, leaderless = actors(state, [unit for unit in units if unit.name not in stuck])
    for side in (book.FFI, book.FTP) if phasing(state) == ALLIED else ():
        names = [unit.name for unit in units if unit.side == side]
        if not _consents(play, side, names, "May the special team lead {}? That is all their acting for this turn."):
            stuck |= dict.fromkeys(names, f"the {SIDES[side]} said no")
    return [unit for unit in units if unit.name not in stuck], stuck | leaderless


def spend(play: Go, units: Sequence[Figure], quarters: int) -> None:
    """They are now the stack that acts, so any other has finished."""
    state, rules, names = play.state, play.state.rules, tuple(unit.name for unit in units)
    teams = of_kind(state, units, *RESISTANCE_COMBAT)
    if hidden := [team for team in teams if team.name not in rules.shown]:
        by = next((f"{shown.profile} is" for shown in activators(state, hidden[0])), "Their activator was")
        sheet.announce(play, f"{by} shown in {sheet.where(state, hidden[0])}, then turned down again.")
        here = [figure.name for figure in sheet.counters_in(state, sheet.where(state, hidden[0]))]
        amend(state, shown=tuple(dict.fromkeys((*rules.shown, *here))))
    led = (team.name for team in teams if phasing(state) == ALLIED and team.name not in rules.led)
    spent = rules.spent | {name: rules.spent.get(name, 0) + quarters for name in names}
    amend(state, spent=spent, active=names, led=(*rules.led, *led), trip=None, starred="")


def left_behind(play: Go, rider: Figure, units: Sequence[Figure], to: str) -> str:
    """Why these units cannot take it along, or nothing."""
    state, kind, side = play.state, kind_of(play.state, rider), phasing(play.state)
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
    if of_kind(state, sheet.counters_in(state, to), "spy"):
        return f"{to} has a spy already"
    is_own = sheet.seat_of(state, side) == ALLIED
    agreed = is_own or _consents(play, ALLIED, [rider.name], f"May the {SIDES[side]} take {{}} along?")
    return "" if agreed else "the Allies said no"


def _consents(play: Go, side: str, names: Sequence[str], question: str) -> bool:
    state = play.state
    if not (new := [name for name in names if name not in state.rules.agreed]):
        return True
    options = (Option("Yes"), Option("No"))
    if play.choose(question.format(listed(new)), options, seat=sheet.seat_of(state, side), figure=new[0]):
        return False
    amend(state, agreed=(*state.rules.agreed, *new))
    return True
