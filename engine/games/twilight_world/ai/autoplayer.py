"""The automatic player. It fights what is near, and otherwise pursues the goal."""

from fractions import Fraction

from engine.core.action import Action
from engine.core.state import Figure
from engine.games.twilight_world.data.book import HEROES, NEUTRALS
from engine.games.twilight_world.rules import goals, movement
from engine.games.twilight_world.rules.actions import offers
from engine.games.twilight_world.rules.activation import is_fresh
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat import blasts, shots
from engine.games.twilight_world.rules.combat.armament import range_of, weapons
from engine.games.twilight_world.rules.combat.fighting import cannot_attack
from engine.games.twilight_world.state import (
    ARRIVING,
    Act,
    GameState,
    enemies,
    is_aboard,
    is_down,
    is_flagged,
    is_zombie,
    move_of,
    occupants,
    side,
    square_of,
    wounds_to_kill,
)
from engine.geometry.square.grid import Square, squares_apart

NEAR = 5  # a zombie this near reaches a hero next turn
CONTACT_COST, THREAT_COST = 3.0, 0.4  # in squares of progress, for each zombie beside or near a square
KILL_WORTH, NOISE_COST = 6.0, 0.4  # likewise, for a kill and for each noisy die
SHELTER_WORTH = 5.0  # each square from the building that must be held
ALWAYS = (Act.RELOAD, Act.SEARCH, Act.PATCH_UP, Act.GET_OUT)

Option = tuple[float, Action]


def next_action(state: GameState) -> Action:
    for figure in side(state, state.rules.to_act[0]):
        offered = offers(state, figure)
        for offer in offered:
            if offer.action.kind in ALWAYS or _takes_from_unconscious(state, offer.action):
                return offer.action
        if not is_fresh(state, figure):
            continue
        options = [*_best_move(state, figure), *_attacks(state, figure)]
        options += [(worth, offer.action) for offer in offered if (worth := _worth(state, figure, offer.action))]
        if options := [
            option
            for option in options
            if option[0] > 0 or (option[1].kind == Act.ATTACK and _is_in_contact(state, figure))
        ]:
            return max(options, key=lambda option: option[0])[1]
    return Action(Act.END_TURN)


def _takes_from_unconscious(state: GameState, action: Action) -> bool:
    return action.kind == Act.HAND_OVER and is_down(state.figures[action.target])


def _is_in_contact(state: GameState, figure: Figure) -> bool:
    return any(shots.can_touch(state, enemy, figure) for enemy in enemies(state, figure))


def _worth(state: GameState, figure: Figure, action: Action) -> float:
    """Score an action other than a move or an attack.

    The player secures the building to hold once everyone is in, and breaks a barrier that it has walked up to.
    """
    board, goal = board_of(state), state.rules.goal
    if action.kind == Act.SECURE and goal.goal == "hold" and action.target == goal.building:
        standing = (friend for friend in side(state, figure.side) if not is_down(friend))
        all_inside = all(board.building_at(square_of(state, friend)) == goal.building for friend in standing)
        return 4.0 if all_inside else 0.0
    return 0.1 if action.kind == Act.BREAK and not state.rules.secured else 0.0


def _destinations(state: GameState, figure: Figure) -> list[Square]:
    board, rules = board_of(state), state.rules
    if rules.goal.goal == "fight" or figure.side != HEROES:
        rivals = [f for f in enemies(state, figure) if not is_zombie(f) and not is_down(f) and f.side != NEUTRALS]
        return [square for rival in rivals for square in board.steps.neighbours(square_of(state, rival))]
    if rules.goal.goal == "hold":
        return sorted(board.buildings.get(rules.goal.building, [square_of(state, figure)]))
    if not goals.tasks_left(state):
        return goals.way_out(state)
    wanted = [item.square for item in rules.items if item.name in goals.objectives(state)]
    unsearched = [
        name for name in board.buildings if name not in rules.searched and len(rules.searched) < rules.goal.searches
    ]
    return wanted + [square for name in unsearched for square in sorted(board.buildings[name])]


def _best_move(state: GameState, figure: Figure) -> list[Option]:
    board, start, destinations = board_of(state), square_of(state, figure), _destinations(state, figure)
    if is_aboard(figure) or is_flagged(figure, ARRIVING):
        return []
    remaining = board.steps.costs_to(destinations)
    if remaining[board.grid.index(start)] == float("inf"):
        remaining = board.leaps.costs_to(destinations or [start])
    horde = [square_of(state, enemy) for enemy in enemies(state, figure) if is_zombie(enemy)]
    horde = [square for square in horde if squares_apart(start, square) <= move_of(figure) + NEAR]
    wins = set(destinations) if state.rules.goal.goal == "escape" and figure.side == HEROES else set()

    urgency = SHELTER_WORTH if state.rules.goal.goal == "hold" else 1.0

    def cost(square: Square) -> float:
        near = [(squares_apart(square, other), other) for other in horde if squares_apart(square, other) <= NEAR]
        walled = [board.building_at(square) != board.building_at(other) for _, other in near]
        danger = sum(
            CONTACT_COST if gap == 1 else THREAT_COST for (gap, _), safe in zip(near, walled, strict=True) if not safe
        )
        return (
            urgency * min(float(remaining[board.grid.index(square)]), 999)
            + danger
            - (10 if square in wins and square != start else 0)
        )

    best = min(movement.Routes(state, figure, movement.movement_left(state, figure)).ends, key=cost)
    return (
        []
        if best == start
        else [(cost(start) - cost(best), Action(Act.MOVE, figure.name, at_mm=board.grid.centre_mm(best)))]
    )


def _attacks(state: GameState, figure: Figure) -> list[Option]:
    start = square_of(state, figure)
    foes = [
        enemy
        for enemy in enemies(state, figure)
        if enemy.side != NEUTRALS and (is_zombie(figure) or not is_down(enemy))
    ]
    near = sorted(foes, key=lambda enemy: squares_apart(start, square_of(state, enemy)))[:3]
    options = []
    for weapon in weapons(state, figure):
        reach = max(range_of(state, figure, weapon)[0], 1) + (3 if is_zombie(figure) else 0)
        aims = [(square, foe) for foe in near if squares_apart(start, square := square_of(state, foe)) <= reach]
        if aims and not cannot_attack(state, figure, weapon, hand_to_hand=False):
            judged = shots.judge_all(
                state, figure, weapon, [(square, None if weapon.radius else foe) for square, foe in aims]
            )
            usable = zip(aims, judged, strict=True)
            options += [
                _rate(state, *aim, shot) for aim, shot in usable if not (shot.faults or shot.friends_in_the_way)
            ]
    return [option for option in options if option[0] > -KILL_WORTH / 2]


def _rate(state: GameState, square: Square, foe: Figure, shot: shots.Shot) -> Option:
    figure, weapon, board, standing = shot.attacker, shot.weapon, board_of(state), occupants(state)
    if weapon.radius:
        caught = [
            standing[s]
            for s, shields in blasts.footprint(board, square, weapon.radius).items()
            if s in standing and not shields
        ]
        kills = Fraction(len(caught), 2) if all(other.side != figure.side for other in caught) else Fraction(-1)
        action = Action(Act.ATTACK, figure.name, tool=weapon.name, at_mm=board.grid.centre_mm(square))
    else:
        kills = shots.wound_chance(state, shot, weapon.dice, 1)
        kills *= 2 if wounds_to_kill(state, foe) > 1 and not is_zombie(foe) else 1
        action = shot.action()
    noise = NOISE_COST * weapon.dice if weapon.noisy else 0
    return KILL_WORTH * float(kills) - noise, action
