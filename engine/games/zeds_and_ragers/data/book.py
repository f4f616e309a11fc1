"""The reference sheet's numbers, and the record types for profiles, weapons and terrain."""

from typing import Annotated, Literal

from msgspec import Meta

from engine.core.game import Switch
from engine.core.kit.catalogue import ProfilesAndWeapons, numbers_beside
from engine.core.kit.ground.battlefield import Footing
from engine.core.kit.height import house_rule
from engine.geometry.plane import INCH_MM
from storage.shapes import Name, Record

SURVIVORS, ZOMBIES, CONTROLLER = "survivors", "zombies", "controller"
PLAYER_SIDES = (SURVIVORS, "rivals", "strangers")
ZED, RAGER, UNARMED = "Zed", "Rager", "Unarmed"
BASE_MM = INCH_MM
MOST_POINTS, MOST_AIM, SURVIVOR_WORTH = 3, 2, 25
KILLS_ZOMBIE, SERIOUS, KILLS_SURVIVOR = 9, 7, 13  # damage
CoverClass = Literal["no", "soft", "medium", "hard"]
COVERS: tuple[CoverClass, ...] = ("no", "soft", "medium", "hard")

HUMAN_CONTROLLER, ROUND_DOWN, ALL_SHARE = "human-controller", "round-down", "all-templates-share"
DAMAGE_ADDS, LOUDEST_FIRST = "damage-adds-up", "very-loud-first"
TAKE_TURNS, SEARCH_ANYWHERE = "zombies-take-turns", "search-anywhere"
SWITCHES = {
    HUMAN_CONTROLLER: Switch(
        "A player is the Zombie Controller", "They spend its AP, on their own device if they like"
    ),
    ROUND_DOWN: Switch("Halved AP round down", "Otherwise up, so that a lone Survivor always acts"),
    ALL_SHARE: Switch("Every template shares its damage", "Otherwise only the sawn-off does"),
    DAMAGE_ADDS: Switch("Damage adds up", "Otherwise a Survivor's worst wound stands"),
    LOUDEST_FIRST: Switch("VERY LOUD draws zombies first", "Otherwise the nearest noise does"),
    TAKE_TURNS: Switch("Zombies take turns (ours)", "None goes twice until all have gone. Otherwise the nearest go"),
    SEARCH_ANYWHERE: Switch("Search anywhere (ours)", "As often as you like, and it scores. Otherwise once at a mark"),
    house_rule.TRUE_HEIGHT: house_rule.SWITCH,
}
ROLL_KINDS = {
    "points": "Action points",
    "survivors": "The Survivors' attacks and spotting",
    "saves": "Parry, Dodge and armour",
    "morale": "Morale",
    "zombies": "The zombies' attacks, bites and spotting",
    "tables": "Searches",
}

Skill = Annotated[int, Meta(ge=0, le=30)] | None
Points = Annotated[int, Meta(ge=0, le=9999)] | None
Small = Annotated[int, Meta(ge=0, le=20)]
Inches = Annotated[float, Meta(gt=0, le=400)]


class Profile(Record, frozen=True):
    """A Survivor's level, gear and skills. A skill that is left out is unknown."""

    level: Name = ""
    gear: tuple[Name, ...] = ()
    cost: Points = None
    firearms: Skill = None
    archery: Skill = None
    throwing: Skill = None
    spot: Skill = None
    parry: Skill = None
    dodge: Skill = None
    first_aid: Skill = None
    vs_zed: Skill = None
    vs_rager: Skill = None
    vs_civilian: Skill = None
    vs_youth: Skill = None
    vs_average_joe: Skill = None
    vs_professional: Skill = None
    vs_elite: Skill = None


class Zombie(Record, frozen=True):
    move: int
    most_points: int
    spot: int
    dread: int  # subtracted from the morale of Survivors near it
    worth: int
    attack: dict[str, int]
    opens_doors: bool = False


class Armour(Record, frozen=True):
    save: int
    points: int


class Weapon(Record, frozen=True):
    kind: Literal["firearm", "bow", "melee", "grenade"] = "firearm"
    dice: Annotated[int, Meta(ge=1, le=10)] = 1
    sides: Annotated[int, Meta(ge=2, le=20)] = 20
    bonus: Small = 0
    points: Points = None
    range: Inches | None = None
    noise: Literal["none", "LOUD", "VERY LOUD"] = "none"
    mishap: Literal["none", "empty", "string", "dropped", "broken", "lost", "fuel", "bone"] = "none"
    width: Small = 0  # of its template
    spreads_to: Inches | None = None  # beyond this it has one die and no template
    shares: bool = False
    pierces: Small = 0
    fright: Small = 0  # subtracted from the morale of its targets
    parry: Small = 0
    spot: Small = 0
    also: tuple[Name, ...] = ()  # other names for it
    name: str = ""

    @property
    def is_missile(self) -> bool:
        return self.kind in ("firearm", "bow")


class TerrainRule(Footing, frozen=True):
    cover: CoverClass = "no"
    opaque: bool = False
    hurdle: Literal["", "low", "window", "door"] = ""

    @property
    def grade(self) -> int:
        return COVERS.index(self.cover)


class Book(Record, frozen=True):
    morale: dict[str, int]
    zombies: dict[str, Zombie]
    armour: dict[str, Armour]
    weapons: dict[str, Weapon]
    terrain: dict[str, TerrainRule]


_BOOK = numbers_beside(__file__, Book)
MORALE, UNDEAD, ARMOUR, WEAPONS, TERRAIN = _BOOK.morale, _BOOK.zombies, _BOOK.armour, _BOOK.weapons, _BOOK.terrain
STARTERS = numbers_beside(__file__, ProfilesAndWeapons[Profile, Weapon], "starter.toml").profiles
BITE = Weapon("melee", name="Bite")


def key_of(name: str) -> str:
    return name.lower().replace(" ", "_")


SkillKey = Literal[
    "firearms", "archery", "throwing", "spot", "parry", "dodge", "first_aid", "vs_zed", "vs_rager", "vs_civilian",
    "vs_youth", "vs_average_joe", "vs_professional", "vs_elite",
]  # fmt: skip
MELEE_SKILLS: dict[str, SkillKey] = {  # by the opponent's profile or level
    ZED: "vs_zed",
    RAGER: "vs_rager",
    "Civilian": "vs_civilian",
    "Youth": "vs_youth",
    "Average Joe": "vs_average_joe",
    "Professional": "vs_professional",
    "Elite": "vs_elite",
}
SKILLS: dict[SkillKey, str] = {
    "firearms": "Firearms",
    "archery": "Archery",
    "throwing": "Throwing",
    "spot": "Spot",
    "parry": "Parry",
    "dodge": "Dodge",
    "first_aid": "First Aid",
    **{key: f"Melee against {foe}s" for foe, key in MELEE_SKILLS.items()},
}
