"""Ask the players for the numbers that the rulebook leaves out and that they have not entered."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.events import Event
from engine.core.scenario.custom_profiles import learn
from engine.games.anyaral.data.book import NO_LEADERSHIP, Ability, Profile, Weapon, catalogue
from engine.games.anyaral.messages import Told
from engine.games.anyaral.state import GameContext, GameState


class MissingNumber(NamedTuple):
    section: str
    name: str
    key: str
    question: Event
    high: int
    guess: int  # for the automatic player only


def needed(state: GameState) -> list[MissingNumber]:
    """Return the numbers that the models on the table need, and that nobody has given."""
    known = catalogue(state.homebrew)
    names = sorted({figure.profile for figure in state.figures.values()})
    found = [number for name in names for number in _of_profile(name, known.profiles[name])]
    for weapon in sorted({weapon for name in names for weapon in known.profiles[name].weapons}):
        found += _of_weapon(known.weapons[weapon])
    return found


def ask(ctx: GameContext) -> None:
    for number in needed(ctx.state):
        answer = ctx.enter(number.question, 0, number.high, default=number.guess)
        learn(ctx.state, number.section, number.name, number.key, answer)


def _of_profile(name: str, profile: Profile) -> Iterator[MissingNumber]:
    if profile.cost is None:
        yield MissingNumber("profiles", name, "cost", Told.ASK_COST(profile=name), 999, 20)
    if profile.leadership != NO_LEADERSHIP and profile.command is None:
        yield MissingNumber("profiles", name, "command", Told.ASK_COMMAND(profile=name), 24, 6)
    if profile.leadership != NO_LEADERSHIP and profile.selects is None:
        question = Told.ASK_SELECTS(profile=name, leadership=profile.leadership)
        yield MissingNumber("profiles", name, "selects", question, 24, 3)
    numbered: tuple[tuple[Ability, str, float | None, Event], ...] = (
        ("Charge", "charge", profile.charge, Told.ASK_CHARGE(profile=name)),
        ("Lunge", "lunge", profile.lunge, Told.ASK_DISTANCE(profile=name, ability="Lunge")),
        ("Pounce", "pounce", profile.pounce, Told.ASK_DISTANCE(profile=name, ability="Pounce")),
        ("Sprint", "sprint", profile.sprint, Told.ASK_DISTANCE(profile=name, ability="Sprint")),
        ("Vehicle", "vehicle", profile.vehicle, Told.ASK_CREW(profile=name)),
    )
    for ability, key, value, question in numbered:
        if ability in profile.abilities and value is None:
            yield MissingNumber("profiles", name, key, question, 12, 2)


def _of_weapon(weapon: Weapon) -> Iterator[MissingNumber]:
    if weapon.move is None:
        yield MissingNumber("weapons", weapon.name, "move", Told.ASK_WEAPON_MOVE(weapon=weapon.name), 12, 3)
    if weapon.range is None and not weapon.blast:
        yield MissingNumber("weapons", weapon.name, "range", Told.ASK_WEAPON_RANGE(weapon=weapon.name), 99, 12)
