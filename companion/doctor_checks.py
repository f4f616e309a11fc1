"""The checks of `tablesight doctor`: what a game night needs of this computer."""

import ipaddress
import math
import shutil
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from companion.guide.cameras import label, plugged_in
from companion.running import data_folder
from companion.running.camera_client import NONE, PHOTOS
from companion.web import network
from companion.web.server import DEFAULT_PORT, listen
from storage.errors import InputError
from storage.writing import write_bytes
from vision.sources import check_source, opener
from vision.sources.addresses import is_url, shown
from vision.sources.cameras import access_advice
from vision.sources.feed import OPENING_S, Feed, Frame
from vision.sources.pace import slow_advice

WATCH_S = 1.0
LEAST_PIXELS = 1280 * 720
DARKEST = 30  # grey levels, in the picture's brightest part
ROOMY_BYTES = 200_000_000
FIREWALL = {
    "win32": "set this Wi-Fi to Private in Windows' settings, and allow Python through the firewall",
    "darwin": "allow Python under System Settings, Network, Firewall",
}.get(sys.platform, "open the port in this computer's firewall")


class DoctorCheck(NamedTuple):
    name: str
    state: Literal["ok", "warning", "failed"]
    found: str
    advice: str = ""


def check_cameras(source: str | None) -> list[DoctorCheck]:
    """Check the camera that is named, or else each that is plugged in."""
    if source is not None and source.strip().casefold() in (NONE, PHOTOS):
        return [DoctorCheck("camera", "ok", "None is needed.")]
    sources = [offer.source for offer in plugged_in()] if source is None else [source]
    if not sources and (advice := access_advice()):
        return [DoctorCheck("camera", "failed", "No camera can be opened.", advice)]
    advice = "Plug one in, or name a phone's stream with --camera URL. The games also play without one."
    return [_check_camera(one) for one in sources] or [
        DoctorCheck("camera", "warning", "No camera is plugged in.", advice)
    ]


def check_network(host: str) -> DoctorCheck:
    address, *others = network.reachable_at(host)
    if network.is_loopback(address):
        advice = "Leave out --host." if network.is_loopback(host) else "Join the tablet's Wi-Fi."
        return DoctorCheck("network", "warning", "Only this computer could open the page.", advice)
    found = f"A tablet would find this computer at {address}" + "".join(f", or {other}" for other in others) + "."
    with suppress(ValueError):
        if ipaddress.ip_address(address).is_link_local:
            return DoctorCheck("network", "warning", found, "No router gave it that address. Join the Wi-Fi again.")
    return DoctorCheck("network", "ok", found, f"If it cannot, put both on one Wi-Fi, not a guest one, and {FIREWALL}.")


def check_port(host: str, port: int | None) -> DoctorCheck:
    try:
        with listen(host, port) as listener:
            got = listener.getsockname()[1]
    except InputError as error:
        return DoctorCheck("port", "failed", "The page could not be served.", str(error))
    if port is None and got != DEFAULT_PORT:
        advice = "If that is not tablesight itself, scan the new QR code: a bookmark will not work."
        return DoctorCheck(
            "port", "warning", f"Another program has port {DEFAULT_PORT}, so {got} would be used.", advice
        )
    return DoctorCheck("port", "ok", f"Port {got} is free.")


def check_data(folder: Path) -> DoctorCheck:
    trial = folder / "doctor-trial"
    try:
        with data_folder.claim(folder):
            write_bytes(trial, b"This file may be deleted.")
            trial.unlink()
    except InputError as error:
        return DoctorCheck("data", "failed", "A game could not be saved.", str(error))
    free_bytes = shutil.disk_usage(folder).free
    found = f"{folder} can be written, with {free_bytes / 1e6:,.0f} MB free."
    if free_bytes < ROOMY_BYTES:
        return DoctorCheck("data", "warning", found, "Free some space. A game waits while it cannot be saved.")
    return DoctorCheck("data", "ok", found)


def _check_camera(source: str) -> DoctorCheck:
    name = shown(source.strip()) if is_url(source) else label(source)
    try:
        check_source(source)
        with closing(Feed(opener(source))) as feed:
            frame, frames_per_s = _watch(feed), feed.frames_per_s
    except InputError as error:
        advice = str(error).removesuffix(" Still trying.").removesuffix(" It is being reopened.")
        return DoctorCheck("camera", "failed", f"{name} gives no picture.", advice)
    height_px, width_px = frame.picture.shape[:2]
    doubts = {
        "The picture is black. Take off its cover, or light the table.": frame.picture[::8, ::8].max() < DARKEST,
        "That is few pixels for tags. Use a 1080p camera, or a small table.": width_px * height_px < LEAST_PIXELS,
    }
    advice = " ".join([*(text for text, holds in doubts.items() if holds), *slow_advice(source, frames_per_s)])
    found = f"{name} gives {width_px} by {height_px}{_rate(frames_per_s)}."
    return DoctorCheck("camera", "warning" if advice else "ok", found, advice)


def _rate(frames_per_s: float | None) -> str:
    if not frames_per_s:
        return ""
    return f", {frames_per_s:.0f} frames a second" if frames_per_s >= 1.5 else f", a frame in {1 / frames_per_s:.1f} s"


def _watch(feed: Feed) -> Frame:
    """Watch as `play` would, until the exposure has settled and the picture is seen to be live. Raises `InputError`."""
    deadline, settled_at, frame = time.monotonic() + OPENING_S, math.inf, None
    while time.monotonic() < deadline:
        frame = feed.newest(frame, 0.1)
        if trouble := feed.trouble():
            raise InputError(trouble)
        if frame is None:
            continue
        settled_at = min(settled_at, time.monotonic() + WATCH_S)
        is_live = frame.number > frame.repeats and feed.frames_per_s is not None
        if frame.held or (is_live and time.monotonic() > settled_at):
            return frame
    raise InputError("It did not open in time. Unplug it, and plug it in again.")
