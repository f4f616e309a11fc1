"""The projector's page beside a tablet, in a real browser, with no camera and a stored alignment."""

import math

import cv2
import numpy as np

from calibration.projection import Projection
from companion.projector.store import KeptAlignment, ProjectorStore
from tests.companion.pages.test_orders_page import to_heroes_turn, to_moves
from tests.companion.pages.test_steps_page import SIEGE, packs_to_move
from tests.companion.program import wait_for

MAT_MM = ((0, 0), (762, 0), (762, 762), (0, 762))
KEYSTONE = Projection.through((800, 600), MAT_MM, ((790, 30), (640, 590), (170, 520), (40, 90)))


def test_the_light_follows_the_tablet_through_a_keystone(start, open_tablet, tmp_path):
    ProjectorStore(tmp_path / "data").keep(KeptAlignment((800, 600), (762, 762), KEYSTONE.table_to_screen, "corners"))
    (tmp_path / "siege.toml").write_text(SIEGE)
    program = start("play", "--camera", "none", "--scenario", tmp_path / "siege.toml")
    program.act(kind="start")
    to_moves(program)
    tablet = open_tablet(program)
    page = tablet.context.new_page()
    page.set_viewport_size({"width": 800, "height": 600})
    address = program.address.replace("/?", "/projector?")

    def lit_mm():
        picture = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)
        return KEYSTONE.to_table(np.argwhere(picture.max(2) > 128)[:, ::-1] + 0.5)

    def ringed(*places_mm):
        spots_mm = lit_mm()
        return [bool((np.linalg.norm(spots_mm - at_mm, axis=1) < 18).any()) for at_mm in places_mm]

    page.goto(address)
    first, second = (pack[0]["to_mm"] for pack in packs_to_move(program.view["orders"])[:2])
    wait_for(lambda: ringed(first, second) == [True, False], "the first pack")
    tablet.button("Next").tap()
    wait_for(lambda: ringed(first, second) == [False, True], "the second pack")

    to_heroes_turn(program)
    tablet.catch_up()
    tablet.pick_hero("Grant")
    wait_for(lambda: ringed(program.figure("Grant")["at_mm"]) == [True], "the picked hero")

    page.goto(f"{address}&mark=300,450.5")
    page.wait_for_selector("body[data-shows='marks']")
    assert math.dist((dot_mm := lit_mm()).mean(0), (300, 450.5)) < 1
    assert 4 < np.linalg.norm(dot_mm - (300, 450.5), axis=1).max() < 5.5
    for bad in ("300", "1,2,3", "nan,4", "east,west"):
        with program.request(f"/projector?token={program.token}&mark={bad}") as response:
            assert (response.status, b"mark=300,450" in response.read()) == (400, True)

    tablet.page.close()  # it would log the lost link as an error
    program.process.terminate()
    wait_for(lambda: not len(lit_mm()), "black, once the link is lost")
