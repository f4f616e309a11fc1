"""The keys that name a profile, a weapon, a state or a side."""

from collections.abc import Iterator

from companion.guide.own_games.keys import Entry, Key

SIDES = "sides"  # no section: a side is there while a profile has it
SECTION_BY_NAME = {"profile": "profiles", "weapons": "weapons", "inflicts": "states", "side": SIDES}


def section_named_by(key: Key) -> str | None:
    if key.kind not in ("text", "several"):
        return None
    return SIDES if key.id == "Turns.first" else SECTION_BY_NAME.get(key.name)


def references(root: Entry, section: str) -> Iterator[tuple[Entry, Key]]:
    for entry in root.walk():
        for key in entry.keys.values():
            if entry.values.get(key.name) and section_named_by(key) == section:
                yield entry, key


def named_by(entry: Entry, key: Key) -> list[str]:
    return list(entry.values[key.name]) if key.kind == "several" else [entry.values[key.name]]


def redirect(root: Entry, section: str, names: dict[str, str]) -> None:
    for entry, key in references(root, section):
        renamed = [names.get(name, name) for name in named_by(entry, key)]
        entry.values[key.name] = renamed if key.kind == "several" else renamed[0]


def remove(root: Entry, entry: Entry) -> None:
    """Take out an entry, with all that names it. A spawn, a goal or a scenario's figure goes with its profile."""
    *_, section, name = entry.path
    holder = next(one for one in root.walk() if one.path == entry.path[:-2])
    del holder.values[str(section)][name]
    if holder.shape.__name__ == "Spawn" and not holder.get("table") and not holder.get("profile"):
        holder.values["profile"] = entry.values.get("profile", "")
    if not isinstance(name, str):
        return
    for user, key in reversed(list(references(root, str(section)))):  # backwards, so that the lists' numbers hold
        if name not in named_by(user, key):
            continue
        if key.kind == "several":
            user.values[key.name] = [other for other in named_by(user, key) if other != name]
        elif key.name == "profile" and not user.values.get("table"):
            remove(root, user)
        else:
            del user.values[key.name]
    for spawn in reversed(root.inside(root.keys["spawns"])):  # one whose table has lost its last row
        if spawn.get("profile") == name and section == "profiles":
            remove(root, spawn)
