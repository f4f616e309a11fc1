"""Let the players overrule the game, or play an event of their own."""

from functools import partial

from engine.core.action import Action
from engine.core.kit.overrides import Override, Overrides, becomes, call_for, gain_items, lose_items, overrule
from engine.core.messages import CoreEvent, CoreReason
from engine.core.state import Figure, amend
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Label, Told
from engine.games.borrowed_time.rules import agendas
from engine.games.borrowed_time.rules.combat import casualties
from engine.games.borrowed_time.state import (
    CARDS,
    POINTS,
    WOUNDS,
    Act,
    GameContext,
    GameState,
    Rules,
    is_zombie,
    items,
    without_item,
)

# Changes of Heat and Threat. Each key is sent as its action's `tool`, so it never changes.
TRACK_CHANGES = {"Heat +1": (1, 0), "Heat -1": (-1, 0), "Threat +1": (0, 1), "Threat -1": (0, -1)}


def apply(ctx: GameContext, action: Action) -> None:
    if action.tool in TRACK_CHANGES:
        overrule(ctx, for_tracks(), Action(Act.CALL, tool=action.tool))
    elif action.tool == agendas.KEY:
        calls = agendas.calls(ctx.state, ctx.state.figure(action.figure))
        with ctx.hiding(book.DIRECTOR):
            overrule(ctx, calls, action, tell=lambda _: Told.AGENDA_CALLED(figure=action.figure))
    else:
        figure = ctx.state.figure(action.figure)
        overrule(ctx, for_figure(ctx.state, figure), action, CoreReason.OVERRIDE_NOT_FOR(figure=figure.name))


def for_tracks() -> Overrides[Rules]:
    found: list[Override[Rules]] = []
    for key, (heat, threat) in TRACK_CHANGES.items():
        label = Label.CHANGE_HEAT(change=heat) if heat else Label.CHANGE_THREAT(change=threat)
        found.append(Override(label, Action(Act.CALL, tool=key), partial(_change_tracks, heat, threat)))
    return {CoreEvent.EVENTS_MENU(): found}


def for_figure(state: GameState, figure: Figure) -> Overrides[Rules]:
    stats: list[Override[Rules]] = [
        Override(Label.ADD_WOUND(), call_for(figure, "wound"), lambda ctx: casualties.wound(ctx, figure.name, 1))
    ]
    if figure.count(WOUNDS):
        stats.append(becomes(Label.REMOVE_WOUND(), "heal", figure.adding(WOUNDS, -1)))
    if is_zombie(state, figure):
        return {Label.WOUNDS_MENU(): stats}
    stats.append(becomes(Label.ADD_POINT(), "point", figure.adding(POINTS, 1)))
    known = {*book.ITEMS, *book.catalogue(state.homebrew).weapons}
    cards = sorted({card for deck in book.DECKS.values() for card in deck} & known)
    gear: list[Override[Rules]] = lose_items(figure, items(figure), without_item)
    gear += gain_items(figure, CARDS, cards, Label.GAIN_ITEM)
    return {Label.STATS_MENU(): stats, CoreEvent.GEAR_MENU(): gear}


def _change_tracks(heat: int, threat: int, ctx: GameContext) -> None:
    rules = ctx.state.rules
    amend(ctx.state, heat=min(max(rules.heat + heat, 0), rules.plan.max_heat), threat=max(rules.threat + threat, 0))
