"""What stands between a hit and a wound: Parry or Dodge, armour, and a cover save if the players have entered one."""

import math
from fractions import Fraction

from engine.core.state import Figure, Option, amend_active
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import Weapon
from engine.games.zeds_and_ragers.rules import skills
from engine.games.zeds_and_ragers.rules.skills import Check
from engine.games.zeds_and_ragers.state import DODGED, GEAR, GUARD, GameContext, GameState, is_zombie, note, weapons

PARRY, DODGE, ASK = "parry", "dodge", "ask"


def guard(state: GameState, figure: Figure, key: str) -> Check:
    weapon = max(weapons(state, figure), key=lambda each: each.parry)
    return skills.combat_skill(state, figure, key).plus((weapon.name, weapon.parry * (key == PARRY)))


def usual_guard(state: GameState, figure: Figure) -> str:
    """The one that its player has set, or else the likelier. A tie goes to Dodge, which also frees it."""
    told = "".join(figure.noted(GUARD))
    if told in (PARRY, DODGE):
        return told
    return max((DODGE, PARRY), key=lambda key: -1 if (chance := guard(state, figure, key).chance) is None else chance)


def wards_off(ctx: GameContext, figure: Figure, attacker: Figure) -> str:
    """What came of it, or nothing if the blow lands."""
    state, key, name = ctx.state, usual_guard(ctx.state, figure), figure.name
    checks = {each: guard(state, figure, each) for each in (PARRY, DODGE)}
    if figure.noted(GUARD) == (ASK,) or (not figure.noted(GUARD) and None in (c.skill for c in checks.values())):
        options = (
            Option("Parry", f"{checks[PARRY].told} Stays engaged"),
            Option("Dodge", f"{checks[DODGE].told} Frees it"),
        )
        key = (PARRY, DODGE)[
            ctx.choose(f"{attacker.name} hits {name}.", options, figure=name, default=int(key == DODGE))
        ]
    skills.ask_skill(ctx, figure, key)
    check = guard(state, figure, key)
    ctx.say(check.told)
    if not skills.passes(ctx, "saves", f"{name}'s {check.name}", check):
        return ""
    if key == PARRY:
        return "parried"
    note(state, name, DODGED, attacker.name)
    if state.rules.active.name == name:
        amend_active(state, has_dodged=True)
    return "dodged"


def saves(state: GameState, figure: Figure, weapon: Weapon, cover: str = "no") -> list[Check]:
    if is_zombie(figure):
        return []
    worn = [Check(item, book.ARMOUR[item].save, "book") for item in figure.noted(GEAR) if item in book.ARMOUR]
    checks = [max(worn, key=lambda each: each.skill or 0).plus((weapon.name, -weapon.pierces))] if worn else []
    if cover != "no" and (save := skills.gap(state, f"{cover}_save")):
        checks.append(Check(f"{cover.capitalize()} cover", int(save), "yours"))
    return [check for check in checks if check.at_most]


def is_saved(ctx: GameContext, figure: Figure, weapon: Weapon, cover: str = "no") -> bool:
    checks = saves(ctx.state, figure, weapon, cover)
    return any(skills.passes(ctx, "saves", f"{figure.name}'s {check.name.lower()}", check) for check in checks)


def unsaved_chance(state: GameState, figure: Figure, weapon: Weapon, cover: str = "no") -> Fraction:
    return Fraction(math.prod(1 - (check.chance or 0) for check in saves(state, figure, weapon, cover)))
