"""Which keys matter, given the others, and what a new entry starts as. Together they keep every default playable."""

from collections.abc import Callable

from companion.guide.own_games.keys import NAME, Entry, Key, Values
from engine.games.own.ai.deeds import NEEDS_NO_FOE
from engine.games.own.data.checking import TERRAIN_KINDS
from engine.games.own.data.vocabulary import ENEMY, PLAYERS
from storage.names import free_name

Test = Callable[[Entry], object]

DICE = {"RulesFile.die", "Profile.save", "Condition.hit", "Condition.save"}
DICE |= {f"Weapon.{name}" for name in ("dice", "hit", "cover", "damage", "pierce")}
# While its test fails, a key is hidden, and left out of the file. The draft keeps what was typed.
ONLY_IF: dict[str, Test] = {
    "Profile.behaviour": lambda profile: profile.get("side") != PLAYERS,
    "Behaviour.distance": lambda line: line.get("do") == "keep-distance",
    "Weapon.scatter": lambda weapon: weapon.get("blast"),
    "Weapon.on_target": lambda weapon: weapon.get("blast"),
    "Spawn.profile": lambda spawn: not spawn.get("table"),
    "Spawn.within": lambda spawn: spawn.get("when") == "near",
    "Goal.turns": lambda goal: goal.get("kind") in ("survive", "hold"),
    "Goal.profile": lambda goal: goal.get("kind") == "defeat",
}
# These are hidden too, but do no harm in the file.
SHOWN_IF: dict[str, Test] = {
    "RulesFile.diagonals": lambda rules: rules.get("space") == "squares",
    "RulesFile.feet_per_square": lambda rules: rules.get("unit") == "feet",
    "Behaviour.target": lambda line: line.get("do") not in NEEDS_NO_FOE and line.get("when") != "hears",
    "Behaviour.crowd": lambda line: line.get("do") not in NEEDS_NO_FOE and line.get("when") != "hears",
    "Behaviour.crowd_within": lambda line: line.get("crowd") or line.get("crowd_within"),
    "Behaviour.within": lambda line: line.get("when") not in ("always", "touching") or line.get("within") is not None,
    "Weapon.shielding": lambda weapon: any(map(weapon.get, ("blast", "cone", "line"))),
    "Goal.count": lambda goal: goal.get("kind") != "survive",
}
USUAL_DISTANCE, USUAL_TURNS = 6, 8


def applies(entry: Entry, key: Key) -> bool:
    return key.id not in ONLY_IF or bool(ONLY_IF[key.id](entry))


def is_shown(root: Entry, entry: Entry, key: Key) -> bool:
    if key.id in DICE:
        return bool(root.get("combat") == "dice")
    return applies(entry, key) and (key.id not in SHOWN_IF or bool(SHOWN_IF[key.id](entry)))


def units_on(space: str) -> list[str]:
    return [*([space] if space != "free" else []), "inches", "cm", "feet"]


def follow_choice(root: Entry, entry: Entry, key: Key) -> None:
    """Fill in what a choice that has just been made needs, and clear what it makes senseless."""
    values = entry.values
    if key.id == "RulesFile.space" and values.get("unit") not in units_on(entry.get("space")):
        values.pop("unit", None)
    if key.id in ("Behaviour.when", "Spawn.when") and entry.get("when") == "near":
        values.setdefault("within", USUAL_DISTANCE)
    if key.id == "Behaviour.do" and entry.get("do") == "keep-distance":
        values.setdefault("distance", USUAL_DISTANCE)
    if key.id == "Behaviour.when" and entry.get("when") == "hears" and entry.get("do") not in NEEDS_NO_FOE:
        values["do"] = "chase"
    if key.id == "Goal.kind":
        last = root.inside(root.keys["turns"])[0].get("last")
        values.pop("count", None)  # ten foes to defeat are not ten figures to get out
        values.setdefault("turns", min(USUAL_TURNS, last) if isinstance(last, int) else USUAL_TURNS)


def enemies(root: Entry) -> list[str]:
    return [key for key, one in root.values.get("profiles", {}).items() if one.get("side", PLAYERS) != PLAYERS]


def first_game() -> Values:
    """Return the least that makes a good game."""
    return {
        "title": "My game",
        "profiles": {
            "Hero": {"move": 6, "wounds": 3, "weapons": ["Pistol"]},
            "Zombie": {"side": ENEMY, "move": 4, "weapons": ["Bite"], "behaviour": _usual_lines()},
        },
        "weapons": {"Pistol": {"range": 12, "dice": 2, "cover": 1}, "Bite": {"range": 0}},
        "spawns": [{"profile": "Zombie", "count": "1d3"}],
        "goals": [{"kind": "defeat", "count": 10}],
    }


def new_entry(root: Entry, key: Key, side: str) -> Values:
    """Return a new entry of a list or a section. A profile is like the first of its side."""
    fresh: Values = {}
    match key.shape.__name__:
        case "Profile":
            side = ENEMY if side == ENEMY else PLAYERS
            like = next((one.values for one in root.inside(key) if one.get("side") == side), {})
            fresh = {"side": side, "move": 6} | {name: like[name] for name in ("move", "wounds") if name in like}
            fresh |= {NAME: "Enemy" if side == ENEMY else "Hero", "weapons": like.get("weapons", [])[:1]}
            fresh |= {"behaviour": _usual_lines()} if side == ENEMY and fresh["weapons"] else {}
        case "Weapon":
            die = root.get("die")
            fresh = {"range": 12, "hit": die // 2 + 1 if isinstance(die, int) else 4}
        case "Behaviour":
            fresh = {"when": "sees", "do": "chase"}
        case "Spawn" | "Weighted":
            fresh = {"profile": next(iter(enemies(root)), "")}
        case "Goal":
            fresh = {"kind": "defeat", "count": 10}
    if key.kind == "named":
        taken = [one.values[NAME] for one in root.inside(key)]
        free_kinds = (kind for kind in TERRAIN_KINDS if kind not in taken)
        name = fresh.get(NAME, key.title.removesuffix("s"))
        fresh[NAME] = next(free_kinds, TERRAIN_KINDS[0]) if key.name == "terrain" else free_name(name, taken, "{} {}")
    return fresh


def _usual_lines() -> list[Values]:
    return [{"when": "in-range", "do": "attack"}, {"do": "charge"}]
