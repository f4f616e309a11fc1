"""What the book leaves to a scenario. Each test cites its line (L) of the rulebook's text, version 0.1."""

import msgspec
import pytest

from engine.core.action import Action, Question
from engine.core.game import HOST, ONLOOKER
from engine.core.position import Placement, Position
from engine.core.session.settings import Settings
from engine.games import find
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.messages import AGENDA_TERMS, Told, Why
from engine.games.borrowed_time.state import Act, zombies
from engine.referee import Referee
from storage.errors import InputError
from tests.engine.free_table import MAT, at, box, line, mark
from tests.engine.games.borrowed_time.street import ANYA, END, RAMIREZ, Street

RAISE_THREAT = Action(Act.CALL, tool="Threat +1")


def with_agendas(*things, **figures):
    return Street(*things, scenario={"agendas": True, "goal": "survive"}, **figures).start()


def verdicts(street):
    """Win the game, by lasting, and return whose agenda was fulfilled."""
    street.amend(threat=11).act(RAISE_THREAT)
    return revealed(street)


def revealed(street):
    return {facts["figure"]: bool(facts["is_met"]) for facts in street.events(Told.AGENDA_REVEALED)}


def wound(street, name, times):
    for _ in range(times):
        street.press(name, "One more Wound")
    return street


def test_agendas_are_played_only_if_the_scenario_or_the_players_say_so():
    """L83."""
    assert verdicts(Street(r=(RAMIREZ, 0, 0)).start()) == {}
    assert verdicts(Street(r=(RAMIREZ, 0, 0), switches=(book.AGENDAS,)).start()) == {"r": True}


@pytest.mark.parametrize(("dead", "met"), [("a", True), ("ar", True), ("ab", False)])
def test_code_of_conduct(dead, met):
    """L516."""
    street = with_agendas(r=(RAMIREZ, 0, 0), **{name: (ANYA, 50 * n, 50) for n, name in enumerate("abcd")})
    for name in dead:
        wound(street, name, 4)
    assert verdicts(street)["r"] == met


@pytest.mark.parametrize(("blow", "met"), [((4, 2, 2, 2, 2), False), ((4, 4, 2, 2, 2), True)])
def test_king_of_the_swing_counts_a_hordes_models_and_no_tie(blow, met):
    """L526."""
    street = with_agendas(g=("Grizz", 0, 0), h=("Horde", 37.5, 0), r=(RAMIREZ, 0, 300), z=("Shambler", 25, 300))
    street.attack("g", "h", "Tire Iron", blow, (2,) * 4).attack("r", "z", "Nightstick", (4,) * 4, (2, 2))
    assert verdicts(street)["g"] == met


def test_the_hoarder_needs_two_medkits_and_a_win():
    """L536."""
    assert verdicts(with_agendas(a=(ANYA, 0, 0), b=(ANYA, 50, 0)).give("a", "Medkit")) == {"a": True, "b": False}
    assert revealed(wound(with_agendas(a=(ANYA, 0, 0)).give("a", "Medkit"), "a", 3)) == {"a": False}


def test_urban_explorer_goes_to_the_first_into_three_buildings():
    """L547. Each move passes right through the three."""
    sheds = [box("building", (x, x + 60), (-900, 900), f"shed {x}") for x in (50, 150, 250)]
    doors = [line("doorway", (x, -100), (x, 100)) for x in (50, 110, 150, 210, 250, 310)]
    street = with_agendas(*sheds, *doors, a=("Leo", 0, 0), b=("Leo", 0, 50), c=("Leo", 80, -50))
    street.move("c", 400, -50).move("b", 400, 50).move("a", 400, 0)
    assert verdicts(street) == {"a": False, "b": True, "c": False}


