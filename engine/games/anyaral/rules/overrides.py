"""List and apply the players' overrides, which stand in for abilities and scenarios outside the book."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.events import Event
from engine.core.kit.placement import spot_of
from engine.core.messages import CoreReason
from engine.core.space import is_on_table
from engine.core.state import Figure, Option
from engine.core.words import capital
from engine.games.anyaral.data.book import catalogue
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules import board, clouds, forces, objects
from engine.games.anyaral.rules.combat import casualties, combat_phase, melee
from engine.games.anyaral.rules.travel import boats, crew
from engine.games.anyaral.state import (
    SPENT,
    STUNNED,
    TANGLES,
    TERRIFIED,
    Boat,
    GameContext,
    GameState,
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


class Override(NamedTuple):
    id: str
    label: Event
    do: Callable[[GameContext], object]

    @property
    def tool(self) -> str:
        """Return the id, cut to fit an action's `tool`."""
        return self.id[:MAX_TOOL_CHARS]


class Placeable(NamedTuple):
    """Something that the players may put anywhere on the table."""

    label: Event
    put: Callable[[GameContext, Point], object]


def apply(ctx: GameContext, action: Action) -> None:
    state, override_id = ctx.state, action.tool
    if not action.figure and override_id in PLACEABLE and state.stage == "play":
        if not is_on_table(state.mat, spot_of(action)):
            raise RefusedError(CoreReason.OFF_THE_TABLE())
        ctx.emit(Told.PUT_ON_TABLE(thing=PLACEABLE[override_id].label))
        PLACEABLE[override_id].put(ctx, spot_of(action))
        return
    found = for_figure(state, state.figure(action.figure)) if action.figure else (*for_boats(state), *endings(state))
    override = next((each for each in found if each.tool == override_id), None)
    if override is None:
        raise RefusedError(Why.NO_SUCH_OVERRIDE())
    if action.figure:
        ctx.emit(Told.FIGURE_OVERRIDDEN(figure=action.figure, override=override.label))
    else:
        ctx.emit(Told.OVERRIDDEN(override=override.label))
    override.do(ctx)


def for_figure(state: GameState, figure: Figure) -> Iterator[Override]:
    def becomes(override_id: str, label: Event, changed: Figure) -> Override:
        return Override(override_id, label, lambda ctx: ctx.state.put(changed))

    for vehicle in (each for each in on_foot(state) if crew.has_a_seat(state, each, figure)):
        mount = partial(crew.mount, figure=figure, vehicle=vehicle)
        yield Override(RIDE.format(vehicle.name), Told.RIDE(vehicle=vehicle.name), mount)
    if state.stage != "play":
        return
    for effect in (STUNNED, TERRIFIED):
        if marked(figure, effect):
            yield becomes(END_EFFECT.format(effect), Told.END_EFFECT(effect=effect), marking(figure, effect, False))
        else:
            yield becomes(ADD_EFFECT[effect], Told.ADD_EFFECT(effect=effect), marking(figure, effect))
    changes = (
        (ADD_TANGLE, Told.ADD_TANGLE(), TANGLES, 1, figure.count(TANGLES) < MOST_TANGLES),
        (REMOVE_TANGLE, Told.REMOVE_TANGLE(), TANGLES, -1, figure.count(TANGLES) > 0),
        (SPEND_STAMINA, Told.SPEND_STAMINA(), SPENT, 1, stamina(state, figure) > 0),
        (REPLENISH_STAMINA, Told.REPLENISH_STAMINA(), SPENT, -1, figure.count(SPENT) > 0),
        (GAIN_STAMINA, Told.GAIN_STAMINA(), SPENT, -1, figure.count(SPENT) == 0),
    )
    for override_id, label, counter, amount, applies in changes:
        if applies:
            yield becomes(override_id, label, figure.adding(counter, amount))
    if not state.orders:
        yield Override(TAKE_SAVE, Told.TAKE_SAVE(), partial(_save, figure=figure))
        for foe in (each for each in state.figures.values() if combat_phase.in_reach(state, figure, each)):
            fight = partial(melee.fight, strike=Strike(figure.name, foe.name))
            yield Override(FIGHT.format(foe.name), Told.FIGHT_NOW(foe=foe.name), fight)


def for_boats(state: GameState) -> Iterator[Override]:
    for piece in board.board_of(state).of(*board.BOATS):
        yield from _for_boat(state, piece.name, is_barge=piece.kind == "barge")


def endings(state: GameState) -> Iterator[Override]:
    def won_by(winner: str | None) -> Callable[[GameContext], None]:
        return lambda ctx: ctx.finish(winner, Told.GAME_ENDED())

    if state.stage == "play":
        for side in forces.standing(state):
            yield Override(DECLARE_WINNER.format(capital(side)), Told.DECLARE_WINNER(side=side), won_by(side))
        yield Override(DECLARE_DRAW, Told.DECLARE_DRAW(), won_by(None))


def _for_boat(state: GameState, name: str, *, is_barge: bool) -> Iterator[Override]:
    boat, short = boats.boat_state(state, name), capital(name)[:MAX_BOAT_CHARS]

    def becomes(override_id: str, label: Event, changed: Boat) -> Override:
        return Override(override_id, label, lambda ctx: boats.put_boat(ctx.state, name, changed))

    if is_barge and boat.tows:
        yield becomes(CAST_OFF.format(short), Told.CAST_OFF(boat=short), structs.replace(boat, tows=False))
    elif is_barge:
        yield becomes(TAKE_IN_TOW.format(short), Told.TAKE_IN_TOW(boat=short), structs.replace(boat, tows=True))
    else:
        turned = structs.replace(boat, reversed=not boat.reversed)
        yield becomes(REVERSE_BOAT.format(short), Told.REVERSE_BOAT(boat=short), turned)
        for speed in range(catalogue(state.homebrew).sizes.top_speed + 1):
            if speed != boat.speed:
                label = Told.SET_SPEED(boat=short, speed=speed)
                yield becomes(SET_SPEED.format(short, speed), label, structs.replace(boat, speed=speed))


def _save(ctx: GameContext, figure: Figure) -> None:
    if not casualties.saves(ctx, figure, 1):
        casualties.remove(ctx, figure.name, Told.KILLED(figure=figure.name))


def _put_cloud(ctx: GameContext, at_mm: Point) -> None:
    options = [Option.of(Told.CLOUD_WIDTH(width_inches=width)) for width in CLOUD_INCHES]
    clouds.add(ctx.state, "cloud", at_mm, CLOUD_INCHES[ctx.choose(Told.ASK_CLOUD_WIDTH(), options, default=2)])


PLACEABLE = {
    CLOUD: Placeable(Told.A_CLOUD(), _put_cloud),
    OBJECT: Placeable(Told.AN_OBJECT(), lambda ctx, at_mm: objects.add(ctx.state, "Loot", at_mm)),
    CORACLE: Placeable(Told.A_CORACLE(), lambda ctx, at_mm: objects.add(ctx.state, "Coracle", at_mm)),
}
