"""Run the round's three phases: Survivors, Director and End."""

from msgspec import structs

from engine.core.action import Action
from engine.core.kit.figures import with_count, without_one
from engine.core.state import Figure, amend
from engine.games.borrowed_time.ai import director, horde
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Told
from engine.games.borrowed_time.rules import agendas, goals, roof, threat
from engine.games.borrowed_time.rules.activation import activate
from engine.games.borrowed_time.rules.combat import casualties
from engine.games.borrowed_time.rules.combat.dice import guts_test
from engine.games.borrowed_time.rules.heat import add_heat
from engine.games.borrowed_time.state import (
    BEGUN,
    BURNING,
    DAZED,
    MARKERS,
    POINTS,
    SPENT,
    Act,
    Activation,
    GameContext,
    GameState,
    has,
    has_spent,
    is_down,
    is_marked,
    standing,
    survivors,
    zombies,
)

SHRIEK_HEAT, THREAT_FROM_HEAT = 3, 8


def threat_needs(heat: int) -> int | None:
    """Return the lowest roll that raises Threat. The book's table stops at 12 Heat; above that we keep its 2+."""
    return max(6 - (heat - THREAT_FROM_HEAT), 2) if heat >= THREAT_FROM_HEAT else None


def screaming(state: GameState) -> list[Figure]:
    screamers = (zombie for zombie in zombies(state) if has(state, zombie, "Piercing Shriek"))
    return [zombie for zombie in screamers if horde.nearest_seen(state, zombie, any_level=True)]


def begin(ctx: GameContext) -> None:
    goals.check_table(ctx.state)
    threat.check_events(ctx.state)
    agendas.deal(ctx)
    _new_round(ctx)


def end_survivor_phase(ctx: GameContext) -> None:
    """End the phase. Survivors who did nothing are activated too, so that fire burns and hunkering ends."""
    state = ctx.state
    for name in [figure.name for figure in standing(state) if not has_spent(figure, BEGUN)]:
        activate(ctx, state.figures[name])
    amend(state, phase="director", active=Activation())


def due(state: GameState) -> Action | None:
    if state.rules.phase == "survivors":
        return None
    return Action(Act.DIRECTOR_PHASE if state.rules.phase == "director" else Act.END_PHASE)


def proceed(ctx: GameContext, action: Action) -> None:
    if action.kind == Act.DIRECTOR_PHASE:
        _director_phase(ctx)
    else:
        _end_phase(ctx)
    goals.check_loss(ctx)
    agendas.follow(ctx)


def _director_phase(ctx: GameContext) -> None:
    state = ctx.state
    amend(state, phase="end")
    roof.arrive(ctx)
    for screamer in screaming(state):
        ctx.emit(Told.SHRIEKED(figure=screamer.name), loud=True)
        add_heat(ctx, SHRIEK_HEAT, Told.CAUSE_SHRIEK())
    needs = threat_needs(state.rules.heat)
    if needs and ctx.roll("director", Told.THREAT_ROLL(heat=state.rules.heat), needs=needs)[0] >= needs:
        amend(state, threat=state.rules.threat + 1)
        ctx.emit(Told.THREAT_RAISED(threat=state.rules.threat), loud=True)
        goals.check_loss(ctx)
    if state.stage == "play":
        threat.resolve_events(ctx)
        director.spend_heat(ctx)
        horde.activate_all(ctx, zombies(state))


def _end_phase(ctx: GameContext) -> None:
    state, rules = ctx.state, ctx.state.rules
    fires = tuple(structs.replace(fire, rounds=fire.rounds - 1) for fire in rules.fires if fire.rounds > 1)
    if len(fires) < len(rules.fires):
        ctx.emit(Told.FIRE_WENT_OUT(), loud=True)
    heat = rules.heat if book.HEAT_CARRIES in state.switches else 0
    amend(state, fires=fires, heat=heat, threat=rules.threat + (not rules.delays), delays=max(rules.delays - 1, 0))
    for zombie in zombies(state):
        if zombie.count(BURNING) or zombie.noted(SPENT):
            state.put(zombie.adding(BURNING, -min(zombie.count(BURNING), 1)).noting(SPENT, ()))
    goals.check_escape(ctx)
    goals.check_loss(ctx)
    if state.stage == "play":
        threat.resolve_events(ctx)
        _new_round(ctx)


def _new_round(ctx: GameContext) -> None:
    state = ctx.state
    state.turn += 1
    amend(state, phase="survivors", active=Activation(), fallen_mm=())
    ctx.emit(Told.ROUND_BEGAN(round=state.turn, threat=state.rules.threat, max_threat=state.rules.plan.max_threat))
    for figure in survivors(state):
        points = 0 if is_marked(figure, DAZED) else book.ACTION_POINTS
        fresh = without_one(figure, MARKERS, DAZED).noting(SPENT, ())
        state.put(with_count(fresh, POINTS, points))
    for figure in [each for each in survivors(state) if is_down(state, each)]:
        if _holds_on(ctx, figure):
            ctx.emit(Told.HELD_ON(figure=figure.name), loud=True)
        else:
            casualties.kill(ctx, state.figures[figure.name])


def _holds_on(ctx: GameContext, figure: Figure) -> bool:
    if book.ONE_DIE_BLEED in ctx.state.switches:
        lives = ctx.roll("tests", Told.BLEED_ROLL(figure=figure.name), needs=2, by=figure.name)[0] > 1
        add_heat(ctx, 0 if lives else 1, Told.CAUSE_ONES(is_single=True))
        return lives
    return guts_test(ctx, figure, Told.FOR_BLEED_OUT())
