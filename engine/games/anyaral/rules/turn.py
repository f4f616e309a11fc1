"""The Turn: counters are drawn one by one, until the second Combat Phase leads to the End Phase."""

from engine.core.action import Action, ActionKind, RefusedError
from engine.core.kit.ground.board import marks_of
from engine.core.state import amend
from engine.core.words import capital
from engine.games.anyaral.ai import wild
from engine.games.anyaral.data.book import WILD
from engine.games.anyaral.messages import Told, Why
from engine.games.anyaral.rules import bag, clouds, command, forces, missing_numbers, objects
from engine.games.anyaral.rules.bag import COMBAT, COMBAT_COUNTERS
from engine.games.anyaral.rules.combat import combat_phase, stones
from engine.games.anyaral.rules.travel import crew, helm
from engine.games.anyaral.state import (
    ACTIVATED,
    CHOKING,
    FOUGHT,
    GASSED,
    SPENT,
    STUNNED,
    TERRIFIED,
    Act,
    GameContext,
    GameState,
    Phase,
    marked,
    marking,
    players,
)

AUTOMATIC_PHASES: dict[Phase, ActionKind] = {"draw": Act.DRAW, "wild": Act.WILD, "end": Act.END_PHASE}


def begin(ctx: GameContext) -> None:
    """Start the game. Sides roll off for the order that holds until their first counters are drawn."""
    state = ctx.state
    if len(left := forces.standing(state)) < 2:
        raise RefusedError(Why.TOO_FEW_SIDES())
    counters = [capital(side) for side in players(state)]
    for counter in counters:
        if counter == COMBAT or counter.startswith(bag.WILD_PREFIX) or counters.count(counter) > 1:
            raise RefusedError(Why.SIDE_NAMED_AS_COUNTER(counter=counter))
    order = tuple(left.pop(left.index(ctx.draw(left))) for _ in range(len(left)))
    amend(state, order=order)
    for mark in marks_of(state, "objective"):
        objects.add(state, mark.name or "Loot", mark.at_mm)
    _new_turn(ctx)


def due(state: GameState) -> Action | None:
    rules = state.rules
    if rules.strikes:
        return Action(Act.STRIKE)
    if rules.phase == "combat":
        side = combat_phase.next_side(state)
        if side == WILD:
            return Action(Act.WILD_COMBAT)
        return None if side else Action(Act.COMBAT_OVER)
    return None if rules.phase == "activation" else Action(AUTOMATIC_PHASES[rules.phase])


def proceed(ctx: GameContext, action: Action) -> None:
    steps = {
        Act.DRAW: _draw,
        Act.WILD: wild.activate_waiting,
        Act.STRIKE: combat_phase.strike_next,
        Act.WILD_COMBAT: combat_phase.start_wild_strike,
        Act.COMBAT_OVER: _end_combat,
        Act.END_PHASE: _end_phase,
    }
    steps[action.kind](ctx)
    after_action(ctx)


def after_action(ctx: GameContext) -> None:
    """Move crew and Objects along with their carriers, and apply the effects of gas."""
    crew.follow(ctx)
    objects.follow(ctx.state)
    if ctx.state.stage == "play":
        clouds.breathe(ctx)


def _draw(ctx: GameContext) -> None:
    state = ctx.state
    if len(forces.standing(state)) < 2:
        forces.check_end(ctx)
        return
    [counter], left = ctx.pull("counters", Told.COUNTER_DRAW(), state.rules.bag), list(state.rules.bag)
    left.remove(counter)
    amend(state, bag=tuple(left), drawn=(*state.rules.drawn, counter))
    if counter == COMBAT:
        combat_phase.begin(state)
        if combat_phase.next_side(state):
            ctx.emit(Told.COMBAT_PHASE(), loud=True)
    elif (side := bag.side_of(state, counter)) == WILD:
        amend(state, phase="wild", waiting=wild.called(state, counter))
    elif (ranks := command.muster(state, side)).above:
        amend(state, phase="activation", side=side, muster=ranks)
        ctx.emit(Told.YOUR_COUNTER() if len(players(state)) == 1 else Told.SIDES_COUNTER(side=side), loud=True)


def _end_combat(ctx: GameContext) -> None:
    state = ctx.state
    amend(state, phase="end" if state.rules.drawn.count(COMBAT) == COMBAT_COUNTERS else "draw", markers=())
    helm.steam_all(ctx)


def _end_phase(ctx: GameContext) -> None:
    state = ctx.state
    forces.check_end(ctx)
    if state.stage != "play":
        return
    clouds.end_phase(ctx)
    tired = [f for f in state.figures.values() if f.count(SPENT) > 0 and not marked(f, STUNNED, GASSED, CHOKING)]
    rested = [
        state.put(figure.adding(SPENT, -1)).name
        for figure in tired
        if not marked(figure, TERRIFIED)
        or stones.successes(ctx, Told.TERROR_TEST(figure=figure.name), "Success", 1, figure.name)
    ]
    if rested:
        ctx.emit(Told.STAMINA_REGAINED(figures=rested))
    _new_turn(ctx)


def _new_turn(ctx: GameContext) -> None:
    state = ctx.state
    missing_numbers.ask(ctx)
    state.turn += 1
    for figure in [each for each in state.figures.values() if marked(each, ACTIVATED, FOUGHT)]:
        state.put(marking(marking(figure, ACTIVATED, False), FOUGHT, False))
    amend(state, phase="draw", order=tuple(bag.initiative(state)), bag=bag.filled(state), drawn=())
    ctx.emit(Told.TURN_BEGUN(turn=state.turn), loud=True)
