"""Who gets in, and what the routes make of bad requests."""

import json
from contextlib import ExitStack

import pytest

from companion.web.events import MAX_STREAMS
from companion.web.network import likeliest_first
from tests.companion.program import Program, wait_for

ROUTES = ["/", "/page/main.js", "/api/state", "/api/view", "/api/events", "/api/picture", "/api/act", "/nowhere"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    with Program(tmp_path_factory.mktemp("gate"), "play", "--camera", "none") as program:
        yield program


def status(program, path, body=None, **headers):
    with program.request(path, body, headers) as response:
        return response.status


def test_the_state_has_its_fixed_shape(program):
    state = program.api("state")
    assert set(state) == {"revision", "game", "figures", "pieces", "untagged"}
    assert (state["game"], state["pieces"]) == ("twilight-world", [])
    assert state["figures"] == [{"name": f["name"], "at_mm": f["at_mm"]} for f in program.view["figures"]] != []


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=%C3%A9%00"])
def test_every_route_needs_the_token(program, route, query):
    assert status(program, route + query) == status(program, route + query, "{}") == 403


def test_the_cookie_is_not_the_token_and_opens_only_the_pages_files(program):
    with program.request(f"/?token={program.token}") as response:
        cookie = response.headers["Set-Cookie"].partition(";")[0]
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert "unsafe" not in response.headers["Content-Security-Policy"]
    assert program.token not in cookie
    assert status(program, "/page/main.js", Cookie=cookie) == 200
    assert status(program, "/api/state", Cookie=cookie) == 403
    assert status(program, "/page/..%2Fcli.py", Cookie=cookie) == 404


@pytest.mark.parametrize("host", ["other.invalid", "localhost.other.invalid", "127.0.0.1@other.invalid", ""])
def test_a_host_header_that_is_not_this_machine_is_refused(program, host):
    assert status(program, f"/api/state?token={program.token}", Host=host) == 403


def test_only_the_pages_own_origin_is_let_in(program):
    path, own = f"/api/state?token={program.token}", f"localhost:{program.port}"
    assert status(program, path, Host=own, Origin=f"http://{own}") == 200
    for origin in ("http://other.invalid", "null", "http://localhost:1"):
        assert status(program, path, Host=own, Origin=origin) == 403


@pytest.mark.parametrize(
    "body",
    [
        "not json",
        "[" * 5000,
        '{"id": "a", "action": {"kind": "undo"}}',
        '{"id": "a", "revision": 1, "action": {"kind": "move", "at_mm": [NaN, 0]}}',
        '{"id": "a", "revision": 1e300, "action": {"kind": "undo"}}',
        '{"id": "\\ud800", "revision": 1, "action": {"kind": "undo"}}',
        '{"id": "a", "revision": 1, "action": {"kind": "\\ud800"}}',
        '{"id": "a", "revision": 1, "action": {"\\ud800": 1}}',
    ],
    ids=range(8),
)
def test_a_malformed_command_gets_its_reason_and_changes_nothing(program, body):
    before = program.api("state")
    with program.request(f"/api/act?token={program.token}", body) as response:
        assert response.status == 400
        assert "request" in json.load(response)["reasons"][0]
    assert program.api("state") == before
    assert program.stderr == ""


def test_a_command_sent_twice_counts_once_and_a_stale_one_not_at_all(program):
    revision = program.view["revision"]
    command = {"id": "twice", "revision": revision, "action": {"kind": "dice", "tool": "all"}}
    assert program.api("act", command) == program.api("act", command) == {"revision": revision + 1, "reasons": []}
    assert program.api("act", {**command, "id": "stale", "action": {"kind": "undo"}})["reasons"]
    assert program.api("state")["revision"] == revision + 1


def test_a_stream_starts_with_everything_then_beats(program):
    topics = []
    for topic, _ in program.events():
        topics.append(topic)
        if topics.count("beat") == 2:
            break
    assert {"view", "status"} <= set(topics[: topics.index("beat")])


def test_streams_are_capped_and_hold_up_nothing_else(program):
    path = f"/api/events?token={program.token}"
    with ExitStack() as streams:
        for _ in range(MAX_STREAMS):
            wait_for(lambda: streams.enter_context(program.request(path)).status == 200, "a place")
        assert status(program, path) == 503
        assert program.api("state")["figures"]
    wait_for(lambda: status(program, path) == 200, "a closed stream's place")


def test_a_home_network_is_offered_before_a_virtual_one():
    interfaces = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("eth0", "10.1.2.3"), ("wlan0", "192.168.1.20")]
    assert likeliest_first(interfaces) == ["192.168.1.20", "10.1.2.3", "172.17.0.1"]
