"""Build the picked stack's card: its counters, reach and operations. The state is as the seat knows it."""

from collections.abc import Iterator, Sequence

from engine.core.action import Action, Question
from engine.core.game import HOST
from engine.core.state import Figure
from engine.core.view import Button, Focus, Menu, Shape, Tool
from engine.core.words import capital
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import OP, OPERATIONS_OP
from engine.games.twilight_war.messages import points
from engine.games.twilight_war.rules import activation, movement, operations, routes, stacks
from engine.games.twilight_war.state import (
    DISRUPTED,
    FACE_DOWN,
    FACE_UP,
    Act,
    GameState,
    atlas,
    counters_in,
    is_german,
    is_in,
    kind_of,
    location_of,
    of_kind,
    origin,
    phasing,
    profile_of,
    quarters_left,
    seat_of,
    where,
)
from engine.geometry.plane import rings


def focus_on(state: GameState, seat: str, question: Question) -> Focus:
    stack = stacks.stack_of(state, state.figure(question.figure))
    top, place = stack[-1], where(state, stack[-1])
    picked = next((mate for mate in stack if mate.name == question.tool), state.figure(question.figure))
    going = stacks.together(state, top)
    is_up = seat in (HOST, seat_of(state, phasing(state)))
    may_act = state.stage == "play" and not state.pending
    units = activation.free_units(state, going)[0] if is_up else []
    tools = tuple(Tool(mate.name, _state_of(state, mate), chosen=mate == picked) for mate in reversed(stack))
    buttons = [*_splits(state, stack, picked), *_operations(state, top, units)]
    menus = (
        Menu("It went another way", tuple(_other_ways(state, top)) if is_up else ()),
        Menu("Results", tuple(_results(state, picked))),
        Menu(
            "Its numbers",
            tuple(
                Button(f"Enter: {book.NUMBERS[key].lower()}", Action(Act.NUMBER, picked.name, tool=key))
                for key in _stats(state, picked)
            ),
        ),
    )
    return Focus(
        f"{picked.name}, in {place}",
        tuple(_lines(state, picked, units)),
        tools if len(stack) > 1 else (),
        tuple(_reach(state, going, units)),
        buttons=tuple(buttons) if may_act else (),
        menus=tuple(menu for menu in menus if menu.buttons and may_act),
    )


def _state_of(state: GameState, figure: Figure) -> str:
    if figure.name in state.rules.staying:
        return "stays"
    if activation.why_cannot_act(state, figure):
        return ""
    left = quarters_left(state, figure)
    return "? OP" if left is None else points(left)


def _stats(state: GameState, figure: Figure) -> list[book.Stat]:
    """Return the numbers that a counter of this kind has."""
    kind = kind_of(state, figure)
    has: dict[book.Stat, bool] = {
        "strength": kind in (*book.COMBAT, "fort", "depot", "engineer"),
        "allowance": kind not in (*book.RIDERS, "fort", None),
        "bonus": kind in ("leader", "commander"),
        "value": kind == "fugitive",
        "count": bool(kind),
    }
    return [key for key in has if has[key]]


def _lines(state: GameState, figure: Figure, units: Sequence[Figure]) -> Iterator[str]:
    if figure.profile == FACE_DOWN:
        yield "It is face down, and you may not look at it."
        return
    profile = profile_of(state, figure)
    numbers = []
    for key in (key for key in _stats(state, figure) if key != "count"):
        number, whose = profile.number(key), origin(state, "profiles", figure.profile, key)
        shown = "not entered" if number is None else f"{number} ({whose})"
        limit = ", only defending alone" if key == "strength" and profile.bracketed else ""
        numbers.append(f"{book.NUMBERS[key]} {shown}{limit}")
    if numbers:
        yield f"{'. '.join(numbers)}."
    if figure.side == phasing(state) and is_in(state, "operations"):
        why = activation.why_cannot_act(state, figure)
        yield f"It cannot act: {why}." if why else f"It has {_state_of(state, figure)} left."
    if units and not is_german(figure):
        supplied = of_kind(state, counters_in(state, where(state, figure)), "supply")
        yield "Supplied." if supplied else "No supply: it attacks at -2, and is attacked at +2 (book)."


def _reach(state: GameState, stack: Sequence[Figure], units: Sequence[Figure]) -> Iterator[Shape]:
    """Yield the locations that the units can reach together, each with its cost."""
    here, graph = location_of(state, stack[-1]), atlas(state)
    lefts = [left for unit in units if (left := quarters_left(state, unit)) is not None]
    if not here or not lefts:
        return
    for name, cost in movement.ways_from(state, stack, here.name).costs().items():
        if name != here.name and cost <= min(lefts):
            yield Shape("reach", rings(graph.locations[name].ground))
            yield Shape("reach", spot_mm=graph.locations[name].middle_mm, label=points(cost))


def _splits(state: GameState, stack: Sequence[Figure], picked: Figure) -> Iterator[Button]:
    if len(stack) > 1:
        stays = picked.name in state.rules.staying
        yield Button("It comes along" if stays else "It stays behind", Action(Act.STAY, picked.name))
        yield Button("It goes alone", Action(Act.STAY, picked.name, tool=stacks.ALONE))


def _operations(state: GameState, top: Figure, units: Sequence[Figure]) -> Iterator[Button]:
    for operation in operations.open_to(state, units):
        cost = OPERATIONS_OP[operation.kind] * OP
        able = [unit for unit in units if (left := quarters_left(state, unit)) is None or left >= cost]
        if operation in operations.open_to(state, activation.free_units(state, able)[0]):
            action = Action(Act.OPERATE, top.name, tool=operation.kind, others=operation.places)
            yield Button(operation.label.text, action, points(cost))


def _other_ways(state: GameState, top: Figure) -> Iterator[Button]:
    trip = state.rules.trip
    for number, way in enumerate(movement.other_ways(state, trip) if trip and top.name in trip.names else ()):
        label = capital(routes.describe(way).text)
        yield Button(label, Action(Act.REROUTE, top.name, numbers=(number,)), points(routes.cost_of(way)))


def _results(state: GameState, figure: Figure) -> Iterator[Button]:
    name = figure.name
    yield Button("Eliminated", Action(Act.ELIMINATE, name))
    yield Button("Recovered" if figure.count(DISRUPTED) else "Disrupted", Action(Act.FLIP, name, tool=DISRUPTED))
    yield Button("Retreats", Action(Act.ALLOW, name), "With its stack", placing="Tap where it goes.")
    if not is_german(figure):
        yield Button("Turn it face down" if figure.count(FACE_UP) else "Turn it face up", Action(Act.FLIP, name))
    if of_kind(state, [figure], "spy", "leader"):
        yield Button("Captured", Action(Act.CAPTURE, name))
    if of_kind(state, [figure], "gestapo"):
        yield Button("Lift it", Action(Act.REMOVE, name), "To place it again")
