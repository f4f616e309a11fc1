"""Orders, and the camera's check of them, on ground with no squares."""

import math
import random

import pytest
from msgspec import structs

from engine.core.action import RefusedError
from engine.core.kit.ui.buttons import close_enough_menu
from engine.core.position import Mark
from engine.core.state import Order, State
from engine.core.sync.cameras import Seen
from engine.core.terrain import STREET_HEIGHTS_MM, build_terrain
from engine.geometry.bases import Base, gap_mm
from storage.shapes import Mat, Terrain
from tests.engine.core.test_orders import after, exact, follow, texts
from tests.engine.core.toy import Luck, Table, Toy, figure


def block(kind, name, west, south, east, north):
    return Terrain(kind, name, outline_mm=((west, south), (east, south), (east, north), (west, north)))


MAT = Mat(1200, 1200)
STREET = (
    block("road", "road", 300, 0, 900, 1000),
    Terrain("vehicle", "bus", outline_mm=((500, 400), (560, 410), (530, 620), (470, 610))),
    block("dumpster", "dumpster", 560, 680, 610, 710),
    block("building", "Garage", 50, 50, 300, 250),
    Terrain("doorway", line_mm=((130, 250), (230, 250))),
    block("tower", "Med-Tower", 200, 1000, 1000, 1200),
)
MARKS = Mark("spawn", (900, 700), "north manhole"), Mark("objective", (600, 1100), "signal")


def base(one):
    return Base(one.at_mm, one.base_mm / 2, one.square)


def street(tags=None, **places_mm):
    """Dogs come in packs, on trays."""
    figures = {name: figure(name, at_mm, (tags or {}).get(name)) for name, at_mm in sorted(places_mm.items())}
    figures |= {name: structs.replace(f, base_mm=50, square=True) for name, f in figures.items() if name[0] == "d"}
    terrain = build_terrain(MAT, STREET, "test", (*STREET_HEIGHTS_MM, "vehicle", "building"))
    return State("toy", MAT, terrain, figures, Luck(), 1, stage="play", marks=MARKS)


def walk(name, *path_mm, target=None):
    return Order("move", name, path_mm[-1], path_mm, "", "", target)


def arrive(name, at_mm):
    return Order("spawn", name, at_mm, (at_mm,), "", "")


@pytest.mark.parametrize(
    ("path_mm", "target", "words"),
    [
        ([(740, 380), (785, 320)], "Leo", "into contact with Leo"),
        ([(740, 380), (825, 300)], "Leo", "into contact with Leo, on the east side"),
        ([(680, 460), (741, 379)], "Leo", "4 inches straight at Leo"),
        ([(710, 420), (771, 339)], "Leo", "4 inches straight at Leo, stopping 1 inch short"),
        ([(700, 800), (668, 896)], "signal", "4 inches straight at the signal marker"),
        ([(850, 620), (900, 700)], None, "to the north manhole"),
        ([(900, 500), (954, 554)], None, "3 inches north-east"),
        ([(180, 330), (180, 320)], None, "half an inch south"),
        ([(600, 980), (600, 1062)], None, "to a spot on top of the Med-Tower, 1 inch south of the signal marker"),
        (
            [(450, 590), (465, 622), (530, 633), (585, 642)],
            "Leo",
            "6 inches toward Leo, round the north end of the bus, ending 1 inch south of the dumpster",
        ),
        ([(100, 275), (145, 262), (145, 200)], None, "3 inches south, 2 east, through the doorway of the Garage"),
    ],
)
def test_a_move_is_told_by_what_can_be_seen(path_mm, target, words):
    state = street(Leo=(800, 300), z=path_mm[0])
    assert exact(state, walk("z", *path_mm, target=target), snaps=False) == [f"Zombie: {words}"]


