"""A Charge or a Coordinated Strike follows the move directly. What others do in answer does not come between."""

import pytest

from engine.core.action import Action
from tests.engine.free_table import at, mark
from tests.engine.games.anyaral.skirmish import DONE, Skirmish, profile

FOE = ("Militia", 130, 0, "rival")


def test_a_defender_who_steps_in_does_not_cancel_the_charge():
    table = Skirmish(a=("Yirnak Rider", 0, 0), b=FOE, guard=("Militia Captain", 130, 30, "rival")).on("Player")
    assert {"Charge: b", "Charge: guard"} <= table.move("a", 100, 0, "Step in").act(DONE).buttons("a").keys()


def test_a_move_that_the_players_allow_may_end_in_a_charge():
    table = Skirmish(a=("Yirnak Rider", -110, 0), b=FOE).on("Player")
    assert "Charge: b" in table.act(Action("allow", "a", tool="move", at_mm=at(100, 0))).buttons("a")


@pytest.mark.parametrize("manner", ["Charge", "Coordinated Strike"])
@pytest.mark.parametrize("deed", ["Solo", "Pick up Egg"])
def test_another_deed_may_come_before_the_move_but_not_after_it(manner, deed):
    def table(x):
        scout = profile(abilities=["Solo", manner], charge=1)
        return Skirmish(mark("objective", x, 20, "Egg"), profiles={"Scout": scout}, a=("Scout", 0, 0), b=FOE).on(
            "Player"
        )

    assert f"{manner}: b" in table(0).press("a", deed).move("a", 100, 0).buttons("a")
    assert f"{manner}: b" not in table(100).move("a", 100, 0).press("a", deed).buttons("a")
