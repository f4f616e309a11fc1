"""Make an attack: the dice, saves, wounds and death."""

from engine.core.state import Figure
from engine.core.words import counted, directions
from engine.games.twilight_world import blasts
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.book import Weapon
from engine.games.twilight_world.dice import AUTOMATIC_HIT, Blow, Throw, read_throw, saves_due, wounds_from
from engine.games.twilight_world.sheet import (
    EMPTY,
    GEAR,
    WOUNDS,
    Go,
    amend,
    has,
    is_character,
    is_down,
    is_zombie,
    occupants,
    save_against,
    square_of,
    without_one,
    wounds_left,
    wounds_to_kill,
)
from engine.games.twilight_world.shots import Shot
from engine.geometry.grid import Square


def strike(play: Go, attacker: Figure, target: Figure, shot: Shot, dice: int) -> tuple[Throw, str]:
    """Shoot or fight one figure. Gives the throw, and a few words on what it did."""
    weapon, kind = shot.weapon, "bite" if is_zombie(attacker) else "attack"
    if shot.needs == AUTOMATIC_HIT:
        throw = Throw(dice, dice, critical=False, ones=0)
        play.say(f"{attacker.name} attacks {target.name}, who is unconscious: it cannot miss.")
    else:
        using = "" if is_zombie(attacker) else f" with the {weapon.name}"
        label = f"{attacker.name} {'attacks' if shot.hand_to_hand else 'shoots'} {target.name}{using}"
        throw = read_throw(
            play.roll(kind, f"{label}: {needing(shot.needs)}", dice, needs=shot.needs), shot.needs, play.state.switches
        )
    outcome = hurt(play, attacker, target, weapon, Blow(throw.hits, throw.critical))
    _hit_friends(play, attacker, shot, throw.dice - throw.hits)
    _wear(play, attacker, weapon, throw, lost=weapon.kind == "melee" and not shot.hand_to_hand)
    return throw, outcome


def bomb(play: Go, thrower: Figure, aim: Square, shot: Shot) -> Square:
    """Throw an explosive, or flame an area. Gives the square that the noise comes from."""
    weapon, start = shot.weapon, square_of(play.state, thrower)
    label = f"{thrower.name} attacks with the {weapon.name}: {needing(shot.needs)}"
    throw = read_throw(play.roll("attack", label, weapon.dice, needs=shot.needs), shot.needs)
    _wear(play, thrower, weapon, throw, lost=weapon.used_up)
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


def hurt(play: Go, attacker: Figure, target: Figure, weapon: Weapon, blow: Blow) -> str:
    """Roll the target's save, and wound it. Gives a few words on what happened."""
    state = play.state
    failed = due = saves_due(blow, state.switches)
    save = save_against(target, weapon)
    if due and save:
        failed = sum(face < save for face in play.roll("save", f"{target.name} saves on {save}+", due, needs=save))
    wounds = wounds_from(blow, failed, state.switches)
    if not wounds:
        outcome = f"{target.name} saves" if due else "A miss"
    elif wounds >= wounds_to_kill(target):
        outcome = _kill(play, attacker, target)
    else:
        target = state.put(target.adding(WOUNDS, wounds))
        result = "falls unconscious" if is_down(target) else f"has {wounds_left(target)} left"
        outcome = f"{target.name} takes {counted(wounds, 'wound')}, and {result}"
    play.say(f"{outcome}.", loud=bool(wounds) or not is_zombie(attacker))
    return outcome


def _kill(play: Go, attacker: Figure, target: Figure) -> str:
    state = play.state
    del state.figures[target.name]
    if has(attacker, "The Blight") and is_character(target):
        amend(state, rising=(*state.rules.rising, target.at_mm))
        return f"{target.name} is killed, and will rise next turn"
    return f"{target.name} is killed: take it off the table"


def _burst(play: Go, thrower: Figure, weapon: Weapon, centre: Square, *, critical: bool) -> None:
    standing = occupants(play.state)
    inside = {
        s: shields
        for s, shields in blasts.footprint(board_of(play.state), centre, weapon.radius).items()
        if s in standing
    }
    if not inside:
        play.say("It catches nobody.", loud=True)
    for square, shields in inside.items():
        figure = standing[square]
        if shields:
            play.say(f"{figure.name} is shielded by {shields[0].name}.")
            continue
        label = f"Damage to {figure.name}: {needing(weapon.to_hit)}"
        faces = play.roll("attack", label, weapon.dice, needs=weapon.to_hit)
        hurt(
            play, thrower, figure, weapon, blasts.blast_blow(faces, weapon, central=square == centre, critical=critical)
        )


def _hit_friends(play: Go, attacker: Figure, shot: Shot, misses: int) -> None:
    """Each die that missed is rolled against each friend in the way, nearest first, until it hits one."""
    needs = shot.weapon.to_hit + 1
    for friend in shot.screens:
        if misses > 0 and friend.side == attacker.side:
            label = f"Stray shots at {friend.name}: {needing(needs)}"
            stray = read_throw(play.roll("attack", label, misses, needs=needs), needs)
            hurt(play, attacker, friend, shot.weapon, Blow(stray.hits, stray.critical))
            misses -= stray.hits


def _wear(play: Go, attacker: Figure, weapon: Weapon, throw: Throw, *, lost: bool) -> None:
    if lost:
        play.state.put(without_one(attacker, GEAR, weapon.name))
    elif weapon.one_shot or (weapon.runs_out and throw.ones >= 2):
        play.state.put(attacker.noting(EMPTY, (*attacker.noted(EMPTY), weapon.name)))
        play.say(f"{'' if weapon.one_shot else 'Double 1: '}{attacker.name}'s {weapon.name} is empty.", loud=True)
