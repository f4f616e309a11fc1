"""What a player's model may do in its activation, besides moving and shooting."""

from collections.abc import Iterator

from engine.core.action import Action, RefusedError
from engine.core.kit.placement import spot_of
from engine.core.state import Figure, amend, amend_active
from engine.games.anyaral.rules import activation, board, powers
from engine.games.anyaral.rules.combat import combat_phase, melee
from engine.games.anyaral.state import (
    RIDES,
    Activation,
    GameContext,
    GameState,
    Muster,
    Offer,
    Strike,
    foes,
    has,
    is_entangled,
    profile_of,
    spend_stamina,
    stamina,
    titled,
)
from engine.geometry.plane import INCH_MM

BEFORE_A_MOVE = {"Solo", "Create Swarm"}  # used later, an offer is noted by its action's kind too


def offers(state: GameState, figure: Figure) -> Iterator[Offer]:
    active, profile = activation.current(state, figure), profile_of(state, figure)
    if is_entangled(figure):
        yield from [Offer("Break free", Action("struggle", figure.name), _struggle, "It is the whole activation")] * (
            not active.done
        )
        return
    yield from _fights(state, figure)
    has_shot = any(deed in profile.weapons for deed in active.done)
    may_sprint = has(state, figure, "Sprint") and stamina(state, figure) and not figure.noted(RIDES)
    if may_sprint and profile.sprint and not has_shot and not board.engaging(state, figure):
        yield Offer("Sprint", Action("sprint", figure.name), _sprint, f'{profile.sprint:g}" more, for 1 Stamina')
    if powers.can_mark(state, figure):
        spots_mm = (f.at_mm for f in foes(state, figure) if not powers.marker_faults(state, figure, f.at_mm))
        if spot_mm := next(spots_mm, None):
            action = Action("mark", figure.name, at_mm=spot_mm)
            yield Offer("Concentrated Fire", action, _mark, "1 Stamina", "Tap where the marker goes.")
    if powers.can_swarm(state, figure) and "Create Swarm" not in active.done:
        yield Offer("Create Swarm", Action("swarm", figure.name), _swarm, "From the three nearest Frenu")
    if has(state, figure, "Solo") and state.rules.acted in ((), (figure.name,)) and "Solo" not in active.done:
        yield Offer("Solo", Action("solo", figure.name), _solo, "A counter goes back in the bag")


def _fights(state: GameState, figure: Figure) -> Iterator[Offer]:
    """A Charge must follow a Basic Movement at full rate, with nothing of its own in between."""
    active, profile = activation.current(state, figure), profile_of(state, figure)
    follows = active.moved_mm > 0 and set(active.done) <= BEFORE_A_MOVE
    runs_in = follows and not active.cautious
    manners = {
        "Charge": (runs_in and profile.charge is not None, f"+{profile.charge} stones, no Support"),
        "Bomber": (runs_in and active.had_bombs, f"+{melee.BOMB_STONES} stones, no Support"),
        "Coordinated Strike": (follows, "Fought when all have moved, with Support"),
    }
    for manner, (is_open, detail) in manners.items():
        for foe in state.figures.values() if is_open and has(state, figure, manner) else ():
            if combat_phase.in_reach(state, figure, foe):
                yield Offer(f"{manner}: {foe.name}", Action("strike", figure.name, foe.name, manner), _strike, detail)


def _strike(ctx: GameContext, figure: Figure, action: Action) -> None:
    state, strike = ctx.state, Strike(figure.name, action.target, action.tool)
    activation.note(state, action.tool)
    if action.tool in melee.CHARGES:
        melee.fight(ctx, strike)
    else:
        amend(state, later=(*state.rules.later, strike))
        ctx.say(f"{figure.name} will strike when the others have moved.")


def _struggle(ctx: GameContext, figure: Figure, _: Action) -> None:
    melee.struggle(ctx, figure)
    amend(ctx.state, active=Activation())


def _sprint(ctx: GameContext, figure: Figure, _: Action) -> None:
    state, far = ctx.state, profile_of(ctx.state, figure).sprint or 0
    spend_stamina(state, figure.name)
    activation.note(state, "Sprint")
    fresh = {"before_mm": 0.0, "moved_mm": 0.0, "slowed": False, "cautious": False}
    amend_active(state, from_mm=figure.at_mm, allowance_mm=far * INCH_MM, **fresh)
    ctx.say(f'{figure.name} Sprints. Move it up to {far:g}" more.')


def _mark(ctx: GameContext, figure: Figure, action: Action) -> None:
    if faults := powers.marker_faults(ctx.state, figure, spot_of(action)):
        raise RefusedError(*faults)
    powers.mark(ctx, figure, spot_of(action))


def _swarm(ctx: GameContext, figure: Figure, _: Action) -> None:
    activation.note(ctx.state, "Create Swarm", moves_on=True)
    powers.swarm(ctx, figure)


def _solo(ctx: GameContext, figure: Figure, _: Action) -> None:
    """The earliest goes back, which keeps the side's place in the Initiative if it has drawn two."""
    state, counter = ctx.state, titled(figure.side)
    drawn = list(state.rules.drawn)
    drawn.remove(counter)
    activation.note(state, "Solo", moves_on=True)
    alone = Muster({figure.name: ()}, {}, {}, {})
    amend(state, drawn=tuple(drawn), bag=(*state.rules.bag, counter), muster=alone)
    ctx.say(f"{figure.name} acts alone. Put one of its counters back in the bag.", loud=True)
