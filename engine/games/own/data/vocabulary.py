"""Every key of a rules file. The guide's forms are made from these, so each has a title and a description.

Lengths are in the file's `unit`, unless their names end in `_mm`.
"""

from typing import Annotated, Literal

from msgspec import Meta, field

from engine.core.kit.lengths import Unit
from engine.core.position import MAX_FIGURES, Mark, Placement
from engine.geometry.cells.grid import Diagonals
from engine.geometry.forms import BaseShape
from storage.shapes import Mat, Name, Record, TerrainList

PLAYERS, ENEMY = "players", "enemy"
MOST_ENTRIES, MOST_LINES, MOST_DICE, MOST_TURNS, MOST_ENEMIES = 100, 20, 40, 200, 300

Key = Annotated[str, Meta(min_length=1, max_length=40)]  # of a profile, weapon, state or side
Distance = Annotated[float, Meta(ge=0, le=1000)]
Face = Annotated[int, Meta(ge=1, le=101)]
Modifier = Annotated[int, Meta(ge=-100, le=100)]
Count = Annotated[int, Meta(ge=1, le=100)]
Turn = Annotated[int, Meta(ge=1, le=MOST_TURNS)]
Percent = Annotated[float, Meta(gt=0, le=100)]
Actions = Annotated[int, Meta(ge=1, le=10)]
Size = Annotated[float, Meta(ge=5, le=300)]
Amount = Annotated[int, Meta(ge=0, le=MOST_ENEMIES)] | Annotated[str, Meta(max_length=20)]  # 3, or dice: "2d6+1"


def told(title: str, description: str = "") -> Meta:
    return Meta(title=title, description=description or None)


class Weapon(Record, frozen=True):
    range: Annotated[Distance, told("Range", "0 is contact.")]
    dice: Annotated[int, Meta(ge=1, le=MOST_DICE), told("Dice")] = 1
    hit: Annotated[Face, told("Hits on", "A die of this or more is a hit.")] = 4
    cover: Annotated[Modifier, told("Cover", "Added to that, once, if the target is obscured.")] = 0
    damage: Annotated[Count, told("Damage", "The wounds of each hit that is not saved.")] = 1
    pierce: Annotated[Modifier, told("Pierce", "Added to the number that a save needs.")] = 0
    least_range: Annotated[Distance, told("Least range")] = 0
    arc: Annotated[float, Meta(gt=0, le=360), told("Arc", "Degrees, about the way that the figure faces.")] = 360
    blast: Annotated[Distance, told("Blast", "The radius of a burst at the place aimed at.")] = 0
    cone: Annotated[float, Meta(ge=0, le=180), told("Cone", "Its width in degrees. It is as long as the range.")] = 0
    line: Annotated[Distance, told("Line", "Its width. It is as long as the range.")] = 0
    shielding: Annotated[bool, told("Walls shield", "From a blast, cone or line.")] = True
    scatter: Annotated[Amount, told("Scatter", 'How far a blast lands from its mark, such as "1d6".')] = 0
    on_target: Annotated[Face | None, told("On target", "A die of this or more means no scatter.")] = None
    noise: Annotated[Distance, told("Noise", "How far it is heard.")] = 0
    uses: Annotated[Count | None, told("Uses", "In a game, for each figure. Blank is no limit.")] = None
    inflicts: Annotated[Name, told("Inflicts", "The state that a wound from it brings.")] = ""

    @property
    def is_template(self) -> bool:
        return bool(self.blast or self.cone or self.line)


class Condition(Record, frozen=True):
    """One of the file's `states`."""

    turns: Annotated[Turn | None, told("Lasts", "The figure's own turns. Blank is until it is taken off.")] = None
    move: Annotated[float, Meta(ge=-1000, le=1000), told("Move", "Added to its move.")] = 0
    actions: Annotated[Modifier, told("Actions", "Added to its actions.")] = 0
    hit: Annotated[Modifier, told("Aim", "Added to the number that its attacks need.")] = 0
    save: Annotated[Modifier, told("Save", "Added to the number that its save needs.")] = 0
    wounds: Annotated[int, Meta(ge=0, le=100), told("Wounds", "Taken at the end of each of its turns.")] = 0
    unseen: Annotated[bool, told("Unseen", "The enemy cannot see it. Attacking ends the state.")] = False
    chosen: Annotated[bool, told("Can be chosen", "A player's figure may take it on for an action.")] = False


