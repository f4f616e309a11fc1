"""`tablesight doctor`, against real ports, folders and a camera stream."""

import json
import socket

import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli import tablesight
from companion.running import data_folder
from tests.vision.phone import Phone, jpeg


def doctor(data, *words):
    usual = ["--camera", "none", "--host", "127.0.0.1", "--port", "0", "--data", str(data), "--json"]
    result = CliRunner().invoke(tablesight, ["doctor", *usual, *words], catch_exceptions=False)
    report = json.loads(result.stdout)
    assert result.exit_code == (0 if report["ok"] else 1)
    return report["ok"], {check["name"]: check for check in report["checks"]}


def frames(height_px, brightest):
    luck = np.random.default_rng(1)
    return [jpeg(luck.integers(brightest - 9, brightest, (height_px, height_px * 16 // 9), np.uint8)) for _ in "ab"]


def test_a_sound_computer_passes_and_nothing_is_left_but_the_lock(tmp_path):
    with Phone(frames(720, 200)) as phone:
        is_ok, checks = doctor(tmp_path / "données", "--camera", phone.url)
    assert is_ok and "1280 by 720" in checks["camera"]["found"]
    assert [checks[name]["state"] for name in ("port", "data")] == ["ok", "ok"]
    assert (checks["network"]["state"], checks["network"]["advice"]) == ("warning", "Leave out --host.")
    assert [path.name for path in (tmp_path / "données").iterdir()] == ["in-use"]


def test_a_covered_or_small_camera_is_pointed_out(tmp_path):
    with Phone(frames(360, 12)) as phone:
        is_ok, checks = doctor(tmp_path, "--camera", phone.url)
    assert is_ok and "black" in checks["camera"]["advice"] and "few pixels" in checks["camera"]["advice"]


@pytest.mark.parametrize(("login", "advice"), [("kat:right", "login"), (None, "web page")])
def test_a_camera_that_gives_no_picture_fails_with_its_fix_and_no_password(tmp_path, login, advice):
    with Phone([b""], login=login) as phone:
        is_ok, checks = doctor(tmp_path, "--camera", phone.url.replace("//", "//kat:hunter2@") + "s")
    assert not is_ok and advice in checks["camera"]["advice"] and "hunter2" not in str(checks)


@pytest.mark.parametrize("address", ["http://kat:hunter2#@127.0.0.1/video", "http://127.0.0.1:0/password=hunter2"])
def test_a_mistyped_address_fails_without_its_password(tmp_path, address):
    is_ok, checks = doctor(tmp_path, "--camera", address)
    assert not is_ok and "not a stream's address" in checks["camera"]["advice"] and "hunter2" not in str(checks)


def test_a_slow_snapshot_address_gets_advice_for_a_network_camera(tmp_path):
    with Phone(frames(720, 200), shot_s=1.2) as phone:
        is_ok, checks = doctor(tmp_path, "--camera", phone.url.replace("/video", "/shot.jpg"))
    assert is_ok and checks["camera"]["state"] == "warning"
    assert "slow" in checks["camera"]["advice"] and "Wi-Fi" in checks["camera"]["advice"]


def test_a_frozen_camera_fails_as_it_would_in_play(tmp_path):
    with Phone(frames(720, 200)[:1]) as phone:
        is_ok, checks = doctor(tmp_path, "--camera", phone.url)
    assert not is_ok and "frozen" in checks["camera"]["advice"]


def test_a_taken_port_and_a_folder_in_use_fail(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, data_folder.claim(tmp_path):
        is_ok, checks = doctor(tmp_path, "--port", str(taken.getsockname()[1]))
    assert not is_ok and "is taken" in checks["port"]["advice"] and "already running" in checks["data"]["advice"]


def test_a_folder_that_cannot_be_made_fails(tmp_path):
    (tmp_path / "file").touch()
    is_ok, checks = doctor(tmp_path / "file" / "data")
    assert not is_ok and "cannot be written" in checks["data"]["advice"]
