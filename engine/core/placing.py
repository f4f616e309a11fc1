"""Names that the first release's example game imports from here. New code imports them from the kit."""

from engine.core.game import Game
from engine.core.kit.ground import placement
from engine.core.kit.ground.placement import spot_of
from engine.core.state import Figure, R, State
from engine.geometry.plane import Point

__all__ = ["place", "spot_of"]


def place(game: Game[R], state: State[R], figure: Figure, at_mm: Point) -> Figure:
    return placement.place(game.rules, state, figure, at_mm)
