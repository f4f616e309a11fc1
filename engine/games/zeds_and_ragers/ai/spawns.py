"""New zombies: each turn's, at the spawn marks, and those that a search turns up."""

import math

from engine.core.kit.figures import spot
from engine.core.kit.free_ground import apart_mm, bases_of
from engine.core.kit.orders import order_spawn
from engine.core.kit.spawning import miniature_to_reuse
from engine.core.position import Mark
from engine.core.state import Figure, Option, amend
from engine.core.words import inches
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import RAGER, ZED
from engine.games.zeds_and_ragers.rules import board, hurdles, skills
from engine.games.zeds_and_ragers.rules.board import board_of
from engine.games.zeds_and_ragers.state import TURNED, GameContext, GameState, has, new_figure, survivors, zombies
from engine.geometry.plane import INCH_MM, Point

RESOURCES = (50, 25, 75, 50, 10, 150, 25, 50, 75, 100)
THREATS = {2: (1, 0), 4: (0, 3), 6: (0, 3), 8: (1, 1), 10: (0, 6)}  # Ragers, and the sides of the die for Zeds
AMBUSH_MM, HEADINGS = 4 * INCH_MM, 12  # ours: how far from the searcher they come, if there is room


def spawn_marks(state: GameState) -> list[Mark]:
    return [mark for mark in state.marks if mark.kind in ("spawn", "edge-spawn")]


def unsearched(state: GameState) -> dict[int, Mark]:
    return {n: mark for n, mark in enumerate(state.marks) if mark.kind == "search" and n not in state.rules.searched}


def reinforce(ctx: GameContext) -> None:
    state, every = ctx.state, skills.mission(ctx.state, "rager_every")
    for profile, key, count in (
        (ZED, "zeds_a_turn", skills.mission(state, "zeds_a_turn")),
        (RAGER, "rager_every", int(every > 0 and state.turn % every == 0)),
    ):
        bring_on(
            ctx, [profile] * count, f"It is one of this turn's reinforcements ({skills.mission_source(state, key)})."
        )


def bring_on(ctx: GameContext, profiles: list[str], why: str) -> None:
    """All at one spawn mark: the Zombie Controller's pick, or else one at random."""
    state, marks = ctx.state, spawn_marks(ctx.state)
    if not (profiles and marks):
        return
    if book.HUMAN_CONTROLLER in state.switches:
        options = [
            Option(mark.name or f"Spawn point {n}", f"{inches(_clearance_mm(state, mark.at_mm))} from a Survivor")
            for n, mark in enumerate(marks, 1)
        ]
        question = f"Where {f'do the new {profiles[0]}s' if profiles[1:] else f'does the new {profiles[0]}'} come on?"
        mark = marks[ctx.choose(question, options, seat=book.CONTROLLER)]
    else:
        mark = ctx.draw(marks)
    for profile in profiles:
        _spawn(ctx, profile, mark.at_mm, why, mark.name)


def search(site: int | None, ctx: GameContext, figure: Figure) -> None:
    state, rules = ctx.state, ctx.state.rules
    found = RESOURCES[ctx.roll("tables", "Resources", sides=len(RESOURCES))[0] - 1]
    amend(
        state,
        searched=rules.searched if site is None else (*rules.searched, site),
        resources={**rules.resources, figure.side: rules.resources.get(figure.side, 0) + found},
    )
    ctx.say(f"{figure.name} finds {found} points of resources.", loud=True)
    ragers, sides = THREATS.get(ctx.roll("tables", "Threat", sides=10)[0], (0, 0))
    zeds = ctx.roll("tables", "How many Zeds", sides=sides)[0] if sides > 1 else sides
    ctx.say("Something was in there." if ragers + zeds else "Nothing stirs.", loud=True)
    for profile in [RAGER] * ragers + [ZED] * zeds:
        _spawn(ctx, profile, _lair_mm(state, figure), "The search disturbed it (book). Its place is ours.")


def _lair_mm(state: GameState, searcher: Figure) -> Point:
    """The place that is farthest from any Survivor, a short straight way from the searcher."""
    (x_mm, y_mm), far_mm = searcher.at_mm, AMBUSH_MM + searcher.base_mm
    ground, others = (
        hurdles.ground_for(board_of(state), searcher, board.LOW),
        bases_of(board.neighbours(state, searcher)),
    )
    turns = (math.tau * number / HEADINGS for number in range(HEADINGS))
    aims_mm = ((x_mm + far_mm * math.cos(turn), y_mm + far_mm * math.sin(turn)) for turn in turns)
    ends_mm = (ground.straight(searcher.at_mm, aim_mm, others).points_mm[-1] for aim_mm in aims_mm)
    return max(ends_mm, key=lambda at_mm: round(_clearance_mm(state, at_mm), 1))


def _clearance_mm(state: GameState, at_mm: Point) -> float:
    return min((apart_mm(spot(at_mm), each) for each in survivors(state)), default=0.0)


def _spawn(ctx: GameContext, profile: str, near_mm: Point, why: str, place: str = "") -> None:
    state, spare = ctx.state, None
    boxed = [zombie for zombie in zombies(state) if not has(zombie, TURNED)]
    if state.miniatures is not None and len(boxed) >= state.miniatures:
        idle = [zombie for zombie in boxed if zombie.profile == profile and not board.touching_foes(state, zombie)]
        spare = miniature_to_reuse(state, idle, survivors(state))
        if spare is None:
            ctx.say(f"There is no miniature for another {profile}, so none comes (ours).")
            return
    zombie = new_figure(state, profile, near_mm)
    ground = hurdles.ground_for(board_of(state), zombie, hurdles.NONE)
    at_mm = ground.nearest_free(near_mm, bases_of(board.neighbours(state, zombie)))
    if at_mm is None or board.standing_room(state, zombie, at_mm):
        ctx.say(f"There is no room for another {profile}, so none comes (ours).")
        return
    amend(state, zombies_named=int(zombie.name.split()[-1]))
    order_spawn(ctx, zombie.moved_to(at_mm), why, place, state.figures.pop(spare.name).at_mm if spare else None)
