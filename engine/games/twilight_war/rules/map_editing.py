"""Edit the map during play: what is adjacent, the rails, and each location's numbers."""

from engine.core.action import Action, RefusedError
from engine.core.game import HOST
from engine.core.kit.ground.placement import spot_of
from engine.core.scenario.custom_profiles import learn
from engine.core.state import amend
from engine.games.twilight_war.data.atlas import Location, link_key, pair
from engine.games.twilight_war.messages import Told, Why
from engine.games.twilight_war.rules.announcing import announce
from engine.games.twilight_war.state import GameContext, GameState, atlas

# The edits, as an action's `tool`. The last four are also the fields of `Place` and `Link` that they set.
OPEN, CLOSE, COST, VALUE, ADJACENT, RAIL = "open", "close", "cost", "value", "adjacent", "rail"


def edit(ctx: GameContext, action: Action) -> None:
    state, change = ctx.state, action.tool
    here = atlas(state).locations.get(state.rules.editing)
    if change in (OPEN, CLOSE):
        amend(state, editing=_tapped(state, action).name if change == OPEN else "")
    elif here and change in (COST, VALUE):
        question, least = (Told.ASK_ENTRY_COST, 1) if change == COST else (Told.ASK_ESPIONAGE_VALUE, 0)
        with ctx.hiding():
            number = ctx.enter(question(place=here.name), least, 24, seat=HOST, default=1)
        learn(state, "places", here.name, change, number)
    elif here and change in (ADJACENT, RAIL):
        _toggle_link(ctx, here, _tapped(state, action), by_rail=change == RAIL)
    else:
        raise RefusedError(Why.NOTHING_TO_EDIT())


def _toggle_link(ctx: GameContext, here: Location, other: Location, *, by_rail: bool) -> None:
    if other == here:
        raise RefusedError(Why.SAME_LOCATION())
    if by_rail and (here.is_area or other.is_area):
        raise RefusedError(Why.RAIL_TO_AREA())
    graph = atlas(ctx.state)
    is_joined = pair(here.name, other.name) not in (graph.rails if by_rail else graph.borders)
    learn(ctx.state, "links", link_key(here.name, other.name), RAIL if by_rail else ADJACENT, is_joined)
    announce(ctx, Told.LINK_EDITED(place=here.name, other=other.name, is_joined=is_joined, by_rail=by_rail))


def _tapped(state: GameState, action: Action) -> Location:
    if location := atlas(state).locate(spot_of(action)):
        return location
    raise RefusedError(Why.OFF_THE_MAP())
