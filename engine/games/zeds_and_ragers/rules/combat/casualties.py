"""Damage, bites and infection, and the points that a casualty is worth. Each gives a few words on what came of it."""

from msgspec import structs

from engine.core.kit.orders import order_off
from engine.core.state import Figure
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.rules.combat.shots import CRITICAL_BITE, INFECTED_BITE, lethal_damage
from engine.games.zeds_and_ragers.rules.combat.sight import sight
from engine.games.zeds_and_ragers.rules.skills import D20
from engine.games.zeds_and_ragers.state import (
    COUNTDOWN,
    DAMAGE,
    EAGER,
    MARKERS,
    MOVING,
    OWED,
    PRONE,
    ROOF,
    RUNNING,
    TURNED,
    GameContext,
    GameState,
    add_score,
    is_within,
    is_zombie,
    mark,
    note,
    set_count,
    survivors,
)

WITNESS_INCHES, TURNS_TO_TURN = 12, 2


def shake(state: GameState, name: str, cause: str, modifier: int = 0) -> None:
    """It owes a morale test. Each cause counts once, however often it comes."""
    if name in state.figures and not is_zombie(state.figures[name]):
        note(state, name, OWED, f"{cause}:{modifier}")


def hurt(ctx: GameContext, name: str, damage: int, by_side: str) -> str:
    state, figure = ctx.state, ctx.state.figures[name]
    if damage <= 0:
        return f"{name} is unhurt"
    if damage >= lethal_damage(state, figure):
        _shake_witnesses(state, figure, f"saw {name} die")
        worth = remove(ctx, figure, by_side, "It is dead (book).")
        return f"{name} is killed" + (f", for {worth} points" if worth else "")
    if is_zombie(figure):
        mark(state, name, PRONE, off=(MOVING,))
        return f"{name} is knocked prone"
    before = figure.count(DAMAGE)
    now = before + damage if book.DAMAGE_ADDS in state.switches else max(before, damage)
    set_count(state, name, DAMAGE, now)
    shake(state, name, "hurt")
    if now >= book.SERIOUS:
        mark(state, name, off=(RUNNING,))
    return f"{name} is {'seriously ' * (now >= book.SERIOUS)}wounded"


def bitten(ctx: GameContext, name: str) -> str:
    face = ctx.roll("zombies", f"{name} is bitten: 1 to {INFECTED_BITE} infects", sides=D20)[0]
    if face <= CRITICAL_BITE:
        return turn(ctx, name, PRONE)
    if face <= INFECTED_BITE:
        return infect(ctx, name)
    return hurt(ctx, name, ctx.roll("zombies", f"{name}'s wound", sides=10)[0], book.ZOMBIES)


def infect(ctx: GameContext, name: str) -> str:
    state = ctx.state
    if state.figures[name].count(COUNTDOWN):
        return turn(ctx, name, PRONE)
    figure = set_count(state, name, COUNTDOWN, TURNS_TO_TURN)
    shake(state, name, "bitten")
    _shake_witnesses(state, figure, "saw an infection", -8)
    return f"{name} is infected, and will turn in {TURNS_TO_TURN} turns"


def turn(ctx: GameContext, name: str, *markers: str) -> str:
    """The miniature stays, and keeps its name."""
    state, figure = ctx.state, ctx.state.figures[name]
    notes = {MARKERS: tuple(sorted((TURNED, EAGER, *markers))), ROOF: figure.noted(ROOF)}
    state.put(structs.replace(figure, profile=book.RAGER, side=book.ZOMBIES, counters={}, notes=notes))
    add_score(state, book.ZOMBIES, book.SURVIVOR_WORTH)
    return f"{name} turns into a {'prone ' * (PRONE in markers)}Rager"


def remove(ctx: GameContext, figure: Figure, by_side: str, why: str) -> int:
    """The points that it is worth. Outside a player's own action, taking it off is an order."""
    state = ctx.state
    worth = book.UNDEAD[figure.profile].worth if is_zombie(figure) else book.SURVIVOR_WORTH
    worth *= by_side not in ("", figure.side)
    if worth:
        add_score(state, by_side, worth)
    if state.orders or state.rules.phase != "survivors":
        order_off(ctx, figure, why)
    else:
        del state.figures[figure.name]
    return worth


def _shake_witnesses(state: GameState, victim: Figure, cause: str, modifier: int = 0) -> None:
    for other in () if is_zombie(victim) else survivors(state):
        is_near = other.name != victim.name and is_within(state, other, victim, WITNESS_INCHES)
        if is_near and sight(state, other, victim).line_mm:
            shake(state, other.name, cause, modifier)
