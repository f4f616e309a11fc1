"""Rulings on a position, and what players enter."""

import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from companion.commands.ask import command
from engine.core.action import Action
from engine.core.session.resuming import new_game
from engine.games import find
from engine.games.zeds_and_ragers.data import book, custom
from storage.errors import InputError
from tests.engine.games.zeds_and_ragers.town import Town, box, line, mm

POSITION = """
game = "zeds-and-ragers"
table = {{ width_mm = 1200, depth_mm = 1200 }}
terrain = [{{ kind = "wall", line_mm = [[0, 300], [200, 300]] }}]
figures = [
    {{ name = "kat", profile = "{profile}", at_mm = [100, 100] }},
    {{ name = "zed", profile = "Zed", at_mm = [379.4, 100] }},
    {{ name = "hidden", profile = "rager", at_mm = [100, 400] }},
]
"""


@pytest.fixture
def ask(tmp_path):
    def run(words, profile="Average Joe", more=""):
        (path := tmp_path / "position.toml").write_text(POSITION.format(profile=profile) + more, encoding="utf-8")
        output = CliRunner().invoke(command, [str(path), *words.split()], catch_exceptions=False).output
        return json.loads(output) if "--json" in words else output

    return run


@pytest.mark.parametrize("level", book.MORALE)
def test_an_unknown_skill_gives_no_chance_and_an_impossible_shot_gives_zero(ask, level):
    seen, hidden = (ask(f"shot kat {name} --weapon pistol --json", level) for name in ("zed", "hidden"))
    assert (seen["distance"], seen["unit"], seen["sight"], seen["kill_chance"]) == (10, "inches", "clear", None)
    assert (hidden["sight"], hidden["kill_chance"]) == ("blocked", "0")


def test_a_skill_may_be_entered_in_the_file(ask):
    assert "Chance of a kill: unknown" in ask("shot kat zed --weapon Rifle")
    skill = '[homebrew.profiles."Average Joe"]\nfirearms = 10\n'
    assert ask("shot kat zed --weapon Rifle --json", more=skill)["kill_chance"] == "3/10"
    short = ask("shot kat zed --weapon Rifle --json", more=f"{skill}[homebrew.ranges.all]\nrifle = 9")
    assert not short["in_range"] and '9" (yours)' in short["why"]


def test_the_enemy_goes_for_what_it_sees_or_hears(ask):
    noise = "[scenario]\nzombie_ap = 3\nnoise = [{ at_mm = [100, 1000] }]"
    orders = ask("enemy --seed 1 --json", more=noise)["orders"]
    assert [(order["figure"], order["target"]) for order in orders] == [("zed", "kat"), ("hidden", None)]
    assert [order["to_mm"] for order in orders] == [pytest.approx([227, 100]), pytest.approx([100, 552.4])]


@pytest.mark.parametrize(
    ("words", "more", "message"),
    [
        ("blast --weapon grenade --at-mm 1,1", "", "kill_zone"),
        ("blast --weapon LMG --at-mm 1,1", "", "--from"),
        ("blast --weapon pistol --from kat --at-mm 1,1", "", "no template"),
        ("shot zed kat --weapon pistol", "", "only bites"),
        ("shot kat zed", "[homebrew.profiles.Bo]\nspot = 3", "give it a level"),
        ("shot kat zed", "[homebrew.profiles.zed]\nlevel = 'Elite'", "zombie's name"),
        ("shot kat zed", "[homebrew.profiles.Elite]\ngear = ['Pistl']", "Pistol"),
        ("shot kat zed", "[homebrew.gaps.all]\nkill_zone = -1", "kill_zone"),
    ],
)
def test_a_bad_question_says_how_to_mend_it(ask, words, more, message):
    with pytest.raises(InputError, match=message):
        ask(words, more=more)


@pytest.mark.parametrize(("height_mm", "down", "up"), [(49, 12, 12), (50, 14, 10), (110, 16, 8)])
def test_each_whole_storey_counts(height_mm, down, up):
    town = Town(box("building", (-2, 2), (-2, 2), "roof", height_mm), a=("Joe", 0, 0), b=("Joe", 12, 0, "rivals"))
    town.stood_on("a", "roof")
    assert [town.judge(*pair, "Pistol").check.needs for pair in ("ab", "ba")] == [down, up]


