"""Asks the program that is running on this computer for a report, as its page does."""

import http.client
import secrets
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import msgspec

from companion.reporting.compose import ReportSummary
from companion.running import data_folder
from storage.errors import InputError

ANSWER_WITHIN_S = 60.0


def fetch(data: Path) -> tuple[bytes, ReportSummary]:
    trouble = InputError(
        f"{data}: tablesight is running with this data folder, but gave no report. If it has only just started, "
        "try again. Otherwise stop it, and run this again to open the camera directly."
    )
    address = data_folder.announced(data)
    if address is None:
        raise trouble
    report_id = secrets.token_hex(8)
    target = f"/api/report?{urlencode({'token': data_folder.stored_token(data), 'id': report_id})}"

    def answer(method: str, body: bytes | None = None) -> bytes:
        # Not urllib, which would send the token through any proxy that the environment names.
        with closing(http.client.HTTPConnection(address.host, address.port, timeout=ANSWER_WITHIN_S)) as connection:
            connection.request(method, target, body)
            response = connection.getresponse()
            if response.status != http.client.OK:
                raise trouble
            return response.read()

    try:
        summary = msgspec.json.decode(answer("POST", msgspec.json.encode({"id": report_id})), type=ReportSummary)
        return answer("GET"), summary
    except (OSError, http.client.HTTPException, msgspec.DecodeError):
        raise trouble from None
