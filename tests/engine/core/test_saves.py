import codecs
import shutil

import pytest

from engine.core.action import Action, RefusedError
from engine.core.session.settings import Settings
from engine.games import find
from engine.referee import Referee
from storage.shapes import Mat


def opened(folder, **settings):
    return Referee(Settings(str(folder), **settings), find)


def play(referee, actions):
    for _ in range(actions):
        referee.act(referee.suggest())


@pytest.fixture
def referee(tmp_path):
    referee = opened(tmp_path)
    play(referee, 8)
    return referee


def test_it_resumes_where_it_was_and_can_undo_to_the_start(referee, tmp_path):
    resumed = opened(tmp_path)
    assert resumed.views() == referee.views()
    for _ in range(8):
        resumed.act(Action("undo"))
    assert (resumed.session.state.stage, resumed.revision) == ("setup", referee.revision + 8)
    with pytest.raises(RefusedError, match="nothing to take back"):
        resumed.act(Action("undo"))


def test_an_undone_action_rolls_the_same_dice_again(referee):
    action = referee.suggest()
    referee.act(action)
    first = referee.session.state
    referee.act(Action("undo"))
    referee.act(action)
    assert referee.session.state == first


def test_a_command_runs_once_even_across_a_restart(referee, tmp_path):
    referee.act(Action("undo"), "tap", referee.revision)
    resumed = opened(tmp_path)
    resumed.act(Action("undo"), "tap", referee.revision - 1)
    assert resumed.revision == referee.revision


def test_an_action_aimed_at_an_old_revision_is_refused(referee):
    with pytest.raises(RefusedError, match="moved on"):
        referee.act(Action("undo"), "late", referee.revision - 1)


def test_a_new_game_keeps_the_old_save_the_line_up_and_the_settings(referee, tmp_path):
    referee.act(Action("dice", tool="attack"))
    old, revision, lineup = referee.session.journal.path, referee.revision, referee.session.state.lineup
    kept = old.read_bytes()
    referee.act(Action("new-game"))
    state = opened(tmp_path).session.state
    assert (old.read_bytes(), referee.revision) == (kept, revision + 1)
    assert (state.stage, state.by_hand, tuple(state.figures.values())) == ("setup", ("attack",), lineup)


def test_another_table_starts_another_game(referee, tmp_path):
    other = opened(tmp_path, mat=Mat(914.4, 914.4))
    assert (other.session.state.stage, other.revision) == ("setup", referee.revision + 1)
    assert opened(tmp_path, mat=Mat(914.4, 914.4)).session.journal.path == other.session.journal.path


def test_a_save_cut_off_mid_line_keeps_all_that_is_whole_and_is_left_untouched(referee, tmp_path):
    whole, path = referee.session.state, referee.session.journal.path
    play(referee, 1)
    path.write_bytes(damaged := path.read_bytes()[:-20])
    resumed = opened(tmp_path)
    assert resumed.session.state == whole
    assert resumed.revision > referee.revision
    assert path.name in resumed.views()["host"].notices[0]
    play(resumed, 2)
    assert (path.read_bytes(), opened(tmp_path).session.state) == (damaged, resumed.session.state)


@pytest.mark.parametrize(("text", "said"), [(b"", "not a saved game"), (b'{"format":2,"revision":"x"}\n', "newer")])
def test_a_save_that_cannot_be_opened_is_named_and_kept(tmp_path, text, said):
    path = tmp_path / "0001-twilight-world.jsonl"
    path.write_bytes(text)
    (notice,) = opened(tmp_path).views()["host"].notices
    assert said in notice and path.name in notice
    assert path.read_bytes() == text


def test_a_save_that_went_through_notepad_still_opens(referee, tmp_path):
    path = referee.session.journal.path
    path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    resumed = opened(tmp_path)
    assert (resumed.session.state, resumed.views()["host"].notices) == (referee.session.state, ())
    play(resumed, 1)
    resumed.act(Action("undo"))
    assert opened(tmp_path).session.state == referee.session.state


def test_what_cannot_be_saved_does_not_happen(referee, tmp_path):
    before = referee.session.state
    shutil.rmtree(tmp_path)
    with pytest.raises(RefusedError, match="cannot be saved"):
        play(referee, 1)
    assert referee.session.state is before


def test_one_undo_takes_back_an_action_with_all_its_real_dice_but_only_a_throw_while_more_are_wanted(tmp_path):
    referee = opened(tmp_path)
    referee.act(Action("dice", tool="all"))
    before = referee.session.state
    for action in (Action("start"), Action("roll", numbers=(1, 1)), Action("undo")):
        referee.act(action)
    assert referee.views()["host"].prompt.text.startswith("Initiative: heroes")
    for faces in ((6, 6), (1, 1)):
        referee.act(Action("roll", numbers=faces))
    view = referee.views()["host"]
    assert (view.undo.detail, [line.roll.faces for line in view.latest if line.roll]) == ("Start", [(6, 6), (1, 1)])
    referee.act(Action("undo"))
    assert referee.session.state == before
