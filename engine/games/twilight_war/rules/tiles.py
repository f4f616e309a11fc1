"""The Invasion tile, and the hands. We lack the tiles' texts, so the tablet knows each only by a number."""

from engine.core.action import Action, RefusedError
from engine.core.events import Event, Reason
from engine.core.state import Option, amend
from engine.games.twilight_war.data import book
from engine.games.twilight_war.data.book import ALLIED, SIDES
from engine.games.twilight_war.messages import Told, Why
from engine.games.twilight_war.rules.announcing import announce
from engine.games.twilight_war.state import GameContext, GameState, Invasion, atlas, is_in, phasing, seat_of


def others_than(seat: str) -> list[str]:
    return [other for other in SIDES if other != seat]


def describe(invasion: Invasion) -> Event:
    return Told.INVASION(
        turn=invasion.turn,
        area=invasion.area,
        strength=invasion.strength,
        espionage=invasion.espionage,
        ours=invasion.ours,
    )


def invasion_tiles(state: GameState) -> list[Invasion]:
    """Return the scenario's Invasion tiles whose Areas are on this map."""
    return [plan for plan in state.rules.plan.invasions if plan.area in atlas(state).locations]


def pick_invasion(ctx: GameContext, action: Action) -> None:
    """Pick the scenario's tile that `numbers` gives, or with none ask for a real tile. Then deal the hands."""
    state = ctx.state
    if not is_in(state, "plan") or action.numbers not in [(), *((n,) for n in range(len(invasion_tiles(state))))]:
        raise RefusedError(Why.INVASION_PICKED_ONCE())
    with ctx.hiding(*others_than(ALLIED)):
        invasion = invasion_tiles(state)[action.numbers[0]] if action.numbers else _ask_for_invasion(ctx)
        ctx.emit(Told.INVASION_NOTED(invasion=describe(invasion)))
    announce(ctx, Told.INVASION_PICKED())
    amend(state, invasion=invasion, deck=tuple(range(1, book.TILES + 1)))
    for seat in dict.fromkeys(seat_of(state, side) for side in SIDES):
        for _ in range(book.HAND):
            _take(ctx, seat)
    announce(ctx, Told.TILES_DEALT(count=book.HAND))


def why_cannot_draw(state: GameState) -> Reason | None:
    rules, seat = state.rules, phasing(state)
    if not is_in(state, "tiles"):
        return Why.NOT_TIME_TO_DRAW()
    if rules.drawn:
        return Why.ALREADY_DRAWN()
    if seat == ALLIED and rules.players < len(SIDES) and len(rules.hands[seat]) >= book.HAND:
        return Why.HAND_FULL(count=book.HAND)
    return None if rules.deck else Why.DECK_EMPTY()


def draw(ctx: GameContext, _: Action) -> None:
    state, seat = ctx.state, phasing(ctx.state)
    if reason := why_cannot_draw(state):
        raise RefusedError(reason)
    announce(ctx, Told.TILE_DRAWN(side=SIDES[seat]))
    with ctx.hiding(*others_than(seat)):
        tile = _take(ctx, seat)
        ctx.emit(Told.TILE_SEEN(tile=tile) if tile else Told.OWN_TILE_DRAWN())
    amend(state, drawn=True)


def play_tile(ctx: GameContext, action: Action) -> None:
    state, seat = ctx.state, phasing(ctx.state)
    hand = list(state.rules.hands.get(seat, ()))
    if not is_in(state, "tiles") or state.rules.drawn:
        raise RefusedError(Why.NOT_TIME_TO_PLAY())
    if len(action.numbers) != 1 or (tile := action.numbers[0]) not in hand:
        raise RefusedError(Why.TILE_NOT_HELD())
    hand.remove(tile)
    amend(state, hands={**state.rules.hands, seat: tuple(hand)})
    played = Told.TILE_PLAYED(side=SIDES[seat], tile=tile) if tile else Told.OWN_TILE_PLAYED(side=SIDES[seat])
    announce(ctx, played, loud=True)


def _take(ctx: GameContext, seat: str) -> int:
    """Draw a tile into a seat's hand, and return it.

    Each seat has its own throw. Otherwise a tile that was seen, and the draw undone, would go to the next player.
    """
    rules = ctx.state.rules
    drawn = {each: ctx.draw(rules.deck) for each in SIDES}[seat]
    tile = 0 if book.OWN_TILES in ctx.state.switches else drawn
    hands = {**rules.hands, seat: tuple(sorted((*rules.hands.get(seat, ()), tile)))}
    amend(ctx.state, hands=hands, deck=tuple(left for left in rules.deck if left != drawn))
    return tile


def _ask_for_invasion(ctx: GameContext) -> Invasion:
    areas = [location for location in atlas(ctx.state).locations.values() if location.is_area]
    names = sorted(area.name for area in [area for area in areas if area.kind == "invasion-area"] or areas)
    return Invasion(
        ctx.enter(Told.ASK_INVASION_TURN(), 1, 24, seat=ALLIED, default=1),
        names[ctx.choose(Told.ASK_INVASION_AREA(), [Option(name) for name in names], seat=ALLIED)],
        ctx.enter(Told.ASK_INVASION_STRENGTH(), 0, 999, seat=ALLIED, default=1),
        ctx.enter(Told.ASK_INVASION_ESPIONAGE(), 0, 999, seat=ALLIED, default=1),
    )
