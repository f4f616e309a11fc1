"""No secret may change a byte of what a seat is sent."""

import random
import string
from itertools import islice
from pathlib import Path

import msgspec
import pytest
from msgspec import structs

from engine.core.action import Action, Question, RefusedError
from engine.core.messages import CoreReason
from engine.core.session.settings import Settings
from engine.core.sync.cameras import Glimpse, Seen, Sight
from engine.games import find, twilight_war
from engine.games.twilight_war.state import FACE_UP, Invasion, amend, is_face_down, is_german, new_figure
from engine.referee import Referee
from tests.engine.core.test_messages import uses_in
from tests.engine.games.twilight_war.province import AT, GAME, table
from tests.engine.wandering import wander

HIDDEN_TYPES = ["Spy", "Supply", "Special team", "FFI team", "FTP Leader", "Airmen"]


def referee_in(folder):
    return Referee(Settings(str(folder), GAME.id, demo=True, seed=1), find)


def all_sent(referee, seat):
    """Its view, and the answer to all that it could ask or try, by right or by guesswork."""
    view, answers = referee.views()[seat], []
    names = [*(figure.name for figure in view.figures[::3]), "Spy 1", "FFI team 1", "FTP Leader 1"]
    questions = [*map(Question, names), *(Question(tag=tag) for tag in range(12, 70, 7)), Question(roll=0)]
    for question in questions:
        try:
            answers.append(referee.ask(seat, question))
        except RefusedError as refusal:
            answers.append(refusal.reasons)
    return msgspec.json.encode([view, answers])


def with_other_secrets(state, luck, seat):
    """Each face-down counter has another type, name and tag, and the tiles are others."""
    other = state.draft()
    for number, figure in enumerate([f for f in state.figures.values() if is_face_down(f)]):
        del other.figures[figure.name]
        profile = luck.choice(HIDDEN_TYPES)
        side = new_figure(state, profile, figure.at_mm).side
        tag = None if figure.tag is None else figure.tag + 60
        name = f"{figure.name} {number}"
        other.put(structs.replace(figure, name=name, profile=profile, side=side, tag=tag))
    hands = {who: hand if who == seat else tuple(t + 1 for t in hand) for who, hand in state.rules.hands.items()}
    amend(other, hands=hands, deck=state.rules.deck[::-1])
    if state.rules.invasion and not state.rules.landed:
        amend(other, invasion=Invasion(7, "Polders", 1, 1))
    return other


def sent_for(referee, state, seat):
    referee.session.state = state
    referee.pause(True)
    referee.observe({f.tag: Seen(f.at_mm, 90) for f in state.figures.values() if f.tag}, 1.0)
    return all_sent(referee, seat)


@pytest.mark.parametrize(("seed", "seat"), [(0, "german"), (1, "german"), (0, "onlooker")])
def test_the_germans_and_onlookers_are_sent_the_same_whatever_the_secrets_are(tmp_path, seed, seat):
    referee, luck = referee_in(tmp_path), random.Random(seed)
    states = [state for _, state in wander(GAME, referee.session.state, seed)]
    assert {state.rules.step for state in states} >= {"placement", "operations-ffi", "operations-german"}
    for state in states[::4]:
        assert sent_for(referee, state, seat) == sent_for(referee, with_other_secrets(state, luck, seat), seat)


@pytest.mark.parametrize("seed", range(2))
def test_no_story_or_replay_names_a_hidden_counter_or_the_invasion(tmp_path, seed):
    referee = referee_in(tmp_path)
    names, shown = set(), set()
    for action, state in islice(wander(GAME, referee.session.state, seed), 150):
        if state.rules.landed:
            break
        referee.act(action)
        shown |= {f.profile for f in state.figures.values() if f.count(FACE_UP)}  # the only one is named by it
        names = (names | {f.name for f in state.figures.values() if not is_german(f)}) - shown
        sent = msgspec.json.encode([referee.views()[seat] for seat in ("german", "onlooker")]).decode()
        assert not [name for name in names if name in sent]
    told = {
        seat: msgspec.json.encode(
            [referee.chapters(seat), *(referee.scene(seat, n) for n in range(0, 150, 7))]
        ).decode()
        for seat in ("allied", "german", "onlooker")
    }
    for secret in (*names, "Your Invasion"):
        assert secret not in told["german"] + told["onlooker"]
    assert "FFI team 1" in told["allied"] and "Your Invasion" in told["allied"]


def test_no_message_is_given_a_fact_that_its_words_do_not_show():
    """A line's facts go to the device with its words."""
    for place, kind, call in uses_in(Path(twilight_war.__file__).parent):
        shown = {name for _, name, _, _ in string.Formatter().parse(kind.value) if name}
        assert not call or {keyword.arg for keyword in call.keywords} == shown, place


def test_each_of_four_players_sees_only_their_own_hand(tmp_path):
    referee = referee_in(tmp_path)
    referee.act(Action("players", numbers=(4,)))
    referee.act(Action("invasion", numbers=(1,)), seat="allied")
    hands, views = referee.session.state.rules.hands, referee.views()
    for seat in (*hands, "onlooker"):
        sent = msgspec.json.encode([views[seat], referee.chapters(seat)]).decode()
        assert [other for other, hand in hands.items() if ", ".join(map(str, hand)) in sent] == [seat] * (seat in hands)
        assert ("strength 18" in sent) == (seat == "allied")


