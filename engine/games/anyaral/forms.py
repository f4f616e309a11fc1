"""What the rulebook leaves out: the forms in which players write it, and the questions for what they left blank."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.game import Field
from engine.core.homebrew import entries, learn
from engine.core.setup import Homebrew
from engine.games.anyaral import book
from engine.games.anyaral.book import catalogue
from engine.games.anyaral.sheet import Go, World

ASKED = "Left blank, it is asked for when a game needs it."
THEMES = ("Core", "Ferals", "Mercenaries", "first theme", "second theme", "third theme")
SINGLE_FORMS = {"table": "Points limit, Blast Template and boats"}
FORMS = {
    "profiles": (
        Field("cost", "Points", "number", None, 0, 999),
        Field("models", "Models for those points", "number", 1, 1, 20),
        Field("movement", "Movement", "decimal", 6, 0, 30),
        Field("combat", "Combat", "number", 3, 0, 12),
        Field("support", "Support", "number", 1, 0, 12),
        Field("save", "Toughness", "number", 5, 1, book.NO_SAVE, note="7 is no save."),
        Field("stamina", "Stamina", "number", 0, 0, 12),
        Field("size", "Size", "choice", "Small", options=tuple(book.BASES_MM)),
        Field("descriptors", "Descriptors", "several", ("Troop",), options=book.DESCRIPTORS),
        Field("culture", "Culture", "choice", book.CULTURES[0], options=book.CULTURES),
        Field("theme", "Theme", "choice", "Core", options=THEMES, note="Models of different themes are Allies."),
        Field("leadership", "Leadership", "choice", book.LEADERSHIP[0], options=book.LEADERSHIP),
        Field("command", "Command", "decimal", None, 0, 48),
        Field("selects", "Models that it selects", "number", None, 0, 24, note=ASKED),
        Field(
            "weapons", "Weapons", "several", (), options=(*book.OURS.weapons, *book.BOOK.weapons), also_from="weapons"
        ),
        Field("abilities", "Abilities", "several", (), options=tuple(sorted(book.ABILITIES))),
        Field("charge", "Charge: extra stones", "number", None, 0, 12),
        *(Field(key, f"{key.capitalize()}: inches", "decimal", None, 0, 24) for key in ("lunge", "pounce", "sprint")),
        Field("vehicle", "Vehicle: crew", "number", None, 0, 12, note="Fill in only those that it has."),
        Field(
            "friends",
            "Favoured Allies",
            "several",
            (),
            also_from="profiles",
            note="The rest matters only if the Wild plays it.",
        ),
        Field("counter", "Counter", "choice", "1st Green", options=book.COUNTERS),
        Field("initiative", "Initiative", "number", 3, 1, 9),
        Field("erac", "Erac colours", "several", ("Green",), options=book.COLOURS),
        Field("behaviours", "Behaviours", "several", ("Engage", "Gang Up"), options=book.BEHAVIOURS),
        Field("follow", "Failing those, follows at", "decimal", 0, 0, 48),
        Field("shoot_from", "Shoots from", "decimal", None, 0, 48),
        Field("shoot_stones", "Shoots with stones", "number", None, 0, 12),
    ),
    "weapons": (
        Field("move", "Move", "decimal", None, 0, 30),
        Field("range", "Range", "decimal", None, 0, 99, note=ASKED),
        Field("stones", "Combat Stones", "number", 2, 0, 12),
        Field("blast", "Uses the Blast Template", "flag", False),
        Field("full_blast", "Extra stones at Full Blast", "number", 0, 0, 12),
        Field("abilities", "Abilities", "several", (), options=book.SHOT_ABILITIES),
    ),
    "table": (
        Field("points", "Points limit", "number", None, 0, 9999, note="Left blank, it is the scenario's."),
        Field("template_length_mm", "Template's length, mm", "decimal", None, 1, 999),
        Field("template_narrow_mm", "Its narrow end, mm", "decimal", None, 1, 999),
        Field(
            "template_wide_mm",
            "Its wide end, mm",
            "decimal",
            None,
            1,
            999,
            note="The book gives no size. Until you do, ours is {:g} mm long and widens from {:g} to {:g}.".format(
                *book.OUR_TEMPLATE_MM
            ),
        ),
        Field("top_speed", "A steamboat's top Speed", "number", 3, 1, 6),
    ),
}
NUMBERED = {
    "Charge": "How many extra stones does {}'s Charge give?",
    "Lunge": "How many inches does {} Lunge?",
    "Pounce": "How many inches does {} Pounce?",
    "Sprint": "How many inches does {} Sprint?",
    "Vehicle": "How many crew does {} carry?",
}


class Gap(NamedTuple):
    section: str
    name: str
    key: str
    question: str
    high: int
    guess: int  # for the automatic player only


def book_entries() -> Homebrew:
    known = catalogue({})
    return entries({key: FORMS[key] for key in ("profiles", "weapons")}, profiles=known.profiles, weapons=known.weapons)


def gaps(state: World) -> list[Gap]:
    """The numbers that the models on the table need, and that nobody has given."""
    known = catalogue(state.homebrew)
    names = sorted({figure.profile for figure in state.figures.values()})
    found = [gap for name in names for gap in _profile_gaps(name, known.profiles[name])]
    for weapon in (known.weapons[key] for key in sorted({w for name in names for w in known.profiles[name].weapons})):
        if weapon.move is None:
            found.append(Gap("weapons", weapon.name, "move", f"What is the {weapon.name}'s Move, in inches?", 12, 3))
        if weapon.range is None and not weapon.blast:
            found.append(Gap("weapons", weapon.name, "range", f"What is the {weapon.name}'s range, in inches?", 99, 12))
    return found


def fill_gaps(play: Go) -> None:
    for gap in gaps(play.state):
        learn(play.state, gap.section, gap.name, gap.key, play.enter(gap.question, 0, gap.high, default=gap.guess))


def _profile_gaps(name: str, profile: book.Profile) -> Iterator[Gap]:
    wanted = [("cost", f"How many points does {name} cost?", 999, 20)]
    if profile.leadership != book.LEADERSHIP[0]:
        wanted.append(("command", f"What is {name}'s Command, in inches?", 24, 6))
        wanted.append(("selects", f"How many models does {name}'s {profile.leadership} select?", 24, 3))
    wanted += [(each.lower(), text.format(name), 12, 2) for each, text in NUMBERED.items() if each in profile.abilities]
    return (Gap("profiles", name, *each) for each in wanted if getattr(profile, each[0]) is None)
