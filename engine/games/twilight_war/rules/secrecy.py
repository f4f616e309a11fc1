"""What each seat knows, and what it may do. A seat's view is built only from the state that `known_to` returns."""

from collections import Counter

from msgspec import structs

from engine.core.action import Action
from engine.core.events import Reason
from engine.core.game import HOST
from engine.core.messages import CoreReason
from engine.core.position import Homebrew
from engine.core.state import Figure
from engine.games.twilight_war.data.book import ALLIED, GERMAN, SCORES, SIDES, catalogue
from engine.games.twilight_war.messages import Why
from engine.games.twilight_war.rules.placement import DRAWN
from engine.games.twilight_war.state import (
    BASE_MM,
    FACE_DOWN,
    FACE_UP,
    LEVEL,
    Act,
    GameState,
    Rules,
    is_german,
    phasing,
    seat_of,
)

ANYONES = (Act.TIDIED, Act.CALL)
OF_THE_PHASE = (Act.END_PHASE, Act.INVASION, Act.PLAY_TILE, Act.DRAW_TILE, Act.TRACK, Act.INTERROGATE)
OPERATING = (Act.MOVE, Act.OPERATE, Act.REROUTE)
OF_A_COUNTER = (
    Act.ALLOW,
    Act.STAY,
    Act.FLIP,
    Act.ELIMINATE,
    Act.CAPTURE,
    Act.NUMBER,
    Act.REMOVE,
    Act.ASSIGN,
    Act.DISMISS,
)


def known_to(state: GameState, seat: str) -> GameState:
    if seat == HOST:
        return state
    rules = state.rules
    hands = {holder: hand if holder == seat else (0,) * len(hand) for holder, hand in rules.hands.items()}
    invasion = rules.invasion if seat == ALLIED or rules.landed else None
    rules = structs.replace(rules, hands=hands, deck=(0,) * len(rules.deck), invasion=invasion)
    return _as_germans(state, rules) if seat == GERMAN else structs.replace(state, rules=rules)


def forbids(state: GameState, seat: str, action: Action) -> Reason | None:
    """Return why a seat may not take an action, judging only by the state as that seat knows it.

    Partners may handle each other's counters, since they share stacks.
    """
    kind, seat_up = action.kind, seat_of(state, phasing(state))
    if seat != HOST and action.figure and action.figure not in state.figures:
        return Why.NOT_YOUR_COUNTER()
    if seat != HOST and kind == Act.CALL and action.tool in SCORES:
        scorer = seat_of(state, action.tool if action.tool in SIDES else ALLIED)
        return None if seat == scorer else Why.NOT_YOUR_PHASE(side=SIDES[scorer])
    if seat == HOST or kind in ANYONES:
        return None
    if kind not in (*OF_THE_PHASE, *OF_A_COUNTER, *OPERATING, Act.ADD):
        return CoreReason.HOSTS_ONLY()
    if seat == GERMAN and action.numbers and kind in (Act.ADD, Act.ASSIGN, Act.DISMISS):
        return Why.HOST_GIVES_TAGS()
    is_drawn = kind == Act.ADD and action.tool in DRAWN
    if kind not in OF_THE_PHASE and not is_drawn:
        counter = (
            catalogue(state.homebrew).profiles.get(action.tool) if kind == Act.ADD else state.figures.get(action.figure)
        )
        if counter is None or (counter.side == GERMAN) != (seat == GERMAN):
            return Why.NOT_YOUR_COUNTER()
    in_turn = kind in OF_THE_PHASE or is_drawn or (kind == Act.ADD and not action.call and state.stage == "play")
    if seat != seat_up and (in_turn or (kind in OPERATING and GERMAN not in (seat, seat_up))):
        return Why.NOT_YOUR_PHASE(side=SIDES[seat_up])
    return None


def _as_germans(state: GameState, rules: Rules) -> GameState:
    """Return the state as the Germans know it. Rules are copied field by field, so a new one is hidden by default."""
    own = {name: figure for name, figure in state.figures.items() if is_german(figure)}
    theirs = sorted(
        (f for f in state.figures.values() if f.name not in own), key=lambda f: (f.at_mm, f.count(LEVEL), f.name)
    )
    numbers: Counter[str] = Counter()
    seen = {}
    for level, figure in enumerate(theirs):  # numbered by place, so that a name cannot be used to track a counter
        profile = figure.profile if figure.count(FACE_UP) else FACE_DOWN
        numbers[profile] += 1
        name = f"{profile} {numbers[profile]}" if profile == FACE_DOWN else f"{profile}, face up {numbers[profile]}"
        counters = {LEVEL: level, FACE_UP: figure.count(FACE_UP)}
        side = ALLIED if profile == FACE_DOWN else figure.side
        seen[name] = Figure(name, profile, side, figure.at_mm, BASE_MM, counters=counters)
    known = Rules(
        rules.plan,
        rules.players,
        step=rules.step,
        scores=rules.scores,
        cuts=rules.cuts,
        invasion=rules.invasion,
        landed=rules.landed,
        hands=rules.hands,
        deck=rules.deck,
        captured=rules.captured,
        staying=tuple(name for name in rules.staying if name in own),
        editing=rules.editing,
    )
    if phasing(state) == GERMAN:
        known = structs.replace(
            known,
            placed=rules.placed,
            drawn=rules.drawn,
            able=rules.able,
            spent=rules.spent,
            active=rules.active,
            escorts=rules.escorts,
            trip=rules.trip,
        )
    return structs.replace(state, figures=own | seen, rules=known, lineup=(), learned=_german_numbers(state))


def _german_numbers(state: GameState) -> Homebrew:
    known = catalogue(state.homebrew).profiles
    entered = {name: values for name, values in state.learned.get("profiles", {}).items() if known[name].side == GERMAN}
    return {"profiles": entered, "places": state.learned.get("places", {})}
