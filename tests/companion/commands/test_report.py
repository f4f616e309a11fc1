"""Report a problem, from the page and from the command, with real cameras' stand-ins."""

import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from calibration.camera import Lens
from calibration.lens_file import lens_path, write_lens
from companion.reporting.privacy import camera_label, scrubbed
from companion.running import footage_client
from companion.running.footage_client import FootageClient
from storage.writing import as_toml
from tests.companion.program import wait_for
from tests.companion.tablet import LANDSCAPE, MISFITS, PHONE
from tests.vision.filming import small_layout
from tests.vision.handheld import snapshot
from tests.vision.phone import Phone, jpeg
from tests.vision.test_report import assert_same_places, lines, places, run
from vision.simulated.videos import Film
from vision.sources.addresses import is_url, shown
from vision.sources.naming import lasting_name


def unpacked(path):
    with zipfile.ZipFile(path) as report:
        files = {name: report.read(name) for name in report.namelist()}
    return json.loads(files["report.json"]), files


def reported(data, *words):
    """The zip that the command saves, its manifest and its files."""
    [saved] = lines("report", "--data", data, "--out", data.parent / "report.zip", *words)
    manifest, files = unpacked(saved["out"])
    assert sorted(saved["files"]) == sorted(files)
    return saved["out"], manifest, files


def leaks(files, *secrets):
    return [(name, secret) for name, data in files.items() for secret in secrets if str(secret).encode() in data]


def test_a_streams_report_replays_the_move_and_holds_no_secret_even_once_the_stream_is_lost(start, tmp_path):
    film = Film(small_layout(), 1)
    before, _, after = (
        [jpeg(frame) for frame in scene()] for scene in (lambda: film.wait(0.3), film.move, lambda: film.wait(0.3))
    )
    (table := tmp_path / "table.toml").write_text(as_toml(film.table))
    with Phone(before, login="nan:hunter2") as phone:
        url = phone.url.replace("//", "//nan:hunter2@")
        (lens := lens_path(tmp_path / "data", lasting_name(url), (960, 600))).parent.mkdir(parents=True)
        lens.write_text("not a lens")  # so that the camera's health names a file in the data folder
        program = start("play", "--camera", url, "--table", table)
        wait_for(lambda: program.api("state")["pieces"], "the pieces")
        phone.frames, [change] = after, film.changes
        wait_for(
            lambda: places(program.api("state")["pieces"]).get(change.id) == pytest.approx(change.at_mm, abs=3),
            "the move",
        )
        program.await_event("status", lambda status: lens.name in str(status["camera"]["advice"]))
        path, manifest, files = reported(program.data)
    secrets = (program.token, "hunter2", f":{phone.server_port}/", tmp_path, lens.name)
    assert (manifest["format"], manifest["camera"], leaks(files, *secrets)) == (1, "http://(hidden)", [])
    assert {"tablesight", "python", "opencv", "numpy"} <= manifest["versions"].keys()
    assert_same_places(manifest["pieces"], program.api("state")["pieces"])
    events = lines("track", path)
    assert_same_places(events, manifest["pieces"])

    program.await_event("status", lambda status: str(phone.server_port) in status["camera"]["message"])
    path, manifest, files = reported(program.data)
    assert (manifest["health"]["state"], leaks(files, *secrets)) == ("lost", [])
    assert_same_places(lines("track", path), manifest["pieces"])


@pytest.mark.parametrize(
    "source",
    [
        "rtsp://nan:hunter2@cam/live",
        "http://cam:8080/video?user=nan&pwd=hunter2",
        "rtsp://cam/user=nan_password=hunter2_channel=1.sdp",
        "http://nan:a hunter2@cam/my hunter2/video?key=my hunter2",
        str(Path.home() / "hunter2" / "film.mp4"),
    ],
)
def test_no_password_or_folder_is_told_wherever_it_stands_in_a_cameras_address(source):
    named = shown(source) if is_url(source) else source
    told = scrubbed(f"No picture from {source}. {named}: refused. Start the camera. {Path.home()}/a.toml", source, [])
    assert [secret for secret in ("hunter2", str(Path.home())) if secret in told + camera_label(source)] == []
    assert told.startswith("No picture from ") and ": refused. Start the camera. " in told


def test_photos_are_reported_upright_and_without_exif_and_a_refused_one_too(start, tmp_path):
    layout = small_layout(2)
    (table := tmp_path / "table.toml").write_text(as_toml(layout.rig.table))
    program = start("play", "--camera", "photos", "--table", table)
    program.await_event("status", lambda status: status["camera"]["state"] == "searching")
    exif = Image.Exif()
    exif[ExifTags.Base.Make], exif[ExifTags.Base.Orientation] = "Nan's phone", 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: "Nan's house"}
    for number, picture in enumerate((snapshot(layout, 1), np.full((1200, 1600, 3), 128, np.uint8)), 1):
        photo = io.BytesIO()
        Image.fromarray(np.rot90(picture[..., ::-1])).save(photo, "JPEG", quality=92, exif=exif)
        assert b"Nan's house" in photo.getvalue()
        assert program.status("photo", photo.getvalue()) == 200
        program.await_event("status", lambda status, n=number: f"Photo {n} " in status["camera"]["message"])
    path, manifest, files = reported(program.data)
    assert ["could not be used" in picture["verdict"] for picture in manifest["pictures"]] == [False, True]
    assert leaks(files, "Nan's", "Exif") == []
    assert Image.open(io.BytesIO(files["pictures/001.jpg"])).size == (1600, 1200)
    assert_same_places(lines("track", path), program.api("state")["pieces"])
    assert "002.jpg: Photo 2 could not be used" in run("track", path).stderr


