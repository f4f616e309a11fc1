"""New zombies: from terrain that a hero nears or enters, from noise, from the scenario, and from the dead."""

import math
from collections.abc import Iterable

from msgspec import structs

from engine.core.counting import Counting
from engine.core.events import Event
from engine.core.kit.ai.spawning import find_miniature
from engine.core.kit.ground.board import marks_of
from engine.core.kit.orders import order_spawn
from engine.core.position import MAX_FIGURES
from engine.core.state import Figure, amend
from engine.core.terrain import HOLLOW, Feature, shape_of
from engine.core.words import directions
from engine.games.twilight_world.ai.chase import Chase
from engine.games.twilight_world.ai.horde import nearest, update_spotted
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Told
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.openings import openings_of
from engine.games.twilight_world.state import (
    RESTS_ON,
    SPOTTED,
    GameContext,
    GameState,
    including,
    new_figure,
    people,
    square_of,
    zombies,
)
from engine.geometry.square.grid import COMPASS, Square, squares_apart

EDGES = ("north", "east", "south", "west")


def terrain_to_check(state: GameState, square: Square) -> list[Feature]:
    return [] if book.NO_ZOMBIES in state.switches else board_of(state).concealing_near(square, state.rules.checked)


def check_terrain(ctx: GameContext, hero: Figure, square: Square) -> bool:
    """Roll once for each unchecked piece that the hero has come near, and return whether any zombie appeared."""
    state, appeared = ctx.state, False
    for feature in terrain_to_check(state, square):
        amend(state, checked=including(state.rules.checked, feature.name))
        label = Told.PROXIMITY_ROLL(figure=hero.name, terrain=feature.name)
        if ctx.roll("spawn", label, needs=book.SPAWNS_ON)[0] < book.SPAWNS_ON:
            continue
        count = _count(ctx, feature) * (2 if state.rules.doubled_spawns else 1)
        ctx.emit(Told.SPAWNED_FROM_TERRAIN(count=count, terrain=feature.name), loud=count > 0)
        why = f"{hero.name} came within 8 squares of {feature.name}, and the check rolled 5 or 6 (book)."
        chase, squares = Chase(state), _spawn_squares(state, feature, square)
        for _ in range(count):
            appeared |= _spawn(ctx, chase, squares, Told.FROM_PLACE(place=feature.name), why)
    return appeared


def make_noise(ctx: GameContext, maker: Figure, source: Square, dice: int) -> None:
    state = ctx.state
    if book.NO_ZOMBIES in state.switches:
        return
    amend(state, noises=including(state.rules.noises, source))
    faces = ctx.roll("spawn", Told.NOISE_ROLL(), dice, needs=book.SPAWNS_ON, counting=Counting("success", "successes"))
    count = sum(face >= book.SPAWNS_ON for face in faces) * (2 if state.rules.doubled_spawns else 1)
    if count and people(state):
        ctx.emit(Told.SPAWNED_BY_NOISE(count=count), loud=True)
        why = f"{maker.name} made a noise, and the check rolled 5 or 6 (book). Where it enters is chosen at random."
        chase = Chase(state)
        for _ in range(count):
            if not _spawn_at_a_mark(ctx, chase, why):
                edge = ctx.draw(EDGES)
                squares = _outdoors(state, chase.board.grid.edge(edge), source)
                _spawn(ctx, chase, squares, Told.FROM_EDGE(edge=edge), why)


def reinforce(ctx: GameContext) -> None:
    """Spawn the scenario's reinforcements.

    They come at its spawn points, or else out of everyone's sight, or else on an edge with nobody adjacent.
    """
    state = ctx.state
    why = "The scenario brings more zombies every turn (ours)."
    for _ in range(state.rules.goal.reinforcements if people(state) and book.NO_ZOMBIES not in state.switches else 0):
        chase = Chase(state)
        if _spawn_at_a_mark(ctx, chase, why):
            continue
        board, living = chase.board, [square_of(state, figure) for figure in people(state)]
        edge = ctx.draw(EDGES)
        free = [s for s in board.grid.edge(edge) if all(squares_apart(s, other) > 1 for other in living)]
        rim = [square for name in EDGES for square in board.grid.edge(name) if square not in chase.standing]
        for other in living:
            rim = [
                s
                for s, hidden in zip(rim, board.blocked([(s, other) for s in rim], [()] * len(rim)), strict=True)
                if hidden
            ]
        unseen = [square for square in rim if board.steps.is_open(square) and square not in board.indoors]
        spots, origin = (unseen, Told.OUT_OF_SIGHT()) if unseen else (free, Told.ON_EDGE(edge=edge))
        _spawn(ctx, chase, _outdoors(state, spots, ctx.draw(spots)) if spots else [], origin, why, runs=False)


