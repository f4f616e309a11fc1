"""Cameras plugged into this computer."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from calibration.camera import Array
from storage.errors import InputError, suggest
from storage.names import fold
from vision.sources.capture import Capture, silence_opencv
from vision.sources.locks import Locks, unlock

BACKENDS = {"win32": (cv2.CAP_MSMF, cv2.CAP_DSHOW), "darwin": (cv2.CAP_AVFOUNDATION,), "linux": (cv2.CAP_V4L2,)}
SIZES_PX = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720))
ENOUGH_FRAMES_PER_S = 4.0  # pixels read tags; frames only shorten the wait
TRIAL_FRAMES = 4
GOOD_PIXELS = 1280 * 720
LEAST_SIDE_PX = 16  # a frame that a driver has left undecoded comes as one long row


@dataclass(frozen=True)
class Device:
    number: int
    name: str
    doors: tuple[tuple[int, int], ...]  # (index, backend), best first: an index means nothing without its backend
    path: str = ""


def devices() -> list[Device]:
    silence_opencv()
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


def access_advice() -> str:
    """Say what to do about the cameras that Linux lists but will not open, if there are any."""
    paths = [device.path for device in _enumerated(cv2.CAP_V4L2) if not _opens(device)] if _uses_v4l2() else []
    if not paths:
        return ""
    return f"{', '.join(paths)} cannot be opened. Join the video group and log in again, or plug the camera in again."


def _uses_v4l2() -> bool:
    return cv2.CAP_V4L2 in BACKENDS.get(sys.platform, ())


def _listed(backend: int) -> list[Device]:
    return [device for device in _enumerated(backend) if backend != cv2.CAP_V4L2 or _opens(device)]


def _enumerated(backend: int) -> list[Device]:
    try:
        found = sorted(enumerate_cameras(backend), key=lambda camera: camera.index)
    except (OSError, RuntimeError):
        return []
    return [Device(c.index, c.name, ((c.index, c.backend),), c.path or "") for c in found]


def _opens(device: Device) -> bool:
    """Return whether a device can be opened.

    Opening a V4L2 device does not start it, and works while another program has it.
    """
    try:
        os.close(os.open(device.path, os.O_RDWR))
    except OSError:
        return False
    return True


def find(typed: str) -> Device:
    """Return the camera with this number, device path or name. A part of the name will do, if it fits one camera."""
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
    if advice := access_advice():
        raise InputError(f'There is no camera or file "{typed[:80]}" that can be used. {advice}')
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
    """Trigger macOS's permission prompt, which shows only when a camera is opened on the main thread."""
    if sys.platform == "darwin":
        with suppress(InputError):
            cv2.VideoCapture(*find(typed).doors[0]).release()


class Mode(NamedTuple):
    """A capture mode that real frames have confirmed. Of two, the greater is the better."""

    shows_something: bool
    is_quick: bool
    pixels: int


class Webcam(Capture):
    live = True

    def __init__(self, typed: str) -> None:
        device = find(typed)  # afresh each time: a camera that is plugged in again may get another number
        self._capture = cv2.VideoCapture()
        for index, self._backend in device.doors:
            if self._open_best(index):
                self._locks = Locks(self._capture, self._backend, time.monotonic())
                return
        self._capture.release()
        raise InputError(
            f'The camera "{device.name}" will not open. Close other programs that use it, '
            "and allow this terminal to use the camera in the system's privacy settings."
        )

    def retrieve(self) -> Array | None:
        if (picture := super().retrieve()) is not None:
            self._locks.see(picture, time.monotonic())
        return picture

    def close(self) -> None:
        unlock(self._capture, self._backend)
        super().close()

    def _open_best(self, index: int) -> bool:
        """Open the camera in its best mode, with or without MJPG.

        MJPG is mostly quicker, but asking for it spoils some drivers' pictures. Only opening anew undoes that.
        """
        with_mjpg = self._open(index, mjpg=True)
        if with_mjpg and with_mjpg.shows_something and with_mjpg.is_quick and with_mjpg.pixels >= GOOD_PIXELS:
            return True
        if not self._capture.isOpened():
            return False
        without = self._open(index, mjpg=False)
        if with_mjpg and (without is None or with_mjpg >= without):
            return self._open(index, mjpg=True) is not None
        return without is not None

    def _open(self, index: int, *, mjpg: bool) -> Mode | None:
        """Take the largest size that real frames confirm, at a usable rate. Drivers ignore requests silently."""
        if not self._capture.open(index, self._backend):
            return None
        unlock(self._capture, self._backend)
        granted: dict[tuple[int, int], Mode] = {}
        for size_px in SIZES_PX:
            if mode := self._try(size_px, mjpg=mjpg):
                granted[size_px] = mode
                if mode.is_quick and mode.pixels >= min(size_px[0] * size_px[1], 1920 * 1080):
                    break
        if not granted:
            return None
        # A size is not blamed for a blank picture: a camera that is waking up sends those at any size.
        best_px = max(reversed(granted), key=lambda asked_px: (granted[asked_px].is_quick, granted[asked_px].pixels))
        return granted[best_px] if best_px == size_px else self._try(best_px, mjpg=mjpg)

    def _try(self, size_px: tuple[int, int], *, mjpg: bool) -> Mode | None:
        fourcc = cv2.VideoWriter.fourcc(*"MJPG")
        if mjpg:
            self._capture.set(cv2.CAP_PROP_FOURCC, fourcc)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size_px[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size_px[1])
        if mjpg and self._capture.get(cv2.CAP_PROP_FOURCC) != fourcc:  # DirectShow forgets it when the size is set
            self._capture.set(cv2.CAP_PROP_FOURCC, fourcc)
        if not self._capture.grab():
            return None
        began_at = time.monotonic()
        grabbed = sum(self._capture.grab() for _ in range(TRIAL_FRAMES))
        frames_per_s = grabbed / max(time.monotonic() - began_at, 1e-3)
        picture = super().retrieve()
        if picture is None or picture.ndim != 3 or min(picture.shape[:2]) < LEAST_SIDE_PX:
            return None
        shows_something = bool((picture[::8, ::8] != picture[0, 0]).any())
        return Mode(shows_something, frames_per_s >= ENOUGH_FRAMES_PER_S, picture.shape[0] * picture.shape[1])
