"""The rulebook's numbers."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, structs

from engine.core.game import Switch
from engine.core.kit.catalogue import numbers_beside
from engine.core.kit.height import house_rule
from storage.shapes import Record

HEROES, VILLAINS, ZOMBIES = "heroes", "villains", "zombies"
HOSTILES, NEUTRALS = "hostile survivors", "neutral survivors"
MINION = "Zombies - Minions"
BASE_MM = 25.0  # ours: the book gives no base size

ZOMBIE_AP_DICE = 4
SPOTTING_RANGE = 15
CROWD, CROWD_RANGE = 3, 8
PROXIMITY_RANGE = 8
SPAWNS_ON = 5
HEROES_FOR_DOUBLE_SPAWNS = 6
POOR_EYESIGHT_RANGE = 10
UNCONSCIOUS_BONUS = 2
NIGHT_RANGE = 10
SPOT, KEEN_SPOT = 5, 3
SCOUT_ARRIVES_ON, SCOUT_RANGE = 5, 10
MEDIC_TURNS = SECURING_TURNS = HOT_WIRE_TURNS = 3
TACTICAL_ARMOUR_SLOWS, LASER_DICE = 2, 2
MOST_HEAVY, MOST_HOLSTERS = 2, 4
MOVE_BY_TRAIT = {"Fast Runner": 10, "Limited Mobility": 4}  # the 4 is ours, from the two profiles with that trait
WOUNDS_BY_TRAIT = {"Small Build": 2, "Tough as Nails": 4}

BARRIER_SAVES = {"locked-door": 4, "barred-window": 4, "barricade": 5}
DEMOLITION_BONUS = 2
SIEGE, BREAKS_IN_ON = 3, 6
LURE_RANGE, LURED_ON = 8, 5

VEHICLE_SAVE, VEHICLE_WOUNDS, CRASH_SAVE = 4, 3, 5
ACCELERATION, TOP_SPEED, TOP_REVERSE_SPEED = 10, 25, 10
RAMMING_SPEED, RAMS_ON, SPEED_PER_WOUND = 10, 4, 10
SPEED_PER_SKID, DRIVERLESS_SLOWING = 5, 5

EIGHTHS_LEFT_BY_ROLL = {2: 0, 3: 0, 4: -1, 5: -2, 6: -3, 7: 4, 8: 4, 9: 4, 10: 3, 11: 2, 12: 1}
"""Where a stray explosive goes, by 2D6, as a turn from the throw's own direction."""

SAVE_PER_HIT, ONE_WOUND, ROLL_SINGLY, CHARGE = "save-per-hit", "one-wound", "roll-singly", "charge"
NIGHT, NO_ZOMBIES, PLAYED_ZOMBIES = "night", "no-zombies", "played-zombies"
VILLAIN_WOUNDS, POOLED_HANDS, MELEE_HITS_STAND = "villain-wounds", "pooled-hands", "melee-hits-stand"
SWITCHES = {
    SAVE_PER_HIT: Switch("A save for each hit", "Otherwise one save cancels a whole attack"),
    ONE_WOUND: Switch("One wound an attack", "Two on a double 6. Otherwise every die that hits wounds"),
    ROLL_SINGLY: Switch("Roll dice one by one", "The second 1 stops the attack. Otherwise all dice count"),
    CHARGE: Switch("Charges", "A hero may move and then fight hand to hand. Otherwise it is one or the other"),
    NIGHT: Switch("Night", "Shots reach 10 squares at most, without Night Vision"),
    PLAYED_ZOMBIES: Switch("A player runs the zombies", "Otherwise the tablet does"),
    NO_ZOMBIES: Switch("No zombies", "For heroes against villains"),
    VILLAIN_WOUNDS: Switch("Villains track wounds (ours)", "As heroes do. Otherwise one wound kills a Villain"),
    POOLED_HANDS: Switch("Ambidextrous is one attack (ours)", "With both weapons' dice. Otherwise it is two"),
    MELEE_HITS_STAND: Switch("Melee hits stand (ours)", "Despite a double 1. Otherwise the whole attack misses"),
    house_rule.TRUE_HEIGHT: house_rule.SWITCH,
}
ROLL_KINDS = {
    "attack": "Heroes' attacks",
    "save": "Saves",
    "bite": "Zombies' attacks",
    "spawn": "Noise and spawns",
    "search": "Searches",
    "turn": "Initiative and action points",
}


