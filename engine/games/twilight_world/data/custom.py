"""The book's profiles and weapons, with those that the players have written."""

from msgspec import structs

from engine.core.kit.catalogue import BookCatalogue, ProfilesAndWeapons, pick_each
from engine.core.kit.forms import Input, form
from engine.core.position import Homebrew
from engine.games.twilight_world.data import book
from engine.games.twilight_world.data.book import Profile, Weapon
from storage.errors import InputError
from storage.names import pick

BOOK_WEAPONS = {name: weapon for name, weapon in book.WEAPONS.items() if name not in weapon.also}
FORMS = {
    "profiles": form(
        Profile,
        move=Input("Move", 6, note="Fast Runner makes it 10, and Limited Mobility 4 (ours)"),
        wounds=Input("Wounds", 3, note="Tough as Nails makes it 4, and Small Build 2"),
        gear=Input("Weapons and gear", options=(*BOOK_WEAPONS, *book.GEAR), also_from="weapons", repeats=True),
        traits=Input("Traits", options=book.TRAITS),
        generic="Dies at its last wound",
        zombie="A zombie",
    ),
    "weapons": form(
        Weapon,
        kind=Input("Kind", "gun"),
        dice=Input("Dice", 2),
        to_hit=Input("To Hit", 5),
        range=Input("Range", 10),
        radius="Blast radius",
        heavy=Input("Counts as so many heavy items", high=book.MOST_HEAVY),
        negates_saves="Negates saves",
        silent="Silent",
        used_up="Used up when thrown",
    ),
}
OwnEntries = ProfilesAndWeapons[Profile, Weapon]


class Numbers(ProfilesAndWeapons[Profile, Weapon], frozen=True):
    def weapon_named(self, typed: str) -> Weapon:
        return self.weapons[pick(typed, self.weapons, "weapon")]


class _Catalogue(BookCatalogue[OwnEntries, Numbers]):
    own_type = OwnEntries
    forms = FORMS
    printed = {"profiles": book.PROFILES, "weapons": BOOK_WEAPONS}  # noqa: RUF012

    def join(self, own: OwnEntries, source: str) -> Numbers:
        """Add the players' entries to the book's. One with the same name replaces the book's."""
        weapons = dict(book.WEAPONS)
        for name, weapon in own.weapons.items():
            place, blasts = f'{source}, weapon "{name}"', weapon.kind in ("explosive", "flame")
            if weapon.radius and not blasts:
                raise InputError(f"{place}: only an explosive or a flame has a blast. Set its radius to 0.")
            weapons[name] = structs.replace(weapon, name=name, radius=max(weapon.radius, blasts), own=True)
        profiles = dict(book.PROFILES)
        for name, profile in own.profiles.items():
            place, is_generic = f'{source}, profile "{name}"', profile.generic or profile.zombie
            gear = pick_each(profile.gear, (*weapons, *book.GEAR), "weapon or gear", place)
            _check_load(gear, weapons, place)
            traits = pick_each(profile.traits, book.TRAITS, "trait", place)
            profiles[name] = structs.replace(
                profile,
                move=_set_by(traits, book.MOVE_BY_TRAIT, profile.move),
                wounds=_set_by(traits, book.WOUNDS_BY_TRAIT, profile.wounds),
                gear=gear,
                traits=traits,
                generic=is_generic,
            )
        return Numbers(profiles, weapons)

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return {name: profile.zombie for name, profile in self(homebrew).profiles.items()}

    def profile_named(self, typed: str, homebrew: Homebrew, place: str) -> str:
        profiles = self(homebrew).profiles
        names = {name: key for key, profile in profiles.items() for name in (key, *profile.also)}
        return typed if typed in profiles else names[pick(typed, names, "profile", place)]


def _set_by(traits: tuple[str, ...], by_trait: dict[str, int], written: int) -> int:
    """Return the number that a trait sets. With none, or with two that disagree, the written one stands."""
    numbers = [number for trait, number in by_trait.items() if trait in traits]
    return numbers[0] if len(numbers) == 1 else written


def _check_load(gear: tuple[str, ...], weapons: dict[str, Weapon], place: str) -> None:
    """Raise `InputError` for too many heavy items or holsters. The book sets no limit on light items."""
    heavy = {item: weapons[item].heavy if item in weapons else int(item == "Backpack") for item in gear}
    if sum(heavy[item] for item in gear) > book.MOST_HEAVY:
        names = ", ".join(item for item in gear if heavy[item])
        raise InputError(
            f"{place}: nobody can carry more than two heavy items, and some count twice. Drop one of: {names}."
        )
    if gear.count("Holster") > book.MOST_HOLSTERS:
        raise InputError(f"{place}: nobody can wear more than four holsters.")


catalogue = _Catalogue()
