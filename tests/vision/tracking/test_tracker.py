import math
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np
import pytest
from msgspec import structs

from bus.messages import InPlay, Miniature
from calibration.table import kit_table
from tests.vision.filming import Showing, small_layout
from vision.simulated.models import SQUARE, paper_tag, placed
from vision.simulated.optics import Optics
from vision.simulated.scenes import SceneLayout, random_layout
from vision.tracking.health import picture_health
from vision.tracking.tracker import Tracker


def staged(*figures, seed=1, prints=(), **choices):
    """A showing of just these figures, on a mat with no scenery."""
    rig = small_layout(seed, **choices).rig
    printed = [paper_tag(rig.table, tag, placed(SQUARE * size_mm, at_mm, 90)) for tag, size_mm, at_mm in prints]
    return Showing(seed, SceneLayout(replace(rig, scenery=(), flat_things=[*rig.flat_things, *printed]), figures, ()))


def hero(tag, x_mm, y_mm, heading_deg=90.0):
    return Miniature(f"hero {tag}", (x_mm, y_mm), tag, heading_deg)


def health(showing):
    return picture_health(showing.tracker, (960, 600), None, showing.t)


@pytest.mark.parametrize(("seed", "pattern", "mounts"), [(1, "road", ["topper"]), (2, "chequer", ["token", "tab"])])
def test_every_change_is_reported_in_time_and_nothing_else(seed, pattern, mounts):
    showing = Showing(seed, pattern=pattern, mounts=mounts)
    showing.show(showing.film.play())
    delays_s = showing.assert_faultless().delays_s
    assert len(delays_s) == 8
    assert max(delay_s for kind, delay_s in delays_s if kind != "missing") < 0.35


def test_a_still_piece_keeps_its_exact_place_through_noise_shakes_and_a_knock():
    showing = Showing(3, optics=Optics(noise=6)).begun()
    film, before = showing.film, showing.tracker.pieces
    assert showing.show(film.shake(), film.knock(20), film.wait(1), film.dim(), film.wait(1)) == []
    assert showing.tracker.pieces == before


def test_a_piece_under_an_arm_that_rests_for_long_is_not_missing():
    showing = staged(hero(10, 300, 300), hero(11, 500, 150)).begun()
    film = showing.film
    assert showing.show(film.lean((300, 300)), film.wait(18)) == []
    assert [read.id for read in showing.tracker.reads] == [11]
    assert showing.show(film.lean(), film.wait(1.5)) == []


def test_play_goes_on_beside_a_resting_arm():
    showing = staged(hero(10, 450, 120), hero(11, 550, 200)).begun()
    film = showing.film
    showing.show(film.lean((150, 450)), film.wait(1.5), film.put(hero(10, 450, 120), hero(10, 380, 100)))
    showing.show(film.wait(0.5), film.casualty(), film.wait(1.5))
    assert len(showing.assert_faultless().delays_s) == 2


def test_an_arm_in_the_first_frame_leaves_no_trace():
    showing = staged(hero(10, 300, 300), hero(11, 500, 150))
    film = showing.film
    assert showing.show(film.lean((300, 300)), film.wait(1)) == [("appeared", 11)]
    assert showing.show(film.lean(), film.wait(0.6)) == [("appeared", 10)]
    assert showing.show(film.put(hero(11, 500, 150), hero(11, 200, 310)), film.wait(0.5)) == [("moved", 11)]


def test_a_knock_while_an_arm_hides_anchors_and_pieces():
    showing = staged(hero(10, 300, 280), hero(11, 500, 150)).begun()
    film = showing.film
    assert showing.show(film.lean((300, 280), 180), film.wait(0.5), film.knock(20), film.wait(2)) == []
    assert 1 not in showing.tracker.pose.fix.corners_px
    showing.show(film.put(hero(11, 500, 150), hero(11, 560, 100)), film.wait(1), film.lean(), film.wait(3.5))
    showing.assert_faultless()
    assert len(showing.tracker.pose.fix.corners_px) == 6


