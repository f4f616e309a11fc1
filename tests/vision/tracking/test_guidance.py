"""What the set-up guide needs: the straightened picture, advice, and photos, through the real process and bus."""

import io
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from msgspec import structs
from PIL import Image

from bus.messages import CameraHealth, Hello, InPlay, Miniature, Overhead, PhotoUpload, Preview, Sightings, Stage, Watch
from calibration.table import Mounting, kit_table
from storage.writing import as_toml
from tests.vision.filming import small_layout
from tests.vision.handheld import snapshot
from tests.vision.phone import Phone, jpeg
from tests.vision.process import running_vision
from vision import aruco
from vision.photo import decode_photo
from vision.simulated.optics import Grain
from vision.simulated.studio import Studio, anchor_models


@pytest.fixture(scope="module")
def vision():
    with running_vision() as vision:
        yield vision


@pytest.fixture(scope="module")
def layout():
    return small_layout(decoys=0)


def laid(layout, anchors):
    """The camera's picture, with these anchors on the table."""
    things = anchor_models(structs.replace(layout.rig.table, anchors=tuple(anchors)), np.random.default_rng(0))
    return Studio(replace(layout.rig, flat_things=things)).picture(layout.miniatures)


def frames(picture):
    grain = Grain(picture.shape[1::-1], 2.0, 0)
    return [jpeg(grain.over(picture)) for _ in range(7)]


def states(vision, wanted):
    return vision.hear(CameraHealth, lambda health: "".join(anchor.state[0] for anchor in health.anchors) == wanted)


def advice(vision, words):
    return vision.hear(CameraHealth, lambda health: any(words in line for line in health.advice))


def nudged(table, east_mm):
    anchors = tuple(structs.replace(a, at_mm=(a.at_mm[0] + east_mm, a.at_mm[1])) for a in table.anchors)
    return structs.replace(table, anchors=anchors)


def assert_anchors_lie_true(overhead, table):
    plan = decode_photo(overhead.jpeg, "overhead", grey=True)
    west, south, east, north = overhead.bounds_mm
    mm_per_px = np.array([east - west, south - north]) / plan.shape[::-1]
    tags = aruco.detect(np.pad(plan, 60, "edge"), "4X4_250")
    found_mm = {tag.id: (tag.corners_px.mean(0) - 60 + 0.5) * mm_per_px + (west, north) for tag in tags}
    assert max(plan.shape) == 1400
    assert all(math.dist(found_mm[anchor.id], anchor.at_mm) < 2 for anchor in table.anchors)


def test_each_anchor_turns_green_as_it_is_laid_and_a_wrong_one_when_it_is_put_right(vision, layout):
    anchors = layout.rig.table.anchors
    with Phone(frames(laid(layout, ()))) as phone:
        vision.watch(phone.url, as_toml(layout.rig.table))
        states(vision, "uuuuuu")
        for count in (1, 3, 4):
            phone.frames = frames(laid(layout, anchors[:count]))
            assert states(vision, "s" * count + "u" * (6 - count)).advice == ()
        astray = structs.replace(anchors[4], at_mm=(anchors[4].at_mm[0], anchors[4].at_mm[1] + 25))
        phone.frames = frames(laid(layout, (*anchors[:4], astray, anchors[5])))
        assert "Anchor 4 is misplaced" in states(vision, "ssssws").advice[0]
        phone.frames = frames(laid(layout, anchors))
        assert states(vision, "ssssss").advice == ()


