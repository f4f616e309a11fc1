"""Make an attack: the dice, friendly fire, blasts and empty guns."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.counting import Counting
from engine.core.events import Event
from engine.core.kit.figures import without_one
from engine.core.state import Figure
from engine.core.words import directions
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.messages import Told
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat import blasts
from engine.games.twilight_world.rules.combat.casualties import car_of, damage_car, hurt, is_wrecked, roll_saves
from engine.games.twilight_world.rules.combat.dice import AUTOMATIC_HIT, Blow, Throw, read_throw
from engine.games.twilight_world.rules.combat.shots import Shot, dice_used
from engine.games.twilight_world.state import EMPTY, GEAR, GameContext, is_aboard, is_zombie, occupants, square_of
from engine.geometry.square.grid import Square


class Aim(NamedTuple):
    target: Figure
    shot: Shot
    dice: int


def strike(ctx: GameContext, attacker: Figure, aims: Sequence[Aim]) -> tuple[int, Event | None]:
    """Attack one figure, or share the dice among several. Return the dice rolled, and the last attack's outcome."""
    hands: tuple[list[Aim], list[Aim]] = [], []
    first, rolled, outcome = dice_used(ctx.state, aims[0].shot), 0, None
    for target, shot, dice in aims:
        if shot.spots_on and not _spots(ctx, attacker, target, shot.spots_on):
            outcome = Told.STAYS_HIDDEN(figure=target.name)
            ctx.emit(outcome)
        else:
            for number, each, count in shot.by_hand(first, dice):
                hands[number].append(Aim(target, each, count))
        first += dice
    for hand in filter(None, hands):
        dice, result = _strike_with_one(ctx, attacker, hand)
        rolled, outcome = rolled + dice, result or outcome
    return rolled, outcome


def _strike_with_one(ctx: GameContext, attacker: Figure, aims: Sequence[Aim]) -> tuple[int, Event | None]:
    """Attack with one weapon. Its dice are declared, so they are rolled even if the other hand has killed."""
    weapon, rolled, ones, outcome = aims[0].shot.weapon, 0, 0, None
    for target, shot, dice in aims:
        if ones >= 2 and (shot.fumbles or book.ROLL_SINGLY in ctx.state.switches):
            break
        throw = _throw(ctx, attacker, target, shot, dice, is_shared=len(aims) > 1)
        if target.name in ctx.state.figures:
            outcome = hurt(ctx, attacker, ctx.state.figures[target.name], weapon, Blow(throw.hits, throw.critical))
        _hit_friends(ctx, attacker, shot, throw.dice - throw.hits)
        rolled, ones = rolled + throw.dice, ones + throw.ones
    expend(ctx, attacker, weapon, ones, lost=weapon.kind == "melee" and not aims[0].shot.hand_to_hand)
    return rolled, outcome


def _spots(ctx: GameContext, attacker: Figure, target: Figure, needs: int) -> bool:
    label = Told.SPOT_ROLL(figure=attacker.name, target=target.name, needs=needs)
    return ctx.roll("bite" if is_zombie(attacker) else "attack", label, needs=needs, by=attacker.name)[0] >= needs


def _throw(ctx: GameContext, attacker: Figure, target: Figure, shot: Shot, dice: int, *, is_shared: bool) -> Throw:
    if shot.needs == AUTOMATIC_HIT:
        ctx.emit(Told.AUTOMATIC_HIT(figure=attacker.name, target=target.name))
        return Throw(dice, dice, critical=False, ones=0)
    whom, to_hit = target.on if is_aboard(target) else target.name, to_hit_clause(shot.needs)
    if is_zombie(attacker):
        label = Told.ATTACK_ROLL(figure=attacker.name, target=whom, hand_to_hand=shot.hand_to_hand, to_hit=to_hit)
    else:
        label = Told.WEAPON_ROLL(
            figure=attacker.name, target=whom, hand_to_hand=shot.hand_to_hand, weapon=shot.weapon.name, to_hit=to_hit
        )
    ones = ((1, 2) if is_shared else (2,)) if shot.weapon.runs_out else ()  # a double 1 may span two targets
    if shot.fumbles and not ones and (dice > 2 or is_shared):  # or else a double 1 leaves no die to hit
        ones = (2,)
    in_order = book.ROLL_SINGLY in ctx.state.switches
    counting = None if in_order else _counting(shot.needs, ones)
    kind = "bite" if is_zombie(attacker) else "attack"
    faces = ctx.roll(kind, label, dice, needs=shot.needs, by=attacker.name, counting=counting)
    throw = read_throw(faces, shot.needs, ctx.state.switches, shot.fumbles)
    if not throw.hits and read_throw(faces, shot.needs, ctx.state.switches).hits:
        ctx.emit(Told.FUMBLED())
    return throw


def _counting(needs: int, ones: tuple[int, ...] = ()) -> Counting:
    """Say what `read_throw` reads from the dice. `ones` are the numbers of 1s that matter to the weapon."""
    return Counting(*(("six", "sixes") if needs > 6 else ("hit", "hits")), ones, sixes=(2,))


