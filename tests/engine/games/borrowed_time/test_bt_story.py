"""What the story and the orders tell of the zombies' phase."""

import pytest

from engine.core.action import Action
from engine.core.session.journal import Journal
from engine.core.session.resuming import new_game
from engine.core.session.settings import Settings
from engine.core.session.step import step
from engine.games import find
from engine.games.borrowed_time.data import book
from engine.referee import Referee
from tests.engine.free_table import mark
from tests.engine.games.borrowed_time.street import END, RAMIREZ, Street


def refereed(folder, street):
    Journal.create(folder / "0001-borrowed-time.jsonl", street.state, 1)
    referee = Referee(Settings(str(folder)), find)
    referee.act(Action("start"))
    return referee


def story(referee):
    return [(chapter.turn, line.text) for chapter in referee.chapters() for line in chapter.lines]


def test_a_phase_with_no_roll_is_told_and_told_once(tmp_path):
    referee = refereed(tmp_path, Street(g=("Grizz", 0, 0), z=("Shambler", 500, 0), y=("Shambler", -600, 0)))
    referee.act(END)
    referee.act(Action("remove", "y"))
    assert [each for each in story(referee) if "moves" in each[1]] == [
        (1, "z moves toward g."),
        (1, "y moves toward g."),
    ]


def test_each_move_is_told_before_its_attack(tmp_path):
    referee = refereed(tmp_path, Street(g=("Grizz", 0, 0), z=("Shambler", 80, 0), y=("Shambler", -90, 0)))
    referee.act(END)
    told = [text for _, text in story(referee) if text.startswith(("z ", "y "))]
    assert told == ["z moves toward g.", "z attacks g", "y moves toward g.", "y attacks g"]


def test_a_zombie_is_ordered_on_only_when_the_director_has_done_buying(tmp_path):
    street = Street(mark("spawn", 500, 0, "manhole"), switches=(book.HUMAN_DIRECTOR,), g=("Grizz", 0, 0))
    referee = refereed(tmp_path, street.amend(heat=4))
    referee.act(END)
    shown = []
    while pending := referee.session.state.pending:
        labels = [option.label for option in pending.request.options]
        wanted = "Buy no more" if shown else "Shambler"
        referee.act(Action("answer", numbers=(labels.index(wanted),)), seat=book.DIRECTOR)
        shown.append([order.kind for order in referee.views()["host"].orders])
    assert shown == [[], ["spawn"]]


def test_a_new_zombie_does_not_take_a_dead_ones_name():
    street = Street(mark("spawn", 500, 0), r=(RAMIREZ, 0, 0), **{"Shambler 1": ("Shambler", 0, 100)}).start()
    street.attack("r", "Shambler 1", "Service Pistol", (5,) * 4).act(END)
    assert list(street.state.figures) == ["Shambler 2", "r"]


@pytest.mark.parametrize("game_id", ["borrowed-time", "zeds-and-ragers"])
def test_nor_the_name_of_one_that_players_added_and_took_off(game_id):
    game, names = find(game_id), set()
    state, _ = step(game, new_game(game, 1, "open-table"), Action("start"))
    profile = next(name for name, is_enemy in game.catalogue.profiles({}).items() if is_enemy)
    while state.is_waiting:
        state, _ = step(game, state, Action("confirm"))
    for _ in range(2):
        added, _ = step(game, state, Action("add", tool=profile, at_mm=(40, 40)))
        (name,) = set(added.figures) - set(state.figures)
        state, _ = step(game, added, Action("remove", name))
        names.add(name)
    assert len(names) == 2
