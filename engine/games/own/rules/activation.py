"""Whose go it is, and what a figure has left of its actions."""

from msgspec import structs

from engine.core.action import RefusedError
from engine.core.events import Reason
from engine.core.kit.figures import with_count
from engine.core.kit.ground.movement import moves_needed
from engine.core.kit.units import unit_of
from engine.core.state import CounterKey, Figure, amend
from engine.games.own.messages import Why
from engine.games.own.rules.book import Book
from engine.games.own.state import ACTIONS, ATTACKS, MOVE_LEFT, MOVES, GameState

USUAL_ACTIONS, TENTHS = 2, 10
LEAST_LEFT_MM = 5.0  # what is left of a move is lost if it is less


def actions_of(book: Book, figure: Figure) -> int:
    turns = book.file.turns
    usual = turns.enemy_actions if book.is_automatic(figure) else turns.actions or USUAL_ACTIONS
    return max((book.profile(figure).actions or usual) + sum(s.actions for s in book.states(figure).values()), 0)


def left(book: Book, figure: Figure, kind: CounterKey = ACTIONS) -> int:
    """Return how many more actions, moves or attacks the figure may make this turn."""
    turns, actions = book.file.turns, actions_of(book, figure) - figure.count(ACTIONS)
    has_one_of_each = not (turns.actions or book.profile(figure).actions or book.is_automatic(figure))
    most = {MOVES: turns.most_moves, ATTACKS: turns.most_attacks}.get(kind)
    if kind != ACTIONS and (most or has_one_of_each):
        actions = min(actions, (most or 1) - figure.count(kind))
    return max(actions, 0)


def move_left_mm(book: Book, state: GameState, figure: Figure) -> float:
    return figure.count(MOVE_LEFT) / TENTHS + left(book, figure, MOVES) * book.move_mm(state, figure)


def next_move_mm(book: Book, state: GameState, figure: Figure) -> float:
    """Return what is left of the move under way, or else one whole move."""
    return figure.count(MOVE_LEFT) / TENTHS or min(left(book, figure, MOVES), 1) * book.move_mm(state, figure)


def is_spent(book: Book, figure: Figure) -> bool:
    return not (left(book, figure) or figure.count(MOVE_LEFT))


def out_of_turn(book: Book, state: GameState, figure: Figure) -> Reason | None:
    """Say why the players may not act with the figure now."""
    if book.is_automatic(figure):
        return Why.PLAYS_ITSELF(figure=figure.name)
    if figure.side != state.rules.side:
        return Why.NOT_ITS_GO(side=state.rules.side or book.sides[0])
    if figure.name in state.rules.done:
        return Why.HAS_GONE(figure=figure.name)
    active = [name for name in state.rules.active if name in state.figures]
    return Why.ANOTHER_IS_ACTIVE(active=active) if active and figure.name not in active else None


def activate(book: Book, state: GameState, figure: Figure) -> None:
    """Refuse a figure that may not act. When sides alternate, this go is now its own, and its unit's."""
    if reason := out_of_turn(book, state, figure):
        raise RefusedError(reason, overrulable=True)
    if book.file.turns.order == "alternate" and figure.name not in state.rules.active:
        unit = (one.name for one in unit_of(state, figure) if one.name not in state.rules.done)
        amend(state, active=tuple(unit))


def spend(state: GameState, name: str, kind: CounterKey = ACTIONS) -> None:
    """Charge one action, which ends any move that is under way."""
    if figure := state.figures.get(name):
        figure = with_count(figure.adding(ACTIONS, 1), MOVE_LEFT, 0)
        state.put(figure if kind == ACTIONS else figure.adding(kind, 1))


def charge_move(book: Book, state: GameState, figure: Figure, cost_mm: float) -> None:
    """Charge as many moves as the way takes. A move may be made in several steps."""
    had_mm, move_mm = figure.count(MOVE_LEFT) / TENTHS, book.move_mm(state, figure)
    moves = min(moves_needed(cost_mm - had_mm, move_mm, state.error_mm), left(book, figure, MOVES)) if move_mm else 0
    rest_mm = had_mm + moves * move_mm - cost_mm
    rest = round(rest_mm * TENTHS) if rest_mm >= LEAST_LEFT_MM else 0
    state.put(with_count(figure.adding(MOVES, moves).adding(ACTIONS, moves), MOVE_LEFT, rest))


def rested(figure: Figure) -> Figure:
    kept = {key: n for key, n in figure.counters.items() if n and key not in (ACTIONS, MOVES, ATTACKS, MOVE_LEFT)}
    return figure if kept == figure.counters else structs.replace(figure, counters=kept)
