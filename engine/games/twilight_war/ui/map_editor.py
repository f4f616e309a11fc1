"""Show the location that is being edited, and point out faults in the traced map."""

from engine.core.action import Action
from engine.core.view import Button, Shape
from engine.core.words import listed
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.atlas import CITIES, Location
from engine.games.twilight_war.messages import Why
from engine.games.twilight_war.rules import map_editing, routes
from engine.games.twilight_war.state import Act, GameState, atlas, origin
from engine.geometry.plane import rings
from storage.errors import suggest

OPEN = Button(
    "Check or edit a location",
    Action(Act.MAP, tool=map_editing.OPEN),
    "Its neighbours, rails and numbers",
    placing="Tap it.",
)


def buttons(here: Location) -> tuple[Button, ...]:
    offered = [
        Button(
            "Add or drop a neighbour", Action(Act.MAP, tool=map_editing.ADJACENT), placing="Tap the other location."
        ),
        Button("Cost to enter", Action(Act.MAP, tool=map_editing.COST), "From your Terrain Effects chart"),
        Button("Done with the map", Action(Act.MAP, tool=map_editing.CLOSE), primary=True),
    ]
    if not here.is_area:
        offered.append(
            Button("Add or drop a rail link", Action(Act.MAP, tool=map_editing.RAIL), placing="Tap its other end.")
        )
    if here.kind in CITIES:
        offered.append(Button("Espionage value", Action(Act.MAP, tool=map_editing.VALUE)))
    return tuple(offered)


def facts(state: GameState, here: Location) -> tuple[str, ...]:
    graph = atlas(state)
    value = book.catalogue(state.homebrew).places.get(here.name, book.Place()).value
    lines = [
        f"{here.name}: {here.kind.replace('-', ' ')}.",
        f"To enter: {routes.entry_op(state, here)} OP ({origin(state, 'places', here.name, 'cost')}).",
        f"Adjacent: {listed([near.name for near in graph.neighbours(here.name)] or ['nothing'])}.",
    ]
    if not here.is_area:
        lines.append(f"By rail: {listed([end.name for end in _rail_ends(state, here)] or ['nothing'])}.")
    if here.kind in CITIES:
        worth = "not entered" if value is None else f"{value} ({origin(state, 'places', here.name, 'value')})"
        lines.append(f"Espionage value: {worth}.")
    return tuple(lines)


def shapes(state: GameState, here: Location) -> tuple[Shape, ...]:
    near = (Shape("seen", rings(location.ground)) for location in atlas(state).neighbours(here.name))
    rails = (Shape("goal", line_mm=(here.middle_mm, end.middle_mm)) for end in _rail_ends(state, here))
    return (*near, Shape("goal", rings(here.ground)), *rails)


def review(state: GameState) -> list[str]:
    graph = atlas(state)
    if not graph.locations:
        return [Why.NO_MAP().text]
    found = [f"{name} touches no other location." for name in graph.locations if not graph.neighbours(name)]
    entered = book.catalogue(state.homebrew).places
    for name in sorted(entered.keys() - graph.locations.keys() - state.learned.get("places", {}).keys()):
        if not entered[name].ours:
            found.append(f'There are numbers for "{name}", which is not on the map. {suggest(name, graph.locations)}')
    if any(feature.kind == "rail" for feature in state.terrain) and not graph.rails:
        found.append("No rail runs through two Cities or Junctions.")
    return found


def _rail_ends(state: GameState, here: Location) -> list[Location]:
    graph = atlas(state)
    return [graph.locations[end] for link in graph.rails if here.name in link for end in link if end != here.name]
