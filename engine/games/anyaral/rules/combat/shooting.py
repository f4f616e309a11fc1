"""Resolve a shot or a blast."""

from msgspec import structs

from engine.core.state import Figure, Option
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import ERAC, ORAN, Weapon
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.combat import casualties, shots, stones
from engine.games.anyaral.rules.combat.odds import Pool
from engine.games.anyaral.rules.combat.shots import Shot
from engine.games.anyaral.rules.combat.stones import Hand
from engine.games.anyaral.state import RIDES, GameContext, is_wild, seat_of
from engine.geometry.plane import Point


def fire(ctx: GameContext, shot: Shot, *, first: bool = True, stray: bool = False) -> str:
    """Resolve one shot, and return its outcome in a few words."""
    state, shooter, target = ctx.state, shot.attacker, shot.target
    attack, defence = _hand(ctx, shooter, ERAC, shot.attack), _hand(ctx, target, ORAN, shot.defence)
    for ability in shot.recasts:
        stones.recast_one(ctx, attack, ability)
    stones.adjust(ctx, attack, defence, shot=True)
    if blows := attack.blows_on(defence):
        if casualties.saves(ctx, target, blows, shot.weapon.has("Powerful")):
            ctx.emit(Told.SHOT_SAVED(attacker=shooter.name, target=target.name, blows=blows), loud=True)
            return "hit, but saved"
        casualties.remove(ctx, target.name, Told.KILLED_BY(attacker=shooter.name, target=target.name))
        return "killed"
    ctx.emit(Told.SHOT_MISSED(attacker=shooter.name, target=target.name), loud=True)
    is_tied = attack.hits[ERAC] == defence.hits[ORAN] >= (book.NO_BLANK_STRAYS in state.switches)
    near = [each for each in board.engaging(state, target) if each.name not in (shooter.name, *shooter.noted(RIDES))]
    if is_tied and near and not stray:
        unlucky = ctx.draw(near)
        ctx.emit(Told.SHOT_STRAYED(target=unlucky.name), loud=True)
        fire(ctx, shots.judge(state, shooter, unlucky, shot.weapon, first=first, full=False), stray=True)
    return "missed"


def blast(ctx: GameContext, shooter: Figure, weapon: Weapon, toward_mm: Point, *, first: bool = True) -> None:
    """Resolve a blast one target at a time, since a kill may bring another into sight."""
    state, area = ctx.state, shots.template(ctx.state, shooter, toward_mm)
    left, opening = [each.name for each in shots.under(state, shooter, area)], True
    while True:
        judged = (
            shots.judge(state, shooter, each, weapon, first=first, full=opening and shots.is_full_blast(each, area))
            for name in left
            if (each := state.figures.get(name))
        )
        if not (seen := [structs.replace(shot, faults=()) for shot in judged if shot.line_mm]):
            return
        options = [Option(s.target.name, Told.KILL_ODDS(kill=shots.kill_chance(state, s)).text) for s in seen]
        question = Told.ASK_BLAST_TARGET(is_first=opening)
        seat = seat_of(state, shooter.side)
        shot = seen[0 if is_wild(shooter) else ctx.choose(question, options, seat=seat, figure=shooter.name)]
        left.remove(shot.target.name)
        opening = False
        fire(ctx, shot, first=first)


def _hand(ctx: GameContext, figure: Figure, kind: str, pool: Pool) -> Hand:
    if pool.good is not None:
        return stones.draw(ctx, Hand(figure.name, colours=stones.colours_of(ctx.state, figure, kind)), pool.stones)
    if kind == ERAC:
        return stones.cast(ctx, Hand(figure.name), erac=pool.stones)
    return stones.cast(ctx, Hand(figure.name), oran=pool.stones)
