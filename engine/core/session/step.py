"""The one pure step: a state and an action in, a new state and its lines for the log out."""

from functools import partial

from msgspec import structs

from engine.core.action import TALLY, Action, Kind, RefusedError
from engine.core.context import Answer, AnswerWanted, Context
from engine.core.game import Game
from engine.core.kit.figures import highest_number
from engine.core.log import Line
from engine.core.messages import CoreEvent, CoreReason
from engine.core.session import common_actions
from engine.core.session.changes import changed, changes_between, reversed_changes
from engine.core.session.real_dice import dice_given
from engine.core.state import Order, Pending, R, Request, State
from storage.errors import InputError

MAX_AUTOMATIC_STEPS = 1_000


def step(game: Game[R], state: State[R], action: Action, kept: tuple[Line, ...] = ()) -> tuple[State[R], list[Line]]:
    """Take the action, then all that follows by itself, until players are needed. Raises `RefusedError`.

    `kept` are rolls and choices already made, for an action that is played again.
    """
    if state.pending:
        state, lines, kept = _answer(game, state, state.pending, action)
    elif action.kind == Kind.ANSWER:
        raise RefusedError(CoreReason.NO_CHOICE_WANTED())
    else:
        state, lines, kept = _run(game, state, action, kept, automatic=False)
    for _ in range(MAX_AUTOMATIC_STEPS):
        due = game.rules.due(state) if state.stage == "play" and not state.is_waiting else None
        if due is None:
            return state, lines
        state, more, kept = _run(game, state, due, kept, automatic=True)
        lines += more
    raise RuntimeError(f"{game.title} keeps playing by itself, and never comes back to the players")


def suggest(game: Game[R], state: State[R]) -> Action:
    if state.pending:
        request = state.pending.request
        return Action(Kind.ROLL) if request.is_dice else Action(Kind.ANSWER, numbers=(request.default,))
    if state.orders:
        return Action(Kind.CONFIRM)
    if state.stage != "play":
        return Action(Kind.START if state.stage == "setup" else Kind.NEW_GAME)
    if action := game.rules.suggest(state):
        return action
    raise InputError(f"{game.title} has no automatic player.")


def _checked_answer(request: Request, action: Action) -> Answer:
    if not request.is_dice:
        if action.kind != Kind.ANSWER:
            raise RefusedError(CoreReason.CHOICE_FIRST(question=request.label), for_now=True)
        low, high = request.span or (0, len(request.options) - 1)
        if len(action.numbers) != 1 or not low <= action.numbers[0] <= high:
            wanted = (
                CoreReason.BAD_NUMBER(low=low, high=high) if request.span else CoreReason.BAD_OPTION(count=high + 1)
            )
            raise RefusedError(wanted)
    elif action.kind != Kind.ROLL:
        raise RefusedError(CoreReason.DICE_FIRST(roll=request.label), for_now=True)
    elif action.numbers or action.tool == TALLY:
        return dice_given(request, action)
    return action.numbers


def _answer(
    game: Game[R], state: State[R], pending: Pending, action: Action
) -> tuple[State[R], list[Line], tuple[Line, ...]]:
    answers = (*pending.answers, _checked_answer(pending.request, action))
    before = changed(structs.replace(state, pending=None), reversed_changes(pending.so_far))
    replay = partial(_run, game, before, pending.action, pending.kept, automatic=pending.automatic)
    try:
        state, lines, kept = replay(answers=answers)
    except RefusedError as refusal:
        try:
            replay()
        except RefusedError:  # not the answer but the action, which was saved under other rulings
            return before, [structs.replace(Line.of(CoreEvent.TAKEN_BACK(), loud=True), turn=before.turn)], ()
        raise refusal from None
    return state, lines[pending.told :], kept


def _run(
    game: Game[R],
    state: State[R],
    action: Action,
    kept: tuple[Line, ...],
    *,
    automatic: bool,
    answers: tuple[Answer, ...] = (),
) -> tuple[State[R], list[Line], tuple[Line, ...]]:
    def owner(now: State[R], figure: str, roll_kind: str) -> str:
        if len(game.seating.seats(now)) < 2:
            return ""
        found = (figures.get(name) for name in (figure, action.figure) for figures in (now.figures, state.figures))
        return game.seating.owner(now, next(filter(None, found), None), roll_kind)

    ctx = Context(state, answers, kept, owner)
    if state.stage == "play":
        enemies = (figure for figure in state.figures.values() if game.rules.is_automatic(state, figure))
        ctx.state.last_number = max(state.last_number, highest_number(enemies))
    try:
        if automatic:
            game.rules.proceed(ctx, action)
        else:
            with ctx.acting(action.figure):
                common_actions.act(game, ctx, action)
        ctx.state.orders = tuple(_with_figure(order, state) for order in ctx.state.orders)
    except AnswerWanted as wanted:
        so_far = changes_between(state, ctx.state)
        ctx.state.pending = Pending(action, automatic, wanted.request, answers, so_far, len(ctx.lines), kept)
    except RefusedError as refusal:
        if not (action.kind == Kind.MOVE and state.error_mm and refusal.ghost_mm):
            raise
        # Easing a figure into contact may have taken it just too far, so try it exactly where it was put.
        exact = structs.replace(state, error_mm=0.0)
        try:
            after, lines, kept = _run(game, exact, action, kept, automatic=automatic, answers=answers)
        except RefusedError:
            raise refusal from None
        return structs.replace(after, error_mm=state.error_mm), lines, kept
    return ctx.state, ctx.lines, tuple(ctx.kept)


def _with_figure(order: Order, before: State[R]) -> Order:
    """Attach the figure to an order to remove it, since its miniature stays on the table until then."""
    if order.kind != "remove" or order.taken:
        return order
    return structs.replace(order, taken=before.figures.get(order.figure))
