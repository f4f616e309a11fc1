"""The actions that every game has: setting up, settings, tags, and confirming orders."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.context import Context
from engine.core.game import Game
from engine.core.instructions.sequence import instructions_for
from engine.core.instructions.tasks import tasks_of
from engine.core.kit.close_enough import adopt_places, set_close_enough
from engine.core.kit.placement import free_tag, place, spot_of
from engine.core.position import MAX_FIGURES
from engine.core.scenario.custom_profiles import forget
from engine.core.state import R, State
from engine.core.terrain import HOLLOW, OPENING_MM, OPENINGS, Feature, shape_of
from engine.core.view import Line


def act(game: Game[R], ctx: Context[R], action: Action) -> None:
    state = ctx.state
    if action.kind in game.anytime_kinds and state.stage != "over":
        game.act(ctx, action)
    elif action.kind in _SHARED:
        figure = state.figures.get(action.figure)
        names_one = action.kind in ("add", "assign", "remove")
        blind = [s for s in game.blind_seats if names_one and figure not in game.known_to(state, s).figures.values()]
        with ctx.hiding(*blind):
            _SHARED[action.kind](game, ctx, action)
    elif state.stage == "setup" and action.kind == "move":
        place(game, state, state.figure(action.figure), spot_of(action))
    elif state.stage != "play":
        raise RefusedError("Start the game first." if state.stage == "setup" else "The game is over.")
    elif state.orders and not _is_correction(game, state, action):
        raise RefusedError("Carry out the orders and confirm them first.", for_now=True)
    else:
        game.act(ctx, action)


def _is_correction(game: Game[R], state: State[R], action: Action) -> bool:
    if action.kind == "allow" and not action.tool:
        return True
    return action.kind in ("move", "allow") and game.is_automatic(state, state.figure(action.figure))


def _start(game: Game[R], ctx: Context[R], _: Action) -> None:
    state = ctx.state
    if state.stage != "setup":
        raise RefusedError("The game has already started.")
    if reasons := [reason for f in state.figures.values() for reason in game.standing_room(state, f, f.at_mm)]:
        raise RefusedError(*reasons)
    state.stage, state.lineup = "play", tuple(state.figures.values())
    state.first_terrain = state.terrain
    game.begin(ctx)


def _confirm(game: Game[R], ctx: Context[R], action: Action) -> None:
    """With the `tool` "seen" the camera confirms. Nobody may have read the attacks yet, so they are told again."""
    state = ctx.state
    if not state.orders:
        raise RefusedError("There are no orders to confirm.")
    if action.tool == "seen":
        attacks = (d.text for d in instructions_for(game, state, tasks_of(state)) if d.errands[0].kind == "attack")
        ctx.lines += [Line(f"{text}.", loud=True, turn=state.turn, echo=True) for text in attacks]
        ctx.lines.append(Line("The camera has seen the orders carried out.", turn=state.turn, echo=True))
    state.orders = ()


def _retag(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Like miniatures have changed places. A figure that loses its tag gets one of those set free, if there is one."""
    state, tags = ctx.state, dict(action.tags)
    taken = set(tags.values())
    if len(taken) < len(tags) or any(feature.tag in taken for feature in state.terrain):
        raise RefusedError("A tag belongs to one figure only.")
    gaining = [state.figure(name) for name in tags]
    freed = [figure for figure in gaining if figure.tag is not None and figure.tag not in taken]
    for figure in [f for f in state.figures.values() if f.tag in taken and f.name not in tags]:
        like = next((other for other in freed if other.profile == figure.profile), None)
        freed = [other for other in freed if other is not like]
        state.put(structs.replace(figure, tag=like.tag if like else None))
    for figure in gaining:
        state.put(structs.replace(figure, tag=tags[figure.name]))
    adopt_places(game, state, action)


def _roll(_: Game[R], __: Context[R], ___: Action) -> None:
    raise RefusedError("No dice are wanted now.")


def _choose_dice(game: Game[R], ctx: Context[R], action: Action) -> None:
    """`tool` is a kind of roll, to be switched over; or "all" or "none" by hand."""
    if action.tool not in ("all", "none", *game.roll_kinds):
        raise RefusedError(f"{game.title} has no such kind of roll.")
    kinds = {"all": set(game.roll_kinds), "none": set()}.get(action.tool, set(ctx.state.by_hand) ^ {action.tool})
    ctx.state.by_hand = tuple(sorted(kinds))
    named = ", ".join(label.lower() for kind, label in game.roll_kinds.items() if kind in kinds)
    ctx.say(f"Done by hand: {named}." if kinds else "The tablet rolls all the dice.")


