"""Every route that the app has, walked from its own map, so that a new one cannot be left open."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from flask import Flask

from companion.guide.guide import Guide
from companion.running.runtime import LaunchPlan, Runtime
from companion.web import rate_limit
from companion.web.app import create_app
from companion.web.guide_routes import EDITS
from companion.web.tokens import token_of
from engine.core.session.settings import Settings
from tests.conftest import ROOT

TOKEN = "0123456789abcdef" * 2
PARTS = {"<path:filename>": "main.js", "<verb>": "draw", "<change>": "set"}
ANY_SEATS = {"/", "/page/main.js"} | {
    f"/api/{name}" for name in ("state", "view", "events", "picture", "overhead", "act", "ask", "photo", "hand")
}
ANY_SEATS |= {"/api/battle-report", "/api/portrait", "/api/portrait/photo"}
ANY_SEATS |= {"/projector", "/api/projector/light", "/api/projector/art", "/api/projector/pick"}
NOISY, QUIET = ({"REMOTE_ADDR": f"192.0.2.{number}"} for number in (1, 2))  # labels only: nothing is sent


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """With the demo's routes and the guide's. The session is never pumped, so no game starts."""
    data = tmp_path_factory.mktemp("routes")
    with Runtime(LaunchPlan(data, Settings(str(data), demo=True))) as session:
        yield create_app(session, Guide(session), TOKEN, "127.0.0.1")


def routes(app):
    found = [
        (rule.methods, re.sub("<.+?>", lambda part: PARTS[part[0]], rule.rule)) for rule in app.url_map.iter_rules()
    ]
    assert {path for _, path in found} > ANY_SEATS
    return [(method, path) for methods, path in found for method in sorted(methods)]


def answer(app, method, path, token=TOKEN, **headers):
    client = app.test_client(use_cookies=False)
    with client.open(path, method=method, query_string={"token": token}, headers=headers) as response:
        return response


@pytest.mark.parametrize(
    "wrong",
    [
        {"token": ""},
        {"token": TOKEN[:-1]},
        {"token": f"director.{TOKEN}"},
        {"Host": "other.invalid"},
        {"Host": "other.invalid", "X-Forwarded-Host": "localhost", "Origin": "http://other.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_every_route_turns_away_a_wrong_token_host_or_origin(app, wrong):
    assert [route for route in routes(app) if answer(app, *route, **wrong).status_code != 403] == []


def test_with_all_three_right_each_lets_the_host_in_under_the_strict_policy(app):
    for route in routes(app):
        response = answer(app, *route, Origin="http://localhost")
        assert response.status_code not in (403, 500), route
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert "Access-Control-Allow-Origin" not in response.headers


def test_the_cookie_opens_the_pages_files_alone(app):
    cookie = answer(app, "GET", "/").headers["Set-Cookie"].partition(";")[0]
    opened = {path for method, path in routes(app) if answer(app, method, path, "", Cookie=cookie).status_code != 403}
    assert opened == {"/page/main.js"}


def test_a_route_is_the_hosts_unless_it_is_listed_here(app):
    guest = token_of("director", TOKEN)
    assert {path for method, path in routes(app) if answer(app, method, path, guest).status_code != 403} == ANY_SEATS


def test_an_onlooker_may_only_read(app):
    token = token_of("onlooker", TOKEN)
    opened = {route for route in routes(app) if route[0] != "HEAD" and answer(app, *route, token).status_code != 403}
    read = {"state", "view", "events", "picture", "overhead", "portrait", "battle-report"}
    assert {route for route in opened if "projector" not in route[1]} == {
        ("GET", "/"),
        ("GET", "/page/main.js"),
        ("POST", "/api/ask"),
        *(("GET", f"/api/{name}") for name in read),
    }
    assert {route for route in opened if "projector" in route[1]} <= {
        ("GET", "/projector"),
        ("GET", "/api/projector/light"),
        ("GET", "/api/projector/art"),
    }


@pytest.mark.parametrize(
    "name", ["../cli.py", "..%2Fcli.py", "%2E%2E/cli.py", "..%5Ccli.py", "map/../../cli.py", "%00"]
)
def test_no_file_beside_the_pages_own_is_served(app, name):
    assert answer(app, "GET", f"/page/{name}").status_code == 404


def test_every_route_is_in_the_manual(app):
    words = set(re.findall(r"[\w/-]+", " ".join(re.findall("`(.+?)`", (ROOT / "docs/routes.md").read_text("utf-8")))))
    paths = {path.removeprefix("/api/guide/") for _, path in routes(app) if path.startswith("/api/")}
    assert (paths | set(EDITS)) - words == set()


def test_guesses_at_the_token_use_up_one_devices_allowance(app, monkeypatch):
    monkeypatch.setattr(rate_limit, "BURST", 3)
    monkeypatch.setattr(rate_limit, "EACH_SECOND", 0)
    client = app.test_client()
    *guesses, last = (client.get("/api/state?token=guess", environ_base=NOISY) for _ in range(4))
    assert [guess.status_code for guess in guesses] == [403] * 3
    assert (last.status_code, last.headers["Retry-After"], "too fast" in last.json["reasons"][0]) == (429, "1", True)
    with client.get(f"/?token={TOKEN}", environ_base=QUIET) as page:
        assert page.status_code == 200


def test_one_device_cannot_take_every_stream(app):
    def stream(device):
        return app.test_client().get(f"/api/events?token={TOKEN}", environ_base={"REMOTE_ADDR": device})

    with ExitStack() as stack:
        with stream("noisy"):
            statuses = [stack.enter_context(stream("noisy")).status_code for _ in range(rate_limit.AT_ONCE)]
        assert statuses == [200] * (rate_limit.AT_ONCE - 1) + [429]
        assert [stack.enter_context(stream(device)).status_code for device in ("quiet", "noisy")] == [200, 200]


def paced(view, clock):
    app = Flask(__name__)
    rate_limit.RateLimiter(app, clock)
    app.add_url_rule("/", "view", view, methods=["GET", "POST"])
    return lambda device, method="GET": (
        app.test_client().open(method=method, environ_base=device, buffered=True).status_code
    )


def test_an_allowance_comes_back_with_time_and_this_computers_is_larger():
    now_s = 0.0
    status = paced(lambda: "", lambda: now_s)
    assert [status(NOISY) for _ in range(rate_limit.BURST + 1)] == [200] * rate_limit.BURST + [429]
    now_s = 1.0
    assert [status(NOISY) for _ in range(rate_limit.EACH_SECOND + 1)] == [200] * rate_limit.EACH_SECOND + [429]
    assert {status({"REMOTE_ADDR": "::ffff:127.0.0.1"}) for _ in range(rate_limit.BURST + 1)} == {200}


def test_one_device_cannot_hold_every_thread():
    arrived, release = threading.Semaphore(0), threading.Event()

    def slow():
        arrived.release()
        return str(release.wait(60))

    status = paced(slow, lambda: 0.0)
    with ThreadPoolExecutor(rate_limit.AT_ONCE + 1) as pool:
        held = [pool.submit(status, device, "POST") for device in (*[NOISY] * rate_limit.AT_ONCE, QUIET)]
        assert all(arrived.acquire(timeout=60) for _ in held)
        one_more = status(NOISY, "POST")
        release.set()
    assert (one_more, {each.result() for each in held}, status(NOISY, "POST")) == (429, {200}, 200)
