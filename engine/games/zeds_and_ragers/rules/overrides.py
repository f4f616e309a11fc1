"""List and apply overrides: settings and corrections that players may make at any time, for no AP."""

from collections.abc import Iterator
from functools import partial

from engine.core.action import Action
from engine.core.events import Event
from engine.core.kit.figures import with_count, without_one
from engine.core.kit.overrides import (
    Override,
    Overrides,
    becomes,
    call_for,
    gain_items,
    lose_items,
    overrule,
    players_call,
)
from engine.core.messages import CoreEvent
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Figure
from engine.games.zeds_and_ragers.ai import spawns
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.custom import catalogue
from engine.games.zeds_and_ragers.messages import Label, Told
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
    Rules,
    add_score,
    add_to_pool,
    has,
    is_zombie,
    player_sides,
    set_markers,
)
from storage.names import fold

KINDS = (Act.CALL, Act.COVER, Act.EVENT, Act.ENTER_GRENADE)
MISSION_POINTS = 25
# Ids that an action carries as its `tool`, to say what it changes.
MARKER, WOUND, INFECTION, STEADY = "marker", "wound", "infection", "steady"
SET_GUARD, SCORE, POOL, SPAWN = "guard", "score", "pool", "spawn"
# Ids that it carries as its `target`, to say which wound.
NO_WOUND, LIGHT_WOUND, SERIOUS_WOUND = "Unhurt", "Wounded", "Seriously wounded"

WOUND_DAMAGE = {NO_WOUND: 0, LIGHT_WOUND: 1, SERIOUS_WOUND: book.SERIOUS}
WOUND_LABELS = {NO_WOUND: Label.UNHURT, LIGHT_WOUND: Label.WOUNDED, SERIOUS_WOUND: Label.SERIOUSLY_WOUNDED}
GUARDS = {"": Label.USUAL_GUARD, defence.PARRY: Label.PARRY, defence.DODGE: Label.DODGE, defence.ASK: Label.ASK_GUARD}
ZOMBIE_MARKERS = (PRONE, MOVING)
SURVIVOR_MARKERS = (WALKS, RIDING, PRONE, MOVING, RUNNING)


