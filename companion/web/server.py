"""The listening socket, and waitress behind it."""

import errno
import logging
import socket
import threading

from flask import Flask
from waitress.server import create_server

from companion.web.events import MAX_STREAMS
from storage.errors import InputError

DEFAULT_PORT = 8642
SPARE_PORTS = 9
SPARE_THREADS = 12  # each stream holds a thread; these answer everything else
MAX_BODY_BYTES = 64_000
MAX_UPLOAD_BYTES = 30_000_000


def listen(host: str, port: int | None) -> socket.socket:
    """A port that was asked for must be had. Otherwise the first free one near the usual will do."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    for candidate in [port] if port is not None else [*range(DEFAULT_PORT, DEFAULT_PORT + SPARE_PORTS + 1), 0]:
        try:
            return socket.create_server((host, candidate), family=family, dualstack_ipv6=both)
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(
                    f'--host: "{host[:80]}" is not an address of this computer. Leave it out to listen on all of them.'
                ) from None
    raise InputError(f"--port: port {port} is taken, or not allowed. Name another, or leave it out to get a free one.")


def serve(app: Flask, listener: socket.socket) -> None:
    """Answer requests, on threads that end with the process."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's modules arrive in one harmless burst
    server = create_server(
        app,
        sockets=[listener.dup()],  # waitress may be in select() on its own when the caller closes this one
        threads=MAX_STREAMS + SPARE_THREADS,
        connection_limit=300,
        channel_request_lookahead=1,
        outbuf_high_watermark=64_000,
        max_request_body_size=MAX_UPLOAD_BYTES + 1,
        max_request_header_size=32_000,
        log_socket_errors=False,
        ident="tablesight",
    )
    threading.Thread(target=server.run, name="http", daemon=True).start()
