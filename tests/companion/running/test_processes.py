"""Starting, stopping and restarting the three processes."""

import signal
import socket
import sys

import pytest

from companion.running.children import BadInputExitError, Child
from tests.companion.program import has_ended, run_to_its_end, wait_for

CHILDREN = ("engine.service", "vision.service")


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 0), ("SIGTERM", 0), ("SIGKILL", -9)])
def test_no_child_outlives_the_parent_and_the_game_resumes(start, name, status):
    program = start("play", "--camera", "none")
    program.act(kind="start")
    state, children = program.api("state"), [program.child(module) for module in CHILDREN]
    program.await_event("beat")
    program.process.send_signal(getattr(signal, name))
    assert program.process.wait(30) == status
    wait_for(lambda: all(map(has_ended, children)), "the children to end")
    assert program.stderr == ""
    if status:
        again = start("play")
        assert (again.api("state"), again.token) == (state, program.token)


def test_a_second_copy_on_the_same_data_is_told_so(start):
    first = start("play")
    second = run_to_its_end(first.data, "demo")
    assert second.returncode == 1
    assert "already running" in second.stderr
    assert first.api("state")["figures"]


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_to_its_end(tmp_path, "play", "--port", port)
    assert result.returncode == 1
    assert f"port {port} is taken" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["demo", "--game", "twilight-wrld"], 'Did you mean "twilight-world"?'),
        (["play", "--table", "missing.toml"], "missing.toml: there is no such file"),
        (["play", "--camera", "missing.mp4"], "missing.mp4"),
    ],
)
def test_bad_input_is_refused_before_anything_starts(tmp_path, words, message):
    result = run_to_its_end(tmp_path / "data", *words)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert not (tmp_path / "data").exists()


def child_that_exits(status, folder, monkeypatch, starts):
    (folder / "quitter.py").write_text(f"raise SystemExit({status})")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return Child("quitter", lambda: starts.append(1) or b"\n")


def test_a_child_that_keeps_dying_is_restarted_ever_more_slowly(tmp_path, monkeypatch):
    starts = []
    child = child_that_exits(1, tmp_path, monkeypatch, starts)
    wait_for(lambda: child.tick(100.0) or child.deaths_in_a_row == 2, "two deaths")
    child.tick(100.9)
    assert len(starts) == 2
    wait_for(lambda: child.tick(101.0) or child.deaths_in_a_row == 3, "a third")
    child.tick(102.9)
    assert len(starts) == 3


def test_a_child_that_refuses_its_input_is_not_restarted(tmp_path, monkeypatch):
    starts = []
    child = child_that_exits(2, tmp_path, monkeypatch, starts)
    with pytest.raises(BadInputExitError):
        wait_for(lambda: child.tick(100.0), "its exit")
    assert len(starts) == 1
