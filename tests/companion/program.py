"""The real program, started as a player starts it."""

import copy
import http.client
import json
import re
import secrets
import subprocess
import sys
import time
from contextlib import suppress
from urllib.parse import urlsplit

import psutil

PATIENCE_S = 60


def wait_for(look, what, patience_s=PATIENCE_S):
    deadline = time.monotonic() + patience_s
    while not (found := look()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return found


def command_line(data, *words):
    usual = ["--host", "127.0.0.1", "--port", "0", "--no-browser", "--seed", "1", "--data", str(data)]
    return [sys.executable, "-m", "companion", words[0], *usual, *map(str, words[1:])]


def run_to_its_end(data, *words):
    return subprocess.run(command_line(data, *words), capture_output=True, text=True, timeout=PATIENCE_S)


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Program:
    def __init__(self, folder, *words):
        self.data = folder / "data"
        self.tablets = []  # those that are open; every seat's copy of the program shares this list
        self._out, self._err = (folder / f"{name}-{secrets.token_hex(4)}" for name in ("out", "err"))
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen(command_line(self.data, *words), stdout=out, stderr=err)
        try:
            self.address = wait_for(self._printed_address, "the address")
        except BaseException:
            self.stop()
            raise
        self.port, self.token = urlsplit(self.address).port, self.address.partition("token=")[2]

    def _printed_address(self):
        assert self.process.poll() is None, self.stderr
        found = re.search(r"(http://\S+token=\w+)\s.*Ctrl-C", self.stdout, re.DOTALL)
        return found and found[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """Its pages close first. One left open would try to reconnect, and log the refusal as an error."""
        for tablet in list(self.tablets):
            tablet.close()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(20)
        self.process.kill()

    @property
    def stdout(self):
        return self._out.read_text("utf-8", "replace")

    @property
    def stderr(self):
        return self._err.read_text("utf-8", "replace")

    def child(self, module):
        for process in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if module in process.cmdline():
                    return process
        return None

    def request(self, path, body=None, headers=None):
        """The open response. Nothing is added to `path`, not even the token."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        connection.request("GET" if body is None else "POST", path, body, {"Connection": "close", **(headers or {})})
        return connection.getresponse()

    def api(self, route, body=None):
        with self.request(f"/api/{route}?token={self.token}", body and json.dumps(body)) as response:
            assert response.status == 200, response.read()
            return json.load(response)

    def status(self, route, body=None):
        with self.request(f"/api/{route}?token={self.token}", body) as response:
            return response.status

    def seated(self, seat):
        """The program, as whoever has that seat's link reaches it."""
        guest = copy.copy(self)
        links = self.api("invites", {"id": ""})
        guest.address = next(one["address"] for one in (*links["invites"], links["onlooker"]) if one["seat"] == seat)
        guest.token = guest.address.partition("token=")[2]
        return guest

    @property
    def view(self):
        return self.api("view")

    @property
    def guide(self):
        return self.await_event("guide")

    def guided(self, verb, **body):
        """Ask the guide for something that it should grant."""
        answer = self.api(f"guide/{verb}", {"id": secrets.token_hex(8), **body})
        assert not answer["reasons"]
        return answer

    def figure(self, name):
        return next(figure for figure in self.view["figures"] if figure["name"] == name)

    def act(self, **action):
        answer = self.api("act", {"id": secrets.token_hex(8), "revision": self.view["revision"], "action": action})
        assert not answer["reasons"]

    def events(self):
        """(topic, data), for as long as one is patient."""
        deadline = time.monotonic() + PATIENCE_S
        with self.request(f"/api/events?token={self.token}") as response:
            for line in response:
                assert time.monotonic() < deadline, "Gave up waiting for an event"
                if line.startswith(b"event: "):
                    yield line[7:].strip().decode(), json.loads(response.readline()[6:])

    def await_event(self, topic, wanted=lambda _: True):
        return next(data for name, data in self.events() if name == topic and wanted(data))
