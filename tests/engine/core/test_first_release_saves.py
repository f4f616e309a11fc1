"""Saves that the first release wrote just after several rolls. Their rolls have no keys, and their attacks no outcome.

`overruled.json` holds what that release showed for each, before and after its first roll was overruled.
"""

import json
import shutil
from pathlib import Path

import pytest

from engine.core.action import Action
from engine.core.session.settings import Settings
from engine.games import find
from engine.referee import Referee

FOLDER = Path(__file__).parents[3] / "fixtures" / "first-release"
SHOWN = json.loads((FOLDER / "overruled.json").read_text("utf-8"))


def check_told(referee, shown):
    """The lines are as they were. The orders are now worded as packs, and must still tell of every attack."""
    view = referee.views()["host"]
    lines = [f"{line.text} {list(line.roll.faces)}" if line.roll else line.text for line in view.latest]
    assert lines == shown[: len(lines)]
    assert len(view.orders) <= len(shown[len(lines) :])
    then = [text for text in shown[len(lines) :] if " attack" in text]
    assert len(then) == sum(order.kind == "attack" for order in view.orders)
    assert all(order.exact.partition(". ")[2] in " ".join(then) for order in view.orders if order.kind == "attack")


@pytest.mark.parametrize("name", SHOWN)
def test_it_opens_as_it_was_and_keeps_its_other_rolls_when_one_is_overruled(name, tmp_path):
    shutil.copy(FOLDER / name, tmp_path)
    referee = Referee(Settings(str(tmp_path)), find)
    check_told(referee, SHOWN[name]["told"])
    referee.act(Action("overrule", roll=0, numbers=tuple(SHOWN[name]["faces"])))
    check_told(referee, SHOWN[name]["told_after"])
    while referee.session.state.stage != "over":
        referee.act(referee.suggest())


def test_a_save_of_just_measure_plays_on_with_names_and_facings(tmp_path):
    shutil.copy(FOLDER / "0001-just-measure.jsonl", tmp_path)
    referee = Referee(Settings(str(tmp_path)), find)
    for action in (Action("face", "Scout", heading_deg=45), Action("wound", "Scout", numbers=(1,))):
        referee.act(action)
    referee.act(Action("rename", "Scout", "Zara"))
    reopened = Referee(Settings(str(tmp_path)), find)
    zara = reopened.views()["host"].figures[-1]
    assert (zara.name, zara.status, zara.facing_deg, zara.health.value) == ("Zara", ("11.2 cm",), 45, 1)
    for _ in range(5):
        reopened.act(Action("undo"))
    assert reopened.session.state.figures["Scout"].facing_deg is None and reopened.session.state.rules.unit == "inches"


def reopened_mid_roll(game_id, tmp_path):
    """Each was saved while it waited for real dice, in an action that the book's rule now plays differently."""
    shutil.copy(FOLDER / f"old-rulings-{game_id}.jsonl", tmp_path / f"0001-{game_id}.jsonl")
    referee = Referee(Settings(str(tmp_path)), find)
    assert referee.session.state.pending and not referee.views()["host"].notices
    referee.act(Action("roll"))
    return referee


def test_a_pooled_attack_among_wounded_villains_plays_on_by_the_book(tmp_path):
    referee = reopened_mid_roll("twilight-world", tmp_path)
    assert [figure.name for figure in referee.views()["host"].figures if figure.down] == ["Ken"]
    while referee.session.state.stage != "over":
        referee.act(referee.suggest())


def test_a_search_where_there_is_no_mark_is_taken_back(tmp_path):
    referee = reopened_mid_roll("zeds-and-ragers", tmp_path)
    assert "so it is taken back" in referee.views()["host"].latest[-1].text
    assert (referee.session.state.pending, referee.session.state.rules.resources) == (None, {})
    while referee.session.state.stage != "over":
        referee.act(referee.suggest())
