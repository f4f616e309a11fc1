"""The Turn: counters are drawn one by one, until the second Combat Phase leads to the End Phase."""

from engine.core.action import Action, RefusedError
from engine.core.state import amend
from engine.core.words import listed
from engine.games.anyaral import bag, clouds, combat, command, crew, forces, forms, helm, sheet, stones, things, wild
from engine.games.anyaral.bag import COMBAT, COMBAT_COUNTERS
from engine.games.anyaral.book import WILD
from engine.games.anyaral.sheet import ACTIVATED, CHOKING, GASSED, SPENT, STUNNED, Go, World, marked, titled


def begin(play: Go) -> None:
    """Sides roll off for the order that holds until their first counters."""
    state = play.state
    if len(left := forces.standing(state)) < 2:
        raise RefusedError("A game needs two sides. Add models for the Wild, or for a second player.")
    counters = [titled(side) for side in sheet.players(state)]
    if clash := [each for each in counters if each == COMBAT or each.startswith("Wild ") or counters.count(each) > 1]:
        raise RefusedError(f'A side cannot be called "{clash[0]}", since a counter is. Give it another name.')
    order = tuple(left.pop(left.index(play.draw(left))) for _ in range(len(left)))
    amend(state, order=order)
    for mark in (mark for mark in state.marks if mark.kind == "objective"):
        things.add(state, mark.name or "Loot", mark.at_mm)
    _new_turn(play)


def due(state: World) -> Action | None:
    rules = state.rules
    if rules.strikes:
        return Action("strike")
    if rules.phase == "combat":
        side = combat.next_side(state)
        return Action("wild-combat") if side == WILD else None if side else Action("combat-over")
    return None if rules.phase == "activation" else Action(rules.phase)


def proceed(play: Go, action: Action) -> None:
    if action.kind == "wild-combat":
        combat.start(play, combat.wild_strike(play.state))
    else:
        steps = {"strike": combat.strike_next, "wild": wild.activate_waiting, "combat-over": _end_combat}
        (steps | {"draw": _draw, "end": _end_phase})[action.kind](play)
    tidy(play)


def tidy(play: Go) -> None:
    """After anything has moved."""
    crew.follow(play)
    things.follow(play.state)
    if play.state.stage == "play":
        clouds.breathe(play)


def _draw(play: Go) -> None:
    state = play.state
    if len(forces.standing(state)) < 2:
        forces.check_end(play)
        return
    [counter], left = play.pull("counters", "The next counter", state.rules.bag), list(state.rules.bag)
    left.remove(counter)
    amend(state, bag=tuple(left), drawn=(*state.rules.drawn, counter))
    if counter == COMBAT:
        combat.begin(state)
        if combat.next_side(state):
            play.say("Combat Phase.", loud=True)
    elif (side := bag.side_of(state, counter)) == WILD:
        amend(state, phase="wild", waiting=wild.called(state, counter))
    elif (ranks := command.muster(state, side)).above:
        amend(state, phase="activation", side=side, muster=ranks)
        play.say("Your counter." if len(sheet.players(state)) == 1 else f"{counter}'s counter.", loud=True)


def _end_combat(play: Go) -> None:
    state = play.state
    amend(state, phase="end" if state.rules.drawn.count(COMBAT) == COMBAT_COUNTERS else "draw", markers=())
    helm.steam_all(play)


def _end_phase(play: Go) -> None:
    state = play.state
    forces.check_end(play)
    if state.stage != "play":
        return
    clouds.end_phase(play)
    tired = [f for f in state.figures.values() if f.count(SPENT) > 0 and not marked(f, STUNNED, GASSED, CHOKING)]
    rested = [
        state.put(figure.adding(SPENT, -1)).name
        for figure in tired
        if not marked(figure, sheet.TERRIFIED) or stones.successes(play, f"{figure.name} is terrified", "Success", 1)
    ]
    if rested:
        play.say(f"1 Stamina back for {listed(rested)}.")
    _new_turn(play)


def _new_turn(play: Go) -> None:
    state = play.state
    forms.fill_gaps(play)
    state.turn += 1
    for figure in [each for each in state.figures.values() if marked(each, ACTIVATED, sheet.FOUGHT)]:
        state.put(sheet.marking(sheet.marking(figure, ACTIVATED, False), sheet.FOUGHT, False))
    amend(state, phase="draw", order=tuple(bag.initiative(state)), bag=bag.filled(state), drawn=())
    play.say(f"Turn {state.turn}. All the counters are in the bag.", loud=True)