@pytest.mark.parametrize("kind", ["move", "flip", "remove", "assign", "end-phase", "call", "undo", "dismiss"])
def test_a_guessed_name_is_refused_in_the_same_words_whether_it_is_right_or_not(tmp_path, kind):
    referee = referee_in(tmp_path)
    referee.session.state = table("operations-german", A=["Spy", "Infantry"])
    refusals = []
    for name in ("Spy 1", "Supply 1"):
        with pytest.raises(RefusedError) as refusal:
            referee.act(Action(kind, name, at_mm=AT["B"]), seat="german")
        refusals.append(refusal.value.reasons)
    assert refusals[0] == refusals[1]


def test_a_spys_roll_and_a_misplaced_counter_are_kept_from_the_germans(tmp_path):
    referee = referee_in(tmp_path)
    referee.session.state = state = table("placement", X=["Spy"], A=["Infantry"])
    state.put(structs.replace(state.figures["Spy 1"], tag=77))
    referee.act(Action("end-phase"), seat="allied")
    assert referee.views()["allied"].prompt.text == "Spy 1 in X"
    for action in (Action("roll"), Action("undo")):
        with pytest.raises(RefusedError) as refusal:
            referee.act(action, seat="german")
        assert refusal.value.causes == (CoreReason.SECRET_CHOICE(),)
    assert b"Spy 1 in" not in all_sent(referee, "german")
    referee.act(Action("roll", numbers=(1,)), seat="allied")
    for name in "XB":
        referee.observe({77: Seen(AT[name], 90), 78: Seen(AT["C"], 90)}, 1.0)
    allied, german = (referee.views()[seat] for seat in ("allied", "german"))
    assert (len(allied.disputes), len(allied.pieces)) == (1, 2)
    assert (german.disputes, german.pieces, german.put_back, german.undo) == ((), (), (), None)
    assert b"Spy" not in msgspec.json.encode([german, referee.chapters("german")])


def test_untagged_counters_are_followed_and_the_germans_are_shown_only_their_own(tmp_path):
    referee = referee_in(tmp_path)
    referee.session.state = state = table("placement", X=["Spy"], A=["Infantry"])
    spy, infantry = (Glimpse(n, state.figures[name].at_mm) for n, name in enumerate(("Spy 1", "Infantry 1")))
    referee.observe({}, 1.0, sight=Sight((spy, infantry)))
    before = all_sent(referee, "german")
    assert [one.owner for one in referee.views()["german"].untagged] == ["Infantry 1"]
    referee.observe({}, 1.0, sight=Sight((Glimpse(5, AT["B"], colour=(1, 1, 1)), infantry)))
    assert [dispute.text for dispute in referee.views()["host"].disputes] == ["Has Spy 1 moved here?"]
    assert all_sent(referee, "german") == before
    with pytest.raises(RefusedError):
        referee.ask("german", Question(untagged_mm=AT["B"]))
    with pytest.raises(RefusedError):
        referee.act(Action("identify", "Infantry 1", at_mm=AT["B"]), seat="german")


def test_the_germans_cannot_take_back_the_end_of_the_allies_phase(tmp_path):
    referee = referee_in(tmp_path)
    referee.session.state = table("tiles-allied", A=["Infantry"])
    referee.act(Action("end-phase"), seat="allied")
    assert [referee.views()[seat].undo is None for seat in ("allied", "german")] == [False, True]


def test_the_germans_cannot_take_back_the_allies_answer_to_an_ambush(tmp_path):
    referee = referee_in(tmp_path)
    referee.session.state = table("operations-german", A=["Infantry"], B=["FFI team"])
    referee.act(Action("move", "Infantry 1", at_mm=AT["B"]), seat="german")
    referee.act(Action("answer", numbers=(0,)), seat="allied")
    with pytest.raises(RefusedError, match="needs the consent of Allies"):
        referee.act(Action("undo"), seat="german")
    referee.act(Action("undo"), seat="allied")


def test_a_search_that_turned_counters_up_is_undone_only_with_consent(tmp_path):
    referee = referee_in(tmp_path)
    referee.session.state = table("operations-german", A=["Infantry", "Spy"])
    referee.act(Action("operate", "Infantry 1", tool="search", others=("A",)), seat="german")
    referee.act(Action("answer", numbers=(0,)), seat="german")
    referee.act(Action("undo"), seat="german")
    referee.act(Action("answer", numbers=(1,)), seat="german")
    with pytest.raises(RefusedError, match="needs the consent of Allies"):
        referee.act(Action("undo"), seat="german")


def test_the_germans_are_offered_no_way_to_give_the_others_points(tmp_path):
    referee = referee_in(tmp_path)
    referee.session.state = table("operations-ffi", X=["FFI Leader", "FFI team"])
    calls = {
        seat: [b.action.tool for menu in view.menus for b in menu.buttons if b.action.kind == "call"]
        for seat, view in referee.views().items()
    }
    assert calls["german"] == ["rail"] and {"espionage", "ffi", "ftp"} < set(calls["allied"])
    sabotage = next(b for b in referee.ask("allied", Question("FFI team 1")).buttons if b.action.tool == "sabotage")
    for action in (sabotage.action, Action("answer", numbers=(1,))):
        referee.act(action, seat="allied")
    assert [referee.views()[seat].prompt.span for seat in ("allied", "german")] == [(0, 12), None]