@pytest.mark.parametrize(("x", "sight"), [(3, "clear"), (8, "obscured"), (11, "blocked")])
def test_from_a_roof_a_wall_hides_only_what_is_close_behind_it(x, sight):
    things = box("building", (-2, 2), (-2, 2), "roof", 70), line("wall", (x, -5), (x, 5))
    assert Town(*things, a=("Joe", 0, 0), z=("Zed", 12, 0)).stood_on("a", "roof").shot("a", "z").sight == sight


def test_a_roof_parts_those_on_it_from_those_under_it():
    town = Town(box("building", (-4, 4), (-4, 4), "roof"), a=("Joe", 0, 0), z=("Zed", 1, 0)).stood_on("a", "roof")
    assert town.shot("a", "z", "Pistol").sight == "blocked" and town.shot("a", "z", "Axe").kill_chance == 0


@pytest.mark.parametrize(("height_mm", "sight"), [(28, "obscured"), (45, "blocked")])
def test_a_vehicle_hides_a_figure_if_it_is_taller(height_mm, sight):
    town = Town(box("vehicle", (4, 6), (-3, 3), height_mm=height_mm), a=("Joe", 0, 0), z=("Zed", 9, 0))
    assert town.shot("a", "z").sight == sight


def test_the_best_cover_on_the_centre_line_counts_and_players_may_change_its_class():
    things = line("hedge", (3, -3), (3, 3)), line("wall", (6, -0.1), (6, 5), name="corner")
    town = Town(*things, a=("Joe", 0, 0), z=("Zed", 9, 0))
    ruling = town.shot("a", "z")
    assert (ruling.obstructed_by, ruling.kill_chance) == (("corner", "hedge"), Fraction(6, 20) * Fraction(12, 20))
    assert town.act(Action("cover", target="corner")).shot("a", "z").obstructed_by == ("hedge",)


def test_a_template_takes_friends_but_does_not_pass_a_wall():
    figures = {"a": ("Joe", 0, 0), "z": ("Zed", 8, 0), "friend": ("Joe", 8, -2), "walled": ("Zed", 8, 2.2)}
    ruling = Town(line("wall", (6, 0.8), (6, 9)), **figures).blast("lmg", *mm(8, 0), "a")
    assert (ruling.caught, ruling.shielded) == (("friend", "z"), ("walled",))


def test_our_numbers_are_marked_wherever_they_show():
    game = find("zeds-and-ragers")
    state = new_game(game, 1)
    assert game.catalogue.own_profiles({}) == {
        figure.profile for figure in state.figures.values() if figure.side == "survivors"
    }
    assert (
        "Firearms 14 (ours)"
        in game.combat.rule_shot(state, state.figures["Dana"], state.figures["Zed 1"], None).reasons[0]
    )
    assert "(ours)" in game.presenter.summary(state, "host").hint and "are ours" in game.presenter.review(state)[1]


def test_a_force_is_checked_against_a_budget_and_an_unknown_cost_is_not_zero():
    budget = {"gaps": {"all": {"budget": 40}}}
    town = Town(joe={"cost": 20}, homebrew=budget, a=("Joe", 0, 0), b=("Elite", 3, 0, "rivals"))
    survivors, rivals = town.game.presenter.review(town.state)[:2]
    assert "45 points. That is over" in survivors and "some costs are not entered" in rivals


@pytest.mark.parametrize("end", ["low", "high"])
def test_the_game_takes_whatever_its_forms_allow(end):
    def value(field):
        return getattr(field, end) if field.kind in ("number", "decimal") else field.default

    filled = {section: {"all": {f.key: value(f) for f in fields}} for section, fields in custom.FORMS.items()}
    assert custom.catalogue(json.loads(json.dumps(filled))).gaps.budget == getattr(custom.GAP_FIELDS["budget"], end)