When = Literal["always", "touching", "in-range", "sees", "remembers", "near", "hears", "wounded"]
Deed = Literal[
    "attack", "chase", "charge", "cover-and-shoot", "take-cover", "keep-distance", "objective", "wander", "wait"
]


class Behaviour(Record, frozen=True, kw_only=True):
    """One line of an enemy's list. It follows the first whose condition holds and whose deed can be done."""

    when: Annotated[When, told("When")] = "always"
    within: Annotated[Distance | None, told("Within", "Only foes, or noises, this near count.")] = None
    do: Annotated[Deed, told("Do")]
    target: Annotated[Literal["nearest", "weakest", "strongest"], told("Target")] = "nearest"
    distance: Annotated[Distance | None, told("Distance", "The one to keep.")] = None
    crowd: Annotated[Count | None, told("Crowd", "If this many touch its target, it takes another.")] = None
    crowd_within: Annotated[Distance | None, told("Crowd within", "It notices a crowd only this near.")] = None
    chance: Annotated[Percent, told("Chance", "In per cent, that the line is followed.")] = 100


class Profile(Record, frozen=True, kw_only=True):
    side: Annotated[Key, told("Side", '"players", "enemy", or a name of your own.')] = PLAYERS
    move: Annotated[Distance, told("Move")]
    wounds: Annotated[Count, told("Wounds")] = 1
    save: Annotated[Face | None, told("Save", "One die for each hit. This or more cancels it.")] = None
    actions: Annotated[Actions | None, told("Actions", "Blank is the usual number.")] = None
    weapons: Annotated[tuple[Name, ...], Meta(max_length=10), told("Weapons")] = ()
    base_mm: Annotated[Size, told("Base, in mm")] = 25
    base_length_mm: Annotated[Size | None, told("Base's length, in mm", "Front to back, if that differs.")] = None
    base_shape: Annotated[BaseShape, told("Base's shape", "An oval with no length is round.")] = "oval"
    faces: Annotated[bool, told("Has a facing", "Even on a round base, and with no weapon that has an arc.")] = False
    as_unit: Annotated[bool, told("Comes as a unit", "Those that are set out or spawned together are one.")] = False
    height_mm: Annotated[float, Meta(ge=1, le=500), told("Height, in mm")] = 32
    behaviour: Annotated[tuple[Behaviour, ...], Meta(max_length=MOST_LINES), told("Behaviour")] = ()


class TerrainRule(Record, frozen=True):
    """What a kind of terrain does. What is left out stays as it usually is."""

    going: Annotated[Literal["open", "rough", "solid"] | None, told("Going")] = None
    sight: Annotated[Literal["clear", "obscures", "blocks"] | None, told("Sight")] = None


class Turns(Record, frozen=True):
    order: Annotated[Literal["sides", "alternate"], told("Order", "Whole sides, or one figure from each.")] = "sides"
    first: Annotated[Name, told("First side", "Blank is the players.")] = ""
    actions: Annotated[
        Actions | None,
        told("Actions", "Each is a move or an attack. Blank is one move and one attack."),
    ] = None
    most_moves: Annotated[Count | None, told("Most moves", "Of a figure's actions.")] = None
    most_attacks: Annotated[Count | None, told("Most attacks", "Of a figure's actions.")] = None
    enemy_actions: Annotated[Actions, told("Enemy's actions", "Lines that each follows.")] = 1
    enemy_figures: Annotated[
        Amount | None, told("Enemies that act", 'Such as "2d6", the nearest first. Blank is all.')
    ] = None
    last: Annotated[Turn, told("Last turn", "If nobody has won by its end, the enemy has.")] = 20


class Weighted(Record, frozen=True):
    profile: Annotated[Name, told("Profile")]
    weight: Annotated[Count, told("Weight")] = 1
    first: Annotated[Turn, told("From turn")] = 1


Place = Literal["edge", "spawn", "north", "south", "east", "west"]


