"""The walk through the set-up and the nine phases."""

from engine.core.action import Action, RefusedError
from engine.core.homebrew import learn
from engine.core.state import Option, amend
from engine.games.twilight_war import activation, book, placement, results, sheet, stacks, tiles
from engine.games.twilight_war.atlas import CITIES
from engine.games.twilight_war.book import ALLIED, GERMAN, catalogue
from engine.games.twilight_war.sheet import DISRUPTED, STEPS, Go, World, announce, is_in, of_kind, phasing

NO_MAP = "This game needs a map. Trace its Areas, Cities and rails in the guide's Terrain step, or pick our scenario."


def begin(play: Go) -> None:
    if not any(location.is_area for location in sheet.atlas(play.state).locations.values()):
        raise RefusedError(NO_MAP)
    play.state.turn = 1


def set_players(play: Go, action: Action) -> None:
    if not is_in(play.state, "plan") or action.numbers not in ((2,), (3,), (4,)):
        raise RefusedError("Two to four players are seated before the Invasion tile is picked.")
    amend(play.state, players=action.numbers[0])
    announce(play, f"{action.numbers[0]} players.")


def pick_invasion(play: Go, action: Action) -> None:
    tiles.pick_invasion(play, action)
    _go_on(play)


def end(play: Go, action: Action) -> None:
    """With a `call`, it ends whatever is wrong."""
    state = play.state
    if is_in(state, "plan"):
        raise RefusedError("The Allies pick their Invasion tile first.")
    if faults := placement.faults(state):
        if not action.call:
            raise RefusedError(*faults)
        play.say(f"Players' call, in spite of this: {' '.join(faults)}")
    play.say(f"The {book.SIDES[phasing(state)]} have finished.")  # the Germans miss this, so cannot undo it
    if is_in(state, "operations"):
        _thin_out(play)
    if is_in(state, "operations-german") and not state.rules.landed:
        for figure in [figure for figure in state.figures.values() if figure.count(DISRUPTED)]:
            state.put(figure.adding(DISRUPTED, -1))
            with sheet.secret_unless(play, sheet.is_german(figure)):
                play.say(f"{figure.name} recovers.", loud=True)
    _go_on(play)


def _go_on(play: Go) -> None:
    state, order = play.state, list(STEPS)
    following = order.index(state.rules.step) + 1
    if following == len(order):
        if state.rules.landed:
            return _report(play)
        state.turn, following = state.turn + 1, order.index("placement")
        amend(state, led=())
    fresh = sheet.Rules(state.rules.plan, 0)
    passing = ("placed", "drawn", "able", "spent", "active", "agreed", "shown", "escorts", "trip", "starred", "staying")
    amend(state, step=order[following], **{field: getattr(fresh, field) for field in passing})
    if _needs_nobody(state):
        return _go_on(play)
    step = STEPS[state.rules.step]
    announce(play, f"Phase {step.phase}: {step.title}." if step.phase else f"Set up the {step.title}.", loud=True)
    if is_in(state, "operations"):
        amend(state, able=activation.able_at_start(state))
        _land(play)
    elif is_in(state, "espionage"):
        _spy(play)
        _go_on(play)
    elif is_in(state, "interrogation") and not state.rules.captured:
        announce(play, "Nobody has been captured.")
        _go_on(play)
    return None


def _needs_nobody(state: World) -> bool:
    """A side that is already set up, or the tiles of a faction that has no player of its own."""
    if is_in(state, "set-up"):
        return not placement.faults(state)
    return is_in(state, "tiles") and sheet.seat_of(state, phasing(state)) != phasing(state)


def _thin_out(play: Go) -> None:
    """The phasing player takes off their own units until each stack is legal. Another's excess is only pointed out."""
    state, side = play.state, phasing(play.state)
    for name in sheet.atlas(state).locations:
        while (found := stacks.excess(state, name, german=side == GERMAN))[0]:
            fault, own = found[0], [figure for figure in found[1] if figure.side == side]
            if not own:
                play.say(f"{fault} The owner removes the excess at the end of their own phase.", loud=True)
                break
            options, seat = [Option(figure.name) for figure in own], sheet.seat_of(state, side)
            gone = own[play.choose(f"{fault} Which goes?", options, seat=seat, figure=own[0].name)]
            del state.figures[gone.name]
            play.say(f"{name} is overstacked. Take {gone.name} off.", loud=True)


def _spy(play: Go) -> None:
    """Where the spies are is a secret, and so is a roll that fails."""
    state = play.state
    for spy in of_kind(state, list(state.figures.values()), "spy"):
        city = sheet.location_of(state, spy)
        if not city or city.kind not in CITIES:
            continue
        with play.hiding(GERMAN):
            if play.roll(book.ESPIONAGE, f"{spy.name} in {city.name}", needs=book.SPY_NEEDS)[0] < book.SPY_NEEDS:
                continue
        value = catalogue(state.homebrew).places.get(city.name, book.Place()).value
        if value is None:
            value = play.enter(f"Enter the espionage value of {city.name}.", 0, 24, seat=ALLIED, default=1)
            learn(state, "places", city.name, "value", value)
        del state.figures[spy.name]
        sheet.score(play, book.ESPIONAGE, value)
        gain = f"Espionage +{value} ({sheet.origin(state, 'places', city.name, 'value')})"
        announce(play, f"A spy succeeds in {city.name}: {gain}. Show it, and take it off.", loud=True)


def _land(play: Go) -> None:
    state, invasion = play.state, play.state.rules.invasion
    if phasing(state) != ALLIED or invasion is None or state.turn < invasion.turn:
        return
    amend(state, landed=True)
    here = [figure for figure in sheet.counters_in(state, invasion.area) if sheet.is_german(figure)]
    held, forts = (results.total(state, of_kind(state, here, kind), "strength") for kind in ("combat", "fort"))
    announce(play, f"The Invasion lands: {tiles.told(invasion)}. This turn is the last.", loud=True)
    announce(play, f"Germans there: strength {held}, and forts {forts}. The players resolve it.")


def _report(play: Go) -> None:
    scores, invasion = play.state.rules.scores, play.state.rules.invasion
    assert invasion
    espionage = scores.get(book.ESPIONAGE, 0)
    met = "met" if espionage >= invasion.espionage else "not met"
    factions = ", ".join(f"{book.SIDES[side]} {scores.get(side, 0)}" for side in (book.FFI, book.FTP))
    tally = f"Espionage {espionage} of {invasion.espionage}: the target is {met}. Resistance Points: {factions}."
    with play.hiding():
        play.finish(None, f"The last turn is over. {tally} Your rulebook says who has won.")
