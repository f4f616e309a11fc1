"""The forms in which players write their own profiles, weapons and table settings."""

from engine.core.game import FormField
from engine.core.position import Homebrew
from engine.core.scenario.custom_profiles import entries
from engine.games.anyaral.data import book
from engine.games.anyaral.data.book import catalogue

ASKED = "Left blank, it is asked for when a game needs it."
THEMES = ("Core", "Ferals", "Mercenaries", "first theme", "second theme", "third theme")
SINGLE_FORMS = {"table": "Points limit, Blast Template and boats"}
FORMS = {
    "profiles": (
        FormField("cost", "Points", "number", None, 0, 999),
        FormField("models", "Models for those points", "number", 1, 1, 20),
        FormField("movement", "Movement", "decimal", 6, 0, 30),
        FormField("combat", "Combat", "number", 3, 0, 12),
        FormField("support", "Support", "number", 1, 0, 12),
        FormField("save", "Toughness", "number", 5, 1, book.NO_SAVE, note="7 is no save."),
        FormField("stamina", "Stamina", "number", 0, 0, 12),
        FormField("size", "Size", "choice", "Small", options=tuple(book.BASES_MM)),
        FormField("descriptors", "Descriptors", "several", ("Troop",), options=book.DESCRIPTORS),
        FormField("culture", "Culture", "choice", book.CULTURES[0], options=book.CULTURES),
        FormField("theme", "Theme", "choice", "Core", options=THEMES, note="Models of different themes are Allies."),
        FormField("leadership", "Leadership", "choice", book.NO_LEADERSHIP, options=book.LEADERSHIP),
        FormField("command", "Command", "decimal", None, 0, 48),
        FormField("selects", "Models that it selects", "number", None, 0, 24, note=ASKED),
        FormField(
            "weapons", "Weapons", "several", (), options=(*book.OURS.weapons, *book.BOOK.weapons), also_from="weapons"
        ),
        FormField("abilities", "Abilities", "several", (), options=tuple(sorted(book.ABILITIES))),
        FormField("charge", "Charge: extra stones", "number", None, 0, 12),
        *(
            FormField(key, f"{key.capitalize()}: inches", "decimal", None, 0, 24)
            for key in ("lunge", "pounce", "sprint")
        ),
        FormField("vehicle", "Vehicle: crew", "number", None, 0, 12, note="Fill in only those that it has."),
        FormField(
            "friends",
            "Favoured Allies",
            "several",
            (),
            also_from="profiles",
            note="The rest matters only if the Wild plays it.",
        ),
        FormField("counter", "Counter", "choice", "1st Green", options=book.COUNTERS),
        FormField("initiative", "Initiative", "number", 3, 1, 9),
        FormField("erac", "Erac colours", "several", ("Green",), options=book.COLOURS),
        FormField("behaviours", "Behaviours", "several", ("Engage", "Gang Up"), options=book.BEHAVIOURS),
        FormField("follow", "Failing those, follows at", "decimal", 0, 0, 48),
        FormField("shoot_from", "Shoots from", "decimal", None, 0, 48),
        FormField("shoot_stones", "Shoots with stones", "number", None, 0, 12),
    ),
    "weapons": (
        FormField("move", "Move", "decimal", None, 0, 30),
        FormField("range", "Range", "decimal", None, 0, 99, note=ASKED),
        FormField("stones", "Combat Stones", "number", 2, 0, 12),
        FormField("blast", "Uses the Blast Template", "flag", False),
        FormField("full_blast", "Extra stones at Full Blast", "number", 0, 0, 12),
        FormField("abilities", "Abilities", "several", (), options=book.SHOT_ABILITIES),
    ),
    "table": (
        FormField("points", "Points limit", "number", None, 0, 9999, note="Left blank, it is the scenario's."),
        FormField("template_length_mm", "Template's length, mm", "decimal", None, 1, 999),
        FormField("template_narrow_mm", "Its narrow end, mm", "decimal", None, 1, 999),
        FormField(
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
        FormField("top_speed", "A steamboat's top Speed", "number", 3, 1, 6),
    ),
}


def book_entries() -> Homebrew:
    known = catalogue({})
    return entries({key: FORMS[key] for key in ("profiles", "weapons")}, profiles=known.profiles, weapons=known.weapons)
