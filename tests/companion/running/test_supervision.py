"""Children that hang or die often, and a computer that sleeps. The tests keep the time themselves."""

import errno
import os
import sys
import threading

import psutil
import pytest
import wakepy

from bus.child import briefing_line
from bus.hub import Address, Hub
from bus.link import Link
from bus.messages import CameraHealth, Hello, Watch
from companion.running.awake import kept_awake
from companion.running.children import HUNG_AFTER_S, LEAST_BETWEEN_STARTS_S, Child, WakingClock
from companion.running.data_folder import claim, is_claimed
from storage.errors import InputError
from tests.companion.program import wait_for
from vision import service
from vision.settings import VisionSettings


@pytest.fixture
def child_running(tmp_path, monkeypatch):
    """A child that runs the given code, and the list of its starts."""
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
    starts = []
    child = Child("odd_child", lambda: starts.append(1) or briefing_line(Address(1, 2, "key")))
    yield lambda code: (tmp_path / "odd_child.py").write_text(code) and (child, starts)
    child.stop()


def test_a_child_that_falls_silent_is_reported_then_killed_and_started_again(child_running):
    child, starts = child_running("import time; time.sleep(100)")
    child.tick(0)
    child.tick(50)  # a slow start is no hang
    child.heard(50)
    child.tick(50 + HUNG_AFTER_S - 1)
    assert (len(starts), child.is_up(51), child.is_up(50 + HUNG_AFTER_S - 1)) == (1, True, False)
    wait_for(lambda: child.tick(51 + HUNG_AFTER_S) or len(starts) == 2, "another start")
    assert not child.is_up(100)
    child.heard(100)
    assert child.is_up(100) and child.is_just_back(100)


def test_a_child_that_worked_comes_back_promptly_however_often_it_dies(child_running):
    child, starts = child_running("pass")
    child.tick(0)
    for number in range(1, 6):
        now = number * LEAST_BETWEEN_STARTS_S
        child.heard(now)
        wait_for(lambda now=now, number=number: child.tick(now) or len(starts) > number, "another start")


def test_a_child_does_not_watch_its_parent_through_stdin(child_running, tmp_path):
    child, _ = child_running(
        "import pathlib, sys\nfrom bus.child import Briefing, join_parent\n"
        "join_parent(Briefing[None])\nsys.stdin.read()\npathlib.Path(__file__).with_name('free').touch()"
    )
    child.tick(0)
    wait_for((tmp_path / "free").exists, "stdin to be at its end while the parent lives")


def test_an_hours_sleep_is_no_silence():
    clock = WakingClock(iter([100, 100.5, 3700, 3700.25]).__next__)
    assert [clock.now() for _ in range(3)] == [0.5, 1.5, 1.75]


def test_a_reader_that_is_stuck_stops_its_heartbeat(monkeypatch):
    monkeypatch.setattr(service, "HEARTBEAT_S", 0.01)
    monkeypatch.setattr(service, "STUCK_AFTER_BEATS", 20)
    stuck, over = threading.Event(), threading.Event()
    monkeypatch.setattr(service.VisionService, "_watch", lambda *_: (stuck.set(), threading.Event().wait()))
    with Hub() as hub, Link(hub.address, [CameraHealth]) as link, Link(hub.address, [Watch, Hello]) as own:
        parked, receive = threading.Event(), own.receive
        own.receive = lambda wait_s: (parked.set(), threading.Event().wait()) if over.is_set() else receive(wait_s)
        threading.Thread(target=service.VisionService(own, VisionSettings()).run, daemon=True).start()
        for _ in range(25):
            wait_for(lambda: link.receive(1), "a beat")
        link.send(Watch("0", ""))
        assert stuck.wait(60)
        wait_for(lambda: not link.receive(0.3), "silence", 20)
        over.set()
        assert parked.wait(60)


def test_an_orderly_end_is_not_taken_for_being_cut_off(tmp_path):
    for _ in range(2):
        with claim(tmp_path) as was_cut_off:
            assert not was_cut_off


@pytest.mark.skipif(sys.platform == "win32", reason="Windows is asked directly")
def test_a_mac_is_kept_awake_for_as_long_as_the_game_runs(tmp_path, monkeypatch):
    stand_in, log = tmp_path / "caffeinate", tmp_path / "log"
    stand_in.write_text(f'#!/bin/sh\necho $$ > "{log}"\nexec "$@"\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    for module in (wakepy.core.method, wakepy.core.mode, wakepy.core.prioritization):
        monkeypatch.setattr(module, "CURRENT_PLATFORM", wakepy.core.IdentifiedPlatformType.MACOS)
    with kept_awake():
        wait_for(lambda: log.exists() and log.read_text().endswith("\n"), "the hold")
        assert psutil.pid_exists(pid := int(log.read_text()))
    assert not psutil.pid_exists(pid)


def test_a_folder_is_claimed_by_one_program_at_a_time(tmp_path):
    folder = tmp_path / "data"
    assert not is_claimed(folder) and not folder.exists()
    with claim(folder):
        assert is_claimed(folder)
        with pytest.raises(InputError, match="already running"), claim(folder):
            pass
        assert is_claimed(folder)
    assert not is_claimed(folder) and (folder / "in-use").read_bytes() == b""


def test_a_drive_without_locks_can_still_be_played_on(tmp_path, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", no_locks)
    with claim(tmp_path) as was_cut_off:
        assert not was_cut_off
