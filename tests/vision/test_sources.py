import json
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli import tablesight
from storage.errors import InputError
from tests.vision.phone import Phone, jpeg, until
from vision.sources import cameras, check_source, feed, opener
from vision.sources.feed import Feed
from vision.sources.files import Video


def flat(level):
    return np.full((48, 64, 3), level, np.uint8)


GREYS = [jpeg(flat(level)) for level in range(0, 250, 10)]


def write_video(path, count):
    writer = cv2.VideoWriter(str(path), cv2.CAP_OPENCV_MJPEG, cv2.VideoWriter.fourcc(*"MJPG"), 20, (64, 48))
    for index in range(count):
        writer.write(flat(10 * index))
    writer.release()
    return path


@pytest.fixture
def hasty(monkeypatch):
    for name in ("SILENT_S", "FROZEN_S", "FIRST_FRAME_S", "REOPEN_FROZEN_S"):
        monkeypatch.setattr(feed, name, 0.3)
    monkeypatch.setattr(feed, "REOPEN_AFTER_S", 0.05)


def state(watched):
    return watched.newest(None, 0.01), watched.trouble()


def is_well(watched):
    frame, trouble = state(watched)
    return frame is not None and trouble is None


@pytest.mark.parametrize(("lengths", "path"), [(True, "/video"), (False, "/video"), (True, "/shot.jpg")])
def test_a_phones_stream_gives_its_pictures(lengths, path):
    with Phone(GREYS, lengths=lengths) as phone, closing(Feed(opener(phone.url.replace("/video", path)))) as watched:
        first = until(lambda: state(watched)[0])
        assert first.picture.shape == (48, 64, 3)
        until(lambda: state(watched)[0].picture.mean() != first.picture.mean())


def test_a_thumbnail_inside_a_frame_is_not_taken_for_the_frame():
    thumbnail = b"Exif\0\0" + jpeg(np.zeros((8, 8, 3), np.uint8))
    frame = b"\xff\xd8\xff\xe1" + (len(thumbnail) + 2).to_bytes(2) + thumbnail + GREYS[20][2:]
    with Phone([b"\xff\xd8\xff\xda torn \xff\xd9", frame]) as phone, closing(opener(phone.url)()) as source:
        assert until(lambda: source.grab() and source.retrieve() is not None)
        assert source.retrieve().mean() == pytest.approx(200, abs=2)


def test_a_slow_reader_gets_the_newest_frame_not_a_queue():
    def skips_frames(watched):
        before = until(lambda: state(watched)[0])
        time.sleep(0.25)
        return watched.newest(before, 1).number > before.number + 1

    with Phone(GREYS, frame_s=0.005) as phone, closing(Feed(opener(phone.url))) as watched:
        until(lambda: skips_frames(watched))


@pytest.mark.parametrize(("mood", "word"), [("gone", "camera"), ("silent", "stopped"), ("frozen", "frozen")])
def test_a_failed_stream_is_reported_and_reopened(hasty, mood, word):
    with Phone(GREYS) as phone, closing(Feed(opener(phone.url))) as watched:
        until(lambda: is_well(watched))
        calls, phone.mood = phone.calls, mood
        until(lambda: word in (state(watched)[1] or "") and phone.calls > calls)
        phone.mood = "well"
        until(lambda: is_well(watched))


def test_a_driver_that_never_returns_is_left_behind(hasty):
    opened, release = [], threading.Event()

    def open_camera():
        opened.append(True)
        is_first = len(opened) == 1
        return SimpleNamespace(
            live=True,
            grab=lambda: not release.wait(None if is_first else 0.06),
            retrieve=lambda: np.random.default_rng().integers(0, 255, (48, 64, 3), np.uint8),
            close=lambda: None,
        )

    with closing(Feed(open_camera)) as watched:
        until(lambda: is_well(watched))
        release.set()
    assert len(opened) >= 2


def test_a_stream_that_is_not_mjpeg_goes_through_ffmpeg(tmp_path):
    clip = write_video(tmp_path / "clip.avi", 25).read_bytes()
    with Phone([clip]) as phone, closing(opener(phone.url.replace("/video", "/clip.avi"))()) as source:
        assert source.grab()
        assert source.retrieve().shape == (48, 64, 3)


