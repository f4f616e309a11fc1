"""Toughness saves and casualties."""

from engine.core.counting import Counting
from engine.core.events import Event
from engine.core.kit.orders import order_off
from engine.core.state import Figure
from engine.games.anyaral.messages import Told
from engine.games.anyaral.rules import objects
from engine.games.anyaral.rules.combat.odds import Body
from engine.games.anyaral.rules.travel import crew
from engine.games.anyaral.state import GameContext, GameState, has, is_wild, near_frenu, profile_of, stamina

SACRIFICE_INCHES = 3


def body_of(state: GameState, figure: Figure) -> Body:
    """Return the stats that the odds depend on.

    The Wild always dodges while it can; a player's dodges are not counted.
    """
    dodges = (stamina(state, figure) if has(state, figure, "Dodge") else 0) + len(to_sacrifice(state, figure))
    very_tough = has(state, figure, "Very Tough")
    powerful, savage = has(state, figure, "Powerful"), has(state, figure, "Savage")
    return Body(profile_of(state, figure).save, very_tough, dodges if is_wild(figure) else 0, powerful, savage)


def to_sacrifice(state: GameState, figure: Figure, spared: str = "") -> list[Figure]:
    near = near_frenu(state, figure, SACRIFICE_INCHES) if has(state, figure, "Sacrifice") else []
    return [each for each in near if each.name != spared]


def saves(ctx: GameContext, figure: Figure, blows: int, penalty: int = 0, hazard: str | Event = "") -> bool:
    """Roll the model's Toughness saves, and return whether it passes them all. A `hazard` is a boat or the gas."""
    needs = profile_of(ctx.state, figure).save + penalty
    if not blows or needs > 6:
        return not blows
    if hazard:
        label = Told.SAVE_AGAINST_HAZARD(figure=figure.name, hazard=hazard, needs=needs)
    else:
        label = Told.SAVE_AGAINST_BLOWS(figure=figure.name, blows=blows, needs=needs)
    faces = ctx.roll("dice", label, blows, needs=needs, by=figure.name, counting=Counting("save", "saves"))
    failures = sum(face < needs for face in faces)
    if failures == 1 and has(ctx.state, figure, "Very Tough"):
        return ctx.roll("dice", Told.VERY_TOUGH_SAVE(figure=figure.name), needs=needs, by=figure.name)[0] >= needs
    return not failures


def remove(ctx: GameContext, name: str, cause: Event) -> None:
    state = ctx.state
    figure = state.figures[name]
    objects.drop_all(ctx, figure)
    if any(order.figure == name and order.kind != "attack" for order in state.orders):
        order_off(ctx, figure, cause.text)
    else:
        del state.figures[name]
    if cause.kind is not Told.FIGURE_FLED:
        ctx.harm(figure, killed=True, by=str(cause["attacker"]) if cause.kind is Told.KILLED_BY else "")
    ctx.emit(cause, loud=True)
    crew.follow(ctx)
