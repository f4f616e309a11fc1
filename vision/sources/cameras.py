"""Cameras plugged into this computer."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from storage.errors import InputError, suggest
from storage.names import fold
from vision.sources.capture import Capture, hush_opencv

BACKENDS = {"win32": (cv2.CAP_MSMF, cv2.CAP_DSHOW), "darwin": (cv2.CAP_AVFOUNDATION,), "linux": (cv2.CAP_V4L2,)}
SIZES_PX = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720))
ENOUGH_FRAMES_PER_S = 4.0  # pixels read tags; frames only shorten the wait
TRIAL_FRAMES = 4
FOCUS_SETTLES_S = 4.0


@dataclass(frozen=True)
class Device:
    number: int
    name: str
    doors: tuple[tuple[int, int], ...]  # (index, backend), best first: an index means nothing without its backend
    path: str = ""


def devices() -> list[Device]:
    hush_opencv()
    first, *others = (_listed(backend) for backend in BACKENDS.get(sys.platform, (cv2.CAP_ANY,)))
    found = list(first)
    for device in (device for listing in others for device in listing):
        twins = [index for index, known in enumerate(found) if known.name == device.name and len(known.doors) == 1]
        if twins and twins[0] < len(first):
            known = found[twins[0]]
            found[twins[0]] = Device(known.number, known.name, known.doors + device.doors, known.path)
        else:  # virtual cameras often show in one backend only
            found.append(Device(max((d.number for d in found), default=-1) + 1, device.name, device.doors))
    return found


def _listed(backend: int) -> list[Device]:
    try:
        return [Device(c.index, c.name, ((c.index, c.backend),), c.path or "") for c in enumerate_cameras(backend)]
    except (OSError, RuntimeError):
        return []


def find(typed: str) -> Device:
    """The camera with this number, device path or name. A part of the name will do, if it fits one camera."""
    known, typed = devices(), typed.strip()
    if typed.isdecimal():
        matches = [device for device in known if str(device.number) == (typed.lstrip("0") or "0")]
    elif typed.startswith("/dev/"):
        matches = [device for device in known if device.path == str(Path(typed).resolve())]
    else:
        matches = [device for device in known if fold(device.name) == fold(typed)]
        matches = matches or [device for device in known if fold(typed) and fold(typed) in fold(device.name)]
    if len({device.name for device in matches}) == 1:
        return matches[0]
    if matches:
        raise InputError(f'"{typed}" fits several cameras: {_menu(matches)}. Give more of the name, or the number.')
    if not known:
        raise InputError(
            f'There is no camera or file "{typed[:80]}", and no camera is plugged in. '
            "Plug one in, or give a stream's URL, a video or a photo."
        )
    hint = f"Use one of: {_menu(known)}." if typed.isdecimal() else suggest(typed[:80], (d.name for d in known))
    raise InputError(f'There is no camera or file "{typed[:80]}". {hint}')


def _menu(choices: list[Device]) -> str:
    return ", ".join(f"{device.number} ({device.name})" for device in choices)


def ask_permission(typed: str) -> None:
    """macOS shows its question only when a camera is opened on the main thread."""
    if sys.platform == "darwin":
        with suppress(InputError):
            cv2.VideoCapture(*find(typed).doors[0]).release()


class Webcam(Capture):
    live = True

    def __init__(self, typed: str) -> None:
        device = find(typed)  # afresh each time: a camera that is plugged in again may get another number
        for door in device.doors:
            self._capture = cv2.VideoCapture(*door)
            if self._capture.isOpened() and self._negotiate():
                self._lock_focus_at: float | None = time.monotonic() + FOCUS_SETTLES_S
                return
            self._capture.release()
        raise InputError(
            f'The camera "{device.name}" will not open. Close other programs that use it, '
            "and allow this terminal to use the camera in the system's privacy settings."
        )

    def grab(self) -> bool:
        if self._lock_focus_at and time.monotonic() > self._lock_focus_at:
            self._lock_focus_at = None
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)  # or it would chase every hand
        return self._capture.grab()

    def _negotiate(self) -> bool:
        """Take the largest size that real frames prove, at a usable rate. Drivers ignore requests without a word."""
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        granted: dict[tuple[int, int], tuple[bool, int]] = {}
        for size_px in SIZES_PX:
            if trial := self._try(size_px):
                pixels, frames_per_s = trial
                granted[size_px] = (frames_per_s >= ENOUGH_FRAMES_PER_S, pixels)
                if granted[size_px][0] and pixels >= min(size_px[0] * size_px[1], 1920 * 1080):
                    break
        if not granted:
            return False
        best_px = max(reversed(granted), key=lambda asked_px: granted[asked_px])
        return best_px == size_px or self._try(best_px) is not None

    def _try(self, size_px: tuple[int, int]) -> tuple[int, float] | None:
        """The pixels in a frame, and the frames in a second."""
        mjpg = cv2.VideoWriter.fourcc(*"MJPG")
        self._capture.set(cv2.CAP_PROP_FOURCC, mjpg)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size_px[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size_px[1])
        if self._capture.get(cv2.CAP_PROP_FOURCC) != mjpg:  # DirectShow forgets the format when the size is set
            self._capture.set(cv2.CAP_PROP_FOURCC, mjpg)
        if not self._capture.grab() or (picture := self.retrieve()) is None:
            return None
        began_at = time.monotonic()
        grabbed = sum(self._capture.grab() for _ in range(TRIAL_FRAMES))
        return picture.shape[0] * picture.shape[1], grabbed / max(time.monotonic() - began_at, 1e-3)