def spawn_indoors(ctx: GameContext, building: str, count: int, why: str) -> None:
    """Spawn zombies against the wall farthest from those inside. They stay put for the rest of the turn."""
    state, chase = ctx.state, Chase(ctx.state)
    inside = chase.board.buildings[building]
    visitors = [square for figure in people(state) if (square := square_of(state, figure)) in inside]

    def rank(square: Square) -> tuple[bool, float, Square]:
        walled = any((square[0] + east, square[1] + north) not in inside for east, north in COMPASS[::2])
        return not walled, -min(math.dist(square, visitor) for visitor in visitors), square

    ctx.emit(Told.SPAWNED_INDOORS(count=count), loud=True)
    for _ in range(count):
        if _spawn(ctx, chase, sorted(inside, key=rank), Told.INSIDE(building=building), why, runs=False):
            state.put(state.figures[state.orders[-1].figure].adding(RESTS_ON, state.turn))


def raise_dead(ctx: GameContext) -> None:
    state = ctx.state
    for at_mm in state.rules.rising:
        chase = Chase(state)
        fell = chase.board.grid.square_at(at_mm)
        why = "A Character killed by the Blight rises at the start of the next turn (book)."
        squares = _by_nearness(chase.board.grid.around(fell, 3), fell)
        if _spawn(ctx, chase, squares, Told.FROM_THE_DEAD(), why, runs=False):
            ctx.emit(Told.DEAD_ROSE(), loud=True)
    amend(state, rising=())


def _count(ctx: GameContext, feature: Feature) -> int:
    spawn = book.TERRAIN[feature.kind].spawn
    if spawn is None or spawn.sides == 1:
        return 1
    sides, plus = spawn.sides, spawn.plus
    label = Told.MODIFIED_COUNT_ROLL(sides=sides, plus=plus) if plus else Told.COUNT_ROLL(sides=sides)
    return ctx.roll("spawn", label, sides=sides)[0] + plus


def _spawn_squares(state: GameState, feature: Feature, hero: Square) -> list[Square]:
    """Return where zombies may come out, best first: at a door or window, then the edge nearest the hero."""
    board = board_of(state)
    under, has_area = board.footprints[feature], bool(shape_of(state.mat, feature).area)
    openings = openings_of(state, feature.name) if feature.kind in HOLLOW and has_area else []
    doorways = [square for opening in openings for square in board.grid.under(shape_of(state.mat, opening))]

    def beside(squares: list[Square]) -> list[Square]:
        around = {near for square in squares for near in board.grid.around(square, 1)}
        return _outdoors(state, around - set(under) if has_area else around, hero)

    return beside(doorways) + beside(under)


def _outdoors(state: GameState, squares: Iterable[Square], near: Square) -> list[Square]:
    return _by_nearness(set(squares) - board_of(state).indoors, near)


def _by_nearness(squares: Iterable[Square], to: Square) -> list[Square]:
    return sorted(squares, key=lambda square: (math.dist(square, to), square[1], square[0]))


def _spawn_at_a_mark(ctx: GameContext, chase: Chase, why: str) -> bool:
    """Spawn a zombie at a marked spawn point, and return whether there is one. Marks replace the table's edges."""
    marks = marks_of(ctx.state, "spawn")
    if marks:
        mark = ctx.draw(marks)
        square = chase.board.grid.nearest(mark.at_mm)
        squares = _outdoors(ctx.state, chase.board.grid.around(square, 3), square)
        _spawn(ctx, chase, squares, Told.FROM_PLACE(place=mark.name) if mark.name else Told.FROM_SPAWN_POINT(), why)
    return bool(marks)


def _spawn(
    ctx: GameContext, chase: Chase, squares: list[Square], origin: Event, why: str, *, runs: bool = True
) -> bool:
    """Put a zombie on the first free square, and return whether one appeared.

    One that `runs` moves at once toward the nearest living figure.
    """
    state, board = ctx.state, chase.board
    start = next((square for square in squares if board.steps.is_open(square) and square not in chase.standing), None)
    if start is None or len(state.figures) >= MAX_FIGURES or not people(state):
        ctx.emit(Told.NO_ROOM_TO_SPAWN(origin=origin))
        return False
    zombie, horde = new_figure(state, book.MINION, board.grid.centre_mm(start)), zombies(state)
    idle = (z for z in horde if z.profile == book.MINION and not z.noted(SPOTTED) and z.count(RESTS_ON) != state.turn)
    if (miniature := find_miniature(state, len(horde) + 1, idle, people(state))) is None:
        ctx.emit(Told.NO_MINIATURE_TO_SPAWN(origin=origin), loud=True)
        return False
    reused_mm = miniature.take(state)
    if miniature.reused:
        chase.refresh()
        zombie = structs.replace(zombie, tag=miniature.reused.tag)
        ctx.emit(Told.MINIATURE_REUSED())
    amend(state, zombies_named=state.rules.zombies_named + 1)
    living = {square_of(state, figure): figure for figure in people(state)}
    goal = nearest(ctx, start, list(living))
    path = chase.path(zombie, goal) if runs else [start]
    path_mm = chase.move(zombie, path)
    update_spotted(state, [state.figures[zombie.name]])
    zombie, prey = state.figures[zombie.name], living[goal].name
    text = f"New: {zombie.name}, {origin}. Put it {directions(goal, path[-1])} of {prey}"
    order_spawn(ctx, zombie, why, prey, reused_mm, path_mm=path_mm, text=text, note=origin.text)
    return True
