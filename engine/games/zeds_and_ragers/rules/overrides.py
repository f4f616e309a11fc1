"""List and apply overrides: settings and corrections that players may make at any time, for no AP."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.core.action import Action, RefusedError
from engine.core.events import Event
from engine.core.kit.figures import with_one
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Figure
from engine.games.zeds_and_ragers.ai import spawns
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.custom import catalogue
from engine.games.zeds_and_ragers.messages import Label, Told, Why
from engine.games.zeds_and_ragers.rules import skills
from engine.games.zeds_and_ragers.rules.board import board_of
from engine.games.zeds_and_ragers.rules.combat import blasts, casualties, defence
from engine.games.zeds_and_ragers.state import (
    COUNTDOWN,
    DAMAGE,
    GEAR,
    GUARD,
    MOVING,
    NERVE,
    OWED,
    PRONE,
    RIDING,
    RUNNING,
    USELESS,
    WALKS,
    Act,
    GameContext,
    GameState,
    Marker,
    add_score,
    add_to_pool,
    has,
    is_zombie,
    player_sides,
    remove_note,
    set_count,
    set_markers,
)
from storage.names import fold

KINDS = (Act.CALL, Act.COVER, Act.EVENT, Act.ENTER_GRENADE)
MISSION_POINTS = 25
# Ids that an action carries as its `tool`, to say what it changes.
MARKER, WOUND, INFECTION, STEADY = "marker", "wound", "infection", "steady"
SET_GUARD, GAIN, LOSE = "guard", "gain", "lose"
SCORE, POOL, SPAWN = "score", "pool", "spawn"
# Ids that it carries as its `target`, to say which wound.
NO_WOUND, LIGHT_WOUND, SERIOUS_WOUND = "Unhurt", "Wounded", "Seriously wounded"

WOUND_DAMAGE = {NO_WOUND: 0, LIGHT_WOUND: 1, SERIOUS_WOUND: book.SERIOUS}
WOUND_LABELS = {NO_WOUND: Label.UNHURT, LIGHT_WOUND: Label.WOUNDED, SERIOUS_WOUND: Label.SERIOUSLY_WOUNDED}
GUARDS = {"": Label.USUAL_GUARD, defence.PARRY: Label.PARRY, defence.DODGE: Label.DODGE, defence.ASK: Label.ASK_GUARD}
ZOMBIE_MARKERS = (PRONE, MOVING)
SURVIVOR_MARKERS = (WALKS, RIDING, PRONE, MOVING, RUNNING)

Group = Literal["zombie", "guard", "condition", "gear", "event", "cover"]


class Override(NamedTuple):
    group: Group
    label: Event | str  # a string is the name of an item or a terrain piece
    action: Action
    chosen: bool = False
    detail: Event | None = None


def for_figure(state: GameState, figure: Figure) -> Iterator[Override]:
    """Yield the overrides of one figure's guard, condition and gear."""

    def call(group: Group, label: Event | str, what: str, value: str = "", *, chosen: bool = False) -> Override:
        return Override(group, label, Action(Act.CALL, figure.name, target=value, tool=what), chosen)

    if is_zombie(figure):
        for marker in ZOMBIE_MARKERS:
            yield call("zombie", Label.MARKER(marker=marker), MARKER, marker, chosen=has(figure, marker))
        return
    for guard, label in GUARDS.items():
        yield call("guard", label(), SET_GUARD, guard, chosen="".join(figure.noted(GUARD)) == guard)
    for marker in SURVIVOR_MARKERS:
        yield call("condition", Label.MARKER(marker=marker), MARKER, marker, chosen=has(figure, marker))
    worst = max(least for least in WOUND_DAMAGE.values() if least <= figure.count(DAMAGE))
    for wound, least in WOUND_DAMAGE.items():
        yield call("condition", WOUND_LABELS[wound](), WOUND, wound, chosen=least == worst)
    yield call("condition", Label.INFECTED(), INFECTION, chosen=bool(figure.count(COUNTDOWN)))
    if figure.noted(NERVE) or figure.noted(OWED):
        yield call("condition", Label.STEADY(), STEADY)
    for item in dict.fromkeys(figure.noted(GEAR)):
        yield call("gear", Label.LOSE_ITEM(item=item), LOSE, item)
    for item in (*catalogue(state.homebrew).weapons, *book.ARMOUR):
        if item != book.UNARMED:
            yield call("gear", item, GAIN, item)


