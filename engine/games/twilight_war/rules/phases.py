"""Step through the set-up and the nine phases of each turn."""

from engine.core.action import Action, RefusedError
from engine.core.events import texts
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Option, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import CITIES
from engine.games.twilight_war.data.book import ALLIED, GERMAN, catalogue
from engine.games.twilight_war.messages import Told, Why
from engine.games.twilight_war.rules import activation, placement, results, stacks, tiles
from engine.games.twilight_war.rules.announcing import announce, secret_unless
from engine.games.twilight_war.state import (
    DISRUPTED,
    STEPS,
    GameContext,
    GameState,
    atlas,
    counters_in,
    is_german,
    is_in,
    location_of,
    of_kind,
    origin,
    phasing,
    score,
    seat_of,
)


def begin(ctx: GameContext) -> None:
    if not any(location.is_area for location in atlas(ctx.state).locations.values()):
        raise RefusedError(Why.NO_MAP())
    ctx.state.turn = 1


def set_players(ctx: GameContext, action: Action) -> None:
    if not is_in(ctx.state, "plan") or action.numbers not in ((2,), (3,), (4,)):
        raise RefusedError(Why.BAD_SEATING())
    players = action.numbers[0]
    amend(ctx.state, players=players)
    announce(ctx, Told.PLAYERS_SEATED(count=players))


def pick_invasion(ctx: GameContext, action: Action) -> None:
    tiles.pick_invasion(ctx, action)
    _next_step(ctx)


def end(ctx: GameContext, action: Action) -> None:
    """End the step. With a `call`, end it in spite of any faults."""
    state = ctx.state
    if is_in(state, "plan"):
        raise RefusedError(Why.INVASION_FIRST())
    if faults := placement.faults(state):
        if not action.call:
            raise RefusedError(*faults)
        ctx.emit(Told.FAULTS_OVERRULED(faults=" ".join(texts(faults))))
    ctx.emit(Told.PHASE_ENDED(side=book.SIDES[phasing(state)]))  # the Germans miss this, so cannot undo it
    if is_in(state, "operations"):
        _remove_excess(ctx)
    if is_in(state, "operations-german") and not state.rules.landed:
        for figure in [figure for figure in state.figures.values() if figure.count(DISRUPTED)]:
            state.put(figure.adding(DISRUPTED, -1))
            with secret_unless(ctx, is_german(figure)):
                ctx.emit(Told.RECOVERED(figure=figure.name), loud=True)
    _next_step(ctx)


def _next_step(ctx: GameContext) -> None:
    state, order = ctx.state, list(STEPS)
    following = order.index(state.rules.step) + 1
    if following == len(order):
        if state.rules.landed:
            return _report(ctx)
        state.turn, following = state.turn + 1, order.index("placement")
        amend(state, led=())
    amend(state, step=order[following], placed=(), drawn=False, able=(), spent={}, active=(), agreed=(), shown=())
    amend(state, escorts={}, trip=None, starred="", staying=())
    if _is_skipped(state):
        return _next_step(ctx)
    step = STEPS[state.rules.step]
    begun = Told.PHASE_BEGUN(phase=step.phase, title=step.title) if step.phase else Told.SET_UP_BEGUN(title=step.title)
    announce(ctx, begun, loud=True)
    if is_in(state, "operations"):
        amend(state, able=activation.able_at_start(state))
        _land(ctx)
    elif is_in(state, "espionage"):
        _roll_espionage(ctx)
        _next_step(ctx)
    elif is_in(state, "interrogation") and not state.rules.captured:
        announce(ctx, Told.NO_CAPTIVES())
        _next_step(ctx)
    return None


def _is_skipped(state: GameState) -> bool:
    """Return whether to skip the step: a finished set-up, or the tiles of a faction with no player of its own."""
    if is_in(state, "set-up"):
        return not placement.faults(state)
    return is_in(state, "tiles") and seat_of(state, phasing(state)) != phasing(state)


def _remove_excess(ctx: GameContext) -> None:
    """Have the phasing player remove their units until each stack is legal. Another's excess is only pointed out."""
    state, side = ctx.state, phasing(ctx.state)
    for name in atlas(state).locations:
        while (found := stacks.excess(state, name, german=side == GERMAN))[0]:
            fault, own = found[0], [figure for figure in found[1] if figure.side == side]
            if not own:
                ctx.emit(Told.EXCESS_LEFT(fault=fault), loud=True)
                break
            options, seat = [Option(figure.name) for figure in own], seat_of(state, side)
            gone = own[ctx.choose(Told.ASK_WHICH_GOES(fault=fault), options, seat=seat, figure=own[0].name)]
            del state.figures[gone.name]
            ctx.emit(Told.EXCESS_REMOVED(place=name, figure=gone.name), loud=True)


def _roll_espionage(ctx: GameContext) -> None:
    """Roll for each spy in a City. The Germans learn only of those that succeed."""
    state = ctx.state
    for spy in of_kind(state, list(state.figures.values()), "spy"):
        city = location_of(state, spy)
        if not city or city.kind not in CITIES:
            continue
        with ctx.hiding(GERMAN):
            label = Told.ESPIONAGE_ROLL(figure=spy.name, place=city.name)
            if ctx.roll(book.ESPIONAGE, label, needs=book.SPY_NEEDS, by=spy.name, seat=ALLIED)[0] < book.SPY_NEEDS:
                continue
        value = catalogue(state.homebrew).places.get(city.name, book.Place()).value
        if value is None:
            value = ctx.enter(Told.ASK_CITY_VALUE(place=city.name), 0, 24, seat=ALLIED, default=1)
            learn(state, "places", city.name, "value", value)
        del state.figures[spy.name]
        score(ctx, book.ESPIONAGE, value)
        whose = origin(state, "places", city.name, "value")
        announce(ctx, Told.SPY_SUCCEEDED(place=city.name, value=value, origin=whose), loud=True)


def _land(ctx: GameContext) -> None:
    state, invasion = ctx.state, ctx.state.rules.invasion
    if phasing(state) != ALLIED or invasion is None or state.turn < invasion.turn:
        return
    amend(state, landed=True)
    here = [figure for figure in counters_in(state, invasion.area) if is_german(figure)]
    units = results.total(state, of_kind(state, here, "combat"), "strength")
    forts = results.total(state, of_kind(state, here, "fort"), "strength")
    announce(ctx, Told.INVASION_LANDED(invasion=tiles.describe(invasion)), loud=True)
    announce(ctx, Told.INVASION_OPPOSED(units=units, forts=forts))


def _report(ctx: GameContext) -> None:
    scores, invasion = ctx.state.rules.scores, ctx.state.rules.invasion
    assert invasion
    espionage = scores.get(book.ESPIONAGE, 0)
    tally = Told.GAME_ENDED(
        espionage=espionage,
        target=invasion.espionage,
        is_met=espionage >= invasion.espionage,
        ffi=scores.get(book.FFI, 0),
        ftp=scores.get(book.FTP, 0),
    )
    with ctx.hiding():
        ctx.finish(None, tally)
