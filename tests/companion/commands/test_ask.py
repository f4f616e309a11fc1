import json

import pytest
from click.testing import CliRunner

from companion.cli import tablesight

SHOT = ("shot", "kat", "walker", "--json")


def run(*words):
    return CliRunner().invoke(tablesight, [str(word) for word in words], catch_exceptions=False)


def answer(*words):
    result = run(*words)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def position(fixtures):
    return fixtures / "position.toml"


def test_games():
    assert {"id": "twilight-world", "title": "Twilight World"} in answer("games", "--json")


def test_simulate():
    result = answer("simulate", "twilight-world", "--games", 3, "--seed", 1, "--json")
    assert result["games"] == result["finished"] == sum(result["wins"].values()) == 3
    assert result["turns_mean"] > 1


def test_shot(position):
    ruling = answer("ask", position, *SHOT)
    expected = {"distance": 6, "unit": "squares", "in_range": True, "sight": "obscured", "kill_chance": "11/54"}
    assert ruling.items() >= {**expected, "obstructions": 1, "obstructed_by": ["garden hedge"]}.items()
    assert "garden hedge" in ruling["why"]
    blocked = answer("ask", position, "shot", "Kat", "lurker", "--weapon", "rifle – assault/auto", "--json")
    assert (blocked["sight"], blocked["kill_chance"]) == ("blocked", "0")


@pytest.mark.parametrize(
    "where", [("--square", "8,6"), ("--at-mm", "215, 160"), ("--square", "[8, 6]", "--from", "kat")]
)
def test_blast(position, where):
    ruling = answer("ask", position, "blast", "--weapon", "Grenade", *where, "--json")
    assert (ruling["caught"], ruling["shielded"]) == (["walker"], ["lurker"])


def test_enemy(position):
    (order,) = answer("ask", position, "enemy", "--seed", 3, "--json")["orders"]
    assert (order["figure"], order["target"], order["path_mm"][0]) == ("walker", "kat", [215.9, 139.7])
    assert order["to_mm"] == order["path_mm"][-1] == [114.3, 114.3]


def test_without_json_it_speaks_to_a_person(position):
    assert "Chance of a kill: 20% (11/54)" in run("ask", position, *SHOT[:-1]).stdout


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("[table]", "[Table]").replace("kind", "Kind").replace('"hedge"', '"Hedge"').encode(),
        lambda text: text.replace("Zombies - Minions", "zombies – minions").replace("[2, 5]", "[2.0, 5.0]").encode(),
        lambda text: text.replace("format = 1", "").encode(),
        lambda text: text.replace("format = 1", 'format = "1"').replace("762", '"762"').encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(position, tmp_path, saved):
    path = tmp_path / "posición 1.toml"
    path.write_bytes(saved(position.read_text("utf-8")))
    for question in (SHOT, ("shot", "kat", "lurker", "--json")):
        assert answer("ask", path, *question) == answer("ask", position, *question)


@pytest.mark.parametrize(
    ("clean", "typed", "said"),
    [
        ("width_mm", "widht_mm", 'table: "widht_mm" is not a key that belongs here. Did you mean "width_mm"?'),
        ('"Kat"', '"Katt"', 'figures no. 1 ("kat"): there is no profile "Katt". Did you mean "Kat"?'),
        ('"hedge"', '"hegde"', 'Did you mean "hedge"?'),
        ("twilight-world", "twilight-wrld", 'Did you mean "twilight-world"?'),
        ("format = 1", "format = 2", "newer tablesight"),
        ("215.9", "nan", "figures no. 2, at_mm no. 1: nan is not a usable number"),
        ("[2, 5]", "[2, 30]", "off the table"),
        ("215.9", "800", "off the table"),
        ("[2, 5]", "[8, 5]", "kat is on that square"),
        ('"lurker"', '"walker"', "another figure has this name"),
        ("[229.6, 100.0], [229.6, 200.0]", "[229.6, 200.0], [229.6, 100.0]", "crosses itself"),
        ('kind = "hedge"', "", 'terrain no. 1: "kind" is missing'),
        ('"Kat"', "\u201cKat\u201d", "straight quotes"),
        ("25.4", "25,4", "with a point"),
        ("762", "-762", "table, width_mm: expected a number > 0"),
        ("[2, 5]", "[" * 5000 + "]" * 5000, "nested"),
        ("format = 1", "#" * 4_000_001, "limit of 4 MB"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_file_names_itself_the_place_and_the_fix(position, tmp_path, clean, typed, said):
    path = tmp_path / "bad.toml"
    path.write_text(position.read_text("utf-8").replace(clean, typed, 1), "utf-8")
    result = run("ask", path, *SHOT)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "bad.toml" in result.stderr and said in result.stderr


@pytest.mark.parametrize(
    ("question", "said"),
    [
        (("shot", "kat", "waker"), 'Did you mean "walker"?'),
        (("shot", "kat", "walker", "--weapon", "Handgnu"), 'Did you mean "Handgun"?'),
        (("blast", "--weapon", "SMG", "--square", "1,1"), "has no blast"),
        (("blast", "--weapon", "Grenade", "--square", "40,1"), "not a square of this table"),
        (("blast", "--weapon", "Grenade", "--at-mm", "nan,1"), "not two numbers"),
        (("blast", "--weapon", "Grenade"), "Say where"),
    ],
)
def test_a_bad_question_is_explained(position, question, said):
    result = run("ask", position, *question)
    assert result.exit_code and said in result.stderr
