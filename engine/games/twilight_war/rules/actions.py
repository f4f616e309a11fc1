"""Each kind of action, and the rule that takes it."""

from collections.abc import Callable

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.state import amend
from engine.core.words import listed
from engine.games.twilight_war.data import book
from engine.games.twilight_war.rules import mapping, movement, operations, phases, placement, results, stacks, tiles
from engine.games.twilight_war.state import LEVEL, GameContext, ask_for, phasing, secret_unless


def act(ctx: GameContext, action: Action) -> None:
    """All that the other side does is hidden from the Germans, unless a rule announces it."""
    if action.kind not in RULES:
        raise RefusedError(f'There is no action "{action.kind}" here.')
    state = ctx.state
    added = book.catalogue(state.homebrew).profiles.get(action.tool) if action.kind == "add" else None
    side = added.side if added else state.figure(action.figure).side if action.figure else phasing(state)
    with secret_unless(ctx, side == book.GERMAN):
        try:
            RULES[action.kind](ctx, action)
        except RefusedError as refusal:
            if not any(line.choice for line in ctx.lines):
                raise
            ctx.say(f"Not done. {refusal}", loud=True)  # or the question just answered would be asked for ever


def _stay(ctx: GameContext, action: Action) -> None:
    """Split a stack: this counter stays or comes along again, or with the `tool` "alone" all the others stay."""
    state, figure = ctx.state, ctx.state.figure(action.figure)
    stack, staying = stacks.stack_of(state, figure), set(state.rules.staying)
    if action.tool == "alone":
        staying = (staying | {mate.name for mate in stack}) - {figure.name}
    else:
        staying ^= {figure.name}
    if all(mate.name in staying for mate in stack):
        staying -= {mate.name for mate in stack}
    for level, mate in enumerate(sorted(stack, key=lambda mate: mate.name not in staying), 1):
        state.put(structs.replace(mate, counters={**mate.counters, LEVEL: level}))  # those that go are on top
    amend(state, staying=tuple(sorted(staying)))
    ctx.say(f"Next to move: {listed(mate.name for mate in stack if mate.name not in staying)}.")


def _number(ctx: GameContext, action: Action) -> None:
    if action.tool not in book.NUMBERS:
        raise RefusedError("A counter has no such number.")
    ask_for(ctx, ctx.state.figure(action.figure), action.tool)


RULES: dict[str, Callable[[GameContext, Action], None]] = {
    "players": phases.set_players,
    "invasion": phases.pick_invasion,
    "end-phase": phases.end,
    "add": placement.add,
    "track": placement.enter_track,
    "move": movement.move,
    "allow": movement.move,
    "reroute": movement.reroute,
    "stay": _stay,
    "operate": operations.operate,
    "call": operations.call,
    "flip": results.flip,
    "eliminate": results.eliminate,
    "capture": results.capture,
    "interrogate": results.interrogate,
    "play-tile": tiles.play_tile,
    "draw-tile": tiles.draw,
    "number": _number,
    "map": mapping.edit,
}
