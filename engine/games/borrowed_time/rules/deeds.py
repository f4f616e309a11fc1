"""Note what each Survivor does that a Secret Agenda could ask for. Nothing is logged, since that would tell."""

from collections.abc import Iterable
from itertools import pairwise

import shapely
from msgspec import structs

from engine.core.kit.ground.battlefield import apart_mm
from engine.core.state import Figure, amend
from engine.core.terrain import HOLLOW
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.rules import board
from engine.games.borrowed_time.state import (
    Deeds,
    GameContext,
    GameState,
    has,
    is_zombie,
    profile_of,
    survivors,
    wounds_left,
)
from engine.geometry.plane import INCH_MM, Point

TROPHY_MM, BUILDINGS_TO_ENTER = 18 * INCH_MM, 3


def of(state: GameState, figure: Figure) -> Deeds:
    noted = (each for each in state.rules.deeds if each.name == figure.name)
    return next(noted, None) or Deeds(figure.name, profile_of(state, figure).agenda)


def keep(state: GameState, deeds: Deeds) -> None:
    amend(state, deeds=(*(each for each in state.rules.deeds if each.name != deeds.name), deeds))


def note_fall(state: GameState, figure: Figure) -> None:
    """Note that a Survivor is Downed or dead. It also keeps the agenda of one who leaves the table."""
    keep(state, structs.replace(of(state, figure), has_fallen=True))


def note_melee(state: GameState, attacker: Figure, target: Figure) -> None:
    """Count the kills of a blow, given both figures as they were before it. Each model of a Horde is one."""
    after = state.figures.get(target.name)
    lost = wounds_left(state, target) - (wounds_left(state, after) if after else 0)
    if is_zombie(state, target) and (kills := lost if has(state, target, "Horde") else int(after is None)):
        deeds = of(state, attacker)
        keep(state, structs.replace(deeds, melee_kills=deeds.melee_kills + kills))


def note_shot(state: GameState, shooter: Figure, target: Figure) -> None:
    if target.profile in book.SPECIALS and target.name not in state.figures and apart_mm(shooter, target) > TROPHY_MM:
        _achieve(state, shooter, "Trophy Hunter")


def note_repair(state: GameState, figure: Figure) -> None:
    if any(board.is_at(state, figure, mark) for mark in board.marks(state, "objective")):
        _achieve(state, figure, "Right Tool for the Job")


def note_route(state: GameState, figure: Figure, path_mm: Iterable[Point]) -> None:
    """Note each building that a move enters. To start inside one is not to enter it."""
    points_mm, deeds, shapes = list(path_mm), of(state, figure), board.board_of(state).shapes
    path, start = shapely.LineString([*points_mm, points_mm[-1]]), shapely.Point(points_mm[0])
    buildings = (
        each.name for each in state.terrain if each.kind in (*HOLLOW, "tower") and each.name not in deeds.entered
    )
    if entered := [name for name in buildings if shapes[name].intersects(path) and not shapes[name].intersects(start)]:
        is_beaten = any(len(each.entered) >= BUILDINGS_TO_ENTER for each in state.rules.deeds)
        keep(state, structs.replace(deeds, entered=(*deeds.entered, *entered)))
        if not is_beaten and len(deeds.entered) + len(entered) >= BUILDINGS_TO_ENTER:
            _achieve(state, figure, "Urban Explorer")


def note_luck(ctx: GameContext) -> None:
    """Note a die that was rolled again, if it gave a success to a Survivor's roll that had none."""
    state = ctx.state
    for first, again in pairwise(line.roll for line in ctx.lines if line.roll):
        is_survivors = (
            first.by in (*(each.name for each in survivors(state)), *state.rules.dead) if first.void else False
        )
        if is_survivors and max(first.for_rules) < first.least_hit <= max(again.for_rules):
            for gambler in (each for each in survivors(state) if has(state, each, "Press Your Luck")):
                _achieve(state, gambler, "Ace in the Hole")


def _achieve(state: GameState, figure: Figure, agenda: book.Agenda) -> None:
    if agenda not in (deeds := of(state, figure)).feats:
        keep(state, structs.replace(deeds, feats=(*deeds.feats, agenda)))
