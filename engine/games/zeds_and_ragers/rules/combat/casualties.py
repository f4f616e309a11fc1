"""Apply damage, bites and infection, and score casualties. The caller logs the event that each rule returns."""

from msgspec import structs

from engine.core.events import Event
from engine.core.kit.orders import order_off
from engine.core.state import Figure
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.messages import Told
from engine.games.zeds_and_ragers.rules.combat.shots import CRITICAL_BITE, INFECTED_BITE, lethal_damage
from engine.games.zeds_and_ragers.rules.combat.sight import sight
from engine.games.zeds_and_ragers.rules.skills import D20
from engine.games.zeds_and_ragers.state import (
    COUNTDOWN,
    DAMAGE,
    JUST_TURNED,
    MARKERS,
    MOVING,
    OWED,
    PRONE,
    ROOF,
    RUNNING,
    TURNED,
    GameContext,
    GameState,
    Marker,
    add_note,
    add_score,
    is_within,
    is_zombie,
    set_count,
    set_markers,
    survivors,
)

WITNESS_INCHES, TURNS_TO_TURN = 12, 2


def shake(state: GameState, name: str, cause: str, modifier: int = 0) -> None:
    """Make a Survivor owe a morale test. Each cause counts once, however often it happens."""
    if name in state.figures and not is_zombie(state.figures[name]):
        add_note(state, name, OWED, f"{cause}:{modifier}")


def hurt(ctx: GameContext, name: str, damage: int, by_side: str) -> Event:
    state, figure = ctx.state, ctx.state.figures[name]
    if damage <= 0:
        return Told.UNHURT(figure=name)
    if damage >= lethal_damage(state, figure):
        ctx.harm(figure, killed=True)
        _shake_witnesses(state, figure, f"saw {name} die")
        worth = remove(ctx, figure, by_side, "It is dead (book).")
        return Told.KILLED(figure=name, points=worth)
    if is_zombie(figure):
        set_markers(state, name, PRONE, off=(MOVING,))
        return Told.KNOCKED_PRONE(figure=name)
    ctx.harm(figure)
    before = figure.count(DAMAGE)
    now = before + damage if book.DAMAGE_ADDS in state.switches else max(before, damage)
    set_count(state, name, DAMAGE, now)
    shake(state, name, "hurt")
    if now >= book.SERIOUS:
        set_markers(state, name, off=(RUNNING,))
    return Told.WOUNDED(figure=name, is_serious=now >= book.SERIOUS)


def bitten(ctx: GameContext, name: str) -> Event:
    face = ctx.roll("zombies", Told.INFECTION_ROLL(figure=name, highest=INFECTED_BITE), sides=D20)[0]
    if face <= CRITICAL_BITE:
        return _critical_infection(ctx, name)
    if face <= INFECTED_BITE:
        return infect(ctx, name)
    return hurt(ctx, name, ctx.roll("zombies", Told.WOUND_ROLL(figure=name), sides=10)[0], book.ZOMBIES)


def infect(ctx: GameContext, name: str) -> Event:
    state = ctx.state
    _shake_witnesses(state, state.figures[name], "saw an infection", -8)
    if state.figures[name].count(COUNTDOWN):
        return _critical_infection(ctx, name)
    figure = set_count(state, name, COUNTDOWN, TURNS_TO_TURN)
    ctx.harm(figure)
    shake(state, name, "bitten")
    return Told.INFECTED(figure=name, turns=TURNS_TO_TURN)


def _critical_infection(ctx: GameContext, name: str) -> Event:
    """It kills the host, so witnesses test as for any death."""
    _shake_witnesses(ctx.state, ctx.state.figures[name], f"saw {name} die")
    return turn(ctx, name, PRONE)


def turn(ctx: GameContext, name: str, *markers: Marker) -> Event:
    """Turn a Survivor into a Rager, which keeps its miniature and its name."""
    state, figure = ctx.state, ctx.state.figures[name]
    ctx.harm(figure, 0, killed=True)
    notes = {MARKERS: tuple(sorted((TURNED, JUST_TURNED, *markers))), ROOF: figure.noted(ROOF)}
    state.put(structs.replace(figure, profile=book.RAGER, side=book.ZOMBIES, counters={}, notes=notes))
    add_score(state, book.ZOMBIES, book.SURVIVOR_WORTH)
    return Told.TURNS_INTO_RAGER(figure=name, is_prone=PRONE in markers)


def remove(ctx: GameContext, figure: Figure, by_side: str, why: str) -> int:
    """Remove a casualty, and return the points scored. Outside a player's own action, this gives an order."""
    state = ctx.state
    worth = book.UNDEAD[figure.profile].worth if is_zombie(figure) else book.SURVIVOR_WORTH
    if by_side in ("", figure.side):
        worth = 0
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
