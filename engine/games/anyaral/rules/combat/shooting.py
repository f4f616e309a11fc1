"""Fight out a shot or a blast."""

from engine.core.state import Figure, Option
from engine.core.words import counted, percent
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import ERAC, ORAN, Weapon
from engine.games.anyaral.rules import board
from engine.games.anyaral.rules.combat import casualties, shots, stones
from engine.games.anyaral.rules.combat.odds import Pool
from engine.games.anyaral.rules.combat.shots import Shot
from engine.games.anyaral.rules.combat.stones import Hand
from engine.games.anyaral.state import RIDES, GameContext, is_wild, seat_of
from engine.geometry.plane import Point


def fire(ctx: GameContext, shot: Shot, *, first: bool = True, stray: bool = False) -> str:
    """Gives the outcome in a few words."""
    state, shooter, target = ctx.state, shot.shooter, shot.target
    attack, defence = _hand(ctx, shooter, ERAC, shot.attack), _hand(ctx, target, ORAN, shot.defence)
    for why in shot.recasts:
        stones.recast_one(ctx, attack, why)
    stones.adjust(ctx, attack, defence, shot=True)
    if blows := attack.blows_on(defence):
        if casualties.saves(ctx, target, blows, "Powerful" in shot.weapon.abilities):
            ctx.say(f"{shooter.name} hits {target.name}, which saves {counted(blows, 'blow')}.", loud=True)
            return "hit, but saved"
        casualties.remove(ctx, target.name, f"{shooter.name} kills {target.name}.")
        return "killed"
    ctx.say(f"{shooter.name} misses {target.name}.", loud=True)
    is_tied = attack.hits[ERAC] == defence.hits[ORAN] >= (book.NO_BLANK_STRAYS in state.switches)
    near = [each for each in board.engaging(state, target) if each.name not in (shooter.name, *shooter.noted(RIDES))]
    if is_tied and near and not stray:
        unlucky = ctx.draw(near)
        ctx.say(f"The tie sends a stray shot at {unlucky.name}.", loud=True)
        fire(ctx, shots.judge(state, shooter, unlucky, shot.weapon, first=first, full=False), stray=True)
    return "missed"


def blast(ctx: GameContext, shooter: Figure, weapon: Weapon, toward_mm: Point, *, first: bool = True) -> None:
    """One target at a time, since a kill may bring another into sight."""
    state, area = ctx.state, shots.template(ctx.state, shooter, toward_mm)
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
        seat = seat_of(state, shooter.side)
        shot = seen[0 if is_wild(shooter) else ctx.choose(question, options, seat=seat, figure=shooter.name)]
        left.remove(shot.target.name)
        opening = False
        fire(ctx, shot, first=first)


def _hand(ctx: GameContext, figure: Figure, kind: str, pool: Pool) -> Hand:
    if pool.good is not None:
        return stones.draw(ctx, Hand(figure.name, colours=stones.colours_of(ctx.state, figure, kind)), pool.stones)
    return stones.cast(ctx, Hand(figure.name), pool.stones * (kind == ERAC), pool.stones * (kind == ORAN))
