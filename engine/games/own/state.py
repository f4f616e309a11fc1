"""This game's part of the state, its figures' counters, and its kinds of action."""

from msgspec import Struct

from engine.core.action import ActionKind, Kind
from engine.core.context import Context
from engine.core.state import CounterKey, NoteKey, State
from engine.geometry.plane import Point

WOUNDS = CounterKey("wounds")
MOVES, ATTACKS, ACTIONS = CounterKey("moves"), CounterKey("attacks"), CounterKey("actions")  # made this turn
MOVE_LEFT = CounterKey("move left")  # of the move that is under way, in tenths of a millimetre
REMEMBERS = NoteKey("remembers")
FOR_GOOD = -1  # as the turns that a state has left
MISS, KILL = "miss", "kill"  # results that players tap, as an attack's `call`. Any other is a number of wounds


class Act(Kind):
    TAKE_STATE = ActionKind("take-state")
    OPEN = ActionKind("open")
    CLIMB = ActionKind("climb")
    NEXT = ActionKind("next")
    ENEMY = ActionKind("enemy")
    RESOLVE = ActionKind("resolve")


class Noise(Struct, frozen=True):
    at_mm: Point
    radius_mm: float
    turn: int


class Blow(Struct, frozen=True):
    """An attack whose result the players have yet to give."""

    attacker: str
    victim: str
    weapon: str


class Score(Struct, frozen=True):
    defeated: dict[str, int] = {}  # foes, by profile
    escaped: int = 0
    held: int = 0  # turns
    collected: tuple[Point, ...] = ()


class Round(Struct, frozen=True):
    side: str = ""  # whose go it is, or was last
    is_going: bool = False
    finished: tuple[str, ...] = ()  # the sides that have no more to do this turn
    done: tuple[str, ...] = ()  # likewise figures, when sides alternate
    active: tuple[str, ...] = ()  # the figures whose go it is, when sides alternate
    enemies_left: int | None = None  # that may still act this turn, once that has been rolled
    noises: tuple[Noise, ...] = ()  # since the enemy's last turn
    owed: tuple[Blow, ...] = ()
    scores: dict[str, Score] = {}
    opened: tuple[str, ...] = ()
    named: int = 0  # the highest number that an enemy has had


GameState = State[Round]
GameContext = Context[Round]


def state_counter(name: str) -> CounterKey:
    """It holds the turns that the state has left."""
    return CounterKey(f"state {name}")


def uses_counter(weapon: str) -> CounterKey:
    return CounterKey(f"used {weapon}")


def score_of(state: GameState, side: str) -> Score:
    return state.rules.scores.get(side, Score())
