import json

import pytest
from click.testing import CliRunner

from calibration.table import kit_table
from companion.cli import tablesight
from storage.shapes import Mat
from storage.writing import as_toml
from tests.vision.filming import small_layout
from vision.simulated.marking import mark
from vision.simulated.scenes import Truth
from vision.simulated.videos import Film, TrueChange


def track(video, table, *flags):
    return CliRunner().invoke(tablesight, ["track", str(video), "--table", str(table), *flags])


def events(result):
    assert result.exit_code == 0, result.output
    return [
        TrueChange(*(line[key] for key in TrueChange._fields)) for line in map(json.loads, result.stdout.splitlines())
    ]


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder, film = tmp_path_factory.mktemp("recording"), Film(small_layout(9), 9)
    film.save(folder / "turns.avi", ["move", "casualty"])
    (folder / "table.toml").write_text(as_toml(film.table))
    return film, folder / "turns.avi", folder / "table.toml"


def test_a_recording_gives_a_line_for_each_change(recording):
    film, video, table = recording
    marks = mark(events(track(video, table, "--json")), film.start, film.changes)
    assert (len(marks.delays_s), marks.missed, marks.false, marks.unread) == (2, [], [], [])


def test_a_recording_cut_short_is_followed_as_far_as_it_goes(recording, tmp_path):
    film, video, table = recording
    (tmp_path / "half.avi").write_bytes(video.read_bytes()[: video.stat().st_size * 3 // 5])
    result = track(tmp_path / "half.avi", table)
    assert f"tag {film.changes[0].id:<3} moved to" in result.stdout
    assert "cut short" in result.stderr


def test_another_tables_file_is_refused(recording, tmp_path):
    (tmp_path / "other.toml").write_text(as_toml(kit_table(Mat(900, 900, dictionary="DICT_6X6_250"))))
    (tmp_path / "start.avi").write_bytes(recording[1].read_bytes()[:400_000])
    result = track(tmp_path / "start.avi", tmp_path / "other.toml", "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "anchors in" in result.stderr


def test_the_ray_traced_video(shared):
    truth = json.loads((shared / "tables/turns.json").read_text())
    reported = events(track(shared / "tables/turns.mp4", shared / "tables/turns.toml", "--json"))
    marks = mark(reported, [Truth(**one) for one in truth["start"]], [TrueChange(**one) for one in truth["changes"]])
    assert (len(marks.delays_s), marks.missed, marks.false, marks.unread) == (6, [], [], [])
