"""The routes under /api/report. docs/routes.md describes them."""

import io
import mimetypes
import secrets
import threading
import zipfile

from flask import Blueprint, Response, abort, request, send_file
from msgspec import structs
from PIL import Image

from companion.guide.editing.base import GuideRequest
from companion.reporting.compose import ReportSummary, compose
from companion.reporting.gather import from_runtime
from companion.running.runtime import Runtime
from companion.web.gate import hosts_only
from companion.web.routes import as_json, json_body

REPORTS_KEPT = 2  # in memory, so that what is saved is exactly what was shown
THUMBNAIL_PX = (240, 240)


def report_routes(runtime: Runtime) -> Blueprint:
    routes = Blueprint("report", __name__, url_prefix="/api")
    routes.before_request(hosts_only)
    made: dict[str, tuple[bytes, ReportSummary]] = {}
    making = threading.Lock()

    def asked_for() -> tuple[bytes, ReportSummary]:
        found = made.get(request.args.get("id", ""))
        return found or abort(404, "That report is no longer kept. Choose Report a problem again.")

    @routes.post("/report")
    def make() -> Response:
        report_id = json_body(GuideRequest).id or secrets.token_hex(8)
        with making:
            if report_id not in made:
                made[report_id] = compose(from_runtime(runtime))
            if len(made) > REPORTS_KEPT:
                del made[next(iter(made))]
            return as_json({"reasons": [], "id": report_id, **structs.asdict(made[report_id][1])})

    @routes.get("/report")
    def save() -> Response:
        data, summary = asked_for()
        return send_file(io.BytesIO(data), "application/zip", as_attachment=True, download_name=summary.name)

    @routes.get("/report/picture")
    def picture() -> Response:
        (data, summary), file = asked_for(), request.args.get("file", "")
        if file not in (each.file for each in summary.pictures):
            abort(404, "The report has no such picture.")
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            whole = archive.read(file)
        if "small" in request.args:
            return Response(_thumbnail(whole), mimetype="image/jpeg")
        return Response(whole, mimetype=mimetypes.guess_type(file)[0])

    return routes


def _thumbnail(picture: bytes) -> bytes:
    small = io.BytesIO()
    with Image.open(io.BytesIO(picture)) as image:
        image.thumbnail(THUMBNAIL_PX)
        image.save(small, "JPEG")
    return small.getvalue()
