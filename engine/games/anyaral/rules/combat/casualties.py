"""Toughness saves and casualties."""

from engine.core.kit.orders import order_off
from engine.core.state import Figure
from engine.core.words import counted
from engine.games.anyaral.rules import objects
from engine.games.anyaral.rules.combat.odds import Body
from engine.games.anyaral.rules.travel import crew
from engine.games.anyaral.state import GameContext, GameState, has, is_wild, near_frenu, profile_of, stamina

SACRIFICE_INCHES = 3


def body_of(state: GameState, figure: Figure) -> Body:
    """The Wild always dodges while it can. Whether a player will is not counted on."""
    dodges = stamina(state, figure) * has(state, figure, "Dodge") + len(to_sacrifice(state, figure))
    very_tough, powerful, savage = (has(state, figure, each) for each in ("Very Tough", "Powerful", "Savage"))
    return Body(profile_of(state, figure).save, very_tough, dodges * is_wild(figure), powerful, savage)


def to_sacrifice(state: GameState, figure: Figure, spared: str = "") -> list[Figure]:
    near = near_frenu(state, figure, SACRIFICE_INCHES) if has(state, figure, "Sacrifice") else []
    return [each for each in near if each.name != spared]


def saves(ctx: GameContext, figure: Figure, blows: int, penalty: int = 0, against: str = "") -> bool:
    needs = profile_of(ctx.state, figure).save + penalty
    if not blows or needs > 6:
        return not blows
    label = f"{figure.name} saves {against or counted(blows, 'blow')} on {needs}+"
    failures = sum(face < needs for face in ctx.roll("dice", label, blows, needs=needs))
    if failures == 1 and has(ctx.state, figure, "Very Tough"):
        return ctx.roll("dice", f"{figure.name} is Very Tough, and tries again", needs=needs)[0] >= needs
    return not failures


def remove(ctx: GameContext, name: str, why: str) -> None:
    state = ctx.state
    figure = state.figures[name]
    objects.drop_all(ctx, figure)
    if any(order.figure == name and order.kind != "attack" for order in state.orders):
        order_off(ctx, figure, why)
    else:
        del state.figures[name]
    ctx.say(why, loud=True)
    crew.follow(ctx)
