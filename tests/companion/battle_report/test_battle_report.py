"""The battle report, made from real saves."""

import io
import json
import re
import shutil
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from msgspec import structs
from PIL import Image

from bus.messages import Overhead
from companion.battle_report.page import report_of
from companion.cli import tablesight
from companion.pictures.portraits import Portraits
from companion.pictures.turns import LATE_S, TurnRecorder, turn_picture
from engine.core.action import Action
from engine.core.session.journal import Journal
from engine.core.session.resuming import new_game
from engine.core.session.session import Session
from engine.core.session.settings import Settings
from engine.core.session.step import suggest
from engine.core.views.battle import battle_of
from engine.games import find
from engine.referee import Referee
from tests.conftest import ROOT
from tests.engine.tables import GAME, heroes_turn, table
from tests.engine.transcribing import FOLDER, actions_in

MARKUP = '<script>"&</svg>'
SAVES = sorted(ROOT.glob("fixtures/*/*.jsonl"))


def begin(game, state, folder):
    return Session(game, state, Journal.create(folder / f"0001-{game.id}.jsonl", state, 1))


def battle(session, seat="host"):
    return battle_of(session.game, session.journal, seat, is_over=session.state.stage == "over")


def page(session, seat="host"):
    return report_of(Journal.load(session.journal.path), seat)


def overhead(colour):
    jpeg = io.BytesIO()
    Image.new("RGB", (64, 64), colour).save(jpeg, "JPEG")
    return Overhead(jpeg.getvalue(), (-90, -90, 1400, 1400), (400, 400, 1500))


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_a_heros_kills_wounds_and_luck_are_counted_and_follow_undo(tmp_path):
    session = begin(GAME, heroes_turn(table(Kat=(5, 5), Ken=(20, 20), z=(5, 9), z2=(20, 21))), tmp_path)
    session.act(Action("attack", "Kat", "z", "Handgun"))
    for faces in ((5, 6), (1,), (1, 1)):  # both hit, the save fails, and the noise draws nobody
        session.act(Action("roll", numbers=faces))
    session.act(Action("end-turn"))
    while request := session.state.pending and session.state.pending.request:
        session.act(Action("roll", numbers=(5, 1) if "attacks Ken" in request.label else (1,) * request.count))
    kat, ken = battle(session).heroes
    assert (kat.kills, kat.wounds_taken, ken.kills, ken.wounds_taken) == (1, 0, 0, 1)
    assert structs.astuple(kat.luck) == pytest.approx((2, 2, 2 / 3, 1 - 1 / 18))
    assert battle(session).turns[1].highlights == ("Kat kills a zombie.", "Ken takes 1 wound.")
    session.undo_last_action()
    session.undo_last_action()
    assert [(hero.kills, hero.wounds_taken, hero.luck) for hero in battle(session).heroes] == [(0, 0, None)] * 2


@pytest.mark.parametrize(
    ("game_id", "death"),
    [
        ("borrowed-time", " is dead."),
        ("anyaral", " kills "),
        ("zeds-and-ragers", " is killed"),
        (GAME.id, " is killed"),
    ],
)
def test_every_death_in_the_story_is_in_the_report(game_id, death, tmp_path):
    game = find(game_id)
    session = begin(game, new_game(game, 3), tmp_path)
    while session.state.stage != "over":
        session.act(suggest(game, session.state))
    told = battle(session)
    assert [turn.number for turn in told.turns] == list(range(session.state.turn + 1))
    for turn in told.turns:
        assert len(turn.deaths) == sum(death in line.text or "turns into a" in line.text for line in turn.lines)
    assert any(hero.kills for hero in told.heroes) and any(hero.luck for hero in told.heroes)
    assert told.ending and told.ending in Parsed(page(session)).text


