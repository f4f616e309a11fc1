"""The rulebook's numbers and ours, with the profiles and weapons that players have added."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args

from msgspec import Meta, structs

from engine.core.game import Switch
from engine.core.kit.free_ground import Footing
from engine.core.scenario.custom_profiles import ALL, CustomProfiles
from storage.errors import InputError
from storage.names import pick
from storage.reading import convert, read_toml
from storage.shapes import Name, Record

PLAYER, RIVAL, WILD = "player", "rival", "wild"
FRENU, SWARM = "Frenu", "Small Frenu Swarm"
ERAC, ORAN = "Erac", "Oran"
WILD_STONES = ("Green",) * 3 + ("Red",) * 2 + ("Blue",) + ("White",) * 6
MOST_OF_A_KIND, NO_SAVE = 6, 7
BASES_MM = {"Tiny": 15.0, "Small": 30.0, "Medium": 40.0, "Large": 50.0, "Huge": 60.0}
OUR_TEMPLATE_MM = (200.0, 10.0, 60.0)  # its length, and the widths of its ends

NO_BLANK_STRAYS, OWN_GOALS = "no-blank-strays", "own-goals"
FRENU_SECOND, PLAIN_SHOTS = "frenu-on-second-blue", "plain-wild-shots"
SWITCHES = {
    NO_BLANK_STRAYS: Switch("No stray shot on 0-0", "Otherwise any tie may hit a model engaging the target"),
    OWN_GOALS: Switch("Your own scenario", "Nobody flees at half points. Name the winner from the menu"),
    FRENU_SECOND: Switch("Frenu act on the second Blue", "Otherwise they add a third Blue counter"),
    PLAIN_SHOTS: Switch("Plain stones for Wild shots", "Otherwise the Wild draws from its bag, shooting or shot at"),
}
ROLL_KINDS = {
    "counters": "Activation counters",
    "stones": "Combat stones",
    "wild": "The Wild's stones",
    "dice": "Saves and tests",
}
# The names that rules test for. Players' own profiles hold plain strings, which `_checked` matches against these.
ShotAbility = Literal["Accurate", "Bushwack", "Focus", "Powerful", "Quick Shot"]
Ability = Literal[
    ShotAbility,
    "Agility", "Bomb Carrier", "Bomber", "Caller", "Charge", "Combat Discipline", "Combat Trained", "Concealed",
    "Concentrated Fire", "Coordinated Strike", "Create Swarm", "Defender", "Dodge", "Flying", "Lunge", "Pounce",
    "Ranger", "Sacrifice", "Savage", "Solo", "Sprint", "Surefooted", "Swim", "Vehicle", "Very Tough",
]  # fmt: skip
Behaviour = Literal[
    "Bomber", "Charge", "Coordinated Strike", "Create Swarm", "Detach", "Engage", "Gang Up", "Gather", "Shoot"
]
Descriptor = Literal["Elite", "Troop", "Beast", "Civilian", "Mounted", "Object"]
SHOT_ABILITIES: tuple[ShotAbility, ...] = get_args(ShotAbility)
ABILITIES: tuple[Ability, ...] = get_args(Ability)
BEHAVIOURS: tuple[Behaviour, ...] = get_args(Behaviour)
DESCRIPTORS: tuple[Descriptor, ...] = get_args(Descriptor)
COLOURS = ("Green", "Red", "Blue")
CULTURES = ("any culture", "Casanii", "Delgon", "Devanu", "Dhogu", "Empire", "Kedashi", "Wild Creatures")
COUNTERS = (*(f"{nth} {c}" for c in ("Blue", "Green", "White", "Yellow") for nth in ("1st", "2nd")), "3rd Blue")

Leadership = Literal["no leadership", "Captain", "Commander", "Beast Handler"]
LEADERSHIP: tuple[Leadership, ...] = get_args(Leadership)
NO_LEADERSHIP: Leadership = "no leadership"
Stones = Annotated[int, Meta(ge=0, le=12)]
Inches = Annotated[float, Meta(ge=0, le=99)]
Millimetres = Annotated[float, Meta(ge=1, le=999)]
Points = Annotated[int, Meta(ge=0, le=9999)]
Entries = dict[Name, dict[str, Any]]


class Profile(Record, frozen=True):
    """A model's stats, with None for an unknown number.

    Fields from `counter` on are the Wild's; we chose their defaults.
    """

    movement: Inches
    combat: Stones
    support: Stones
    save: Annotated[int, Meta(ge=1, le=NO_SAVE)]
    stamina: Stones = 0
    cost: Points | None = None
    models: Annotated[int, Meta(ge=1, le=20)] = 1  # how many the cost buys
    size: Name = "Small"
    descriptors: tuple[Name, ...] = ()
    culture: Name = CULTURES[0]
    theme: Name = "Core"
    friends: tuple[Name, ...] = ()  # by Favoured Allies or Loyalty
    weapons: tuple[Name, ...] = ()
    abilities: tuple[Name, ...] = ()
    leadership: Leadership = NO_LEADERSHIP
    command: Inches | None = None
    selects: Annotated[int, Meta(ge=0, le=24)] | None = None
    charge: Stones | None = None
    lunge: Inches | None = None
    pounce: Inches | None = None
    sprint: Inches | None = None
    vehicle: Stones | None = None
    counter: Name = "1st Green"
    initiative: Annotated[int, Meta(ge=1, le=9)] = 3
    erac: tuple[Name, ...] = ("Green",)
    behaviours: tuple[Name, ...] = ("Engage", "Gang Up")
    follow: Inches = 0
    shoot_from: Inches | None = None  # none: from as far as its weapon reaches
    shoot_stones: Stones | None = None

    def is_a(self, descriptor: Descriptor) -> bool:
        return descriptor in self.descriptors


class Weapon(Record, frozen=True):
    stones: Stones
    move: Inches | None = None
    range: Inches | None = None
    blast: bool = False
    full_blast: Stones = 0
    abilities: tuple[Name, ...] = ()
    name: str = ""

    def has(self, ability: ShotAbility) -> bool:
        return ability in self.abilities


class Sizes(Record, frozen=True):
    """The settings that apply to the whole table."""

    points: Points | None = None
    template_length_mm: Millimetres | None = None
    template_narrow_mm: Millimetres | None = None
    template_wide_mm: Millimetres | None = None
    top_speed: Annotated[int, Meta(ge=1, le=6)] = 3


class TerrainRule(Footing, frozen=True):
    """What a kind of terrain does to sight and movement. Rough going needs a cautious move."""

    obstructs: bool = False
    veils: bool = False  # more than 2" of it blocks sight
    barrier: bool = False  # even a Ranger crosses it cautiously, and it can be defended


class CustomEntries(Record, frozen=True):
    profiles: Entries = {}  # noqa: RUF012 - msgspec makes a new one each time
    weapons: Entries = {}  # noqa: RUF012
    table: dict[Literal["all"], Sizes] = {}  # noqa: RUF012


class Numbers(CustomEntries, frozen=True):
    terrain: dict[str, TerrainRule] = {}  # noqa: RUF012


class Catalogue(NamedTuple):
    profiles: dict[str, Profile]
    weapons: dict[str, Weapon]
    sizes: Sizes


BOOK = read_toml(Path(__file__).with_name("numbers.toml"), Numbers)
OURS = read_toml(Path(__file__).with_name("ours.toml"), CustomEntries)
TERRAIN = BOOK.terrain
SPELLINGS = {"Reynad": "Reyad"} | {n.replace("Trebarnii", "T."): n for n in BOOK.profiles if n.startswith("Trebarnii")}

T = TypeVar("T")


def _over(under: Entries, own: Entries, shape: type[T], place: str) -> dict[str, T]:
    """Merge the players' entries over the built-in ones.

    One with a known name changes only the numbers that it gives.
    """
    return {name: convert(under.get(name, {}) | own.get(name, {}), shape, f'{place} "{name}"') for name in under | own}


def _checked(profile: Profile, weapons: dict[str, Weapon], place: str) -> Profile:
    def each(typed: tuple[str, ...], known: tuple[str, ...], what: str) -> tuple[str, ...]:
        return tuple(pick(name, known, what, place) for name in typed)

    behaviours = each(profile.behaviours, BEHAVIOURS, "behaviour")
    return structs.replace(
        profile,
        size=pick(profile.size, BASES_MM, "size", place),
        culture=pick(profile.culture, CULTURES, "culture", place),
        counter=pick(profile.counter, COUNTERS, "counter", place),
        descriptors=each(profile.descriptors, DESCRIPTORS, "descriptor"),
        weapons=each(profile.weapons, tuple(weapons), "weapon"),
        abilities=(*dict.fromkeys((*each(profile.abilities, ABILITIES, "ability"), *_abilities_in(behaviours))),),
        erac=each(profile.erac, COLOURS, "colour of Erac"),
        behaviours=behaviours,
    )


def _abilities_in(behaviours: tuple[str, ...]) -> list[str]:
    return [name for name in behaviours if name in ABILITIES]


def _with_the_book(own: CustomEntries, source: str) -> Catalogue:
    weapons = _over(OURS.weapons | BOOK.weapons, own.weapons, Weapon, f"{source}, weapon")
    for name, weapon in weapons.items():
        place = f'{source}, weapon "{name}"'
        abilities = tuple(pick(each, SHOT_ABILITIES, "ranged ability", place) for each in weapon.abilities)
        weapons[name] = structs.replace(weapon, name=name, abilities=abilities)
    spelt = {SPELLINGS.get(name, name): entry for name, entry in own.profiles.items()}
    profiles = _over(OURS.profiles | BOOK.profiles, spelt, Profile, f"{source}, profile")
    sizes = next(iter(own.table.values()), Sizes())
    _, narrow_mm, wide_mm = template_mm(sizes)
    if narrow_mm > wide_mm:
        raise InputError(f"{source}, table.{ALL}: the template's narrow end is wider than its wide end. Swap them.")
    return Catalogue({n: _checked(p, weapons, f'{source}, profile "{n}"') for n, p in profiles.items()}, weapons, sizes)


def template_mm(sizes: Sizes) -> tuple[float, float, float]:
    length_mm, narrow_mm, wide_mm = OUR_TEMPLATE_MM
    return (
        sizes.template_length_mm or length_mm,
        sizes.template_narrow_mm or narrow_mm,
        sizes.template_wide_mm or wide_mm,
    )


catalogue = CustomProfiles(CustomEntries, _with_the_book)