def attack_area(ctx: GameContext, thrower: Figure, aim: Square, shot: Shot) -> Square:
    """Throw an explosive, or flame an area. Return the square that the noise comes from."""
    weapon, start = shot.weapon, square_of(ctx.state, thrower)
    label = Told.AREA_ATTACK_ROLL(figure=thrower.name, weapon=weapon.name, to_hit=to_hit_clause(shot.needs))
    counting = _counting(shot.needs, (2,) * weapon.runs_out + (3,) * (weapon.kind == "explosive"))
    faces = ctx.roll("attack", label, weapon.dice, needs=shot.needs, by=thrower.name, counting=counting)
    throw = read_throw(faces, shot.needs)
    expend(ctx, thrower, weapon, throw.ones, lost=weapon.used_up)
    if blasts.backfires(weapon, throw):
        centre = start
        ctx.emit(Told.BACKFIRED(figure=thrower.name), loud=True)
    elif throw.hits:
        centre = aim
        ctx.emit(Told.ON_TARGET(is_critical=throw.critical))
    elif weapon.kind == "flame":
        ctx.emit(Told.FLAME_MISSED(), loud=True)
        return start
    else:
        squares = ctx.roll("attack", Told.STRAY_DISTANCE_ROLL())[0] + 1
        direction = sum(ctx.roll("attack", Told.STRAY_DIRECTION_ROLL(), 2))
        centre = blasts.deviate(board_of(ctx.state), start, aim, direction, squares)
        landing = Told.LANDED_AS_AIMED() if centre == aim else Told.LANDED_ASTRAY(offset=directions(aim, centre))
        ctx.emit(landing, loud=True)
    _burst(ctx, thrower, weapon, centre, critical=throw.critical)
    return centre if weapon.kind == "explosive" else start


def to_hit_clause(needs: int) -> Event:
    """Return the clause that says which roll hits."""
    return Told.HITS_ON_DOUBLE_SIX() if needs > 6 else Told.HITS_ON(needs=needs, or_more=needs < 6)


def _burst(ctx: GameContext, thrower: Figure, weapon: Weapon, centre: Square, *, critical: bool) -> None:
    state, board = ctx.state, board_of(ctx.state)
    footprint, standing = blasts.footprint(board, centre, weapon.radius), occupants(state)
    inside = [
        (square, standing[square]) for square in footprint if square in standing and not is_aboard(standing[square])
    ]

    def blow(name: str, central: bool) -> Blow:
        label = Told.DAMAGE_ROLL(target=name, to_hit=to_hit_clause(weapon.to_hit))
        faces = ctx.roll("attack", label, weapon.dice, needs=weapon.to_hit, by=thrower.name, counting=Counting())
        return blasts.blast_blow(faces, weapon, central=central, critical=critical)

    if not inside:
        ctx.emit(Told.NOBODY_CAUGHT(), loud=True)
    for square, figure in inside:
        if footprint[square]:
            ctx.emit(Told.SHIELDED(figure=figure.name, terrain=footprint[square][0].name))
        elif figure.name in state.figures:
            hurt(ctx, thrower, state.figures[figure.name], weapon, blow(figure.name, square == centre))
    for car, seats in board.vehicles.items():
        caught = any(all(shield.name == car for shield in footprint[seat]) for seat in seats if seat in footprint)
        save = None if weapon.negates_saves else book.VEHICLE_SAVE
        if (
            caught
            and not is_wrecked(car_of(state, car))
            and (wounds := roll_saves(ctx, car, blow(car, centre in seats), save))
        ):
            damage_car(ctx, car, wounds)


def _hit_friends(ctx: GameContext, attacker: Figure, shot: Shot, misses: int) -> None:
    """Roll each die that missed against the friends in the way, nearest first, until it hits one."""
    needs = shot.weapon.to_hit + 1
    for friend in shot.screens:
        if misses > 0 and friend.side == attacker.side and friend.name in ctx.state.figures:
            label = Told.STRAY_SHOTS_ROLL(figure=friend.name, to_hit=to_hit_clause(needs))
            stray = read_throw(ctx.roll("attack", label, misses, needs=needs, counting=_counting(needs)), needs)
            hurt(ctx, attacker, ctx.state.figures[friend.name], shot.weapon, Blow(stray.hits, stray.critical))
            misses -= stray.hits


def expend(ctx: GameContext, attacker: Figure, weapon: Weapon, ones: int, *, lost: bool) -> None:
    """Take away a weapon that is lost, or mark one as empty if the attack has emptied it."""
    if attacker.name not in ctx.state.figures:
        return
    attacker = ctx.state.figures[attacker.name]
    if lost:
        ctx.state.put(without_one(attacker, GEAR, weapon.name))
    elif weapon.one_shot or (weapon.runs_out and ones >= 2):
        ctx.state.put(attacker.noting(EMPTY, attacker.noted(EMPTY) + (weapon.uses or (weapon.name,))))
        event = Told.WEAPON_EMPTIED(figure=attacker.name, weapon=weapon.name, by_double_one=not weapon.one_shot)
        ctx.emit(event, loud=True)
