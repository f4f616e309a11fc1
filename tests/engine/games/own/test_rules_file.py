import re
from pathlib import Path

import pytest
from msgspec import Struct

from engine.core.session.simulation import simulate
from engine.games import parse_rules
from engine.games.own.data import vocabulary
from storage.errors import InputError
from tests.engine.games.own.owning import game_with

WALKERS = {"profile": "Walker"}


def lines(*behaviour):
    return {"walker": {"behaviour": list(behaviour)}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"guard": {"weapons": ["Pistl"]}}, 'profiles, Guard: there is no weapon "Pistl". Did you mean "Pistol"'),
        ({"pistol": {"hit": 7}}, "weapons, Pistol, hit: a die of 6 faces never shows 7"),
        ({"pistol": {"rnage": 7}}, 'weapons, Pistol: "rnage" is not a key.*"range"'),
        ({"pistol": {"dice": 4000}}, "weapons, Pistol, dice: .*40"),
        ({"pistol": {"blast": 2, "cone": 45}}, "only one of blast, cone and line"),
        ({"pistol": {"scatter": "1d6"}}, "only a blast scatters"),
        ({"pistol": {"inflicts": "Stunned"}}, r"Add a section \[states.Stunned\]"),
        ({"weapons": {"pistol": {"range": 3}}}, '"Pistol" and "pistol" are too alike'),
        (lines({"when": "smells", "do": "chase"}), 'behaviour no. 1, when: there is no choice "smells"'),
        (lines({"do": "wait"}, {"do": "keep-distance"}), "behaviour no. 2: say how far"),
        (lines({"do": "wander", "chance": 0.5}), "Did you mean chance = 50"),
        (lines({"when": "__import__('os')", "do": "wait"}), "there is no choice"),
        ({"walker": {"weapons": []}}, "behaviour no. 1: this line needs a weapon"),
        ({"guard": {"behaviour": [{"do": "wait"}]}}, 'write side = "enemy"'),
        ({"guard": {"side": "enemy"}}, "the players have none"),
        ({"spawns": [{**WALKERS, "count": "1d6*1000"}]}, "spawns no. 1, count: .* is not an amount"),
        ({"spawns": [{**WALKERS, "count": "999d999"}]}, "up to 20 dice"),
        ({"spawns": [{"profile": "Guard"}]}, "only the enemy spawns"),
        ({"goals": [{"kind": "survive"}]}, "goals no. 1: .* turns = 8"),
        ({"goals": [{"kind": "survive", "turns": 30}]}, "Raise last"),
        ({"space": "squares", "unit": "hexes"}, 'unit: .* Write "squares"'),
        ({"terrain": {"lava": {}}}, 'terrain: there is no kind "lava"'),
        (
            {"scenarios": [{"title": "A", "table": {"width_mm": 500, "depth_mm": 500}, "figures": [WALKERS]}]},
            "scenarios no. 1, figures no. 1: give it either",
        ),
    ],
)
def test_a_mistake_is_named_with_its_place_and_its_fix(changes, message):
    with pytest.raises(InputError, match=f"^rules.toml.*{message}"):
        game_with(**changes)


def test_names_and_dice_are_read_as_people_type_them():
    clean = game_with(spawns=[{"profile": "Walker", "count": "d3"}])
    typed = game_with(
        guard={"side": "Players", "weapons": ["PISTOL"]},
        walker={"side": "Enemies"},
        spawns=[{"profile": "walker", "count": "1 D3 + 0", "at": "Edge"}],
    )
    ends = [[(state.winner, state.figures) for state in simulate(game, 2, 1)] for game in (clean, typed)]
    assert ends[0] == ends[1]


@pytest.mark.parametrize("space", ["free", "squares", "hexes"])
@pytest.mark.parametrize("more", [{"combat": "players"}, {"walker": {"base_mm": 120}, "unit": "cm"}])
def test_a_file_with_no_scenario_or_goal_plays_to_an_end(space, more):
    for state in simulate(game_with(space=space, spawns=[WALKERS], **more), 1, 3):
        assert state.stage == "over"


MANUAL = (Path(__file__).parents[4] / "docs" / "own-game.md").read_text("utf-8")


def test_the_manuals_example_plays():
    game = parse_rules(re.search("```toml\n(.*?)```", MANUAL, re.DOTALL)[1].encode(), "The manual")
    assert next(simulate(game, 1, 1)).stage == "over"


def test_the_manual_names_every_key():
    records = [one for one in vars(vocabulary).values() if isinstance(one, type) and issubclass(one, Struct)]
    keys = {key for record in records if record.__module__ == vocabulary.__name__ for key in record.__struct_fields__}
    assert [key for key in sorted(keys) if not re.search(rf"`\[*{key}[`.\]]", MANUAL)] == []
