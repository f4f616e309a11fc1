"""Toughness saves and casualties."""

from engine.core.ordering import order_off
from engine.core.state import Figure
from engine.core.words import counted
from engine.games.anyaral import crew, sheet, things
from engine.games.anyaral.odds import Body
from engine.games.anyaral.sheet import Go, World, has, is_wild, profile_of

SACRIFICE_INCHES = 3


def body_of(state: World, figure: Figure) -> Body:
    """The Wild always dodges while it can. Whether a player will is not counted on."""
    dodges = sheet.stamina(state, figure) * has(state, figure, "Dodge") + len(to_sacrifice(state, figure))
    very_tough, powerful, savage = (has(state, figure, each) for each in ("Very Tough", "Powerful", "Savage"))
    return Body(profile_of(state, figure).save, very_tough, dodges * is_wild(figure), powerful, savage)


def to_sacrifice(state: World, figure: Figure, spared: str = "") -> list[Figure]:
    near = sheet.near_frenu(state, figure, SACRIFICE_INCHES) if has(state, figure, "Sacrifice") else []
    return [each for each in near if each.name != spared]


def saves(play: Go, figure: Figure, blows: int, penalty: int = 0, against: str = "") -> bool:
    needs = profile_of(play.state, figure).save + penalty
    if not blows or needs > 6:
        return not blows
    label = f"{figure.name} saves {against or counted(blows, 'blow')} on {needs}+"
    failures = sum(face < needs for face in play.roll("dice", label, blows, needs=needs))
    if failures == 1 and has(play.state, figure, "Very Tough"):
        return play.roll("dice", f"{figure.name} is Very Tough, and tries again", needs=needs)[0] >= needs
    return not failures


def remove(play: Go, name: str, why: str) -> None:
    state = play.state
    figure = state.figures[name]
    things.drop_all(play, figure)
    if any(order.figure == name and order.kind != "attack" for order in state.orders):
        order_off(play, figure, why)
    else:
        del state.figures[name]
    play.say(why, loud=True)
    crew.follow(play)
