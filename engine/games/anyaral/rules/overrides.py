"""List and apply the players' overrides, which stand in for abilities and scenarios outside the book."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.events import Event
from engine.core.kit.ground.placement import spot_of
from engine.core.kit.overrides import Override, Overrides, becomes, overrule, players_call
from engine.core.messages import CoreReason
from engine.core.space import is_on_table
from engine.core.state import Figure, Option
from engine.core.words import capital
from engine.games.anyaral.data.book import catalogue
from engine.games.anyaral.messages import Label, Told
from engine.games.anyaral.rules import board, clouds, forces, objects
from engine.games.anyaral.rules.combat import casualties, combat_phase, melee
from engine.games.anyaral.rules.travel import boats, crew
from engine.games.anyaral.state import (
    SPENT,
    STUNNED,
    TANGLES,
    TERRIFIED,
    Act,
    Boat,
    GameContext,
    GameState,
    Rules,
    Strike,
    marked,
    marking,
    on_foot,
    stamina,
)
from engine.geometry.plane import Point

MOST_TANGLES, CLOUD_INCHES = 4, range(1, 9)
MAX_TOOL_CHARS, MAX_BOAT_CHARS = 80, 50

# The overrides' ids. They are sent to /api/act and stored in saves, so they stay as they are if a label changes.
CLOUD, OBJECT, CORACLE = "A cloud", "An Object", "A coracle"
RIDE, FIGHT, TAKE_SAVE = "Ride {}", "Fight {} now", "Take a Toughness save"
ADD_EFFECT, END_EFFECT = {STUNNED: "Stunned", TERRIFIED: "Terrified"}, "No longer {}"
ADD_TANGLE, REMOVE_TANGLE = "One more Entangled counter", "One Entangled counter fewer"
SPEND_STAMINA, REPLENISH_STAMINA, GAIN_STAMINA = "Spend 1 Stamina", "Replenish 1 Stamina", "Gain 1 Stamina"
CAST_OFF, TAKE_IN_TOW = "{}: cast off", "{}: take in tow"
REVERSE_BOAT, SET_SPEED = "{}: swap prow and stern", "{}: Speed {}"
DECLARE_WINNER, DECLARE_DRAW = "{} wins", "A draw"


def apply(ctx: GameContext, action: Action) -> None:
    state = ctx.state
    is_placed = not action.figure and action.tool in PLACEABLE
    allowed = for_figure(state, state.figure(action.figure)) if action.figure else for_table(state, action.at_mm)
    call = Action(Act.CALL, action.figure, tool=action.tool, at_mm=action.at_mm if is_placed else None)
    overrule(ctx, allowed, call, tell=(lambda each: Told.PUT_ON_TABLE(thing=each.label)) if is_placed else players_call)


def for_figure(state: GameState, figure: Figure) -> Overrides[Rules]:
    return {Label.EFFECTS_MENU(): list(_effects(state, figure))}


def for_table(state: GameState, at_mm: Point | None) -> Overrides[Rules]:
    """Return the overrides that name no figure. What they put on the table goes at `at_mm`."""
    for_boats = [
        each for boat in board.board_of(state).of(*board.BOATS) for each in _for_boat(state, boat.name, boat.kind)
    ]
    if state.stage != "play":
        return {Label.BOATS_MENU(): for_boats}
    endings = [_ending(DECLARE_WINNER.format(capital(side)), side) for side in forces.standing(state)]
    return {
        Label.PLACE_MENU(): [_placing(key, at_mm) for key in PLACEABLE],
        Label.BOATS_MENU(): for_boats,
        Label.ENDINGS_MENU(): [*endings, _ending(DECLARE_DRAW, None)],
    }


def _call(override_id: str, figure: str = "") -> Action:
    return Action(Act.CALL, figure, tool=override_id[:MAX_TOOL_CHARS])


def _effects(state: GameState, figure: Figure) -> Iterator[Override[Rules]]:
    for vehicle in (each for each in on_foot(state) if crew.has_a_seat(state, each, figure)):
        mount = partial(crew.mount, figure=figure, vehicle=vehicle)
        yield Override(Label.RIDE(vehicle=vehicle.name), _call(RIDE.format(vehicle.name), figure.name), mount)
    if state.stage != "play":
        return
    for effect in (STUNNED, TERRIFIED):
        if marked(figure, effect):
            yield becomes(Label.END_EFFECT(effect=effect), END_EFFECT.format(effect), marking(figure, effect, False))
        else:
            yield becomes(Label.ADD_EFFECT(effect=effect), ADD_EFFECT[effect], marking(figure, effect))
    changes = (
        (ADD_TANGLE, Label.ADD_TANGLE(), TANGLES, 1, figure.count(TANGLES) < MOST_TANGLES),
        (REMOVE_TANGLE, Label.REMOVE_TANGLE(), TANGLES, -1, figure.count(TANGLES) > 0),
        (SPEND_STAMINA, Label.SPEND_STAMINA(), SPENT, 1, stamina(state, figure) > 0),
        (REPLENISH_STAMINA, Label.REPLENISH_STAMINA(), SPENT, -1, figure.count(SPENT) > 0),
        (GAIN_STAMINA, Label.GAIN_STAMINA(), SPENT, -1, figure.count(SPENT) == 0),
    )
    for override_id, label, counter, amount, applies in changes:
        if applies:
            yield becomes(label, override_id, figure.adding(counter, amount))
    if not state.orders:
        yield Override(Label.TAKE_SAVE(), _call(TAKE_SAVE, figure.name), partial(_save, figure=figure))
        for foe in (each for each in state.figures.values() if combat_phase.in_reach(state, figure, each)):
            fight = partial(melee.fight, strike=Strike(figure.name, foe.name))
            yield Override(Label.FIGHT_NOW(foe=foe.name), _call(FIGHT.format(foe.name), figure.name), fight)


def _placing(override_id: str, at_mm: Point | None) -> Override[Rules]:
    (label, put), action = PLACEABLE[override_id], Action(Act.CALL, tool=override_id, at_mm=at_mm)

    def put_on_table(ctx: GameContext) -> None:
        if not is_on_table(ctx.state.mat, spot_of(action)):
            raise RefusedError(CoreReason.OFF_THE_TABLE())
        put(ctx, spot_of(action))

    return Override(label, action, put_on_table, placing=Label.PLACE_PROMPT())


def _ending(override_id: str, winner: str | None) -> Override[Rules]:
    label = Label.DECLARE_DRAW() if winner is None else Label.DECLARE_WINNER(side=winner)
    action, confirm = _call(override_id), Label.CONFIRM_ENDING()
    return Override(label, action, lambda ctx: ctx.finish(winner, Told.GAME_ENDED()), confirm=confirm)


def _for_boat(state: GameState, name: str, kind: str) -> Iterator[Override[Rules]]:
    boat, short = boats.boat_state(state, name), capital(name)[:MAX_BOAT_CHARS]

    def change(override_id: str, label: Event, changed: Boat) -> Override[Rules]:
        return Override(label, _call(override_id), lambda ctx: boats.put_boat(ctx.state, name, changed))

    if kind == "barge" and boat.tows:
        yield change(CAST_OFF.format(short), Label.CAST_OFF(boat=short), structs.replace(boat, tows=False))
    elif kind == "barge":
        yield change(TAKE_IN_TOW.format(short), Label.TAKE_IN_TOW(boat=short), structs.replace(boat, tows=True))
    else:
        turned = structs.replace(boat, reversed=not boat.reversed)
        yield change(REVERSE_BOAT.format(short), Label.REVERSE_BOAT(boat=short), turned)
        for speed in range(catalogue(state.homebrew).sizes.top_speed + 1):
            if speed != boat.speed:
                label = Label.SET_SPEED(boat=short, speed=speed)
                yield change(SET_SPEED.format(short, speed), label, structs.replace(boat, speed=speed))


def _save(ctx: GameContext, figure: Figure) -> None:
    if not casualties.saves(ctx, figure, 1):
        casualties.remove(ctx, figure.name, Told.KILLED(figure=figure.name))


def _put_cloud(ctx: GameContext, at_mm: Point) -> None:
    options = [Option.of(Told.CLOUD_WIDTH(width_inches=width)) for width in CLOUD_INCHES]
    clouds.add(ctx.state, "cloud", at_mm, CLOUD_INCHES[ctx.choose(Told.ASK_CLOUD_WIDTH(), options, default=2)])


PLACEABLE: dict[str, tuple[Event, Callable[[GameContext, Point], object]]] = {
    CLOUD: (Label.A_CLOUD(), _put_cloud),
    OBJECT: (Label.AN_OBJECT(), lambda ctx, at_mm: objects.add(ctx.state, "Loot", at_mm)),
    CORACLE: (Label.A_CORACLE(), lambda ctx, at_mm: objects.add(ctx.state, "Coracle", at_mm)),
}
