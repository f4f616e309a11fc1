"""The one pure step: a state and an action in, a new state and its story out."""

from msgspec import structs

from engine.core import table_actions
from engine.core.action import Action, RefusedError
from engine.core.changes import changed, changes_between, reversed_changes
from engine.core.game import Game
from engine.core.play import DiceWanted, Play
from engine.core.state import Pending, R, State
from engine.core.view import Line

MAX_AUTOMATIC_STEPS = 1_000


def step(game: Game[R], state: State[R], action: Action) -> tuple[State[R], list[Line]]:
    """Take the action, then all that follows by itself, until players are needed. Raises `RefusedError`."""
    if state.pending:
        state, lines = _answer(game, state, state.pending, action)
    else:
        state, lines = _run(game, state, action, automatic=False)
    for _ in range(MAX_AUTOMATIC_STEPS):
        due = game.due(state) if state.stage == "play" and not (state.pending or state.orders) else None
        if due is None:
            return state, lines
        state, more = _run(game, state, due, automatic=True)
        lines += more
    raise RuntimeError(f"{game.title} keeps playing by itself, and never comes back to the players")


def suggest(game: Game[R], state: State[R]) -> Action:
    if state.pending:
        return Action("roll")
    if state.orders:
        return Action("confirm")
    return game.suggest(state) if state.stage == "play" else Action("start" if state.stage == "setup" else "new-game")


def _answer(game: Game[R], state: State[R], pending: Pending, action: Action) -> tuple[State[R], list[Line]]:
    request = pending.request
    if action.kind != "roll":
        raise RefusedError(f"The dice come first: {request.label}.", for_now=True)
    faces = action.numbers
    if faces and (len(faces) != request.count or not all(1 <= face <= request.sides for face in faces)):
        raise RefusedError(f"Enter {request.count} dice, each from 1 to {request.sides}.")
    before = changed(structs.replace(state, pending=None), reversed_changes(pending.so_far))
    state, lines = _run(game, before, pending.action, automatic=pending.automatic, answers=(*pending.answers, faces))
    return state, lines[pending.told :]


def _run(
    game: Game[R], state: State[R], action: Action, *, automatic: bool, answers: tuple[tuple[int, ...], ...] = ()
) -> tuple[State[R], list[Line]]:
    play = Play(state, answers)
    try:
        if automatic:
            game.proceed(play, action)
        else:
            table_actions.act(game, play, action)
    except DiceWanted as wanted:
        so_far = changes_between(state, play.state)
        play.state.pending = Pending(action, automatic, wanted.request, answers, so_far, len(play.lines))
    return play.state, play.lines