def test_a_login_is_sent_and_never_shown():
    with Phone(GREYS, login="kat:s3cret!") as phone:
        with closing(opener(phone.url.replace("//", "//kat:s3cret%21@"))()) as source:
            assert source.grab()
        with pytest.raises(InputError, match="login") as refusal:
            opener(phone.url.replace("//", "//kat:wrong-one@"))()
    assert "wrong-one" not in str(refusal.value)


def test_the_apps_front_page_is_told_from_its_video():
    with Phone(GREYS) as phone, pytest.raises(InputError, match=r"web page.*/video"):
        opener(phone.url.removesuffix("video"))()


def test_a_video_plays_at_its_own_pace_then_holds_its_last_frame(hasty, tmp_path):
    path, began_at = write_video(tmp_path / "table é.avi", 12), time.monotonic()
    with closing(Feed(opener(str(path)))) as watched:
        until(lambda: (frame := state(watched)[0]) and frame.picture.mean() > 105)
        assert time.monotonic() - began_at > 11 / 20
        last = state(watched)[0]
        assert watched.newest(last, 0.7) is last
        assert watched.trouble() is None


def test_a_videos_frames_carry_their_times(tmp_path):
    with closing(Video(write_video(tmp_path / "short.avi", 4))) as video:
        assert [video.t for _ in iter(video.grab, False)] == pytest.approx([0, 0.05, 0.1, 0.15])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("gone.mp4", None, "no such file"),
        ("gone.JPG", None, "no such file"),
        ("empty.mp4", b"", "not a video"),
        ("notes.txt", b"Kat moves first.\n" * 500, "not a video"),
        ("broken.png", b"not really", "not a picture"),
    ],
)
def test_a_file_that_cannot_be_a_camera_is_refused(tmp_path, name, content, words):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{words}"):
        check_source(str(tmp_path / name))


def test_ffmpeg_adds_no_words_of_its_own(fixtures, tmp_path):
    """In a process of its own, since FFmpeg's log level is fixed when it is first used."""
    (tmp_path / "empty.mp4").write_bytes(b"")
    words = ["track", tmp_path / "empty.mp4", "--table", fixtures / "tables/720p.toml"]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("OPENCV")}
    result = subprocess.run([sys.executable, "-m", "companion", *words], capture_output=True, text=True, env=plain)
    (said,) = result.stderr.splitlines()
    assert "not a video" in said


@pytest.mark.parametrize("url", ["http://", "http://127.0.0.1:port/video", "ftp://127.0.0.1/video"])
def test_half_an_address_is_refused(url):
    with pytest.raises(InputError, match="not a stream's address"):
        check_source(url)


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


class Driver:
    """Says yes to any size, and grants the nearest that it has. Each has its own time between frames."""

    def __init__(self, frame_s_by_size, opens=True):
        self.frame_s_by_size, self.asked, self.now = frame_s_by_size, {cv2.CAP_PROP_FRAME_WIDTH: 640}, 0.0
        self.isOpened, self.release, self.get = lambda: opens, lambda: None, self.asked.get

    def set(self, name, value):
        self.asked[name] = value

    def size(self):
        return min(self.frame_s_by_size, key=lambda size: abs(size[0] - self.asked[cv2.CAP_PROP_FRAME_WIDTH]))

    def grab(self):
        self.now += self.frame_s_by_size[self.size()]
        return True

    def retrieve(self):
        return True, np.empty((*self.size()[::-1], 3), np.uint8)


@pytest.mark.parametrize(
    ("frame_s_by_size", "width"),
    [
        ({(640, 480): 0.03, (1920, 1080): 0.03}, 1920),
        ({(1920, 1080): 0.03, (3840, 2160): 0.07}, 3840),
        ({(1920, 1080): 0.03, (3840, 2160): 1.0}, 1920),
        ({(640, 480): 0.03}, 640),
    ],
)
def test_a_webcam_is_asked_for_mjpg_at_its_best_usable_size(plugged_in, monkeypatch, frame_s_by_size, width):
    driver = Driver(frame_s_by_size)
    monkeypatch.setattr(cv2, "VideoCapture", lambda _, door: driver if door == cv2.CAP_DSHOW else Driver({}, False))
    monkeypatch.setattr(cameras, "time", SimpleNamespace(monotonic=lambda: driver.now))
    assert cameras.Webcam("c920").retrieve().shape[1] == width
    assert driver.asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
