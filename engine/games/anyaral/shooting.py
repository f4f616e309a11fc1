"""Fight out a shot or a blast."""

from engine.core.state import Figure, Option
from engine.core.words import counted, percent
from engine.games.anyaral import board, book, harm, sheet, shots, stones
from engine.games.anyaral.book import ERAC, ORAN, Weapon
from engine.games.anyaral.odds import Pool
from engine.games.anyaral.sheet import Go
from engine.games.anyaral.shots import Shot
from engine.games.anyaral.stones import Hand
from engine.geometry.plane import Point


def fire(play: Go, shot: Shot, *, first: bool = True, stray: bool = False) -> str:
    """Gives the outcome in a few words."""
    state, shooter, target = play.state, shot.shooter, shot.target
    attack, defence = _hand(play, shooter, ERAC, shot.attack), _hand(play, target, ORAN, shot.defence)
    for why in shot.recasts:
        stones.recast_one(play, attack, why)
    stones.adjust(play, attack, defence, shot=True)
    if blows := attack.blows_on(defence):
        if harm.saves(play, target, blows, "Powerful" in shot.weapon.abilities):
            play.say(f"{shooter.name} hits {target.name}, which saves {counted(blows, 'blow')}.", loud=True)
            return "hit, but saved"
        harm.remove(play, target.name, f"{shooter.name} kills {target.name}.")
        return "killed"
    play.say(f"{shooter.name} misses {target.name}.", loud=True)
    is_tied = attack.hits[ERAC] == defence.hits[ORAN] >= (book.NO_BLANK_STRAYS in state.switches)
    near = [
        each for each in board.engaging(state, target) if each.name not in (shooter.name, *shooter.noted(sheet.RIDES))
    ]
    if is_tied and near and not stray:
        unlucky = play.draw(near)
        play.say(f"The tie sends a stray shot at {unlucky.name}.", loud=True)
        fire(play, shots.judge(state, shooter, unlucky, shot.weapon, first=first, full=False), stray=True)
    return "missed"


def blast(play: Go, shooter: Figure, weapon: Weapon, toward_mm: Point, *, first: bool = True) -> None:
    """One target at a time, since a kill may bring another into sight."""
    state, area = play.state, shots.template(play.state, shooter, toward_mm)
    left, opening = [each.name for each in shots.under(state, shooter, area)], True
    while True:
        judged = (
            shots.judge(state, shooter, each, weapon, first=first, full=opening and shots.is_full_blast(each, area))
            for name in left
            if (each := state.figures.get(name))
        )
        if not (seen := [shot._replace(faults=()) for shot in judged if shot.sight.line_mm]):
            return
        options = [Option(s.target.name, f"kill {percent(shots.kill_chance(state, s))}") for s in seen]
        question = f"Whom does the blast hit {'first' if opening else 'next'}?"
        seat = sheet.seat_of(state, shooter.side)
        shot = seen[0 if sheet.is_wild(shooter) else play.choose(question, options, seat=seat, figure=shooter.name)]
        left.remove(shot.target.name)
        opening = False
        fire(play, shot, first=first)


def _hand(play: Go, figure: Figure, kind: str, pool: Pool) -> Hand:
    if pool.good is not None:
        return stones.draw(play, Hand(figure.name, colours=stones.colours_of(play.state, figure, kind)), pool.stones)
    return stones.cast(play, Hand(figure.name), pool.stones * (kind == ERAC), pool.stones * (kind == ORAN))
