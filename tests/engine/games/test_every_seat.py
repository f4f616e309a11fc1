"""What every game with several seats must do, shown by playing it through with each seat on its own page."""

from collections import Counter

import pytest

from engine.core.action import Action, RefusedError
from engine.core.game import HOST, ONLOOKER, Seating
from engine.core.session.resuming import new_game
from engine.core.session.settings import Settings
from engine.core.session.step import step
from engine.core.views.seats import Seat
from engine.games import find
from engine.referee import Referee
from tests.engine.games.test_every_game import GAMES, played

MAX_ACTIONS = 5_000


def _seatings():
    """The first scenario and house rule that give each game several seats."""
    for game in GAMES:
        tries = (
            (key, switches)
            for key, scenario in game.scenarios().items()
            if scenario.figures and type(game.seating).seats is not Seating.seats
            for switches in ([], *([Action("switch", tool=switch)] for switch in game.switches))
        )
        for key, settings in tries:
            state = new_game(game, 1, key)
            if len(game.seating.seats(step(game, state, *settings)[0] if settings else state)) > 1:
                yield game.id, (game, key, settings)
                break


CASES = dict(_seatings())
each_seating = pytest.mark.parametrize(("game", "scenario", "settings"), CASES.values(), ids=CASES)


def table(folder, game, scenario, settings):
    referee = Referee(Settings(str(folder), game.id, scenario=scenario, seed=1), find)
    for action in (*settings, Action("dice", tool="all")):
        referee.act(action)
    return referee


def story(referee, seat=HOST):
    return [line.text for chapter in referee.chapters(seat) for line in chapter.lines]


def to_the_end(referee):
    """The actions of a whole game. The automatic player is asked at the table, so that no step is run twice."""
    if referee.session.game.partial:
        yield from (action for action, _ in played(referee.session.game, referee.session.state))
    for _ in range(MAX_ACTIONS):
        if referee.session.state.stage != "over":
            yield referee.suggest()


def senders(referee, action):
    """The pages that may send an action, but for the host's, which may send any."""
    session = referee.session
    guests = [seat for seat in session.game.seating.seats(session.state) if seat != HOST]
    return [seat for seat in guests if not Seat(session, seat).forbids(action)]


def check_question(referee, action, owner):
    """Only the owner and the host are offered the answer, or may give it."""
    views = referee.views()
    for seat, view in views.items():
        is_offered = bool(view.prompt.buttons or view.prompt.count or view.prompt.span or view.prompt.tallies)
        assert is_offered == (seat in (HOST, owner))
        if not is_offered:
            with pytest.raises(RefusedError):
                referee.act(action, seat=seat)
    if owner != HOST:
        referee.act(action)
        name = views[HOST].seats[owner]
        assert {f"The host answered for {name}.", f"The host gave the dice for {name}."} & {
            *story(referee, owner)[-60:]
        }
        referee.session.undo()


def check_undo(referee, doer):
    """No other page takes a step back by itself, and the seat that took it may refuse."""
    state, views = referee.session.state, referee.views()
    for seat in views[HOST].seats.keys() - {doer}:
        if seat != HOST:
            with pytest.raises(RefusedError):
                referee.act(Action("undo"), seat=seat)
        if views[seat].undo and (seat != HOST or referee.session.journal.has_guests):
            referee.act(views[seat].undo.action, seat=seat)
            with pytest.raises(RefusedError):
                referee.act(Action("grant-undo"), seat=seat)
            referee.act(referee.views()[doer].undo_request.buttons[-1].action, seat=doer)
        assert referee.session.state is state


def check_figure(referee, figure, owner):
    """What is asked about a figure goes to a page that may handle that figure."""
    if figure in referee.session.state.figures:
        assert owner in (senders(referee, Action("allow", figure)) or [HOST])


def test_the_games_with_several_seats_are_found():
    assert set(CASES) >= {"anyaral", "borrowed-time", "twilight-war", "zeds-and-ragers"}


@each_seating
def test_a_whole_game_is_played_with_each_seat_kept_to_its_own(game, scenario, settings, tmp_path):
    referee, met, answered = table(tmp_path, game, scenario, settings), set(), Counter()
    for action in to_the_end(referee):
        pending, guests = referee.session.state.pending, senders(referee, action)
        seat = guests[0] if guests else HOST
        case = (action.kind, pending and pending.request.event, seat)
        if pending:
            assert len(guests) <= 1 and seat == pending.request.seat
            answered[seat] += 1
            if case not in met:
                check_question(referee, action, seat)
        referee.act(action, seat=seat)
        after, lines = referee.session.state, referee.session.recent[-1].lines
        assert not [line for line in lines if line.text.startswith("The host")]
        if pending and not (after.pending and after.pending.request.hidden_from):
            check_figure(referee, lines[0].roll.by if lines[0].roll else pending.request.figure, seat)
        if case not in met:
            check_undo(referee, seat)
        met.add(case)
    assert after.stage == "over"
    assert len(answered) > 1


