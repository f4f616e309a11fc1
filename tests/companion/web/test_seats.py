"""A second seat, over real HTTP and on a second page."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.web.tokens import seat_of, token_of
from tests.companion.tablet import MISFITS, PHONE

PLAY = ("play", "--camera", "none", "--game", "borrowed-time")
SWITCH = {"kind": "switch", "tool": "human-director"}


@pytest.mark.parametrize("seat", ["host", "director", "a.b c"])
def test_a_token_opens_its_own_seat_and_no_other(seat):
    stored = "0123456789abcdef" * 2
    token = token_of(seat, stored)
    assert (seat_of(token, stored), seat_of(token, stored[::-1]), stored in token) == (seat, None, seat == "host")
    proof = token.rpartition(".")[2]
    assert [seat_of(f"{other}.{proof}", stored) for other in ("host", "", "rival")] == [None] * 3


def test_a_seat_has_its_own_view_and_none_of_the_hosts_powers_and_keeps_its_link(start):
    host = start(*PLAY)
    host.act(**SWITCH)
    guest = host.seated("director")
    seat = guest.view["seat"]
    assert (host.view["seat"], list(host.view["seats"])) == ("host", ["host", seat])
    assert guest.api("state") == host.api("state")
    assert guest.api("ask", {"scene": 0})["focus"]["view"]["seat"] == seat
    assert [guest.status(*asked) for asked in (("invites", "{}"), ("guide/go", "{}"), ("guide/export",))] == [403] * 3
    revision = host.view["revision"]
    for action in (SWITCH, {"kind": "new-game"}, {"kind": "undo"}):
        assert guest.api("act", {"id": action["kind"], "revision": revision, "action": action})["reasons"]

    host.guided("go", step="game")
    heard = {}
    for topic, data in guest.events():
        heard[topic] = data
        if topic == "beat":
            break
    assert (heard["view"]["seat"], "status" in heard, "guide" in heard) == (seat, True, False)

    host.stop()
    host = start(*PLAY)
    assert host.seated("director").token == guest.token
    guest = host.seated("director")
    host.act(**SWITCH)
    asked = (("state",), ("view",), ("picture",), ("ask", "{}"), ("act", "{}"))
    assert [guest.status(*one) for one in asked] == [404] * len(asked)
    assert guest.await_event("view") is None


def test_the_host_invites_a_second_page_which_comes_and_goes_with_its_seat(start, open_tablet):
    host = start(*PLAY)
    host.act(**SWITCH)
    tablet, guest = open_tablet(host), host.seated("director")
    seat = guest.view["seat"]
    tablet.button("Menu").tap()
    tablet.button("Invite").tap()
    invite = tablet.page.locator(f".invite[data-seat='{seat}']")
    picture = cv2.imdecode(np.frombuffer(invite.locator("svg").screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0] == invite.locator("a").inner_text() == guest.address

    phone = open_tablet(guest, PHONE)
    expect(phone.page.locator("#seat")).to_have_text(host.view["seats"][seat])
    phone.button("Menu").tap()
    expect(phone.button("The story so far")).to_be_visible()
    for label in ("Invite", "New game", "Set up a table", "Report a problem"):
        expect(phone.button(label)).to_have_count(0)

    host.act(**SWITCH)
    expect(phone.page.locator("#unseated")).to_be_visible()
    host.act(**SWITCH)
    expect(phone.page.locator("#unseated")).to_be_hidden()
    host.act(kind="start")
    gauges = [track for track in phone.catch_up()["tracks"] if track["limit"] and track["detail"]]
    assert gauges
    for track in gauges:
        expect(phone.page.locator(f"[data-track='{track['label']}'] p")).to_be_in_viewport(ratio=1)
    assert phone.page.evaluate(MISFITS) == []
    directors_choice(tablet, phone)
    large_pool(phone)


def test_an_onlookers_page_follows_the_game_with_no_controls_and_can_be_an_overlay(start, open_tablet):
    host = start("play", "--camera", "none", "--game", "twilight-world")
    onlooker = host.seated("onlooker")
    television = open_tablet(onlooker, (1280, 720))
    host.act(kind="start")
    while not (view := host.view)["orders"]:
        host.act(**view["buttons"][-1]["action"])
    expect(television.page.locator("#header h1")).to_have_text(view["headline"])
    expect(television.page.locator(".to-do li").first).to_contain_text(view["orders"][0]["text"])
    expect(television.page.locator("button:visible, a:visible, summary:visible")).to_have_count(0)
    assert onlooker.api("ask", {"figure": view["figures"][0]["name"]})["focus"]["title"]
    assert onlooker.status("act", "{}") == 403

    television.page.goto(f"{onlooker.address}&transparent=1")
    television.catch_up()
    shot = television.page.screenshot(omit_background=True)
    opacity = cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_UNCHANGED)[..., 3]
    assert (opacity[200:, 400:800].max(), opacity[40, 640] > 200) == (0, True)


def directors_choice(tablet, phone):
    expect(phone.page.locator(".review")).to_contain_text("5 Heat: Horde (5 short)")
    expect(phone.button("End the phase")).to_have_count(0)
    for _ in range(6):
        tablet.program.act(kind="call", tool="Heat +1")
    tablet.program.act(kind="end-turn")
    asked = phone.catch_up()["prompt"]
    expect(tablet.page.locator(".prompt")).to_contain_text("Waiting for Director")
    expect(phone.page.locator(".prompt .offer")).to_have_count(len(asked["buttons"]))
    expect(phone.page.locator(".prompt .faces")).to_have_count(0)
    assert phone.press("Horde")["prompt"] != asked
    expect(tablet.page.locator(".latest")).to_contain_text("Horde")
    assert phone.press("Undo")["prompt"] == asked


def large_pool(phone):
    """No rule is sure to ask for ten dice here, so the page is shown such a prompt."""
    prompt = {"text": "Ten", "count": 10, "sides": 6, "action": {"kind": "roll"}, "buttons": []}
    prompt |= {"names": [], "tallies": []}
    phone.page.evaluate(
        "(prompt) => import('/page/state.js').then(({ change, state }) => change({ view: { ...state.view, prompt } }))",
        prompt,
    )
    for face in (6, 5, 2):
        phone.button(f"Rolled {face}").tap()
    with phone.page.expect_request("**/api/act?*") as sent:
        phone.button("The other 7 are 2s too").tap()
    assert sent.value.post_data_json["action"]["numbers"] == [6, 5, *[2] * 8]
