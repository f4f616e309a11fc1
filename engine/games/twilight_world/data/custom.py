"""The book's profiles and weapons, with those that the players have written."""

from dataclasses import dataclass

from msgspec import structs

from engine.core.game import FormField
from engine.core.position import Homebrew
from engine.core.scenario.custom_profiles import CustomProfiles, entries
from engine.games.twilight_world.data.book import (
    GEAR,
    MOST_HEAVY,
    MOST_HOLSTERS,
    PROFILES,
    TRAITS,
    WEAPONS,
    Profile,
    Weapon,
)
from storage.errors import InputError
from storage.names import pick
from storage.shapes import Name, Record

BOOK_WEAPONS = tuple(name for name, weapon in WEAPONS.items() if name not in weapon.also)
FORMS = {
    "profiles": (
        FormField("move", "Move", "number", 6, 0, 30),
        FormField("wounds", "Wounds", "number", 3, 1, 20),
        FormField(
            "gear", "Weapons and gear", "several", (), options=(*BOOK_WEAPONS, *GEAR), also_from="weapons", repeats=True
        ),
        FormField("traits", "Traits", "several", (), options=TRAITS),
        FormField("generic", "Dies at its last wound", "flag", False),
        FormField("zombie", "A zombie", "flag", False),
    ),
    "weapons": (
        FormField("kind", "Kind", "choice", "gun", options=("gun", "melee", "explosive", "flame")),
        FormField("dice", "Dice", "number", 2, 1, 6),
        FormField("to_hit", "To Hit", "number", 5, 2, 6),
        FormField("range", "Range", "number", 10),
        FormField("radius", "Blast radius", "number", 0, 0, 5),
        FormField("heavy", "Counts as so many heavy items", "number", 0, 0, 2),
        FormField("negates_saves", "Negates saves", "flag", False),
        FormField("silent", "Silent", "flag", False),
        FormField("used_up", "Used up when thrown", "flag", False),
    ),
}


class OwnNumbers(Record, frozen=True):
    profiles: dict[Name, Profile] = {}  # noqa: RUF012 - msgspec makes a new one each time
    weapons: dict[Name, Weapon] = {}  # noqa: RUF012


@dataclass(frozen=True)
class Catalogue:
    profiles: dict[str, Profile]
    weapons: dict[str, Weapon]

    def weapon_named(self, typed: str) -> Weapon:
        return self.weapons[pick(typed, self.weapons, "weapon")]

    def profile_named(self, typed: str, place: str) -> str:
        names = {name: key for key, profile in self.profiles.items() for name in (key, *profile.also)}
        return typed if typed in self.profiles else names[pick(typed, names, "profile", place)]


def _merge_with_book(own: OwnNumbers, source: str) -> Catalogue:
    """Merge the players' entries with the book's. An entry with one of the book's names replaces the book's."""
    weapons = dict(WEAPONS)
    for name, weapon in own.weapons.items():
        blasts = weapon.kind in ("explosive", "flame")
        if weapon.radius and not blasts:
            raise InputError(
                f'{source}, weapon "{name}": only an explosive or a flame has a blast. Set its radius to 0.'
            )
        weapons[name] = structs.replace(weapon, name=name, radius=max(weapon.radius, blasts), own=True)
    profiles = dict(PROFILES)
    for name, profile in own.profiles.items():
        place = f'{source}, profile "{name}"'
        gear = tuple(pick(item, (*weapons, *GEAR), "weapon or gear", place) for item in profile.gear)
        _check_load(gear, weapons, place)
        traits = tuple(pick(trait, TRAITS, "trait", place) for trait in profile.traits)
        profiles[name] = structs.replace(profile, gear=gear, traits=traits, generic=profile.generic or profile.zombie)
    return Catalogue(profiles, weapons)


def _check_load(gear: tuple[str, ...], weapons: dict[str, Weapon], place: str) -> None:
    """Raise `InputError` for too many heavy items or holsters. The book sets no limit on light items."""
    heavy = {item: weapons[item].heavy if item in weapons else int(item == "Backpack") for item in gear}
    if sum(heavy[item] for item in gear) > MOST_HEAVY:
        names = ", ".join(item for item in gear if heavy[item])
        raise InputError(
            f"{place}: nobody can carry more than two heavy items, and some count twice. Drop one of: {names}."
        )
    if gear.count("Holster") > MOST_HOLSTERS:
        raise InputError(f"{place}: nobody can wear more than four holsters.")


def book_entries() -> Homebrew:
    return entries(FORMS, profiles=PROFILES, weapons={name: WEAPONS[name] for name in BOOK_WEAPONS})


catalogue = CustomProfiles(OwnNumbers, _merge_with_book)
