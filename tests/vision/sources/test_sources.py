import os
import struct
import subprocess
import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from storage.errors import InputError
from tests.vision.phone import Phone, jpeg, until
from vision.sources import check_source, feed, opener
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


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
def test_a_slow_camera_is_not_taken_for_a_lost_one(monkeypatch, path):
    monkeypatch.setattr(feed, "SILENT_S", 0.1)
    with (
        Phone(GREYS, frame_s=0.8, shot_s=0.8) as phone,
        closing(Feed(opener(phone.url.replace("/video", path)))) as watched,
    ):
        frame = until(lambda: state(watched)[0])
        while frame.number < 3:
            frame = watched.newest(frame, 0.05)
            assert watched.trouble() is None
        assert watched.frames_per_s < 2


def test_a_camera_that_sends_only_torn_frames_is_told_from_a_silent_one(monkeypatch):
    monkeypatch.setattr(feed, "SILENT_S", 0.3)
    with Phone([GREYS[0][:-20]]) as phone, closing(Feed(opener(phone.url))) as watched:
        until(lambda: "damaged" in (state(watched)[1] or ""))
        phone.frames = GREYS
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


@pytest.mark.parametrize("ending", ["", "#self-signed"])
def test_a_stream_that_is_not_mjpeg_goes_through_ffmpeg(tmp_path, ending):
    clip = write_video(tmp_path / "clip.avi", 25).read_bytes()
    with Phone([clip], tls=bool(ending), login="kat:s3cret", digest=True) as phone:
        url = phone.url.replace("//", "//kat:s3cret@").replace("/video", f"/clip.avi{ending}")
        with closing(opener(url)()) as source:
            assert source.grab()
            assert source.retrieve().shape == (48, 64, 3)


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


@pytest.mark.parametrize(
    ("pixel_shape", "quarter_turned", "shape"),
    [((1, 1), False, (48, 64)), ((3, 2), False, (48, 96)), ((1, 2), False, (96, 64)), ((3, 2), True, (96, 48))],
)
def test_oblong_pixels_are_made_square(tmp_path, pixel_shape, quarter_turned, shape):
    path = tmp_path / "oblong.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 20, (64, 48))
    for _ in range(3):
        writer.write(flat(90))
    writer.release()
    path.write_bytes(with_track_header(path.read_bytes(), pixel_shape, quarter_turned))
    with closing(Video(path)) as tracked, closing(opener(str(path))()) as played:
        assert tracked.grab() and played.grab()
        assert tracked.retrieve().shape[:2] == played.retrieve().shape[:2] == shape


def with_track_header(mp4, pixel_shape, quarter_turned):
    """An MP4's track header ends with a matrix and the size to show it at, in fixed point."""
    turn = (0, 1, 0, -1, 0, 0, 0, 0) if quarter_turned else (1, 0, 0, 0, 1, 0, 0, 0)
    numbers = (*(n << 16 for n in turn), 1 << 30, 64 * pixel_shape[0] << 16, 48 * pixel_shape[1] << 16)
    at = mp4.rindex(b"tkhd") + 44
    return (mp4[:at] + struct.pack(">11i", *numbers) + mp4[at + 44 :]).replace(b"pasp", b"free")
