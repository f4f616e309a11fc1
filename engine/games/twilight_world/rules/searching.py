"""Searching a building, and what or whom it turns up."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from engine.core.action import Action
from engine.core.kit.figures import with_one
from engine.core.kit.offers import Offer
from engine.core.kit.orders import order_spawn
from engine.core.messages import CoreEvent
from engine.core.state import Figure, amend
from engine.games.twilight_world.ai.spawns import spawn_indoors
from engine.games.twilight_world.data import book
from engine.games.twilight_world.messages import Label, Told
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.buildings import is_cleared
from engine.games.twilight_world.rules.combat.casualties import free_square_near
from engine.games.twilight_world.state import (
    BAND,
    GEAR,
    SPARE_AMMO,
    SUPPLIES,
    WOUND_LIMIT,
    Act,
    GameContext,
    GameState,
    Rules,
    has,
    including,
    is_character,
    is_stranger,
    mark_done,
    new_figure,
    side,
    square_of,
)

FINDS_ON, NEST = 8, 2
LUCKY_FIND = 10
ARMOURS: tuple[book.Gear, ...] = ("Bullet-Proof Vest", "Tactical Armour")


def offers(state: GameState, hero: Figure) -> Iterator[Offer[Rules]]:
    building = board_of(state).building_at(square_of(state, hero))
    if building and building not in state.rules.searched and is_cleared(state, building):
        yield Offer(CoreEvent.SEARCH(), Action(Act.SEARCH, hero.name, building), _search, Label.SEARCH_DETAIL(), cost=0)


def _search(ctx: GameContext, hero: Figure) -> None:
    state = ctx.state
    building = board_of(state).building_at(square_of(state, hero)) or ""
    amend(state, searched=including(state.rules.searched, building))
    total = sum(ctx.roll("search", Told.SEARCH_ROLL(figure=hero.name, building=building), 2))
    if total >= FINDS_ON:
        _find(ctx, hero, sum(ctx.roll("search", Told.FIND_ROLL(), 2)))
    elif total == NEST and book.NO_ZOMBIES not in state.switches:
        count = max(ctx.roll("search", Told.NEST_ROLL())[0] - 2, 0)
        spawn_indoors(ctx, building, count, "The search rolled a 2 (book).")
    else:
        ctx.emit(Told.NOTHING_FOUND(), loud=True)


def loot_bands(ctx: GameContext, hero: Figure, before: Sequence[Figure]) -> None:
    """Roll a find for a Character who has killed the last of a band of survivors."""
    state = ctx.state
    bands = {figure.noted(BAND) for figure in before if is_stranger(figure)}
    for _ in bands - {figure.noted(BAND) for figure in state.figures.values() if is_stranger(figure)}:
        if hero.name in state.figures and is_character(hero):
            total = sum(ctx.roll("search", Told.LOOT_ROLL(), 2))
            _find(ctx, state.figures[hero.name], min(total, LUCKY_FIND))


def _find(ctx: GameContext, hero: Figure, total: int) -> None:
    state = ctx.state
    if total == 2:
        _armour(ctx, hero, ARMOURS[ctx.roll("search", Told.ARMOUR_ROLL())[0] >= 5])
    elif total <= 6:
        state.put(hero.adding(SPARE_AMMO, 1))
        ctx.emit(Told.AMMO_FOUND(figure=hero.name), loud=True)
    elif total <= 8:
        state.put(hero.adding(SUPPLIES, 1))
        ctx.emit(Told.SUPPLIES_FOUND(figure=hero.name), loud=True)
    elif total <= LUCKY_FIND:
        is_toys = total == 9
        cheered = [f for f in side(state, hero.side) if is_character(f) and has(f, "Small Build") == is_toys]
        for figure in cheered:
            state.put(figure.adding(WOUND_LIMIT, 1))
        names = [figure.name for figure in cheered]
        event = Told.CHEERED(is_toys=is_toys, figures=names) if names else Told.NOBODY_CHEERED(is_toys=is_toys)
        ctx.emit(event, loud=True)
    else:
        _survivors(ctx, hero)


def _armour(ctx: GameContext, hero: Figure, armour: book.Gear) -> None:
    """Give armour to the finder, or else to the first friend who has none (ours). Armour does not stack."""
    bare = [figure for figure in (hero, *side(ctx.state, hero.side)) if not {*figure.noted(GEAR)} & {*ARMOURS}]
    if bare:
        ctx.state.put(with_one(bare[0], GEAR, armour))
        ctx.emit(Told.ARMOUR_PUT_ON(armour=armour, figure=bare[0].name), loud=True)
    else:
        ctx.emit(Told.ARMOUR_NOT_NEEDED(armour=armour), loud=True)


def _survivors(ctx: GameContext, hero: Figure) -> None:
    """Place the survivors that a search finds. They are drawn at random from the book's unused profiles (ours)."""
    state = ctx.state
    adults = ctx.roll("search", Told.SURVIVOR_COUNT_ROLL(), sides=2)[0]
    with_children = ctx.roll("search", Told.CHILDREN_ROLL(), needs=6)[0] == 6
    children = ctx.roll("search", Told.CHILD_COUNT_ROLL(), sides=3)[0] if with_children else 0
    temper = ctx.roll("search", Told.TEMPER_ROLL())[0]
    if temper <= 3:
        allegiance, event = hero.side, Told.SURVIVORS_JOIN(count=adults + children)
    elif temper == 4:
        allegiance, event = book.NEUTRALS, Told.SURVIVORS_NEUTRAL(count=adults + children)
    else:
        allegiance, event = book.HOSTILES, Told.SURVIVORS_HOSTILE(count=adults + children)
    band = (f"{hero.name} {len(state.rules.searched)}",)
    for is_child in [False] * adults + [True] * children:
        fitting = [
            name for name, p in book.PROFILES.items() if not p.generic and ("Small Build" in p.traits) == is_child
        ]
        unused = [name for name in fitting if all(figure.profile != name for figure in state.figures.values())]
        if square := free_square_near(state, square_of(state, hero)):
            figure = new_figure(state, ctx.draw(unused or fitting), board_of(state).grid.centre_mm(square))
            figure = structs.replace(figure, side=allegiance).noting(BAND, band)
            why = "The search found survivors (book). Who they are is drawn from its profiles (ours)."
            mark_done(state, order_spawn(ctx, figure, why, text=f"New: {figure.name}", note="a survivor"))
    ctx.emit(event, loud=True)
    if allegiance != hero.side and ctx.roll("search", Told.FRIENDS_ROLL(), needs=6)[0] == 6:
        friends = ctx.roll("search", Told.MODIFIED_COUNT_ROLL(sides=6, plus=2))[0] + 2
        ctx.emit(Told.FRIENDS_ELSEWHERE(count=friends))