@pytest.mark.parametrize(
    ("at_mm", "words"),
    [
        ((900, 700), "at the north manhole"),
        ((914, 700), "just east of the north manhole"),
        ((800, 325), "touching Leo, on the north side"),
        ((800, 376), "2 inches north of Leo"),
        ((180, 212), "inside the Garage, 1 inch south of the doorway"),
    ],
)
def test_a_place_is_a_gap_from_a_landmark(at_mm, words):
    assert exact(street(Leo=(800, 300)), arrive("z", at_mm), snaps=False) == [f"Zombie: {words}"]


def test_neighbours_with_one_aim_are_one_order_and_a_tray_touches_by_its_side():
    state = street(Leo=(800, 300), z1=(800, 500), z2=(850, 494), d=(700, 300))
    orders = [
        walk("z1", (800, 500), (800, 398), target="Leo"),
        walk("d", (700, 300), (762.5, 300), target="Leo"),
        walk("z2", (850, 494), (825, 396), target="Leo"),
    ]
    assert texts(state, *orders, snaps=False) == ["2 zombies and a dog go for Leo"]
    assert texts(state, orders[0], orders[2], snaps=False) == ["2 zombies: 4 inches toward Leo"]
    assert texts(state, orders[1], snaps=False) == ["A dog reaches Leo"]


@pytest.mark.parametrize("seed", range(12))
def test_from_anywhere_to_anywhere_the_words_lead_to_the_place(seed):
    luck, placed = random.Random(seed), street()

    def free_spot_mm(name, near_mm, spread_mm):
        while True:
            at_mm = tuple(min(max(part + luck.uniform(-spread_mm, spread_mm), 30), 1170) for part in near_mm)
            [new] = street(**{name: at_mm}).figures.values()
            if all(gap_mm(base(new), base(other)) > 0 for other in placed.figures.values()):
                placed.put(structs.replace(new, name=str(len(placed.figures))))
                return at_mm

    names = ["Kat", "Ken", *(f"{luck.choice('zzzd')}{n}" for n in range(20))]
    starts_mm = {name: free_spot_mm(name, (600, 600), 560) for name in names}
    orders = []
    for name, start_mm in starts_mm.items():
        bends_mm = [(start_mm[0] + 20, start_mm[1])] * luck.randint(0, 1)
        end_mm = free_spot_mm(name, start_mm, luck.choice([110, 110, 400]))
        orders.append(walk(name, start_mm, *bends_mm, end_mm, target=luck.choice(["Kat", "signal", None])))
    orders += [arrive(f"z{n}", free_spot_mm("z", (900, 700), 50)) for n in range(100, 103)]
    follow(Toy(snaps=False), after(street(**starts_mm), *orders))


class Roomy(Toy):
    """Bases do not overlap, and one within 6 mm of another is in contact."""

    def __init__(self):
        super().__init__(snaps=False)

    def _others(self, state, one, at_mm):
        others = (other for other in state.figures.values() if other.name != one.name)
        return [(gap_mm(base(one.moved_to(at_mm)), base(other)), other.at_mm) for other in others]

    def standing_room(self, state, figure, at_mm):
        return ["Taken."] if min(self._others(state, figure, at_mm))[0] < -1e-6 else []

    def settle(self, state, figure, at_mm):
        gap, other_mm = min(self._others(state, figure, at_mm))
        share = gap / math.dist(at_mm, other_mm) if abs(gap) <= 6 else 0
        return tuple(own + share * (other - own) for own, other in zip(at_mm, other_mm, strict=True))


class FreeTable(Table):
    def put(self, tag, at_mm):
        self.seen[tag] = Seen(at_mm, 90)
        self.look()

    def place(self, name):
        return pytest.approx(self.state.figures[name].at_mm, abs=0.1)

    @property
    def is_quiet(self):
        return not (self.view.orders or self.view.put_back or self.view.disputes)


