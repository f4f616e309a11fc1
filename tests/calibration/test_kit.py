"""The PDF is rasterised, and read back by OpenCV's own detector."""

import json

import cv2
import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner

from calibration.boards import Charuco
from calibration.kit.pages import kit_pdf
from calibration.table import USUAL_MAT, kit_table
from companion.cli import tablesight
from engine.core.action import Action
from engine.core.session.settings import Settings
from engine.games import find
from engine.referee import Referee
from vision import aruco

PX_PER_MM = 8


def pictures(pdf):
    return [
        page.render(PX_PER_MM * 25.4 / 72, grayscale=True).to_numpy().squeeze().copy()
        for page in pypdfium2.PdfDocument(pdf)
    ]


def words(pdf):
    return "\n".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf))


def side_mm(tag):
    return np.linalg.norm(tag.corners_px - np.roll(tag.corners_px, 1, 0), axis=1).mean() / PX_PER_MM


def run(*given):
    return CliRunner().invoke(tablesight, ["print", *map(str, given)], catch_exceptions=False)


@pytest.fixture(scope="module", params=["a4", "letter"])
def kit(request):
    names = dict.fromkeys((10, 130, 176, 200), "Problem Child Alice the Second, of Mill Street")
    pdf, _ = kit_pdf(kit_table(USUAL_MAT), request.param, names)
    pages = pictures(pdf)
    return request.param, pdf, pages, [(page, tag) for page in pages[:-1] for tag in aruco.detect(page, "DICT_4X4_250")]


def test_every_tag_is_there_once_upright_and_true_to_size(kit):
    tags = [tag for _, tag in kit[3]]
    assert sorted(tag.id for tag in tags) == [*range(6), *range(10, 250)]
    for tag in tags:
        assert side_mm(tag) == pytest.approx(50 if tag.id < 10 else 16 if tag.id < 200 else 30, abs=0.2)
        assert tag.corners_px[0].sum() == tag.corners_px.sum(1).min()


def test_one_cell_of_white_surrounds_every_tag(kit):
    """A topper's pale cut line crosses the corners of that margin."""
    for page, tag in kit[3]:
        (x0, y0), (x1, y1) = tag.corners_px.min(0).round().astype(int), tag.corners_px.max(0).round().astype(int)
        cell_px = (x1 - x0) // 6
        around = page[y0 - cell_px : y1 + cell_px, x0 - cell_px : x1 + cell_px].copy()
        around[cell_px - 2 : -cell_px + 2, cell_px - 2 : -cell_px + 2] = 255
        assert around.min() > (180 if 10 <= tag.id < 130 else 250), tag.id


def test_every_page_has_a_true_ruler_and_fits_any_printer(kit):
    paper, pdf, pages, _ = kit
    assert b"/PrintScaling /None" in pdf
    assert words(pdf).count("Print at 100% (") == len(pages)
    for page in pages:
        assert np.divide(page.shape, PX_PER_MM) == pytest.approx(
            {"a4": (297, 210), "letter": (279.4, 215.9)}[paper], abs=0.3
        )
        rows, columns = np.nonzero(page < 200)
        margins_px = [rows.min(), columns.min(), page.shape[0] - rows.max(), page.shape[1] - columns.max()]
        assert min(margins_px) / PX_PER_MM > 10
        below_heading = page[rows.min() + 12 * PX_PER_MM :]
        ticks = np.flatnonzero(below_heading[:, columns.max() - PX_PER_MM] < 220)
        assert (ticks[-1] - ticks[0]) / PX_PER_MM == pytest.approx(200, abs=0.3)


def test_the_lens_board_is_the_one_that_calibrate_looks_for(kit):
    view = Charuco().find(kit[2][-1])
    assert len(view.plan) == 24
    assert np.ptp(view.corners_px, axis=0) / PX_PER_MM == pytest.approx((96, 160), abs=0.2)


def test_an_anchors_card_reaches_the_mats_edge_and_corner():
    (page,) = pictures(kit_pdf(kit_table(USUAL_MAT), only={0})[0])
    x_px, y_px = aruco.detect(page, "DICT_4X4_250")[0].corners_px.mean(0).round().astype(int)
    east = np.flatnonzero(page[y_px + 39 * PX_PER_MM, x_px : x_px + 60 * PX_PER_MM] < 230)[-1]
    south = np.flatnonzero(page[y_px : y_px + 60 * PX_PER_MM, x_px - 30 * PX_PER_MM] < 230)[-1]
    assert (east / PX_PER_MM, south / PX_PER_MM) == pytest.approx((45, 40), abs=0.3)


def test_a_table_file_sets_the_dictionary_ids_and_sizes(tmp_path):
    (tmp_path / "t.toml").write_text(
        '[table]\nwidth_mm = 900\ndepth_mm = 900\ndictionary = "DICT_5X5_50"\n'
        "[[anchors]]\nid = 7\nsize_mm = 100\nat_mm = [300, 300]\n[[tags]]\nids = [20, 21]\nsize_mm = 22\nheight_mm = 50"
    )
    result = run("--out", tmp_path / "k.pdf", "--table", tmp_path / "t.toml", "--data", tmp_path, "--json")
    assert json.loads(result.stdout)["pages"][1:3] == ["Anchors", "Toppers"]
    tags = [tag for page in pictures(tmp_path / "k.pdf")[:-1] for tag in aruco.detect(page, "DICT_5X5_50")]
    assert {tag.id: round(side_mm(tag)) for tag in tags} == {7: 100, 20: 22, 21: 22}


def test_names_come_from_the_last_game_and_the_flag_and_stay_text(tmp_path):
    referee = Referee(Settings(str(tmp_path / "saves" / "play")), find)
    referee.act(Action("assign", "Grant", at_mm=(20, 20), numbers=(11,)))
    run("--out", tmp_path / "k.pdf", "--data", tmp_path, "--ids", "10-12", "--name", "10=<b>Zoë</b>")
    assert {"10", "<b>Zoë</b>", "11", "Grant", "12"} <= set(words(tmp_path / "k.pdf").split())


@pytest.mark.parametrize(
    ("flags", "said"),
    [(("--ids", "7"), "no tag or anchor 7"), (("--name", "Kat"), "10=Kat"), (("--out", "table.toml"), ".pdf")],
)
def test_bad_flags_are_explained(tmp_path, flags, said):
    result = run("--out", tmp_path / "k.pdf", "--data", tmp_path, *flags)
    assert result.exit_code == 1 and said in result.stderr


def test_blurred_and_shrunk_as_a_webcam_sees_it_a_topper_is_still_its_own_size():
    (page,) = pictures(kit_pdf(kit_table(USUAL_MAT), only=range(10, 34))[0])
    small = cv2.GaussianBlur(cv2.resize(page, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), None, 0.7)
    assert [4 * side_mm(tag) for tag in aruco.detect(small, "DICT_4X4_250")] == pytest.approx([16] * 24, abs=0.6)
