"""New zombies: from terrain that a hero nears, from noise, and from the dead."""

import math
from collections.abc import Iterable

from engine.core.setup import MAX_FIGURES
from engine.core.state import Figure, Order
from engine.core.terrain import Feature, shape_of
from engine.core.words import counted, directions
from engine.games.twilight_world import book
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.chase import Chase
from engine.games.twilight_world.horde import nearest
from engine.games.twilight_world.sheet import SPOTTED, Go, World, amend, heroes, new_figure, square_of
from engine.geometry.grid import Square, squares_apart

EDGES = ("north", "east", "south", "west")
OPENING_MM = 3.0  # a door or window this near to a building is one of its own


def check_terrain(play: Go, hero: Figure, square: Square) -> bool:
    """Roll once for each unchecked piece that the hero has come near. Whether any zombie appeared."""
    state, appeared = play.state, False
    for feature in board_of(state).concealing_near(square, state.rules.checked):
        amend(state, checked=(*state.rules.checked, feature.name))
        label = f"{hero.name} nears {feature.name}: zombies on 5+"
        if play.roll("spawn", label, needs=book.SPAWNS_ON)[0] < book.SPAWNS_ON:
            continue
        count = _count(play, feature) * (2 if state.rules.doubled_spawns else 1)
        play.say(f"{counted(count, 'zombie comes', 'zombies come')} from {feature.name}.", loud=count > 0)
        why = f"{hero.name} came within 8 squares of {feature.name}, and the check rolled 5 or 6 (book)."
        chase, mouths = Chase(state), _mouths(state, feature, square)
        for _ in range(count):
            appeared |= _spawn(play, chase, mouths, f"from {feature.name}", why)
    return appeared


def make_noise(play: Go, maker: Figure, source: Square, dice: int) -> None:
    state = play.state
    amend(state, noises=tuple(dict.fromkeys((*state.rules.noises, source))))
    faces = play.roll("spawn", "Noise: a zombie comes for each 5+", dice, needs=book.SPAWNS_ON)
    count = sum(face >= book.SPAWNS_ON for face in faces) * (2 if state.rules.doubled_spawns else 1)
    if count and heroes(state):
        play.say(f"The noise draws {counted(count, 'zombie')}.", loud=True)
        why = f"{maker.name} made a noise, and the check rolled 5 or 6. The edge is chosen at random (book)."
        chase = Chase(state)
        for _ in range(count):
            edge = play.draw(EDGES)
            _spawn(play, chase, _by_nearness(chase.board.grid.edge(edge), source), f"from the {edge} edge", why)


def raise_dead(play: Go) -> None:
    state = play.state
    for at_mm in state.rules.rising:
        chase = Chase(state)
        fell = chase.board.grid.square_at(at_mm)
        why = "A Character killed by the Blight rises at the start of the next turn (book)."
        if _spawn(play, chase, _by_nearness(chase.board.grid.around(fell, 3), fell), "the dead rise", why, risen=True):
            play.say("A fallen hero rises as a zombie.", loud=True)
    amend(state, rising=())


def _count(play: Go, feature: Feature) -> int:
    spawn = book.TERRAIN[feature.kind].spawn
    if spawn is None or spawn.sides == 1:
        return 1
    formula = f"1D{spawn.sides}{spawn.plus:+d}" if spawn.plus else f"1D{spawn.sides}"
    return play.roll("spawn", f"How many: {formula}", sides=spawn.sides)[0] + spawn.plus


def _mouths(state: World, feature: Feature, hero: Square) -> list[Square]:
    """Where zombies may come out, best first: at a door or window, or else at the edge nearest the hero."""
    board = board_of(state)
    under, shape = board.footprints[feature], shape_of(state.mat, feature)
    openings = [shape_of(state.mat, piece) for piece in state.terrain if piece.kind in ("door", "window")]
    doorways = [square for o in openings if o.distance(shape) <= OPENING_MM for square in board.grid.under(o)]

    def beside(squares: list[Square]) -> list[Square]:
        around = {near for square in squares for near in board.grid.around(square, 1)}
        return _by_nearness(around - set(under) if shape.area else around, hero)

    return beside(doorways) + beside(under)


def _by_nearness(squares: Iterable[Square], to: Square) -> list[Square]:
    return sorted(squares, key=lambda square: (math.dist(square, to), square[1], square[0]))


def _spawn(play: Go, chase: Chase, squares: list[Square], origin: str, why: str, *, risen: bool = False) -> bool:
    """Put a zombie on the first free square. Unless it is only just rising, it runs at the nearest hero."""
    state, board = play.state, chase.board
    free = (
        s for s in squares if board.steps.is_open(s) and s not in chase.standing and (risen or s not in board.indoors)
    )
    start = next(free, None)
    if start is None or len(state.figures) >= MAX_FIGURES:
        play.say(f"There is no room for a zombie ({origin}), so it is skipped (our ruling).")
        return False
    people = {square_of(state, hero): hero for hero in heroes(state)}
    goal = nearest(play, start, list(people))
    zombie = new_figure(state, book.MINION, board.grid.centre_mm(start))
    amend(state, zombies_named=state.rules.zombies_named + 1)
    path = [start] if risen else chase.path(zombie, goal)
    if squares_apart(path[-1], goal) <= book.SPOTTING_RANGE and not board.blocked([(path[-1], goal)], [()])[0]:
        zombie = zombie.noting(SPOTTED, (people[goal].name,))
    path_mm = chase.move(zombie, path)
    text = f"New: {zombie.name}, {origin}. Put it {directions(goal, path[-1])} of {people[goal].name}"
    play.order(Order("spawn", zombie.name, path_mm[-1], path_mm, text, why, people[goal].name))
    return True
