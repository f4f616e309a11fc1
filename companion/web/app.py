"""The Flask app: the page's files and the routes, behind the gate."""

import mimetypes
from pathlib import Path

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from bus.link import BusError
from companion.guide.guide import Guide
from companion.running.runtime import Runtime
from companion.web.gate import Gate
from companion.web.guide_routes import guide_routes
from companion.web.invites import invite_routes
from companion.web.own_game_routes import own_game_routes
from companion.web.picture_routes import picture_routes
from companion.web.projector_routes import projector_routes
from companion.web.rate_limit import RateLimiter
from companion.web.report_routes import report_routes
from companion.web.routes import as_json, game_routes, hand_routes
from storage.errors import InputError

PAGE = Path(__file__).resolve().parent.parent / "page"


def create_app(runtime: Runtime, guide: Guide | None, token: str, host: str) -> Flask:
    for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, suffix)  # Windows' registry may call them text/plain, which browsers then refuse
    app = Flask(__name__, static_folder=PAGE, static_url_path="/page")
    RateLimiter(app)  # first, so that guesses at the token count too
    Gate(app, token, host)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.register_blueprint(game_routes(runtime))
    app.register_blueprint(invite_routes(runtime, token, host))
    app.register_blueprint(report_routes(runtime))
    app.register_blueprint(picture_routes(runtime))
    app.register_blueprint(projector_routes(runtime))
    if guide:
        app.register_blueprint(guide_routes(guide))
        app.register_blueprint(own_game_routes(guide))
    if runtime.hand:
        app.register_blueprint(hand_routes(runtime, runtime.hand))
    app.register_error_handler(HTTPException, _turned_away)
    app.register_error_handler(InputError, lambda error: _refusal(str(error), 400))
    app.register_error_handler(BusError, lambda error: _refusal(str(error), 503))
    return app


def _turned_away(error: HTTPException) -> Response:
    response = _refusal(error.description or error.name, error.code or 500)
    response.headers.extend((name, value) for name, value in error.get_headers() if name in ("Allow", "Retry-After"))
    return response


def _refusal(reason: str, status: int) -> Response:
    if request.path.startswith("/api/"):
        return as_json({"reasons": [reason]}, status)
    return Response(reason, status, mimetype="text/plain")
