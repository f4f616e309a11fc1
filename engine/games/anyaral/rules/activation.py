"""A player's Activation Phase: which model may act, and what is left of its activation."""

from engine.core.action import RefusedError
from engine.core.events import Reason
from engine.core.state import Figure, amend, amend_active
from engine.games.anyaral.data.book import Ability, Weapon
from engine.games.anyaral.messages import Told, Why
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
    weapons,
)
from engine.geometry.plane import HAIR_MM, INCH_MM

INSTEAD_OF_A_SHOT: tuple[Ability, ...] = ("Sprint", "Charge", "Bomber", "Coordinated Strike")


def cannot_act(state: GameState, figure: Figure) -> Reason | None:
    rules = state.rules
    if state.stage != "play":
        return Why.NOT_IN_PLAY()
    if rules.phase != "activation":
        return Why.NOT_ACTIVATION_PHASE()
    if figure.side != rules.side:
        return Why.OTHER_SIDES_COUNTER(side=rules.side)
    if figure.name == rules.active.name:
        return None
    if is_a(state, figure, "Object"):
        return Why.IS_OBJECT(figure=figure.name)
    if marked(figure, ACTIVATED):
        return Why.ALREADY_ACTIVATED(figure=figure.name)
    if command.chain_with(state, figure.name) is not None:
        return None
    if rules.acted:
        return Why.NOT_SELECTED_WITH(figure=figure.name, others=rules.acted)
    return Why.NOT_SELECTED(figure=figure.name)


def current(state: GameState, figure: Figure) -> Activation:
    """Return the model's activation, or the one that it would begin."""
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
    """Fix the move so far, so that any further move is measured from here."""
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
    """End the Activation Phase. Leaders whose Command was used, and a vehicle's crew, count as activated too."""
    state, ranks = ctx.state, ctx.state.rules.muster
    finish(ctx)
    chain = command.chain_with(state) or {}
    riders = [name for name, vehicle in ranks.riders.items() if vehicle in chain] if ranks else []
    for name in (*chain, *riders):
        if name in state.figures and not marked(state.figures[name], ACTIVATED):
            state.put(marking(state.figures[name], ACTIVATED))
            ctx.emit(Told.SELECTED_BUT_IDLE(figure=name))
    amend(state, phase="draw", muster=None, acted=(), strikes=state.rules.later, later=())


def shot_allowance_mm(state: GameState, figure: Figure, weapon: Weapon) -> float:
    return min((weapon.move or 0) * INCH_MM, movement_mm(state, figure))


def cannot_shoot(state: GameState, figure: Figure, weapon: Weapon) -> Reason | None:
    if reason := cannot_act(state, figure):
        return reason
    active, halves = current(state, figure), 1 if has(state, figure, "Flying") else 2
    if is_entangled(figure):
        return Why.ENTANGLED_CANNOT_SHOOT(figure=figure.name)
    if active.was_engaged:
        return Why.BEGAN_ENGAGED(figure=figure.name)
    replaced = {*INSTEAD_OF_A_SHOT, *profile_of(state, figure).weapons}
    if other := next((deed for deed in active.done if deed in replaced and deed != weapon.name), None):
        return Why.ACTION_USED(figure=figure.name, used=other)
    if active.done.count(weapon.name) > can(state, figure, weapon, "Quick Shot"):
        return Why.ALREADY_SHOT(figure=figure.name)
    far_mm = shot_allowance_mm(state, figure, weapon) / (halves if active.cautious else 1)
    if active.moved_mm > far_mm + state.error_mm + HAIR_MM:
        return Why.MOVED_TOO_FAR_TO_SHOOT(figure=figure.name, weapon=weapon.name, limit_inches=far_mm / INCH_MM)
    return None


def is_ready(state: GameState, figure: Figure) -> bool:
    if cannot_act(state, figure):
        return False
    active = state.rules.active
    shoots = (not cannot_shoot(state, figure, weapon) for weapon in weapons(state, figure))
    return active.name != figure.name or active.from_mm is not None or any(shoots)
