"""Damage, bites and infection, and the points that a casualty is worth. Each gives a few words on what came of it."""

from msgspec import structs

from engine.core.ordering import order_off
from engine.core.state import Figure
from engine.games.zeds_and_ragers import book, sheet
from engine.games.zeds_and_ragers.sheet import COUNTDOWN, DAMAGE, MARKERS, OWED, PRONE, ROOF, Go, World
from engine.games.zeds_and_ragers.shots import CRITICAL_BITE, INFECTED_BITE, lethal_damage
from engine.games.zeds_and_ragers.sight import sight
from engine.games.zeds_and_ragers.skills import D20

WITNESS_INCHES, TURNS_TO_TURN = 12, 2


def shake(state: World, name: str, cause: str, modifier: int = 0) -> None:
    """It owes a morale test. Each cause counts once, however often it comes."""
    if name in state.figures and not sheet.is_zombie(state.figures[name]):
        sheet.note(state, name, OWED, f"{cause}:{modifier}")


def hurt(play: Go, name: str, damage: int, by_side: str) -> str:
    state, figure = play.state, play.state.figures[name]
    if damage <= 0:
        return f"{name} is unhurt"
    if damage >= lethal_damage(state, figure):
        _shake_witnesses(state, figure, f"saw {name} die")
        worth = remove(play, figure, by_side, "It is dead (book).")
        return f"{name} is killed" + (f", for {worth} points" if worth else "")
    if sheet.is_zombie(figure):
        sheet.mark(state, name, PRONE, off=(sheet.MOVING,))
        return f"{name} is knocked prone"
    before = figure.count(DAMAGE)
    now = before + damage if book.DAMAGE_ADDS in state.switches else max(before, damage)
    sheet.set_count(state, name, DAMAGE, now)
    shake(state, name, "hurt")
    if now >= book.SERIOUS:
        sheet.mark(state, name, off=(sheet.RUNNING,))
    return f"{name} is {'seriously ' * (now >= book.SERIOUS)}wounded"


def bitten(play: Go, name: str) -> str:
    face = play.roll("zombies", f"{name} is bitten: 1 to {INFECTED_BITE} infects", sides=D20)[0]
    if face <= CRITICAL_BITE:
        return turn(play, name, PRONE)
    if face <= INFECTED_BITE:
        return infect(play, name)
    return hurt(play, name, play.roll("zombies", f"{name}'s wound", sides=10)[0], book.ZOMBIES)


def infect(play: Go, name: str) -> str:
    state = play.state
    if state.figures[name].count(COUNTDOWN):
        return turn(play, name, PRONE)
    figure = sheet.set_count(state, name, COUNTDOWN, TURNS_TO_TURN)
    shake(state, name, "bitten")
    _shake_witnesses(state, figure, "saw an infection", -8)
    return f"{name} is infected, and will turn in {TURNS_TO_TURN} turns"


def turn(play: Go, name: str, *markers: str) -> str:
    """The miniature stays, and keeps its name."""
    state, figure = play.state, play.state.figures[name]
    notes = {MARKERS: tuple(sorted((sheet.TURNED, sheet.EAGER, *markers))), ROOF: figure.noted(ROOF)}
    state.put(structs.replace(figure, profile=book.RAGER, side=book.ZOMBIES, counters={}, notes=notes))
    sheet.add_score(state, book.ZOMBIES, book.SURVIVOR_WORTH)
    return f"{name} turns into a {'prone ' * (PRONE in markers)}Rager"


def remove(play: Go, figure: Figure, by_side: str, why: str) -> int:
    """The points that it is worth. Outside a player's own action, taking it off is an order."""
    state = play.state
    worth = book.UNDEAD[figure.profile].worth if sheet.is_zombie(figure) else book.SURVIVOR_WORTH
    worth *= by_side not in ("", figure.side)
    if worth:
        sheet.add_score(state, by_side, worth)
    if state.orders or state.rules.phase != "survivors":
        order_off(play, figure, why)
    else:
        del state.figures[figure.name]
    return worth


def _shake_witnesses(state: World, victim: Figure, cause: str, modifier: int = 0) -> None:
    for other in () if sheet.is_zombie(victim) else sheet.survivors(state):
        is_near = other.name != victim.name and sheet.is_within(state, other, victim, WITNESS_INCHES)
        if is_near and sight(state, other, victim).line_mm:
            shake(state, other.name, cause, modifier)
