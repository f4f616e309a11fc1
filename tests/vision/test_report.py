"""What the recorder keeps, and reading a report's zip in the states in which one arrives."""

import json
import math
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner

from calibration.table import kit_table
from companion.cli import tablesight
from storage.shapes import Mat
from storage.writing import as_toml
from vision.photo import decode_photo
from vision.report import archive, recorder
from vision.report.recorder import FrameRecorder


def run(*words):
    return CliRunner().invoke(tablesight, [*map(str, words), "--json"], catch_exceptions=False)


def lines(*words):
    ran = run(*words)
    assert ran.exit_code == 0, ran.stderr
    return [json.loads(line) for line in ran.stdout.splitlines()]


def places(pieces):
    return {piece["id"]: piece["at_mm"] for piece in pieces}


def assert_same_places(found, wanted, within_mm=2):
    found_mm, wanted_mm = places(found), places(wanted)
    assert found_mm.keys() == wanted_mm.keys() != set()
    assert max(math.dist(found_mm[number], wanted_mm[number]) for number in wanted_mm) < within_mm


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as made:
        for name, data in files.items():
            made.writestr(name, data)
    return path


@pytest.fixture
def files(fixtures):
    with zipfile.ZipFile(fixtures / "report.zip") as sample:
        return {name: sample.read(name) for name in sample.namelist()}


def changed(files, **fields):
    return files | {"report.json": json.dumps(json.loads(files["report.json"]) | fields)}


def film(kept, pictures, every_s, *, busy):
    for number, picture in enumerate(pictures):
        kept.keep(picture, (), number * every_s, busy=busy)
        snapshots = list(kept.snapshots())  # which waits for the compressor, so that no frame is skipped
    return snapshots


def noise(count, side_px=64):
    return [np.random.default_rng(seed).integers(0, 256, (side_px, side_px, 3), np.uint8) for seed in range(count)]


def test_a_still_table_is_kept_sparsely_for_the_last_seconds_and_its_newest_frame_exactly():
    pictures = noise(122)
    snapshots = film(FrameRecorder(), pictures, 0.5, busy=False)
    assert [snapshot.t_s for snapshot in snapshots] == [*range(40, 61, 2), 60.5]
    assert np.array_equal(decode_photo(snapshots[-1].data, "The newest"), pictures[-1])


def test_a_busy_table_is_kept_densely_until_the_memory_allowed_is_full(monkeypatch):
    monkeypatch.setattr(recorder, "MOST_FRAME_BYTES", 50_000)
    *earlier, _ = film(FrameRecorder(), noise(60), 0.25, busy=True)
    assert set(np.diff([snapshot.t_s for snapshot in earlier])) == {0.25}
    assert 35_000 < sum(len(snapshot.data) for snapshot in earlier) <= 50_000


def test_a_held_picture_is_kept_once_with_the_time_at_which_it_came():
    first, second = noise(2)
    assert [snapshot.t_s for snapshot in film(FrameRecorder(), [first] * 50 + [second] * 50, 1, busy=True)] == [0, 50]


def test_the_sample_is_scanned_and_tracked_as_it_was_first_read(fixtures, files):
    first, _, last = (picture["pieces"] for picture in json.loads(files["report.json"])["pictures"])
    scans = lines("scan", fixtures / "report.zip")
    assert [scan["photo"].rpartition("report.zip/")[2] for scan in scans] == [f"pictures/00{n}.jpg" for n in (1, 2, 3)]
    assert_same_places(scans[0]["pieces"], first)
    assert_same_places(scans[2]["pieces"], last)
    *appeared, moved = lines("track", fixtures / "report.zip")
    assert ({(event["event"], event["t"]) for event in appeared}, moved["event"]) == ({("appeared", 0)}, "moved")
    assert_same_places(appeared, first)
    assert_same_places([*appeared, moved], last)


def test_a_report_that_was_unpacked_or_zipped_again_or_renamed_gives_the_same(fixtures, files, tmp_path):
    by_macos = {f"My report/{name}": data for name, data in files.items()}
    by_macos |= {f"__MACOSX/My report/._{name}": b"\0\5" for name in files} | {"My report/.DS_Store": b"\0"}
    by_windows = {f"a/b/{name}".replace("/", "\\"): data for name, data in files.items()}
    by_windows["a\\b\\report.json"] = files["report.json"].decode().replace("\n", "\r\n").encode("utf-16")
    zipfile.ZipFile(fixtures / "report.zip").extractall(tmp_path / "unpacked")
    wanted = lines("track", fixtures / "report.zip")
    for path in (
        zipped(tmp_path / "mac.ZIP", by_macos),
        zipped(tmp_path / "windows.zip", by_windows),
        zipped(tmp_path / "report.zip.txt", changed(files, added_later=True)),
        tmp_path / "unpacked",
    ):
        assert lines("track", path) == wanted