@pytest.fixture
def table(tmp_path):
    state = street({"Leo": 10, "z1": 21, "z2": 22}, Leo=(800, 300), z1=(800, 400), z2=(900, 500))
    return FreeTable(tmp_path, state, Roomy())


def test_close_enough_counts_and_the_real_place_is_saved_and_undone(table):
    first = table.state
    table.go(walk("z2", (900, 500), (900, 400)))
    table.put(22, (920, 400))
    assert (table.checks, table.view.orders[0].fix) == (["wrong"], "1 inch west")
    table.put(22, (908, 393))
    assert (table.place("z2"), table.is_quiet) == ((908, 393), True)
    table.restart()
    table.look()
    assert table.place("z2") == (908, 393)
    table.act("undo")
    assert table.checks == ["done"]
    table.act("undo")
    assert table.state == first


def test_another_tag_may_fill_the_order_and_its_place_is_used(table):
    table.go(walk("z1", (800, 400), (800, 500)), walk("z2", (900, 500), (900, 600)))
    table.put(21, (905, 605))
    table.put(22, (795, 495))
    assert (table.place("z1"), table.place("z2"), table.is_quiet) == ((795, 495), (905, 605), True)
    assert table.state.figures["z1"].tag == 22


def test_one_ordered_into_contact_stays_in_contact(table):
    table.go(walk("z1", (800, 400), (800, 325), target="Leo"))
    table.put(21, (807, 335))
    at_mm = table.state.figures["z1"].at_mm
    assert (math.dist(at_mm, (800, 300)), at_mm[0] > 804, table.is_quiet) == (pytest.approx(25), True, True)


def test_a_place_with_no_room_or_on_another_level_is_not_taken(table):
    table.go(walk("z1", (800, 400), (800, 326)), walk("z2", (900, 500), (900, 995)))
    table.put(21, (800, 314))
    table.put(22, (900, 1004))
    assert (table.place("z1"), table.place("z2"), table.is_quiet) == ((800, 326), (900, 995), True)


def test_one_tag_fills_one_order_however_generous_the_setting(table):
    table.referee.act(close_enough_menu(table.state).buttons[-1].action)
    assert [button.chosen for button in close_enough_menu(table.state).buttons] == [False, False, True]
    table.go(walk("z1", (800, 400), (700, 500)), walk("z2", (900, 500), (726, 500)))
    table.put(21, (702, 515))
    assert table.checks == ["done", "waiting"]
    with pytest.raises(RefusedError, match="from 3 to"):
        table.act("close-enough", numbers=(-5,))


def test_one_that_has_yet_to_leave_does_not_fill_the_order_of_the_one_behind(table):
    table.go(walk("z2", (900, 500), (900, 600)), arrive("z3", (895, 495)))
    assert table.checks == ["waiting", "waiting"]


def test_nudges_are_no_move_even_when_they_add_up(table):
    table.put(10, (807, 300))
    assert table.is_quiet
    table.put(10, (814, 300))
    assert (table.place("Leo"), table.put_back) == ((800, 300), ["Leo: half an inch west"])
    table.put(10, (850, 300))
    assert (table.place("Leo"), table.is_quiet) == ((850, 300), True)


def test_a_hero_settled_into_contact_is_not_astray(table):
    table.put(10, (800, 369.5))
    assert (table.place("Leo"), table.is_quiet) == ((800, 375), True)


def test_a_hero_that_obeys_an_order_badly_has_made_no_move(table):
    table.go(walk("Leo", (800, 300), (800, 275)))
    table.put(10, (800, 250))
    table.act("confirm")
    assert (table.place("Leo"), table.put_back) == ((800, 275), ["Leo: 1 inch north"])


def test_a_figure_put_on_a_tower_is_on_its_roof(table):
    table.act("allow", "Leo", at_mm=(600, 1100))
    assert table.state.figures["Leo"].on == "Med-Tower"
    table.act("allow", "Leo", at_mm=(600, 900))
    assert table.state.figures["Leo"].on is None