Squares = Annotated[int, Meta(ge=0, le=99)]


class Weapon(Record, frozen=True):
    kind: Literal["gun", "melee", "explosive", "flame"]
    dice: Annotated[int, Meta(ge=1, le=6)]
    to_hit: Annotated[int, Meta(ge=2, le=6)]
    range: Squares = 0  # a melee weapon with a range may be thrown, and is then lost
    min_range: Squares = 0
    radius: Annotated[int, Meta(ge=0, le=5)] = 0
    negates_saves: bool = False
    heavy: int = 0  # how many of a figure's two heavy items it counts as
    club: bool = False
    takes_scope: bool = False
    takes_laser: bool = False
    one_target: bool = False
    uses: tuple[str, ...] = ()  # for a pair, or a gun with a sight: the gear that it is made of
    silent: bool = False
    fuelled: bool = False
    used_up: bool = False
    one_shot: bool = False
    copies: str = ""
    also: tuple[str, ...] = ()
    name: str = ""
    own: bool = False  # the players wrote it

    @property
    def noisy(self) -> bool:
        return self.fuelled or (self.kind != "melee" and not self.silent)

    @property
    def runs_out(self) -> bool:
        """Whether a double 1 empties it."""
        return self.fuelled or self.kind in ("gun", "flame")


class SpawnCount(Record, frozen=True):
    sides: int
    plus: int = 0


class TerrainRule(Record, frozen=True):
    sight: Literal["open", "covers", "blocks"] = "open"
    going: Literal["open", "rough", "solid"] = "open"
    shields: bool = False
    spawn: SpawnCount | None = None


class Profile(Record, frozen=True):
    move: Annotated[int, Meta(ge=0, le=30)]
    wounds: Annotated[int, Meta(ge=1, le=20)]
    generic: bool = False  # dies at its wound limit, where a Character falls unconscious
    zombie: bool = False
    traits: tuple[str, ...] = ()
    gear: tuple[str, ...] = ()
    also: tuple[str, ...] = ()


class Book(Record, frozen=True):
    weapons: dict[str, Weapon]
    saves: dict[str, int]
    terrain: dict[str, TerrainRule]
    profiles: dict[str, Profile]


_BOOK = numbers_beside(__file__, Book)
SAVES, TERRAIN, PROFILES = _BOOK.saves, _BOOK.terrain, _BOOK.profiles
WEAPONS = {
    name: structs.replace(weapon, name=name) for key, weapon in _BOOK.weapons.items() for name in (key, *weapon.also)
}
"""The weapons by every name that the book uses, since its profiles and its tables spell them differently."""


Trait = Literal[
    "Advance Spot Hidden", "Ambidextrous", "Brawler", "Can't Drive", "Car Thief", "Fast Runner", "Hide", "Inhuman",
    "Jump", "Leader", "Limited Mobility", "Lucky", "Medic", "Monster", "Night Vision", "Poor Eyesight",
    "Regeneration", "Scout", "Small Build", "Sneaky", "Special Attack", "The Blight", "Tough as Nails",
]  # fmt: skip
Gear = Literal["Bullet-Proof Vest", "Tactical Armour", "Scope", "Laser Sight", "Backpack", "Holster", "Car Keys"]
TRAITS: tuple[Trait, ...] = get_args(Trait)
GEAR: tuple[Gear, ...] = get_args(Gear)
