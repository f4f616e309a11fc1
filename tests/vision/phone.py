"""A stand-in for a phone's camera app, on loopback."""

import base64
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


def jpeg(picture):
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def until(condition, timeout_s=40):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result


class Phone(ThreadingHTTPServer):
    """Sends `frames` round and round. `mood` is "well", "frozen", "silent" or "gone"."""

    def __init__(self, frames, *, lengths=True, login=None, frame_s=0.04):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.frames, self.lengths, self.login, self.frame_s = frames, lengths, login, frame_s
        self.mood, self.calls, self.sent = "well", 0, 0
        self.url = f"http://127.0.0.1:{self.server_port}/video"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def next_frame(self):
        self.sent += self.mood != "frozen"
        return self.frames[self.sent % len(self.frames)]

    def __exit__(self, *_):
        self.mood = "gone"
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server
        phone.calls += 1
        if phone.mood == "gone":
            return
        if phone.login and self.headers["Authorization"] != f"Basic {base64.b64encode(phone.login.encode()).decode()}":
            self.send_error(401)
        elif self.path == "/video":
            with suppress(OSError):
                self._stream(phone)
        elif kind := {"/shot.jpg": "image/jpeg", "/clip.avi": "video/x-msvideo"}.get(self.path):
            self._begin(kind)
            self.wfile.write(phone.next_frame())
        else:
            self._begin("text/html")

    def _stream(self, phone):
        self._begin("multipart/x-mixed-replace; boundary=frame")
        while phone.mood != "gone":
            if phone.mood != "silent":
                frame = phone.next_frame()
                length = f"Content-Length: {len(frame)}\r\n" if phone.lengths else ""
                self.wfile.write(f"--frame\r\nContent-Type: image/jpeg\r\n{length}\r\n".encode() + frame + b"\r\n")
            time.sleep(phone.frame_s)

    def _begin(self, kind):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def log_message(self, *_):
        pass
