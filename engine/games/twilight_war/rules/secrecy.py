"""What each seat knows, and what it may do. Its view is made from the state that `known_to` gives, and no other."""

from collections import Counter

from msgspec import structs

from engine.core.action import Action
from engine.core.game import HOST
from engine.core.messages import CoreReason
from engine.core.position import Homebrew
from engine.core.state import Figure
from engine.games.twilight_war import state as game_state
from engine.games.twilight_war.data.book import ALLIED, GERMAN, SIDES, catalogue
from engine.games.twilight_war.rules.placement import DRAWN
from engine.games.twilight_war.state import BASE_MM, FACE_DOWN, FACE_UP, LEVEL, GameState, Rules, is_german, seat_of

ANYONES = ("roll", "undo", "overrule", "tidied", "call")
OF_THE_PHASE = ("end-phase", "invasion", "play-tile", "draw-tile", "track", "interrogate")
OPERATING = ("move", "operate", "reroute")
OF_A_COUNTER = ("allow", "stay", "flip", "eliminate", "capture", "number", "remove", "assign", "dismiss")


def known_to(state: GameState, seat: str) -> GameState:
    if seat == HOST:
        return state
    rules = state.rules
    hands = {holder: hand if holder == seat else (0,) * len(hand) for holder, hand in rules.hands.items()}
    invasion = rules.invasion if seat == ALLIED or rules.landed else None
    rules = structs.replace(rules, hands=hands, deck=(0,) * len(rules.deck), invasion=invasion)
    return _as_germans(state, rules) if seat == GERMAN else structs.replace(state, rules=rules)


def forbids(state: GameState, seat: str, action: Action) -> str:
    """`state` is as the seat knows it. Partners handle each other's counters, since they share stacks."""
    kind, phasing = action.kind, seat_of(state, game_state.phasing(state))
    if seat != HOST and action.figure and action.figure not in state.figures:
        return "That is not one of your counters."
    if seat == HOST or kind in ANYONES:
        return ""
    if kind not in (*OF_THE_PHASE, *OF_A_COUNTER, *OPERATING, "add"):
        return CoreReason.HOSTS_ONLY()
    if seat == GERMAN and action.numbers and kind in ("add", "assign", "dismiss"):
        return "Tags are given out on the host's page."
    is_drawn = kind == "add" and action.tool in DRAWN
    if kind not in OF_THE_PHASE and not is_drawn:
        counter = (
            catalogue(state.homebrew).profiles.get(action.tool) if kind == "add" else state.figures.get(action.figure)
        )
        if counter is None or (counter.side == GERMAN) != (seat == GERMAN):
            return "That is not one of your counters."
    in_turn = kind in OF_THE_PHASE or is_drawn or (kind == "add" and not action.call and state.stage == "play")
    if seat != phasing and (in_turn or (kind in OPERATING and GERMAN not in (seat, phasing))):
        return f"This is for the {SIDES[phasing]} to do."
    return ""


def _as_germans(state: GameState, rules: Rules) -> GameState:
    """Built up from what they may know, so that whatever is added to the state later is hidden by default."""
    own = {name: figure for name, figure in state.figures.items() if is_german(figure)}
    theirs = sorted(
        (f for f in state.figures.values() if f.name not in own), key=lambda f: (f.at_mm, f.count(LEVEL), f.name)
    )
    numbers: Counter[str] = Counter()
    seen = {}
    for level, figure in enumerate(theirs):  # numbered by place, so that a name follows no counter about
        profile = figure.profile if figure.count(FACE_UP) else FACE_DOWN
        numbers[profile] += 1
        name = f"{profile} {numbers[profile]}" if profile == FACE_DOWN else f"{profile}, face up {numbers[profile]}"
        counters = {LEVEL: level, FACE_UP: figure.count(FACE_UP)}
        side = ALLIED if profile == FACE_DOWN else figure.side
        seen[name] = Figure(name, profile, side, figure.at_mm, BASE_MM, counters=counters)
    public = ("step", "scores", "cuts", "invasion", "landed", "hands", "deck", "captured", "editing")
    in_own_step = ("placed", "drawn", "able", "spent", "active", "escorts", "trip")
    kept = {field: getattr(rules, field) for field in public + in_own_step * (game_state.phasing(state) == GERMAN)}
    staying = tuple(name for name in rules.staying if name in own)
    known = Rules(rules.plan, rules.players, staying=staying, **kept)
    return structs.replace(state, figures=own | seen, rules=known, lineup=(), learned=_german_numbers(state))


def _german_numbers(state: GameState) -> Homebrew:
    known = catalogue(state.homebrew).profiles
    entered = {name: values for name, values in state.learned.get("profiles", {}).items() if known[name].side == GERMAN}
    return {"profiles": entered, "places": state.learned.get("places", {})}
