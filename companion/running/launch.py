"""What `demo` and `play` share: their flags, and the run from start to Ctrl-C."""

import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

import click
import segno

from bus.link import BusError
from companion.options import data_option
from companion.running import data_folder
from companion.running.awake import kept_awake
from companion.running.children import BadInputExitError
from companion.running.runtime import LaunchPlan, Runtime
from companion.web import network
from companion.web.server import DEFAULT_PORT, listen, serve
from companion.web.tokens import seat_of

MAX_FAILED_STARTS = 3

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Serving:
    host: str
    port: int | None
    no_browser: bool


def serving_options(command: F) -> F:
    options = (
        click.option("--game", metavar="ID", help="A game from `tablesight games`. By default, the last one played."),
        click.option("--scenario", metavar="ID", help="Start this scenario: one of the game's, or a .toml file."),
        click.option("--host", default=network.EVERYWHERE, help="The address to listen on. By default, all of them."),
        click.option("--port", type=click.IntRange(0, 65535), help=f"By default {DEFAULT_PORT}; 0 picks a free one."),
        click.option("--no-browser", is_flag=True, help="Do not open the page on this computer."),
        click.option("--seed", type=click.IntRange(0, 2**52), help="Give a new game the same dice each time."),
        data_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


def run(plan: LaunchPlan, serving: Serving, *, autoplay: bool = False, projector: bool = False) -> None:
    try:
        _run(plan, serving, _listen_for_stop(), autoplay, projector)
    except BadInputExitError:
        sys.exit(1)
    except BusError as error:
        raise click.ClickException(str(error)) from None


def _run(plan: LaunchPlan, serving: Serving, told_to_stop: Callable[[], bool], autoplay: bool, projector: bool) -> None:
    with (
        data_folder.claim(plan.data) as was_cut_off,
        listen(serving.host, serving.port) as listener,
        Runtime(plan, was_cut_off=was_cut_off) as runtime,
        kept_awake(),
    ):
        runtime.pump(0)  # the children load their libraries while this process loads the rest of its own
        from companion.demo.autoplay import Autoplayer
        from companion.guide.guide import Guide
        from companion.web.app import create_app

        token = data_folder.token(plan.data)
        guide = None if plan.settings.demo else Guide(runtime)
        if guide:
            guide.begin(plan.camera, plan.table, guided=plan.guided)
        _await_first_view(runtime, told_to_stop)
        if told_to_stop():
            return
        if guide and plan.empty_photo:
            guide.take_empty(photo=plan.empty_photo)
        runtime.projector.simulate(projector)
        serve(create_app(runtime, guide, token, serving.host), listener, lambda given: bool(seat_of(given, token)))
        port = listener.getsockname()[1]
        data_folder.announce(plan.data, network.from_here(serving.host), port)
        addresses = [network.page_address(host, port, token) for host in network.reachable_at(serving.host)]
        if serving.port is None and port != DEFAULT_PORT:
            click.echo(f"Port {DEFAULT_PORT} is taken, so this is on {port}. A tablet's old bookmark will not find it.")
        _announce(addresses)
        if not serving.no_browser:
            threading.Thread(target=_open_browser, args=addresses[:1], name="browser", daemon=True).start()
        if autoplay:
            threading.Thread(target=Autoplayer(runtime).run, name="autoplay", daemon=True).start()
        while not told_to_stop():
            runtime.pump()
            if guide:
                guide.tick()


def _listen_for_stop() -> Callable[[], bool]:
    heard: list[int] = []  # not an Event: a second Ctrl-C could arrive while the first holds its lock
    for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP"):  # the last two also come when the window is closed
        if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(getattr(signal, name)) != signal.SIG_IGN):
            signal.signal(getattr(signal, name), lambda number, _: heard.append(number))
    return lambda: bool(heard)


def _await_first_view(runtime: Runtime, told_to_stop: Callable[[], bool]) -> None:
    while runtime.view is None and not told_to_stop():
        if runtime.engine.deaths_in_a_row >= MAX_FAILED_STARTS:
            raise click.ClickException("The game stops or hangs each time it starts. Any lines above say why.")
        runtime.pump()


def _announce(addresses: list[str]) -> None:
    click.echo(f"Open this on the tablet, or point its camera at the code:\n\n  {addresses[0]}\n")
    code = segno.make_qr(addresses[0], error="l")
    try:
        "▀▄█".encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        code.terminal(border=2)
    else:
        code.terminal(compact=True, border=2)
    for address in addresses[1:]:
        click.echo(f"If the tablet cannot reach that, try {address}")
    if network.is_loopback(urlsplit(addresses[0]).hostname or ""):
        click.echo("Only this computer can open that address. For a tablet, join its Wi-Fi and leave out --host.")
    click.echo("\nEvery move is saved. Ctrl-C stops.")
    sys.stdout.flush()


def _open_browser(address: str) -> None:
    with suppress(webbrowser.Error):
        # With no desktop, Python would offer a text browser, which takes over the terminal.
        if type(webbrowser.get()) is not webbrowser.GenericBrowser or "BROWSER" in os.environ:
            webbrowser.open(address)
