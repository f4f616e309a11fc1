"""The round: Survivors, Director, End."""

from msgspec import structs

from engine.core.action import Action
from engine.core.figures import without_one
from engine.core.state import Figure, amend
from engine.games.borrowed_time import book, director, goals, harm, horde, roof, sheet
from engine.games.borrowed_time.activation import BEGUN, activate
from engine.games.borrowed_time.dice import guts_test
from engine.games.borrowed_time.sheet import BURNING, DAZED, MARKERS, POINTS, SPENT, Activation, Go, World

SHRIEK_HEAT, THREAT_FROM_HEAT = 3, 8


def threat_needs(heat: int) -> int | None:
    """The face that adds to Threat. The book's table stops at 12; above that we keep its 2+."""
    return max(6 - (heat - THREAT_FROM_HEAT), 2) if heat >= THREAT_FROM_HEAT else None


def screaming(state: World) -> list[Figure]:
    screamers = (zombie for zombie in sheet.zombies(state) if sheet.has(state, zombie, "Piercing Shriek"))
    return [zombie for zombie in screamers if horde.nearest_seen(state, zombie, any_level=True)]


def begin(play: Go) -> None:
    goals.check_table(play.state)
    _new_round(play)


def end_survivor_phase(play: Go) -> None:
    """One who did nothing has had an activation all the same, in fire or in cover."""
    state = play.state
    for name in [figure.name for figure in sheet.standing(state) if BEGUN not in figure.noted(SPENT)]:
        activate(play, state.figures[name])
    amend(state, phase="director", active=Activation())


def due(state: World) -> Action | None:
    return None if state.rules.phase == "survivors" else Action(state.rules.phase)


def proceed(play: Go, action: Action) -> None:
    (_director_phase if action.kind == "director" else _end_phase)(play)
    goals.check_loss(play)


def _director_phase(play: Go) -> None:
    state = play.state
    amend(state, phase="end")
    roof.arrive(play)
    for screamer in screaming(state):
        play.say(f"{screamer.name} shrieks.", loud=True)
        sheet.add_heat(play, SHRIEK_HEAT, "the shriek")
    needs = threat_needs(state.rules.heat)
    if needs and play.roll("director", f"Threat, at Heat {state.rules.heat}", needs=needs)[0] >= needs:
        amend(state, threat=state.rules.threat + 1)
        play.say(f"The noise raises Threat to {state.rules.threat}.", loud=True)
        goals.check_loss(play)
    if state.stage == "play":
        director.spend_heat(play)
        horde.activate_all(play, sheet.zombies(state))


def _end_phase(play: Go) -> None:
    state, rules = play.state, play.state.rules
    fires = tuple(structs.replace(fire, rounds=fire.rounds - 1) for fire in rules.fires if fire.rounds > 1)
    if len(fires) < len(rules.fires):
        play.say("A fire burns out.", loud=True)
    heat = rules.heat if book.HEAT_CARRIES in state.switches else 0
    amend(state, fires=fires, heat=heat, threat=rules.threat + (not rules.delays), delays=max(rules.delays - 1, 0))
    for zombie in sheet.zombies(state):
        if zombie.count(BURNING) or zombie.noted(SPENT):
            state.put(zombie.adding(BURNING, -min(zombie.count(BURNING), 1)).noting(SPENT, ()))
    goals.check_escape(play)
    goals.check_loss(play)
    if state.stage == "play":
        _new_round(play)


def _new_round(play: Go) -> None:
    state = play.state
    state.turn += 1
    amend(state, phase="survivors", active=Activation(), fallen_mm=())
    play.say(f"Round {state.turn}. Threat is {state.rules.threat} of {state.rules.plan.max_threat}.")
    for figure in sheet.survivors(state):
        points = 0 if DAZED in figure.noted(MARKERS) else book.ACTION_POINTS
        fresh = without_one(figure, MARKERS, DAZED).noting(SPENT, ())
        state.put(fresh.adding(POINTS, points - figure.count(POINTS)))
    for figure in [each for each in sheet.survivors(state) if sheet.is_down(state, each)]:
        if _holds_on(play, figure):
            play.say(f"{figure.name} holds on.", loud=True)
        else:
            harm.kill(play, state.figures[figure.name])


def _holds_on(play: Go, figure: Figure) -> bool:
    if book.ONE_DIE_BLEED in play.state.switches:
        lives = play.roll("tests", f"{figure.name} bleeds", needs=2)[0] > 1
        sheet.add_heat(play, not lives, "rolling a 1")
        return lives
    return guts_test(play, figure, "not to Bleed Out")
