"""What a player may do."""

from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.game import Game
from engine.core.kit.placement import is_by_hand, place_by_hand, spot_of
from engine.core.state import Figure, amend, amend_active
from engine.games.anyaral.rules import abilities, activation, objects, overrides, turn
from engine.games.anyaral.rules.combat import combat_phase, shooting, shots, support
from engine.games.anyaral.rules.travel import crew, helm, movement
from engine.games.anyaral.state import (
    FOUGHT,
    RIDES,
    GameContext,
    GameState,
    Offer,
    Rules,
    is_entangled,
    is_wild,
    marking,
    titled,
    weapons,
)


def whose_go(state: GameState) -> str:
    rules = state.rules
    if state.stage != "play" or rules.strikes:
        return ""
    return (
        rules.side if rules.phase == "activation" else combat_phase.next_side(state) if rules.phase == "combat" else ""
    )


def is_waiting(state: GameState) -> bool:
    return bool(state.orders or state.pending)


def act(game: Game[Rules], ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == "call":
        overrides.overrule(ctx, action)
    elif action.kind == "next-counter" and state.rules.phase == "activation":
        activation.end_phase(ctx)
    elif action.kind == "pass" and state.rules.phase == "combat":
        side = whose_go(state)
        amend(state, side=side, passed=(*state.rules.passed, side))
        ctx.say(f"{titled(side)} passes.")
    elif action.kind in ("next-counter", "pass"):
        raise RefusedError("The game has moved on to another phase.")
    else:
        _with_figure(game, ctx, state.figure(action.figure), action)
    turn.tidy(ctx)


def offers(state: GameState, figure: Figure) -> list[Offer]:
    if is_wild(figure) or figure.side != whose_go(state):
        return []
    if state.rules.phase == "combat":
        return objects.hand_offers(state, figure) if support.is_free(state, figure) else []
    found = helm.offers(state, figure)
    if not activation.cannot_act(state, figure):
        found += abilities.offers(state, figure)
        if not is_entangled(figure):
            found += crew.offers(state, figure) + ([] if figure.noted(RIDES) else objects.offers(state, figure))
    return found


def _with_figure(game: Game[Rules], ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    if is_by_hand(game, state, figure, action):
        placed, is_a_move = place_by_hand(game, ctx, figure, action)
        if is_a_move:
            movement.count_anyway(ctx, placed, figure.at_mm)
        else:
            activation.pause(state, placed)
    elif is_wild(figure):
        raise RefusedError("The Wild plays itself.")
    elif action.kind == "move":
        movement.move(ctx, figure, spot_of(action))
    elif action.kind == "shoot":
        _shoot(ctx, figure, action)
    elif action.kind == "attack":
        _attack(ctx, figure, action)
    else:
        _take_offer(ctx, figure, action)


def _take_offer(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    offer = next((o for o in offers(state, figure) if structs.replace(o.action, at_mm=action.at_mm) == action), None)
    if offer is None:
        raise RefusedError(f"{figure.name} cannot do that now.")
    if state.rules.phase == "combat":
        figure = state.put(marking(figure, FOUGHT))
        amend(state, side=figure.side, passed=())
    elif offer.activates:
        figure = activation.begin(ctx, figure)
        activation.pause(state, figure)
        if state.rules.active.moved_mm:
            activation.note(state, action.kind, moves_on=True)
    offer.do(ctx, figure, action)


def _attack(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    if state.rules.phase != "combat" or figure.side != whose_go(state):
        raise RefusedError(f"{figure.name} attacks in a Combat Phase, when it is {titled(figure.side)}'s go.")
    strike = next((each for each in combat_phase.strikes_of(state, figure) if each.target == action.target), None)
    if strike is None:
        raise RefusedError(
            f"{figure.name} cannot attack {action.target or 'that'}: it has fought, or is not in contact."
        )
    combat_phase.start(ctx, strike)


def _shoot(ctx: GameContext, figure: Figure, action: Action) -> None:
    """With a `call`, the players have ruled on range and sight themselves."""
    state = ctx.state
    weapon = next((each for each in weapons(state, figure) if each.name == action.tool), None)
    if weapon is None or action.call not in ("", *shots.CALLS):
        raise RefusedError(f"{figure.name} has no such attack.")
    if reason := activation.cannot_shoot(state, figure, weapon):
        raise RefusedError(reason)
    first = weapon.name not in activation.current(state, figure).done
    shot = None
    if weapon.blast:
        faults = shots.blast_faults(state, figure, spot_of(action))
    else:
        shot = shots.judge(state, figure, state.figure(action.target), weapon, first=first, call=action.call)
        faults = ("It cannot shoot itself.",) if action.target == figure.name else () if action.call else shot.faults
    if faults:
        raise RefusedError(*faults)
    figure = activation.begin(ctx, figure)
    activation.pause(state, figure)
    activation.note(state, weapon.name, moves_on=shots.can(state, figure, weapon, "Bushwack"))
    amend_active(state, allowance_mm=activation.shot_allowance_mm(state, figure, weapon))
    if action.call:
        ctx.say(f"Players' call: the shot is {action.call}.")
    if shot:
        shooting.fire(ctx, shot, first=first)
    else:
        shooting.blast(ctx, figure, weapon, spot_of(action), first=first)
