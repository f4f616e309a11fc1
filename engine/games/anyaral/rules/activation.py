"""A player's Activation Phase: which model may act, and what is left of its activation."""

from engine.core.action import RefusedError
from engine.core.state import Figure, amend, amend_active
from engine.core.words import listed
from engine.games.anyaral.data.book import Weapon
from engine.games.anyaral.rules import board, command, objects
from engine.games.anyaral.rules.combat.shots import can
from engine.games.anyaral.state import (
    ACTIVATED,
    PILOT,
    RIDES,
    Activation,
    GameContext,
    GameState,
    has,
    is_a,
    is_entangled,
    marked,
    marking,
    movement_mm,
    profile_of,
    titled,
    weapons,
)
from engine.geometry.plane import HAIR_MM, INCH_MM


def cannot_act(state: GameState, figure: Figure) -> str:
    rules = state.rules
    if state.stage != "play":
        return "The game is not being played."
    if rules.phase != "activation":
        return "Models move on their own side's counter, and this is not one."
    if figure.side != rules.side:
        return f"This counter is {titled(rules.side)}'s."
    if figure.name == rules.active.name:
        return ""
    if is_a(state, figure, "Object"):
        return f"{figure.name} is an Object, and is never activated."
    if marked(figure, ACTIVATED):
        return f"{figure.name} has had its activation this Turn."
    if command.chain_with(state, figure.name) is None:
        whom = f"as well as {listed(rules.acted)}" if rules.acted else "on this counter"
        return f"No chain of command selects {figure.name} {whom}. Draw the next counter first."
    return ""


def current(state: GameState, figure: Figure) -> Activation:
    """Its activation, or the one that it would begin."""
    if state.rules.active.name == figure.name:
        return state.rules.active
    can_move = not figure.noted(RIDES) and not is_entangled(figure)
    near = board.adjacent(state, figure)
    return Activation(
        figure.name,
        figure.at_mm if can_move else None,
        objects.paddled_mm(state, figure) if marked(figure, PILOT) else movement_mm(state, figure),
        was_engaged=bool(board.engaging(state, figure)),
        had_bombs=any(each.side == figure.side and has(state, each, "Bomb Carrier") for each in near),
    )


def begin(ctx: GameContext, figure: Figure, *, anyway: bool = False) -> Figure:
    state = ctx.state
    if not anyway and (reason := cannot_act(state, figure)):
        raise RefusedError(reason, overrulable=True)
    if state.rules.active.name != figure.name:
        finish(ctx)
        amend(state, active=current(state, figure), acted=(*state.rules.acted, figure.name))
    return state.put(marking(figure, ACTIVATED))


def pause(state: GameState, figure: Figure) -> None:
    """What it has moved so far stands. It may go on from here."""
    active = state.rules.active
    if active.name == figure.name and active.from_mm:
        amend_active(state, from_mm=figure.at_mm, before_mm=active.moved_mm, slowed=active.cautious)


def note(state: GameState, deed: str, *, moves_on: bool = False) -> None:
    active = state.rules.active
    amend_active(state, done=(*active.done, deed), from_mm=active.from_mm if moves_on else None)


def finish(ctx: GameContext) -> None:
    state = ctx.state
    figure = state.figures.get(state.rules.active.name)
    if figure and is_a(state, figure, "Beast"):
        objects.drop_all(ctx, figure)
    amend(state, active=Activation())


def end_phase(ctx: GameContext) -> None:
    """A leader whose Command was used has been selected, whether or not it moved. So have a vehicle's crew."""
    state, ranks = ctx.state, ctx.state.rules.muster
    finish(ctx)
    chain = command.chain_with(state) or {}
    riders = [name for name, vehicle in ranks.riders.items() if vehicle in chain] if ranks else []
    for name in (*chain, *riders):
        if name in state.figures and not marked(state.figures[name], ACTIVATED):
            state.put(marking(state.figures[name], ACTIVATED))
            ctx.say(f"{name} was selected too, and stands still.")
    amend(state, phase="draw", muster=None, acted=(), strikes=state.rules.later, later=())


def shot_allowance_mm(state: GameState, figure: Figure, weapon: Weapon) -> float:
    return min((weapon.move or 0) * INCH_MM, movement_mm(state, figure))


def cannot_shoot(state: GameState, figure: Figure, weapon: Weapon) -> str:
    if reason := cannot_act(state, figure):
        return reason
    active, halves = current(state, figure), 1 if has(state, figure, "Flying") else 2
    if is_entangled(figure):
        return f"{figure.name} is Entangled."
    if active.was_engaged:
        return f"{figure.name} began its activation Engaged, so cannot shoot."
    replaced = {"Sprint", "Charge", "Bomber", "Coordinated Strike", *profile_of(state, figure).weapons}
    if other := next((deed for deed in active.done if deed in replaced and deed != weapon.name), None):
        return f"{figure.name} has used its {other} instead."
    if active.done.count(weapon.name) > can(state, figure, weapon, "Quick Shot"):
        return f"{figure.name} has shot."
    far_mm = shot_allowance_mm(state, figure, weapon) / (halves if active.cautious else 1)
    if active.moved_mm > far_mm + state.error_mm + HAIR_MM:
        return f'{figure.name} has moved too far to shoot: the {weapon.name} allows {far_mm / INCH_MM:g}".'
    return ""


def is_ready(state: GameState, figure: Figure) -> bool:
    if cannot_act(state, figure):
        return False
    active = state.rules.active
    shoots = (not cannot_shoot(state, figure, weapon) for weapon in weapons(state, figure))
    return active.name != figure.name or active.from_mm is not None or any(shoots)
