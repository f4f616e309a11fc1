"""The Turn: counters are drawn one by one, until the second Combat Phase leads to the End Phase."""

from engine.core.action import Action, RefusedError
from engine.core.state import amend
from engine.core.words import listed
from engine.games.anyaral.ai import wild
from engine.games.anyaral.data import forms
from engine.games.anyaral.data.book import WILD
from engine.games.anyaral.rules import bag, clouds, command, forces, objects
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
    GameContext,
    GameState,
    marked,
    marking,
    players,
    titled,
)


def begin(ctx: GameContext) -> None:
    """Sides roll off for the order that holds until their first counters."""
    state = ctx.state
    if len(left := forces.standing(state)) < 2:
        raise RefusedError("A game needs two sides. Add models for the Wild, or for a second player.")
    counters = [titled(side) for side in players(state)]
    if clash := [each for each in counters if each == COMBAT or each.startswith("Wild ") or counters.count(each) > 1]:
        raise RefusedError(f'A side cannot be called "{clash[0]}", since a counter is. Give it another name.')
    order = tuple(left.pop(left.index(ctx.draw(left))) for _ in range(len(left)))
    amend(state, order=order)
    for mark in (mark for mark in state.marks if mark.kind == "objective"):
        objects.add(state, mark.name or "Loot", mark.at_mm)
    _new_turn(ctx)


def due(state: GameState) -> Action | None:
    rules = state.rules
    if rules.strikes:
        return Action("strike")
    if rules.phase == "combat":
        side = combat_phase.next_side(state)
        return Action("wild-combat") if side == WILD else None if side else Action("combat-over")
    return None if rules.phase == "activation" else Action(rules.phase)


def proceed(ctx: GameContext, action: Action) -> None:
    if action.kind == "wild-combat":
        combat_phase.start(ctx, combat_phase.wild_strike(ctx.state))
    else:
        steps = {"strike": combat_phase.strike_next, "wild": wild.activate_waiting, "combat-over": _end_combat}
        (steps | {"draw": _draw, "end": _end_phase})[action.kind](ctx)
    tidy(ctx)


def tidy(ctx: GameContext) -> None:
    """After anything has moved."""
    crew.follow(ctx)
    objects.follow(ctx.state)
    if ctx.state.stage == "play":
        clouds.breathe(ctx)


def _draw(ctx: GameContext) -> None:
    state = ctx.state
    if len(forces.standing(state)) < 2:
        forces.check_end(ctx)
        return
    [counter], left = ctx.pull("counters", "The next counter", state.rules.bag), list(state.rules.bag)
    left.remove(counter)
    amend(state, bag=tuple(left), drawn=(*state.rules.drawn, counter))
    if counter == COMBAT:
        combat_phase.begin(state)
        if combat_phase.next_side(state):
            ctx.say("Combat Phase.", loud=True)
    elif (side := bag.side_of(state, counter)) == WILD:
        amend(state, phase="wild", waiting=wild.called(state, counter))
    elif (ranks := command.muster(state, side)).above:
        amend(state, phase="activation", side=side, muster=ranks)
        ctx.say("Your counter." if len(players(state)) == 1 else f"{counter}'s counter.", loud=True)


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
        if not marked(figure, TERRIFIED) or stones.successes(ctx, f"{figure.name} is terrified", "Success", 1)
    ]
    if rested:
        ctx.say(f"1 Stamina back for {listed(rested)}.")
    _new_turn(ctx)


def _new_turn(ctx: GameContext) -> None:
    state = ctx.state
    forms.fill_gaps(ctx)
    state.turn += 1
    for figure in [each for each in state.figures.values() if marked(each, ACTIVATED, FOUGHT)]:
        state.put(marking(marking(figure, ACTIVATED, False), FOUGHT, False))
    amend(state, phase="draw", order=tuple(bag.initiative(state)), bag=bag.filled(state), drawn=())
    ctx.say(f"Turn {state.turn}. All the counters are in the bag.", loud=True)