@each_seating
def test_before_the_start_the_others_are_told_that_the_host_must_start(game, scenario, settings, tmp_path):
    referee = table(tmp_path, game, scenario, settings)
    for seat, view in referee.views().items():
        assert ("The host starts the game" in view.hint) == (seat != HOST)
        assert [bool(button.off) for button in view.buttons] == ([] if seat == ONLOOKER else [seat != HOST])
    assert bool(senders(referee, Action("start"))) == (game.id == "anyaral")  # whose route was released so


def until_a_guest_decides(referee):
    """Play on until a guest's page has just answered. Gives that seat, and the state before."""
    for action, _ in played(referee.session.game, referee.session.state):
        before, guests = referee.session.state, senders(referee, action)
        referee.act(action, seat=guests[0] if guests else HOST)
        if guests and action.kind in ("answer", "roll") and (referee.session.state.pending or action.kind == "answer"):
            return guests[0], before
    raise AssertionError("No guest was asked anything")


@each_seating
def test_consent_to_an_undo_outlasts_a_restart_and_stays_in_the_story(game, scenario, settings, tmp_path):
    referee = table(tmp_path, game, scenario, settings)
    guest, before = until_a_guest_decides(referee)
    referee.act(referee.views()[HOST].undo.action)
    referee = Referee(Settings(str(tmp_path), game.id), find)
    while waiting := [s for s, v in referee.views().items() if v.undo_request and v.undo_request.note[:2] == "It"]:
        assert referee.session.state != before and HOST not in waiting
        referee.act(referee.views()[waiting[0]].undo_request.buttons[0].action, seat=waiting[0])
    assert referee.session.state == before
    for _ in range(3):
        referee.act(Action("undo"))
    told = story(Referee(Settings(str(tmp_path), game.id), find), guest)
    assert any("asked for an undo" in line for line in told) and any("with the consent of" in line for line in told)


@each_seating
def test_the_host_is_never_locked_out_but_the_story_says_so(game, scenario, settings, tmp_path):
    referee = table(tmp_path, game, scenario, settings)
    guest, before = until_a_guest_decides(referee)
    referee.act(referee.views()[HOST].undo.action)
    referee.act(referee.views()[HOST].undo_request.buttons[-1].action)
    view = referee.views()[guest]
    assert referee.session.state == before and view.undo_request is None
    assert view.latest[-1].text.startswith("The host undid a step without the consent of")
    assert view.seats[guest] in view.latest[-1].text and view.latest[-1].text in story(referee, guest)


@each_seating
def test_a_host_who_plays_alone_undoes_with_one_tap(game, scenario, settings, tmp_path):
    referee = table(tmp_path, game, scenario, settings)
    for action, _ in played(game, referee.session.state):
        pending = referee.session.state.pending
        referee.act(action)
        if pending and pending.request.seat != HOST:
            break
    steps = len(referee.session.journal)
    referee.act(referee.views()[HOST].undo.action)
    assert len(referee.session.journal) < steps
    assert "without the consent" in story(referee)[-1]


@each_seating
def test_a_request_to_undo_holds_nothing_up_and_lapses(game, scenario, settings, tmp_path):
    referee = table(tmp_path, game, scenario, settings)
    guest, _ = until_a_guest_decides(referee)
    referee.act(Action("ask-undo"))
    referee.act(next(played(game, referee.session.state))[0])
    with pytest.raises(RefusedError, match="Nobody is waiting"):
        referee.act(Action("grant-undo"), seat=guest)


@pytest.mark.parametrize("dice", ["all", "none"])
def test_in_anyaral_the_second_to_pick_stones_cannot_pick_again_unasked(dice, tmp_path):
    referee, picks = table(tmp_path, *CASES["anyaral"]), []
    referee.act(Action("dice", tool=dice))
    for action, _ in played(referee.session.game, referee.session.state):
        seat = next(iter(senders(referee, action)), HOST)
        referee.act(action, seat=seat)
        is_secret = any(line.text.endswith("Chosen in secret.") for line in referee.session.recent[-1].lines)
        picks = [*picks, referee.views()[seat].undo.label] if is_secret else []
        if len(picks) == 2 and seat != HOST:
            break
    assert picks == ["Undo", "Ask to undo"]
    with pytest.raises(RefusedError, match="needs the consent of Player"):
        referee.act(Action("undo"), seat=seat)
