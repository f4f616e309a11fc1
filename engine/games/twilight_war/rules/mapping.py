"""Checking and editing the map in play: what is adjacent, the rails, and each location's numbers."""

from engine.core.action import Action, RefusedError
from engine.core.kit.placement import spot_of
from engine.core.scenario.custom_profiles import learn
from engine.core.state import amend
from engine.core.view import Button, Shape
from engine.core.words import listed
from engine.games.twilight_war import state as game_state
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import CITIES, Location, link_key, pair
from engine.games.twilight_war.rules import routes
from engine.games.twilight_war.state import GameContext, GameState, announce, origin
from engine.geometry.plane import rings
from storage.errors import suggest

OPEN = Button(
    "Check or edit a location", Action("map", tool="open"), "Its neighbours, rails and numbers", placing="Tap it."
)


def edit(ctx: GameContext, action: Action) -> None:
    state, atlas = ctx.state, game_state.atlas(ctx.state)
    here = atlas.locations.get(state.rules.editing)
    if action.tool in ("open", "close"):
        amend(state, editing=_tapped(state, action).name if action.tool == "open" else "")
    elif here and action.tool in ("cost", "value"):
        question = "Operation Points to enter" if action.tool == "cost" else "Espionage value of"
        with ctx.hiding():
            number = ctx.enter(f"{question} {here.name}?", int(action.tool == "cost"), 24, default=1)
        learn(state, "places", here.name, action.tool, number)
    elif here and action.tool in ("adjacent", "rail"):
        other = _tapped(state, action)
        if other == here or (action.tool == "rail" and (here.is_area or other.is_area)):
            raise RefusedError("Tap another location." if other == here else "A rail joins Cities and Junctions.")
        joined = pair(here.name, other.name) not in (atlas.rails if action.tool == "rail" else atlas.borders)
        learn(state, "links", link_key(here.name, other.name), action.tool, joined)
        how = "joined by rail" if action.tool == "rail" else "adjacent"
        announce(ctx, f"{here.name} and {other.name} are {'now' if joined else 'no longer'} {how}.")
    else:
        raise RefusedError("Pick a location to edit first.")


def buttons(here: Location) -> tuple[Button, ...]:
    offered = [
        Button("Add or drop a neighbour", Action("map", tool="adjacent"), placing="Tap the other location."),
        Button("Cost to enter", Action("map", tool="cost"), "From your Terrain Effects chart"),
        Button("Done with the map", Action("map", tool="close"), primary=True),
    ]
    if not here.is_area:
        offered.append(Button("Add or drop a rail link", Action("map", tool="rail"), placing="Tap its other end."))
    if here.kind in CITIES:
        offered.append(Button("Espionage value", Action("map", tool="value")))
    return tuple(offered)


def facts(state: GameState, here: Location) -> tuple[str, ...]:
    atlas = game_state.atlas(state)
    value = book.catalogue(state.homebrew).places.get(here.name, book.Place()).value
    lines = [
        f"{here.name}: {here.kind.replace('-', ' ')}.",
        f"To enter: {routes.entry_op(state, here)} OP ({origin(state, 'places', here.name, 'cost')}).",
        f"Adjacent: {listed([near.name for near in atlas.neighbours(here.name)] or ['nothing'])}.",
    ]
    if not here.is_area:
        lines.append(f"By rail: {listed([end.name for end in _rail_ends(state, here)] or ['nothing'])}.")
    if here.kind in CITIES:
        worth = "not entered" if value is None else f"{value} ({origin(state, 'places', here.name, 'value')})"
        lines.append(f"Espionage value: {worth}.")
    return tuple(lines)


def shapes(state: GameState, here: Location) -> tuple[Shape, ...]:
    near = (Shape("seen", rings(location.ground)) for location in game_state.atlas(state).neighbours(here.name))
    rails = (Shape("goal", line_mm=(here.middle_mm, end.middle_mm)) for end in _rail_ends(state, here))
    return (*near, Shape("goal", rings(here.ground)), *rails)


def review(state: GameState) -> list[str]:
    atlas = game_state.atlas(state)
    found = [f"{name} touches no other location." for name in atlas.locations if not atlas.neighbours(name)]
    entered = book.catalogue(state.homebrew).places
    for name in sorted(entered.keys() - atlas.locations.keys() - state.learned.get("places", {}).keys()):
        if not entered[name].ours:
            found.append(f'There are numbers for "{name}", which is not on the map. {suggest(name, atlas.locations)}')
    if any(feature.kind == "rail" for feature in state.terrain) and not atlas.rails:
        found.append("No rail runs through two Cities or Junctions.")
    return found


def _rail_ends(state: GameState, here: Location) -> list[Location]:
    atlas = game_state.atlas(state)
    return [atlas.locations[end] for link in atlas.rails if here.name in link for end in link if end != here.name]


def _tapped(state: GameState, action: Action) -> Location:
    if location := game_state.atlas(state).locate(spot_of(action)):
        return location
    raise RefusedError("That is off the map.")
