"""The Invasion tile, and the hands. The tiles' texts are lost, so the tablet knows each only by a number."""

from engine.core.action import Action, RefusedError
from engine.core.state import Option, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import ALLIED, SIDES
from engine.games.twilight_war.state import GameContext, GameState, Invasion, announce, atlas, is_in, phasing, seat_of


def others_than(seat: str) -> list[str]:
    return [other for other in SIDES if other != seat]


def told(invasion: Invasion) -> str:
    numbers = f"strength {invasion.strength}, needs {invasion.espionage} Espionage Points"
    return f"turn {invasion.turn}, at {invasion.area}, {numbers} ({'ours' if invasion.ours else 'yours'})"


def plans(state: GameState) -> list[Invasion]:
    """The scenario's own, if they fit the map that is on the table."""
    return [plan for plan in state.rules.plan.invasions if plan.area in atlas(state).locations]


def pick_invasion(ctx: GameContext, action: Action) -> None:
    """One of the scenario's `plans`, or with no `numbers` a real tile. The hands are then dealt."""
    state = ctx.state
    if not is_in(state, "plan") or action.numbers not in [(), *((n,) for n in range(len(plans(state))))]:
        raise RefusedError("The Invasion tile is picked once, at the start.")
    with ctx.hiding(*others_than(ALLIED)):
        invasion = plans(state)[action.numbers[0]] if action.numbers else _entered(ctx)
        ctx.say(f"Your Invasion: {told(invasion)}.")
    announce(ctx, "The Allies have picked their Invasion tile.")
    amend(state, invasion=invasion, deck=tuple(range(1, book.TILES + 1)))
    for seat in dict.fromkeys(seat_of(state, side) for side in SIDES):
        for _ in range(book.HAND):
            _take(ctx, seat)
    announce(ctx, f"Each player gets {book.HAND} tiles.")


def cannot_draw(state: GameState) -> str:
    rules, seat = state.rules, phasing(state)
    if rules.drawn:
        return "One tile is drawn a turn."
    if seat == ALLIED and rules.players < len(SIDES) and len(rules.hands[seat]) >= book.HAND:
        return f"The Allied player holds only {book.HAND}."
    return "" if rules.deck else "No tiles are left."


def draw(ctx: GameContext, _: Action) -> None:
    state, seat = ctx.state, phasing(ctx.state)
    if reason := cannot_draw(state) if is_in(state, "tiles") else "Tiles are drawn in phase 6.":
        raise RefusedError(reason)
    announce(ctx, f"The {SIDES[seat]} draw a tile.")
    with ctx.hiding(*others_than(seat)):
        ctx.say(f"It is tile {tile}." if (tile := _take(ctx, seat)) else "Draw it from your own.")
    amend(state, drawn=True)


def play_tile(ctx: GameContext, action: Action) -> None:
    state, seat = ctx.state, phasing(ctx.state)
    hand = list(state.rules.hands.get(seat, ()))
    if not is_in(state, "tiles") or state.rules.drawn:
        raise RefusedError("Tiles are played in phase 6, before the draw.")
    if len(action.numbers) != 1 or (tile := action.numbers[0]) not in hand:
        raise RefusedError("That tile is not in this hand.")
    hand.remove(tile)
    amend(state, hands={**state.rules.hands, seat: tuple(hand)})
    which = f"tile {tile}" if tile else "a tile"
    announce(ctx, f"The {SIDES[seat]} play {which}. What it does is the players' call.", loud=True)


def _take(ctx: GameContext, seat: str) -> int:
    """Each seat has a throw of its own. Or a tile that was seen, and the draw undone, would go to the next to draw."""
    rules = ctx.state.rules
    drawn = {each: ctx.draw(rules.deck) for each in SIDES}[seat]
    tile = 0 if book.OWN_TILES in ctx.state.switches else drawn
    hands = {**rules.hands, seat: tuple(sorted((*rules.hands.get(seat, ()), tile)))}
    amend(ctx.state, hands=hands, deck=tuple(left for left in rules.deck if left != drawn))
    return tile


def _entered(ctx: GameContext) -> Invasion:
    areas = [location for location in atlas(ctx.state).locations.values() if location.is_area]
    names = sorted(area.name for area in [area for area in areas if area.kind == "invasion-area"] or areas)
    return Invasion(
        ctx.enter("The tile's turn?", 1, 24, seat=ALLIED, default=1),
        names[ctx.choose("Its Invasion Area?", [Option(name) for name in names], seat=ALLIED)],
        ctx.enter("Its strength?", 0, 999, seat=ALLIED, default=1),
        ctx.enter("The Espionage Points that it needs?", 0, 999, seat=ALLIED, default=1),
    )
