"""What a player's model may do in its activation, besides moving and shooting."""

from collections.abc import Iterator
from functools import partial

from engine.core.action import Action, RefusedError
from engine.core.events import Event
from engine.core.kit.offers import AtPlace, Offer
from engine.core.state import Figure, amend, amend_active
from engine.core.words import capital
from engine.games.anyaral.data.book import Ability
from engine.games.anyaral.messages import Label, Told
from engine.games.anyaral.rules import activation, board, powers
from engine.games.anyaral.rules.combat import combat_phase, melee
from engine.games.anyaral.state import (
    RIDES,
    Act,
    Activation,
    CommandSnapshot,
    GameContext,
    GameState,
    Rules,
    Strike,
    StrikeAbility,
    foes,
    has,
    is_entangled,
    profile_of,
    spend_stamina,
    stamina,
)
from engine.geometry.plane import INCH_MM, Point

# These may come before a Charge's move. Used after the move, they are also noted by their action's kind.
BEFORE_A_MOVE: set[Ability] = {"Solo", "Create Swarm"}


def offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    active, profile = activation.current(state, figure), profile_of(state, figure)
    if is_entangled(figure):
        if not active.done:
            yield Offer(Label.STRUGGLE(), Action(Act.STRUGGLE, figure.name), _struggle, Label.WHOLE_ACTIVATION())
        return
    yield from _fights(state, figure)
    has_shot = any(deed in profile.weapons for deed in active.done)
    may_sprint = has(state, figure, "Sprint") and stamina(state, figure) and not figure.noted(RIDES)
    if may_sprint and profile.sprint and not has_shot and not board.engaging(state, figure):
        detail = Label.SPRINT_DETAIL(distance_inches=profile.sprint)
        yield Offer(Label.SPRINT(), Action(Act.SPRINT, figure.name), _sprint, detail)
    if powers.can_mark(state, figure):
        spots_mm = (f.at_mm for f in foes(state, figure) if not powers.marker_faults(state, figure, f.at_mm))
        if spot_mm := next(spots_mm, None):
            action = Action(Act.MARK, figure.name, at_mm=spot_mm)
            yield Offer(Label.MARK(), action, AtPlace(Label.MARK_PROMPT(), _mark), Label.MARK_DETAIL())
    if powers.can_swarm(state, figure) and not active.has_used("Create Swarm"):
        yield Offer(Label.SWARM(), Action(Act.SWARM, figure.name), _swarm, Label.SWARM_DETAIL())
    if has(state, figure, "Solo") and state.rules.acted in ((), (figure.name,)) and not active.has_used("Solo"):
        yield Offer(Label.SOLO(), Action(Act.SOLO, figure.name), _solo, Label.SOLO_DETAIL())


def _fights(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    """Offer the melees that may end a move. A Charge must directly follow a Basic Movement at full rate."""
    active, profile = activation.current(state, figure), profile_of(state, figure)
    follows = active.moved_mm > 0 and set(active.done) <= BEFORE_A_MOVE
    runs_in = follows and not active.cautious
    manners: dict[StrikeAbility, tuple[bool, Event]] = {
        "Charge": (runs_in and profile.charge is not None, Label.EXTRA_STONES(stones=profile.charge)),
        "Bomber": (runs_in and active.had_bombs, Label.EXTRA_STONES(stones=melee.BOMB_STONES)),
        "Coordinated Strike": (follows, Label.FOUGHT_LATER()),
    }
    for manner, (is_open, detail) in manners.items():
        for foe in state.figures.values() if is_open and has(state, figure, manner) else ():
            if combat_phase.in_reach(state, figure, foe):
                action, do = Action(Act.STRIKE, figure.name, foe.name, manner), partial(_strike, manner, foe.name)
                yield Offer(Label.STRIKE(manner=manner, foe=foe.name), action, do, detail, primary=True)


def _strike(manner: StrikeAbility, foe: str, ctx: GameContext, figure: Figure) -> None:
    state, strike = ctx.state, Strike(figure.name, foe, manner)
    activation.note(state, manner)
    if manner in melee.CHARGES:
        melee.fight(ctx, strike)
    else:
        amend(state, later=(*state.rules.later, strike))
        ctx.emit(Told.STRIKE_DELAYED(figure=figure.name))


def _struggle(ctx: GameContext, figure: Figure) -> None:
    melee.struggle(ctx, figure)
    amend(ctx.state, active=Activation())


def _sprint(ctx: GameContext, figure: Figure) -> None:
    state, far_inches = ctx.state, profile_of(ctx.state, figure).sprint or 0
    spend_stamina(state, figure.name)
    activation.note(state, "Sprint")
    amend_active(state, from_mm=figure.at_mm, allowance_mm=far_inches * INCH_MM)
    amend_active(state, before_mm=0.0, moved_mm=0.0, slowed=False, cautious=False)
    ctx.emit(Told.SPRINTED(figure=figure.name, distance_inches=far_inches))


def _mark(ctx: GameContext, figure: Figure, at_mm: Point) -> None:
    if faults := powers.marker_faults(ctx.state, figure, at_mm):
        raise RefusedError(*faults)
    powers.mark(ctx, figure, at_mm)


def _swarm(ctx: GameContext, figure: Figure) -> None:
    activation.note(ctx.state, "Create Swarm", moves_on=True)
    powers.swarm(ctx, figure)


def _solo(ctx: GameContext, figure: Figure) -> None:
    """Put the side's earliest counter back in the bag, so that a later one keeps its place in the Initiative."""
    state, counter = ctx.state, capital(figure.side)
    drawn = list(state.rules.drawn)
    drawn.remove(counter)
    activation.note(state, "Solo", moves_on=True)
    alone = CommandSnapshot({figure.name: ()}, {}, {}, {})
    amend(state, drawn=tuple(drawn), bag=(*state.rules.bag, counter), muster=alone)
    ctx.emit(Told.ACTED_ALONE(figure=figure.name), loud=True)