class Spawn(Record, frozen=True):
    profile: Annotated[Name, told("Profile")] = ""
    table: Annotated[
        tuple[Weighted, ...], Meta(max_length=MOST_LINES), told("Table", "In place of one profile: a draw for each.")
    ] = ()
    count: Annotated[Amount, told("How many", 'A number, or dice such as "1d3".')] = 1
    at: Annotated[Place, told("Where", "Any edge, the marked spawn points, or one edge.")] = "edge"
    when: Annotated[
        Literal["turn", "noise", "near"], told("When", "Each turn, after a noise, or when a player is near.")
    ] = "turn"
    within: Annotated[Distance | None, told("Within", "How near to the place a player must be.")] = None
    every: Annotated[Turn, told("Every", "So many turns.")] = 1
    first: Annotated[Turn | None, told("First turn")] = None
    last: Annotated[Turn | None, told("Last turn")] = None
    grows: Annotated[Turn | None, told("Grows", "One more comes for each so many turns played.")] = None
    chance: Annotated[Percent, told("Chance", "In per cent.")] = 100
    as_unit: Annotated[bool, told("As a unit", "Those that come together keep together.")] = False


class Goal(Record, frozen=True):
    """The first side to meet one of its goals wins. So does the last side with a figure, if it gets no spawns."""

    kind: Annotated[Literal["defeat", "survive", "escape", "reach", "hold", "collect"], told("Goal")]
    side: Annotated[Name, told("Side", "Blank is every side that the players play.")] = ""
    count: Annotated[
        Annotated[int, Meta(ge=1, le=1000)] | None,
        told("How many", "Foes to defeat, figures to get out, or objectives. Blank is all."),
    ] = None
    profile: Annotated[Name, told("Profile", "Of the foes to defeat. Blank is any.")] = ""
    turns: Annotated[Turn | None, told("Turns", "To survive, or to hold an objective.")] = None


class Scenario(Record, frozen=True):
    """A position file's keys, but for its game."""

    title: Name
    table: Mat
    about: Annotated[str, Meta(max_length=1_000)] = ""
    terrain: TerrainList = ()
    figures: Annotated[tuple[Placement, ...], Meta(max_length=MAX_FIGURES)] = ()
    marks: Annotated[tuple[Mark, ...], Meta(max_length=200)] = ()


ENTRIES = Meta(max_length=MOST_ENTRIES)


class RulesFile(Record, frozen=True, kw_only=True):
    title: Annotated[str, Meta(min_length=1, max_length=60), told("Name")]
    about: Annotated[str, Meta(max_length=300, title="About")] = ""
    space: Annotated[Literal["free", "squares", "hexes"], Meta(title="Board")] = "free"
    unit: Annotated[Unit | None, Meta(title="Unit", description="Of every move and range.")] = None
    diagonals: Annotated[Diagonals, Meta(title="Diagonals", description="What a diagonal step counts.")] = "one"
    feet_per_square: Annotated[
        float, Meta(ge=0.1, le=100, title="Feet to a square", description="Or to a hex, or an inch of free ground.")
    ] = 5
    die: Annotated[int, Meta(ge=2, le=100, title="Die", description="Its faces.")] = 6
    sight: Annotated[Literal["flat", "true-height"], Meta(title="Sight")] = "flat"
    measure: Annotated[Literal["level", "air"], Meta(title="Range", description="Level, or through the air.")] = "level"
    figures_block: Annotated[bool, Meta(title="Figures block sight")] = False
    rough_cost: Annotated[int, Meta(ge=1, le=10, title="Rough ground", description="Counts so many times.")] = 2
    coherency: Annotated[
        Distance | None, told("Units keep within", "The widest gap in a unit. Blank is 2 inches, squares or hexes.")
    ] = None
    combat: Annotated[
        Literal["dice", "players"], Meta(title="Combat", description="By these dice, or by your own book.")
    ] = "dice"
    most_enemies: Annotated[int, Meta(ge=1, le=MOST_ENEMIES, title="Most enemies", description="At one time.")] = 60
    turns: Turns = field(default_factory=Turns)
    weapons: Annotated[dict[Key, Weapon], ENTRIES] = {}  # noqa: RUF012 - msgspec makes a new one each time
    states: Annotated[dict[Key, Condition], ENTRIES] = {}  # noqa: RUF012
    profiles: Annotated[dict[Key, Profile], ENTRIES]
    terrain: Annotated[dict[Key, TerrainRule], ENTRIES] = {}  # noqa: RUF012
    spawns: Annotated[tuple[Spawn, ...], Meta(max_length=MOST_LINES)] = ()
    goals: Annotated[tuple[Goal, ...], Meta(max_length=MOST_LINES)] = ()
    scenarios: Annotated[tuple[Scenario, ...], Meta(max_length=MOST_LINES)] = ()
