"""Going into buildings, securing them, and breaking down what is in the way."""

from collections.abc import Iterator
from functools import partial

import shapely
from msgspec import structs

from engine.core.action import Action
from engine.core.kit.offers import Offer
from engine.core.state import Figure, amend
from engine.core.terrain import OPENING_MM, OPENINGS, Feature, shape_of
from engine.games.twilight_world.ai.spawns import make_noise, spawn_indoors
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.messages import Label, Told
from engine.games.twilight_world.rules.activation import finish, is_fresh, turns_worked, work_on
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.armament import is_empty, weapons
from engine.games.twilight_world.rules.combat.attacks import expend, to_hit_clause
from engine.games.twilight_world.rules.combat.casualties import roll_saves
from engine.games.twilight_world.rules.combat.dice import Blow
from engine.games.twilight_world.rules.openings import openings_of
from engine.games.twilight_world.state import (
    Act,
    GameContext,
    GameState,
    Rules,
    feature_named,
    including,
    is_zombie,
    put_terrain,
    square_of,
)
from engine.geometry.cells.steps import STANDING_ROOM

BARRED = {"door": "locked-door", "doorway": "locked-door", "window": "barred-window"}
UNBARRED = {"locked-door": "door", "barred-window": "window"}


def inside(state: GameState, building: str) -> list[Figure]:
    squares = board_of(state).buildings[building]
    return [figure for figure in state.figures.values() if square_of(state, figure) in squares]


def is_cleared(state: GameState, building: str) -> bool:
    return not any(map(is_zombie, inside(state, building)))


def enter(ctx: GameContext, hero: Figure) -> bool:
    """Return whether the hero is the first into a building, and if so roll for zombies inside."""
    state = ctx.state
    building = board_of(state).building_at(square_of(state, hero))
    if building is None or building in state.rules.entered:
        return False
    amend(state, entered=including(state.rules.entered, building))
    ctx.emit(Told.FIRST_IN(figure=hero.name, building=building), loud=True)
    label = Told.INDOOR_CHECK_ROLL(building=building)
    if book.NO_ZOMBIES not in state.switches and ctx.roll("spawn", label, needs=book.SPAWNS_ON)[0] >= book.SPAWNS_ON:
        is_shed = feature_named(state, building).kind == "shed"
        count = 1 if is_shed else max(ctx.roll("spawn", Told.INDOOR_COUNT_ROLL())[0] - 3, 1)
        spawn_indoors(ctx, building, count, f"{hero.name} was the first in, and the check rolled 5 or 6 (book).")
    return True


def offers(state: GameState, hero: Figure) -> Iterator[Offer[Rules]]:
    board, square = board_of(state), square_of(state, hero)
    building = board.building_at(square)
    if building in state.rules.secured:
        action = Action(Act.UNBAR, hero.name, building or "")
        yield Offer(Label.UNBAR(), action, _unbar, Label.FREE_BY_OUR_RULING(), cost=0)
    elif building and is_cleared(state, building) and not _has_someone_in_a_doorway(state, building):
        workers = _workers(state, hero, building)
        worked = max(turns_worked(state, worker, "secure", building) for worker in [hero, *workers])
        turn = Label.TASK_TURN(turn=worked + 1, turns=max(_turns_to_secure(workers), worked + 1))
        detail = Label.WITH_HELPERS(turn=turn, helpers=len(workers) - 1) if len(workers) > 1 else turn
        yield Offer(Label.SECURE(), Action(Act.SECURE, hero.name, building), _secure, detail)
    for barrier in board.facing(square, book.BARRIER_SAVES):
        usable = [weapon for weapon in weapons(state, hero) if not is_empty(hero, weapon) and not weapon.uses]
        best = min((w for w in usable if not w.radius), key=lambda w: (not w.fuelled, w.to_hit, w.kind != "melee"))
        for weapon in (best, *(weapon for weapon in usable if weapon.kind == "explosive")):
            action, do = Action(Act.BREAK, hero.name, barrier.name, weapon.name), partial(_break, barrier, weapon)
            yield Offer(Label.BREAK(barrier=barrier.name), action, do, Label.BREAK_DETAIL(weapon=weapon.name))


def _has_someone_in_a_doorway(state: GameState, building: str) -> bool:
    room_mm = STANDING_ROOM * board_of(state).grid.square_mm + OPENING_MM
    spots = shapely.MultiPoint([figure.at_mm for figure in state.figures.values()])
    return any(shape_of(state.mat, opening).distance(spots) <= room_mm for opening in openings_of(state, building))


def _workers(state: GameState, hero: Figure, building: str) -> list[Figure]:
    """Return who helps to secure a building: everyone of the side who is inside and has not acted (ours)."""
    return [figure for figure in inside(state, building) if figure.side == hero.side and is_fresh(state, figure)]


def _turns_to_secure(workers: list[Figure]) -> int:
    return max(book.SECURING_TURNS - max(len(workers) - 1, 0), 1)


def _secure(ctx: GameContext, hero: Figure) -> None:
    state = ctx.state
    building = board_of(state).building_at(square_of(state, hero)) or ""
    workers = [hero, *_workers(state, hero, building)]
    worked = max(work_on(state, finish(state, worker), "secure", building) for worker in workers)
    if worked < _turns_to_secure(workers):
        ctx.emit(Told.SECURING(building=building, worked=worked, turns=_turns_to_secure(workers)))
        return
    amend(state, secured=including(state.rules.secured, building))
    _change_openings(state, building, BARRED)
    ctx.emit(Told.SECURED(building=building), loud=True)


def _unbar(ctx: GameContext, hero: Figure) -> None:
    state = ctx.state
    building = board_of(state).building_at(square_of(state, hero)) or ""
    amend(state, secured=tuple(name for name in state.rules.secured if name != building))
    _change_openings(state, building, UNBARRED)
    ctx.emit(Told.UNBARRED(figure=hero.name, building=building))


def _change_openings(state: GameState, building: str, kinds: dict[str, str]) -> None:
    for opening in openings_of(state, building):
        put_terrain(state, structs.replace(opening, kind=kinds.get(opening.kind, opening.kind)))


def _break(barrier: Feature, weapon: Weapon, ctx: GameContext, hero: Figure) -> None:
    """Attack a barrier with one die. A chainsaw or explosive allows no save; an explosive harms nothing else (ours)."""
    state, explosive = ctx.state, weapon.kind == "explosive"
    needs = max(weapon.to_hit - (book.DEMOLITION_BONUS if explosive else 0), 2)
    label = Told.ATTACK_ROLL(figure=hero.name, target=barrier.name, hand_to_hand=True, to_hit=to_hit_clause(needs))
    hit = ctx.roll("attack", label, needs=needs, by=hero.name)[0] >= needs
    expend(ctx, hero, weapon, 0, lost=weapon.used_up)
    if roll_saves(
        ctx, barrier.name, Blow(hit), None if explosive or weapon.fuelled else book.BARRIER_SAVES[barrier.kind]
    ):
        amend(state, secured=tuple(name for name in state.rules.secured if barrier not in openings_of(state, name)))
        if barrier.kind in OPENINGS:
            put_terrain(state, structs.replace(barrier, kind="doorway"))
        else:
            state.terrain = tuple(feature for feature in state.terrain if feature != barrier)
        ctx.emit(Told.BARRIER_BROKEN(barrier=barrier.name), loud=True)
    else:
        ctx.emit(Told.BARRIER_HELD(), loud=True)
    make_noise(ctx, hero, square_of(state, hero), 1)
