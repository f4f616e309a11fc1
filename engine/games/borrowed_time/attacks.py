"""Shots, melee and throws."""

from engine.core.action import Action, RefusedError
from engine.core.field import base_of
from engine.core.figures import with_one, without_one
from engine.core.ordering import order_move
from engine.core.placing import spot_of
from engine.core.state import Figure, Option, amend_active
from engine.core.walking import straight_away
from engine.core.words import counted, listed
from engine.games.borrowed_time import book, harm, sheet, shots
from engine.games.borrowed_time.activation import cannot_act, pay
from engine.games.borrowed_time.board import board_of, walker
from engine.games.borrowed_time.book import Weapon
from engine.games.borrowed_time.dice import complicate, pool, successes, with_reroll
from engine.games.borrowed_time.sheet import MARKERS, SPENT, Go, World, add_heat, has
from engine.games.borrowed_time.shots import Shot
from engine.geometry.bases import Base
from engine.geometry.plane import INCH_MM, Point

KNOCK_MM, WITHDRAWAL_MM = 3 * INCH_MM, INCH_MM
FOUGHT = "first melee"


def cannot_attack(state: World, figure: Figure, weapon: Weapon) -> str:
    if weapon.name == "Hunting Rifle" and sheet.RIFLE_UNREADY in figure.noted(MARKERS):
        return "The Hunting Rifle must be made ready first, for 1 AP."
    if weapon.kind == "gun" and sheet.shots_left(figure, weapon) <= 0:
        return f"The {weapon.name} is empty."
    return cannot_act(state, figure)


def attack(play: Go, figure: Figure, action: Action) -> None:
    state = play.state
    weapon = next((weapon for weapon in sheet.weapons(state, figure) if weapon.name == action.tool), None)
    if weapon is None:
        raise RefusedError(f"{figure.name} has no such weapon.")
    if action.call not in ("", "allow", *shots.COVER_NAMES):
        raise RefusedError("There is no such call.")
    faults = [reason for reason in (cannot_attack(state, figure, weapon),) if reason]
    if weapon.kind == "thrown":
        faults += [] if action.call else shots.throw_faults(state, figure, weapon, spot_of(action))
        _refuse(faults)
        if pay(play, figure, 1):
            _throw(play, figure.name, weapon, spot_of(action))
    elif pumps := next((p for p in harm.pumps(state) if p.name == action.target and weapon.kind == "gun"), None):
        shot = shots.judge_piece(state, figure, pumps, weapon)
        _refuse([*faults, *shot.faults])
        if pay(play, figure, 1) and _fire(play, figure.name, pumps.name, shot, 1):
            harm.explode_pumps(play, pumps.name)
    else:
        target = state.figure(action.target)
        shot = shots.judge(state, figure, target, weapon, action.call)
        _refuse([*faults, *shot.faults] if target is not figure else [f"{figure.name} cannot be its own target."])
        if ready := pay(play, figure, 1):
            if action.call:
                play.say(
                    "Players' call: "
                    + ("the attack is allowed." if action.call == "allow" else f"{action.call} cover.")
                )
            (_fight if weapon.kind == "melee" else _shoot)(play, ready, target, shot)


def trade_blows(play: Go, attacker: Figure, target: Figure, shot: Shot) -> int:
    """The attacker's successes, less the defender's."""
    state = play.state
    kinds = [book.ZOMBIES if sheet.is_zombie(state, each) else book.SURVIVORS for each in (attacker, target)]
    faces = pool(play, kinds[0], f"{attacker.name} attacks {target.name}", shot.dice)
    defence = pool(play, kinds[1], f"{target.name} defends against {attacker.name}", shot.defence)
    if shot.weapon.name == "Machete" and FOUGHT not in attacker.noted(SPENT):
        falls_short = successes(faces) - successes(defence) < shots.successes_to_fell(state, target)
        if falls_short and successes(faces) < len(faces):
            faces = with_reroll(play, kinds[0], "The Machete's re-roll", faces)
    complicate(play, faces + defence)
    return successes(faces) - successes(defence)


def _refuse(faults: list[str]) -> None:
    if faults:
        raise RefusedError(*faults)


def _fire(play: Go, name: str, at: str, shot: Shot, wanted: int) -> int:
    """Spend the shot, and give its successes. Precision Shot is offered only while `wanted` are not yet scored."""
    state, gun = play.state, shot.weapon
    shooter = state.put(state.figures[name].adding(gun.name, 1))
    amend_active(state, aiming=False)
    faces = pool(play, book.SURVIVORS, f"{name} shoots at {at}", shot.dice)
    if sheet.can_use(state, shooter, "Precision Shot") and successes(faces) < min(wanted, len(faces)):
        options = Option("Precision Shot", "Re-roll one die. Once a round"), Option("Let it stand")
        if play.choose(f"{counted(successes(faces), 'hit')}, and it takes {wanted}.", options, figure=name) == 0:
            sheet.spend(state, name, "Precision Shot")
            faces = with_reroll(play, book.SURVIVORS, "Precision Shot", faces)
    add_heat(play, gun.heat, f"the {gun.name}")
    complicate(play, faces)
    if not successes(faces):
        play.say(f"{name} misses.", loud=True)
    if sheet.shots_left(shooter, gun) == 0:
        play.say(f"The {gun.name} is empty.")
    return successes(faces)


