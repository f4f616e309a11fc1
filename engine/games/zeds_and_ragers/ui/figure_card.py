"""A picked figure's card: where it can go, whom it can hit, and what else is open to it."""

from fractions import Fraction

from msgspec import structs

from engine.core.action import Question
from engine.core.kit.free_ground import apart_mm, around
from engine.core.kit.movement import range_ring
from engine.core.state import Figure
from engine.core.view import Button, Focus, Menu, Shape, Tool
from engine.core.words import counted, inches, listed
from engine.games.zeds_and_ragers import state as game_state
from engine.games.zeds_and_ragers.ai import intents, pursuit
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.rules import activation, board, morale, movement, other_actions, overrides, skills
from engine.games.zeds_and_ragers.rules.combat import grabs, shots
from engine.games.zeds_and_ragers.rules.other_actions import Chore
from engine.games.zeds_and_ragers.state import (
    ACTED,
    COUNTDOWN,
    GEAR,
    USELESS,
    GameState,
    has,
    is_zombie,
    level_of,
    survivors,
    weapons,
)
from engine.games.zeds_and_ragers.ui import targets
from engine.geometry.plane import INCH_MM, rings

NEAREST_WEIGHED = 3
ON_THE_CARD = ("spot", "parry", "dodge")


def focus_on(state: GameState, question: Question) -> Focus:
    figure = state.figure(question.figure)
    if is_zombie(figure):
        return _zombie(state, figure)
    arms = weapons(state, figure)
    weapon = next((each for each in arms if each.name == question.tool), None) or best_weapon(state, figure)
    reach = shots.range_of(state, weapon)
    ring = (range_ring(figure, reach * INCH_MM, f"{weapon.name} range"),) if reach else ()
    tools = tuple(Tool(w.name, _detail(state, figure, w), w.kind == "grenade", w == weapon) for w in arms)
    if weapon.kind == "grenade":
        throw = targets.throw_preview(state, figure, weapon, question.at_mm)
        return structs.replace(throw, title=figure.name, tools=tools, shapes=ring + throw.shapes)
    open_to_it = [] if state.orders or state.pending else other_actions.chores(state, figure)
    rare = tuple(_button(state, chore) for chore in open_to_it if chore.is_rare)
    areas = movement.reach(state, figure)
    return Focus(
        figure.name,
        (*_doing(state, figure), _card(state, figure)),
        tools,
        (*areas, *(_grab_zones(state, figure) if areas else ()), *ring),
        targets.targets(state, figure, weapon),
        tuple(_button(state, chore) for chore in open_to_it if not chore.is_rare),
        menus=(*[Menu("More actions", rare)] * bool(rare), *overrides.figure_menus(state, figure)),
    )


def best_weapon(state: GameState, figure: Figure, foe: Figure | None = None) -> Weapon:
    """The likeliest to kill `foe`, or one of the nearest. With no target, one that shoots."""
    near = [foe] if foe else sorted(game_state.foes(state, figure), key=lambda each: apart_mm(figure, each))

    def merit(weapon: Weapon) -> tuple[Fraction, bool]:
        odds = (targets.merit(state, shots.judge(state, figure, each, weapon)) for each in near[:NEAREST_WEIGHED])
        return max(odds, default=Fraction()), weapon.is_missile

    arms = weapons(state, figure)
    return max((w for w in arms if w.kind != "grenade" and w.name not in figure.noted(USELESS)), key=merit)


def _grab_zones(state: GameState, figure: Figure) -> list[Shape]:
    far_mm = movement.allowance_mm(state, figure, book.MOST_POINTS) + grabs.GRAB_MM
    near = (zombie for zombie in grabs.lurkers(state, figure) if apart_mm(figure, zombie) <= far_mm)
    zones = (around(zombie, grabs.GRAB_MM).simplify(0.3) for zombie in sorted(near, key=lambda z: apart_mm(figure, z)))
    return [Shape("shade", rings(zone), label="" if number else "Grab") for number, zone in enumerate(zones)]


def _button(state: GameState, chore: Chore) -> Button:
    cost = other_actions.price_told(state, chore)
    return Button(chore.label, chore.action, f"{cost} · {chore.detail}" if chore.detail else cost)


def _zombie(state: GameState, zombie: Figure) -> Focus:
    """With those who may attack it, so that two taps settle an attack."""
    card, urge, rated = book.UNDEAD[zombie.profile], next(intents.urges(state, zombie), None), []
    for hero in survivors(state):
        if activation.points_left(state, hero):
            shot = shots.judge(state, hero, zombie, best_weapon(state, hero, zombie))
            if not (shot.faults or targets.hindrance(state, hero, shot.weapon)):
                rated.append((-targets.merit(state, shot), hero.name, targets.buttons(state, shot, hero.name)))
    path = []
    if urge and urge.kind != "attack":
        route = pursuit.way_to(state, zombie, urge.goal, card.most_points).route
        path.append(Shape("path", line_mm=route.upto(card.most_points * pursuit.stride_mm(zombie)).points_mm))
    grab = "only grabs" if has(zombie, ACTED) else "grabs and attacks"
    facts = f'{zombie.profile} · {card.move}" an AP, up to {card.most_points} AP · {card.worth} points'
    return Focus(
        zombie.name,
        (urge.why if urge else "It sees and hears nobody, so it waits (our ruling).", f'{facts} · {grab} within 2"'),
        shapes=tuple(path),
        buttons=tuple(each for *_, found in sorted(rated) for each in found[: None if len(rated) == 1 else 1]),
        menus=overrides.figure_menus(state, zombie),
    )


def _doing(state: GameState, figure: Figure) -> list[str]:
    if state.stage != "play":
        return []
    left, foes = activation.points_left(state, figure), board.engaged(state, figure)
    lines = [activation.not_its_go(state, figure) or f"It can spend {left} AP.{activation.held_back(state, figure)}"]
    lines += [f"In melee with {listed(foe.name for foe in foes)}."] if foes else []
    lines += [f"It may move {inches(far_mm)} for free."] if (far_mm := movement.free_mm(figure)) else []
    lines += [f"Turns into a Rager in {counted(n, 'turn')}."] if (n := figure.count(COUNTDOWN)) else []
    lines += [f"Tests next turn. {morale.check(state, figure).told}"] if morale.owes_a_test(figure) else []
    return lines


def _card(state: GameState, figure: Figure) -> str:
    known = [skills.skill(state, figure, key) for key in ON_THE_CARD]
    parts = [f"{check.name} {'?' if check.skill is None else check.skill}" for check in known]
    parts[-1] += " (ours)" * any(check.source == "ours" for check in known)
    worn = [item for item in figure.noted(GEAR) if item in book.ARMOUR]
    return " · ".join((level_of(state, figure), *worn, *parts))


def _detail(state: GameState, figure: Figure, weapon: Weapon) -> str:
    if weapon.name in figure.noted(USELESS):
        return {"empty": "empty", "string": "no string"}.get(weapon.mishap, "no fuel")
    reach = shots.range_of(state, weapon)
    parts = shots.damage_of(weapon, weapon.dice), f'{reach:g}"' if reach else "", weapon.noise.replace("none", "")
    return " · ".join(filter(None, parts))