def test_with_no_game_running_the_command_opens_the_camera_and_keeps_its_lens(fixtures, tmp_path):
    photo, data = Path(shutil.copy(fixtures / "tables/720p.jpg", tmp_path)).resolve(), tmp_path / "data"
    table, lens = fixtures / "tables/720p.toml", tmp_path / "lens.toml"
    for place in (lens, lens_path(data, lasting_name(str(photo)), (1280, 720))):
        write_lens(place, Lens((1280, 720), (900, 900), (640, 360)), str(photo), 0.2)
    path, manifest, files = reported(data, "--camera", photo, "--table", table, "--seconds", 0)
    assert (manifest["camera"], manifest["health"]["state"], leaks(files, tmp_path)) == ("720p.jpg", "watching", [])
    [again], [first] = lines("scan", path), lines("scan", photo, "--table", table, "--lens", lens)
    assert again["camera"]["height_mm"] == pytest.approx(first["camera"]["height_mm"], abs=2)
    assert_same_places(again["pieces"], first["pieces"], within_mm=0.5)
    assert_same_places(lines("track", path), manifest["pieces"])


def test_with_no_camera_there_is_still_a_report_and_after_the_game_the_last_camera_is_opened(start, tmp_path):
    program = start("play", "--camera", "none")
    _, manifest, files = reported(program.data)
    assert (list(files), manifest["game"], manifest["health"]["state"]) == (["report.json"], "twilight-world", "off")
    program.stop()
    assert not (program.data / "address.toml").exists()
    assert reported(program.data)[1]["game"] is None

    Image.new("RGB", (640, 480), "grey").save(photo := tmp_path / "ceiling.png")
    start("play", "--camera", photo).stop()
    _, manifest, files = reported(program.data, "--seconds", 0)
    assert (manifest["health"]["state"], "pictures/001.png" in files) == ("searching", True)
    photo.unlink()
    _, manifest, files = reported(program.data, "--seconds", 0)
    assert (manifest["health"]["state"], manifest["pictures"], leaks(files, tmp_path)) == ("lost", [], [])


def test_a_report_is_never_written_over_another_kind_of_file(tmp_path):
    (table := tmp_path / "table.toml").write_text("mine")
    ran = run("report", "--data", tmp_path, "--out", table)
    assert (ran.exit_code, "End the name with .zip" in ran.stderr, table.read_text()) == (1, True, "mine")


def test_a_reader_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(footage_client, "ANSWER_WITHIN_S", 0.01)
    assert FootageClient(lambda _: None).ask() == ([], None)


def test_in_the_guide_with_no_anchors_found_the_page_shows_all_that_it_then_saves(start, open_tablet, tmp_path):
    frames = [jpeg(np.random.default_rng(seed).integers(90, 110, (360, 640, 3), np.uint8)) for seed in range(7)]
    with Phone(frames) as phone:
        program = start("play", "--guide", "--camera", phone.url)
        program.await_event("status", lambda status: status["camera"]["state"] == "searching")
        tablet = open_tablet(program, PHONE)
        page = tablet.page
        tablet.button("Menu").tap()
        tablet.button("Report a problem").tap()
        expect(page.locator(".report-contents")).to_contain_text("from the camera")
    tablet.button("Newest").tap()
    page.wait_for_function("() => document.querySelector('.report-picture').naturalWidth === 640")
    page.wait_for_function("() => [...document.querySelectorAll('dialog img')].every((image) => image.naturalWidth)")
    expect(page.get_by_role("link", name="Save the report")).to_be_in_viewport(ratio=1)
    assert page.evaluate(MISFITS) == []
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save the report").tap()
    manifest, files = unpacked(saving.value.path())
    texts = page.locator("dialog pre").all_text_contents()
    assert texts == [files["report.json"].decode(), files["table.toml"].decode()]
    assert page.locator(".report-thumbnails img").count() + len(texts) == len(files)
    assert (manifest["health"]["state"], saving.value.suggested_filename[-4:]) == ("searching", ".zip")


def test_a_refused_photos_reason_covers_nothing_on_the_way_to_saving_a_report(start, open_tablet, fixtures):
    program = start("play", "--camera", "photos", "--table", fixtures / "tables/720p.toml")
    program.await_event("status", lambda status: status["camera"]["state"] == "searching")
    assert program.status("photo", jpeg(np.full((720, 1280, 3), 128, np.uint8))) == 200
    for size in (PHONE, PHONE[::-1], LANDSCAPE):
        tablet = open_tablet(program, size)
        page, reason = tablet.page, tablet.page.locator("#sheet .refusal")
        for opener, control in (("Menu", "button"), ("Report a problem", "link")):
            tablet.button(opener).tap()
            wanted = page.get_by_role(control, name=re.compile("Report a problem|Save the report"))
            wanted.scroll_into_view_if_needed()
            expect(reason).to_be_in_viewport(ratio=0.99)
            box = wanted.bounding_box()
            assert box["y"] + box["height"] <= reason.bounding_box()["y"], (size, opener)
        tablet.close()
