"""Aiming, taking cover, reloading, doors, climbing and gadgets."""

from collections.abc import Iterator
from functools import partial

from msgspec import structs

from engine.core.action import Action
from engine.core.kit.figures import with_one, without_one
from engine.core.kit.ground.battlefield import base_of
from engine.core.kit.ground.surfaces import GROUND
from engine.core.kit.offers import Offer
from engine.core.kit.orders import order_move
from engine.core.messages import CoreEvent
from engine.core.state import Figure, amend, amend_active
from engine.games.borrowed_time.data.book import CROWBAR, RIFLE, SUCCESS, Item, Weapon
from engine.games.borrowed_time.messages import Label, Told
from engine.games.borrowed_time.rules import board, deeds, goals, movement, roof
from engine.games.borrowed_time.rules.board import board_of
from engine.games.borrowed_time.rules.combat.dice import wits_test
from engine.games.borrowed_time.rules.heat import add_heat
from engine.games.borrowed_time.state import (
    HUNKERED,
    MARKERS,
    RELOADS_USED,
    RIFLE_UNREADY,
    Act,
    GameContext,
    GameState,
    Rules,
    carries,
    fired_counter,
    has,
    is_marked,
    profile_of,
    shots_left,
    weapons,
    without_item,
)
from engine.geometry.bases import gap_to_mm
from engine.geometry.plane import Point

RADIO: Item = "Military Radio"
SHUT_DOORS = ("door", "locked-door")  # kinds of terrain


def reloads_left(state: GameState, figure: Figure) -> int:
    return profile_of(state, figure).reloads - figure.count(RELOADS_USED)


def offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    name, table = figure.name, board_of(state)
    touched = table.field(table.level_of(figure)).near(base_of(figure), board.touch_mm(state))
    yield from _gun_offers(state, figure)
    for door in (piece for piece in touched if piece.kind in SHUT_DOORS):
        tested = door.kind == "locked-door" and not carries(figure, CROWBAR)
        do, detail = partial(_open, door.name, tested), Label.WITS_TEST() if tested else None
        yield Offer(Label.OPEN_DOOR(door=door.name), Action(Act.DOOR, name, door.name), do, detail)
    for door in (piece for piece in touched if piece.kind == "doorway" and piece.name in state.rules.opened):
        bases = (base_of(f)._replace(radius_mm=f.base_mm / 2 - 0.05) for f in state.figures.values())
        if all(gap_to_mm(base, door.body) > 0 for base in bases):
            yield Offer(Label.SHUT_DOOR(door=door.name), Action(Act.DOOR, name, door.name), partial(_shut, door.name))
    if any(piece.rule.cover for piece in touched) and not is_marked(figure, HUNKERED):
        yield Offer(Label.HUNKER(), Action(Act.HUNKER, name), _hunker, Label.HUNKER_DETAIL())
    if carries(figure, "Climbing Gear") and (to_mm := _climb_to(state, figure)):
        yield Offer(Label.CLIMB(), Action(Act.CLIMB, name), partial(_climb, to_mm), Label.CLIMB_DETAIL(), cost=2)
    if carries(figure, RADIO):
        yield Offer(Label.RADIO(), Action(Act.RADIO, name), _radio, Label.RADIO_DETAIL())
    if has(state, figure, "Jury-Rig"):
        yield Offer(Label.JURY_RIG(), Action(Act.JURY_RIG, name), _jury_rig, Label.JURY_RIG_DETAIL(), cost=2)


def _gun_offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    name, active = figure.name, state.rules.active
    guns = [weapon for weapon in weapons(state, figure) if weapon.kind == "gun"]
    if any(shots_left(figure, gun) > 0 for gun in guns) and not (active.name == name and active.aiming):
        yield Offer(Label.AIM(), Action(Act.AIM, name), _aim, Label.AIM_DETAIL())
    if is_marked(figure, RIFLE_UNREADY) and carries(figure, RIFLE):
        yield Offer(Label.READY(), Action(Act.READY, name), _ready)
    for gun in guns:
        if shots_left(figure, gun) <= 0 and (left := reloads_left(state, figure)) > 0:
            action, detail = Action(Act.RELOAD, name, tool=gun.name), Label.RELOADS_LEFT(left=left)
            yield Offer(CoreEvent.RELOAD(weapon=gun.name), action, partial(_reload, gun, False), detail)
        if figure.count(fired_counter(gun.name)) and carries(figure, "Ammo Reload"):
            action = Action(Act.REFILL, name, tool=gun.name)
            yield Offer(Label.REFILL(weapon=gun.name), action, partial(_reload, gun, True), cost=0)