def apply(ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == Act.ENTER_GRENADE:
        for key in blasts.GRENADE_KEYS:
            skills.ask_gap(ctx, key)
    else:
        allowed = for_figure(state, state.figure(action.figure)) if action.kind == Act.CALL else for_table(state)
        overrule(ctx, allowed, action, tell=partial(_log_line, state))


def for_figure(state: GameState, figure: Figure) -> Overrides[Rules]:
    if is_zombie(figure):
        return {Label.ZOMBIE_MENU(): [_toggle(figure, marker) for marker in ZOMBIE_MARKERS]}
    known = (item for item in (*catalogue(state.homebrew).weapons, *book.ARMOUR) if item != book.UNARMED)
    gear: list[Override[Rules]] = lose_items(figure, figure.noted(GEAR), _without)
    gear += gain_items(figure, GEAR, known)
    return {
        Label.GUARD_MENU(): list(_guards(figure)),
        Label.CONDITION_MENU(): list(_conditions(figure)),
        CoreEvent.GEAR_MENU(): gear,
    }


def for_table(state: GameState) -> Overrides[Rules]:
    events = list(_events(state)) if state.stage == "play" else []
    return {CoreEvent.EVENTS_MENU(): events, Label.COVER_MENU(): list(_covers(state))}


def _log_line(state: GameState, override: Override[Rules]) -> Event:
    action = override.action
    if action.kind == Act.COVER:
        return Told.COVER_OVERRIDDEN(piece=action.target, cover=_next_cover(state, action.target))
    if action.kind == Act.EVENT:
        return players_call(override)
    is_undone = override.chosen and action.tool in (MARKER, INFECTION)
    return Told.FIGURE_OVERRIDDEN(figure=action.figure, is_undone=is_undone, change=override.label)


def _guards(figure: Figure) -> Iterator[Override[Rules]]:
    for guard, label in GUARDS.items():
        changed = figure.noting(GUARD, (guard,) if guard else ())
        yield becomes(label(), SET_GUARD, changed, guard, chosen="".join(figure.noted(GUARD)) == guard)


def _conditions(figure: Figure) -> Iterator[Override[Rules]]:
    yield from (_toggle(figure, marker) for marker in SURVIVOR_MARKERS)
    worst = max(least for least in WOUND_DAMAGE.values() if least <= figure.count(DAMAGE))
    for wound, least in WOUND_DAMAGE.items():
        changed = figure if least == figure.count(DAMAGE) else with_count(figure, DAMAGE, least)
        yield becomes(WOUND_LABELS[wound](), WOUND, changed, wound, chosen=least == worst)
    is_infected = bool(figure.count(COUNTDOWN))
    changed = with_count(figure, COUNTDOWN, 0 if is_infected else casualties.TURNS_TO_TURN)
    yield becomes(Label.INFECTED(), INFECTION, changed, chosen=is_infected)
    if figure.noted(NERVE) or figure.noted(OWED):
        yield becomes(Label.STEADY(), STEADY, figure.noting(NERVE, ()).noting(OWED, ()))


def _toggle(figure: Figure, marker: Marker) -> Override[Rules]:
    """Return an override that turns a marker on or off. A figure that is running is always moving too."""

    def toggle(ctx: GameContext) -> None:
        if has(figure, marker):
            set_markers(ctx.state, figure.name, off=(MOVING, RUNNING) if marker == MOVING else (marker,))
        elif marker == RUNNING:
            set_markers(ctx.state, figure.name, RUNNING, MOVING)
        else:
            if marker == RIDING:
                skills.ask_gap(ctx, "ride")
            set_markers(ctx.state, figure.name, marker)

    return Override(Label.MARKER(marker=marker), call_for(figure, MARKER, marker), toggle, chosen=has(figure, marker))


def _without(figure: Figure, item: str) -> Figure:
    return without_one(without_one(figure, GEAR, item), USELESS, item)


def _events(state: GameState) -> Iterator[Override[Rules]]:
    for side in player_sides(state):
        for points in (MISSION_POINTS, -MISSION_POINTS):
            action = Action(Act.EVENT, target=side, tool=SCORE, numbers=(points,))
            yield Override(Label.ADD_SCORE(points=points, side=side), action, partial(_score, side, points))
    for side in (*player_sides(state), book.ZOMBIES):
        yield Override(Label.ADD_POINT(side=side), Action(Act.EVENT, target=side, tool=POOL), partial(_add_point, side))
    for profile in book.UNDEAD if spawns.spawn_marks(state) else ():
        spawn = partial(spawns.bring_on, profiles=[profile], why="Players' call.")
        yield Override(Label.SPAWN(profile=profile), Action(Act.EVENT, target=profile, tool=SPAWN), spawn)


def _score(side: str, points: int, ctx: GameContext) -> None:
    add_score(ctx.state, side, points)


def _add_point(side: str, ctx: GameContext) -> None:
    add_to_pool(ctx.state, side, 1)


def _covers(state: GameState) -> Iterator[Override[Rules]]:
    entered = catalogue(state.homebrew).covers
    for piece, rule in board_of(state).rules.items():
        is_entered = fold(piece) in entered
        if rule.grade or is_entered:
            detail = Label.COVER(cover=rule.cover, is_entered=is_entered)
            yield Override(piece, Action(Act.COVER, target=piece), partial(_change_cover, piece), detail)


def _next_cover(state: GameState, piece: str) -> str:
    return book.COVERS[(board_of(state).rules[piece].grade + 1) % len(book.COVERS)]


def _change_cover(piece: str, ctx: GameContext) -> None:
    learn(ctx.state, "terrain", piece, "cover", _next_cover(ctx.state, piece))