def for_table(state: GameState) -> Iterator[Override]:
    """Yield the players' own events, and a change of cover for each terrain piece."""
    if state.stage == "play":
        yield from _events(state)
    entered = catalogue(state.homebrew).covers
    for piece, rule in board_of(state).rules.items():
        is_entered = fold(piece) in entered
        if rule.grade or is_entered:
            detail = Label.COVER(cover=rule.cover, is_entered=is_entered)
            yield Override("cover", piece, Action(Act.COVER, target=piece), detail=detail)


def apply(ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == Act.ENTER_GRENADE:
        for key in blasts.GRENADE_KEYS:
            skills.ask_gap(ctx, key)
        return
    offered = for_figure(state, state.figure(action.figure)) if action.kind == Act.CALL else for_table(state)
    override = next((each for each in offered if each.action == action), None)
    if override is None:
        raise RefusedError(Why.NO_SUCH_OVERRIDE())
    if action.kind == Act.COVER:
        piece = action.target
        cover = book.COVERS[(board_of(state).rules[piece].grade + 1) % len(book.COVERS)]
        learn(state, "terrain", piece, "cover", cover)
        ctx.emit(Told.COVER_OVERRIDDEN(piece=piece, cover=cover))
    elif action.kind == Act.EVENT:
        ctx.emit(Told.EVENT_CALLED(event=override.label))
        _apply_event(ctx, action)
    else:
        what, value = action.tool, action.target
        is_undone = override.chosen and what in (MARKER, INFECTION)
        ctx.emit(Told.FIGURE_OVERRIDDEN(figure=action.figure, is_undone=is_undone, change=override.label))
        if value == RIDING and not is_undone:
            skills.ask_gap(ctx, "ride")
        _change_figure(state, state.figure(action.figure), what, value)


def _events(state: GameState) -> Iterator[Override]:
    for side in player_sides(state):
        for points in (MISSION_POINTS, -MISSION_POINTS):
            action = Action(Act.EVENT, target=side, tool=SCORE, numbers=(points,))
            yield Override("event", Label.ADD_SCORE(points=points, side=side), action)
    for side in (*player_sides(state), book.ZOMBIES):
        yield Override("event", Label.ADD_POINT(side=side), Action(Act.EVENT, target=side, tool=POOL))
    if spawns.spawn_marks(state):
        for profile in book.UNDEAD:
            yield Override("event", Label.SPAWN(profile=profile), Action(Act.EVENT, target=profile, tool=SPAWN))


def _apply_event(ctx: GameContext, action: Action) -> None:
    what = action.tool
    if what == SCORE:
        add_score(ctx.state, side=action.target, points=action.numbers[0])
    elif what == POOL:
        add_to_pool(ctx.state, side=action.target, points=1)
    else:
        spawns.bring_on(ctx, profiles=[action.target], why="Players' call.")


def _change_figure(state: GameState, figure: Figure, what: str, value: str) -> None:
    name = figure.name
    if what == MARKER:
        _toggle_marker(state, figure, next(marker for marker in SURVIVOR_MARKERS if marker == value))
    elif what == WOUND:
        set_count(state, name, DAMAGE, WOUND_DAMAGE[value])
    elif what == INFECTION:
        set_count(state, name, COUNTDOWN, 0 if figure.count(COUNTDOWN) else casualties.TURNS_TO_TURN)
    elif what == STEADY:
        state.put(figure.noting(NERVE, ()).noting(OWED, ()))
    elif what == SET_GUARD:
        state.put(figure.noting(GUARD, (value,) if value else ()))
    elif what == GAIN:
        state.put(with_one(figure, GEAR, value))
    else:
        remove_note(state, name, GEAR, value)
        remove_note(state, name, USELESS, value)


def _toggle_marker(state: GameState, figure: Figure, marker: Marker) -> None:
    """Turn a marker on or off. A figure that is running is always moving too."""
    if has(figure, marker):
        set_markers(state, figure.name, off=(MOVING, RUNNING) if marker == MOVING else (marker,))
    elif marker == RUNNING:
        set_markers(state, figure.name, RUNNING, MOVING)
    else:
        set_markers(state, figure.name, marker)
