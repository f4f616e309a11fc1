"""Saves that are cut off, disks that fill, and games that go on and on."""

import gc
import json
import random
import tracemalloc
from contextlib import contextmanager

import pytest

from engine.core.action import Action, RefusedError
from engine.core.session import journal
from engine.core.session.changes import plain
from engine.core.session.journal import Journal
from engine.core.session.save_folder import TAIL_BYTES, SaveFolder
from tests.engine.core.test_saves import opened, play


@contextmanager
def files_no_longer_than(size_bytes):
    """The system cuts a write short and then refuses it, as on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def notices(referee):
    return " ".join(referee.views()["host"].notices)


def test_wherever_a_save_is_cut_off_all_before_the_cut_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "SNAPSHOT_EVERY", 4)
    referee, luck = opened(tmp_path, seed=1), random.Random(1)
    tree_at = {referee.revision: plain(referee.session.state)}
    for number in range(20):
        referee.act(Action("undo") if number % 3 == 2 else referee.suggest())
        tree_at[referee.revision] = plain(referee.session.state)
    path = referee.session.journal.path
    data = path.read_bytes()
    for line_end in [index for index, byte in enumerate(data) if byte == ord("\n")][1:]:
        line_start = data.rindex(b"\n", 0, line_end) + 1
        zeros = b"\0" * luck.choice((0, 4096))  # what a power cut may leave
        path.write_bytes(data[: luck.randrange(line_start + 1, line_end)] + zeros)
        loaded = Journal.load(path)
        assert loaded.whole == data[:line_start]
        assert loaded.tree == tree_at[json.loads(loaded.whole.splitlines()[-1])["revision"]]


def test_a_line_that_reads_well_but_makes_no_sense_is_damage_too(tmp_path):
    referee = opened(tmp_path, seed=1)
    play(referee, 3)
    with referee.session.journal.path.open("ab") as file:
        file.write(b'{"revision":99,"changes":[{"path":["turn"],"new":7},{"path":["no","such"],"new":1}]}\n')
    resumed = opened(tmp_path)
    assert (resumed.session.state, resumed.revision) == (referee.session.state, 100)
    assert "damaged" in notices(resumed)


def test_on_a_full_disk_the_game_waits_and_half_an_undo_is_no_undo(tmp_path):
    referee = opened(tmp_path)
    for action in ("dice", "start"):
        referee.act(Action(action, tool="all" if action == "dice" else ""))
    for faces in ((6, 6), (1, 1)):
        referee.act(Action("roll", numbers=faces))
    path, state = referee.session.journal.path, referee.session.state
    whole = path.read_bytes()
    with files_no_longer_than(len(whole) + 40), pytest.raises(RefusedError, match="cannot be saved"):
        referee.act(Action("undo"))
    assert (path.read_bytes(), referee.session.state) == (whole, state)
    assert "Free some space" in notices(referee)
    referee.act(Action("undo"))
    assert (notices(referee), opened(tmp_path).session.state.stage) == ("", "setup")


def test_a_damaged_save_with_no_room_for_its_copy_is_not_given_up_for_a_new_game(tmp_path):
    referee = opened(tmp_path, seed=1)
    play(referee, 8)
    path = referee.session.journal.path
    path.write_bytes(damaged := path.read_bytes() + b'{"revision":10,"act')
    with files_no_longer_than(len(damaged) - 100):
        resumed = opened(tmp_path)
    assert (resumed.session.state, list(tmp_path.iterdir())) == (referee.session.state, [path])
    assert "cut off" in notices(resumed) and "cannot be saved" in notices(resumed)
    resumed.act(Action("undo"))
    again = opened(tmp_path)
    assert (path.read_bytes(), again.session.state, again.revision) == (damaged, resumed.session.state, 12)


def test_the_shelf_finds_a_revision_behind_a_very_long_line_and_passes_over_what_it_cannot_read(tmp_path):
    (tmp_path / "0001-a.jsonl").write_bytes(b'{"revision":57,"state":"%s"}\n{"revision":5' % (b"x" * TAIL_BYTES[0]))
    (tmp_path / "0002-b.jsonl").mkdir()
    assert {game: revision for game, (revision, _) in SaveFolder(tmp_path).latest().items()} == {"a": 57, "b": 0}


def test_a_long_game_holds_little_memory_and_resumes_from_its_last_snapshot(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "SNAPSHOT_EVERY", 20)
    referee = opened(tmp_path, game="just-measure")

    def held_bytes_after(drags):
        for number in range(drags):
            referee.act(Action("move", "Archer", at_mm=(100.0 + number % 2 * 50, 100.0)))
        referee.scene("host", 1)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early_bytes, late_bytes = held_bytes_after(100), held_bytes_after(300)
    finally:
        tracemalloc.stop()
    assert len(referee.session.journal) == 400
    assert late_bytes - early_bytes < 300 * 150

    decoded, decode = [], journal._decode
    monkeypatch.setattr(journal, "_decode", lambda line: decoded.append(line) or decode(line))
    assert opened(tmp_path).session.state == referee.session.state
    assert len(decoded) < 25
