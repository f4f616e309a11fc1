"""What players change about a figure: its name, side, base, height, floor and wounds."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from engine.core.action import Action, ActionKind, RefusedError
from engine.core.context import Context
from engine.core.kit.height.scene import scene_of
from engine.core.messages import CoreReason
from engine.core.position import TALLEST_MM
from engine.core.state import Figure, amend
from engine.games.just_measure import data
from engine.games.just_measure.messages import Told, Why
from engine.games.just_measure.rules.sides import side_name, teams
from engine.games.just_measure.state import WOUNDS, Act, Ruler, Table


def _change(state: Table, figure: Figure, **changes: Any) -> None:
    """Change a figure, for the next game too."""
    del state.figures[figure.name]
    state.put(structs.replace(figure, **changes))
    state.lineup = tuple(structs.replace(f, **changes) if f.name == figure.name else f for f in state.lineup)


def _rename(ctx: Context[Ruler], figure: Figure, action: Action) -> None:
    state, name = ctx.state, " ".join(action.target.split())
    if name == figure.name:
        return
    if not name:
        raise RefusedError(Why.NO_NAME())
    if name in state.figures or any(piece.name == name for piece in state.terrain):
        raise RefusedError(Why.NAME_TAKEN(name=name))
    state.lineup = tuple(other for other in state.lineup if other.name != name)  # it has been taken out of the game
    _change(state, figure, name=name)
    marks = ((key, at_mm) for key, at_mm in state.rules.marked_mm.items() if key != name)
    amend(state, marked_mm={name if key == figure.name else key: at_mm for key, at_mm in marks})
    ctx.emit(Told.RENAMED(figure=figure.name, name=name))


def _side(ctx: Context[Ruler], figure: Figure, action: Action) -> None:
    if action.target not in teams(ctx.state):
        raise RefusedError(CoreReason.NO_SUCH_SIDE(game="Just measure"))
    if action.target != figure.side:
        _change(ctx.state, figure, side=action.target)
        ctx.emit(Told.SIDED(figure=figure.name, side=side_name(action.target)))


def _base(ctx: Context[Ruler], figure: Figure, action: Action) -> None:
    bases = data.catalogue(ctx.state.homebrew)
    if action.tool not in bases:
        raise RefusedError(CoreReason.NO_SUCH_PROFILE(game="Just measure"))
    new = bases[action.tool].under(figure)
    base = {key: getattr(new, key) for key in ("base_mm", "base_length_mm", "base_shape", "facing_deg")}
    _change(ctx.state, figure, profile=action.tool, **base)


def _height(ctx: Context[Ruler], figure: Figure, action: Action) -> None:
    if len(action.numbers) != 1 or not 1 <= action.numbers[0] <= TALLEST_MM:
        raise RefusedError(Why.NO_SUCH_HEIGHT(most=TALLEST_MM))
    _change(ctx.state, figure, height_mm=float(action.numbers[0]))


def _floor(ctx: Context[Ruler], figure: Figure, action: Action) -> None:
    """`numbers` has one of the floors over the figure's place, counted from the ground."""
    floors = scene_of(ctx.state).floors
    floor = next((each for n, each in enumerate(floors.stack_at(figure.at_mm)) if (n,) == action.numbers), None)
    if floor is None:
        raise RefusedError(CoreReason.NOT_ON_OFFER(figure=figure.name))
    ctx.state.put(floor.under(figure))
    ctx.emit(Told.ON_FLOOR(figure=figure.name, floor=floors.words(floor)))


def _wound(ctx: Context[Ruler], figure: Figure, action: Action) -> None:
    figure = ctx.state.put(figure.adding(WOUNDS, max(sum(action.numbers), -figure.count(WOUNDS))))
    ctx.emit(Told.WOUNDS(figure=figure.name, wounds=figure.count(WOUNDS)))


EDITS: dict[ActionKind, Callable[[Context[Ruler], Figure, Action], None]] = {
    Act.RENAME: _rename,
    Act.SIDE: _side,
    Act.BASE: _base,
    Act.HEIGHT: _height,
    Act.FLOOR: _floor,
    Act.WOUND: _wound,
}
