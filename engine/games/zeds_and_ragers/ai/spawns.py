"""Spawn zombies: each turn's reinforcements, and those that a search disturbs."""

import math

from engine.core.kit.ai.enemy import nearest_gap_mm
from engine.core.kit.ai.spawning import find_miniature, horde_number
from engine.core.kit.figures import spot
from engine.core.kit.ground.board import marks_of
from engine.core.kit.orders import order_spawn
from engine.core.position import Mark
from engine.core.state import Figure, Option, amend
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import RAGER, ZED
from engine.games.zeds_and_ragers.data.custom import MissionKey
from engine.games.zeds_and_ragers.messages import Label, Told
from engine.games.zeds_and_ragers.rules import board, hurdles, skills
from engine.games.zeds_and_ragers.rules.board import board_of
from engine.games.zeds_and_ragers.state import TURNED, GameContext, GameState, has, new_figure, survivors, zombies
from engine.geometry.plane import INCH_MM, Point

RESOURCES = (50, 25, 75, 50, 10, 150, 25, 50, 75, 100)
THREATS = {2: (1, 0), 4: (0, 3), 6: (0, 3), 8: (1, 1), 10: (0, 6)}  # Ragers, and the sides of the die for Zeds
AMBUSH_MM, HEADINGS = 4 * INCH_MM, 12  # ours: how far from the searcher they come, if there is room


def spawn_marks(state: GameState) -> list[Mark]:
    return marks_of(state, "spawn", "edge-spawn")


def unsearched(state: GameState) -> dict[int, Mark]:
    return {n: mark for n, mark in enumerate(state.marks) if mark.kind == "search" and n not in state.rules.searched}


def reinforce(ctx: GameContext) -> None:
    state, every = ctx.state, skills.mission(ctx.state, "rager_every")
    arrivals: tuple[tuple[str, MissionKey, int], ...] = (
        (ZED, "zeds_a_turn", skills.mission(state, "zeds_a_turn")),
        (RAGER, "rager_every", int(every > 0 and state.turn % every == 0)),
    )
    for profile, key, count in arrivals:
        why = f"It is one of this turn's reinforcements ({skills.mission_source(state, key)})."
        bring_on(ctx, [profile] * count, why)


def bring_on(ctx: GameContext, profiles: list[str], why: str) -> None:
    """Spawn zombies at one spawn mark, which the Controller's player picks, or else chance."""
    state, marks = ctx.state, spawn_marks(ctx.state)
    if not (profiles and marks):
        return
    if book.HUMAN_CONTROLLER in state.switches:
        options = [_spawn_option(state, mark, number) for number, mark in enumerate(marks, 1)]
        question = Told.ASK_SPAWN_POINT(profile=profiles[0], are_many=len(profiles) > 1)
        mark = marks[ctx.choose(question, options, seat=book.CONTROLLER)]
    else:
        mark = ctx.draw(marks)
    for profile in profiles:
        _spawn(ctx, profile, mark.at_mm, why, mark.name)


def search(site: int | None, ctx: GameContext, figure: Figure) -> None:
    """Roll for resources and for a threat. `site` is the index of the mark searched, if there is one."""
    state, rules = ctx.state, ctx.state.rules
    found = RESOURCES[ctx.roll("tables", Told.RESOURCES_ROLL(), sides=len(RESOURCES))[0] - 1]
    amend(
        state,
        searched=rules.searched if site is None else (*rules.searched, site),
        resources={**rules.resources, figure.side: rules.resources.get(figure.side, 0) + found},
    )
    ctx.emit(Told.RESOURCES_FOUND(figure=figure.name, points=found), loud=True)
    ragers, sides = THREATS.get(ctx.roll("tables", Told.THREAT_ROLL(), sides=10)[0], (0, 0))
    zeds = ctx.roll("tables", Told.ZED_COUNT_ROLL(), sides=sides)[0] if sides > 1 else sides
    ctx.emit(Told.THREAT_FOUND() if ragers + zeds else Told.NO_THREAT(), loud=True)
    for profile in [RAGER] * ragers + [ZED] * zeds:
        _spawn(ctx, profile, _ambush_place_mm(state, figure), "The search disturbed it (book). Its place is ours.")


def _spawn_option(state: GameState, mark: Mark, number: int) -> Option:
    detail = Label.SPAWN_CLEARANCE(gap_mm=_clearance_mm(state, mark.at_mm))
    return Option(mark.name, detail.text) if mark.name else Option.of(Label.SPAWN_POINT(number=number), detail)


def _ambush_place_mm(state: GameState, searcher: Figure) -> Point:
    """Return the place, a short straight way from the searcher, that is farthest from any Survivor."""
    (x_mm, y_mm), far_mm = searcher.at_mm, AMBUSH_MM + searcher.base_mm
    mover = board.walker(state, searcher)
    turns = (math.tau * number / HEADINGS for number in range(HEADINGS))
    aims_mm = ((x_mm + far_mm * math.cos(turn), y_mm + far_mm * math.sin(turn)) for turn in turns)
    ends_mm = (mover.ground.straight(searcher.at_mm, aim_mm, mover.blocking).points_mm[-1] for aim_mm in aims_mm)
    return max(ends_mm, key=lambda at_mm: round(_clearance_mm(state, at_mm), 1))


def _clearance_mm(state: GameState, at_mm: Point) -> float:
    return nearest_gap_mm(spot(at_mm), survivors(state))


def _spawn(ctx: GameContext, profile: str, near_mm: Point, why: str, place: str = "") -> None:
    state, boxed = ctx.state, [zombie for zombie in zombies(ctx.state) if not has(zombie, TURNED)]
    idle = (zombie for zombie in boxed if zombie.profile == profile and not board.touching_foes(state, zombie))
    if (miniature := find_miniature(state, len(boxed) + 1, idle, survivors(state))) is None:
        ctx.emit(Told.NO_MINIATURE(profile=profile))
        return
    zombie = new_figure(state, profile, near_mm)
    ground = hurdles.ground_for(board_of(state), zombie, hurdles.NONE)
    at_mm = board.walker(state, zombie, ground).room_near(near_mm)
    if at_mm is None or board.standing_room(state, zombie, at_mm):
        ctx.emit(Told.NO_ROOM_TO_SPAWN(profile=profile))
        return
    amend(state, zombies_named=horde_number(zombie))
    order_spawn(ctx, zombie.moved_to(at_mm), why, place, miniature.take(state))
