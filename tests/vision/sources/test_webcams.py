"""Cameras that are plugged in, played by stand-in drivers that have the known faults of real ones."""

import json
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli import tablesight
from storage.errors import InputError
from vision.sources import cameras, check_source

MJPG = cv2.VideoWriter.fourcc(*"MJPG")
SQUARES = np.kron(np.random.default_rng(1).choice([40, 90, 140], (30, 40)), np.ones((16, 16))).astype(np.uint8)


@pytest.fixture
def plugged_in(monkeypatch):
    """Two cameras, which Windows' two backends number differently, and a virtual one that only DirectShow lists."""
    names = {cv2.CAP_MSMF: ["Lid Camera", "HD Webcam C920"], cv2.CAP_DSHOW: ["HD Webcam C920", "Lid Camera", "Virtual"]}
    monkeypatch.setitem(cameras.BACKENDS, cameras.sys.platform, tuple(names))
    monkeypatch.setattr(
        cameras,
        "enumerate_cameras",
        lambda door: [SimpleNamespace(index=i, name=name, path="", backend=door) for i, name in enumerate(names[door])],
    )


def test_cameras_are_listed_once_and_found_by_number_or_part_of_a_name(plugged_in):
    listed = json.loads(CliRunner().invoke(tablesight, ["cameras", "--json"]).stdout)
    assert [(one["number"], one["name"]) for one in listed] == [
        (0, "Lid Camera"),
        (1, "HD Webcam C920"),
        (2, "Virtual"),
    ]
    assert cameras.find("1") == cameras.find(" c920") == cameras.find("hd webcam c920")
    assert cameras.find("c920").doors == ((1, cv2.CAP_MSMF), (0, cv2.CAP_DSHOW))


@pytest.mark.parametrize(("typed", "words"), [("Lid Camra", "Did you mean"), ("7", r"1 \(HD"), ("cam", "several")])
def test_an_unknown_camera_is_refused_with_the_choices(plugged_in, typed, words):
    with pytest.raises(InputError, match=words):
        check_source(typed)


def test_on_linux_cameras_are_sorted_and_one_that_will_not_open_is_explained(monkeypatch, tmp_path):
    nodes = [
        SimpleNamespace(index=n, name=f"Cam {n}", path=str(tmp_path / f"video{n}"), backend=cv2.CAP_V4L2)
        for n in (10, 4, 2)
    ]
    (tmp_path / "video10").touch()
    (tmp_path / "video2").touch()
    monkeypatch.setitem(cameras.BACKENDS, cameras.sys.platform, (cv2.CAP_V4L2,))
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: nodes)
    result = CliRunner().invoke(tablesight, ["cameras", "--json"])
    assert [one["number"] for one in json.loads(result.stdout)] == [2, 10]
    assert "video4 cannot be opened" in result.stderr
    with pytest.raises(InputError, match=r"video4 cannot be opened.*video group"):
        check_source("4")


