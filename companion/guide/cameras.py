"""The cameras on offer. The page picks one by its key, and can never name a URL or a file itself."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from companion.running.camera_client import NONE, PHOTOS
from vision.sources import cameras, streams
from vision.sources.naming import lasting_name


@dataclass(frozen=True)
class CameraOffer:
    key: str
    source: str
    label: str
    detail: str


def lasting_source(typed: str) -> str:
    """Return a SOURCE from the command line, in a form that means the same on another day and from another folder."""
    if typed.strip().casefold() in (NONE, PHOTOS):
        return typed.strip().casefold()
    if streams.is_url(typed):
        return typed.strip()
    if not typed.strip().isdecimal() and (path := Path(typed).expanduser()).is_file():
        return str(path.resolve())
    name = lasting_name(typed)
    return name if any(offer.source == name for offer in plugged_in()) else typed


def plugged_in() -> list[CameraOffer]:
    devices = cameras.devices()
    counts = Counter(device.name for device in devices)
    return [
        CameraOffer(f"camera {d.number}", d.name if counts[d.name] == 1 else str(d.number), d.name, "Plugged in")
        for d in devices
    ]


def offers(devices: list[CameraOffer], given: str, chosen: str) -> list[CameraOffer]:
    own = [
        CameraOffer(PHOTOS, PHOTOS, "Photos from this tablet", "One from above, each turn"),
        CameraOffer(NONE, NONE, "No camera", "Drag the figures on the map"),
    ]
    listed = {offer.source for offer in (*devices, *own)} | {""}
    remembered = {given: ("given", "Named on the command line")}
    remembered.setdefault(chosen, ("last", "Used last time"))
    others = [
        CameraOffer(key, source, label(source), why)
        for source, (key, why) in remembered.items()
        if source not in listed
    ]
    return [*others, *devices, *own]


def label(source: str) -> str:
    """Return a source's name for display, with no password and no folder."""
    if streams.is_url(source):
        return lasting_name(source) if lasting_name(source) != source else "A stream"
    return {NONE: "No camera", PHOTOS: "Photos from the tablet"}.get(source, Path(source).name or source)
