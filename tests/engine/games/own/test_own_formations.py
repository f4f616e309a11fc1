import random

import pytest
from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.kit.ground.battlefield import apart_mm, base_of
from engine.core.position import Placement, Position
from engine.core.scenario.loading import set_out
from engine.core.session.settings import Settings
from engine.core.session.step import step, suggest
from engine.core.sync.cameras import Seen
from engine.games import find
from engine.geometry.bases import gap_mm
from engine.referee import Referee
from storage.shapes import Mat
from tests.engine.games.own.owning import INCH, Table, box, game_with, mm

HORSE = {"base_mm": 35, "base_length_mm": 60}
CHASE = [{"when": "touching", "do": "attack"}, {"do": "chase"}]


def warnings(table):
    return table.game.presenter.summary(table.state, "host").notes


def test_an_arc_is_refereed_only_once_the_figure_has_a_facing():
    table = Table(game_with(pistol={"arc": 90}), kat=(10, 10), w1=(10, 4), w2=(15.3, 5)).start()
    assert table.shot("kat", "w1").kill_chance
    table.act("face", "kat", to=(20, 10))
    assert table.shot("kat", "w2").kill_chance and not table.shot("kat", "w1").kill_chance
    with pytest.raises(RefusedError, match="outside the Pistol's arc, of 90°"):
        table.act("attack", "kat", "w1", "Pistol")


def test_a_template_is_aimed_within_its_arc():
    table = Table(game_with(pistol={"arc": 90, "cone": 30}, guard={"faces": True}), kat=(10, 10), w=(10, 4)).start()
    with pytest.raises(RefusedError, match="arc"):
        table.act("attack", "kat", tool="Pistol", to=(10, 4))


def test_the_card_names_the_targets_arc():
    table = Table(game_with(walker={"faces": True}), a=(10, 15), b=(15, 20), c=(11, 25), w=(10, 20)).start()
    cards = [table.game.presenter.focus(table.state, "host", Question(name)) for name in "abc"]
    assert [card.targets[0].facts[2] for card in cards] == ["in its front", "in its flank", "in its rear"]


