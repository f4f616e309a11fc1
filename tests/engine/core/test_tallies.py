"""Real dice given as a number of hits."""

import random
from itertools import product

import pytest
from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.counting import Counting, tallies, tally_of
from engine.core.session.journal import Journal
from engine.core.session.rerolls import roll_focus
from engine.core.session.resuming import new_game
from engine.core.session.session import Session
from engine.core.session.step import step, suggest
from engine.core.views.deeds import luck_of
from engine.games import find
from tests.engine.games.borrowed_time.street import Street
from tests.engine.tables import GAME, given, heroes_turn, table

SHOT = Action("attack", "Kat", "z", "Handgun")


def tally(*numbers, kind="roll", roll=None):
    return Action(kind, tool="tally", numbers=numbers, roll=roll)


def session_of(game, state, folder):
    return Session(game, state, Journal.create(folder / f"0001-{game.id}.jsonl", state, 1))


def rolls(session):
    return [line.roll for entry in session.last_action for line in entry.lines if line.roll]


@pytest.mark.parametrize("needs", range(2, 7))
@pytest.mark.parametrize("counting", [Counting(), Counting(ones=(2, 3), sixes=(2,)), Counting(ones=(1, 2, 3, 4))])
def test_the_results_on_offer_are_just_those_that_dice_can_give(counting, needs):
    possible = {tally_of(counting, faces, needs) for faces in product(range(1, 7), repeat=4)}
    assert sorted(tallies(counting, 4, needs), key=str) == sorted(possible, key=str)


def same_either_way(game, by_faces, by_tally, luck):
    """Roll what is asked for, and give one state the faces and the other their tally."""
    request = by_faces.pending.request
    faces = tuple(luck.choice((1, request.sides, luck.randint(1, request.sides))) for _ in range(request.count))
    counted = tally_of(request.counting, faces, min(request.needs, request.sides))
    by_faces, lines = step(game, by_faces, Action("roll", numbers=faces))
    by_tally, same_lines = step(game, by_tally, tally(*counted.numbers))
    assert [line.text for line in lines] == [line.text for line in same_lines]
    assert structs.replace(by_faces, pending=None) == structs.replace(by_tally, pending=None)
    assert (same_lines[0].roll.faces, same_lines[0].roll.tally) == ((), counted)
    return by_faces, by_tally


@pytest.mark.parametrize("game_id", ["twilight-world", "borrowed-time", "anyaral"])
def test_a_game_goes_the_same_way_by_tallies_as_by_faces(game_id):
    game, luck, tallied = find(game_id), random.Random(1), 0
    while tallied < 25:
        by_faces = by_tally = structs.replace(new_game(game, tallied), by_hand=tuple(game.roll_kinds))
        while by_faces.stage != "over" and tallied < 25:
            if by_faces.pending and by_faces.pending.request.counting:
                by_faces, by_tally = same_either_way(game, by_faces, by_tally, luck)
                tallied += 1
            else:
                action = suggest(game, by_faces)
                by_faces, by_tally = step(game, by_faces, action)[0], step(game, by_tally, action)[0]


def test_so_does_every_twilight_world_weapon_at_one_target_or_two():
    luck, seen = random.Random(2), set()
    for weapon in ("Handgun", "Assault Rifle", "Shotgun", "Grenade", "Flamethrower"):
        start = given(heroes_turn(table(Kat=(5, 5), Ken=(5, 6), z=(5, 9), z2=(6, 9))), "Kat", gear=[weapon])
        focus = GAME.presenter.focus(start, "host", Question("Kat", weapon, start.figures["z"].at_mm))
        actions = [button.action for one in (focus, *focus.targets) for button in one.buttons]
        actions += [Action("attack", "Kat", "z", weapon, others=("z2",), numbers=(2, 1))] * (weapon == "Assault Rifle")
        for action in [action for action in actions if action.kind == "attack"] * 8:
            by_faces = by_tally = step(GAME, start, action)[0]
            while by_faces.pending:
                if counting := by_faces.pending.request.counting:
                    seen.add(counting.ones)
                    by_faces, by_tally = same_either_way(GAME, by_faces, by_tally, luck)
                else:
                    by_faces, by_tally = (step(GAME, each, Action("roll"))[0] for each in (by_faces, by_tally))
    assert seen >= {(), (2,), (1, 2), (3,)}


def test_what_dice_cannot_give_is_refused_and_so_is_a_tally_where_their_order_matters():
    start = table(Kat=(5, 5), z=(5, 9))
    asked = step(GAME, heroes_turn(start), SHOT)[0]
    for numbers in ((3, 0, 0), (1, 0, 2), (1, 2, 0), (1,), ()):
        with pytest.raises(RefusedError, match="2 dice cannot give that"):
            step(GAME, asked, tally(*numbers))
    in_order = step(GAME, heroes_turn(start, switches=("roll-singly",)), SHOT)[0]
    with pytest.raises(RefusedError, match="each die's face"):
        step(GAME, in_order, tally(1, 0, 0))


def test_a_tally_is_overruled_and_undone_and_luck_keeps_what_was_rolled(tmp_path):
    session = session_of(GAME, heroes_turn(table(Kat=(5, 5), Ken=(1, 1), z=(5, 9))), tmp_path)
    for action in (SHOT, tally(0, 2, 0), tally(0, 0, 0)):  # a double 1, and then the noise
        session.act(action)
    missed = session.state
    assert missed.figures["Kat"].noted("empty") and not missed.pending
    session.act(Action("overrule", roll=0, numbers=(6, 5)))
    session.act(Action("roll", numbers=(1,)))  # only the save is new
    session.act(tally(1, 0, 0, kind="overrule", roll=0))
    shot, _, noise = rolls(session)
    assert "z" not in session.state.figures and not session.state.figures["Kat"].noted("empty")
    assert (shot.faces, shot.was, shot.shown) == ((), (), ["1 hit of 2"])
    assert (shot.first_shown, noise.shown) == (["0 hits of 2, with a double 1"], ["0 successes of 2"])
    assert luck_of([shot]).successes == 0
    session.undo_last_action()
    session.undo_last_action()
    assert session.state == missed


def test_one_die_of_a_tally_is_rolled_again_with_no_face_made_up(tmp_path):
    street = Street(luck=("Lady Luck", 0, 0), z=("Shambler", 200, 0)).start()
    session = session_of(street.game, street.state, tmp_path)
    session.act(Action("attack", "luck", "z", "Small Pistol"))
    session.act(tally(0, 1, 0))
    heat, offers = session.state.rules.heat, roll_focus(street.game, session.state, session.recent, 0).prompt.buttons
    assert [offer.label for offer in offers] == ["Re-roll a 1", "Re-roll a miss"]
    session.act(offers[0].action)
    assert "a re-roll of a 1." in session.last_action[0].lines[0].text
    session.act(Action("roll", numbers=(6,)))
    first, again = rolls(session)
    assert (first.faces, first.void, again.faces) == ((), True, (6,))
    assert "z" not in session.state.figures and session.state.rules.heat == heat - 1
    assert structs.astuple(luck_of([first, again]))[:3] == (4, 1, 2.0)