def test_a_poor_picture_gets_advice_with_no_fix_and_loses_it_when_mended(vision, layout):
    sound = laid(layout, layout.rig.table.anchors[:2])
    with Phone(frames(sound // 8)) as phone:
        vision.watch(phone.url, as_toml(layout.rig.table))
        assert advice(vision, "too dark").state == "searching"
        phone.frames = frames(cv2.GaussianBlur(sound, (0, 0), 3))
        advice(vision, "blurred")
        phone.frames = frames(sound)
        assert vision.hear(CameraHealth, lambda health: not health.advice).state == "searching"


def test_a_new_table_file_does_not_reopen_the_camera_even_after_a_bad_one(vision, layout):
    table = layout.rig.table
    with Phone(frames(cv2.flip(laid(layout, table.anchors), 1))) as phone:
        vision.watch(phone.url, as_toml(table))
        overhead = vision.hear(Overhead)
        assert_anchors_lie_true(overhead, table)
        assert math.dist(overhead.camera_mm, layout.rig.view.position_mm) < 40
        vision.send(Watch(phone.url, "[table]"))
        vision.hear(CameraHealth, lambda health: health.state == "lost")
        vision.send(Watch(phone.url, as_toml(nudged(table, 8))))
        assert_anchors_lie_true(vision.hear(Overhead), nudged(table, 8))
        vision.see({figure.tag: (figure.at_mm[0] + 8, figure.at_mm[1]) for figure in layout.miniatures})
        assert phone.calls == 1


def test_the_overhead_picture_follows_the_table_and_is_repeated_for_a_hello(vision, layout):
    vision.send(Stage())
    vision.watch("simulated", as_toml(kit_table(layout.rig.table.table, 900)))
    bare = vision.hear(Overhead)
    vision.send(Hello("engine"))
    assert vision.hear(Overhead) == bare
    vision.send(Stage((Miniature("Kat", (100, 200), 10),)))
    plan = decode_photo(vision.hear(Overhead, lambda overhead: overhead != bare).jpeg, "overhead", grey=True)
    assert 10 in [tag.id for tag in aruco.detect(plan, "4X4_250")]


def on_its_side(picture):
    """As a phone held upright saves it."""
    image, file = Image.fromarray(np.rot90(picture)[..., ::-1]), io.BytesIO()
    exif = image.getexif()
    exif[0x0112] = 6
    image.save(file, "JPEG", quality=88, exif=exif)
    return file.getvalue()


def test_a_game_in_photos(vision, layout):
    table = structs.replace(layout.rig.table, camera=Mounting(2500))  # a taped height is for a hung camera

    def show(message):
        vision.heard.clear()
        vision.send(message)
        return vision.hear(CameraHealth, lambda health: health.message not in said and health.state != "opening")

    def places_mm(message):
        health = show(message)
        said.add(health.message)
        assert health.state == "watching", health
        return {piece.id: piece.at_mm for piece in vision.hear(Sightings).pieces}

    vision.send(InPlay())
    vision.watch("photos", as_toml(table))
    said = {states(vision, "uuuuuu").message}
    first_mm = places_mm(PhotoUpload(jpeg(snapshot(layout, 1))))
    assert first_mm.keys() == {figure.tag for figure in layout.miniatures}
    assert all(math.dist(first_mm[figure.tag], figure.at_mm) < 3 for figure in layout.miniatures)
    assert any(isinstance(message, Preview) for message in vision.heard)
    assert_anchors_lie_true(next(message for message in vision.heard if isinstance(message, Overhead)), table)

    mover, casualty, *rest = layout.miniatures
    later = replace(layout, miniatures=(structs.replace(mover, at_mm=(30, 30)), *rest))
    second_mm = places_mm(PhotoUpload(on_its_side(snapshot(later, 2, (2000, 1500)))))
    assert math.dist(second_mm[mover.tag], (30, 30)) < 3 and casualty.tag not in second_mm
    assert all(second_mm[figure.tag] == first_mm[figure.tag] for figure in rest)

    whole = snapshot(later, 3, turn_deg=0)
    for data, words in [
        (b"not a photo", "Save it as a JPEG"),
        (jpeg(cv2.GaussianBlur(whole, (0, 0), 5)), "blurred"),
        (jpeg(whole // 20), "too dark"),
        (jpeg(whole[400:800, 500:1100]), "Get the whole mat in"),
        (jpeg(whole[: len(whole) * 6 // 10]), "Get the whole mat in"),
    ]:
        health = show(PhotoUpload(data))
        said.add(health.message)
        assert health.state == "searching" and words in health.message
    assert {piece.id: piece.at_mm for piece in vision.hear(Sightings).pieces} == second_mm

    vision.send(Watch("photos", as_toml(nudged(table, 3))))
    vision.see({tag: (x_mm + 3, y_mm) for tag, (x_mm, y_mm) in second_mm.items()})
