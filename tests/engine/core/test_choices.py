"""Choices in the middle of a rule, and the seats that may make them."""

import msgspec
import pytest
from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.context import AnswerWanted, Context
from engine.core.events import EventKind
from engine.core.session.step import step, suggest
from engine.core.state import Option, Request
from tests.engine.core.toy import Table, Toy, move, world


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path, world(Kat=(1, 1), z1=(1, 9), z2=(2, 9)))


def raid_by_hand(table, *answers):
    """A tuple is dice, and a number an option."""
    table.act("dice", tool="all")
    table.act("raid")
    for one in answers:
        table.act("roll", numbers=one) if isinstance(one, tuple) else table.act("answer", numbers=(one,))


def test_a_choice_shows_what_has_happened_and_a_button_for_each_option(table):
    raid_by_hand(table, (1, 2, 3), 0)
    prompt = table.view.prompt
    assert (prompt.text, prompt.count, prompt.figure, table.state.turn) == ("Who falls?", 0, "Kat", 6)
    assert [(b.label, b.primary) for b in prompt.buttons] == [("Kat", False), ("z1", False), ("z2", True)]
    table.restart()
    assert table.view.prompt == prompt
    table.referee.act(prompt.buttons[1].action)
    assert [line.text for line in table.view.latest] == ["Raid", "Re-roll one? No.", "Who falls? z1."]
    assert (list(table.state.figures), table.state.turn, table.view.prompt) == (["Kat", "z2"], 6, None)


class Asked(EventKind):
    LUCK = "How lucky is {figure}?"


@pytest.mark.parametrize(
    "ask",
    [
        lambda ctx, label: ctx.roll("luck", label),
        lambda ctx, label: ctx.pull("luck", label, ["Red", "Blue"]),
        lambda ctx, label: ctx.choose(label, [Option("Very"), Option("Not")]),
        lambda ctx, label: ctx.enter(label, 1, 6, default=1),
    ],
    ids=["roll", "pull", "choose", "enter"],
)
def test_a_request_tells_its_kind_and_facts_without_its_words(ask):
    ctx = Context(structs.replace(world(Kat=(1, 1)), by_hand=("luck",)))
    with pytest.raises(AnswerWanted) as wanted:
        ask(ctx, Asked.LUCK(figure="Kat"))
    assert (wanted.value.request.event, wanted.value.request.key) == ("luck", "luck/Kat")


def test_a_request_that_was_saved_with_only_its_words_is_read():
    request = msgspec.json.decode(b'{"label": "Initiative"}', type=Request)
    assert (request.event, request.key) == ("", "")


class Secret(EventKind):
    SPOTTED = "Something moves {is_near:if|near by|far off}."
    ROLL = "Spot it at {gap_mm:inches}"
    WHICH = "Which way?"


class Sneaking(Toy):
    def act(self, ctx, action):
        for is_near in (1, 2):
            ctx.emit(Secret.SPOTTED(is_near=is_near))
        ctx.roll("shot", Secret.ROLL(gap_mm=77.125))
        ctx.choose(Secret.WHICH(), [Option("Left", key="west"), Option("Right", key="east")], secret=True)


def test_a_device_gets_a_lines_words_but_no_facts_keys_or_secret_answer(tmp_path):
    table = Table(tmp_path, world(Kat=(1, 1)), Sneaking())
    table.act("dice", tool="all")
    table.act("sneak")
    sent = [table.view]
    table.act("roll", numbers=(3,))
    table.act("answer", numbers=(0,))
    sent += [table.view, table.referee.chapters(), table.referee.scene("host", 2)]
    text = msgspec.json.encode(sent).decode()
    assert "Spot it at 3" in text and "Which way? Chosen in secret." in text
    assert [secret for secret in ("77.125", "is_near", "spotted", "west", "Left") if secret in text] == []


def test_the_log_folds_lines_that_read_the_same_though_their_facts_differ(tmp_path):
    table = Table(tmp_path, world(Kat=(1, 1)), Sneaking())
    table.act("sneak")
    assert table.referee.chapters()[0].lines[0].text == "Something moves near by. (2 times)"


def test_a_single_option_is_not_asked(tmp_path):
    table = Table(tmp_path, world(Kat=(1, 1)))
    raid_by_hand(table, (1, 2, 3), 0)
    assert (table.state.figures, table.view.prompt) == ({}, None)