@pytest.mark.parametrize("seed", range(12))
def test_the_enemy_reaches_contact_whatever_the_bases_and_never_overlaps(seed):
    luck = random.Random(seed)
    bases = [
        {},
        HORSE,
        {**HORSE, "base_shape": "oblong"},
        {"base_mm": 80, "base_length_mm": 25, "base_shape": "oblong"},
    ]
    guard, walker = bases[seed % 4], bases[1 + seed % 3] if seed % 4 == 0 else bases[seed // 4]
    game = game_with(guard=guard | {"wounds": 99}, walker=walker | {"behaviour": CHASE}, weapons={"Bite": {"arc": 180}})
    places = {f"w{n}": (4 + 6 * n + luck.random(), 18 + luck.random()) for n in range(2)}
    table = Table(game, box("wall", 6, 14, 9, 14.5), kat=(10, 10), **places).start()
    table.act("face", "kat", heading_deg=luck.uniform(0, 360))
    for _ in range(5):
        orders = table.end_turn()
        assert not any(game.rules.standing_room(table.state, one, one.at_mm) for one in table.state.figures.values())
    assert [order.kind for order in orders] == ["attack", "attack"]
    assert all(abs(gap_mm(base_of(table["kat"]), base_of(table[name]))) <= 0.05 for name in places)


def test_the_enemy_faces_where_it_goes_and_whom_it_attacks():
    table = Table(game_with(walker=HORSE), kat=(5, 20), w=(15, 20)).start()
    assert (table.end_turn()[0].note, table["w"].facing_deg) == ("facing as the map shows", 180)
    gunner = {"weapons": ["Pistol"], "behaviour": [{"when": "in-range", "do": "attack"}]}
    table = Table(game_with(walker=gunner, pistol={"arc": 60}), kat=(20, 20), w=(15, 20)).start()
    assert (table.end_turn()[0].kind, table["w"].facing_deg) == ("attack", 0)


def test_a_long_base_is_settled_into_contact_and_needs_room_to_turn():
    table = Table(game_with(guard=HORSE), box("wall", 11, 5, 12, 12), kat=(10, 7), w=(10, 14)).start()
    table.state.error_mm = 3
    table.act("move", "kat", to=(10, 14 - 0.5 - 32 / INCH))
    assert apart_mm(table["kat"], table["w"]) < 0.01
    table = Table(game_with(guard=HORSE), box("wall", 10.8, 5, 12, 12), kat=(10, 7), w=(10, 14)).start()
    with pytest.raises(RefusedError, match="wall"):
        table.act("face", "kat", heading_deg=0)


def test_a_split_unit_is_warned_of_and_never_refused():
    game = game_with(guard={"as_unit": True}, coherency=1)
    table = Table(game, a=(5, 5), b=(7, 5), c=(9, 5), d=(11, 5), e=(13, 5), w=(28, 28)).start()
    assert not warnings(table)
    table.act("move", "d", to=(13, 7)).act("move", "e", to=(15, 7))
    assert warnings(table) == ('d and e are 3.5" from the rest of Guard unit, which should keep within 1".',)


@pytest.mark.parametrize("space", ["free", "squares"])
def test_one_move_takes_the_whole_unit_and_the_unit_has_one_go(space):
    game = game_with(guard={"as_unit": True}, space=space, turns={"order": "alternate"})
    table = Table(
        game, box("building", 7, 9, 8, 10), a=(5.5, 5.5), b=(5.5, 6.5), c=(7.5, 6.5), d=(20.5, 5.5), w=(28.5, 28.5)
    )
    table.act("join", "d").start().act("move-unit", "a", to=(5.5, 8.5))
    assert [table[name].at_mm for name in "abd"] == [
        pytest.approx(mm(at)) for at in ((5.5, 8.5), (5.5, 9.5), (20.5, 5.5))
    ]
    assert table["c"].at_mm[1] > 8 * INCH  # its own place is in the building
    assert table.state.rules.active == ("a", "b", "c")
    with pytest.raises(RefusedError, match="must finish first"):
        table.act("move", "d", to=(20.5, 6.5))
    with pytest.raises(RefusedError, match="left"):
        table.act("move-unit", "a", to=(5.5, 18.5))


@pytest.mark.parametrize("space", ["free", "squares"])
def test_an_enemy_unit_shares_a_target_and_keeps_together(space):
    def played(as_unit):
        game = game_with(walker={"as_unit": as_unit, "behaviour": CHASE}, space=space)
        walkers = {f"w{n}": (12.5 + 2 * n, 25.5) for n in range(4)}
        table = Table(game, left=(1.5, 12.5), right=(29.5, 11.5), **walkers).start()
        return table, {order.target for _ in range(2) for order in table.end_turn()}

    assert played(False)[1] == {"left", "right"}
    table, targets = played(True)
    assert targets == {"left"} and not warnings(table)


def test_those_of_an_enemy_unit_who_see_nobody_follow_one_who_does():
    table = Table(
        game_with(walker={"as_unit": True}), box("wall", 2, 17, 10.8, 18), kat=(10, 5), w1=(9.5, 19), w2=(12, 19.5)
    )
    assert {order.figure for order in table.start().end_turn()} == {"w1", "w2"} and not warnings(table)


def test_each_spawn_is_a_unit_of_its_own():
    game = game_with(walker=HORSE, spawns=[{"profile": "Walker", "count": 3, "as_unit": True}])
    table = Table(game, kat=(15, 15)).start()
    table.end_turn(), table.end_turn()
    assert [one.unit for one in table.state.figures.values()] == ["Walker unit"] * 3 + ["Walker unit 2"] * 3 + [""]


def test_a_whole_game_with_long_bases_arcs_and_units_comes_to_an_end():
    game = game_with(
        guard={**HORSE, "as_unit": True, "base_shape": "oblong"},
        walker={**HORSE, "as_unit": True, "behaviour": CHASE},
        pistol={"arc": 45},
        turns={"order": "alternate", "last": 8},
    )
    state = structs.replace(Table(game, a=(5, 5), b=(7, 5), w1=(20, 20), w2=(22, 20), w3=(24, 20)).state, error_mm=3)
    for _ in range(300):
        state = state if state.stage == "over" else step(game, state, suggest(game, state))[0]
    assert state.stage == "over" and len(state.figures) < 5


@pytest.mark.parametrize("space", ["free", "squares", "hexes"])
def test_the_simple_scenario_sets_units_out_together(space):
    game = game_with(guard={**HORSE, "as_unit": True}, walker={"as_unit": True}, space=space)
    state = set_out(game, game.scenarios()["first-game"], "the scenario")
    assert not game.presenter.summary(state, "host").notes


def test_a_tag_gives_a_facing_to_a_figure_with_an_arc_and_never_turns_the_enemy(tmp_path):
    game, referee = game_with(pistol={"arc": 90}, walker=HORSE), Referee(Settings(str(tmp_path)), find)
    figures = Placement("Guard", "kat", at_mm=(200, 200), tag=10), Placement("Walker", "w", at_mm=(600, 600), tag=11)
    referee.open(Position(game.id, Mat(762, 762), figures=figures, own_rules=game.own_rules))
    referee.act(Action("start"))

    def see(at_mm, heading_deg):
        referee.observe({10: Seen(at_mm, heading_deg), 11: Seen((600, 600), heading_deg)}, 2.0)
        kat, walker = referee.session.state.figures.values()
        return kat.facing_deg, walker.facing_deg, kat.count("moves")

    assert [see((200, 200), 30), see((201, 202), 150), see((200, 300), 90)] == [
        (30, 270, 0),
        (150, 270, 0),
        (90, 270, 1),
    ]