def test_a_picture_that_was_taken_out_is_skipped_with_a_note(files, tmp_path):
    del files["pictures/002.jpg"]
    ran = run("scan", zipped(tmp_path / "fewer.zip", files))
    assert (ran.exit_code, len(ran.stdout.splitlines()), "002.jpg: missing" in ran.stderr) == (0, 2, True)


@pytest.mark.parametrize("command", ["scan", "track"])
def test_a_table_file_that_is_named_takes_the_place_of_the_reports(fixtures, files, tmp_path, command):
    (other := tmp_path / "other.toml").write_text(as_toml(kit_table(Mat(700, 560, dictionary="DICT_6X6_250"))))
    ran = run(command, fixtures / "report.zip", "--table", other)
    assert (ran.exit_code, ran.stdout, "anchors" in ran.stderr) == (1, "", True)
    (own := tmp_path / "own.toml").write_bytes(files.pop("table.toml"))
    bare = zipped(tmp_path / "bare.zip", files)
    assert "--table" in run(command, bare).stderr
    assert len(lines(command, bare, "--table", own)) == len(lines(command, fixtures / "report.zip"))


def test_scan_and_track_put_figures_on_the_reports_platforms(files, tmp_path):
    roof = {"name": "roof", "outline_mm": [[0, 0], [700, 0], [700, 560], [0, 560]], "height_mm": 10}
    path = zipped(tmp_path / "roof.zip", changed(files, in_play={"platforms": [roof]}))
    for pieces in (lines("scan", path)[0]["pieces"], lines("track", path)):
        assert {piece.get("on") for piece in pieces if piece["id"] < 200} == {"roof"}  # the rest are terrain's tags


def flipped(path):
    data = bytearray(path.read_bytes())
    data[data.index(b"JFIF") + 500] ^= 0xFF
    return path.write_bytes(data)


BAD = {
    "no such file": lambda path, files: None,
    "not a zip": lambda path, files: path.write_text("hello"),
    "cut short": lambda path, files: path.write_bytes(zipped(path, files).read_bytes()[:50_000]),
    "001.jpg: this part of the zip is damaged": lambda path, files: flipped(zipped(path, files, zipfile.ZIP_STORED)),
    "not a tablesight report": lambda path, files: zipped(path, {"holiday.jpg": files["pictures/001.jpg"]}),
    "lacks our report.json": lambda path, files: zipped(path, {"report.json": '{"format": "junit"}'}),
    "holds 2 reports": lambda path, files: zipped(path, files | {"older/report.json": files["report.json"]}),
    "limit of 1 MB": lambda path, files: zipped(path, files | {"pictures/001.jpg": bytes(2_000_000)}),
    "unusual compression": lambda path, files: zipped(path, files, zipfile.ZIP_BZIP2),
    "Update tablesight": lambda path, files: zipped(path, changed(files, format=2, pictures="elsewhere")),
    "no pictures to read": lambda path, files: zipped(path, changed(files, pictures=[])),
    "pictures are missing": lambda path, files: zipped(path, {"report.json": files["report.json"]}),
    "pictures no. 1, file": lambda path, files: zipped(path, changed(files, pictures=[{"file": "../a.jpg", "t": 0}])),
    "001.jpg: this is not a picture": lambda path, files: zipped(path, files | {"pictures/001.jpg": b"hello"}),
}


@pytest.mark.parametrize("command", ["scan", "track"])
@pytest.mark.parametrize("message", BAD)
def test_a_bad_zip_is_refused_by_name_with_its_fault(files, tmp_path, monkeypatch, command, message):
    monkeypatch.setattr(archive, "MAX_REPORT_BYTES", 1_000_000)
    BAD[message](path := tmp_path / "bad.zip", files)
    ran = run(command, path)
    assert (ran.exit_code, str(path) in ran.stderr, message in ran.stderr) == (1, True, True), ran.stderr
