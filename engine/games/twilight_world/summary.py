"""The table at a glance."""

from engine.core.action import Action
from engine.core.game import Summary
from engine.core.state import Figure
from engine.core.view import Button, FigureView, Shape, Track
from engine.core.words import badge, counted, listed
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.book import HEROES
from engine.games.twilight_world.sheet import (
    EMPTY,
    WOUND_LIMIT,
    World,
    heroes,
    is_down,
    is_zombie,
    wounds_left,
    zombies,
)
from engine.games.twilight_world.turn import can_still_act, far_edge
from engine.geometry.plane import rings


def summarise(state: World) -> Summary:
    rules, grid = state.rules, board_of(state).grid
    playing = state.stage == "play" and rules.to_act[:1] == (HEROES,) and not _zombies_ordered(state)
    ready = [hero.name for hero in heroes(state) if playing and can_still_act(state, hero)]
    edge = far_edge(state) if state.stage == "setup" else rules.exit_edge
    shapes = [Shape("goal", rings(grid.area(grid.edge(edge))), label="Way out")]
    shapes += [Shape("noise", spot_mm=grid.centre_mm(square), label="Noise") for square in rules.noises]
    waiting = [name for name in ready if name not in rules.moved]
    end_turn = Button("End turn", Action("end-turn"), f"{len(waiting)} yet to act" if waiting else "", primary=True)
    return Summary(
        *_headline(state, waiting, edge),
        figures=tuple(_figure_view(state, figure, figure.name in ready) for figure in state.figures.values()),
        shapes=tuple(shapes),
        tracks=(Track("Got away", len(rules.escaped), rules.escapes), Track("Zombies", len(zombies(state)))),
        buttons=(end_turn,),
    )


def _zombies_ordered(state: World) -> bool:
    return any(
        o.kind != "spawn" and o.figure in state.figures and is_zombie(state.figures[o.figure]) for o in state.orders
    )


def _headline(state: World, waiting: list[str], edge: str) -> tuple[str, str]:
    if state.stage == "setup":
        goal = counted(min(state.rules.escapes, max(len(heroes(state)), 1)), "hero", "heroes")
        return "Set up", f"Stand the heroes along one edge. The goal (ours) is to get {goal} to the {edge} edge."
    if state.stage == "over":
        return f"The {state.winner} win", f"It took {counted(state.turn, 'turn')}."
    if state.pending:
        return f"Turn {state.turn} · Dice", "Roll, and tap what the dice show."
    if state.orders:
        title = "Zombies" if _zombies_ordered(state) else "New zombies"
        return f"Turn {state.turn} · {title}", "Move the miniatures as the map shows, then tap Done."
    hint = (
        f"Move a hero, or tap one to attack. Yet to act: {listed(waiting)}." if waiting else "End the turn when ready."
    )
    return f"Turn {state.turn} · Heroes", hint


def _figure_view(state: World, figure: Figure, ready: bool) -> FigureView:
    limit = figure.count(WOUND_LIMIT)
    status = ["unconscious"] if is_down(figure) else []
    status += [f"{name} empty" for name in dict.fromkeys(figure.noted(EMPTY))]
    if figure.name in state.rules.moved:
        status.append(f"moved {state.rules.moved[figure.name]}")
    return FigureView(
        name=figure.name,
        badge=badge(figure.name),
        profile=figure.profile,
        side=figure.side,
        team=int(is_zombie(figure)),
        at_mm=figure.at_mm,
        base_mm=figure.base_mm,
        tag=figure.tag,
        health=Track("Wounds left", max(wounds_left(figure), 0), limit) if limit > 1 else None,
        status=tuple(status),
        ready=ready,
        down=is_down(figure),
    )
