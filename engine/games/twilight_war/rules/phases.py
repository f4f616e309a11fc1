"""The walk through the set-up and the nine phases."""

from engine.core.action import Action, RefusedError
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Option, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import CITIES
from engine.games.twilight_war.data.book import ALLIED, GERMAN, catalogue
from engine.games.twilight_war.rules import activation, placement, results, stacks, tiles
from engine.games.twilight_war.state import (
    DISRUPTED,
    STEPS,
    GameContext,
    GameState,
    Rules,
    announce,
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
    secret_unless,
)

NO_MAP = "This game needs a map. Trace its Areas, Cities and rails in the guide's Terrain step, or pick our scenario."


def begin(ctx: GameContext) -> None:
    if not any(location.is_area for location in atlas(ctx.state).locations.values()):
        raise RefusedError(NO_MAP)
    ctx.state.turn = 1


def set_players(ctx: GameContext, action: Action) -> None:
    if not is_in(ctx.state, "plan") or action.numbers not in ((2,), (3,), (4,)):
        raise RefusedError("Two to four players are seated before the Invasion tile is picked.")
    amend(ctx.state, players=action.numbers[0])
    announce(ctx, f"{action.numbers[0]} players.")


def pick_invasion(ctx: GameContext, action: Action) -> None:
    tiles.pick_invasion(ctx, action)
    _go_on(ctx)


def end(ctx: GameContext, action: Action) -> None:
    """With a `call`, it ends whatever is wrong."""
    state = ctx.state
    if is_in(state, "plan"):
        raise RefusedError("The Allies pick their Invasion tile first.")
    if faults := placement.faults(state):
        if not action.call:
            raise RefusedError(*faults)
        ctx.say(f"Players' call, in spite of this: {' '.join(faults)}")
    ctx.say(f"The {book.SIDES[phasing(state)]} have finished.")  # the Germans miss this, so cannot undo it
    if is_in(state, "operations"):
        _thin_out(ctx)
    if is_in(state, "operations-german") and not state.rules.landed:
        for figure in [figure for figure in state.figures.values() if figure.count(DISRUPTED)]:
            state.put(figure.adding(DISRUPTED, -1))
            with secret_unless(ctx, is_german(figure)):
                ctx.say(f"{figure.name} recovers.", loud=True)
    _go_on(ctx)


def _go_on(ctx: GameContext) -> None:
    state, order = ctx.state, list(STEPS)
    following = order.index(state.rules.step) + 1
    if following == len(order):
        if state.rules.landed:
            return _report(ctx)
        state.turn, following = state.turn + 1, order.index("placement")
        amend(state, led=())
    fresh = Rules(state.rules.plan, 0)
    passing = ("placed", "drawn", "able", "spent", "active", "agreed", "shown", "escorts", "trip", "starred", "staying")
    amend(state, step=order[following], **{field: getattr(fresh, field) for field in passing})
    if _needs_nobody(state):
        return _go_on(ctx)
    step = STEPS[state.rules.step]
    announce(ctx, f"Phase {step.phase}: {step.title}." if step.phase else f"Set up the {step.title}.", loud=True)
    if is_in(state, "operations"):
        amend(state, able=activation.able_at_start(state))
        _land(ctx)
    elif is_in(state, "espionage"):
        _spy(ctx)
        _go_on(ctx)
    elif is_in(state, "interrogation") and not state.rules.captured:
        announce(ctx, "Nobody has been captured.")
        _go_on(ctx)
    return None


def _needs_nobody(state: GameState) -> bool:
    """A side that is already set up, or the tiles of a faction that has no player of its own."""
    if is_in(state, "set-up"):
        return not placement.faults(state)
    return is_in(state, "tiles") and seat_of(state, phasing(state)) != phasing(state)


def _thin_out(ctx: GameContext) -> None:
    """The phasing player takes off their own units until each stack is legal. Another's excess is only pointed out."""
    state, side = ctx.state, phasing(ctx.state)
    for name in atlas(state).locations:
        while (found := stacks.excess(state, name, german=side == GERMAN))[0]:
            fault, own = found[0], [figure for figure in found[1] if figure.side == side]
            if not own:
                ctx.say(f"{fault} The owner removes the excess at the end of their own phase.", loud=True)
                break
            options, seat = [Option(figure.name) for figure in own], seat_of(state, side)
            gone = own[ctx.choose(f"{fault} Which goes?", options, seat=seat, figure=own[0].name)]
            del state.figures[gone.name]
            ctx.say(f"{name} is overstacked. Take {gone.name} off.", loud=True)


def _spy(ctx: GameContext) -> None:
    """Where the spies are is a secret, and so is a roll that fails."""
    state = ctx.state
    for spy in of_kind(state, list(state.figures.values()), "spy"):
        city = location_of(state, spy)
        if not city or city.kind not in CITIES:
            continue
        with ctx.hiding(GERMAN):
            if ctx.roll(book.ESPIONAGE, f"{spy.name} in {city.name}", needs=book.SPY_NEEDS)[0] < book.SPY_NEEDS:
                continue
        value = catalogue(state.homebrew).places.get(city.name, book.Place()).value
        if value is None:
            value = ctx.enter(f"Enter the espionage value of {city.name}.", 0, 24, seat=ALLIED, default=1)
            learn(state, "places", city.name, "value", value)
        del state.figures[spy.name]
        score(ctx, book.ESPIONAGE, value)
        gain = f"Espionage +{value} ({origin(state, 'places', city.name, 'value')})"
        announce(ctx, f"A spy succeeds in {city.name}: {gain}. Show it, and take it off.", loud=True)


def _land(ctx: GameContext) -> None:
    state, invasion = ctx.state, ctx.state.rules.invasion
    if phasing(state) != ALLIED or invasion is None or state.turn < invasion.turn:
        return
    amend(state, landed=True)
    here = [figure for figure in counters_in(state, invasion.area) if is_german(figure)]
    held, forts = (results.total(state, of_kind(state, here, kind), "strength") for kind in ("combat", "fort"))
    announce(ctx, f"The Invasion lands: {tiles.told(invasion)}. This turn is the last.", loud=True)
    announce(ctx, f"Germans there: strength {held}, and forts {forts}. The players resolve it.")


def _report(ctx: GameContext) -> None:
    scores, invasion = ctx.state.rules.scores, ctx.state.rules.invasion
    assert invasion
    espionage = scores.get(book.ESPIONAGE, 0)
    met = "met" if espionage >= invasion.espionage else "not met"
    factions = ", ".join(f"{book.SIDES[side]} {scores.get(side, 0)}" for side in (book.FFI, book.FTP))
    tally = f"Espionage {espionage} of {invasion.espionage}: the target is {met}. Resistance Points: {factions}."
    with ctx.hiding():
        ctx.finish(None, f"The last turn is over. {tally} Your rulebook says who has won.")
