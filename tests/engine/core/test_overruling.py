"""Overruling a roll or a position, and the story that is left."""

from itertools import islice

import pytest
from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.session.changes import restore
from engine.core.session.journal import Journal
from engine.core.session.resuming import new_game
from engine.core.session.session import Session
from engine.core.session.simulation import played
from engine.core.views.replay import Replay
from engine.games import find, game_ids
from tests.engine.core.toy import Luck, Table, move, world
from tests.engine.tables import mm

HORDE = {f"z{n}": (n, 9) for n in range(20)}


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path, structs.replace(world(Kat=(5, 5), **HORDE), rules=Luck(1)))


def rolls(table):
    return {line.text: line.roll.faces for line in table.view.latest if line.roll and not line.roll.void}


def victim(table):
    return next(line.text[3:-1] for line in table.view.latest if line.text.startswith("At "))


def shoot_by_hand(table, *throws):
    table.act("dice", tool="all")
    table.act("shoot")
    for faces in throws:
        table.act("roll", numbers=faces)


def test_an_overruled_roll_is_played_again_with_all_else_kept_and_is_one_undo_step(table):
    table.act("shoot")
    state, before, aimed_at = table.state, rolls(table), victim(table)
    face = 1 if before["Hit"][0] >= 4 else 6
    table.act("overrule", roll=1, numbers=(face,))
    assert [rolls(table)[label] for label in ("Aim", "Hit", "Noise")] == [before["Aim"], (face,), before["Noise"]]
    assert (victim(table), aimed_at in table.state.figures) == (aimed_at, face == 1)
    assert table.view.latest[0].text == f"Players' call: {face}, not {before['Hit'][0]}."
    assert [task.kind for task in table.view.put_back] == (["spawn"] if face == 1 else [])
    overruled = table.state
    table.restart()
    assert table.state == overruled
    table.act("undo")
    assert (table.state, rolls(table)) == (state, before)


def test_real_dice_are_asked_for_only_where_the_new_course_needs_them(table):
    shoot_by_hand(table, (1, 2), (3,), (4, 4, 4))
    missed = table.state
    table.act("overrule", roll=1, numbers=(5,))
    assert table.view.prompt.text == "Save"
    table.restart()
    table.act("roll", numbers=(2,))
    assert rolls(table) == {"Aim": (1, 2), "Hit": (5,), "Save": (2,), "Noise": (4, 4, 4)}
    assert [shape.label for shape in table.view.shapes] == [victim(table)]
    table.act("undo")
    assert table.state == missed


def test_a_mistyped_roll_can_be_mended_while_more_dice_are_wanted(table):
    shoot_by_hand(table, (1, 2), (6,))
    table.act("overrule", roll=1, numbers=(1,))
    assert table.view.prompt.text == "Noise"


def test_a_second_overruling_keeps_the_first_and_brings_the_dead_back(table):
    shoot_by_hand(table, (1, 2), (6,), (1,), (4, 4, 4))
    table.act("overrule", roll=0, numbers=(6, 6))
    table.act("overrule", roll=1, numbers=(1,))
    assert rolls(table) == {"Aim": (6, 6), "Hit": (1,), "Noise": (4, 4, 4)}
    assert ([(e.kind, e.figure) for e in table.view.put_back], table.view.shapes) == ([("spawn", victim(table))], ())


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_reroll_that_the_rules_offer_is_spent_once(table, by_hand):
    shoot_by_hand(table, (1, 2), (1,), (4, 4, 4)) if by_hand else table.act("shoot")
    before, aimed_at = rolls(table), victim(table)
    [offer] = table.referee.ask("host", Question(roll=len(before) - 1)).prompt.buttons
    table.referee.act(offer.action)
    if by_hand:
        table.act("roll", numbers=(5, 5, 5))
    assert rolls(table)["Noise"] != before["Noise"]
    assert (rolls(table)["Hit"], victim(table), table.state.rules) == (before["Hit"], aimed_at, Luck(0))
    noise = rolls(table)["Noise"]
    table.act("overrule", roll=0, numbers=(before["Aim"][0] % 6 + 1, 1))
    assert (rolls(table)["Noise"], table.state.rules) == (noise, Luck(0))
    assert table.referee.ask("host", Question(roll=0)).prompt.buttons == ()
    with pytest.raises(RefusedError, match="no re-roll"):
        table.act("reroll", roll=0)


