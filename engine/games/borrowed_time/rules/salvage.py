"""Searching, and the Salvage deck."""

from collections.abc import Iterator
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.action import Action
from engine.core.counting import Counting
from engine.core.kit.figures import with_one, without_one
from engine.core.kit.offers import Offer
from engine.core.position import Mark
from engine.core.state import Figure, Option, amend
from engine.games.borrowed_time.ai import horde, spawns
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import Label, Told
from engine.games.borrowed_time.rules import board, goals
from engine.games.borrowed_time.rules.combat import casualties
from engine.games.borrowed_time.rules.combat.dice import roll_pool, successes
from engine.games.borrowed_time.rules.heat import add_heat
from engine.games.borrowed_time.state import (
    CARDS,
    CARGO,
    MARKERS,
    RIFLE_UNREADY,
    Act,
    GameContext,
    GameState,
    Rules,
    carries,
    has,
    is_down,
    items,
    profile_of,
)
from storage.names import fold

CRASH, TRAP, BITER, INFESTED = TROUBLE = ("Loud Crash!", "It's a Trap!", "The Biter", "Infested!")
JUNK: book.Item = "Junk"
KEYS: book.Item = "Car Keys"
BACKPACK: book.Item = "Backpack"


def full_deck(name: str) -> tuple[str, ...]:
    return tuple(card for card, copies in book.DECKS[name].items() for _ in range(copies))


def unsearched(state: GameState) -> list[Mark]:
    return [mark for mark in board.marks(state, "search") if _key(mark) not in state.rules.searched]


def place_of(state: GameState, mark: Mark) -> BaseGeometry:
    place = (mark.name and board.site(state, mark.name)) or shapely.Point(mark.at_mm).buffer(mark.radius_mm)
    return goals.within_reach(state, place)


def offers(state: GameState, figure: Figure) -> Iterator[Offer[Rules]]:
    table = board.board_of(state)
    for mark in unsearched(state):
        if table.level_of(figure) == table.level_at(mark.at_mm) and board.touches(state, figure, place_of(state, mark)):
            action = Action(Act.SEARCH, figure.name, mark.name, at_mm=mark.at_mm)
            detail = Label.SEARCH_DETAIL(dice=_search_dice(state, figure, mark))
            yield Offer(Label.SEARCH(place=mark.name.rstrip()), action, partial(_search, mark), detail)


def room_for(figure: Figure) -> int:
    """Return how many more cards the figure can carry. The limit of five is ours: the book prints none."""
    return book.MOST_CARDS + items(figure).count(BACKPACK) - len(figure.noted(CARDS))


def _key(mark: Mark) -> str:
    return mark.name or str(mark.at_mm)


def _search_dice(state: GameState, figure: Figure, mark: Mark) -> int:
    plan = state.rules.plan
    clinic = plan.goal == "gas-run" and fold(mark.name) == fold(plan.medkit_at)
    inside = clinic and bool(shapely.contains_xy(place_of(state, mark), *figure.at_mm))
    return profile_of(state, figure).wits + carries(figure, "Flashlight") + inside


def _search(mark: Mark, ctx: GameContext, figure: Figure) -> None:
    state, name = ctx.state, figure.name
    label, dice = Told.SEARCH_ROLL(figure=name, place=mark.name.rstrip()), _search_dice(state, figure, mark)
    faces = roll_pool(ctx, "tests", label, dice, name, Counting("success", "successes", sixes=(1,)))
    prize = goals.prize_at(state, mark.name)
    if successes(faces) or not prize:
        amend(state, searched=(*state.rules.searched, _key(mark)))
    if not successes(faces):
        ctx.emit(Told.FOUND_NOTHING(figure=name, may_retry=bool(prize)), loud=True)
        return
    if prize:
        state.put(with_one(figure, CARGO, prize))
        ctx.emit(Told.PRIZE_FOUND(figure=name, item=prize), loud=True)
    if 6 in faces:
        ctx.emit(Told.CRITICAL_SEARCH())
    for _ in range(1 + (6 in faces)):
        if name in state.figures and (card := _draw_for(ctx, state.figures[name])):
            _resolve(ctx, state.figures[name], card)


def _draw_for(ctx: GameContext, figure: Figure) -> str:
    card = _draw(ctx, figure)
    if not (has(ctx.state, figure, "Knows Where to Look") and (second := _draw(ctx, figure))):
        return card
    cards = sorted({card, second}, key=lambda each: (each in TROUBLE, each == JUNK, each == KEYS, each))
    question = Told.ASK_CARD_TO_KEEP(figure=figure.name)
    return cards[ctx.choose(question, [Option(each) for each in cards], figure=figure.name)]


def _draw(ctx: GameContext, figure: Figure) -> str:
    state, deck, card = ctx.state, list(ctx.state.rules.deck), ""
    if ctx.by_hand("cards"):
        cards = ["", *sorted(book.DECKS[state.rules.plan.deck])]
        options = [Option(each) if each else Option.of(Told.DRAW_FOR_ME()) for each in cards]
        card = cards[ctx.choose(Told.ASK_CARD_DRAWN(figure=figure.name), options, figure=figure.name)]
    card = card or (ctx.draw(deck) if deck else "")
    if card in deck:
        deck.remove(card)
        amend(state, deck=tuple(deck))
    return card


def _resolve(ctx: GameContext, figure: Figure, card: str) -> None:
    state = ctx.state
    ctx.emit(Told.CARD_DRAWN(figure=figure.name, card=card.rstrip("!"), is_trouble=card in TROUBLE), loud=True)
    if card == CRASH:
        add_heat(ctx, 2, Told.CAUSE_CRASH())
    elif card == TRAP:
        casualties.wound(ctx, figure.name, 1)
    elif card == INFESTED:
        add_heat(ctx, 1, Told.CAUSE_INFESTATION())
        spawns.spawn_at_a_point(ctx, book.SHAMBLER, "The card Infested! brings it (book).")
    elif card == BITER:
        _biter(ctx, figure)
    elif card == JUNK and book.KEEP_JUNK not in state.switches:
        ctx.emit(Told.JUNK_DISCARDED())
    else:
        is_first_rifle = card == book.RIFLE and not carries(figure, book.RIFLE)
        figure = with_one(figure, MARKERS, RIFLE_UNREADY) if is_first_rifle else figure
        _make_room(ctx, state.put(with_one(figure, CARDS, card)))


def _biter(ctx: GameContext, figure: Figure) -> None:
    why = "The card The Biter puts it in contact, with a free attack (book)."
    zombie = spawns.spawn(ctx, book.SHAMBLER, figure.at_mm, why, keep_clear=False)
    if zombie and not is_down(ctx.state, figure):
        horde.bite(ctx, zombie, figure, why)


def _make_room(ctx: GameContext, figure: Figure) -> None:
    if room_for(figure) < 0:
        held = set(figure.noted(CARDS))
        cards = sorted(held & {JUNK, KEYS})[:1] or sorted(held - {BACKPACK})
        question = Told.ASK_CARD_TO_DISCARD(figure=figure.name)
        card = cards[ctx.choose(question, [Option(each) for each in cards], figure=figure.name)]
        ctx.state.put(without_one(figure, CARDS, card))
        ctx.emit(Told.CARD_DISCARDED(figure=figure.name, card=card))
