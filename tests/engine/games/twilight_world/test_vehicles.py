import pytest
from msgspec import structs

from engine.core.action import Action, Question
from engine.core.state import amend
from engine.games.twilight_world.messages import Why
from engine.games.twilight_world.rules.board import board_of
from engine.games.twilight_world.rules.combat.casualties import car_of, put_car
from storage.shapes import Terrain
from tests.engine.games.twilight_world.outcomes import causes
from tests.engine.tables import GAME, act, buttons, given, go_on, heroes_turn, mm, piece, press, table, where, wounds

CAR = Terrain("vehicle", "car", ((5, 1), (6, 1), (5, 2), (6, 2), (5, 3), (6, 3)))
AP = (1, 1, 1, 1)


def set_car(state, name, **values):
    put_car(state, name, structs.replace(car_of(state, name), **values))


def aboard(*terrain, crew=("Kat",), running=True, speed=0, **figures):
    """The car points north, with its nose on row 3."""
    state = heroes_turn(
        table(CAR, *terrain, Maria=(29, 0), **{name: (4, 1 + i) for i, name in enumerate(crew)}, **figures)
    )
    for name in crew:
        state = go_on(press(state, name, "Get into car"))
    set_car(state, "car", running=running, speed=speed, facing=(0, 1))
    return state


def drive(east, north):
    return Action("drive", "Kat", at_mm=(152.4 + 25.4 * east, 63.5 + 25.4 * north))


def nose(state):
    return max(row for _, row in board_of(state).vehicles["car"])


def test_getting_in_ends_the_turn_and_puts_the_figure_on_top():
    state = press(heroes_turn(table(CAR, Kat=(4, 2), Ken=(0, 0))), "Kat", "Get into car")
    assert (where(state, "Kat"), state.figures["Kat"].on, state.rules.done) == ((5, 2), "car", ("Kat",))


def test_it_cannot_start_without_keys_or_a_thief():
    state = aboard(running=False)
    assert not {"Try the keys", "Hot-wire it"} & set(buttons(state, "Kat"))
    assert Why.NOTHING_TO_DRIVE in causes(state, drive(0, 5))


def test_keys_take_a_turn_and_fit_one_vehicle_if_any():
    tried = [
        press(given(aboard(running=False, seed=seed), "Kat", gear=["Car Keys"]), "Kat", "Try the keys")
        for seed in range(8)
    ]
    assert {(state.rules.keys_fit, car_of(state, "car").running) for state in tried} == {("car", True), ("", False)}


def test_a_car_thief_takes_three_turns():
    state = given(aboard(running=False), "Kat", traits=["Car Thief"])
    running = [car_of(state := go_on(press(state, "Kat", "Hot-wire it")), "car").running for _ in range(3)]
    assert running == [False, False, True]


def test_someone_who_cannot_drive_leaves_the_wheel_to_the_next():
    state = aboard(crew=("Peter", "Kat"))
    assert [GAME.presenter.focus(state, "host", Question(name)).tools[0].name for name in ("Peter", "Kat")] == [
        "Crow Bar",
        "Drive",
    ]


@pytest.mark.parametrize(("speed", "wanted", "gets"), [(0, 20, 10), (10, 25, 20), (20, 3, 10), (20, 40, 25)])
def test_speed_changes_by_ten_up_to_25(speed, wanted, gets):
    state, _ = act(aboard(speed=speed), drive(0, wanted))
    assert (car_of(state, "car").speed, nose(state), where(state, "Kat")[1]) == (gets, 3 + gets, 3 + gets)


def test_it_turns_to_one_of_four_facings():
    state, _ = act(aboard(), drive(8, 1))
    columns, rows = (set(axis) for axis in zip(*board_of(state).vehicles["car"], strict=True))
    assert (len(columns), len(rows), car_of(state, "car").facing) == (3, 2, (1, 0))


def test_reverse_is_ten_at_most_with_no_skid_and_only_from_a_stop():
    state = go_on(act(aboard(speed=10), drive(0, 20))[0])
    back = Action("drive", "Kat", at_mm=(152.4, 5))
    assert Why.MUST_STOP_FIRST in causes(state, back)
    set_car(state, "car", speed=0)
    state, _ = act(state, back)
    assert (nose(state), car_of(state, "car").speed) == (13, 0)


