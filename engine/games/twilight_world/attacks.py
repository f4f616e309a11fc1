"""Make an attack: the dice, friendly fire, blasts and empty guns."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.figures import without_one
from engine.core.state import Figure
from engine.core.words import directions
from engine.games.twilight_world import blasts, book
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.book import Weapon
from engine.games.twilight_world.dice import AUTOMATIC_HIT, Blow, Throw, read_throw
from engine.games.twilight_world.harm import car_of, damage_car, hurt, is_wrecked, unsaved
from engine.games.twilight_world.sheet import EMPTY, GEAR, Go, is_aboard, is_zombie, occupants, square_of
from engine.games.twilight_world.shots import Shot
from engine.geometry.grid import Square


class Aim(NamedTuple):
    target: Figure
    shot: Shot
    dice: int


def strike(play: Go, attacker: Figure, aims: Sequence[Aim]) -> tuple[int, str]:
    """Attack one figure, or share the dice among several. Gives the dice rolled, and a few words on the last."""
    weapon, rolled, ones, outcome = aims[0].shot.weapon, 0, 0, ""
    for target, shot, dice in aims:
        if target.name not in play.state.figures or (ones >= 2 and book.ROLL_SINGLY in play.state.switches):
            continue
        if shot.spots_on and not _spots(play, attacker, target, shot.spots_on):
            outcome = f"{target.name} stays hidden"
            continue
        throw = _throw(play, attacker, target, shot, dice)
        outcome = hurt(play, attacker, play.state.figures[target.name], weapon, Blow(throw.hits, throw.critical))
        _hit_friends(play, attacker, shot, throw.dice - throw.hits)
        rolled, ones = rolled + throw.dice, ones + throw.ones
    if rolled:
        wear(play, attacker, weapon, ones, lost=weapon.kind == "melee" and not aims[0].shot.hand_to_hand)
    return rolled, outcome


def _spots(play: Go, attacker: Figure, target: Figure, needs: int) -> bool:
    label = f"{attacker.name} looks for {target.name}: spotted on {needs}+"
    if not (found := play.roll("bite" if is_zombie(attacker) else "attack", label, needs=needs)[0] >= needs):
        play.say(f"{target.name} stays hidden.")
    return found


def _throw(play: Go, attacker: Figure, target: Figure, shot: Shot, dice: int) -> Throw:
    if shot.needs == AUTOMATIC_HIT:
        play.say(f"{attacker.name} attacks {target.name}, who is unconscious: it cannot miss.")
        return Throw(dice, dice, critical=False, ones=0)
    using = "" if is_zombie(attacker) else f" with the {shot.weapon.name}"
    whom = target.on if is_aboard(target) else target.name
    label = f"{attacker.name} {'attacks' if shot.hand_to_hand else 'shoots'} {whom}{using}"
    faces = play.roll(
        "bite" if is_zombie(attacker) else "attack", f"{label}: {needing(shot.needs)}", dice, needs=shot.needs
    )
    return read_throw(faces, shot.needs, play.state.switches)


def bomb(play: Go, thrower: Figure, aim: Square, shot: Shot) -> Square:
    """Throw an explosive, or flame an area. Gives the square that the noise comes from."""
    weapon, start = shot.weapon, square_of(play.state, thrower)
    label = f"{thrower.name} attacks with the {weapon.name}: {needing(shot.needs)}"
    throw = read_throw(play.roll("attack", label, weapon.dice, needs=shot.needs), shot.needs)
    wear(play, thrower, weapon, throw.ones, lost=weapon.used_up)
    if blasts.backfires(weapon, throw):
        centre = start
        play.say(f"Triple 1: it goes off in {thrower.name}'s hands.", loud=True)
    elif throw.hits:
        centre = aim
        play.say("On target." + (" Double 6: one more wound to all who are caught." if throw.critical else ""))
    elif weapon.kind == "flame":
        play.say("It misses.", loud=True)
        return start
    else:
        squares = play.roll("attack", "It goes astray. How far: 1D6+1 squares")[0] + 1
        direction = sum(play.roll("attack", "Which way: 2D6", 2))
        centre = blasts.deviate(board_of(play.state), start, aim, direction, squares)
        where = (
            "where it was aimed, against a wall or the edge"
            if centre == aim
            else f"{directions(aim, centre)} of its mark"
        )
        play.say(f"It lands {where}.", loud=True)
    _burst(play, thrower, weapon, centre, critical=throw.critical)
    return centre if weapon.kind == "explosive" else start


def needing(needs: int) -> str:
    return "only a double 6 hits" if needs > 6 else f"hits on {needs}{'+' if needs < 6 else ''}"


def _burst(play: Go, thrower: Figure, weapon: Weapon, centre: Square, *, critical: bool) -> None:
    state, board = play.state, board_of(play.state)
    footprint, standing = blasts.footprint(board, centre, weapon.radius), occupants(state)
    inside = [
        (square, standing[square]) for square in footprint if square in standing and not is_aboard(standing[square])
    ]

    def blow(name: str, central: bool) -> Blow:
        faces = play.roll("attack", f"Damage to {name}: {needing(weapon.to_hit)}", weapon.dice, needs=weapon.to_hit)
        return blasts.blast_blow(faces, weapon, central=central, critical=critical)

    if not inside:
        play.say("It catches nobody.", loud=True)
    for square, figure in inside:
        if footprint[square]:
            play.say(f"{figure.name} is shielded by {footprint[square][0].name}.")
        elif figure.name in state.figures:
            hurt(play, thrower, state.figures[figure.name], weapon, blow(figure.name, square == centre))
    for car, seats in board.vehicles.items():
        caught = any(all(shield.name == car for shield in footprint[seat]) for seat in seats if seat in footprint)
        save = None if weapon.negates_saves else book.VEHICLE_SAVE
        if (
            caught
            and not is_wrecked(car_of(state, car))
            and (wounds := unsaved(play, car, blow(car, centre in seats), save))
        ):
            damage_car(play, car, wounds)


def _hit_friends(play: Go, attacker: Figure, shot: Shot, misses: int) -> None:
    """Each die that missed is rolled against each friend in the way, nearest first, until it hits one."""
    needs = shot.weapon.to_hit + 1
    for friend in shot.screens:
        if misses > 0 and friend.side == attacker.side and friend.name in play.state.figures:
            label = f"Stray shots at {friend.name}: {needing(needs)}"
            stray = read_throw(play.roll("attack", label, misses, needs=needs), needs)
            hurt(play, attacker, play.state.figures[friend.name], shot.weapon, Blow(stray.hits, stray.critical))
            misses -= stray.hits


def wear(play: Go, attacker: Figure, weapon: Weapon, ones: int, *, lost: bool) -> None:
    if attacker.name not in play.state.figures:
        return
    attacker = play.state.figures[attacker.name]
    if lost:
        play.state.put(without_one(attacker, GEAR, weapon.name))
    elif weapon.one_shot or (weapon.runs_out and ones >= 2):
        play.state.put(attacker.noting(EMPTY, attacker.noted(EMPTY) + (weapon.uses or (weapon.name,))))
        play.say(f"{'' if weapon.one_shot else 'Double 1: '}{attacker.name}'s {weapon.name} is empty.", loud=True)
