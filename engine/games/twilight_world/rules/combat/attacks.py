"""Make an attack: the dice, friendly fire, blasts and empty guns."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.kit.figures import without_one
from engine.core.state import Figure
from engine.core.words import directions
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat import blasts
from engine.games.twilight_world.rules.combat.casualties import car_of, damage_car, hurt, is_wrecked, unsaved
from engine.games.twilight_world.rules.combat.dice import AUTOMATIC_HIT, Blow, Throw, read_throw
from engine.games.twilight_world.rules.combat.shots import Shot
from engine.games.twilight_world.state import EMPTY, GEAR, GameContext, is_aboard, is_zombie, occupants, square_of
from engine.geometry.square.grid import Square


class Aim(NamedTuple):
    target: Figure
    shot: Shot
    dice: int


def strike(ctx: GameContext, attacker: Figure, aims: Sequence[Aim]) -> tuple[int, str]:
    """Attack one figure, or share the dice among several. Gives the dice rolled, and a few words on the last."""
    weapon, rolled, ones, outcome = aims[0].shot.weapon, 0, 0, ""
    for target, shot, dice in aims:
        if target.name not in ctx.state.figures or (ones >= 2 and book.ROLL_SINGLY in ctx.state.switches):
            continue
        if shot.spots_on and not _spots(ctx, attacker, target, shot.spots_on):
            outcome = f"{target.name} stays hidden"
            continue
        throw = _throw(ctx, attacker, target, shot, dice)
        outcome = hurt(ctx, attacker, ctx.state.figures[target.name], weapon, Blow(throw.hits, throw.critical))
        _hit_friends(ctx, attacker, shot, throw.dice - throw.hits)
        rolled, ones = rolled + throw.dice, ones + throw.ones
    if rolled:
        wear(ctx, attacker, weapon, ones, lost=weapon.kind == "melee" and not aims[0].shot.hand_to_hand)
    return rolled, outcome


def _spots(ctx: GameContext, attacker: Figure, target: Figure, needs: int) -> bool:
    label = f"{attacker.name} looks for {target.name}: spotted on {needs}+"
    if not (found := ctx.roll("bite" if is_zombie(attacker) else "attack", label, needs=needs)[0] >= needs):
        ctx.say(f"{target.name} stays hidden.")
    return found


def _throw(ctx: GameContext, attacker: Figure, target: Figure, shot: Shot, dice: int) -> Throw:
    if shot.needs == AUTOMATIC_HIT:
        ctx.say(f"{attacker.name} attacks {target.name}, who is unconscious: it cannot miss.")
        return Throw(dice, dice, critical=False, ones=0)
    using = "" if is_zombie(attacker) else f" with the {shot.weapon.name}"
    whom = target.on if is_aboard(target) else target.name
    label = f"{attacker.name} {'attacks' if shot.hand_to_hand else 'shoots'} {whom}{using}"
    faces = ctx.roll(
        "bite" if is_zombie(attacker) else "attack", f"{label}: {needing(shot.needs)}", dice, needs=shot.needs
    )
    return read_throw(faces, shot.needs, ctx.state.switches)


def bomb(ctx: GameContext, thrower: Figure, aim: Square, shot: Shot) -> Square:
    """Throw an explosive, or flame an area. Gives the square that the noise comes from."""
    weapon, start = shot.weapon, square_of(ctx.state, thrower)
    label = f"{thrower.name} attacks with the {weapon.name}: {needing(shot.needs)}"
    throw = read_throw(ctx.roll("attack", label, weapon.dice, needs=shot.needs), shot.needs)
    wear(ctx, thrower, weapon, throw.ones, lost=weapon.used_up)
    if blasts.backfires(weapon, throw):
        centre = start
        ctx.say(f"Triple 1: it goes off in {thrower.name}'s hands.", loud=True)
    elif throw.hits:
        centre = aim
        ctx.say("On target." + (" Double 6: one more wound to all who are caught." if throw.critical else ""))
    elif weapon.kind == "flame":
        ctx.say("It misses.", loud=True)
        return start
    else:
        squares = ctx.roll("attack", "It goes astray. How far: 1D6+1 squares")[0] + 1
        direction = sum(ctx.roll("attack", "Which way: 2D6", 2))
        centre = blasts.deviate(board_of(ctx.state), start, aim, direction, squares)
        where = (
            "where it was aimed, against a wall or the edge"
            if centre == aim
            else f"{directions(aim, centre)} of its mark"
        )
        ctx.say(f"It lands {where}.", loud=True)
    _burst(ctx, thrower, weapon, centre, critical=throw.critical)
    return centre if weapon.kind == "explosive" else start


def needing(needs: int) -> str:
    return "only a double 6 hits" if needs > 6 else f"hits on {needs}{'+' if needs < 6 else ''}"


def _burst(ctx: GameContext, thrower: Figure, weapon: Weapon, centre: Square, *, critical: bool) -> None:
    state, board = ctx.state, board_of(ctx.state)
    footprint, standing = blasts.footprint(board, centre, weapon.radius), occupants(state)
    inside = [
        (square, standing[square]) for square in footprint if square in standing and not is_aboard(standing[square])
    ]

    def blow(name: str, central: bool) -> Blow:
        faces = ctx.roll("attack", f"Damage to {name}: {needing(weapon.to_hit)}", weapon.dice, needs=weapon.to_hit)
        return blasts.blast_blow(faces, weapon, central=central, critical=critical)

    if not inside:
        ctx.say("It catches nobody.", loud=True)
    for square, figure in inside:
        if footprint[square]:
            ctx.say(f"{figure.name} is shielded by {footprint[square][0].name}.")
        elif figure.name in state.figures:
            hurt(ctx, thrower, state.figures[figure.name], weapon, blow(figure.name, square == centre))
    for car, seats in board.vehicles.items():
        caught = any(all(shield.name == car for shield in footprint[seat]) for seat in seats if seat in footprint)
        save = None if weapon.negates_saves else book.VEHICLE_SAVE
        if (
            caught
            and not is_wrecked(car_of(state, car))
            and (wounds := unsaved(ctx, car, blow(car, centre in seats), save))
        ):
            damage_car(ctx, car, wounds)


def _hit_friends(ctx: GameContext, attacker: Figure, shot: Shot, misses: int) -> None:
    """Each die that missed is rolled against each friend in the way, nearest first, until it hits one."""
    needs = shot.weapon.to_hit + 1
    for friend in shot.screens:
        if misses > 0 and friend.side == attacker.side and friend.name in ctx.state.figures:
            label = f"Stray shots at {friend.name}: {needing(needs)}"
            stray = read_throw(ctx.roll("attack", label, misses, needs=needs), needs)
            hurt(ctx, attacker, ctx.state.figures[friend.name], shot.weapon, Blow(stray.hits, stray.critical))
            misses -= stray.hits


def wear(ctx: GameContext, attacker: Figure, weapon: Weapon, ones: int, *, lost: bool) -> None:
    if attacker.name not in ctx.state.figures:
        return
    attacker = ctx.state.figures[attacker.name]
    if lost:
        ctx.state.put(without_one(attacker, GEAR, weapon.name))
    elif weapon.one_shot or (weapon.runs_out and ones >= 2):
        ctx.state.put(attacker.noting(EMPTY, attacker.noted(EMPTY) + (weapon.uses or (weapon.name,))))
        ctx.say(f"{'' if weapon.one_shot else 'Double 1: '}{attacker.name}'s {weapon.name} is empty.", loud=True)
