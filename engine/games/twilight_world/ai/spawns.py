"""New zombies: from terrain that a hero nears or enters, from noise, from the scenario, and from the dead."""

import math
from collections.abc import Iterable

from msgspec import structs

from engine.core.kit.spawning import miniature_to_reuse
from engine.core.position import MAX_FIGURES
from engine.core.state import Figure, Order, amend
from engine.core.terrain import HOLLOW, Feature, shape_of
from engine.core.words import counted, directions
from engine.games.twilight_world.ai.chase import Chase
from engine.games.twilight_world.ai.horde import look_around, nearest
from engine.games.twilight_world.data import book
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.openings import openings_of
from engine.games.twilight_world.state import (
    RESTS_ON,
    SPOTTED,
    GameContext,
    GameState,
    new_figure,
    people,
    record,
    square_of,
    zombies,
)
from engine.geometry.square.grid import COMPASS, Square, squares_apart

EDGES = ("north", "east", "south", "west")


def terrain_to_check(state: GameState, square: Square) -> list[Feature]:
    return [] if book.NO_ZOMBIES in state.switches else board_of(state).concealing_near(square, state.rules.checked)


def check_terrain(ctx: GameContext, hero: Figure, square: Square) -> bool:
    """Roll once for each unchecked piece that the hero has come near. Whether any zombie appeared."""
    state, appeared = ctx.state, False
    for feature in terrain_to_check(state, square):
        record(state, "checked", feature.name)
        label = f"{hero.name} nears {feature.name}: zombies on 5+"
        if ctx.roll("spawn", label, needs=book.SPAWNS_ON)[0] < book.SPAWNS_ON:
            continue
        count = _count(ctx, feature) * (2 if state.rules.doubled_spawns else 1)
        ctx.say(f"{counted(count, 'zombie comes', 'zombies come')} from {feature.name}.", loud=count > 0)
        why = f"{hero.name} came within 8 squares of {feature.name}, and the check rolled 5 or 6 (book)."
        chase, mouths = Chase(state), _mouths(state, feature, square)
        for _ in range(count):
            appeared |= _spawn(ctx, chase, mouths, f"from {feature.name}", why)
    return appeared


def make_noise(ctx: GameContext, maker: Figure, source: Square, dice: int) -> None:
    state = ctx.state
    if book.NO_ZOMBIES in state.switches:
        return
    record(state, "noises", source)
    faces = ctx.roll("spawn", "Noise: a zombie comes for each 5+", dice, needs=book.SPAWNS_ON)
    count = sum(face >= book.SPAWNS_ON for face in faces) * (2 if state.rules.doubled_spawns else 1)
    if count and people(state):
        ctx.say(f"The noise draws {counted(count, 'zombie')}.", loud=True)
        why = f"{maker.name} made a noise, and the check rolled 5 or 6 (book). Where it enters is chosen at random."
        chase = Chase(state)
        for _ in range(count):
            if not _spawn_at_a_mark(ctx, chase, why):
                edge = ctx.draw(EDGES)
                _spawn(ctx, chase, _outdoors(state, chase.board.grid.edge(edge), source), f"from the {edge} edge", why)


def reinforce(ctx: GameContext) -> None:
    """The scenario's own zombies: at its spawn points; or out of everyone's sight; or on an edge, beside nobody."""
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
        spots, origin = (unseen, "out of sight") if unseen else (free, f"on the {edge} edge")
        _spawn(ctx, chase, _outdoors(state, spots, ctx.draw(spots)) if spots else [], origin, why, runs=False)


