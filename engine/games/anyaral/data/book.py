"""The rulebook's numbers and ours, with the profiles and weapons that players have added."""

from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_args

from msgspec import Meta, structs

from engine.core.game import Switch
from engine.core.kit.catalogue import BookCatalogue, ProfilesAndWeapons, numbers_beside, pick_each
from engine.core.kit.forms import Input, form
from engine.core.kit.ground.battlefield import Footing
from engine.core.position import Homebrew
from storage.errors import InputError
from storage.names import fold, pick
from storage.reading import convert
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
EARNED_WIN = "earned-win"
SWITCHES = {
    EARNED_WIN: Switch("A win is earned (ours)", "A side that has only ever passed can at best draw"),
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
NO_LEADERSHIP: Leadership = "no leadership"
Stones = Annotated[int, Meta(ge=0, le=12)]
Inches = Annotated[float, Meta(ge=0, le=99)]
Millimetres = Annotated[float, Meta(ge=1, le=999)]
Points = Annotated[int, Meta(ge=0, le=9999)]
Entry = dict[str, Any]  # some of the values of a profile or a weapon
T = TypeVar("T")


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


class OwnEntries(ProfilesAndWeapons[Entry, Entry], frozen=True):
    table: dict[Literal["all"], Sizes] = {}  # noqa: RUF012 - msgspec makes a new one each time


class Book(OwnEntries, frozen=True):
    terrain: dict[str, TerrainRule] = {}  # noqa: RUF012


class Numbers(NamedTuple):
    profiles: dict[str, Profile]
    weapons: dict[str, Weapon]
    sizes: Sizes


BOOK, OURS = numbers_beside(__file__, Book), numbers_beside(__file__, OwnEntries, "ours.toml")
TERRAIN = BOOK.terrain
SPELLINGS = {"Reynad": "Reyad"} | {n.replace("Trebarnii", "T."): n for n in BOOK.profiles if n.startswith("Trebarnii")}

_ASKED = "Left blank, it is asked for when a game needs it."
_OUR_TEMPLATE = "The book gives no size. Until you do, ours is {:g} mm long and widens from {:g} to {:g}."
_THEMES = ("Core", "Ferals", "Mercenaries", "first theme", "second theme", "third theme")
SINGLE_FORMS = {"table": "Points limit, Blast Template and boats"}
FORMS = {
    "profiles": form(
        Profile,
        cost=Input("Points", high=999),
        models="Models for those points",
        movement=Input("Movement", 6, high=30),
        combat=Input("Combat", 3),
        support=Input("Support", 1),
        save=Input("Toughness", 5, note="7 is no save."),
        stamina="Stamina",
        size=Input("Size", options=tuple(BASES_MM)),
        descriptors=Input("Descriptors", ("Troop",), options=DESCRIPTORS),
        culture=Input("Culture", options=CULTURES),
        theme=Input("Theme", options=_THEMES, note="Models of different themes are Allies."),
        leadership="Leadership",
        command=Input("Command", high=48),
        selects=Input("Models that it selects", note=_ASKED),
        weapons=Input("Weapons", options=(*OURS.weapons, *BOOK.weapons), also_from="weapons"),
        abilities=Input("Abilities", options=tuple(sorted(ABILITIES))),
        charge="Charge: extra stones",
        **{key: Input(f"{key.capitalize()}: inches", high=24) for key in ("lunge", "pounce", "sprint")},
        vehicle=Input("Vehicle: crew", note="Fill in only those that it has."),
        friends=Input("Favoured Allies", also_from="profiles", note="The rest matters only if the Wild plays it."),
        counter=Input("Counter", options=COUNTERS),
        initiative="Initiative",
        erac=Input("Erac colours", options=COLOURS),
        behaviours=Input("Behaviours", options=BEHAVIOURS),
        follow=Input("Failing those, follows at", high=48),
        shoot_from=Input("Shoots from", high=48),
        shoot_stones="Shoots with stones",
    ),
    "weapons": form(
        Weapon,
        move=Input("Move", high=30),
        range=Input("Range", note=_ASKED),
        stones=Input("Combat Stones", 2),
        blast="Uses the Blast Template",
        full_blast="Extra stones at Full Blast",
        abilities=Input("Abilities", options=SHOT_ABILITIES),
    ),
    "table": form(
        Sizes,
        points=Input("Points limit", note="Left blank, it is the scenario's."),
        template_length_mm="Template's length, mm",
        template_narrow_mm="Its narrow end, mm",
        template_wide_mm=Input("Its wide end, mm", note=_OUR_TEMPLATE.format(*OUR_TEMPLATE_MM)),
        top_speed="A steamboat's top Speed",
    ),
}


class _Catalogue(BookCatalogue[OwnEntries, Numbers]):
    own_type = OwnEntries
    forms = FORMS
    single_forms = SINGLE_FORMS

    def join(self, own: OwnEntries, source: str) -> Numbers:
        weapons = _over(OURS.weapons | BOOK.weapons, own.weapons, Weapon, f"{source}, weapon")
        for name, weapon in weapons.items():
            abilities = pick_each(weapon.abilities, SHOT_ABILITIES, "ranged ability", f'{source}, weapon "{name}"')
            weapons[name] = structs.replace(weapon, name=name, abilities=abilities)
        spelt = {SPELLINGS.get(name, name): entry for name, entry in own.profiles.items()}
        profiles = _over(OURS.profiles | BOOK.profiles, spelt, Profile, f"{source}, profile")
        sizes = own.table.get("all", Sizes())
        _, narrow_mm, wide_mm = template_mm(sizes)
        if narrow_mm > wide_mm:
            raise InputError(f"{source}, table.all: the template's narrow end is wider than its wide end. Swap them.")
        profiles = {name: _checked(each, weapons, f'{source}, profile "{name}"') for name, each in profiles.items()}
        return Numbers(profiles, weapons, sizes)

    def book(self) -> Homebrew:
        return self.fill_forms({"profiles": self({}).profiles, "weapons": self({}).weapons})

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        """Mark no profile as automatic, since a model's side decides whether the Wild plays it."""
        return dict.fromkeys(self(homebrew).profiles, False)

    def profile_named(self, typed: str, homebrew: Homebrew, place: str) -> str:
        other = next((name for spelt, name in SPELLINGS.items() if fold(spelt) == fold(typed)), None)
        return other or super().profile_named(typed, homebrew, place)

    def own_profiles(self, homebrew: Homebrew) -> set[str]:
        return set(OURS.profiles)

    def profile_note(self, homebrew: Homebrew, profile: str) -> str:
        card = self(homebrew).profiles[profile]
        if card.cost is None:
            parts = ["points unknown"]
        elif card.models > 1:
            parts = [f"{card.cost} points for {card.models}"]
        else:
            parts = [f"{card.cost} points"]
        if card.is_a("Elite"):
            parts.append("Elite")
        if card.culture != CULTURES[0]:
            parts.append(card.culture)
        return " · ".join(parts)


def _over(under: dict[str, Entry], own: dict[str, Entry], shape: type[T], place: str) -> dict[str, T]:
    """Merge the players' entries over the built-in ones.

    One with a known name changes only the numbers that it gives.
    """
    return {name: convert(under.get(name, {}) | own.get(name, {}), shape, f'{place} "{name}"') for name in under | own}


def _checked(profile: Profile, weapons: dict[str, Weapon], place: str) -> Profile:
    """Spell a profile's names as the book does. A behaviour that is also an ability gives that ability."""
    behaviours = pick_each(profile.behaviours, BEHAVIOURS, "behaviour", place)
    abilities = (*profile.abilities, *(name for name in behaviours if name in ABILITIES))
    return structs.replace(
        profile,
        size=pick(profile.size, BASES_MM, "size", place),
        culture=pick(profile.culture, CULTURES, "culture", place),
        counter=pick(profile.counter, COUNTERS, "counter", place),
        descriptors=pick_each(profile.descriptors, DESCRIPTORS, "descriptor", place),
        weapons=pick_each(profile.weapons, weapons, "weapon", place),
        abilities=tuple(dict.fromkeys(pick_each(abilities, ABILITIES, "ability", place))),
        erac=pick_each(profile.erac, COLOURS, "colour of Erac", place),
        behaviours=behaviours,
    )


def template_mm(sizes: Sizes) -> tuple[float, float, float]:
    length_mm, narrow_mm, wide_mm = OUR_TEMPLATE_MM
    return (
        sizes.template_length_mm or length_mm,
        sizes.template_narrow_mm or narrow_mm,
        sizes.template_wide_mm or wide_mm,
    )


catalogue = _Catalogue()
