"""A sensible player for the heroes: fight what is near, and otherwise make for the way out."""

from fractions import Fraction

from engine.core.action import Action
from engine.core.state import Figure
from engine.games.twilight_world import blasts, movement, shots
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.sheet import (
    EMPTY,
    MOVE,
    SPARE_AMMO,
    World,
    heroes,
    is_empty,
    is_zombie,
    occupants,
    square_of,
    weapons,
    zombies,
)
from engine.geometry.grid import Square, squares_apart

NEAR = 5  # a zombie this near reaches a hero next turn
CONTACT_COST, THREAT_COST = 3.0, 0.4  # in squares of progress, for each zombie beside or near a square
KILL_WORTH, NOISE_COST = 6.0, 0.4  # likewise, for a kill and for each noisy die


def next_action(state: World) -> Action:
    for hero in heroes(state):
        if movement.cannot_act(state, hero) or hero.name in state.rules.moved:
            continue
        if hero.noted(EMPTY) and hero.count(SPARE_AMMO):
            return Action("reload", hero.name, tool=hero.noted(EMPTY)[0])
        if options := [*_best_move(state, hero), *_attacks(state, hero)]:
            return max(options, key=lambda option: option[0])[1]
    return Action("end-turn")


def _best_move(state: World, hero: Figure) -> list[tuple[float, Action]]:
    board, start = board_of(state), square_of(state, hero)
    way_out = board.grid.edge(state.rules.exit_edge)
    remaining = board.steps.costs_to(way_out).clip(max=len(board.grid.squares))
    horde = [square_of(state, zombie) for zombie in zombies(state)]
    horde = [square for square in horde if squares_apart(start, square) <= hero.count(MOVE) + NEAR]

    def cost(square: Square) -> float:
        if square in way_out:
            return -100.0
        gaps = [squares_apart(square, other) for other in horde]
        danger = sum(CONTACT_COST if gap == 1 else THREAT_COST for gap in gaps if gap <= NEAR)
        return float(remaining[board.grid.index(square)]) + danger

    best = min(
        movement.free_ends(state, hero, movement.reach_of(state, hero, movement.movement_left(state, hero))), key=cost
    )
    if best == start:
        return []
    return [(cost(start) - cost(best), Action("move", hero.name, at_mm=board.grid.centre_mm(best)))]


def _attacks(state: World, hero: Figure) -> list[tuple[float, Action]]:
    board, start, standing = board_of(state), square_of(state, hero), occupants(state)
    near = sorted((s for s, f in standing.items() if is_zombie(f)), key=lambda square: squares_apart(start, square))[:3]
    options = []
    for weapon in weapons(state, hero):
        for square in near if not is_empty(hero, weapon) else ():
            if squares_apart(start, square) > max(weapon.range, 1):
                continue
            shot = shots.judge(state, hero, weapon, square, None if weapon.radius else standing[square])
            if shot.faults or any(not is_zombie(figure) for figure in shot.screens):
                continue
            if weapon.radius:
                footprint = blasts.footprint(board, square, weapon.radius)
                caught = [standing[s] for s, shields in footprint.items() if s in standing and not shields]
                kills = Fraction(len(caught), 2) if all(map(is_zombie, caught)) else Fraction(-1)
                action = Action("attack", hero.name, tool=weapon.name, at_mm=board.grid.centre_mm(square))
            else:
                kills = shots.kill_chance(state, shot, standing[square], weapon.dice)
                action = Action("attack", hero.name, standing[square].name, weapon.name)
            if kills > 0:
                options.append((KILL_WORTH * float(kills) - NOISE_COST * weapon.dice * weapon.noisy, action))
    return options
