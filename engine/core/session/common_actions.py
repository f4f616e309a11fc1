"""The actions that every game has: setting up, settings, tags, and confirming orders."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from engine.core.action import Action, ActionKind, Kind, RefusedError
from engine.core.context import Context
from engine.core.game import Game
from engine.core.instructions.sequence import instructions_for
from engine.core.instructions.tasks import tasks_of
from engine.core.kit.ground.close_enough import adopt_places, follow_hand, set_close_enough
from engine.core.kit.ground.facing import faced
from engine.core.kit.ground.placement import as_seen, free_tag, place, spot_of
from engine.core.log import Line
from engine.core.messages import CoreEvent, CoreReason
from engine.core.position import MAX_FIGURES
from engine.core.scenario.custom_profiles import forget
from engine.core.session import formation_actions
from engine.core.state import R, State
from engine.core.terrain import HOLLOW, OPENING_MM, OPENINGS, Feature, shape_of


def act(game: Game[R], ctx: Context[R], action: Action) -> None:
    state = ctx.state
    if action.kind in game.rules.anytime_kinds and state.stage != "over":
        game.rules.act(ctx, action)
    elif action.kind in _SHARED:
        with ctx.hiding(*_hidden_from(game, state, action)):
            _SHARED[action.kind](game, ctx, action)
    elif action.kind == Kind.MOVE_UNIT:
        formation_actions.move_unit(game, ctx, action, lambda move: act(game, ctx, move))
    elif state.stage == "setup" and action.kind == Kind.MOVE:
        figure = faced(state.figure(action.figure), action.heading_deg if game.has_formations else None)
        place(game.rules, state, as_seen(state, figure, action), spot_of(action))
    elif state.stage != "play":
        raise RefusedError(CoreReason.NOT_STARTED() if state.stage == "setup" else CoreReason.GAME_OVER())
    elif state.orders and not _is_correction(game, state, action):
        raise RefusedError(CoreReason.ORDERS_FIRST(), for_now=True)
    else:
        game.rules.act(ctx, action)


def _hidden_from(game: Game[R], state: State[R], action: Action) -> list[str]:
    """List the seats that must not be told of a common action, because they do not know the figure that it names."""
    if action.kind not in (Kind.ADD, Kind.ASSIGN, Kind.REMOVE):
        return []
    figure, seating = state.figures.get(action.figure), game.seating
    return [seat for seat in seating.blind_seats if figure not in seating.known_to(state, seat).figures.values()]


def _is_correction(game: Game[R], state: State[R], action: Action) -> bool:
    if action.kind == Kind.ALLOW and not action.tool:
        return True
    return action.kind in (Kind.MOVE, Kind.ALLOW) and game.rules.is_automatic(state, state.figure(action.figure))


def _start(game: Game[R], ctx: Context[R], _: Action) -> None:
    state = ctx.state
    if state.stage != "setup":
        raise RefusedError(CoreReason.ALREADY_STARTED())
    if reasons := [reason for f in state.figures.values() for reason in game.rules.standing_room(state, f, f.at_mm)]:
        raise RefusedError(*reasons)
    state.stage, state.lineup = "play", tuple(state.figures.values())
    state.first_terrain = state.terrain
    if misfit := game.rules.space(state.mat).misfit:
        ctx.emit(CoreEvent.GRID_NOT_PRINTED(advice=misfit), loud=True)
    game.rules.begin(ctx)


def _confirm(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Clear the orders. If the camera confirms them (`tool` is "seen"), repeat those that may be unread.

    They are the attacks, and the orders in `numbers`, whose ends it could not see.
    """
    state = ctx.state
    if not state.orders:
        raise RefusedError(CoreReason.NO_ORDERS())
    if action.tool == "seen":
        numbered = list(enumerate(instructions_for(game, state, tasks_of(state)), 1))
        texts = [one.text for _, one in numbered if one.tasks[0].kind == "attack"]
        texts += [
            f"Out of the camera's sight, and taken as done. {one.text}" for n, one in numbered if n in action.numbers
        ]
        ctx.lines += [Line(f"{text}.", loud=True, turn=state.turn, echo=True) for text in texts]
        ctx.lines.append(Line("The camera has seen the orders carried out.", turn=state.turn, echo=True))
    state.orders = ()


