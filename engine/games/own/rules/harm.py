"""Wounds, deaths and states."""

from msgspec import structs

from engine.core.kit.figures import with_count
from engine.core.kit.orders import order_off
from engine.core.state import Figure, Harm, amend
from engine.games.own.messages import Told
from engine.games.own.rules.book import Book
from engine.games.own.state import FOR_GOOD, WOUNDS, GameContext, GameState, score_of, state_counter


def wound(book: Book, ctx: GameContext, victim: Figure, wounds: int, inflicts: str = "", by: str = "") -> Harm:
    """Give a figure wounds, tell of it, and take it off if it has none left."""
    state, wounds = ctx.state, min(wounds, book.wounds_left(victim))
    if not wounds:
        ctx.emit(Told.UNHARMED(figure=victim.name), loud=True)
        return Harm()
    victim = state.put(victim.adding(WOUNDS, wounds))
    left = book.wounds_left(victim)
    ctx.harm(victim, wounds, killed=not left, by=by)
    if left:
        ctx.emit(Told.WOUNDED(figure=victim.name, wounds=wounds, left=left), loud=True)
        if inflicts:
            give_state(book, ctx, victim, inflicts)
        return Harm(wounds)
    ctx.emit(Told.KILLED(figure=victim.name), loud=True)
    _count_defeat(book, state, victim)
    order_off(ctx, victim, f"{victim.name} has no wounds left.")
    return Harm(wounds, "killed")


def give_state(book: Book, ctx: GameContext, figure: Figure, name: str) -> None:
    """A state that is taken on in the figure's own turn lasts through that one too."""
    turns = book.file.states[name].turns
    left = turns + (figure.side == ctx.state.rules.side) if turns else FOR_GOOD
    ctx.state.put(with_count(figure, state_counter(name), left))
    if name not in book.states(figure):
        ctx.emit(Told.STATE_ON(figure=figure.name, state=name), loud=True)


def end_state(ctx: GameContext, name: str, state_name: str) -> None:
    ctx.state.put(with_count(ctx.state.figures[name], state_counter(state_name), 0))
    ctx.emit(Told.STATE_OFF(figure=name, state=state_name))


def age_states(book: Book, ctx: GameContext, figure: Figure) -> None:
    """End a figure's turn: its states wound it, and run down."""
    states = book.states(figure)
    if (wounds := sum(state.wounds for state in states.values())) and wound(book, ctx, figure, wounds).fate:
        return
    for name in states:
        if (left := figure.count(state_counter(name))) == 1:
            end_state(ctx, figure.name, name)
        elif left != FOR_GOOD:
            ctx.state.put(ctx.state.figures[figure.name].adding(state_counter(name), -1))


def _count_defeat(book: Book, state: GameState, victim: Figure) -> None:
    """Credit the side whose go it is or, if that is the victim's own, every other."""
    going, scores = state.rules.side, dict(state.rules.scores)
    for side in [going] if going != victim.side else [side for side in book.sides if side != victim.side]:
        score = score_of(state, side)
        defeated = {**score.defeated, victim.profile: score.defeated.get(victim.profile, 0) + 1}
        scores[side] = structs.replace(score, defeated=defeated)
    amend(state, scores=scores)
