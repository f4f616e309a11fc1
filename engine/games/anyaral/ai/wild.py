"""Carry out the Wild's activations."""

from collections.abc import Iterable

from msgspec import structs

from engine.core.kit.ai import enemy
from engine.core.kit.figures import put_at
from engine.core.kit.ground.battlefield import apart_mm
from engine.core.kit.orders import order_attack
from engine.core.state import Figure, amend
from engine.games.anyaral.ai.behaviours import WildIntent, intent_of
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules import bag, board, powers
from engine.games.anyaral.rules.combat import melee, shooting, shots
from engine.games.anyaral.rules.travel import arrivals
from engine.games.anyaral.state import (
    ACTIVATED,
    GameContext,
    GameState,
    Strike,
    foes,
    is_wild,
    marked,
    marking,
    movement_mm,
    profile_of,
    weapons,
)


def in_order(state: GameState, figures: Iterable[Figure]) -> list[Figure]:
    """Sort the Wild's models by Initiative. On a tie, the nearest to an enemy goes first, to clear the way."""

    def rank(figure: Figure) -> tuple[int, float]:
        return profile_of(state, figure).initiative, enemy.nearest_gap_mm(figure, foes(state, figure)[:1])

    return sorted(filter(is_wild, figures), key=rank)


def called(state: GameState, counter: str) -> tuple[str, ...]:
    call = counter, state.rules.drawn.count(counter)
    due = (f for f in state.figures.values() if is_wild(f) and bag.counter_of(state, f) == call)
    return tuple(figure.name for figure in in_order(state, due) if not marked(figure, ACTIVATED))


def activate_waiting(ctx: GameContext) -> None:
    """Activate the Wild models that are due. Pause at a Charge, so that its miniature is moved before the melee."""
    state = ctx.state
    while state.rules.waiting and not state.rules.strikes:
        name, *rest = state.rules.waiting
        amend(state, waiting=tuple(rest))
        if name in state.figures:
            figure = state.put(marking(state.figures[name], ACTIVATED))
            _carry_out(ctx, figure, intent_of(state, figure))
    if not state.rules.waiting:
        amend(state, phase="draw", strikes=state.rules.strikes + state.rules.later, later=())


def forecast(ctx: GameContext) -> None:
    """Order every Wild model's next move, casting no stones, as if all first counters came before any second."""
    state = ctx.state
    queue = sorted(in_order(state, state.figures.values()), key=lambda figure: bag.counter_of(state, figure)[1])
    for start in enemy.in_turn(state, queue):
        intent = intent_of(state, start, spawns=False)
        figure = _move(ctx, start, intent)
        if intent.goal and intent.behaviour in ("Shoot", "Coordinated Strike", *melee.CHARGES):
            order_attack(ctx, figure, intent.goal, "", intent.why)
    ctx.emit(Told.WILD_FORECAST(count=len(queue)))


def _move(ctx: GameContext, figure: Figure, intent: WildIntent) -> Figure:
    state, route, target = ctx.state, intent.stride.route, intent.goal
    there = put_at(figure, intent.stride.end_mm)
    meets = target is not None and board.in_contact(state, there, target) != board.in_contact(state, figure, target)
    if (
        route.cost_mm < enemy.LEAST_MOVE_MM
        and not meets
        and (intent.behaviour != "Shoot" or not _needs_the_step(state, figure, intent))
    ):
        return figure
    if target and intent.behaviour == "Follow" and apart_mm(there, target) >= apart_mm(figure, target):
        intent = structs.replace(intent, goal=None)  # it backs away, so the order must not say "toward"
    return enemy.advance(ctx, figure, intent, route.points_mm, "It moves cautiously." if intent.stride.cautious else "")


def _needs_the_step(state: GameState, figure: Figure, intent: WildIntent) -> bool:
    return intent.goal is not None and bool(shots.judge(state, figure, intent.goal, weapons(state, figure)[0]).faults)


def _carry_out(ctx: GameContext, start: Figure, intent: WildIntent) -> None:
    state, target = ctx.state, intent.goal
    if _move(ctx, start, intent) is not start:
        is_short = intent.stride.route.cost_mm <= movement_mm(state, start) / 2
        careful = intent.stride.cautious or (is_short and intent.behaviour not in (*melee.CHARGES, "Shoot"))
        arrivals.arrive(ctx, start, intent.stride, careful=careful)
    figure = state.figures[start.name]
    if intent.behaviour == "Struggle":
        melee.struggle(ctx, figure)
    elif intent.behaviour == "Create Swarm":
        powers.swarm(ctx, figure)
    elif target and intent.behaviour == "Shoot":
        _shoot(ctx, figure, state.figures[target.name], intent.why)
    elif target and intent.behaviour == "Coordinated Strike":
        amend(state, later=(*state.rules.later, Strike(figure.name, target.name, intent.behaviour)))
    elif target and intent.behaviour in ("Charge", "Bomber"):
        amend(state, strikes=(Strike(figure.name, target.name, intent.behaviour),))


def _shoot(ctx: GameContext, figure: Figure, target: Figure, why: str) -> None:
    """Fire the model's weapon. A Quick Shot goes at the same target if it survives, or else at the nearest possible."""
    state, weapon = ctx.state, weapons(ctx.state, figure)[0]
    if powers.can_mark(state, figure) and not powers.marker_faults(state, figure, target.at_mm):
        powers.mark(ctx, figure, target.at_mm)
    for number in range(1 + shots.can(state, figure, weapon, "Quick Shot")):
        free = (foe for foe in foes(state, figure) if not board.engaging(state, foe))
        judged = (
            shots.judge(state, figure, foe, weapon, first=not number)
            for foe in sorted(free, key=lambda foe: foe.name != target.name)
        )
        if shot := next((each for each in judged if not each.faults), None):
            outcome = ""
            if weapon.blast:
                shooting.blast(ctx, figure, weapon, shot.target.at_mm, first=not number)
            else:
                outcome = shooting.fire(ctx, shot, first=not number)
            order_attack(ctx, figure, shot.target, outcome, why)