def _retag(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Swap tags between like miniatures. A figure that loses its tag gets one of those set free, if there is one."""
    state, tags = ctx.state, dict(action.tags)
    taken = set(tags.values())
    if len(taken) < len(tags) or any(feature.tag in taken for feature in state.terrain):
        raise RefusedError(CoreReason.TAG_SHARED())
    gaining = [state.figure(name) for name in tags]
    freed = [figure for figure in gaining if figure.tag is not None and figure.tag not in taken]
    for figure in [f for f in state.figures.values() if f.tag in taken and f.name not in tags]:
        like = next((other for other in freed if other.profile == figure.profile), None)
        freed = [other for other in freed if other is not like]
        state.put(structs.replace(figure, tag=like.tag if like else None))
    for figure in gaining:
        state.put(structs.replace(figure, tag=tags[figure.name]))
    adopt_places(game, state, action)
    if action.at_mm:
        follow_hand(game, state, action.figure, action.at_mm)


def _roll(_: Game[R], __: Context[R], ___: Action) -> None:
    raise RefusedError(CoreReason.NO_DICE_WANTED())


def _choose_dice(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Set who rolls. `tool` is a kind of roll to switch over, or "all" or "none" by hand."""
    if action.tool not in ("all", "none", *game.roll_kinds):
        raise RefusedError(CoreReason.NO_SUCH_KIND_OF_ROLL(game=game.title))
    kinds = {"all": set(game.roll_kinds), "none": set()}.get(action.tool, set(ctx.state.by_hand) ^ {action.tool})
    ctx.state.by_hand = tuple(sorted(kinds))
    named = ", ".join(label.lower() for kind, label in game.roll_kinds.items() if kind in kinds)
    ctx.emit(CoreEvent.ROLLED_BY_HAND(rolls=named) if kinds else CoreEvent.ROLLED_BY_TABLET())


def _switch(game: Game[R], ctx: Context[R], action: Action) -> None:
    if action.tool not in game.switches:
        raise RefusedError(CoreReason.NO_SUCH_HOUSE_RULE(game=game.title))
    ctx.state.switches = tuple(sorted(set(ctx.state.switches) ^ {action.tool}))
    ctx.emit(
        CoreEvent.HOUSE_RULE_SWITCHED(rule=game.switches[action.tool].label, is_on=action.tool in ctx.state.switches)
    )


def _add(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Add a figure of the profile `tool`, for the side `target`, with the tag in `numbers` if there is one."""
    state = ctx.state
    if action.tool not in game.catalogue.profiles(state.homebrew):
        raise RefusedError(CoreReason.NO_SUCH_PROFILE(game=game.title))
    if len(state.figures) >= MAX_FIGURES:
        raise RefusedError(CoreReason.TABLE_FULL(count=MAX_FIGURES))
    figure = game.rules.new_figure(state, action.tool, spot_of(action))
    if action.target:
        if action.target not in (*game.player_sides, *game.sides, *(other.side for other in state.figures.values())):
            raise RefusedError(CoreReason.NO_SUCH_SIDE(game=game.title))
        figure = structs.replace(figure, side=action.target)
    tag = free_tag(state, action) if action.numbers else None
    if game.adopts_tags and tag is not None and f"Tag {tag}" not in state.figures:
        figure = structs.replace(figure, name=f"Tag {tag}")
    place(game.rules, state, as_seen(state, structs.replace(figure, tag=tag), action), spot_of(action))
    if tag is None:
        ctx.emit(CoreEvent.FIGURE_ADDED(figure=figure.name))
    else:
        ctx.emit(CoreEvent.TAGGED_FIGURE_ADDED(figure=figure.name, tag=tag))


def _assign(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Give a figure a tag, or with no `numbers` take its tag away. It goes to where the tag is."""
    state = ctx.state
    figure = state.figure(action.figure)
    if action.numbers:
        tag = free_tag(state, action)
        place(game.rules, state, structs.replace(figure, tag=tag), spot_of(action))
        ctx.emit(CoreEvent.TAG_ASSIGNED(tag=tag, figure=figure.name))
    else:
        state.put(structs.replace(figure, tag=None))
        ctx.emit(CoreEvent.TAG_FREED(figure=figure.name))


def _remove(_: Game[R], ctx: Context[R], action: Action) -> None:
    state = ctx.state
    figure = state.figure(action.figure)
    del state.figures[figure.name]
    state.orders = tuple(order for order in state.orders if order.figure != figure.name)
    ctx.emit(CoreEvent.FIGURE_REMOVED(figure=figure.name, in_play=state.stage == "play"))


def _move_terrain(_: Game[R], ctx: Context[R], action: Action) -> None:
    """Move the terrain `target` so that its tag is at `at_mm`. A piece drawn without its tag's place learns it."""
    state = ctx.state
    feature = next((f for f in state.terrain if f.name == action.target and f.tag is not None), None)
    if feature is None or action.heading_deg is None:
        raise RefusedError(CoreReason.TERRAIN_UNTAGGED())
    if feature.tag_at_mm is None:
        moved = structs.replace(feature, tag_at_mm=spot_of(action), tag_heading_deg=action.heading_deg)
    else:
        moved = structs.replace(feature, now_at_mm=spot_of(action), now_heading_deg=action.heading_deg)
        state.terrain = tuple(_carried(state, other, feature, moved) for other in state.terrain)
        ctx.emit(CoreEvent.TERRAIN_MOVED(terrain=feature.name, in_play=state.stage == "play"))
    state.terrain = tuple(moved if other is feature else other for other in state.terrain)


def _carried(state: State[R], piece: Feature, was: Feature, now: Feature) -> Feature:
    """Return a piece after another has moved. A door or window goes with the building or wall that it is in."""
    is_its_own = piece.kind in OPENINGS and piece.tag is None and was.kind in (*HOLLOW, "wall")
    if not is_its_own or shape_of(state.mat, piece).distance(shape_of(state.mat, was)) > OPENING_MM:
        return piece
    if piece.tag_at_mm is None:
        heading_deg = was.now_heading_deg if was.now_at_mm else was.tag_heading_deg
        piece = structs.replace(piece, tag_at_mm=was.now_at_mm or was.tag_at_mm, tag_heading_deg=heading_deg)
    return structs.replace(piece, now_at_mm=now.now_at_mm, now_heading_deg=now.now_heading_deg)


_SHARED: dict[ActionKind, Callable[[Game[Any], Context[Any], Action], None]] = {
    Kind.START: _start,
    Kind.CONFIRM: _confirm,
    Kind.RETAG: _retag,
    Kind.FORGET: forget,
    Kind.ROLL: _roll,
    Kind.DICE: _choose_dice,
    Kind.SWITCH: _switch,
    Kind.CLOSE_ENOUGH: set_close_enough,
    Kind.ADD: _add,
    Kind.ASSIGN: _assign,
    Kind.REMOVE: _remove,
    Kind.FACE: formation_actions.face,
    Kind.JOIN: formation_actions.join,
    Kind.MOVE_TERRAIN: _move_terrain,
}