class Driver:
    """Says yes to any size, and grants the nearest that it has. Each has its own time between frames.

    `faults` names the settings that spoil its picture.
    """

    def __init__(self, frame_s_by_size, faults=()):
        self.frame_s_by_size, self.faults, self.now, self.light = frame_s_by_size, faults, 0.0, 1.0
        self.asked, self.is_open = {}, False

    def open(self, _, backend):
        self.is_open = backend == cv2.CAP_DSHOW
        self.asked = {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FOCUS: 30}
        return self.is_open

    def isOpened(self):  # noqa: N802 - OpenCV's name
        return self.is_open

    def release(self):
        self.is_open = False

    def get(self, name):
        return self.asked.get(name, 0)

    def set(self, name, value):
        if (name, value) == (cv2.CAP_PROP_AUTOFOCUS, 0):
            self.asked[cv2.CAP_PROP_FOCUS] = 0
        if (name, value) == (cv2.CAP_PROP_AUTO_EXPOSURE, 0):
            self.exposed_for = self.light * (3 if "exposure" in self.faults else 1)
        if name != cv2.CAP_PROP_FOCUS or "focus" not in self.faults:
            self.asked[name] = value

    def size(self):
        return min(self.frame_s_by_size, key=lambda size: abs(size[0] - self.asked[cv2.CAP_PROP_FRAME_WIDTH]))

    def has(self, fault):
        return fault in self.faults and self.get(cv2.CAP_PROP_FOURCC) == MJPG

    def grab(self):
        self.now += 1.0 if self.has("slow mjpg") else self.frame_s_by_size[self.size()]
        return not self.has("no mjpg")

    def retrieve(self):
        if self.has("undecoded mjpg"):
            return True, np.arange(5000, dtype=np.uint8)[None]
        grey = SQUARES * (not self.has("black mjpg"))
        if not self.get(cv2.CAP_PROP_AUTOFOCUS) and self.get(cv2.CAP_PROP_FOCUS) != 30:
            grey = cv2.GaussianBlur(grey, (0, 0), 1.2)
        if not self.get(cv2.CAP_PROP_AUTO_EXPOSURE):
            grey = cv2.convertScaleAbs(grey, alpha=self.light / self.exposed_for)
        return True, cv2.cvtColor(cv2.resize(grey, self.size()), cv2.COLOR_GRAY2BGR)

    def automatic(self):
        names = {"focus": cv2.CAP_PROP_AUTOFOCUS, "exposure": cv2.CAP_PROP_AUTO_EXPOSURE}
        return {name for name, switch in names.items() if self.get(switch)}


@pytest.fixture
def webcam_of(plugged_in, monkeypatch):
    def open_with(driver):
        monkeypatch.setattr(cv2, "VideoCapture", lambda: driver)
        monkeypatch.setattr(cameras, "time", SimpleNamespace(monotonic=lambda: driver.now))
        return cameras.Webcam("c920")

    return open_with


def last_picture(webcam, frames=150):
    for _ in range(frames):
        assert webcam.grab()
        picture = webcam.retrieve()
    return picture[..., 0]


@pytest.mark.parametrize(
    ("frame_s_by_size", "width"),
    [
        ({(640, 480): 0.03, (1920, 1080): 0.03}, 1920),
        ({(1920, 1080): 0.03, (3840, 2160): 0.07}, 3840),
        ({(1920, 1080): 0.03, (3840, 2160): 1.0}, 1920),
        ({(640, 480): 0.03}, 640),
    ],
)
def test_a_webcam_is_asked_for_mjpg_at_its_best_usable_size(webcam_of, frame_s_by_size, width):
    driver = Driver(frame_s_by_size)
    assert webcam_of(driver).retrieve().shape[1] == width
    assert driver.get(cv2.CAP_PROP_FOURCC) == MJPG


@pytest.mark.parametrize("fault", ["no mjpg", "undecoded mjpg", "black mjpg", "slow mjpg"])
def test_mjpg_is_given_up_where_it_makes_the_picture_worse(webcam_of, fault):
    driver = Driver({(1920, 1080): 0.1}, [fault])
    picture = webcam_of(driver).retrieve()
    assert picture.shape == (1080, 1920, 3) and picture.any()
    assert driver.get(cv2.CAP_PROP_FOURCC) != MJPG


@pytest.mark.parametrize("faults", [set(), {"focus"}, {"exposure"}, {"focus", "exposure"}])
def test_focus_and_exposure_are_locked_unless_that_spoils_the_picture(webcam_of, faults):
    driver = Driver({(640, 480): 0.2}, faults)
    webcam = webcam_of(driver)
    assert (last_picture(webcam) == SQUARES).all()
    assert driver.automatic() == faults
    webcam.close()
    assert driver.automatic() == {"focus", "exposure"}


def test_the_exposure_is_locked_anew_when_the_light_changes_for_good(webcam_of):
    driver = Driver({(640, 480): 0.2})
    webcam = webcam_of(driver)
    last_picture(webcam)
    driver.light = 0.4
    assert last_picture(webcam, frames=10).mean() < SQUARES.mean() / 2
    assert (last_picture(webcam) == SQUARES).all()
    assert not driver.automatic()
