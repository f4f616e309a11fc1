"""Check what a rules file's types cannot, and spell each name as its owner is spelt."""

from collections.abc import Iterable

from msgspec import structs

from engine.core.terrain import HEIGHTS_MM, STREET_HEIGHTS_MM
from engine.games.own.data.amounts import amount_of
from engine.games.own.data.vocabulary import ENEMY, PLAYERS, Behaviour, Goal, Profile, RulesFile, Spawn, Weapon
from storage.errors import InputError
from storage.names import fold, pick

TERRAIN_KINDS = (*HEIGHTS_MM, *STREET_HEIGHTS_MM)
AT_A_FOE = ("attack", "charge", "cover-and-shoot")


def checked(rules: RulesFile, source: str) -> RulesFile:
    """Return the rules with their names settled, or raise an `InputError` that names the first mistake."""
    for section in ("profiles", "weapons", "states"):
        _check_distinct(getattr(rules, section), f"{source}, {section}")
    if not rules.title.strip():
        raise InputError(f"{source}, title: give the game a name.")
    if rules.unit in ("squares", "hexes") and rules.space not in (rules.unit, "free"):
        raise InputError(
            f'{source}, unit: a game on {rules.space} cannot count in {rules.unit}. Write "{rules.space}".'
        )
    spelling = {PLAYERS: PLAYERS, "player": PLAYERS, ENEMY: ENEMY, "enemies": ENEMY}
    profiles = {
        name: _profile(
            rules, one, spelling.setdefault(fold(one.side) or one.side, one.side), f"{source}, profiles, {name}"
        )
        for name, one in rules.profiles.items()
    }
    rules = structs.replace(rules, profiles=profiles)
    _check_sides(rules, source)
    if rules.turns.enemy_figures is not None:
        amount_of(rules.turns.enemy_figures, f"{source}, turns, enemy_figures")
    first = rules.turns.first and pick(rules.turns.first, sides_of(rules), "side", f"{source}, turns, first")
    return structs.replace(
        rules,
        turns=structs.replace(rules.turns, first=first),
        weapons={name: _weapon(rules, one, f"{source}, weapons, {name}") for name, one in rules.weapons.items()},
        terrain={pick(k, TERRAIN_KINDS, "kind", f"{source}, terrain"): one for k, one in rules.terrain.items()},
        spawns=tuple(_spawn(rules, one, f"{source}, spawns no. {n}") for n, one in enumerate(rules.spawns, 1)),
        goals=tuple(_goal(rules, one, f"{source}, goals no. {n}") for n, one in enumerate(rules.goals, 1)),
    )


def sides_of(rules: RulesFile) -> tuple[str, ...]:
    return tuple(dict.fromkeys(profile.side for profile in rules.profiles.values()))


def automatic_sides(rules: RulesFile) -> tuple[str, ...]:
    """The game plays "enemy", and any other side that has a behaviour."""
    return tuple(dict.fromkeys(one.side for one in rules.profiles.values() if one.side == ENEMY or one.behaviour))


def _check_distinct(names: Iterable[str], place: str) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if not name.strip():
            raise InputError(f"{place}: one has no name. Give it one.")
        if (other := seen.setdefault(fold(name) or name, name)) != name:
            raise InputError(f'{place}: "{other}" and "{name}" are too alike. Rename one.')


def _check_sides(rules: RulesFile, source: str) -> None:
    for name, profile in rules.profiles.items():
        if profile.side == PLAYERS and profile.behaviour:
            raise InputError(
                f"{source}, profiles, {name}: the players decide what their own figures do. "
                'Take out its behaviour, or write side = "enemy".'
            )
    if not set(sides_of(rules)) - set(automatic_sides(rules)):
        raise InputError(f'{source}, profiles: the players have none. Add one with side = "players".')
    if len(sides_of(rules)) < 2:
        raise InputError(f'{source}, profiles: there is nobody to fight. Add one with side = "enemy".')


def _check_face(rules: RulesFile, face: int | None, place: str) -> None:
    if face is not None and face > rules.die and rules.combat == "dice":
        raise InputError(f"{place}: a die of {rules.die} faces never shows {face}. Lower it, or change the die.")