def test_one_die_is_rolled_again_and_each_answer_is_undone_by_itself(table):
    raid_by_hand(table, (1, 2, 3), 1, (6,), 2)
    assert (table.state.turn, table.view.undo.detail) == (11, "The last choice")
    for asked in ("Who falls?", "Again", "Re-roll one?", "Raid"):
        table.act("undo")
        assert table.view.prompt.text == asked
    table.act("undo")
    assert (table.view.prompt, table.state.turn, len(table.state.figures)) == (None, 0, 3)


def test_answers_stand_when_a_roll_is_overruled_if_they_are_still_on_offer(table):
    raid_by_hand(table, (1, 2, 3), 1, (6,), 1)
    table.act("overrule", roll=0, numbers=(4, 4, 1))
    assert (table.view.prompt, table.state.turn, list(table.state.figures)) == (None, 14, ["Kat", "z2"])
    table.act("overrule", roll=0, numbers=(4, 4, 4))
    assert table.view.prompt.text == "Re-roll one?"
    table.restart()
    table.act("answer", numbers=(0,))
    assert (table.view.prompt, table.state.turn, list(table.state.figures)) == (None, 12, ["Kat", "z2"])


@pytest.mark.parametrize(("kind", "numbers"), [("answer", (4,)), ("answer", ()), ("answer", (0, 0)), ("roll", (1,))])
def test_only_one_of_the_options_is_an_answer(table, kind, numbers):
    table.act("raid")
    state = table.state
    with pytest.raises(RefusedError):
        table.act(kind, numbers=numbers)
    assert table.state is state


def test_an_answer_is_refused_when_nothing_or_dice_are_asked_for(table):
    with pytest.raises(RefusedError, match="nothing to choose"):
        table.act("answer", numbers=(0,))
    raid_by_hand(table)
    with pytest.raises(RefusedError, match="dice come first"):
        table.act("answer", numbers=(0,))


def test_the_automatic_player_takes_the_defaults_whoever_rolls():
    ends = []
    for by_hand in ((), ("shot",)):
        state, _ = step(Toy(), structs.replace(world(Kat=(1, 1), z1=(1, 9)), by_hand=by_hand), Action("raid"))
        while state.pending:
            state, _ = step(Toy(), state, suggest(Toy(), state))
        ends.append(structs.replace(state, by_hand=()))
    assert ends[0] == ends[1]
    assert list(ends[0].figures) == ["Kat"]


@pytest.mark.parametrize("seat", ["host", "boss"])
def test_a_seats_choice_is_answered_by_it_or_the_host_and_others_wait(table, seat):
    table.act("switch", tool="boss")
    table.act("raid")
    with pytest.raises(RefusedError, match="Waiting for Heroes"):  # a question that names no seat still has one
        table.referee.act(Action("answer", numbers=(0,)), seat="pal")
    table.referee.act(Action("answer", numbers=(0,)))
    prompts = {name: view.prompt for name, view in table.referee.views().items()}
    assert {name: (len(prompt.buttons), prompt.note) for name, prompt in prompts.items()} == {
        "host": (3, "Waiting for The boss. You may answer for them."),
        "boss": (3, ""),
        "pal": (0, "Waiting for The boss."),
        "onlooker": (0, ""),
    }
    with pytest.raises(RefusedError, match="Waiting for The boss"):
        table.referee.act(Action("answer", numbers=(0,)), seat="pal")
    table.referee.act(Action("answer", numbers=(0,)), seat=seat)
    assert "Kat" not in table.state.figures


@pytest.mark.parametrize("action", [Action("new-game"), Action("switch", tool="boss"), Action("undo")])
def test_settings_are_the_hosts_even_by_way_of_undo(table, action):
    table.act("switch", tool="boss")
    view = table.referee.views()["boss"]
    assert (view.undo, [b.action.kind for menu in view.menus for b in menu.buttons]) == (None, ["set-out"])
    with pytest.raises(RefusedError, match="host"):
        table.referee.act(action, seat="boss")


def test_a_seat_is_offered_nothing_that_it_may_not_do(table):
    table.act("switch", tool="boss")
    table.go(move("z1", (1, 9), (1, 5)))
    views = table.referee.views()
    assert [bool(v.buttons and v.menus and v.undo) for v in (views["host"], views["boss"])] == [True, True]
    assert (views["pal"].buttons, views["pal"].menus, views["pal"].undo.label) == ((), (), "Ask to undo")
    assert table.referee.ask("pal", Question("Kat")).menus == ()
    table.act("confirm")
    raid_by_hand(table, (1, 2, 3), 1)
    prompt = table.referee.views()["pal"].prompt
    assert (prompt.count, prompt.buttons, prompt.note) == (0, (), "Waiting for Heroes.")
    assert table.referee.ask("pal", Question(roll=0)).prompt is None
