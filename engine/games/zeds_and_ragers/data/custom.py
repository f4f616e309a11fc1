"""Custom profiles, weapons and numbers: their forms, and the catalogue that merges them with the sheet's."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, structs

from engine.core.game import FormField
from engine.core.position import Homebrew
from engine.core.scenario.custom_profiles import CustomProfiles, entries
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import CoverClass, Inches, Points, Profile, Small, Weapon, key_of
from storage.errors import InputError
from storage.names import fold, pick
from storage.shapes import Name, Record

Cost = Annotated[int, Meta(ge=0, le=book.MOST_POINTS)] | None
Turns = Annotated[int, Meta(ge=1, le=99)] | None
GapKey = Literal[
    "grenade_range",
    "kill_zone",
    "danger_zone",
    "scatter",
    "soft_save",
    "medium_save",
    "hard_save",
    "first_aid_ap",
    "first_aid_turns",
    "refuel_ap",
    "ride",
    "door_ap",
    "search_ap",
    "storey_mm",
    "budget",
]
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


class Entered(Record, frozen=True):
    profiles: dict[Name, Profile] = {}  # noqa: RUF012 - msgspec makes a new one each time
    weapons: dict[Name, Weapon] = {}  # noqa: RUF012
    ranges: dict[Literal["all"], dict[Name, Inches]] = {}  # noqa: RUF012
    gaps: dict[Literal["all"], Gaps] = {}  # noqa: RUF012
    mission: dict[Literal["all"], Mission] = {}  # noqa: RUF012
    terrain: dict[Name, Cover] = {}  # noqa: RUF012


class Catalogue(NamedTuple):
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

GAP_FIELDS = {
    field.key: field
    for field in (
        FormField("grenade_range", "A grenade's range, in inches", "decimal", None, 1, 60, note=_ASKED),
        FormField("kill_zone", "The radius of a grenade's kill zone, in inches", "decimal", None, 1, 12, note=_ASKED),
        FormField("danger_zone", "The radius of its danger zone, in inches", "decimal", None, 1, 24, note=_ASKED),
        FormField("scatter", "How far a missed throw scatters, in inches", "decimal", None, 0, 12, note=_ASKED),
        *(
            FormField(
                f"{grade}_save", f"Cover save on a d20, {grade} cover", "number", None, 0, 20, note="Blank: not rolled"
            )
            for grade in book.COVERS[1:]
        ),
        FormField("first_aid_ap", "The AP that First Aid takes", "number", None, 0, 3, note=_ASKED),
        FormField("first_aid_turns", "The turns that First Aid gains", "number", None, 1, 10, note=_ASKED),
        FormField("refuel_ap", "The AP that refuelling takes", "number", None, 0, 3, note=_ASKED),
        FormField("ride", "Inches for 1 AP, riding or driving", "decimal", None, 1, 60, note=_ASKED),
        FormField(
            "door_ap", "A Survivor's AP for a door", "number", None, 0, 3, note=f"Blank: {OUR_GAPS.door_ap}, ours"
        ),
        FormField("search_ap", "AP for a search", "number", None, 0, 3, note=f"Blank: {OUR_GAPS.search_ap}, ours"),
        FormField("storey_mm", "A storey, in mm", "decimal", None, 10, 400, note=f"Blank: {OUR_GAPS.storey_mm}, ours"),
        FormField("budget", "Points for each force", "number", None, 0, 9999, note="Blank: not checked"),
    )
}
SINGLE_FORMS = {"mission": "Game length and spawns", "ranges": "Weapon ranges", "gaps": "Grenades and other numbers"}
FORMS = {
    "profiles": (
        FormField("level", "Experience", "choice", "Average Joe", options=tuple(book.MORALE)),
        FormField(
            "gear", "Gear", "several", (), options=(*book.WEAPONS, *book.ARMOUR), also_from="weapons", repeats=True
        ),
        FormField("cost", "Points, without gear", "number", None, 0, 9999),
        *(FormField(key, label, "number", None, 0, 30) for key, label in book.SKILLS.items()),
    ),
    "weapons": (
        FormField("kind", "Kind", "choice", "firearm", options=("firearm", "bow", "melee", "grenade")),
        FormField("dice", "Damage dice", "number", 1, 1, 10),
        FormField("sides", "Their sides", "number", 20, 2, 20),
        FormField("bonus", "Added to the damage", "number", 0, 0, 20),
        FormField("range", "Range", "decimal", None, 1, 400, note="Blank: as far as it sees"),
        FormField("width", "Width of its template", "number", 0, 0, 20),
        FormField("noise", "Noise", "choice", "none", options=("none", "LOUD", "VERY LOUD")),
        FormField(
            "mishap",
            "On a 20",
            "choice",
            "none",
            options=("none", "empty", "string", "dropped", "broken", "lost", "fuel", "bone"),
        ),
        FormField("parry", "Added to Parry", "number", 0, 0, 20),
        FormField("points", "Points", "number", None, 0, 9999),
    ),
    "mission": (
        FormField("turns", "Turns", "number", None, 1, 99, note=_SCENARIOS),
        FormField("points_to_win", "Points to win", "number", None, 0, 9999, note=_SCENARIOS),
        FormField("zeds_a_turn", "New Zeds each turn", "number", None, 0, 20, note=_SCENARIOS),
        FormField("rager_every", "Turns between new Ragers, or 0 for none", "number", None, 0, 20, note=_SCENARIOS),
    ),
    "ranges": tuple(
        FormField(key, name, "decimal", None, 1, 400, note="Blank: as far as it sees")
        for key, name in _RANGELESS.items()
    ),
    "gaps": tuple(GAP_FIELDS.values()),
}


def book_entries() -> Homebrew:
    return entries(FORMS, weapons=book.WEAPONS)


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


def _joined(own: Entered, source: str) -> Catalogue:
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
        gear = tuple(aliases[pick(item, aliases, "weapon or armour", place)] for item in profile.gear)
        known = level or pick(profile.level, book.MORALE, "experience level", place)
        profiles[level or name] = structs.replace(profile, level=known, gear=gear)
    covers = {fold(name): each.cover for name, each in own.terrain.items() if each.cover}
    gaps, mission = own.gaps.get("all", Gaps()), own.mission.get("all", Mission())
    return Catalogue(profiles, frozenset(book.STARTERS.keys() - own.profiles), weapons, aliases, gaps, mission, covers)


catalogue = CustomProfiles(Entered, _joined)
