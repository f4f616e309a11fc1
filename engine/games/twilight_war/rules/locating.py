"""Find which location a counter has been put in."""

from engine.core.action import RefusedError
from engine.core.state import Figure, Option
from engine.games.twilight_war.data.atlas import Location
from engine.games.twilight_war.messages import Told, Why
from engine.games.twilight_war.state import GameContext, atlas
from engine.geometry.plane import Point

INSET_MM = 1.0


def located(ctx: GameContext, at_mm: Point, figure: Figure) -> tuple[Location, Point]:
    """Return the location at a spot, and a spot that is surely in it. On a border, ask the players."""
    state, graph = ctx.state, atlas(ctx.state)
    found = graph.candidates(at_mm, state.error_mm)
    if not found:
        raise RefusedError(Why.NOT_IN_A_LOCATION())
    options = [Option(location.name) for location in found]
    location = found[ctx.choose(Told.ASK_LOCATION(figure=figure.name), options, figure=figure.name)]
    if graph.locate(at_mm) == location:
        return location, at_mm
    return location, location.inside_mm(at_mm, INSET_MM)
