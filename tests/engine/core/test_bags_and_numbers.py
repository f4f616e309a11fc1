"""Bags, secret choices, and numbers that only the players know."""

from collections import Counter

import msgspec
import pytest
from msgspec import structs

from engine.core.action import RefusedError
from engine.core.context import Context
from engine.core.scenario.custom_profiles import learn
from engine.core.state import Option
from tests.engine.core.toy import Table, Toy, world

BAG = ["red", "red", "blue"]


class Fair(Toy):
    def act(self, play, action):
        if action.kind == "pull":
            play.say(" ".join(play.pull("shot", "Counters", BAG, 2)))
        elif action.kind == "bluff":
            play.choose("Your hand?", [Option("Rock"), Option("Paper")], seat="boss", secret=True)
        elif "reach" not in play.state.homebrew.get("arms", {}).get("Pike", {}):
            learn(play.state, "arms", "Pike", "reach", play.enter("How long is a pike?", 1, 30, default=3))


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path, world(Kat=(1, 1)), Fair())


def test_a_bag_gives_each_counter_once_and_fairly():
    states = (structs.replace(world(), seed=seed) for seed in range(600))
    pulls = Counter(Context(state).pull("shot", "Counters", BAG, 2) for state in states)
    assert set(pulls) == {("red", "red"), ("red", "blue"), ("blue", "red")}
    assert all(160 < times < 240 for times in pulls.values())


def test_counters_from_a_real_bag_are_entered_by_name_and_must_be_in_it(table):
    table.act("dice", tool="all")
    table.act("pull")
    assert table.view.prompt.names == ("blue", "red")
    with pytest.raises(RefusedError, match="only 1 of blue"):
        table.act("roll", numbers=(1, 1))
    table.act("roll", numbers=(2, 1))
    assert table.view.latest[-1].text == "red blue"


def test_a_secret_choice_reaches_no_device(table):
    table.act("switch", tool="boss")
    table.act("bluff")
    table.referee.act(table.referee.views()["boss"].prompt.buttons[1].action, seat="boss")
    sent = msgspec.json.encode([table.referee.views(), table.referee.chapters()])
    assert b"Chosen in secret" in sent and b"Paper" not in sent


def test_a_number_is_asked_for_once_and_again_when_it_is_forgotten(table):
    table.act("poke")
    assert table.view.prompt.span == (1, 30)
    with pytest.raises(RefusedError, match="from 1 to 30"):
        table.act("answer", numbers=(31,))
    table.act("answer", numbers=(12,))
    table.restart()
    table.act("poke")
    assert (table.view.prompt, table.state.homebrew) == (None, {"arms": {"Pike": {"reach": 12}}})
    (button,) = next(menu for menu in table.view.menus if "entered" in menu.title).buttons
    assert button.label == "Pike, reach: 12"
    table.referee.act(button.action)
    table.act("poke")
    assert table.view.prompt.span == (1, 30)
