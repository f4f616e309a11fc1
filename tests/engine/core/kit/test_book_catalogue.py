"""A catalogue joins a book with the players' own entries, and its forms follow from its records."""

from typing import Annotated, Literal

import pytest
from msgspec import Meta, structs

from engine.core.game import FormField
from engine.core.kit.catalogue import BookCatalogue, ProfilesAndWeapons, numbers_beside, pick_each
from engine.core.kit.forms import Input, form
from storage.errors import InputError
from storage.shapes import Record


class Profile(Record, frozen=True):
    move: Annotated[int, Meta(ge=1, le=12)]
    gear: tuple[str, ...] = ()
    flies: bool = False


class Weapon(Record, frozen=True):
    kind: Literal["sling", "bow"] = "sling"
    range: Annotated[float, Meta(gt=0, le=48)] | None = None


Numbers = ProfilesAndWeapons[Profile, Weapon]
PROFILES, WEAPONS = {"Scout": Profile(6, flies=True)}, {"Long Bow": Weapon("bow")}


class Archers(BookCatalogue[Numbers, Numbers]):
    own_type = Numbers
    forms = {"profiles": form(Profile, move="Move", gear="Gear")}  # noqa: RUF012
    printed = {"profiles": PROFILES}  # noqa: RUF012

    def join(self, own, source):
        profiles = {
            name: structs.replace(each, gear=pick_each(each.gear, WEAPONS, "weapon", source))
            for name, each in own.profiles.items()
        }
        return Numbers(PROFILES | profiles, WEAPONS)

    def profiles(self, homebrew):
        return dict.fromkeys(self(homebrew).profiles, False)


def test_own_entries_join_the_books_with_the_books_spelling():
    numbers = Archers()({"profiles": {"Nan": {"move": 4, "gear": ["longbow"]}}})
    assert numbers.profiles == {**PROFILES, "Nan": Profile(4, ("Long Bow",))}


def test_equal_homebrews_are_read_once():
    catalogue = Archers()
    first = catalogue({"profiles": {"Nan": {"move": 4}}})
    assert "Nan" not in catalogue({}).profiles
    assert catalogue({"profiles": {"Nan": {"move": 4}}}) is first


@pytest.mark.parametrize(
    ("entry", "problem"),
    [({"move": 13}, "mine, homebrew, profiles, Nan, move"), ({"move": 4, "gear": ["Axe"]}, "mine: there is no weapon")],
)
def test_a_bad_entry_is_refused_with_its_place(entry, problem):
    with pytest.raises(InputError, match=problem):
        Archers().check_homebrew({"profiles": {"Nan": entry}}, "mine")


def test_the_book_gives_only_what_the_forms_ask_for():
    assert Archers().book() == {"profiles": {"Scout": {"move": 6, "gear": ()}}}


def test_numbers_are_read_from_beside_a_module(tmp_path):
    (tmp_path / "numbers.toml").write_text("[profiles.Nan]\nmove = 4\n")
    assert numbers_beside(str(tmp_path / "book.py"), Numbers).profiles == {"Nan": Profile(4)}


def test_a_form_takes_kinds_limits_options_and_defaults_from_its_record():
    assert form(Profile, flies="Flies", move="Move", gear="Gear") + form(Weapon, kind="Kind", range="Range") == (
        FormField("flies", "Flies", "flag", False),
        FormField("move", "Move", "number", None, 1, 12),
        FormField("gear", "Gear", "several", ()),
        FormField("kind", "Kind", "choice", "sling", options=("sling", "bow")),
        FormField("range", "Range", "decimal", None, 1, 48),
    )


def test_an_input_may_offer_less_than_its_record_allows():
    (field,) = form(Weapon, range=Input("Range", 12, high=24, whole=True, note="In inches"))
    assert field == FormField("range", "Range", "number", 12, 1, 24, note="In inches")
