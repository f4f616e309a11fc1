"""Let the players overrule the game, or play an event of their own. Each change is logged as their call."""

from typing import NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.events import Event
from engine.core.kit.figures import with_one
from engine.core.state import Figure, amend
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Told, Why
from engine.games.borrowed_time.rules.combat import casualties
from engine.games.borrowed_time.state import (
    CARDS,
    POINTS,
    WOUNDS,
    Act,
    GameContext,
    GameState,
    is_zombie,
    items,
    without_item,
)

# The id of an override travels as its action's `tool`, so these never change.
HEAT_UP, HEAT_DOWN, THREAT_UP, THREAT_DOWN = "Heat +1", "Heat -1", "Threat +1", "Threat -1"
WOUND, HEAL, EXTRA_POINT, LOSE, GAIN = "wound", "heal", "point", "lose", "gain"
TRACK_CHANGES = {HEAT_UP: (1, 0), HEAT_DOWN: (-1, 0), THREAT_UP: (0, 1), THREAT_DOWN: (0, -1)}  # Heat, Threat


class Override(NamedTuple):
    label: Event
    action: Action


def for_tracks() -> list[Override]:
    return [Override(_track_label(*change), Action(Act.CALL, tool=key)) for key, change in TRACK_CHANGES.items()]


def for_stats(state: GameState, figure: Figure) -> list[Override]:
    labels = {WOUND: Told.CALL_WOUND()}
    if figure.count(WOUNDS):
        labels[HEAL] = Told.CALL_HEAL()
    if not is_zombie(state, figure):
        labels[EXTRA_POINT] = Told.CALL_POINT()
    return [Override(label, Action(Act.CALL, figure.name, tool=key)) for key, label in labels.items()]


def for_gear(state: GameState, figure: Figure) -> list[Override]:
    if is_zombie(state, figure):
        return []
    gear = {*book.ITEMS, *book.catalogue(state.homebrew).weapons}
    cards = sorted({card for deck in book.DECKS.values() for card in deck} & gear)
    changes = [(Told.CALL_LOSE(item=item), item, LOSE) for item in dict.fromkeys(items(figure))]
    changes += [(Told.CALL_GAIN(item=card), card, GAIN) for card in cards]
    return [Override(label, Action(Act.CALL, figure.name, item, key)) for label, item, key in changes]


def overrule(ctx: GameContext, action: Action) -> None:
    state, rules, key, item = ctx.state, ctx.state.rules, action.tool, action.target
    if key in TRACK_CHANGES:
        heat, threat = TRACK_CHANGES[key]
        amend(state, heat=min(max(rules.heat + heat, 0), book.MOST_HEAT), threat=max(rules.threat + threat, 0))
        ctx.emit(Told.CALLED(call=_track_label(heat, threat)))
        return
    figure = state.figure(action.figure)
    allowed = for_stats(state, figure) + for_gear(state, figure)
    label = next((each.label for each in allowed if each.action == action), None)
    if label is None:
        raise RefusedError(Why.CALL_DOES_NOT_APPLY(figure=figure.name))
    ctx.emit(Told.CALLED_FOR_FIGURE(figure=figure.name, call=label))
    if key == WOUND:
        casualties.wound(ctx, figure.name, 1)
    elif key == GAIN:
        state.put(with_one(figure, CARDS, item))
    elif key == LOSE:
        state.put(without_item(figure, item))
    else:
        state.put(figure.adding(WOUNDS, -1) if key == HEAL else figure.adding(POINTS, 1))


def _track_label(heat: int, threat: int) -> Event:
    return Told.CALL_HEAT(change=heat) if heat else Told.CALL_THREAT(change=threat)