@pytest.mark.parametrize("save", SAVES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_stored_save_gives_a_page_with_no_script_or_outside_link(save, tmp_path):
    out = tmp_path / "report.html"
    assert CliRunner().invoke(tablesight, ["replay", str(save), "--report", str(out)]).exit_code == 0
    text = out.read_text("utf-8")
    parsed = Parsed(text)
    assert "The start" in parsed.text and not parsed.tags & {"script", "a", "link", "iframe", "form"}
    assert all(address.startswith(("#", "data:image/jpeg;")) for address in parsed.addresses)
    assert not re.search(r"https?:|@import|url\((?!#)", text)


def test_a_save_of_the_first_release_tells_its_kills_wounds_and_luck(fixtures):
    journal = Journal.load(fixtures / "saves/0001-twilight-world.jsonl").journal
    told = battle_of(GAME, journal, "host", is_over=False)
    lines = [line for turn in told.turns for line in turn.lines]
    assert not any(line.hurts for entry in journal.actions(0, len(journal)) for line in entry.lines)
    assert (
        sum(hero.kills for hero in told.heroes) == sum(bool(re.match("Zombie .* is killed", x.text)) for x in lines) > 0
    )
    for hero in told.heroes:
        wounds = (re.match(rf"{hero.name} takes (\d)", line.text) for line in lines)
        assert hero.wounds_taken == sum(int(found[1]) for found in wounds if found)
        assert bool(hero.luck) >= bool(hero.kills)


def test_so_does_one_whose_kills_came_in_a_phase_of_their_own(tmp_path):
    """The save is stripped of what the first release did not write."""
    game = find("anyaral")
    session = begin(game, new_game(game, 3), tmp_path)
    while session.state.stage != "over":
        session.act(suggest(game, session.state))
    noted, path = battle(session), session.journal.path
    entries = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    for line in (line for entry in entries for line in entry.get("lines", ())):
        line.update(event="", facts={}, hurts=[], roll=line["roll"] and {**line["roll"], "key": "", "by": ""})
    path.write_text("\n".join(map(json.dumps, entries)), "utf-8")
    inferred = battle_of(game, Journal.load(path).journal, "host", is_over=True)
    scores = [[(hero.kills, len(hero.deaths), hero.luck) for hero in each.heroes] for each in (noted, inferred)]
    assert scores[0] == scores[1]


def test_players_text_stays_text(tmp_path):
    state = heroes_turn(table(Kat=(5, 5), z=(5, 9)))
    state.put(structs.replace(state.figures.pop("Kat"), name=MARKUP))
    session = begin(GAME, structs.replace(state, title=MARKUP, by_hand=()), tmp_path)
    session.act(Action("attack", MARKUP, "z", "Handgun"))
    parsed = Parsed(page(session))
    assert "script" not in parsed.tags and f"{MARKUP} shoots z" in parsed.text


def test_the_germans_learn_no_secret_and_see_no_picture_until_the_game_is_over(tmp_path):
    game, transcript = find("twilight-war"), (FOLDER / "twilight-war-small-province-2.txt").read_text("utf-8")
    session, actions = begin(game, new_game(game, 2, "small-province"), tmp_path), actions_in(transcript)
    for action in actions[:-1]:
        session.act(action)
    view = Referee(Settings(str(tmp_path)), find).views()["host"]
    TurnRecorder(tmp_path).follow(structs.replace(view, put_back=()), overhead("red"), 0.0)
    hidden = next(f for f in view.figures if f.side == "ffi")
    own = next(f for f in view.figures if f.side == "german")
    Portraits(tmp_path).keep(game.id, hidden, Image.new("RGB", (9, 9)), whole_profile=True, from_camera=False)
    Portraits(tmp_path).keep(game.id, own, Image.new("RGB", (9, 9), "red"), whole_profile=True, from_camera=True)
    secrets = ["data:image/jpeg", "Your Invasion", hidden.name, "Spy 1"]
    assert [secret for secret in secrets if secret not in page(session)] == []
    assert [secret for secret in secrets if secret in page(session, "german")] == []
    assert "Your Invasion" not in page(session, "ffi")
    session.act(actions[-1])
    assert session.state.stage == "over" and page(session, "german") == page(session)


def test_each_turn_keeps_its_last_picture_until_that_is_undone(tmp_path):
    referee, recorder = Referee(Settings(str(tmp_path), demo=True, seed=1), find), TurnRecorder(tmp_path)
    save = referee.session.journal.path

    def colours():
        revisions = battle(referee.session).revisions
        found = (turn_picture(save, turn, revisions) for turn in range(3))
        return [
            jpeg and "rgb"[max(range(3), key=Image.open(io.BytesIO(jpeg)).getpixel((5, 5)).__getitem__)]
            for jpeg in found
        ]

    def see(colour, now_s):
        recorder.follow(referee.views()["host"], overhead(colour), now_s)

    see("red", 0)
    while referee.session.state.turn == 1:
        referee.act(referee.suggest())
        see("red", 0)
    see("green", 1)  # the hand has only now left the table
    see("blue", 1 + LATE_S)
    assert colours() == ["r", "g", "b"]
    referee.act(Action("undo"))
    assert colours() == ["r", None, None]


def test_stored_pictures_open_and_a_damaged_one_is_done_without(fixtures, tmp_path):
    folder = shutil.copytree(fixtures / "pictured", tmp_path / "saves")
    [save], pictures = folder.glob("*.jsonl"), sorted(folder.rglob("*.jpg"))
    assert report_of(Journal.load(save), "host").count("data:image/jpeg") == len(pictures) > 1
    for path in pictures:
        path.write_bytes(path.read_bytes()[:900])
    assert "data:image/jpeg" not in report_of(Journal.load(save), "host")


@pytest.mark.parametrize(
    ("words", "advice"), [(["--report", "a.jsonl"], "End its name with .html"), (["--seat", "x"], 'no seat "x"')]
)
def test_a_wrong_name_or_seat_is_refused(words, advice):
    result = CliRunner().invoke(tablesight, ["replay", str(SAVES[0]), *words])
    assert (result.exit_code, advice in result.stderr) == (1, True)
