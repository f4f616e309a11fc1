"""The numbers that our copy of the rulebook gives, and the records in which players enter the rest."""

from typing import Annotated, Final, Literal, NamedTuple, get_args

import msgspec
from msgspec import Meta

from engine.core.game import Switch
from engine.core.kit.catalogue import BookCatalogue
from engine.core.kit.forms import Input, form
from engine.core.position import Homebrew
from storage.errors import InputError
from storage.shapes import Name, Record

Side = Literal["german", "allied", "ffi", "ftp"]
GERMAN: Final = "german"
ALLIED: Final = "allied"
FFI: Final = "ffi"
FTP: Final = "ftp"
SIDES: dict[str, str] = {ALLIED: "Allies", FFI: "FFI", FTP: "FTP", GERMAN: "Germans"}
ESPIONAGE = "espionage"
SCORES = {ESPIONAGE: "Espionage", FFI: "FFI", FTP: "FTP"}
PARTIAL = "Our copy of its rules stops partway, with no map, charts or victory rules."

# Operation Points are counted in quarters, so that a rail stop is exact.
OP = 4
AREA_OP, STOP_OP, RAIL_QUARTERS, TRAIN_OP = 2, 1, 1, 1
OperationKind = Literal["search", "attack", "sabotage", "raid", "repair"]
OPERATIONS_OP: dict[OperationKind, int] = {"search": 2, "attack": 1, "sabotage": 2, "raid": 2, "repair": 3}
GERMAN_STACK, OTHER_STACK = 3, 6
STARTING_TEAMS, TILES, HAND = 6, 65, 5
SPY_NEEDS = 5

CounterKind = Literal[
    "combat", "commander", "engineer", "gestapo", "depot", "fort", "special-team", "spy", "fugitive", "supply", "team",
    "formation", "leader",
]  # fmt: skip
Kinds = tuple[CounterKind, ...]
RESISTANCE_COMBAT: Kinds = ("team", "formation")
RESISTANCE: Kinds = (*RESISTANCE_COMBAT, "leader")
COMBAT: Kinds = ("combat", "special-team", *RESISTANCE_COMBAT)
RIDERS: Kinds = ("spy", "fugitive", "supply", "gestapo")
PLACED_BY_TRACK: Kinds = ("special-team", "fugitive", "spy", "supply")
OWNERS: dict[CounterKind, tuple[Side, ...]] = {
    **dict.fromkeys(get_args(CounterKind), (GERMAN,)),
    **dict.fromkeys(PLACED_BY_TRACK, (ALLIED,)),
    **dict.fromkeys(RESISTANCE, (FFI, FTP)),
}

ONLY_COMBAT_STACKS, TEAM_EACH = "only-combat-stacks", "team-each"
COMBAT_ESCORT, OWN_TILES = "combat-escort", "own-tiles"
SWITCHES = {
    ONLY_COMBAT_STACKS: Switch("Only combat units count for stacking", "Otherwise Leaders, spies and the like do too"),
    TEAM_EACH: Switch("Each faction may start a team in an Area", "Otherwise one team, of either faction"),
    COMBAT_ESCORT: Switch("Fugitives need a combat unit", "Otherwise a lone Leader may escort them"),
    OWN_TILES: Switch("We deal our own tiles", "The tablet then only counts them"),
}

Number = Annotated[int, Meta(ge=0, le=999)] | None
Stat = Literal["count", "strength", "allowance", "bonus", "value"]


class Profile(Record, frozen=True):
    """A type of counter. A number is None until the players enter it."""

    kind: CounterKind | None = None
    side: Side | None = None
    count: Number = None
    strength: Number = None
    bracketed: bool = False
    allowance: Number = None
    bonus: Number = None
    value: Number = None
    arrives_later: bool = False
    ours: bool = False

    def number(self, stat: Stat) -> int | None:
        numbers: dict[Stat, int | None] = {
            "count": self.count,
            "strength": self.strength,
            "allowance": self.allowance,
            "bonus": self.bonus,
            "value": self.value,
        }
        return numbers[stat]


class Place(Record, frozen=True):
    value: Number = None
    cost: Annotated[int, Meta(ge=1, le=99)] | None = None
    ours: bool = False


class Link(Record, frozen=True):
    """How the players say that two locations are joined. It overrides what their shapes say."""

    adjacent: bool | None = None
    rail: bool | None = None


