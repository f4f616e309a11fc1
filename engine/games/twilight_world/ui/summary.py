"""Build the summary of the table: the headline, figures, shapes and tracks."""

from engine.core.action import Action
from engine.core.events import texts
from engine.core.game import Summary
from engine.core.kit.ui.summary import (
    ORDERS_HINT,
    figure_view,
    final_headline,
    setup_headline,
    spawn_shapes,
    wounds_track,
)
from engine.core.state import Figure
from engine.core.view import Button, FigureView, Shape, Track
from engine.core.words import counted, listed
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import HEROES, ZOMBIES
from engine.games.twilight_world.rules import goals
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.casualties import is_wrecked
from engine.games.twilight_world.rules.turn import can_still_act
from engine.games.twilight_world.state import (
    ARRIVING,
    EMPTY,
    GOAL_ITEMS,
    HIDDEN,
    Act,
    Flag,
    GameState,
    health,
    is_aboard,
    is_automatic,
    is_character,
    is_down,
    is_flagged,
    is_zombie,
    side,
    zombies,
)
from engine.geometry.plane import rings

NAMES_IN_A_HINT = 6
FLAG_LABELS: dict[Flag, str] = {ARRIVING: "arriving", HIDDEN: "hidden"}


def summarise(state: GameState, seat: str) -> Summary:
    if state.stage == "setup":  # show the goal as it would be if the game began now
        state = state.draft()
        goals.fit_to_table(state)
    rules = state.rules
    current = rules.to_act[0] if rules.to_act and rules.side_begun and state.stage == "play" else ""
    ready = {f.name for f in side(state, current) if not is_automatic(state, f) and can_still_act(state, f)}
    waiting = sorted(ready - set(rules.activated))
    end_turn = Button("End turn", Action(Act.END_TURN), f"{len(waiting)} yet to act" if waiting else "", primary=True)
    return Summary(
        *_headline(state, current, waiting),
        figures=tuple(_figure_view(state, figure, figure.name in ready) for figure in state.figures.values()),
        shapes=_shapes(state),
        tracks=_tracks(state, current),
        buttons=(end_turn,),
    )


def _shapes(state: GameState) -> tuple[Shape, ...]:
    rules, board = state.rules, board_of(state)
    grid, shapes = board.grid, []
    if way_out := goals.way_out(state):
        shapes.append(
            Shape("goal", rings(grid.area(way_out)), label="Way out" + (", later" if goals.tasks_left(state) else ""))
        )
    if rules.goal.goal == "hold" and rules.goal.building in board.buildings:
        shapes.append(Shape("goal", rings(grid.area(board.buildings[rules.goal.building]))))
    shapes += [Shape("shade", rings(grid.area(board.buildings[name]))) for name in rules.entered]  # the roof is off
    shapes += [Shape("goal", spot_mm=grid.centre_mm(item.square), label=item.name) for item in rules.items]
    shapes += spawn_shapes(mark for mark in state.marks if mark.kind == "spawn")
    shapes += [Shape("noise", spot_mm=grid.centre_mm(square), label="Noise") for square in rules.noises]
    for name, car in rules.cars.items():
        hurt = f"{counted(car.wounds, 'wound')}, " if car.wounds else ""
        motion = f"speed {car.speed}" if car.running or car.speed else "parked"
        label = "wrecked" if is_wrecked(car) else hurt + motion
        shapes.append(Shape("range", rings(grid.area(board.vehicles[name])), label=label))
    return tuple(shapes)


def _tracks(state: GameState, current: str) -> tuple[Track, ...]:
    rules, tracks = state.rules, []
    if rules.goal.goal == "escape":
        tracks.append(Track("Got away", len(rules.escaped), rules.goal.escapes))
    if rules.goal.goal == "hold":
        tracks.append(Track("Turn", state.turn, rules.goal.turns))
    if not all(map(is_character, side(state, current))):
        tracks.append(Track("Action points", rules.points))
    if book.NO_ZOMBIES not in state.switches:
        tracks.append(Track("Zombies", len(zombies(state)), state.miniatures))
    return tuple(tracks)


def _headline(state: GameState, current: str, waiting: list[str]) -> tuple[str, str]:
    turn = f"Turn {state.turn}{', night' if book.NIGHT in state.switches else ''}"
    if state.stage == "setup":
        told = texts([goals.describe(state), goals.describe_edge(state)])
        return setup_headline(state, f"Stand the figures where they start. {' '.join(told)} The goal is ours.")
    if state.stage == "over":
        return final_headline(state, f"The {state.winner} win" if state.winner else "Nobody wins")
    if state.pending:
        return f"{turn} · Dice", "Roll, and tap what the dice show."
    if state.orders:
        horde = {zombie.name for zombie in zombies(state)}
        kinds = {order.kind for order in state.orders if order.figure in horde}
        if kinds - {"spawn"} and not current:
            title = "Zombies"
        elif "spawn" in kinds:
            title = "New zombies"
        else:
            title = "To do"
        return f"{turn} · {title}", ORDERS_HINT
    names = f"Yet to act: {listed(waiting)}. " if 0 < len(waiting) <= NAMES_IN_A_HINT else ""
    aim = "Move or attack with one zombie for each action point." if current == ZOMBIES else goals.describe(state).text
    return f"{turn} · {current.capitalize()}", names + aim


def _team(figure: Figure) -> int:
    if is_zombie(figure):
        return 1
    return 0 if figure.side == HEROES else 2


def _figure_view(state: GameState, figure: Figure, ready: bool) -> FigureView:
    status = ["unconscious"] if is_down(figure) else []
    status += [label for flag, label in FLAG_LABELS.items() if is_flagged(figure, flag)]
    status += [f"{name} empty" for name in dict.fromkeys(figure.noted(EMPTY))]
    status += [f"moved {state.rules.moved[figure.name]}"] if figure.name in state.rules.moved else []
    status += [f"in {figure.on}"] if is_aboard(figure) else []
    status += [f"has {item}" for item in figure.noted(GOAL_ITEMS)]
    track = wounds_track(*health(state, figure))
    return figure_view(figure, _team(figure), health=track, status=status, ready=ready, down=is_down(figure))
