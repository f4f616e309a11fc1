"""Defend against a hit: Parry or Dodge, armour, and a cover save if the players have entered one."""

import math
from fractions import Fraction
from typing import Literal

from engine.core.state import Figure, Option, amend_active
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import CoverClass, Weapon
from engine.games.zeds_and_ragers.data.custom import GapKey
from engine.games.zeds_and_ragers.messages import Label, Term, Told
from engine.games.zeds_and_ragers.rules import skills
from engine.games.zeds_and_ragers.rules.skills import Check
from engine.games.zeds_and_ragers.state import DODGED, GEAR, GUARD, GameContext, GameState, add_note, is_zombie, weapons

Guard = Literal["parry", "dodge"]
PARRY: Guard = "parry"
DODGE: Guard = "dodge"
ASK = "ask"  # in place of a guard: the player picks one at each hit
COVER_SAVES: dict[CoverClass, GapKey] = {"soft": "soft_save", "medium": "medium_save", "hard": "hard_save"}


def guard(state: GameState, figure: Figure, key: Guard) -> Check:
    weapon = max(weapons(state, figure), key=lambda each: each.parry)
    bonus = weapon.parry if key == PARRY else 0
    return skills.combat_skill(state, figure, key).plus((Term.NAMED(name=weapon.name), bonus))


def usual_guard(state: GameState, figure: Figure) -> Guard:
    """Return the guard that the player has set, or else the likelier. Dodge wins a tie, as it ends the melee."""
    for key in (PARRY, DODGE):
        if figure.noted(GUARD) == (key,):
            return key
    return max((DODGE, PARRY), key=lambda key: -1 if (chance := guard(state, figure, key).chance) is None else chance)


def wards_off(ctx: GameContext, figure: Figure, attacker: Figure) -> Guard | None:
    """Roll to Parry or Dodge a hit. Return the guard that stopped it, or None if it lands."""
    state, key, name = ctx.state, usual_guard(ctx.state, figure), figure.name
    checks = {each: guard(state, figure, each) for each in (PARRY, DODGE)}
    if figure.noted(GUARD) == (ASK,) or (not figure.noted(GUARD) and None in (c.skill for c in checks.values())):
        options = (
            Option.of(Label.PARRY(), Label.PARRY_DETAIL(check=checks[PARRY].told)),
            Option.of(Label.DODGE(), Label.DODGE_DETAIL(check=checks[DODGE].told)),
        )
        question = Told.ASK_GUARD(attacker=attacker.name, figure=name)
        key = (PARRY, DODGE)[ctx.choose(question, options, figure=name, default=int(key == DODGE))]
    skills.ask_skill(ctx, figure, key)
    check = guard(state, figure, key)
    ctx.emit(check.told)
    if not skills.passes(ctx, "saves", Told.SKILL_ROLL(figure=name, skill=check.name), check, name):
        return None
    if key == PARRY:
        return PARRY
    add_note(state, name, DODGED, attacker.name)
    if state.rules.active.name == name:
        amend_active(state, has_dodged=True)
    return DODGE


def saves(state: GameState, figure: Figure, weapon: Weapon, cover: CoverClass = "no") -> list[Check]:
    if is_zombie(figure):
        return []
    worn = [Check(item, book.ARMOUR[item].save, "book") for item in figure.noted(GEAR) if item in book.ARMOUR]
    checks = (
        [max(worn, key=lambda each: each.skill or 0).plus((Term.NAMED(name=weapon.name), -weapon.pierces))]
        if worn
        else []
    )
    if cover != "no" and (save := skills.gap(state, COVER_SAVES[cover])):
        checks.append(Check(Term.COVER_SAVE(cover=cover), int(save), "yours"))
    return [check for check in checks if check.at_most]


def is_saved(ctx: GameContext, figure: Figure, weapon: Weapon, cover: CoverClass = "no") -> bool:
    checks = saves(ctx.state, figure, weapon, cover)
    return any(
        skills.passes(ctx, "saves", Told.SAVE_ROLL(figure=figure.name, save=check.name), check, figure.name)
        for check in checks
    )


def unsaved_chance(state: GameState, figure: Figure, weapon: Weapon, cover: CoverClass = "no") -> Fraction:
    return Fraction(math.prod(1 - (check.chance or 0) for check in saves(state, figure, weapon, cover)))
