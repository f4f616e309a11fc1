"""A stand-in for a phone's camera app, on loopback."""

import base64
import hashlib
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import parse_http_list, parse_keqv_list

import cv2
import trustme


def jpeg(picture):
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def until(condition, timeout_s=40):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result


class Phone(ThreadingHTTPServer):
    """Sends `frames` round and round. `mood` is "well", "frozen", "silent" or "gone".

    /video is a stream, and /shot.jpg a snapshot that takes `shot_s`. `redirects` leads from a path to an address.
    """

    def __init__(self, frames, *, lengths=True, login=None, digest=False, tls=False, frame_s=0.04, shot_s=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.frames, self.lengths, self.frame_s, self.shot_s = frames, lengths, frame_s, shot_s
        self.login, self.digest, self.redirects, self.logins_heard = login, digest, {}, []
        self.mood, self.calls, self.sent = "well", 0, 0
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/video"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def next_frame(self):
        self.sent += self.mood != "frozen"
        return self.frames[self.sent % len(self.frames)]

    def __exit__(self, *_):
        self.mood = "gone"
        self.shutdown()
        self.server_close()


def _md5(text):
    return hashlib.md5(text.encode()).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server
        phone.calls += 1
        if phone.mood == "gone":
            return
        with suppress(OSError):
            self._answer(phone)

    def _answer(self, phone):
        kinds = {"/shot.jpg": "image/jpeg", "/shot.png": "image/png", "/clip.avi": "video/x-msvideo"}
        if phone.login and not self._is_logged_in(phone):
            challenge = 'Digest realm="phone", nonce="n0nce", qop="auth"' if phone.digest else 'Basic realm="phone"'
            self._send_headers(401, {"WWW-Authenticate": challenge, "Content-Length": "0"})
        elif self.path in phone.redirects:
            self._send_headers(302, {"Location": phone.redirects[self.path]})
        elif self.path == "/video":
            self._stream(phone)
        elif kind := kinds.get(self.path):
            time.sleep(phone.shot_s)
            self._begin(kind)
            self.wfile.write(phone.next_frame())
        else:
            self._begin("text/html")

    def _is_logged_in(self, phone):
        scheme, _, given = self.headers.get("Authorization", "").partition(" ")
        phone.logins_heard.append(scheme)
        if not phone.digest or scheme != "Digest":
            return not phone.digest and given == base64.b64encode(phone.login.encode()).decode()
        said = parse_keqv_list(parse_http_list(given))
        secret, request = _md5(phone.login.replace(":", ":phone:", 1)), _md5(f"GET:{self.path}")
        return said["response"] == _md5(f"{secret}:n0nce:{said['nc']}:{said['cnonce']}:auth:{request}")

    def _stream(self, phone):
        self._begin("multipart/x-mixed-replace; boundary=frame")
        while phone.mood != "gone":
            if phone.mood != "silent":
                frame = phone.next_frame()
                length = f"Content-Length: {len(frame)}\r\n" if phone.lengths else ""
                self.wfile.write(f"--frame\r\nContent-Type: image/jpeg\r\n{length}\r\n".encode() + frame + b"\r\n")
            time.sleep(phone.frame_s)

    def _begin(self, kind):
        self._send_headers(200, {"Content-Type": kind})

    def _send_headers(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
