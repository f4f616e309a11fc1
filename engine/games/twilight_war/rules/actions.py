"""Each kind of action, and the rule that takes it."""

from collections.abc import Callable

from msgspec import structs

from engine.core.action import Action, ActionKind, RefusedError
from engine.core.messages import CoreReason
from engine.core.state import amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.messages import Told, Why
from engine.games.twilight_war.rules import (
    activation,
    map_editing,
    movement,
    operations,
    phases,
    placement,
    results,
    stacks,
    tiles,
)
from engine.games.twilight_war.rules.announcing import secret_unless
from engine.games.twilight_war.state import LEVEL, Act, GameContext, GameState, phasing


def act(ctx: GameContext, action: Action) -> None:
    """Apply an action. What the other sides do is hidden from the Germans, unless a rule announces it."""
    if action.kind not in RULES:
        raise RefusedError(CoreReason.NO_SUCH_ACTION(kind=action.kind))
    with secret_unless(ctx, _side_of(ctx.state, action) == book.GERMAN):
        try:
            RULES[action.kind](ctx, action)
        except RefusedError as refusal:
            if not any(line.choice for line in ctx.lines):
                raise
            # Raising here would ask the question that was just answered again, for ever.
            ctx.emit(Told.NOT_DONE(reasons=str(refusal)), loud=True)


def _side_of(state: GameState, action: Action) -> str | None:
    """Return the side whose counter the action concerns, or else the side whose step it is."""
    if action.kind == Act.ADD and (added := book.catalogue(state.homebrew).profiles.get(action.tool)):
        return added.side
    return state.figure(action.figure).side if action.figure else phasing(state)


def _stay(ctx: GameContext, action: Action) -> None:
    """Split a stack: toggle whether this counter stays behind, or with the `tool` ALONE leave all the others."""
    state, figure = ctx.state, ctx.state.figure(action.figure)
    stack, staying = stacks.stack_of(state, figure), set(state.rules.staying)
    if action.tool == stacks.ALONE:
        staying = (staying | {mate.name for mate in stack}) - {figure.name}
    else:
        staying ^= {figure.name}
    if all(mate.name in staying for mate in stack):
        staying -= {mate.name for mate in stack}
    for level, mate in enumerate(sorted(stack, key=lambda mate: mate.name not in staying), 1):
        state.put(structs.replace(mate, counters={**mate.counters, LEVEL: level}))  # those that go are on top
    amend(state, staying=tuple(sorted(staying)))
    ctx.emit(Told.STACK_SPLIT(figures=[mate.name for mate in stack if mate.name not in staying]))


def _number(ctx: GameContext, action: Action) -> None:
    stat = next((stat for stat in book.NUMBERS if stat == action.tool), None)
    if stat is None:
        raise RefusedError(Why.NO_SUCH_NUMBER())
    activation.ask_for(ctx, ctx.state.figure(action.figure), stat)


RULES: dict[ActionKind, Callable[[GameContext, Action], None]] = {
    Act.PLAYERS: phases.set_players,
    Act.INVASION: phases.pick_invasion,
    Act.END_PHASE: phases.end,
    Act.ADD: placement.add,
    Act.TRACK: placement.enter_track,
    Act.MOVE: movement.move,
    Act.ALLOW: movement.move,
    Act.REROUTE: movement.reroute,
    Act.STAY: _stay,
    Act.OPERATE: operations.operate,
    Act.CALL: operations.call,
    Act.FLIP: results.flip,
    Act.ELIMINATE: results.eliminate,
    Act.CAPTURE: results.capture,
    Act.INTERROGATE: results.interrogate,
    Act.PLAY_TILE: tiles.play_tile,
    Act.DRAW_TILE: tiles.draw,
    Act.NUMBER: _number,
    Act.MAP: map_editing.edit,
}