def spawn_indoors(ctx: GameContext, building: str, count: int, why: str) -> None:
    """Against the wall that is farthest from those inside. They stay put for the rest of the turn."""
    state, chase = ctx.state, Chase(ctx.state)
    inside = chase.board.buildings[building]
    visitors = [square for figure in people(state) if (square := square_of(state, figure)) in inside]

    def rank(square: Square) -> tuple[bool, float, Square]:
        walled = any((square[0] + east, square[1] + north) not in inside for east, north in COMPASS[::2])
        return not walled, -min(math.dist(square, visitor) for visitor in visitors), square

    ctx.say(f"{counted(count, 'zombie is', 'zombies are')} inside.", loud=True)
    for _ in range(count):
        if _spawn(ctx, chase, sorted(inside, key=rank), f"inside {building}", why, runs=False):
            state.put(state.figures[state.orders[-1].figure].adding(RESTS_ON, state.turn))


def raise_dead(ctx: GameContext) -> None:
    state = ctx.state
    for at_mm in state.rules.rising:
        chase = Chase(state)
        fell = chase.board.grid.square_at(at_mm)
        why = "A Character killed by the Blight rises at the start of the next turn (book)."
        if _spawn(ctx, chase, _by_nearness(chase.board.grid.around(fell, 3), fell), "the dead rise", why, runs=False):
            ctx.say("The fallen rise as zombies.", loud=True)
    amend(state, rising=())


def _count(ctx: GameContext, feature: Feature) -> int:
    spawn = book.TERRAIN[feature.kind].spawn
    if spawn is None or spawn.sides == 1:
        return 1
    formula = f"1D{spawn.sides}{spawn.plus:+d}" if spawn.plus else f"1D{spawn.sides}"
    return ctx.roll("spawn", f"How many: {formula}", sides=spawn.sides)[0] + spawn.plus


def _mouths(state: GameState, feature: Feature, hero: Square) -> list[Square]:
    """Where zombies may come out, best first: at a door or window, or else at the edge nearest the hero."""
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
    """Spawn points that the players or the scenario have marked take the place of the table's edges."""
    marks = [mark for mark in ctx.state.marks if mark.kind == "spawn"]
    if marks:
        mark = ctx.draw(marks)
        square = chase.board.grid.nearest(mark.at_mm)
        squares = _outdoors(ctx.state, chase.board.grid.around(square, 3), square)
        _spawn(ctx, chase, squares, f"from {mark.name or 'a spawn point'}", why)
    return bool(marks)


def _spawn(ctx: GameContext, chase: Chase, squares: list[Square], origin: str, why: str, *, runs: bool = True) -> bool:
    """Put a zombie on the first free square. One that `runs` goes at once for the nearest of the living."""
    state, board = ctx.state, chase.board
    start = next((square for square in squares if board.steps.is_open(square) and square not in chase.standing), None)
    if start is None or len(state.figures) >= MAX_FIGURES or not people(state):
        ctx.say(f"There is no room for a zombie ({origin}), so it is skipped (our ruling).")
        return False
    zombie, reused = new_figure(state, book.MINION, board.grid.centre_mm(start)), None
    if state.miniatures is not None and len(horde := zombies(state)) >= state.miniatures:
        idle = [
            z for z in horde if z.profile == book.MINION and not z.noted(SPOTTED) and z.count(RESTS_ON) != state.turn
        ]
        if (reused := miniature_to_reuse(state, idle, people(state))) is None:
            ctx.say(f"The box is empty and no zombie is idle, so one ({origin}) is skipped (ours).", loud=True)
            return False
        del state.figures[reused.name]
        chase.refresh()
        zombie = structs.replace(zombie, tag=reused.tag)
        ctx.say("The box is empty, so the farthest idle zombie is used again (ours).")
    amend(state, zombies_named=state.rules.zombies_named + 1)
    living = {square_of(state, figure): figure for figure in people(state)}
    goal = nearest(ctx, start, list(living))
    path = chase.path(zombie, goal) if runs else [start]
    path_mm = chase.move(zombie, path)
    look_around(state, [state.figures[zombie.name]])
    text = f"New: {zombie.name}, {origin}. Put it {directions(goal, path[-1])} of {living[goal].name}"
    order = Order("spawn", zombie.name, path_mm[-1], path_mm, text, why, living[goal].name, origin)
    ctx.order(structs.replace(order, reused_mm=reused and reused.at_mm))
    return True