@pytest.mark.parametrize(
    ("prey", "x", "met"), [("Screamer", 483, True), ("Screamer", 482, False), ("Shambler", 500, False)]
)
def test_trophy_hunter(prey, x, met):
    """L557."""
    street = with_agendas(o=("Odessa", 0, 0), z=(prey, x, 0)).attack("o", "z", "Hunting Rifle", (4,) * 5)
    assert verdicts(street) == {"o": met}


@pytest.mark.parametrize(("x", "face", "met"), [(20, 4, True), (20, 3, False), (200, 4, False)])
def test_right_tool_for_the_job(x, face, met):
    """L567."""
    street = with_agendas(mark("objective", x, 0), s=("Sparky", 0, 0)).press("s", "Jury-Rig", (face,) * 4)
    assert verdicts(street) == {"s": met}


def test_test_of_faith():
    """L578."""
    street = with_agendas(**{name: ("Father Michael", 50 * n, 0) for n, name in enumerate("abc")})
    wound(wound(wound(street, "a", 2), "b", 3), "c", 4).press("c", "One Wound fewer")
    assert verdicts(street) == {"a": False, "b": True, "c": False}


def test_pack_rat():
    """L591."""
    street = with_agendas(a=("Patches", 0, 0), b=("Patches", 50, 0))
    street.give("a", "Car Keys", *["Medkit"] * 4).give("b", *["Medkit"] * 4)
    assert verdicts(street) == {"a": True, "b": False}


@pytest.mark.parametrize(("wounds", "met"), [(1, False), (2, True)])
def test_pain_is_weakness(wounds, met):
    """L602."""
    assert verdicts(with_agendas(f=("Fury", 0, 0), g=("Leo", 50, 0)).hurt("g", 1).hurt("f", wounds))["f"] == met


def refereed(folder, *switches):
    figures = Placement("Lady Luck", "Lady", at_mm=at(0, 0)), Placement("Shambler", "z", at_mm=at(200, 0))
    position = Position("borrowed-time", MAT, figures=figures, switches=switches, scenario={"agendas": True})
    referee = Referee(Settings(str(folder), "borrowed-time", scenario=position, seed=1), find)
    referee.act(Action(Act.DICE, tool="all"))
    referee.act(Action(Act.START))
    return referee


@pytest.mark.parametrize(
    ("first", "again", "met"), [((2, 3, 2), 4, True), ((2, 3, 2), 3, False), ((2, 4, 2), 4, False)]
)
def test_ace_in_the_hole(tmp_path, first, again, met):
    """L613."""
    referee = refereed(tmp_path)
    referee.act(Action(Act.ATTACK, "Lady", "z", "Small Pistol"))
    referee.act(Action(Act.ROLL, numbers=first))
    referee.act(Action(Act.REROLL, numbers=(2,), roll=0))
    referee.act(Action(Act.ROLL, numbers=(again,)))
    menu = next(each for each in referee.ask(HOST, Question("Lady")).menus if each.title == "Secret Agenda")
    assert menu.buttons[0].label.startswith("Ace in the Hole: met") == met


@pytest.mark.parametrize("switches", [(), (book.HUMAN_DIRECTOR,)])
def test_only_the_survivors_are_shown_an_agenda_until_the_end(tmp_path, switches):
    """L319."""
    referee = refereed(tmp_path, *switches)

    def shown(seat):
        cards = referee.views()[seat], referee.ask(seat, Question("Lady")), referee.chapters(seat)
        return msgspec.json.encode((*cards, referee.scene(seat, 99))).decode()

    referee.act(Action(Act.CALL, "Lady", "met", "agenda"))
    others = [seat for seat in referee.views() if seat != HOST]
    assert "Ace in the Hole" in shown(HOST) and ONLOOKER in others and len(others) == 1 + len(switches)
    assert not any(secret in shown(seat) for seat in others for secret in ("Ace in the Hole", "s Secret Agenda"))
    for _ in range(2):
        referee.act(Action(Act.CALL, "Lady", tool="wound"))
    assert all("Ace in the Hole: fulfilled" in shown(seat) for seat in others)


