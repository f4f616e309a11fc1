"""Collect the evidence for a report: from the running program, or by opening the camera."""

import math
import time
from contextlib import closing
from pathlib import Path

from bus.messages import CameraHealth, Footage, FootagePicture, Message, Preview, Sightings
from calibration.table import TableFile
from companion.reporting.compose import Evidence
from companion.running.camera_client import NONE, OPENING
from companion.running.runtime import Runtime
from storage.writing import as_toml
from vision.report.footage import footage
from vision.tracking.camera_mode import CameraMode

STEP_S = 0.06
MOST_EXTRA_S = 60.0  # for a camera that is slow to open, or a computer that is slow to read


def from_runtime(runtime: Runtime) -> Evidence:
    camera_client, status, view = runtime.camera_client, runtime.status, runtime.view
    watch, tags, preview, table = camera_client.watch, camera_client.tags, camera_client.picture, runtime.plan.table
    planned_toml = as_toml(table) if table else ""
    snapshots, rest = runtime.footage_client.ask() if watch else ([], None)
    return Evidence(
        data=runtime.plan.data,
        camera=watch.camera if watch else NONE,
        health=status.camera,
        table_toml=watch.table_toml if watch else planned_toml,
        pieces=tuple(tags.values()) if tags else (),
        preview=preview,
        snapshots=snapshots,
        footage=rest,
        game=view.game if view else None,
        notices=status.notices,
    )


def from_camera(camera: str, table: TableFile, data: Path, seconds: float) -> Evidence:
    """Watch for `seconds` after the camera has opened or failed to, and until the table has been read once."""
    health, sightings, preview = OPENING, None, None

    def hear(message: Message) -> None:
        nonlocal health, sightings, preview
        match message:
            case CameraHealth():
                health = message
            case Sightings():
                sightings = message
            case Preview():
                preview = message.jpeg

    with closing(CameraMode(camera, table, hear, data)) as watcher:
        enough_at, give_up_at = math.inf, time.monotonic() + seconds + MOST_EXTRA_S
        while (now := time.monotonic()) < give_up_at:
            if health.state != "opening":
                enough_at = min(enough_at, now + seconds)
            if now >= enough_at and (sightings or health.state != "watching"):
                break
            watcher.step(STEP_S)
    messages = list(footage("", watcher.recorder, None))
    snapshots = [message.snapshot for message in messages if isinstance(message, FootagePicture)]
    rest = next(message for message in messages if isinstance(message, Footage))
    return Evidence(
        data, camera, health, as_toml(table), sightings.pieces if sightings else (), preview, snapshots, rest
    )
