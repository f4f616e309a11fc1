import math
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from benchmarks.aligning import Session, lit_layout
from benchmarks.real_stripes import decode
from bus.messages import Align, Alignment
from vision.projector import aligner
from vision.projector.drift import DriftCheck
from vision.projector.gray_code import read_bands, stripes
from vision.simulated.projector import SimulatedProjector

SMALL = {"size_px": (960, 720), "table_mm": (700.0, 600.0), "figures": 8}
ASKEW = SimulatedProjector((700, -200, 1100), (250, 280), 2.2, roll_deg=118, screen_px=(800, 500), brightness=0.8)


def session(projector=ASKEW, lag_s=0.5):
    return Session(lit_layout(5, projector, **SMALL), 5, lag_s)


@pytest.fixture(scope="module")
def aligned():
    filmed = session()
    return filmed, filmed.align(chain(filmed.film.wait(3), filmed.film.move()))


def test_every_band_has_a_code_of_its_own_and_every_pattern_is_half_white_all_over():
    shown = np.array([stripes("x", 6, bit).bands for bit in range(6)])
    bits = [shown[0], *(shown[1:] ^ shown[0])]
    bands = read_bands([np.where(bit, 1.0, -1.0)[None] for bit in bits], np.ones((1, 64), bool))
    assert bands.number[0].tolist() == list(range(64))
    assert (shown.reshape(6, -1, 4).sum(2) == 2).all()


def test_a_dim_projector_over_part_of_the_mat_aligns_while_a_hand_is_at_work(aligned):
    filmed, answer = aligned
    assert answer.state == "aligned"
    assert filmed.misses(answer).mat_mm < 2
    assert 0.2 < answer.mat_share < 0.8


def test_a_nudge_is_noticed_and_light_in_its_place_is_not(aligned):
    filmed, answer = aligned
    check, light = DriftCheck(filmed.mat), filmed.orders(answer, 1)
    assert filmed.seconds_to_alarm(check, light, filmed.film.wait(5), 0) is None
    assert filmed.seconds_to_alarm(check, light, filmed.film.wait(5), 10)


def test_it_waits_for_a_slow_camera_and_finds_the_lens_from_roofs():
    filmed = session(replace(ASKEW, aim_mm=(350, 300), throw=1.1, bands=0.0), lag_s=1.5)
    answer = filmed.align()
    assert max(filmed.misses(answer)) < 2
    assert math.dist(answer.lens_mm, ASKEW.lens_mm) < 100


def test_it_says_when_it_sees_no_light():
    assert session(replace(ASKEW, bands=0.0)).align(is_shown=False).reason == aligner.NO_LIGHT


def test_it_says_when_the_camera_has_no_table():
    sent = []
    waiting = aligner.Aligner(sent.append)
    waiting.ask(Align("one", (800, 600)))
    for t in (100, 110, 121):
        waiting.wait_for_camera(t)
    assert [one.state for one in sent] == ["aligning", "aligning", "failed"]
    assert (sent[-1], waiting.is_asked) == (Alignment("one", "failed", reason=aligner.NO_TABLE), False)


def test_real_captures_decode_to_within_two_pixels_of_the_screen(shared):
    decoded = decode(shared / "photos" / "gray-code")
    assert decoded.read_share > 0.8
    assert decoded.p95_px < 2