def _shoot(play: Go, shooter: Figure, target: Figure, shot: Shot) -> None:
    state = play.state
    hits = _fire(play, shooter.name, target.name, shot, shots.successes_to_fell(state, target))
    if hits and shot.weapon.radius and sheet.is_zombie(state, target):
        caught = harm.under_blast(state, base_of(target), shot.weapon.radius_mm, board_of(state).level_of(target))[0]
        alight = [figure for figure in caught if sheet.is_zombie(state, figure)]
        for zombie in alight:
            state.put(zombie.adding(sheet.BURNING, book.FIRE_ROUNDS - zombie.count(sheet.BURNING)))
        play.say(f"Set alight: {listed(zombie.name for zombie in alight)}.", loud=True)
    _hit(play, target, hits)


def _hit(play: Go, target: Figure, hits: int) -> None:
    wounds = harm.after_armour(play.state, target, hits)
    if hits and not wounds:
        play.say(f"{target.name}'s armor takes it.", loud=True)
    harm.wound(play, target.name, wounds)


def _fight(play: Go, attacker: Figure, target: Figure, shot: Shot) -> None:
    state = play.state
    margin = trade_blows(play, attacker, target, shot)
    sheet.spend(state, attacker.name, FOUGHT)
    add_heat(play, shot.weapon.heat, f"the {shot.weapon.name}")
    if margin <= 0:
        play.say(f"{target.name} holds {attacker.name} off.", loud=True)
    elif _knocks_down(play, attacker, target, harm.after_armour(state, target, margin)):
        _knock_down(play, attacker, target)
        harm.wound(play, target.name, harm.after_armour(state, target, margin) - 1)
    else:
        _hit(play, target, margin)
    if margin >= 0 and state.rules.active.name == attacker.name and attacker.name in state.figures:
        mover = walker(state, state.figures[attacker.name])
        back = straight_away(mover.ground, attacker, target.at_mm, WITHDRAWAL_MM, mover.others)
        if back.cost_mm > 1:
            amend_active(state, withdrawal_mm=back.points_mm[-1])


def _knocks_down(play: Go, attacker: Figure, target: Figure, wounds: int) -> bool:
    """Nobody is asked about a blow that simply kills."""
    state = play.state
    kills = wounds >= sheet.wounds_left(state, target) and sheet.is_zombie(state, target)
    if (
        not wounds
        or not has(state, attacker, "Knock Down")
        or has(state, target, "Horde")
        or sheet.is_down(state, target)
    ):
        return False
    if kills and (wounds > sheet.wounds_left(state, target) or not has(state, target, "Explosive Demise")):
        return False
    options = (
        Option(f"Deal {counted(wounds, 'Wound')}"),
        Option("Knock Down", 'One Wound fewer. It goes back 3" and loses a turn'),
    )
    return play.choose(f"{attacker.name} beats {target.name}.", options, figure=target.name, default=int(kills)) == 1


def _knock_down(play: Go, attacker: Figure, target: Figure) -> None:
    mover = walker(play.state, target)
    route = straight_away(mover.ground, target, attacker.at_mm, KNOCK_MM, mover.others)
    play.say(f"{target.name} is knocked down, and loses its next activation.", loud=True)
    dazed = play.state.put(with_one(without_one(target, MARKERS, sheet.DAZED), MARKERS, sheet.DAZED))
    if route.cost_mm > 1:
        order_move(play, dazed, route.points_mm, f"{attacker.name} knocked it back (book).")


def _throw(play: Go, name: str, weapon: Weapon, at_mm: Point) -> None:
    state, level = play.state, board_of(play.state).level_at(at_mm)
    state.put(sheet.without_item(state.figures[name], weapon.name))
    play.say(f"{name} throws the {weapon.name}.")
    add_heat(play, weapon.heat, f"the {weapon.name}")
    if not weapon.dice:
        harm.start_fire(play, at_mm, weapon.radius_mm)
        return
    caught = harm.under_blast(state, Base(at_mm, 0), weapon.radius_mm, level)[0]
    pumps = harm.pumps_within(state, Base(at_mm, 0), weapon.radius_mm, level)[:1]
    hits = {}
    for victim in (*(figure.name for figure in caught), *pumps):
        faces = pool(play, book.SURVIVORS, f"The {weapon.name} at {victim}", weapon.dice)
        complicate(play, faces)
        hits[victim] = successes(faces)
    for figure in caught:
        _hit(play, figure, hits[figure.name])
    for piece in (piece for piece in pumps if hits[piece]):
        harm.explode_pumps(play, piece)
