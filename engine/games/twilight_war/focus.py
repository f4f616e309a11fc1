"""The picked stack: its counters, how far it can still go, and its operations. The state is as the seat knows it."""

from collections.abc import Iterator, Sequence

from engine.core.action import Action, Question
from engine.core.game import HOST
from engine.core.state import Figure
from engine.core.view import Button, Focus, Menu, Shape, Tool
from engine.games.twilight_war import activation, book, movement, operations, sheet, stacks, ways
from engine.games.twilight_war.book import OP, OPERATIONS_OP
from engine.games.twilight_war.sheet import DISRUPTED, FACE_DOWN, FACE_UP, World, is_german, points
from engine.geometry.plane import rings


def focus_on(state: World, seat: str, question: Question) -> Focus:
    stack = stacks.stack_of(state, state.figure(question.figure))
    top, where = stack[-1], sheet.where(state, stack[-1])
    picked = next((mate for mate in stack if mate.name == question.tool), state.figure(question.figure))
    going = stacks.together(state, top)
    is_up = seat in (HOST, sheet.seat_of(state, sheet.phasing(state)))
    may_act = state.stage == "play" and not state.pending
    units = activation.actors(state, going)[0] if is_up else []
    tools = tuple(Tool(mate.name, _state_of(state, mate), chosen=mate == picked) for mate in reversed(stack))
    buttons = [*_splits(state, stack, picked), *_operations(state, top, units)]
    menus = (
        Menu("It went another way", tuple(_other_ways(state, top)) if is_up else ()),
        Menu("Results", tuple(_results(state, picked))),
        Menu(
            "Its numbers",
            tuple(
                Button(f"Enter: {book.NUMBERS[key].lower()}", Action("number", picked.name, tool=key))
                for key in _keys(state, picked)
            ),
        ),
    )
    return Focus(
        f"{picked.name}, in {where}",
        tuple(_lines(state, picked, units)),
        tools if len(stack) > 1 else (),
        tuple(_reach(state, going, units)),
        buttons=tuple(buttons) if may_act else (),
        menus=tuple(menu for menu in menus if menu.buttons and may_act),
    )


def _state_of(state: World, figure: Figure) -> str:
    if figure.name in state.rules.staying:
        return "stays"
    left = sheet.quarters_left(state, figure)
    return "" if activation.hindrance(state, figure) else "? OP" if left is None else points(left)


def _keys(state: World, figure: Figure) -> list[str]:
    kind = sheet.kind_of(state, figure)
    has = {
        "strength": kind in (*book.COMBAT, "fort", "depot", "engineer"),
        "allowance": kind not in (*book.RIDERS, "fort", ""),
        "bonus": kind in ("leader", "commander"),
        "value": kind == "fugitive",
        "count": bool(kind),
    }
    return [key for key in has if has[key]]


def _lines(state: World, figure: Figure, units: Sequence[Figure]) -> Iterator[str]:
    if figure.profile == FACE_DOWN:
        yield "It is face down, and you may not look at it."
        return
    profile = sheet.profile_of(state, figure)
    numbers = []
    for key in (key for key in _keys(state, figure) if key != "count"):
        number, whose = getattr(profile, key), sheet.origin(state, "profiles", figure.profile, key)
        shown = "not entered" if number is None else f"{number} ({whose})"
        numbers.append(
            f"{book.NUMBERS[key]} {shown}{', only defending alone' * (key == 'strength' and profile.bracketed)}"
        )
    if numbers:
        yield f"{'. '.join(numbers)}."
    if figure.side == sheet.phasing(state) and sheet.is_in(state, "operations"):
        why = activation.hindrance(state, figure)
        yield f"It cannot act: {why}." if why else f"It has {_state_of(state, figure)} left."
    if units and not is_german(figure):
        supplied = sheet.of_kind(state, sheet.counters_in(state, sheet.where(state, figure)), "supply")
        yield "Supplied." if supplied else "No supply: it attacks at -2, and is attacked at +2 (book)."


def _reach(state: World, stack: Sequence[Figure], units: Sequence[Figure]) -> Iterator[Shape]:
    """As far as all that can move may go together."""
    here, atlas = sheet.location_of(state, stack[-1]), sheet.atlas(state)
    lefts = [left for unit in units if (left := sheet.quarters_left(state, unit)) is not None]
    if not here or not lefts:
        return
    for name, cost in movement.ways_from(state, stack, here.name).costs().items():
        if name != here.name and cost <= min(lefts):
            yield Shape("reach", rings(atlas.locations[name].ground))
            yield Shape("reach", spot_mm=atlas.locations[name].middle_mm, label=points(cost))


def _splits(state: World, stack: Sequence[Figure], picked: Figure) -> Iterator[Button]:
    if len(stack) > 1:
        stays = picked.name in state.rules.staying
        yield Button("It comes along" if stays else "It stays behind", Action("stay", picked.name))
        yield Button("It goes alone", Action("stay", picked.name, tool="alone"))


def _operations(state: World, top: Figure, units: Sequence[Figure]) -> Iterator[Button]:
    for operation in operations.open_to(state, units):
        cost = OPERATIONS_OP[operation.kind] * OP
        able = [unit for unit in units if (left := sheet.quarters_left(state, unit)) is None or left >= cost]
        if operation in operations.open_to(state, activation.actors(state, able)[0]):
            action = Action("operate", top.name, tool=operation.kind, others=operation.places)
            yield Button(operation.label, action, points(cost))


def _other_ways(state: World, top: Figure) -> Iterator[Button]:
    trip = state.rules.trip
    for number, way in enumerate(movement.other_ways(state, trip) if trip and top.name in trip.names else ()):
        label = ways.told(way)
        yield Button(
            label[0].upper() + label[1:], Action("reroute", top.name, numbers=(number,)), points(ways.cost_of(way))
        )


def _results(state: World, figure: Figure) -> Iterator[Button]:
    name = figure.name
    yield Button("Eliminated", Action("eliminate", name))
    yield Button("Recovered" if figure.count(DISRUPTED) else "Disrupted", Action("flip", name, tool=DISRUPTED))
    yield Button("Retreats", Action("allow", name), "With its stack", placing="Tap where it goes.")
    if not is_german(figure):
        yield Button("Turn it face down" if figure.count(FACE_UP) else "Turn it face up", Action("flip", name))
    if sheet.of_kind(state, [figure], "spy", "leader"):
        yield Button("Captured", Action("capture", name))
    if sheet.of_kind(state, [figure], "gestapo"):
        yield Button("Lift it", Action("remove", name), "To place it again")
