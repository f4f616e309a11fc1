"""With the camera watching, a zombie is taken where the hand put it, unless the difference matters."""

import pytest

from storage.shapes import Terrain
from tests.engine.core.test_free_orders import FreeTable, Roomy, street, walk
from tests.engine.core.test_untagged import Watched
from tests.engine.core.toy import Table, move, world
from tests.engine.tables import mm

HEDGE = Terrain("hedge", squares=((12, 13), (12, 14)))


@pytest.mark.parametrize("is_tagged", [True, False])
@pytest.mark.parametrize(
    ("ordered", "put", "is_taken"),
    [
        ((10, 14), (8, 14), True),
        ((10, 14), (10, 13), True),
        ((10, 11), (9, 11), True),
        ((10, 14), (10, 12), False),  # far too long
        ((10, 14), (10, 16), False),  # and too short
        ((10, 12), (10, 11), False),  # in contact
        ((10, 11), (10, 12), False),  # and out of it
        ((11, 14), (13, 14), False),  # beyond the hedge
    ],
)
def test_on_squares(tmp_path, ordered, put, is_taken, is_tagged):
    state = world(HEDGE, tags={"Kat": 10, "z1": 21} if is_tagged else {}, Kat=(10, 10), z1=(10, 18))
    table = (Table if is_tagged else Watched)(tmp_path, state)
    table.go(move("z1", (10, 18), ordered, target="Kat"))
    if is_tagged:
        table.put(21, put)
    else:
        table.push(((10, 18), put))
    assert (table.checks, table.state.figures["z1"].at_mm) == (([], mm(put)) if is_taken else (["wrong"], mm(ordered)))
    assert not table.view.put_back


@pytest.mark.parametrize(
    ("ordered_mm", "put_mm", "is_taken"),
    [
        ((180, 320), (230, 310), True),
        ((180, 320), (180, 280), False),
        ((180, 260), (200, 238), False),  # through the doorway
    ],
)
def test_on_free_ground(tmp_path, ordered_mm, put_mm, is_taken):
    table = FreeTable(tmp_path, street({"Leo": 10, "z1": 21}, Leo=(180, 100), z1=(180, 420)), Roomy())
    first = table.state
    table.go(walk("z1", (180, 420), ordered_mm, target="Leo"))
    table.put(21, put_mm)
    assert (table.checks, table.place("z1")) == (([], put_mm) if is_taken else (["wrong"], ordered_mm))
    while table.view.undo:
        table.act("undo")
    assert table.state == first


def test_a_pack_pushed_roughly_in_any_order_is_done(tmp_path):
    table = Table(
        tmp_path, world(tags={"z1": 21, "z2": 22, "z3": 23}, Kat=(10, 5), z1=(9, 18), z2=(10, 18), z3=(11, 18))
    )
    table.go(*(move(f"z{n}", (8 + n, 18), (8 + n, 14), target="Kat") for n in (1, 2, 3)))
    for tag, square in ((23, (10, 13)), (21, (12, 15)), (22, (8, 14))):
        table.put(tag, square)
    assert not (table.view.orders or table.view.put_back or table.view.disputes)
    places = {f.tag: f.at_mm for f in table.state.figures.values() if f.tag}
    assert places == {23: mm((10, 13)), 21: mm((12, 15)), 22: mm((8, 14))}