@pytest.mark.parametrize(("roll", "faces"), [(None, (1,)), (-1, (1,)), (9, (1,)), (0, (1,)), (1, (7,)), (1, ())])
def test_a_roll_that_was_not_made_or_faces_that_no_die_has_are_refused(table, roll, faces):
    table.act("shoot")
    state = table.state
    with pytest.raises(RefusedError):
        table.act("overrule", roll=roll, numbers=faces)
    assert table.state is state


def test_any_figure_can_be_put_elsewhere_even_while_there_are_orders(table):
    table.go(move("z1", (1, 9), (1, 5)))
    button = next(b for b in table.referee.ask("host", Question("Kat")).menus[-1].buttons if b.placing)
    table.referee.act(structs.replace(button.action, at_mm=mm((20, 20))))
    assert table.state.figures["Kat"].at_mm == mm((20, 20))


def test_the_story_has_what_stands_and_not_what_was_undone_or_overruled(table):
    table.go(move("z1", (1, 9), (1, 5)))
    table.act("confirm")
    table.act("remove", "Kat")
    table.act("undo")
    shoot_by_hand(table, (1, 2), (1,), (1, 1, 1))
    table.act("overrule", roll=0, numbers=(3, 3))
    lines = [line for chapter in table.referee.chapters() for line in chapter.lines]
    assert [line.text for line in lines[:2]] == ["They shamble.", "z1 moves."]
    assert [(line.roll.faces, line.roll.was) for line in lines if line.text == "Aim"] == [((3, 3), (1, 2))]
    assert not any("Kat" in line.text for line in lines)


def test_the_replay_changes_nothing_and_runs_no_rules(table):
    table.go(move("z1", (1, 9), (1, 5)))
    table.act("confirm")
    table.game.rules.act, view = None, table.view
    scenes = [table.referee.scene("host", number) for number in (99, 0, 1)]
    assert [(scene.number, scene.last, len(scene.view.orders)) for scene in scenes] == [(2, 2, 0), (0, 2, 0), (1, 2, 1)]
    assert table.view == view


@pytest.mark.parametrize("game", [game for game in map(find, game_ids()) if not game.partial], ids=lambda g: g.id)
def test_in_every_game_a_roll_overruled_and_put_back_changes_nothing_and_scenes_are_as_played(game, tmp_path):
    start = new_game(game, 2)
    session, states, overruled = Session(game, start, Journal.create(tmp_path / "save.jsonl", start, 1)), [start], 0
    for action, _ in islice(played(game, start), 40):
        session.act(action)
        state = session.state
        if made := [line.roll for line in session.recent[-1].lines if line.roll]:
            number, roll = sum(bool(line.roll) for entry in session.last_action for line in entry.lines) - 1, made[-1]
            other = tuple(face % roll.sides + 1 for face in roll.faces)
            if roll.names and len(set(roll.faces)) > 1:  # a bag may not hold other ones, but has these in any order
                other = (*roll.faces[1:], roll.faces[0])
            session.act(Action("overrule", roll=number, numbers=other))
            session.act(Action("overrule", roll=number, numbers=roll.faces))
            assert session.state == state
            overruled += 1
        states = [*(states[:-1] if action.kind == "answer" else states), state]  # a choice is part of its deed
    story = Replay(session.journal)
    assert overruled > 3
    for number in (*range(len(states)), 3, 0):
        assert restore(story.tree_at(number), game.rules.state_type) == states[number]
