"""New enemies: when they come, how many, and where."""

import math
from collections.abc import Sequence

from msgspec import structs

from engine.core.kit.ai.spawning import horde_number, owns_enough
from engine.core.kit.figures import horde_name, put_at, spot, unused_name
from engine.core.kit.ground.board import marks_of
from engine.core.kit.ground.facing import bearing_deg, faced
from engine.core.kit.orders import order_spawn
from engine.core.position import Mark
from engine.core.state import Figure, amend
from engine.core.words import capital
from engine.games.own.data.vocabulary import Spawn
from engine.games.own.messages import Told
from engine.games.own.rules.book import Book
from engine.games.own.rules.formations import wants_facing
from engine.games.own.rules.sight import is_within
from engine.games.own.rules.templates import roll_amount
from engine.games.own.state import GameContext, GameState
from engine.geometry.plane import Point

SPAWN = "spawn"
EDGE_SHARES, INSET_MM = (0.15, 0.5, 0.85), 13.0
CLEAR_MM = 150.0  # a place on an edge is passed over while a player's figure is this near, if there is another


def new_figure(book: Book, state: GameState, profile: str, at_mm: Point) -> Figure:
    numbers = book.file.profiles[profile]
    is_enemy = numbers.side in book.automatic
    name = horde_name(state, profile, state.rules.named) if is_enemy else unused_name(profile, state.figures)
    figure = Figure(name, profile, numbers.side, at_mm, numbers.base_mm, unit=f"{profile} unit" * numbers.as_unit)
    figure = figure.with_base(numbers.base_mm, numbers.base_length_mm, numbers.base_shape)
    if figure.is_shaped or numbers.faces or (is_enemy and wants_facing(book, numbers)):
        return faced(figure, 270 if at_mm[1] > state.mat.depth_mm / 2 else 90)
    return figure


def spawn(book: Book, ctx: GameContext, side: str) -> None:
    for number, rule in enumerate(book.file.spawns, 1):
        state, first_profile = ctx.state, rule.profile or rule.table[0].profile
        if book.file.profiles[first_profile].side != side or not _is_due(state, rule):
            continue
        places, why = _places(book, state, rule)
        if not places or (rule.chance < 100 and ctx.draw(range(100)) >= rule.chance):
            continue
        count = roll_amount(ctx, SPAWN, Told.SPAWN_ROLL(number=number), rule.count)
        count += (state.turn - 1) // rule.grows if rule.grows else 0
        place = ctx.draw(places)
        stem = f"{rule.profile or capital(side)} unit"
        unit = unused_name(stem, {figure.unit for figure in state.figures.values()})
        came = sum(_bring(book, ctx, rule, place, unit, f"Spawn {number}: {why}.") for _ in range(count))
        if came < count:
            ctx.emit(Told.SPAWNS_LEFT_OUT(count=count - came))


def _is_due(state: GameState, rule: Spawn) -> bool:
    first = rule.first or (rule.every if rule.when == "turn" else 1)
    return first <= state.turn <= (rule.last or state.turn) and (state.turn - first) % rule.every == 0


def _places(book: Book, state: GameState, rule: Spawn) -> tuple[Sequence[Mark], str]:
    """Return the places from which one is drawn, and the reason."""
    heroes = [figure for figure in state.figures.values() if not book.is_automatic(figure)]
    marked = marks_of(state, "spawn", "edge-spawn") if rule.at == "spawn" else []
    places = marked or _edge_places(state, rule.at)
    if rule.when == "near":
        near = [p for p in places if any(is_within(book, state, hero, spot(p.at_mm), rule.within) for hero in heroes)]
        return near, "a player's figure has come near"
    if not marked:
        places = [p for p in places if all(math.dist(p.at_mm, hero.at_mm) > CLEAR_MM for hero in heroes)] or places
    if rule.when == "turn":
        return places, f"it is turn {state.turn}"
    loudest = max(state.rules.noises, key=lambda noise: noise.radius_mm, default=None)
    return [min(places, key=lambda p: math.dist(p.at_mm, loudest.at_mm))] if loudest else [], "a noise was heard"


def _edge_places(state: GameState, edge: str) -> list[Mark]:
    width_mm, depth_mm = state.mat.width_mm, state.mat.depth_mm
    edges = {
        "north": [(share * width_mm, depth_mm - INSET_MM) for share in EDGE_SHARES],
        "south": [(share * width_mm, INSET_MM) for share in EDGE_SHARES],
        "east": [(width_mm - INSET_MM, share * depth_mm) for share in EDGE_SHARES],
        "west": [(INSET_MM, share * depth_mm) for share in EDGE_SHARES],
    }
    return [
        Mark("spawn", at_mm, f"the {name} edge")
        for name in ([edge] if edge in edges else edges)
        for at_mm in edges[name]
    ]


def _bring(book: Book, ctx: GameContext, rule: Spawn, place: Mark, unit: str, why: str) -> bool:
    state = ctx.state
    rows = [row.profile for row in rule.table if row.first <= state.turn for _ in range(row.weight)]
    in_use = sum(map(book.is_automatic, state.figures.values()))
    if in_use >= book.file.most_enemies or not owns_enough(state, in_use + 1) or not (rule.profile or rows):
        return False
    figure = new_figure(book, state, rule.profile or ctx.draw(rows), place.at_mm)
    figure = structs.replace(figure, unit=unit if rule.as_unit or figure.unit else "")
    if figure.facing_deg is not None:
        figure = faced(figure, bearing_deg(place.at_mm, (state.mat.width_mm / 2, state.mat.depth_mm / 2)))
    if (at_mm := book.arena.room_near(state, figure, place.at_mm)) is None:
        return False
    amend(state, named=horde_number(figure))
    order_spawn(ctx, put_at(figure, at_mm), why, place.name)
    return True
