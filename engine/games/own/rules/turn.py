"""The turn: each side's go, in order or by alternate figures."""

from engine.core.messages import CoreEvent
from engine.core.state import Figure, amend
from engine.games.own.rules import activation, goals, harm
from engine.games.own.rules.book import Book, figures_of
from engine.games.own.state import GameContext, GameState


def yet_to_go(state: GameState, side: str) -> list[Figure]:
    return [figure for figure in figures_of(state, side) if figure.name not in state.rules.done]


def is_enemys(book: Book, state: GameState, side: str) -> bool:
    """Say whether the game plays a side."""
    figures = figures_of(state, side)
    return side in book.automatic or (bool(figures) and all(map(book.is_automatic, figures)))


def end_go(book: Book, ctx: GameContext) -> None:
    """End the go of the active figures or, if there are none, the whole side's turn."""
    state, rules = ctx.state, ctx.state.rules
    amend(state, done=(*rules.done, *rules.active), active=(), is_going=False)
    if not rules.active or not yet_to_go(state, rules.side):
        for figure in figures_of(state, rules.side):
            harm.age_states(book, ctx, figure)
        amend(state, finished=(*rules.finished, rules.side))


def end_go_if_spent(book: Book, ctx: GameContext) -> None:
    figures, active = ctx.state.figures, ctx.state.rules.active
    if active and all(name not in figures or activation.is_spent(book, figures[name]) for name in active):
        end_go(book, ctx)


def next_go(book: Book, ctx: GameContext) -> None:
    state, sides = ctx.state, goals.sides_in_play(book, ctx.state)
    playing = [side for side in sides if side in book.automatic or figures_of(state, side)] or sides
    after = sides.index(state.rules.side) + 1 if state.rules.side in sides else 0
    waiting = [side for side in sides[after:] + sides[:after] if side in playing and side not in state.rules.finished]
    if not waiting or not state.turn:
        if state.turn:
            goals.count_holding(book, ctx)
            goals.settle(book, ctx, turn_is_over=True)
        if state.stage == "over":
            return
        _begin_turn(ctx)
    amend(state, side=(waiting or playing)[0], is_going=True)


def _begin_turn(ctx: GameContext) -> None:
    state = ctx.state
    state.turn += 1
    for figure in list(state.figures.values()):
        state.put(activation.rested(figure))
    amend(state, finished=(), done=(), enemies_left=None)
    ctx.emit(CoreEvent.TURN_BEGUN(turn=state.turn))
