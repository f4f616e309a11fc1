"""Check and carry out the players' actions."""

from engine.core.action import Action, RefusedError
from engine.core.game import RuleSet
from engine.core.kit.ground.placement import is_by_hand, place_by_hand, spot_of
from engine.core.kit.offers import Offer, find_offer
from engine.core.state import Figure, amend, amend_active
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules import abilities, activation, objects, overrides, turn
from engine.games.anyaral.rules.combat import combat_phase, shooting, shots, support
from engine.games.anyaral.rules.travel import crew, helm, movement
from engine.games.anyaral.state import (
    FOUGHT,
    RIDES,
    Act,
    GameContext,
    GameState,
    Rules,
    is_entangled,
    is_wild,
    marking,
    weapons,
)


def whose_go(state: GameState) -> str:
    rules = state.rules
    if state.stage != "play" or rules.strikes:
        return ""
    if rules.phase == "combat":
        return combat_phase.next_side(state)
    return rules.side if rules.phase == "activation" else ""


def act(rule_set: RuleSet[Rules], ctx: GameContext, action: Action) -> None:
    state = ctx.state
    if action.kind == Act.CALL:
        overrides.apply(ctx, action)
    elif action.kind == Act.NEXT_COUNTER and state.rules.phase == "activation":
        activation.end_phase(ctx)
    elif action.kind == Act.PASS and state.rules.phase == "combat":
        side = whose_go(state)
        amend(state, side=side, passed=(*state.rules.passed, side))
        ctx.emit(Told.PASSED(side=side))
    elif action.kind in (Act.NEXT_COUNTER, Act.PASS):
        raise RefusedError(Why.PHASE_OVER())
    else:
        figure = state.figure(action.figure)
        amend(state, stirred=tuple(sorted({*state.rules.stirred, figure.side})))
        _with_figure(rule_set, ctx, figure, action)
    turn.after_action(ctx)


def offers(state: GameState, figure: Figure) -> list[Offer[Rules]]:
    if is_wild(figure) or figure.side != whose_go(state):
        return []
    if state.rules.phase == "combat":
        return list(objects.hand_offers(state, figure)) if support.is_free(state, figure) else []
    found = list(helm.offers(state, figure))
    if not activation.cannot_act(state, figure):
        found += abilities.offers(state, figure)
        if not is_entangled(figure):
            found += crew.offers(state, figure)
            found += () if figure.noted(RIDES) else objects.offers(state, figure)
    return found


def _with_figure(rule_set: RuleSet[Rules], ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    if is_by_hand(rule_set, state, figure, action):
        placed, is_a_move = place_by_hand(rule_set, ctx, figure, action)
        if is_a_move:
            movement.count_anyway(ctx, placed, figure.at_mm)
        else:
            activation.pause(state, placed)
    elif is_wild(figure):
        raise RefusedError(Why.WILD_IS_AUTOMATIC())
    elif action.kind == Act.MOVE:
        movement.move(ctx, figure, spot_of(action))
    elif action.kind == Act.SHOOT:
        _shoot(ctx, figure, action)
    elif action.kind == Act.ATTACK:
        _attack(ctx, figure, action)
    else:
        _take_offer(ctx, figure, action)


def _take_offer(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    offer = find_offer(offers(state, figure), action)
    if state.rules.phase == "combat":
        figure = state.put(marking(figure, FOUGHT))
        amend(state, side=figure.side, passed=())
    elif offer.cost:  # only the helm is worked without being selected
        figure = activation.begin(ctx, figure)
        activation.pause(state, figure)
        if state.rules.active.moved_mm:
            activation.note(state, action.kind, moves_on=True)
    offer.take(ctx, figure)


def _attack(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    if state.rules.phase != "combat" or figure.side != whose_go(state):
        raise RefusedError(Why.NOT_ITS_COMBAT(figure=figure.name, side=figure.side))
    strike = next((each for each in combat_phase.strikes_of(state, figure) if each.target == action.target), None)
    if strike is None:
        raise RefusedError(Why.CANNOT_ATTACK(figure=figure.name, target=action.target or "that"))
    combat_phase.start(ctx, strike)


def _shoot(ctx: GameContext, figure: Figure, action: Action) -> None:
    """Check and resolve a shot or a blast. With a `call`, the players have ruled on range and sight themselves."""
    state = ctx.state
    weapon = next((each for each in weapons(state, figure) if each.name == action.tool), None)
    if weapon is None or action.call not in ("", *shots.CALLS):
        raise RefusedError(Why.NO_SUCH_ATTACK(figure=figure.name))
    if reason := activation.cannot_shoot(state, figure, weapon):
        raise RefusedError(reason)
    first = weapon.name not in activation.current(state, figure).done
    shot = None
    if weapon.blast:
        faults = shots.blast_faults(state, figure, spot_of(action))
    else:
        shot = shots.judge(state, figure, state.figure(action.target), weapon, first=first, call=action.call)
        if action.target == figure.name:
            raise RefusedError(Why.SHOOTS_ITSELF())
        faults = () if action.call else shot.faults
    if faults:
        raise RefusedError(*faults)
    figure = activation.begin(ctx, figure)
    activation.pause(state, figure)
    activation.note(state, weapon.name, moves_on=shots.can(state, figure, weapon, "Bushwack"))
    amend_active(state, allowance_mm=activation.shot_allowance_mm(state, figure, weapon))
    if action.call:
        ctx.emit(Told.SHOT_CALLED(is_clear=action.call == shots.CLEAR))
    if shot:
        shooting.fire(ctx, shot, first=first)
    else:
        shooting.blast(ctx, figure, weapon, spot_of(action), first=first)
