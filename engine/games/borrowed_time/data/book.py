"""The rulebook's numbers, with the profiles and weapons that players have added."""

from pathlib import Path
from typing import Annotated, Final, Literal, get_args

from msgspec import Meta, structs

from engine.core.game import FormField, Switch
from engine.core.kit.free_ground import Footing
from engine.core.position import Homebrew
from engine.core.scenario.custom_profiles import CustomProfiles, entries
from engine.geometry.plane import INCH_MM
from storage.names import pick
from storage.reading import read_toml
from storage.shapes import Name, Record

SURVIVORS, ZOMBIES, DIRECTOR = "survivors", "zombies", "director"
SHAMBLER, HORDE, SPECIALS = "Shambler", "Horde", ("Hunter", "Brute", "Screamer", "Bloater")
BASE_MM, TRAY_MM = 25.0, 50.0
ACTION_POINTS, SUCCESS, MOST_HEAT, MOST_CARDS, FIRE_ROUNDS = 3, 4, 15, 5, 3

HUMAN_DIRECTOR, FAR_COVER, HEAT_CARRIES = "human-director", "far-cover", "heat-carries-over"
ONE_DIE_BLEED, WALLS_SHIELD, ANY_MEDKIT = "one-die-bleed-out", "walls-shield", "any-medkit"
SWITCHES = {
    HUMAN_DIRECTOR: Switch("A player is the Director", "They spend the Heat, on their own device if they like"),
    FAR_COVER: Switch("Cover at any distance", 'Otherwise it must be within 1" of the target'),
    HEAT_CARRIES: Switch("Late Heat carries over", "Heat made by the zombies' attacks stays for the next round"),
    ONE_DIE_BLEED: Switch("Bleed Out on one die", "Death on a 1, in place of a Guts test"),
    WALLS_SHIELD: Switch("Walls shield from blasts", "Otherwise a blast hits all within reach"),
    ANY_MEDKIT: Switch("Any Medkit will do", "Anya's own counts for the ambulance"),
}
ROLL_KINDS = {
    "survivors": "The Survivors' attacks and defence",
    "zombies": "The zombies' attacks and defence",
    "tests": "Wits and Guts tests",
    "director": "Threat and climbing",
    "cards": "Salvage cards",
}
RIFLE: Final = "Hunting Rifle"
MACHETE: Final = "Machete"
CROWBAR: Final = "Crowbar"

Skill = Literal[
    "Get a Grip!",
    "Knock Down",
    "Triage",
    "Slippery",
    "Precision Shot",
    "Jury-Rig",
    "Rally the Faithful",
    "Knows Where to Look",
    "Adrenaline Rush",
    "Press Your Luck",
    "Horde",
    "Piercing Shriek",
    "Armor 1",
    "Unstoppable",
    "Ambush",
    "Explosive Demise",
]
Item = Literal[
    "Medkit",
    "Adrenaline Shot",
    "Ammo Reload",
    "Flashlight",
    "Backpack",
    "Climbing Gear",
    "Military Radio",
    "Biker Jacket",
    "Firefighter Coat",
    "Holy Symbol",
    "Junk",
]
SpecialWeapon = Literal["Hunting Rifle", "Machete", "Crowbar"]  # those with a rule of their own
SKILLS: tuple[Skill, ...] = get_args(Skill)
ITEMS: tuple[Item, ...] = get_args(Item)

Dice = Annotated[int, Meta(ge=0, le=10)]
Inches = Annotated[float, Meta(ge=0, le=99)]


class Profile(Record, frozen=True):
    move: Annotated[int, Meta(ge=1, le=30)]
    fight: Dice
    wounds: Annotated[int, Meta(ge=1, le=20)]
    shoot: Dice = 0
    wits: Dice = 0
    guts: Dice = 0
    reloads: Dice = 0
    gear: tuple[Name, ...] = ()
    skills: tuple[Name, ...] = ()
    zombie: bool = False
    called: Name = ""


class Weapon(Record, frozen=True):
    dice: Dice
    kind: Literal["gun", "melee", "thrown"] = "gun"
    range: Inches = 0
    shots: Annotated[int, Meta(ge=1, le=99)] = 1
    heat: Dice = 0
    radius: Inches = 0  # a gun with one sets zombies alight; a throw with no dice makes a fire
    name: str = ""

    @property
    def range_mm(self) -> float:
        return self.range * INCH_MM

    @property
    def radius_mm(self) -> float:
        return self.radius * INCH_MM


class TerrainRule(Footing, frozen=True):
    cover: Annotated[int, Meta(ge=0, le=2)] = 0
    low: bool = False  # figures can fight across it


class Catalogue(Record, frozen=True):
    profiles: dict[Name, Profile] = {}  # noqa: RUF012 - msgspec makes a new one each time
    weapons: dict[Name, Weapon] = {}  # noqa: RUF012


class Numbers(Catalogue, frozen=True):
    decks: dict[str, dict[str, int]] = {}  # noqa: RUF012
    terrain: dict[str, TerrainRule] = {}  # noqa: RUF012


_NUMBERS = read_toml(Path(__file__).with_name("numbers.toml"), Numbers)
DECKS, TERRAIN = _NUMBERS.decks, _NUMBERS.terrain
FORMS = {
    "profiles": (
        FormField("move", "Move", "number", 5, 1, 30),
        *(FormField(key, key.capitalize(), "number", 2, 0, 10) for key in ("fight", "shoot", "wits", "guts")),
        FormField("wounds", "Wounds", "number", 3, 1, 20),
        FormField("reloads", "Reloads", "number", 0, 0, 10),
        FormField(
            "gear", "Gear", "several", (), options=(*_NUMBERS.weapons, *ITEMS), also_from="weapons", repeats=True
        ),
        FormField("skills", "Skills", "several", (), options=SKILLS),
        FormField("zombie", "A zombie", "flag", False),
    ),
    "weapons": (
        FormField("kind", "Kind", "choice", "gun", options=("gun", "melee", "thrown")),
        FormField("dice", "Dice, or bonus to Fight", "number", 3, 0, 10),
        FormField("range", "Range", "number", 12),
        FormField("shots", "Shots", "number", 6, 1),
        FormField("heat", "Heat", "number", 2, 0, 10),
        FormField("radius", "Blast radius", "number", 0, 0, 12),
    ),
}


def book_entries() -> Homebrew:
    return entries(FORMS, profiles=_NUMBERS.profiles, weapons=_NUMBERS.weapons)


def _with_the_book(own: Catalogue, source: str) -> Catalogue:
    """Add the players' entries to the book's. One with the same name replaces the book's."""
    weapons = {name: structs.replace(each, name=name) for name, each in (_NUMBERS.weapons | own.weapons).items()}
    profiles = dict(_NUMBERS.profiles)
    for name, profile in own.profiles.items():
        place = f'{source}, profile "{name}"'
        gear = tuple(pick(item, (*weapons, *ITEMS), "weapon or gear", place) for item in profile.gear)
        skills = tuple(pick(skill, SKILLS, "skill", place) for skill in profile.skills)
        profiles[name] = structs.replace(profile, gear=gear, skills=skills)
    return Catalogue(profiles, weapons)


catalogue = CustomProfiles(Catalogue, _with_the_book)
