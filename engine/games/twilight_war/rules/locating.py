"""Which location a counter has been put in."""

from engine.core.action import RefusedError
from engine.core.state import Figure, Option
from engine.games.twilight_war import state as game_state
from engine.games.twilight_war.data.atlas import Location
from engine.games.twilight_war.state import GameContext
from engine.geometry.plane import Point

INSET_MM = 1.0


def located(ctx: GameContext, at_mm: Point, figure: Figure) -> tuple[Location, Point]:
    """The location, and a spot that is surely in it. On a border the players are asked."""
    state, atlas = ctx.state, game_state.atlas(ctx.state)
    found = atlas.candidates(at_mm, state.error_mm)
    if not found:
        raise RefusedError("That is off the map. Put it in an Area, a City or a Junction.")
    options = [Option(location.name) for location in found]
    location = found[ctx.choose(f"{figure.name} is on a border. Where is it?", options, figure=figure.name)]
    if atlas.locate(at_mm) == location:
        return location, at_mm
    return location, location.inside_mm(at_mm, INSET_MM)
