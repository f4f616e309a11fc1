"""Custom profiles, weapons and numbers: their forms, and the catalogue that merges them with the sheet's."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, structs

from engine.core.game import FormField
from engine.core.kit.catalogue import BookCatalogue, ProfilesAndWeapons, pick_each
from engine.core.kit.forms import Input, form
from engine.core.position import Homebrew
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import CoverClass, Inches, Points, Profile, Small, Weapon, key_of
from storage.errors import InputError
from storage.names import fold, pick
from storage.shapes import Name, Record

Cost = Annotated[int, Meta(ge=0, le=book.MOST_POINTS)] | None
Turns = Annotated[int, Meta(ge=1, le=99)] | None
GapKey = Literal[
    "grenade_range", "kill_zone", "danger_zone", "scatter", "soft_save", "medium_save", "hard_save", "first_aid_ap",
    "first_aid_turns", "refuel_ap", "ride", "door_ap", "search_ap", "storey_mm", "budget",
]  # fmt: skip
MissionKey = Literal["turns", "points_to_win", "zeds_a_turn", "rager_every"]


class Gaps(Record, frozen=True):
    """Game-wide numbers that the sheet leaves out. None means unknown."""

    grenade_range: Inches | None = None
    kill_zone: Inches | None = None
    danger_zone: Inches | None = None
    scatter: Annotated[float, Meta(ge=0, le=400)] | None = None
    soft_save: Small | None = None
    medium_save: Small | None = None
    hard_save: Small | None = None
    first_aid_ap: Cost = None
    first_aid_turns: Turns = None
    refuel_ap: Cost = None
    ride: Inches | None = None
    door_ap: Cost = None
    search_ap: Cost = None
    storey_mm: Annotated[float, Meta(ge=10, le=400)] | None = None
    budget: Points = None


class Mission(Record, frozen=True):
    turns: Turns = None
    points_to_win: Points = None
    zeds_a_turn: Small | None = None
    rager_every: Small | None = None


class Cover(Record, frozen=True):
    cover: CoverClass | None = None


class OwnEntries(ProfilesAndWeapons[Profile, Weapon], frozen=True):
    ranges: dict[Literal["all"], dict[Name, Inches]] = {}  # noqa: RUF012 - msgspec makes a new one each time
    gaps: dict[Literal["all"], Gaps] = {}  # noqa: RUF012
    mission: dict[Literal["all"], Mission] = {}  # noqa: RUF012
    terrain: dict[Name, Cover] = {}  # noqa: RUF012


class Numbers(NamedTuple):
    profiles: dict[str, Profile]
    ours: frozenset[str]  # the profiles whose numbers we made up
    weapons: dict[str, Weapon]
    aliases: dict[str, str]  # every name of a weapon or armour, with its usual one
    gaps: Gaps
    mission: Mission
    covers: dict[str, CoverClass]  # by the folded name of a piece


OUR_GAPS = Gaps(door_ap=1, search_ap=1, storey_mm=50)
OUR_MISSION = Mission(turns=6, points_to_win=250, zeds_a_turn=2, rager_every=3)
_RANGELESS = {key_of(name): name for name, each in book.WEAPONS.items() if each.is_missile and not each.range}
_ASKED, _SCENARIOS = "Blank: you are asked when it is needed", "Blank: the scenario's, which is ours"
_UNLIMITED = "Blank: as far as it sees"

FORMS = {
    "profiles": form(
        Profile,
        level=Input("Experience", "Average Joe", options=tuple(book.MORALE)),
        gear=Input("Gear", options=(*book.WEAPONS, *book.ARMOUR), also_from="weapons", repeats=True),
        cost="Points, without gear",
        **{str(key): label for key, label in book.SKILLS.items()},
    ),
    "weapons": form(
        Weapon,
        kind="Kind",
        dice="Damage dice",
        sides="Their sides",
        bonus="Added to the damage",
        range=Input("Range", note=_UNLIMITED),
        width="Width of its template",
        noise="Noise",
        mishap="On a 20",
        parry="Added to Parry",
        points="Points",
    ),
    "mission": form(
        Mission,
        turns=Input("Turns", note=_SCENARIOS),
        points_to_win=Input("Points to win", note=_SCENARIOS),
        zeds_a_turn=Input("New Zeds each turn", note=_SCENARIOS),
        rager_every=Input("Turns between new Ragers, or 0 for none", note=_SCENARIOS),
    ),
    "ranges": tuple(FormField(key, name, "decimal", None, 1, 400, note=_UNLIMITED) for key, name in _RANGELESS.items()),
    "gaps": form(
        Gaps,
        grenade_range=Input("A grenade's range, in inches", high=60, note=_ASKED),
        kill_zone=Input("The radius of a grenade's kill zone, in inches", high=12, note=_ASKED),
        danger_zone=Input("The radius of its danger zone, in inches", high=24, note=_ASKED),
        scatter=Input("How far a missed throw scatters, in inches", high=12, note=_ASKED),
        soft_save=Input("Cover save on a d20, soft cover", note="Blank: not rolled"),
        medium_save=Input("Cover save on a d20, medium cover", note="Blank: not rolled"),
        hard_save=Input("Cover save on a d20, hard cover", note="Blank: not rolled"),
        first_aid_ap=Input("The AP that First Aid takes", note=_ASKED),
        first_aid_turns=Input("The turns that First Aid gains", high=10, note=_ASKED),
        refuel_ap=Input("The AP that refuelling takes", note=_ASKED),
        ride=Input("Inches for 1 AP, riding or driving", high=60, note=_ASKED),
        door_ap=Input("A Survivor's AP for a door", note=f"Blank: {OUR_GAPS.door_ap}, ours"),
        search_ap=Input("AP for a search", note=f"Blank: {OUR_GAPS.search_ap}, ours"),
        storey_mm=Input("A storey, in mm", note=f"Blank: {OUR_GAPS.storey_mm}, ours"),
        budget=Input("Points for each force", note="Blank: not checked"),
    ),
}
GAP_FIELDS = {field.key: field for field in FORMS["gaps"]}
SINGLE_FORMS = {"mission": "Game length and spawns", "ranges": "Weapon ranges", "gaps": "Grenades and other numbers"}


class _Catalogue(BookCatalogue[OwnEntries, Numbers]):
    own_type = OwnEntries
    forms = FORMS
    single_forms = SINGLE_FORMS
    printed = {"weapons": book.WEAPONS}  # noqa: RUF012

    def join(self, own: OwnEntries, source: str) -> Numbers:
        weapons = {name: _weapon(name, each) for name, each in (book.WEAPONS | own.weapons).items()}
        for key, inches in own.ranges.get("all", {}).items():
            name = _RANGELESS[pick(key, _RANGELESS, "weapon that lacks a range", f"{source}, homebrew, ranges")]
            weapons[name] = structs.replace(weapons[name], range=inches)
        aliases = {alias: name for name, each in weapons.items() for alias in each.also}
        aliases |= {name: name for name in (*weapons, *book.ARMOUR)}
        profiles = {level: Profile(level) for level in book.MORALE} | book.STARTERS
        for name, profile in own.profiles.items():
            place, level = f'{source}, profile "{name}"', next((k for k in book.MORALE if fold(k) == fold(name)), "")
            if fold(name) in map(fold, book.UNDEAD):
                raise InputError(f"{place}: that is a zombie's name. Give this Survivor another.")
            if not (level or profile.level):
                raise InputError(f"{place}: give it a level, which is one of {', '.join(book.MORALE)}.")
            gear = tuple(aliases[item] for item in pick_each(profile.gear, aliases, "weapon or armour", place))
            known = level or pick(profile.level, book.MORALE, "experience level", place)
            profiles[level or name] = structs.replace(profile, level=known, gear=gear)
        covers = {fold(name): each.cover for name, each in own.terrain.items() if each.cover}
        gaps, mission = own.gaps.get("all", Gaps()), own.mission.get("all", Mission())
        ours = frozenset(book.STARTERS.keys() - own.profiles)
        return Numbers(profiles, ours, weapons, aliases, gaps, mission, covers)

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return dict.fromkeys(self(homebrew).profiles, False) | dict.fromkeys(book.UNDEAD, True)

    def own_profiles(self, homebrew: Homebrew) -> set[str]:
        return set(self(homebrew).ours)

    def profile_note(self, homebrew: Homebrew, profile: str) -> str:
        if profile in book.UNDEAD:
            return ""
        card = self(homebrew).profiles[profile]
        parts = card.gear if card.level == profile else (card.level, *card.gear)
        return ", ".join(parts) or "no gear"


def _weapon(name: str, given: Weapon) -> Weapon:
    """Name a weapon, and fill in from the book what the form does not ask for, such as a shotgun's spread."""
    printed = book.WEAPONS.get(name, given)
    return structs.replace(
        given,
        name=name,
        spreads_to=given.spreads_to or printed.spreads_to,
        shares=given.shares or printed.shares,
        pierces=given.pierces or printed.pierces,
        fright=given.fright or printed.fright,
        spot=given.spot or printed.spot,
        also=given.also or printed.also,
    )


catalogue = _Catalogue()
