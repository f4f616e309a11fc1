"""A player who presses a game's buttons and drags its figures at random. One state always gives one game."""

import random

from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.session.step import step, suggest

MOST_TRIES = 5_000


def wander(game, state, seed=0):
    """Each action that was taken, and the state after it."""
    luck = random.Random(f"{state.seed} {seed}")
    for _ in range(MOST_TRIES):
        if state.stage == "over":
            return
        action = _next_action(game, state, luck)
        try:
            before, (state, _) = state, step(game, state, action)
        except RefusedError:
            assert not state.pending
            continue
        if state != before:
            yield action, state


def _next_action(game, state, luck):
    request = state.pending and state.pending.request
    if request and not request.is_dice:
        low, high = request.span or (0, len(request.options) - 1)
        return Action("answer", numbers=(luck.randint(low, min(high, low + 4)),))
    if request or state.orders or state.stage != "play":
        return suggest(game, state)
    summary = game.presenter.summary(state, "host")
    ready = [figure for figure in summary.figures if figure.ready]
    figure = luck.choice(ready if ready and luck.random() < 0.9 else summary.figures)
    near_mm = tuple(round(axis + luck.uniform(-170, 170), 1) for axis in figure.at_mm)
    focus, way = game.presenter.focus(state, "host", Question(figure.name)), luck.random()
    if way < 0.5 and ready:
        return Action("move", figure.name, at_mm=near_mm)
    buttons = focus.buttons if way < 0.75 and ready else [b for b in summary.buttons if not b.primary or way > 0.85]
    if way < 0.06 or 0.5 < way < 0.55:
        buttons = [button for menu in focus.menus for button in menu.buttons]
    button = luck.choice(buttons or summary.buttons)
    return structs.replace(button.action, at_mm=near_mm) if button.placing else button.action
