"""Zombies at the walls of a secured building: breaking in, and being lured away."""

from typing import NamedTuple

from engine.core.state import Figure, amend
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Told
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.openings import cut_opening
from engine.games.twilight_world.state import (
    LURED_BY,
    SPOTTED,
    GameContext,
    GameState,
    feature_named,
    is_zombie,
    occupants,
    people,
    square_of,
)
from engine.geometry.square.grid import Square, squares_apart

INWARD = {"south": (0, 1), "west": (1, 0), "north": (0, -1), "east": (-1, 0)}


class Front(NamedTuple):
    """One side of a building, with the zombies that are at it or queued directly behind."""

    building: str
    side: str
    zombies: list[Figure]

    def is_strong(self, state: GameState) -> bool:
        return len(self.zombies) >= (1 if feature_named(state, self.building).kind == "shed" else book.SIEGE)


def fronts(state: GameState) -> list[Front]:
    if not state.rules.secured:
        return []
    board, found = board_of(state), []
    horde = {square: figure for square, figure in occupants(state).items() if is_zombie(figure)}
    for building in state.rules.secured:
        inside = board.buildings[building]
        for side, (east, north) in INWARD.items():
            queue = [s for s in horde if s not in inside and (s[0] + east, s[1] + north) in inside]
            for column, row in queue:  # it grows as it is read
                if (behind := (column - east, row - north)) in horde and behind not in inside:
                    queue.append(behind)
            if queue:
                found.append(Front(building, side, [horde[square] for square in queue]))
    return found


def besieging(state: GameState) -> set[str]:
    """Return the zombies that stay at a wall: they have spotted someone inside, and have not been lured."""
    board = board_of(state)
    sheltered = {f.name: board.building_at(square_of(state, f)) for f in people(state)} if state.rules.secured else {}
    return {
        zombie.name
        for front in fronts(state)
        for zombie in front.zombies
        if any(sheltered.get(name) == front.building for name in zombie.noted(SPOTTED)) and not _is_lured(zombie)
    }


def _is_lured(zombie: Figure) -> bool:
    return any(name in zombie.noted(SPOTTED) for name in zombie.noted(LURED_BY))


def break_in(ctx: GameContext) -> None:
    state = ctx.state
    for front in fronts(state):
        front = front._replace(zombies=[zombie for zombie in front.zombies if not _is_lured(zombie)])
        label = Told.BREAK_IN_ROLL(side=front.side, building=front.building)
        if front.is_strong(state) and ctx.roll("bite", label, needs=book.BREAKS_IN_ON)[0] >= book.BREAKS_IN_ON:
            inside, (east, north) = board_of(state).buildings[front.building], INWARD[front.side]
            column, row = square_of(state, front.zombies[0])
            while (column + east, row + north) not in inside:
                column, row = column + east, row + north
            cut_opening(state, front.building, (column, row), (column + east, row + north), "doorway", "the breach")
            amend(state, secured=tuple(name for name in state.rules.secured if name != front.building))
            ctx.emit(Told.BROKE_IN(side=front.side, building=front.building), loud=True)


def lure(ctx: GameContext, shooter: Figure) -> None:
    """Roll to lure each besieger within 8 squares of a shooter who is outdoors, once however many shots are fired."""
    state = ctx.state
    source: Square = square_of(state, shooter)
    at_the_wall = besieging(state)
    if shooter.name not in state.figures or board_of(state).building_at(source):
        return
    near = [state.figures[name] for name in sorted(at_the_wall)]
    if near := [zombie for zombie in near if squares_apart(source, square_of(state, zombie)) <= book.LURE_RANGE]:
        faces = ctx.roll("spawn", Told.LURE_ROLL(), len(near), needs=book.LURED_ON)
        lured = [zombie for zombie, face in zip(near, faces, strict=True) if face >= book.LURED_ON]
        for zombie in lured:
            state.put(zombie.noting(SPOTTED, (shooter.name,)).noting(LURED_BY, (shooter.name,)))
        ctx.emit(Told.LURED(count=len(lured), total=len(near), figure=shooter.name), loud=True)
