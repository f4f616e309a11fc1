import cv2
import numpy as np
import pytest
from msgspec import structs

from bus.messages import CameraHealth, Hello, InPlay, Miniature, Platform, Preview, Scenery, Sightings, Stage
from calibration.camera import Lens
from calibration.lens_file import lens_path, write_lens
from storage.writing import as_toml
from tests.vision.filming import small_layout
from tests.vision.phone import Phone, jpeg
from tests.vision.process import running_vision
from vision.simulated.videos import Film
from vision.sources.naming import lasting_name

SHOP = ((450, 450), (650, 450), (650, 600), (450, 600))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def vision(data):
    with running_vision(data=str(data)) as vision:
        yield vision


def test_the_simulated_table_goes_through_the_reader(vision):
    kat, bo, zombie = Miniature("Kat", (100, 200), 10), Miniature("Bo", (300, 200), 11), Miniature("Z", (325, 200))
    scenery = (Scenery("building", SHOP, 70),)
    vision.send(Stage((kat, bo, zombie), scenery))
    vision.send(InPlay((10, 11), (Platform("shop", SHOP, 70),)))
    vision.watch("simulated")
    vision.see({10: (100, 200), 11: (300, 200)})

    vision.heard.clear()
    vision.send(Stage((structs.replace(kat, at_mm=(560, 520), floor_mm=70), bo, zombie), scenery))
    assert [piece.on for piece in vision.see({10: (560, 520), 11: (300, 200)}).pieces] == ["shop", None]
    assert all(len(message.pieces) == 2 for message in vision.heard if isinstance(message, Sightings))

    vision.send(Stage((bo,)))
    vision.see({11: (300, 200)})
    vision.send(Hello("engine"))
    assert cv2.imdecode(np.frombuffer(vision.hear(Preview).jpeg, np.uint8), cv2.IMREAD_COLOR).shape[1] == 960
    health = vision.hear(CameraHealth)
    assert (health.state, health.advice) == ("watching", ())


def test_a_photo_is_a_still_video(vision, tmp_path):
    film = Film(small_layout(figures=0))
    (tmp_path / "table.jpg").write_bytes(jpeg(next(film.wait(1))))
    vision.watch(str(tmp_path / "table.jpg"), as_toml(film.table))
    vision.see({piece.id: piece.at_mm for piece in film.start})


def test_the_lens_kept_for_a_camera_is_used_and_a_damaged_one_is_mentioned(vision, data, tmp_path):
    film, photo = Film(small_layout(figures=0)), tmp_path / "table.jpg"
    photo.write_bytes(jpeg(next(film.wait(1))))
    path = lens_path(data, lasting_name(str(photo)), (960, 600))

    def health():
        vision.watch(str(photo), as_toml(film.table))
        return vision.hear(CameraHealth, lambda health: health.state == "watching")

    write_lens(path, Lens((960, 600), (900, 990), (480, 300)), "photo", 0.2)  # pixels a tenth too tall
    wrong_fit_mm = health().fit_mm
    path.write_text("focal_px = 3")
    unused = health()
    assert unused.fit_mm < 1.5 < wrong_fit_mm
    assert any(path.name in line for line in unused.advice)


def test_a_phone_that_falls_silent_is_reported_while_the_pieces_and_the_heartbeat_stay(vision):
    film = Film(small_layout(figures=0))
    places_mm = {piece.id: piece.at_mm for piece in film.start}
    with Phone([jpeg(frame) for frame in film.wait(0.5)]) as phone:
        vision.watch(phone.url, as_toml(film.table))
        vision.see(places_mm)
        phone.mood = "silent"
        vision.hear(CameraHealth, lambda health: health.state == "lost")
        vision.see(places_mm)
        phone.mood = "well"
        assert vision.hear(CameraHealth, lambda health: health.state == "watching").size_px == (960, 600)


def test_what_cannot_be_watched_is_explained(vision, tmp_path):
    vision.watch("simulated", "[table]\nwidth_mm = -1")
    assert "width_mm" in vision.hear(CameraHealth, lambda health: health.state == "lost").message
    vision.watch(str(tmp_path / "gone.mp4"))
    assert "no such file" in vision.hear(CameraHealth, lambda health: health.state == "lost").message
    (tmp_path / "wall.jpg").write_bytes(jpeg(np.full((120, 160, 3), 128, np.uint8)))
    vision.watch(str(tmp_path / "wall.jpg"))
    assert "anchor" in vision.hear(CameraHealth, lambda health: health.state == "searching").message
