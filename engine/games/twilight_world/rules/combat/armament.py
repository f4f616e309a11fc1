"""What a figure can attack with, and what protects it."""

from itertools import combinations

from msgspec import structs

from engine.core.state import Figure
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import WEAPONS, Weapon
from engine.games.twilight_world.data.custom import catalogue
from engine.games.twilight_world.messages import Why
from engine.games.twilight_world.state import EMPTY, GEAR, TRAITS, GameState, carries, has, is_aboard, is_zombie


def weapons(state: GameState, figure: Figure) -> list[Weapon]:
    """Return the figure's weapons, empty or not, in each way that they can be used; then a gun as a club, and hands."""
    known = catalogue(state.homebrew).weapons
    carried = [known[name] for name in figure.noted(GEAR) if name in known]
    if is_zombie(figure):
        return [weapon for weapon in carried if weapon.kind == "melee"] or [WEAPONS["Zombie Attacks"]]
    ways = [way for weapon in carried for way in _with_sights(figure, weapon)]
    light = [weapon for weapon in carried if weapon.kind == "gun" and not weapon.heavy and not weapon.silent]
    ways += [_paired(figure, *pair) for pair in combinations(light, 2)]
    if has(figure, "Ambidextrous"):
        blades = [weapon for weapon in carried if weapon.kind == "melee" and not weapon.heavy]
        ways += [_paired(figure, *pair) for pair in combinations(blades, 2) if _strike_alike(*pair)]
    ways += [WEAPONS["Club"]] if any(weapon.club for weapon in carried) else []
    ways.append(WEAPONS["Brawling" if has(figure, "Brawler") else "Bare Hands"])
    return list({weapon.name: weapon for weapon in ways}.values())


def _with_sights(figure: Figure, weapon: Weapon) -> list[Weapon]:
    """Return the weapon alone and with each sight that fits it. A scope and a laser are never used together."""
    ways, aided = [weapon], structs.replace(weapon, to_hit=weapon.to_hit - 1, uses=(weapon.name,))
    if weapon.takes_scope and carries(figure, "Scope"):
        ways.append(structs.replace(aided, name=f"{weapon.name}, scoped", range=2 * weapon.range, one_target=True))
    if weapon.takes_laser and carries(figure, "Laser Sight"):
        ways.append(structs.replace(aided, name=f"{weapon.name}, laser", dice=min(weapon.dice, book.LASER_DICE)))
    return ways


def _strike_alike(one: Weapon, other: Weapon) -> bool:
    return (one.negates_saves, one.fuelled) == (other.negates_saves, other.fuelled)


def _paired(figure: Figure, one: Weapon, other: Weapon) -> Weapon:
    """Combine two light weapons of one kind. Two different ones use the worse numbers (ours)."""
    is_gun = one.kind == "gun"
    return Weapon(
        one.kind,
        dice=one.dice + other.dice,
        to_hit=max(one.to_hit, other.to_hit) + (not has(figure, "Ambidextrous")),
        range=min(one.range, other.range) if is_gun else 0,
        negates_saves=one.negates_saves and other.negates_saves,
        fuelled=one.fuelled and other.fuelled,
        name=f"{one.name} ×2" if one.name == other.name else f"{one.name} + {other.name}",
        uses=(one.name, other.name),
    )


def hands_of(state: GameState, figure: Figure, weapon: Weapon) -> tuple[Weapon, ...]:
    """Return the two weapons with which an Ambidextrous figure attacks separately, or else nothing."""
    if len(weapon.uses) != 2 or weapon.own or not has(figure, "Ambidextrous") or book.POOLED_HANDS in state.switches:
        return ()
    return tuple(catalogue(state.homebrew).weapons[name] for name in weapon.uses)


def is_empty(figure: Figure, weapon: Weapon) -> bool:
    """Return whether the weapon needs reloading. One of two identical guns is empty only when both are."""
    needed = weapon.uses or (weapon.name,)
    carried, empty = figure.noted(GEAR), figure.noted(EMPTY)
    return any(name in empty and carried.count(name) - empty.count(name) < needed.count(name) for name in needed)


def range_of(state: GameState, figure: Figure, weapon: Weapon) -> tuple[int, Why]:
    """Return how far the weapon reaches, and the kind of refusal for a target beyond that."""
    limits = [(weapon.range, Why.OUT_OF_RANGE)]
    if has(figure, "Poor Eyesight"):
        limits.append((book.POOR_EYESIGHT_RANGE, Why.BEYOND_EYESIGHT))
    if book.NIGHT in state.switches and not has(figure, "Night Vision"):
        limits.append((book.NIGHT_RANGE, Why.BEYOND_NIGHT_RANGE))
    return min(limits, key=lambda limit: limit[0])


def save_against(figure: Figure, weapon: Weapon) -> int | None:
    """Return the figure's save against the weapon, if it has one. A figure in a vehicle uses the vehicle's."""
    if weapon.negates_saves:
        return None
    if is_aboard(figure):
        return book.VEHICLE_SAVE
    return min((book.SAVES[p] for p in (*figure.noted(TRAITS), *figure.noted(GEAR)) if p in book.SAVES), default=None)
