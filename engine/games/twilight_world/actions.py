"""What the heroes' player may do."""

from engine.core.action import Action, RefusedError
from engine.core.game import Game
from engine.core.state import Figure
from engine.core.table_actions import place, spot_of
from engine.games.twilight_world import attacks, book, movement
from engine.games.twilight_world.board import board_of
from engine.games.twilight_world.book import Weapon
from engine.games.twilight_world.sheet import (
    EMPTY,
    SPARE_AMMO,
    Go,
    Rules,
    World,
    amend,
    is_down,
    is_empty,
    is_zombie,
    square_of,
    weapons,
    without_one,
)
from engine.games.twilight_world.shots import judge
from engine.games.twilight_world.spawns import make_noise


def act(game: Game[Rules], play: Go, action: Action) -> None:
    state = play.state
    if action.kind == "end-turn":
        amend(state, to_act=state.rules.to_act[1:])
        return
    figure = state.figure(action.figure)
    if action.kind == "allow" or (action.kind == "move" and is_zombie(figure)):
        figure = place(game, state, figure, spot_of(action))
        play.say(f"{figure.name} stands where the players put it. Players' call.")
        if action.tool == "move" and not is_zombie(figure):
            movement.arrive_by_fiat(play, figure)
    elif is_zombie(figure):
        raise RefusedError("The zombies play themselves.")
    elif action.kind == "move":
        movement.move(play, figure, spot_of(action))
    elif action.kind == "attack":
        _attack(play, figure, action)
    elif action.kind == "reload":
        _reload(play, figure, action.tool)
    else:
        raise RefusedError(f'Twilight World has no action "{action.kind}".')


def cannot_attack(state: World, hero: Figure, weapon: Weapon, *, hand_to_hand: bool) -> list[str]:
    """What stops the hero from using this weapon now, whatever the target."""
    reasons = []
    if spent := movement.cannot_act(state, hero):
        reasons.append(spent)
    elif hero.name in state.rules.moved and not (hand_to_hand and book.CHARGE in state.switches):
        reasons.append(f"{hero.name} has moved: it is one move or one attack a turn (book).")
    if is_empty(hero, weapon):
        reasons.append(f"The {weapon.name} is empty.")
    return reasons


def carried(state: World, figure: Figure, name: str) -> Weapon:
    weapon = next((weapon for weapon in weapons(state, figure) if weapon.name == name), None)
    if weapon is None:
        raise RefusedError(f"{figure.name} has no {name or 'such weapon'}.")
    return weapon


def _attack(play: Go, hero: Figure, action: Action) -> None:
    state, weapon = play.state, carried(play.state, hero, action.tool)
    target = None if weapon.radius else state.figure(action.target)
    aim = square_of(state, target) if target else board_of(state).grid.nearest(spot_of(action))
    dice = action.numbers[0] if action.numbers and target else weapon.dice
    shot = judge(state, hero, weapon, aim, target)
    reasons = [*cannot_attack(state, hero, weapon, hand_to_hand=shot.hand_to_hand), *shot.faults]
    if not 1 <= dice <= weapon.dice:
        reasons.append(f"The {weapon.name} rolls from 1 to {weapon.dice} dice.")
    if target and target.side == hero.side:
        reasons.append(f"{target.name} is on the same side.")
    if reasons:
        raise RefusedError(*reasons)
    movement.finish(state, hero)
    if target:
        source, dice = square_of(state, hero), attacks.strike(play, hero, target, shot, dice)[0].dice
    else:
        source = attacks.bomb(play, hero, aim, shot)
    if weapon.noisy:
        make_noise(play, hero, source, dice)


def _reload(play: Go, hero: Figure, name: str) -> None:
    """It is free."""
    if name not in hero.noted(EMPTY):
        raise RefusedError(f"{hero.name} has no empty {name or 'weapon'}.")
    if is_down(hero) or not hero.count(SPARE_AMMO):
        raise RefusedError(f"{hero.name} {'is unconscious' if is_down(hero) else 'has no Spare Ammo'}.")
    play.state.put(without_one(hero, EMPTY, name).adding(SPARE_AMMO, -1))
    play.say(f"{hero.name} reloads the {name}.")
