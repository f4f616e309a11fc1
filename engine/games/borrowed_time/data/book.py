"""The rulebook's numbers, with the profiles and weapons that players have added."""

from typing import Annotated, Final, Literal, get_args

from msgspec import Meta, structs

from engine.core.game import Switch
from engine.core.kit.catalogue import BookCatalogue, ProfilesAndWeapons, numbers_beside, pick_each
from engine.core.kit.forms import Input, form
from engine.core.kit.ground.battlefield import Footing
from engine.core.kit.height import house_rule
from engine.core.position import Homebrew
from engine.geometry.plane import INCH_MM
from storage.names import fold, pick
from storage.shapes import Name, Record

SURVIVORS, ZOMBIES, DIRECTOR = "survivors", "zombies", "director"
SHAMBLER, HORDE, SPECIALS = "Shambler", "Horde", ("Hunter", "Brute", "Screamer", "Bloater")
BASE_MM, TRAY_MM = 25.0, 50.0
ACTION_POINTS, SUCCESS, MOST_HEAT, MOST_CARDS, FIRE_ROUNDS = 3, 4, 15, 5, 3

HUMAN_DIRECTOR, FAR_COVER, HEAT_CARRIES = "human-director", "far-cover", "heat-carries-over"
ONE_DIE_BLEED, WALLS_SHIELD, ANY_MEDKIT = "one-die-bleed-out", "walls-shield", "any-medkit"
SPARE_DOWNED, CLIMB_AT_WALL, KEEP_JUNK = "spare-the-downed", "climb-at-the-wall", "keep-junk"
HELPLESS_DOWNED, AGENDAS, DEALT_AGENDAS = "helpless-downed", "secret-agendas", "dealt-agendas"
EASIER_DIRECTOR, HARDER_DIRECTOR, HANDICAP_HEAT = "easier-director", "harder-director", 2
SWITCHES = {
    HUMAN_DIRECTOR: Switch("A player is the Director", "They spend the Heat, on their own device if they like"),
    EASIER_DIRECTOR: Switch("An easier Director", f"Ours. It has {HANDICAP_HEAT} Heat less to spend each round"),
    HARDER_DIRECTOR: Switch("A harder Director", f"Ours. It has {HANDICAP_HEAT} Heat more to spend each round"),
    AGENDAS: Switch("Secret Agendas", "The book's option. Each Survivor's own is on its card"),
    DEALT_AGENDAS: Switch("Deal Secret Agendas at random", "Ours. Turn it on before the start"),
    FAR_COVER: Switch("Cover at any distance", 'Otherwise it must be within 1" of the target'),
    HEAT_CARRIES: Switch("Late Heat carries over", "Heat made by the zombies' attacks stays for the next round"),
    ONE_DIE_BLEED: Switch("Bleed Out on one die", "Death on a 1, in place of a Guts test"),
    WALLS_SHIELD: Switch("Walls shield from blasts", "Otherwise a blast hits all within reach"),
    ANY_MEDKIT: Switch("Any Medkit will do", "Anya's own counts for the ambulance"),
    SPARE_DOWNED: Switch("Zombies spare the Downed", "Ours. In the book they go for any Survivor"),
    HELPLESS_DOWNED: Switch("The Downed cannot defend", "Ours. In the book every defender rolls"),
    CLIMB_AT_WALL: Switch("Climbers must touch the tower", "Ours, and no Horde climbs. In the book any zombie may"),
    KEEP_JUNK: Switch("Keep all Junk", "Ours. In the book only the Car Keys are kept"),
    house_rule.TRUE_HEIGHT: house_rule.SWITCH,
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
    "Get a Grip!", "Knock Down", "Triage", "Slippery", "Precision Shot", "Jury-Rig", "Rally the Faithful",
    "Knows Where to Look", "Adrenaline Rush", "Press Your Luck", "Horde", "Piercing Shriek", "Armor 1", "Unstoppable",
    "Ambush", "Explosive Demise",
]  # fmt: skip
Item = Literal[
    "Medkit", "Adrenaline Shot", "Ammo Reload", "Flashlight", "Backpack", "Climbing Gear", "Military Radio",
    "Biker Jacket", "Firefighter Coat", "Holy Symbol", "Junk", "Car Keys",
]  # fmt: skip
Agenda = Literal[
    "none", "Code of Conduct", "King of the Swing", "The Hoarder", "Urban Explorer", "Trophy Hunter",
    "Right Tool for the Job", "Test of Faith", "Pack Rat", "Pain is Weakness", "Ace in the Hole",
]  # fmt: skip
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
    points: Annotated[int, Meta(ge=0, le=999)] = 0  # its Point Value, if it has one
    agenda: Agenda = "none"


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


Numbers = ProfilesAndWeapons[Profile, Weapon]


class Book(ProfilesAndWeapons[Profile, Weapon], frozen=True):
    decks: dict[str, dict[str, int]] = {}  # noqa: RUF012 - msgspec makes a new one each time
    terrain: dict[str, TerrainRule] = {}  # noqa: RUF012


_BOOK = numbers_beside(__file__, Book)
DECKS, TERRAIN = _BOOK.decks, _BOOK.terrain
FORMS = {
    "profiles": form(
        Profile,
        move=Input("Move", 5),
        **{key: Input(key.capitalize(), 2) for key in ("fight", "shoot", "wits", "guts")},
        wounds=Input("Wounds", 3),
        reloads="Reloads",
        gear=Input("Gear", options=(*_BOOK.weapons, *ITEMS), also_from="weapons", repeats=True),
        skills=Input("Skills", options=SKILLS),
        points="Point Value",
        agenda="Secret Agenda",
        zombie="A zombie",
    ),
    "weapons": form(
        Weapon,
        kind="Kind",
        dice=Input("Dice, or bonus to Fight", 3),
        range=Input("Range", 12, whole=True),
        shots=Input("Shots", 6),
        heat=Input("Heat", 2),
        radius=Input("Blast radius", high=12, whole=True),
    ),
}


class _Catalogue(BookCatalogue[Numbers, Numbers]):
    own_type = Numbers
    forms = FORMS
    printed = {"profiles": _BOOK.profiles, "weapons": _BOOK.weapons}  # noqa: RUF012

    def join(self, own: Numbers, source: str) -> Numbers:
        """Add the players' entries to the book's. One with the same name replaces the book's."""
        weapons = {name: structs.replace(each, name=name) for name, each in (_BOOK.weapons | own.weapons).items()}
        profiles = dict(_BOOK.profiles)
        for name, profile in own.profiles.items():
            place = f'{source}, profile "{name}"'
            gear = pick_each(profile.gear, (*weapons, *ITEMS), "weapon or gear", place)
            skills = pick_each(profile.skills, SKILLS, "skill", place)
            profiles[name] = structs.replace(profile, gear=gear, skills=skills)
        return ProfilesAndWeapons(profiles, weapons)

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return {name: profile.zombie for name, profile in self(homebrew).profiles.items()}

    def profile_named(self, typed: str, homebrew: Homebrew, place: str) -> str:
        """A profile goes by its name, and by what it is `called` unless that is a name of the book's or of another."""
        profiles = self(homebrew).profiles
        names = {key: key for key in profiles}
        for key, each in (*_BOOK.profiles.items(), *profiles.items()):
            if each.called and fold(each.called) not in map(fold, names):
                names[each.called] = key
        return names[pick(typed, names, "profile", place)]


catalogue = _Catalogue()
