"""Each seat's link, for the host to hand out."""

from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, request

from companion.running.runtime import Runtime
from companion.web import network
from companion.web.gate import hosts_only
from companion.web.routes import as_json, seats_view
from companion.web.tokens import token_of
from engine.core.game import ONLOOKER


def invite_routes(runtime: Runtime, token: str, host: str) -> Blueprint:
    routes = Blueprint("invites", __name__, url_prefix="/api")
    routes.before_request(hosts_only)

    @routes.post("/invites")
    def invites() -> Response:
        own = urlsplit(f"//{request.host}")
        # An address that has reached us from another device is known to work.
        name = own.hostname if own.hostname and not network.is_loopback(own.hostname) else network.reachable_at(host)[0]

        def invite(seat: str, called: str, path: str = "") -> dict[str, object]:
            address = network.page_address(name, own.port or 80, token_of(seat, token)).replace("/?", f"/{path}?")
            rows = ["".join(map(str, row)) for row in segno.make_qr(address, error="l").matrix]
            return {"seat": seat, "name": called, "address": address, "code": rows}

        found = [invite(seat, called) for seat, called in seats_view(runtime).seats.items()]
        watchers = {"onlooker": invite(ONLOOKER, "Onlookers"), "projector": invite(ONLOOKER, "Projector", "projector")}
        return as_json({"reasons": [], "invites": found, **watchers, "local": network.is_loopback(name)})

    return routes
