"""Searching a building, and what or whom it turns up."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from engine.core.action import Action
from engine.core.state import Figure, Order
from engine.core.words import counted, listed
from engine.games.twilight_world.ai.spawns import spawn_indoors
from engine.games.twilight_world.data import book
from engine.games.twilight_world.rules.activation import Offer
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.buildings import is_cleared
from engine.games.twilight_world.rules.combat.casualties import free_square_near
from engine.games.twilight_world.state import (
    BAND,
    GEAR,
    SPARE_AMMO,
    SUPPLIES,
    WOUND_LIMIT,
    GameContext,
    GameState,
    has,
    is_character,
    is_stranger,
    new_figure,
    record,
    side,
    square_of,
)

FINDS_ON, NEST = 8, 2
LUCKY_FIND = 10
ARMOURS = ("Bullet-Proof Vest", "Tactical Armour")


def offers(state: GameState, hero: Figure) -> Iterator[Offer]:
    building = board_of(state).building_at(square_of(state, hero))
    if building and building not in state.rules.searched and is_cleared(state, building):
        yield Offer(
            "Search", "Free, once for each building", Action("search", hero.name, building), _search, is_free=True
        )


def _search(ctx: GameContext, hero: Figure) -> None:
    state = ctx.state
    building = board_of(state).building_at(square_of(state, hero)) or ""
    record(state, "searched", building)
    total = sum(ctx.roll("search", f"{hero.name} searches {building}: a find on 8+", 2))
    if total >= FINDS_ON:
        _find(ctx, hero, sum(ctx.roll("search", "What is found: 2D6", 2)))
    elif total == NEST and book.NO_ZOMBIES not in state.switches:
        count = max(ctx.roll("search", "A 2: zombies. How many: 1D6-2")[0] - 2, 0)
        spawn_indoors(ctx, building, count, "The search rolled a 2 (book).")
    else:
        ctx.say("Nothing.", loud=True)


def loot_bands(ctx: GameContext, hero: Figure, before: Sequence[Figure]) -> None:
    """Whoever kills the last of a band of survivors finds what they carried."""
    state = ctx.state
    bands = {figure.noted(BAND) for figure in before if is_stranger(figure)}
    for _ in bands - {figure.noted(BAND) for figure in state.figures.values() if is_stranger(figure)}:
        if hero.name in state.figures and is_character(hero):
            total = sum(ctx.roll("search", "What the survivors carried: 2D6", 2))
            _find(ctx, state.figures[hero.name], min(total, LUCKY_FIND))


def _find(ctx: GameContext, hero: Figure, total: int) -> None:
    state = ctx.state
    if total == 2:
        _armour(ctx, hero, ARMOURS[ctx.roll("search", "Armour: a vest on 1-4, tactical on 5-6")[0] >= 5])
    elif total <= 8:
        counter, name = (SPARE_AMMO, "Spare Ammo") if total <= 6 else (SUPPLIES, "medical supplies")
        state.put(hero.adding(counter, 1))
        ctx.say(f"{hero.name} finds {name}.", loud=True)
    elif total <= LUCKY_FIND:
        cheered = [f for f in side(state, hero.side) if is_character(f) and has(f, "Small Build") == (total == 9)]
        for figure in cheered:
            state.put(figure.adding(WOUND_LIMIT, 1))
        gain = f"+1 Wounds for {listed(figure.name for figure in cheered)}" if cheered else "nobody here is cheered"
        ctx.say(f"{'Toys' if total == 9 else 'A lucky find'}: {gain}.", loud=True)
    else:
        _survivors(ctx, hero)


def _armour(ctx: GameContext, hero: Figure, armour: str) -> None:
    """It does not stack. The finder wears it, or else the first friend who has none (ours)."""
    bare = [figure for figure in (hero, *side(ctx.state, hero.side)) if not {*figure.noted(GEAR)} & {*ARMOURS}]
    if bare:
        ctx.state.put(bare[0].noting(GEAR, (*bare[0].noted(GEAR), armour)))
    ctx.say(f"{armour}: {f'{bare[0].name} puts it on' if bare else 'everyone has armour already'}.", loud=True)


def _survivors(ctx: GameContext, hero: Figure) -> None:
    """They are profiles from the book that are not in the game, drawn at random (ours)."""
    state = ctx.state
    adults = ctx.roll("search", "Survivors. How many: 1D2", sides=2)[0]
    with_children = ctx.roll("search", "With children on a 6", needs=6)[0] == 6
    children = ctx.roll("search", "How many children: 1D3", sides=3)[0] if with_children else 0
    temper = ctx.roll("search", "They join on 1-3, are neutral on 4, and hostile on 5-6")[0]
    allegiance = hero.side if temper <= 3 else book.NEUTRALS if temper == 4 else book.HOSTILES
    band = (f"{hero.name} {len(state.rules.searched)}",)
    for is_child in [False] * adults + [True] * children:
        fitting = [
            name for name, p in book.PROFILES.items() if not p.generic and ("Small Build" in p.traits) == is_child
        ]
        unused = [name for name in fitting if all(figure.profile != name for figure in state.figures.values())]
        if square := free_square_near(state, square_of(state, hero)):
            figure = new_figure(state, ctx.draw(unused or fitting), board_of(state).grid.centre_mm(square))
            state.put(structs.replace(figure, side=allegiance).noting(BAND, band))
            record(state, "done", figure.name)
            why = "The search found survivors (book). Who they are is drawn from its profiles (ours)."
            ctx.order(
                Order(
                    "spawn", figure.name, figure.at_mm, (figure.at_mm,), f"New: {figure.name}", why, note="a survivor"
                )
            )
    mood = {hero.side: "They join you", book.NEUTRALS: "They keep to themselves"}.get(
        allegiance, "They attack everyone"
    )
    ctx.say(f"{counted(adults + children, 'survivor')}. {mood}.", loud=True)
    if allegiance != hero.side and ctx.roll("search", "They have friends elsewhere on a 6", needs=6)[0] == 6:
        ctx.say(
            f"They have {ctx.roll('search', 'How many: 1D6+2')[0] + 2} friends, off the table and out of this game."
        )