def test_braking_skids_one_square_for_every_five():
    state = press(aboard(speed=19), "Kat", "Brake")
    assert (nose(state), car_of(state, "car").speed) == (6, 0)


def test_speed_carries_over_and_falls_by_five_with_no_driver():
    state = aboard(speed=12)
    assert nose(act(state, Action("end-turn"))[0]) == 15
    state = press(state, "Kat", "Get out")
    assert wounds(state, "Kat") == 1
    state, _ = act(act(state, Action("confirm"))[0], Action("end-turn"))
    assert (nose(state), car_of(state, "car").speed) == (10, 7)


def test_ramming_hits_on_4_plus_for_a_wound_per_ten_and_pushes_aside():
    state, _ = act(aboard(speed=10, Jess=(5, 8), z=(6, 12)), drive(0, 20), (4,), (3,))
    assert (wounds(state, "Jess"), where(state, "Jess"), where(state, "z")) == (2, (4, 8), (7, 12))


def test_below_ten_it_only_pushes():
    state, _ = act(aboard(z=(6, 6)), drive(0, 9))
    assert (state.pending, where(state, "z")) == (None, (7, 6))


def test_a_crash_stops_it_and_each_vehicle_saves_on_5_plus():
    state, _ = act(aboard(Terrain("vehicle", "van", ((6, 15), (7, 15))), speed=10), drive(0, 20), (4,), (5,))
    assert (nose(state), car_of(state, "car").speed) == (14, 0)
    assert [car_of(state, name).wounds for name in ("car", "van")] == [2, 0]


def test_a_slow_crash_does_no_harm():
    state, _ = act(aboard(piece("wall", (5, 8))), drive(0, 9))
    assert (nose(state), car_of(state, "car").wounds, state.pending) == (7, 0, None)


def test_a_wreck_wounds_those_in_it_puts_them_beside_it_and_takes_nobody_again():
    state = aboard(piece("wall", (5, 15)), speed=10)
    set_car(state, "car", wounds=1)
    state, _ = act(state, drive(0, 20), (1,))
    assert (wounds(state, "Kat"), state.figures["Kat"].on) == (2, None)
    assert where(state, "Kat") in board_of(state).alongside("car") and "Get into car" not in buttons(
        go_on(state), "Kat"
    )


def test_zombies_attack_the_vehicle_and_not_those_in_it():
    state, _ = act(aboard(z=(7, 3)), Action("end-turn"), AP, (5, 5), (3,))
    assert (wounds(state, "Kat"), car_of(state, "car").wounds) == (0, 2)


def test_a_blast_wounds_the_vehicle_and_not_those_in_it():
    throw = Action("attack", "Grant", tool="Grenade", at_mm=mm((4, 1)))
    state, _ = act(aboard(Grant=(0, 1)), throw, (4, 2, 2, 2), (4, 4, 4, 4), (1,))
    assert (wounds(state, "Kat"), car_of(state, "car").wounds) == (0, 1)


def test_a_driver_cannot_attack_and_a_passenger_can_below_ten():
    state = aboard(crew=("Kat", "Ken"), speed=9, z=(0, 2))
    assert Why.DRIVING in causes(state, Action("attack", "Kat", "z", "Handgun"))
    assert act(state, Action("attack", "Ken", "z", "Handgun"))[0].pending.request.needs == 5
    set_car(state, "car", speed=10)
    assert Why.VEHICLE_TOO_FAST in causes(state, Action("attack", "Ken", "z", "Handgun"))


def test_a_passenger_fights_only_at_their_own_window():
    state = aboard(crew=("Kat", "Jess"), z=(4, 3))
    assert Why.NOT_IN_CONTACT in causes(state, Action("attack", "Jess", "z", "Hockey Stick"))
    state.put(state.figures["z"].moved_to(mm((4, 2))))
    assert act(state, Action("attack", "Jess", "z", "Hockey Stick"))[0].pending


def test_driving_to_the_way_out_takes_everyone_in_it_away():
    state = aboard(crew=("Kat", "Ken"), speed=20)
    amend(state, goal=structs.replace(state.rules.goal, escapes=2))
    state = go_on(act(state, drive(0, 20))[0])
    assert act(state, Action("drive", "Kat", at_mm=mm((5, 29))))[0].winner == "heroes"
