"""Check a player's attack action, and carry it out with its noise and loot."""

from engine.core.action import Action, RefusedError
from engine.core.events import Reason
from engine.core.kit.combat.attacks import find_weapon
from engine.core.kit.ground.placement import spot_of
from engine.core.messages import CoreReason
from engine.core.state import Figure, amend
from engine.games.twilight_world.ai import sieges
from engine.games.twilight_world.ai.spawns import make_noise
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Weapon
from engine.games.twilight_world.messages import Told, Why
from engine.games.twilight_world.rules import searching
from engine.games.twilight_world.rules.activation import activate, cannot_act, finish
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat import attacks
from engine.games.twilight_world.rules.combat.armament import is_empty, weapons
from engine.games.twilight_world.rules.combat.casualties import car_of, provoke
from engine.games.twilight_world.rules.combat.shots import CALLS, judge
from engine.games.twilight_world.rules.vehicles import can_drive
from engine.games.twilight_world.state import GameContext, GameState, SpecialAttack, has, is_aboard, square_of


def has_special_attack(state: GameState, figure: Figure) -> bool:
    """Return whether the figure may make a Special Attack: it has the trait, began out of contact and has moved."""
    return has(figure, "Special Attack") and figure.name in state.rules.moved and figure.name not in state.rules.engaged


def dice_left(state: GameState, figure: Figure, weapon: Weapon) -> int:
    """Return the dice that the weapon may still roll. The two attacks of a Special Attack share one weapon's dice."""
    flurry = state.rules.flurries.get(figure.name)
    if flurry is None:
        return weapon.dice
    return weapon.dice - flurry.dice_used if flurry.weapon == weapon.name and flurry.attacks < 2 else 0


def cannot_attack(state: GameState, figure: Figure, weapon: Weapon, *, hand_to_hand: bool) -> list[Reason]:
    """Return why the figure cannot use this weapon now, whatever the target."""
    reasons = []
    may_follow_a_move = has_special_attack(state, figure) or (hand_to_hand and book.CHARGE in state.switches)
    if spent := cannot_act(state, figure):
        reasons.append(spent)
    elif figure.name in state.rules.moved and not may_follow_a_move:
        reasons.append(Why.HAS_MOVED(figure=figure.name))
    elif not dice_left(state, figure, weapon):
        reasons.append(Why.SPECIAL_ATTACK_SPENT())
    if is_empty(figure, weapon):
        reasons.append(CoreReason.WEAPON_EMPTY(weapon=weapon.name))
    if can_drive(state, figure):
        reasons.append(Why.DRIVING())
    elif is_aboard(figure) and car_of(state, figure.on or "").speed >= book.RAMMING_SPEED:
        reasons.append(Why.VEHICLE_TOO_FAST())
    return reasons


def attack(ctx: GameContext, figure: Figure, action: Action) -> None:
    state = ctx.state
    weapon = find_weapon(weapons(state, figure), action.tool)
    if weapon is None and not action.tool:
        raise RefusedError(CoreReason.NO_SUCH_WEAPON(figure=figure.name))
    if weapon is None:
        raise RefusedError(Why.NO_SUCH_WEAPON(figure=figure.name, weapon=action.tool))
    before = list(state.figures.values())
    if action.call in CALLS:
        ctx.emit(CALLS[action.call])
    source, dice = (_area_attack if weapon.radius else _aimed_attack)(ctx, figure, weapon, action)
    searching.loot_bands(ctx, figure, before)
    if weapon.noisy and dice:
        make_noise(ctx, figure, source, dice)
        sieges.lure(ctx, figure)


def _area_attack(ctx: GameContext, figure: Figure, weapon: Weapon, action: Action) -> tuple[tuple[int, int], int]:
    state = ctx.state
    aim = board_of(state).grid.nearest(spot_of(action))
    shot = judge(state, figure, weapon, aim).overruled(action.call)
    if reasons := [*cannot_attack(state, figure, weapon, hand_to_hand=False), *shot.faults]:
        raise RefusedError(*reasons)
    return attacks.attack_area(ctx, finish(state, figure), aim, shot), weapon.dice


def _aimed_attack(ctx: GameContext, figure: Figure, weapon: Weapon, action: Action) -> tuple[tuple[int, int], int]:
    state, left = ctx.state, dice_left(ctx.state, figure, weapon)
    targets = [state.figure(name) for name in (action.target, *action.others)]
    shares = action.numbers or (left,)  # the dice for each target
    shots = [
        judge(state, figure, weapon, square_of(state, target), target).overruled(action.call) for target in targets
    ]
    reasons = cannot_attack(state, figure, weapon, hand_to_hand=all(shot.hand_to_hand for shot in shots))
    reasons += [fault for shot in shots for fault in shot.faults]
    reasons += [Why.SAME_SIDE(figure=target.name) for target in targets if target.side == figure.side]
    if left and (len(shares) != len(targets) or min(shares) < 1 or sum(shares) > left):
        reasons.append(Why.BAD_DICE_SPLIT(weapon=weapon.name, dice=left))
    if len(targets) > 1 and (weapon.one_target or (weapon.kind == "melee" and not all(s.hand_to_hand for s in shots))):
        reasons.append(Why.ONE_TARGET_ONLY(weapon=weapon.name))
    if reasons:
        raise RefusedError(*reasons)
    special = has_special_attack(state, figure)
    figure = activate(state, figure)
    for target in targets:
        if state.figures[target.name].side == book.NEUTRALS:
            provoke(ctx, target)
    rolled, _ = attacks.strike(ctx, figure, [attacks.Aim(*aim) for aim in zip(targets, shots, shares, strict=True)])
    if special and not any(target.name in state.figures for target in targets):
        made = state.rules.flurries.get(figure.name, SpecialAttack(weapon.name, 0, 0))
        flurry = SpecialAttack(weapon.name, made.dice_used + sum(shares), made.attacks + 1)
        amend(state, flurries={**state.rules.flurries, figure.name: flurry})
        ctx.emit(Told.MAY_MOVE_ON(figure=figure.name))
    elif figure.name in state.figures:
        finish(state, state.figures[figure.name])
    return square_of(state, figure), rolled
