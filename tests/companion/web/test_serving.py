"""The socket and the server, with a small app of the test's own behind them."""

import http.client
import socket
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from flask import Flask, Response, request

from companion.web import server
from tests.companion.night import stalled


def serving(app):
    with server.listen("127.0.0.1", 0) as listener:
        server.serve(app, listener, lambda given: given == "sesame")
        return SimpleNamespace(port=listener.getsockname()[1], token="sesame")


def post(served, query, body):
    with closing(http.client.HTTPConnection("127.0.0.1", served.port, timeout=60)) as connection:
        connection.request("POST", f"/{query}", body)
        return connection.getresponse().read()


def test_with_the_usual_port_taken_another_is_used(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(server, "DEFAULT_PORT", taken.getsockname()[1])
        with server.listen("127.0.0.1", None) as listener:
            assert listener.getsockname()[1] != server.DEFAULT_PORT


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_without_the_token_is_not_stored(chunked):
    app = Flask(__name__)
    app.post("/")(lambda: str(len(request.environ["wsgi.input"].read())))
    served, body = serving(app), [b"x" * 1_000_000] if chunked else b"x" * 1_000_000
    assert [post(served, query, body) for query in ("?token=sesame", "?token=x", "")] == [b"1000000", b"0", b"0"]


def test_a_fault_is_logged_without_the_token(caplog):
    app = Flask(__name__)
    app.post("/")(lambda: 1 / 0)
    post(serving(app), "?token=" + "sesame", b"")
    assert "ZeroDivisionError" in caplog.text and "sesame" not in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere only a device that has really gone is given up")
def test_a_device_that_takes_nothing_more_gives_its_place_back(monkeypatch):
    monkeypatch.setattr(server, "GONE_AFTER_S", 1)
    app, freed = Flask(__name__), threading.Event()

    @app.get("/api/events")
    def events():
        response = Response(iter(lambda: b"x" * 50_000, None))
        response.call_on_close(freed.set)
        return response

    with stalled(serving(app)):
        assert freed.wait(30)