class Limits(Record, frozen=True):
    """One box of the Turn Track."""

    special_team_min: Number = None
    special_team_max: Number = None
    fugitive_min: Number = None
    fugitive_max: Number = None
    spy_min: Number = None
    spy_max: Number = None
    supply_min: Number = None
    supply_max: Number = None
    total: Number = None
    ours: bool = False

    def of(self, kind: CounterKind) -> tuple[int | None, int | None]:
        """Return the fewest and the most counters of a kind that the Turn Track places."""
        spans: dict[CounterKind, tuple[int | None, int | None]] = {
            "special-team": (self.special_team_min, self.special_team_max),
            "fugitive": (self.fugitive_min, self.fugitive_max),
            "spy": (self.spy_min, self.spy_max),
            "supply": (self.supply_min, self.supply_max),
        }
        return spans[kind]


class OwnEntries(Record, frozen=True):
    profiles: dict[Name, Profile] = {}  # noqa: RUF012 - msgspec makes a new one each time
    places: dict[Name, Place] = {}  # noqa: RUF012
    links: dict[str, Link] = {}  # noqa: RUF012 - by "one | other"
    turns: dict[Name, Limits] = {}  # noqa: RUF012 - by number, or "all"


PROFILES = {
    "Panzer division": Profile("combat", "german", allowance=12),
    "Infantry": Profile("combat", "german"),
    "Engineers": Profile("engineer", "german"),
    "Gestapo": Profile("gestapo", "german"),
    "Depot": Profile("depot", "german"),
    "Fort": Profile("fort", "german", arrives_later=True),
    **dict.fromkeys(("Model", "Goring", "OKW"), Profile("commander", "german", 1, arrives_later=True)),
    "Special team": Profile("special-team", "allied"),
    "Spy": Profile("spy", "allied"),
    "Fugitive": Profile("fugitive", "allied"),
    "Supply": Profile("supply", "allied"),
    "FFI team": Profile("team", "ffi"),
    "FFI battalion": Profile("formation", "ffi"),
    "FFI brigade": Profile("formation", "ffi"),
    "FFI Leader": Profile("leader", "ffi"),
    "FTP team": Profile("team", "ftp"),
    "FTP battalion": Profile("formation", "ftp"),
    "FTP brigade": Profile("formation", "ftp"),
    "FTP Leader": Profile("leader", "ftp"),
}
TURNS = {"4": Limits(special_team_min=1, fugitive_min=2, supply_min=4, total=12)}
NUMBERS: dict[Stat, str] = {
    "count": "Counters in the set",
    "strength": "Strength",
    "allowance": "Operations Allowance",
    "bonus": "Leader bonus",
    "value": "Fugitive value",
}
FORMS = {
    "profiles": form(
        Profile,
        kind=Input("Kind", "combat"),
        side=Input("Owner", GERMAN, options=tuple(SIDES)),
        **{str(key): Input(label, high=99) for key, label in NUMBERS.items()},
        bracketed="Its strength is in brackets",
        arrives_later="It stays off at set-up",
    )
}


class Numbers(NamedTuple):
    profiles: dict[str, Profile]
    places: dict[str, Place]
    links: tuple[tuple[str, Link], ...]
    turns: dict[str, Limits]

    def limits(self, turn: int) -> Limits:
        layers = (self.turns.get("all"), TURNS.get(str(turn)), self.turns.get(str(turn)))
        return Limits(**{key: value for one in layers if one for key, value in msgspec.to_builtins(one).items()})


class _Catalogue(BookCatalogue[OwnEntries, Numbers]):
    own_type = OwnEntries
    forms = FORMS
    printed = {"profiles": PROFILES}  # noqa: RUF012

    def join(self, own: OwnEntries, source: str) -> Numbers:
        """Add the players' entries to the book's. An entry named as one of the book's fills in that profile."""
        profiles = dict(PROFILES)
        for name, entered in own.profiles.items():
            base = profiles.get(name, Profile())
            profile = msgspec.convert(msgspec.to_builtins(base) | msgspec.to_builtins(entered), Profile)
            place = f'{source}, homebrew, profile "{name}"'
            if profile.kind is None:
                raise InputError(f"{place}: give it a kind, one of {', '.join(get_args(CounterKind))}.")
            owners = OWNERS[profile.kind]
            if profile.side is None and len(owners) == 1:
                profile = msgspec.structs.replace(profile, side=owners[0])
            if profile.side not in owners:
                raise InputError(f"{place}: the side of a {profile.kind} must be {' or '.join(owners)}.")
            profiles[name] = profile
        return Numbers(profiles, own.places, tuple(own.links.items()), own.turns)

    def profiles(self, homebrew: Homebrew) -> dict[str, bool]:
        return {name: False for name, profile in self(homebrew).profiles.items() if profile.count != 0}

    def own_profiles(self, homebrew: Homebrew) -> set[str]:
        return {name for name, profile in self(homebrew).profiles.items() if profile.ours}


catalogue = _Catalogue()
