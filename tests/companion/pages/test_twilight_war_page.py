"""The Twilight War on two devices, and what reaches the German one."""

import json
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

from tests.companion.program import wait_for
from tests.companion.tablet import MISFITS, PHONE

BOCAGE, ORCHARDS, VALBRUN, NORTH_FORK = (330, 330), (130, 340), (185, 390), (400, 410)
HIDDEN = ("Spy", "Supply", "Airmen", "Scientists", "FFI team", "FTP team", "FTP Leader", "FFI Leader 1", "strength 18")


def place(tablet, label, at_mm):
    revision = tablet.catch_up()["revision"]
    tablet.button(label).tap()
    tablet.tap_map(at_mm)
    return tablet.moved_on(revision)


def carry(tablet, name, to_mm):
    """The demo's hand moves the top counter, and the game hears of it from the camera."""
    view = tablet.catch_up()
    tablet.drag(next(figure["at_mm"] for figure in view["figures"] if figure["name"] == name), to_mm)
    return tablet.moved_on(view["revision"])


def tags_in(value):
    if isinstance(value, dict):
        own = {value.get("tag"), value["id"] if "heading_deg" in value and "id" in value else None}
        return (own | tags_in(list(value.values()))) - {None}
    return {tag for each in value for tag in tags_in(each)} if isinstance(value, list) else set()


def test_two_seats_play_a_turn_and_the_germans_are_sent_no_secret(start, open_tablet):
    host = start("demo", "--game", "twilight-war")
    allied, german = host.seated("allied"), host.seated("german")
    wait_for(lambda: len(host.view["pieces"]) == sum(f["stacked"] > 0 for f in host.view["figures"]), "the tags")
    own_tags = {figure["tag"] for figure in host.view["figures"] if figure["side"] == "german"}
    heard, stream = [], german.request(f"/api/events?token={german.token}")
    listener = threading.Thread(target=lambda: heard.extend(iter(stream.readline, b"")), daemon=True)
    listener.start()
    allies, germans = open_tablet(allied), open_tablet(german, PHONE)
    expect(germans.page.locator(".review")).to_contain_text("A partial referee")

    allies.press("Land at Chalk Coast")
    for label, at_mm in (("Spy", host.figure("FFI Leader 1")["at_mm"]), ("Supply", BOCAGE), ("Draw a fug", ORCHARDS)):
        place(allies, label, at_mm)
    assert allied.figure("Spy 1")["stacked"] == 3
    allies.press("End the phase")
    assert "FFI operations" in allies.press("End the phase")["headline"]
    allies.pick_hero("Spy 1")
    expect(allies.page.locator(".pill", has_text="1 OP").first).to_be_visible()
    assert carry(allies, "Spy 1", (VALBRUN[0] + 18, VALBRUN[1]))["prompt"]["note"] == "Waiting for Germans."
    germans.press("Searched: nothing")
    assert [allied.figure(name)["status"][0] for name in ("FFI Leader 1", "FFI team 3")] == ["Valbrun · 5 OP"] * 2
    for label in ("End the phase", "End the phase", "Play ", "Draw a tile", "End the phase"):
        allies.press(label)
    germans.press("End the phase")

    germans.pick_hero("Panzer division 2")
    germans.press("Attack Valbrun")
    expect(germans.page.locator(".latest")).to_contain_text("unless they show a supply")
    germans.press("No effect")
    carry(germans, "Panzer division 2", NORTH_FORK)
    assert german.figure("Panzer division 2")["status"] == ["North Fork · 8¾ OP"]
    assert germans.page.evaluate(MISFITS) == []
    germans.press("End the phase")
    allies.press("End the phase")
    assert allies.press("End the phase")["headline"] == "Turn 2 · Allied placement"
    germans.catch_up()

    asked = [{"story": True}, *({"scene": n} for n in range(25)), *({"tag": n} for n in range(10, 40))]
    answers = [german.api("state"), german.view, *(german.api("ask", body) for body in asked)]
    answers.append(german.api("hand", {"figure": "FTP Leader 1", "at_mm": BOCAGE}))
    assert [german.status(route) for route in ("picture", "overhead", "guide/export")] == [403, 403, 404]
    assert allied.status("picture") == 200
    hands = [next(note for note in seat.view["review"] if "tiles:" in note) for seat in (allied, german)]
    host.stop()
    listener.join()
    events = [json.loads(line[6:]) for line in heard if line.startswith(b"data: ") and line.endswith(b"\n")]
    sent = json.dumps([events, answers], ensure_ascii=False)
    assert len(events) > 20 and hands[1] in sent
    assert [secret for secret in (*HIDDEN, hands[0], "Invasion: ") if secret in sent] == []
    assert tags_in([events, answers]) == own_tags
    assert {piece["id"] for piece in answers[0]["pieces"]} <= own_tags


def test_a_map_is_traced_in_the_guide_and_played_on(start, open_tablet):
    program = start("play", "--camera", "none", "--guide")
    program.guided("go", step="terrain")
    tablet = open_tablet(program)

    def drawn(count, kind=None):
        expect(tablet.page.locator("#ground .terrain")).to_have_count(count)
        if kind:
            tablet.page.locator(".piece").get_by_role("button", name=kind, exact=True).tap()
            expect(tablet.page.locator(f"#ground [data-kind='{kind.lower()}']")).to_have_count(1)

    tablet.button("Box").tap()
    tablet.drag((200, 200), (600, 800))
    tablet.page.get_by_text("Another kind").tap()
    drawn(1, "Area")
    tablet.drag((600, 200), (1000, 800))
    drawn(2)
    tablet.button("Spot").tap()
    tablet.tap_map((610, 300))
    drawn(3, "City")
    tablet.tap_map((610, 700))
    drawn(4)
    tablet.button("Wall").tap()
    tablet.drag((610, 300), (610, 700))
    drawn(5, "Rail")
    program.guided("choose", game="twilight-war")
    program.guided("go", step="game")
    tablet.button("Start the game").tap()
    wait_for(lambda: program.view["game"] == "twilight-war" and program.view["stage"] == "play", "the game")
    tablet.catch_up()
    tablet.button("Menu").tap()
    place(tablet, "Check or edit a location", (610, 300))
    expect(tablet.page.locator(".review")).to_contain_text("Adjacent: area and area 2.")
    expect(tablet.page.locator(".review")).to_contain_text("By rail: city 2.")
    assert "By rail: nothing." in place(tablet, "Add or drop a rail link", (610, 700))["review"]


@pytest.mark.parametrize("words", ["simulate twilight-war --json", "ask war.toml shot a b", "ask war.toml enemy"])
def test_simulate_and_ask_say_why_they_do_not_apply(tmp_path, words):
    (tmp_path / "war.toml").write_text('game = "twilight-war"\n[table]\nwidth_mm = 500\ndepth_mm = 500\n')
    ran = subprocess.run(
        [sys.executable, "-m", "companion", *words.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "only partly refereed" in ran.stderr and "Traceback" not in ran.stderr