def _weapon(rules: RulesFile, weapon: Weapon, place: str) -> Weapon:
    if sum(map(bool, (weapon.blast, weapon.cone, weapon.line))) > 1:
        raise InputError(f"{place}: give it only one of blast, cone and line.")
    if (weapon.cone or weapon.line) and not weapon.range:
        raise InputError(f"{place}: a cone or line is as long as its range. Give it a range above 0.")
    if weapon.least_range > weapon.range:
        raise InputError(f"{place}: least_range is more than range. Swap them, or lower it.")
    if (amount_of(weapon.scatter, f"{place}, scatter") or weapon.on_target) and not weapon.blast:
        raise InputError(f"{place}: only a blast scatters. Give it a blast, or take out scatter and on_target.")
    _check_face(rules, weapon.hit, f"{place}, hit")
    _check_face(rules, weapon.on_target, f"{place}, on_target")
    return structs.replace(weapon, inflicts=weapon.inflicts and _named(weapon.inflicts, rules.states, "state", place))


def _profile(rules: RulesFile, profile: Profile, side: str, place: str) -> Profile:
    _check_face(rules, profile.save, f"{place}, save")
    weapons = tuple(dict.fromkeys(_named(name, rules.weapons, "weapon", place) for name in profile.weapons))
    for number, line in enumerate(profile.behaviour, 1):
        _check_line(line, bool(weapons) or rules.combat == "players", f"{place}, behaviour no. {number}")
    return structs.replace(profile, side=side, weapons=weapons)


def _check_line(line: Behaviour, is_armed: bool, place: str) -> None:
    if not is_armed and (line.do in AT_A_FOE or line.when == "in-range"):
        raise InputError(f"{place}: this line needs a weapon, and the profile has none. Add one to its weapons.")
    if line.do == "keep-distance" and line.distance is None:
        raise InputError(f"{place}: say how far it keeps away, as in distance = 8.")
    if line.do != "keep-distance" and line.distance is not None:
        raise InputError(f'{place}: distance belongs with do = "keep-distance". For a condition, write within.')
    if line.when == "near" and line.within is None:
        raise InputError(f"{place}: say how near, as in within = 6.")
    if line.when == "hears" and line.do in AT_A_FOE:
        raise InputError(f'{place}: a noise cannot be attacked. Write do = "chase" to go to it.')
    _check_chance(line.chance, place)


def _check_chance(chance: float, place: str) -> None:
    if chance < 1:
        raise InputError(f"{place}: chance is in per cent, from 1 to 100. Did you mean chance = {chance * 100:g}?")


def _spawn(rules: RulesFile, spawn: Spawn, place: str) -> Spawn:
    if bool(spawn.profile) == bool(spawn.table):
        raise InputError(f"{place}: give it either a profile or a table of profiles.")
    if (spawn.when == "near") != (spawn.within is not None):
        raise InputError(f'{place}: when = "near" and within go together. Give both, or neither.')
    if spawn.first and spawn.last and spawn.first > spawn.last:
        raise InputError(f"{place}: its first turn is after its last. Swap them.")
    amount_of(spawn.count, f"{place}, count")
    _check_chance(spawn.chance, place)
    table = tuple(structs.replace(row, profile=_enemy(rules, row.profile, place)) for row in spawn.table)
    return structs.replace(spawn, profile=spawn.profile and _enemy(rules, spawn.profile, place), table=table)


def _enemy(rules: RulesFile, typed: str, place: str) -> str:
    name = _named(typed, rules.profiles, "profile", place)
    if rules.profiles[name].side not in automatic_sides(rules):
        raise InputError(f'{place}: only the enemy spawns, and {name} is a player\'s. Give it side = "enemy".')
    return name


def _goal(rules: RulesFile, goal: Goal, place: str) -> Goal:
    if (goal.kind in ("survive", "hold")) != (goal.turns is not None):
        raise InputError(f'{place}: "survive" and "hold" need turns, as in turns = 8, and no other goal has them.')
    if goal.turns and goal.turns > rules.turns.last:
        raise InputError(f"{place}: the game ends with turn {rules.turns.last}. Raise last, under turns.")
    if goal.profile and goal.kind != "defeat":
        raise InputError(f'{place}: only the goal "defeat" names a profile. Take it out.')
    side = goal.side and pick(goal.side, sides_of(rules), "side", place)
    return structs.replace(
        goal, side=side, profile=goal.profile and _named(goal.profile, rules.profiles, "profile", place)
    )


def _named(typed: str, known: Iterable[str], what: str, place: str) -> str:
    if not (names := list(known)):
        raise InputError(f'{place}: there is no {what} "{typed}". Add a section [{what}s.{typed}].')
    return pick(typed, names, what, place)