def _switch(game: Game[R], ctx: Context[R], action: Action) -> None:
    if action.tool not in game.switches:
        raise RefusedError(f"{game.title} has no such house rule.")
    ctx.state.switches = tuple(sorted(set(ctx.state.switches) ^ {action.tool}))
    ctx.say(f"House rule {'on' if action.tool in ctx.state.switches else 'off'}: {game.switches[action.tool].label}.")


def _add(game: Game[R], ctx: Context[R], action: Action) -> None:
    """A new figure of the profile `tool`, for the side `target`, with the tag in `numbers` if there is one."""
    state = ctx.state
    if action.tool not in game.profiles(state.homebrew):
        raise RefusedError(f"{game.title} has no such profile.")
    if len(state.figures) >= MAX_FIGURES:
        raise RefusedError(f"The table holds at most {MAX_FIGURES} figures.")
    figure = game.new_figure(state, action.tool, spot_of(action))
    if action.target:
        if action.target not in (*game.player_sides, *game.sides, *(other.side for other in state.figures.values())):
            raise RefusedError(f"{game.title} has no such side.")
        figure = structs.replace(figure, side=action.target)
    tag = free_tag(state, action) if action.numbers else None
    if game.adopts_tags and tag is not None and f"Tag {tag}" not in state.figures:
        figure = structs.replace(figure, name=f"Tag {tag}")
    place(game, state, structs.replace(figure, tag=tag), spot_of(action))
    ctx.say(f"{figure.name} joins the game{'' if tag is None else f', with tag {tag}'}.")


def _assign(game: Game[R], ctx: Context[R], action: Action) -> None:
    """Give a figure a tag, or with no `numbers` take its tag away. It goes to where the tag is."""
    state = ctx.state
    figure = state.figure(action.figure)
    if action.numbers:
        tag = free_tag(state, action)
        place(game, state, structs.replace(figure, tag=tag), spot_of(action))
        ctx.say(f"Tag {tag} is {figure.name}.")
    else:
        state.put(structs.replace(figure, tag=None))
        ctx.say(f"{figure.name} has no tag now.")


def _remove(_: Game[R], ctx: Context[R], action: Action) -> None:
    state = ctx.state
    figure = state.figure(action.figure)
    del state.figures[figure.name]
    state.orders = tuple(order for order in state.orders if order.figure != figure.name)
    ctx.say(f"{figure.name} leaves the game." + (" Players' call." if state.stage == "play" else ""))


def _move_terrain(_: Game[R], ctx: Context[R], action: Action) -> None:
    """The tag of the terrain `target` is at `at_mm`. A piece drawn without its tag's place learns it now."""
    state = ctx.state
    feature = next((f for f in state.terrain if f.name == action.target and f.tag is not None), None)
    if feature is None or action.heading_deg is None:
        raise RefusedError("Only terrain with a tag moves with it.")
    if feature.tag_at_mm is None:
        moved = structs.replace(feature, tag_at_mm=spot_of(action), tag_heading_deg=action.heading_deg)
    else:
        moved = structs.replace(feature, now_at_mm=spot_of(action), now_heading_deg=action.heading_deg)
        state.terrain = tuple(_carried(state, other, feature, moved) for other in state.terrain)
        ctx.say(f"Terrain moved: {feature.name}." + (" Players' call." if state.stage == "play" else ""))
    state.terrain = tuple(moved if other is feature else other for other in state.terrain)


def _carried(state: State[R], piece: Feature, was: Feature, now: Feature) -> Feature:
    """A door or window goes with the building or wall that it is in."""
    is_its_own = piece.kind in OPENINGS and piece.tag is None and was.kind in (*HOLLOW, "wall")
    if not is_its_own or shape_of(state.mat, piece).distance(shape_of(state.mat, was)) > OPENING_MM:
        return piece
    if piece.tag_at_mm is None:
        heading_deg = was.now_heading_deg if was.now_at_mm else was.tag_heading_deg
        piece = structs.replace(piece, tag_at_mm=was.now_at_mm or was.tag_at_mm, tag_heading_deg=heading_deg)
    return structs.replace(piece, now_at_mm=now.now_at_mm, now_heading_deg=now.now_heading_deg)


_SHARED: dict[str, Callable[[Game[Any], Context[Any], Action], None]] = {
    "start": _start,
    "confirm": _confirm,
    "retag": _retag,
    "forget": forget,
    "roll": _roll,
    "dice": _choose_dice,
    "switch": _switch,
    "close-enough": set_close_enough,
    "add": _add,
    "assign": _assign,
    "remove": _remove,
    "move-terrain": _move_terrain,
}