def test_a_move_made_in_the_dark_is_seen_when_the_lamp_comes_back():
    showing = staged(hero(10, 300, 300), hero(11, 500, 150)).begun()
    film = showing.film
    unlit = (frame // 255 for frame in film.put(hero(10, 300, 300), hero(10, 200, 200), hold_s=1.5))
    assert showing.show(unlit) == []
    assert health(showing).state == "searching"
    assert showing.show(film.wait(2)) == [("moved", 10)]


def test_a_players_shadow_neither_hides_pieces_nor_holds_up_a_move():
    showing = staged(hero(10, 300, 300), hero(11, 200, 150), hero(12, 600, 400)).begun()
    film = showing.film
    light = np.interp(np.arange(960), (470, 500), (0.6, 1))[None, :, None].astype(np.float32)

    def shaded(frames):
        return ((frame * light).astype(np.uint8) for frame in frames)

    showing.show(shaded(film.wait(1)), shaded(film.put(hero(11, 200, 150), hero(11, 120, 250))), shaded(film.wait(7)))
    showing.show(film.wait(2))
    assert len(showing.assert_faultless().delays_s) == 1


def test_a_piece_under_a_box_is_missing_only_after_a_while():
    showing = staged(hero(10, 350, 280), hero(11, 100, 100)).begun()

    def boxed(seconds):
        return (cv2.rectangle(frame, (410, 230), (550, 370), (40, 40, 200), -1) for frame in showing.film.wait(seconds))

    assert showing.show(boxed(9)) == []
    assert showing.show(boxed(3)) == [("missing", 10)]


def test_the_bands_of_a_flickering_lamp_hold_nothing_up():
    showing = Showing(2, pattern="plain").begun()
    rows = np.arange(600, dtype=np.float32)[:, None, None]
    frames = enumerate(chain(showing.film.casualty(), showing.film.wait(1.5)))
    showing.show(cv2.convertScaleAbs(frame * (1 + 0.1 * np.sin(rows / 40 + 2 * index))) for index, frame in frames)
    assert len(showing.assert_faultless().delays_s) == 1
    assert not showing.tracker.busy


def test_a_mirrored_feed_is_turned_back_and_mentioned():
    showing = Showing(4)
    showing.show(cv2.flip(frame, 1) for frame in showing.film.play(["move", "knock", "move"]))
    assert len(showing.assert_faultless().delays_s) == 2
    assert any("mirrored" in line for line in health(showing).advice)


def test_a_camera_that_comes_back_at_another_size_changes_nothing():
    showing = Showing(5).begun()
    film = showing.film
    larger = (cv2.resize(frame, (1280, 800), interpolation=cv2.INTER_CUBIC) for frame in film.play(["move"]))
    showing.show(larger)
    assert len(showing.assert_faultless().delays_s) == 1


def test_a_piece_knocked_out_of_the_picture_is_kept():
    showing = staged(hero(10, 350, 545), hero(11, 350, 15), hero(12, 300, 300)).begun()
    slid = (np.roll(frame, 70, 0) * (np.arange(600) >= 70)[:, None, None] for frame in showing.film.wait(10))
    assert showing.show(slid) == []
    assert len(showing.tracker.reads) == 2
    assert any("out of the picture" in line for line in health(showing).advice)


def test_a_figure_on_a_roof_is_placed_up_there_and_followed_down():
    showing = Showing(6, on_roofs=1, figures=1).begun()
    film = showing.film
    (truth,) = (piece for piece in film.start if piece.on)
    piece = next(piece for piece in showing.tracker.pieces if piece.id == truth.id)
    assert piece.on == truth.on
    assert math.dist(piece.at_mm, truth.at_mm) < 2
    lookout = film.miniatures[truth.id]
    assert showing.show(film.put(lookout, film.free_place(lookout, (100, 300))), film.wait(1)) == [("moved", truth.id)]
    assert showing.events[-1].piece.on is None


def test_terrain_that_is_turned_moved_and_taken_away():
    showing = Showing(7, figures=0).begun()
    film, was_mm = showing.film, {piece.id: piece.at_mm for piece in showing.tracker.pieces}
    assert showing.show(film.shift_terrain(200, turn_deg=10), film.wait(1.5)) == [("turned", 200)]
    assert showing.events[-1].piece.at_mm == was_mm[200]
    assert showing.events[-1].piece.heading_deg == pytest.approx(film.miniatures[200].heading_deg % 360, abs=2)
    assert showing.show(film.shift_terrain(200, by_mm=(25, 20)), film.wait(1.5)) == [("moved", 200)]
    assert showing.show(film.shift_terrain(200, by_mm=(5000, 0)), film.wait(1.5)) == [("missing", 200)]


def test_a_token_screened_by_a_neighbour_is_not_missing():
    showing = staged(hero(11, 620, 280), hero(10, 300, 300), mounts=["topper", "token"], lean_deg=0).begun()
    film = showing.film
    assert showing.show(film.put(hero(10, 300, 300), hero(10, 595, 280)), film.wait(3)) == [("moved", 10)]
    assert [read.id for read in showing.tracker.reads] == [10]
    assert showing.show(film.put(hero(10, 595, 280), hero(10, 300, 300)), film.wait(2)) == [("moved", 10)]


def test_a_casualty_does_not_turn_up_in_a_print_of_its_tag():
    showing = staged(hero(10, 300, 300), mounts=["token"], prints=[(10, 16, (550, 450))], decoys=0)
    film = showing.film
    showing.show(film.lean((550, 450), 10), film.wait(1), film.lean(), film.wait(1))
    showing.show(film.casualty(), film.wait(1.5), film.knock(), film.wait(2))
    assert [event.event for event in showing.events] == ["appeared", "missing"]


def test_once_play_is_closed_a_tag_that_nobody_owns_still_shows_when_put_down():
    showing = staged(hero(10, 300, 300)).begun()
    showing.tracker.expect(InPlay((10,), open=False))
    showing.show(showing.film.newcomer(), showing.film.wait(1))
    assert len(showing.assert_faultless().delays_s) == 1


def test_many_frames_read_what_one_cannot():
    noisy = {"optics": Optics(noise=30, exposure=0.35, blur_px=1.0), "figures": 20}
    moving, frozen = Showing(8, **noisy), Showing(8, **noisy)
    moving.show(moving.film.wait(2))
    frozen.show([next(frozen.film.wait(1))] * 30)
    moving.assert_faultless()
    assert len(moving.ids) > len(frozen.ids) + 2


def test_a_still_table_is_looked_at_seldom():
    showing = Showing(1).begun()
    showing.show(showing.film.wait(0.5))
    assert not showing.tracker.busy
    assert not showing.tracker.wants(showing.tracker.looked_at + 0.15)


def test_tags_with_too_few_pixels_are_mentioned():
    showing = Showing(1, size_px=(640, 400), table_mm=(900, 700))
    showing.show(showing.film.wait(0.3))
    assert health(showing).tag_px < 10
    assert any("print larger tags" in line for line in health(showing).advice)


def test_terrain_of_unknown_height_stays_put_however_its_height_is_read():
    showing = Showing(7, figures=0, optics=Optics(noise=6))
    showing.tracker = Tracker(kit_table(showing.film.table.table, showing.film.table.camera.height_mm))
    film = showing.begun().film
    assert showing.show(film.knock(), film.wait(1), film.dim(), film.blur(0.6), film.wait(1)) == []


def test_a_roof_declared_later_lifts_the_figure_on_it():
    showing = Showing(6, on_roofs=1, figures=1)
    film, (truth,) = showing.film, (piece for piece in showing.film.start if piece.on)
    showing.tracker.expect(InPlay())
    showing.show(film.wait(1))
    showing.tracker.expect(InPlay(platforms=film.platforms))
    showing.show(film.wait(0.6))
    assert [piece.on for piece in showing.tracker.pieces if math.dist(piece.at_mm, truth.at_mm) < 2] == [truth.on]


def test_swapped_anchors_are_named():
    showing = Showing(1)
    table = showing.film.table
    anchors = [structs.replace(anchor, id={1: 2, 2: 1}.get(anchor.id, anchor.id)) for anchor in table.anchors]
    showing.tracker = Tracker(structs.replace(table, anchors=tuple(anchors)))
    showing.show(showing.film.wait(0.1))
    assert any("1 and 2 are swapped" in line for line in health(showing).advice)


def test_a_swap_is_followed_though_no_arm_is_seen_at_the_second_place():
    showing = Showing(103, random_layout(103, size_px=(1280, 720)))
    film = showing.film
    showing.show(film.wait(1.2))
    film.miniatures |= {a: structs.replace(film.miniatures[b], tag=a) for a, b in [(62, 146), (146, 62)]}
    assert sorted(showing.show(film.wait(1.5))) == [("moved", 62), ("moved", 146)]


def test_a_figure_held_by_fingertips_as_brown_as_the_table_has_not_moved():
    showing = Showing(43, random_layout(43, size_px=(1280, 720)))
    film = showing.film
    showing.show(film.wait(1))
    figure = film.miniatures[102]
    to = structs.replace(figure, at_mm=(857.6, 887.6))
    assert showing.show(film.put(figure, to, hold_s=1.2), film.wait(0.5)) == [("moved", 102)]
