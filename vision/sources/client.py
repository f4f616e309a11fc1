"""Asks a network camera for its pictures over HTTP, and names the cause when it gives none."""

import ssl
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.auth import HTTPBasicAuth, HTTPDigestAuth

from storage.errors import InputError
from vision.sources.addresses import no_answer, shown

TIMEOUT_S = 4.0
MOST_REDIRECTS = 8
SELF_SIGNED = "#self-signed"  # at the end of an address, it turns the check of the certificate off


class Client(requests.Session):
    """A session with one camera."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url, parts = url, urlsplit(url)
        self._login = unquote(parts.username or ""), unquote(parts.password or "")
        self.auth = HTTPDigestAuth(*self._login) if any(self._login) else None
        self.trust_env = False  # a proxy for the internet cannot reach a camera in the house
        self.max_redirects = MOST_REDIRECTS
        self.headers.update({"Accept-Encoding": "identity", "Connection": "close"})
        self.verify = ssl.get_default_verify_paths().cafile or True
        if url.endswith(SELF_SIGNED):
            self.verify = False
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        self.adapters.clear()
        self.mount("", _SameHost(url))

    def should_strip_auth(self, old_url: str, new_url: str) -> bool:
        """Keep the login across a redirect to another port, since redirects never leave the camera."""
        return False

    def fetch(self) -> requests.Response:
        """Return a successful response, with its body still unread. Raises `InputError`."""
        response = self._get()
        is_refused = response.status_code != HTTPStatus.OK or content_type(response) == "text/html"
        wants_digest = "digest" in response.headers.get("WWW-Authenticate", "").lower()
        if is_refused and not wants_digest and isinstance(self.auth, HTTPDigestAuth):
            response.close()
            self.auth = HTTPBasicAuth(*(word.encode() for word in self._login))  # second, as it bares the password
            response = self._get()
        if (status := response.status_code) == HTTPStatus.OK:
            return response
        fix = "Check it."
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            fix = "Put its login in the address, as http://name:password@..."
            fix = "Check the name and password of its login." if self.auth else fix
        raise InputError(f"{shown(self._url)}: the camera refused this address, with status {status}. {fix}")

    def _get(self) -> requests.Response:
        try:
            return self.get(self._url, stream=True, timeout=TIMEOUT_S)
        except requests.exceptions.SSLError as error:
            cause = "no secure connection could be made. Try http:// in place of https://."
            if _is_about_the_certificate(error):
                cause = (
                    "the camera's certificate is self-signed, out of date or made for another name. "
                    f"If this is your own camera, add {SELF_SIGNED} to the end of the address."
                )
        except requests.TooManyRedirects:
            cause = "the camera redirects in a circle. Give the address of its video, which often ends in /video."
        except requests.ReadTimeout:
            cause = f"the camera took over {TIMEOUT_S:.0f} seconds to answer. Restart its app, or lower its resolution."
        except requests.ConnectionError:
            raise no_answer(self._url) from None
        except (requests.RequestException, ValueError, KeyError):  # the last from a Digest challenge that lacks a part
            cause = "the camera's answer makes no sense. Check the address, and the login if it has one."
        raise InputError(f"{shown(self._url)}: {cause}")


class _SameHost(HTTPAdapter):
    """Checks every request, so that no redirect can take the login to another host, or out of https."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url = url
        self._host: str | None = None

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> requests.Response:
        target = urlsplit(request.url or "")
        self._host = self._host or target.hostname
        if target.hostname != self._host or target.scheme not in (urlsplit(self._url).scheme, "https"):
            raise InputError(
                f"{shown(self._url)} redirects to {shown(target.geturl())}, which is another host or protocol. "
                "If that is your camera, give that address instead."
            )
        response = super().send(request, *args, **kwargs)
        if response.status_code != HTTPStatus.OK:
            response.close()  # or requests would read its body, however long
        return response


def content_type(response: requests.Response) -> str:
    return response.headers.get("Content-Type", "").partition(";")[0].strip().lower()


def _is_about_the_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