def test_the_players_may_score_an_agenda_by_a_tap_and_take_that_back():
    street = with_agendas(a=("Sparky", 0, 0), b=("Sparky", 50, 0), r=(RAMIREZ, 100, 0))
    street.press("a", "Call it fulfilled").press("b", "Call it fulfilled").press("r", "Call it failed")
    assert "Code" not in street.told and "failed" not in street.told
    street.press("b", "Right Tool for the Job: not met")
    assert verdicts(street) == {"a": True, "b": False, "r": False}


def test_dealt_agendas_differ_and_ask_for_no_skill_or_gun_that_is_lacking():
    street = Street(switches=(book.DEALT_AGENDAS,), **{f"g{n}": ("Grizz", 50 * n, 0) for n in range(7)}).start()
    lacking = {"Trophy Hunter", "Right Tool for the Job", "Ace in the Hole"}
    assert {each.agenda for each in street.rules.deeds} == set(AGENDA_TERMS) - lacking


def test_a_scenario_sets_its_own_heat_limit():
    """L387."""
    street = Street(r=(RAMIREZ, 0, 0), z=("Shambler", 200, 0), scenario={"max_heat": 4}).start()
    street.attack("r", "z", "Service Pistol", (1, 1, 1, 1)).act(Action(Act.CALL, tool="Heat +1"))
    heat = street.game.presenter.summary(street.state, HOST).tracks[0]
    assert (heat.value, heat.limit) == (4, 4)


def with_events(*events):
    return Street(mark("spawn", 800, 0), g=("Grizz", 0, 0), scenario={"events": list(events)})


def test_an_event_comes_once_when_threat_lands_on_its_space_or_passes_it():
    """L293."""
    street = with_events({"threat": 3, "text": "{Sirens}"}, {"threat": 1, "spawn": ["brute", "Shambler"]}).start()
    street.act(END)
    assert sorted(each.profile for each in zombies(street.state)) == ["Brute", "Shambler"]
    assert street.game.presenter.summary(street.state, HOST).tracks[1].detail.endswith("An event at 3")
    street.act(Action(Act.CONFIRM)).amend(threat=4).act(END)
    assert street.events(Told.THREAT_EVENT) == [{"threat": 3, "text": "{Sirens}"}]
    assert not street.act(Action(Act.CONFIRM)).events(Told.THREAT_EVENT) and len(zombies(street.state)) == 2


def test_an_event_comes_at_once_when_the_noise_raises_threat():
    """L140 and L293."""
    street = with_events({"threat": 1}).start().amend(heat=8).act(END, (6,))
    assert street.told.index("An event") < street.told.index("The Director buys")


def test_an_event_that_could_not_happen_is_refused():
    assert with_events({"threat": 2, "spawn": ["Leo"]}).why_not(Action(Act.START)) == [Why.EVENT_NEEDS_ZOMBIE]
    assert with_events({"threat": 2, "spawn": ["Horde"]}).why_not(Action(Act.START)) == [Why.EVENT_NEEDS_SPAWN_POINT]
    with pytest.raises(InputError, match="Threat 12 comes too late"):
        with_events({"threat": 12})


def test_point_values_are_added_up_for_each_team():
    """L320, and L517-615 for the values."""
    profiles = book.catalogue({}).profiles.values()
    assert [each.points for each in profiles if not each.zombie] == [85, 90, 80, 75, 92, 70, 85, 80, 90, 80]
    own = {"profiles": {"Kit": {"move": 6, "fight": 2, "wounds": 2}}}
    street = Street(g=("Grizz", 0, 0), o=("Odessa", 50, 0), k=("Kit", 0, 50), homebrew=own, scenario={"points": 180})
    assert street.game.presenter.review(street.state) == [
        "Survivors: Point Value 182 of 180. That is 2 over the limit. None is given for k."
    ]