def _aim(ctx: GameContext, figure: Figure) -> None:
    amend_active(ctx.state, aiming=True)
    ctx.emit(Told.AIMED(figure=figure.name))


def _ready(ctx: GameContext, figure: Figure) -> None:
    ctx.state.put(without_one(figure, MARKERS, RIFLE_UNREADY))
    ctx.emit(Told.RIFLE_READIED(figure=figure.name))


def _reload(gun: Weapon, by_card: bool, ctx: GameContext, figure: Figure) -> None:
    figure = without_item(figure, "Ammo Reload") if by_card else figure.adding(RELOADS_USED, 1)
    fired = fired_counter(gun.name)
    ctx.state.put(figure.adding(fired, -min(figure.count(fired), gun.shots)))
    ctx.emit(CoreEvent.RELOADED(figure=figure.name, weapon=gun.name))


def _hunker(ctx: GameContext, figure: Figure) -> None:
    ctx.state.put(with_one(figure, MARKERS, HUNKERED))
    ctx.emit(Told.HUNKERED_DOWN(figure=figure.name))


def _open(door: str, tested: bool, ctx: GameContext, figure: Figure) -> None:
    if tested and not wits_test(ctx, figure, Told.FOR_DOOR(door=door)):
        ctx.emit(Told.DOOR_HELD(door=door), loud=True)
        return
    _set_kind(ctx.state, door, "doorway")
    amend(ctx.state, opened=tuple(sorted({*ctx.state.rules.opened, door})))
    ctx.emit(Told.DOOR_OPENED(figure=figure.name, door=door))


def _shut(door: str, ctx: GameContext, figure: Figure) -> None:
    _set_kind(ctx.state, door, "door")
    ctx.emit(Told.DOOR_SHUT(figure=figure.name, door=door))


def _set_kind(state: GameState, name: str, kind: str) -> None:
    state.terrain = tuple(structs.replace(each, kind=kind) if each.name == name else each for each in state.terrain)


def _climb_to(state: GameState, figure: Figure) -> Point | None:
    table = board_of(state)
    level = table.level_of(figure)
    wall = next((n for n in table.towers if board.touches(state, figure, table.shapes[n].boundary)), None)
    if wall is None or roof.cannot_leave(state, figure) or movement.engaging(state, figure):
        return None
    return roof.room_near(state, figure, figure.at_mm, GROUND if level else wall)


def _climb(to_mm: Point, ctx: GameContext, figure: Figure) -> None:
    ctx.emit(Told.CLIMBED(figure=figure.name))
    order_move(
        ctx, figure.moved_to(figure.at_mm), (figure.at_mm, to_mm), "Climbing Gear changes level for 2 AP (book)."
    )


def _radio(ctx: GameContext, figure: Figure) -> None:
    state, plan = ctx.state, ctx.state.rules.plan
    state.put(without_item(figure, RADIO))
    (face,) = ctx.roll("tests", Told.RADIO_ROLL(figure=figure.name), needs=SUCCESS, by=figure.name)
    if face < SUCCESS:
        ctx.emit(Told.RADIO_FAILED(), loud=True)
        if face == 1:
            add_heat(ctx, 3 if plan.deck == "starter" else 1, Told.CAUSE_RADIO())
    elif plan.deck == "urban":
        amend(state, delays=state.rules.delays + 1)
        ctx.emit(Told.THREAT_DELAYED(), loud=True)
    else:
        places = [name for name in (plan.fuel_at, plan.medkit_at) if name not in state.rules.searched]
        hidden = [
            Told.PRIZE_LOCATED(item=prize, place=name) for name in places if (prize := goals.prize_at(state, name))
        ]
        ctx.emit(hidden[0] if hidden else Told.NO_PRIZE_LEFT(), loud=True)


def _jury_rig(ctx: GameContext, figure: Figure) -> None:
    if is_repaired := wits_test(ctx, figure, Told.FOR_REPAIR()):
        deeds.note_repair(ctx.state, figure)
    ctx.emit((Told.REPAIRED if is_repaired else Told.REPAIR_FAILED)(figure=figure.name), loud=True)
