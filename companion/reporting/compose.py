"""Packs a report's zip, and says in words what is in it. docs/reporting.md describes the files."""

import io
import time
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec import Struct

from bus.messages import CameraHealth, Footage, Piece, Snapshot
from companion.reporting.privacy import camera_label, scrubbed
from companion.reporting.versions import versions
from companion.running.camera_client import NONE, PHOTOS
from storage.reading import FORMAT
from vision.report.archive import KIND, LENS, MANIFEST, TABLE

PREVIEW = "preview.jpg"
UNANSWERED = "The camera's reader did not answer in time, so some or all of its pictures are missing."


@dataclass(frozen=True)
class Evidence:
    data: Path
    camera: str  # as it was typed, password and all
    health: CameraHealth
    table_toml: str = ""
    pieces: Sequence[Piece] = ()
    preview: bytes | None = None
    snapshots: Sequence[Snapshot] = ()
    footage: Footage | None = None
    game: str | None = None
    notices: Sequence[str] = ()


class Picture(Struct, frozen=True):
    file: str
    caption: str


class ReportSummary(Struct, frozen=True):
    """What a player is shown before they save it."""

    name: str
    size_bytes: int
    contents: tuple[str, ...]
    pictures: tuple[Picture, ...]
    texts: dict[str, str]  # every file that is not a picture, in full


def compose(evidence: Evidence) -> tuple[bytes, ReportSummary]:
    snapshots = {
        f"pictures/{number:03}{snapshot.suffix}": snapshot for number, snapshot in enumerate(evidence.snapshots, 1)
    }
    texts = {
        MANIFEST: _manifest(evidence, snapshots),
        TABLE: evidence.table_toml,
        LENS: evidence.footage.lens_toml if evidence.footage else "",
    }
    texts = {file: text for file, text in texts.items() if text}
    pictures = [Picture(file, _caption(snapshot, evidence.snapshots[-1])) for file, snapshot in snapshots.items()]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:  # pictures are compressed already
        for file, text in texts.items():
            archive.writestr(file, text, zipfile.ZIP_DEFLATED)
        for file, snapshot in snapshots.items():
            archive.writestr(file, snapshot.data)
        if evidence.preview:
            archive.writestr(PREVIEW, evidence.preview)
            pictures.append(Picture(PREVIEW, "What was read"))
    data, name = packed.getvalue(), time.strftime("tablesight-report-%Y%m%d-%H%M%S.zip")
    return data, ReportSummary(name, len(data), _contents(evidence, texts), tuple(pictures), texts)


def _manifest(evidence: Evidence, snapshots: dict[str, Snapshot]) -> str:
    def private(tree: object) -> object:
        if isinstance(tree, dict):
            return {key: private(value) for key, value in tree.items()}
        if isinstance(tree, list | tuple):
            return [private(value) for value in tree]
        return scrubbed(tree, evidence.camera, [evidence.data]) if isinstance(tree, str) else tree

    footage = evidence.footage
    pictures = [
        {"file": file, "t": round(snapshot.t_s - evidence.snapshots[0].t_s, 3), "pieces": snapshot.pieces}
        | ({"verdict": private(snapshot.verdict)} if snapshot.verdict else {})
        for file, snapshot in snapshots.items()
    ]
    fields = {
        "format": FORMAT,
        "kind": KIND,
        "versions": versions(),
        "game": evidence.game,
        "camera": camera_label(evidence.camera),
        "mode": "photos" if evidence.camera == PHOTOS else "frames",
        "health": private(msgspec.to_builtins(evidence.health)),
        "notices": private(_notices(evidence)),
        "pieces": evidence.pieces,
        "in_play": footage.in_play if footage else None,
        "newest_age_s": round(footage.age_s, 1) if footage and footage.age_s is not None else None,
    }
    # A line for each field and each picture: fully indented, the pieces alone would run to thousands of lines.
    lines = [f'  "{key}": {_one_line(value)},\n' for key, value in fields.items()]
    listed = ",".join(f"\n    {_one_line(picture)}" for picture in pictures)
    return f'{{\n{"".join(lines)}  "pictures": [{listed}\n  ]\n}}\n'


def _one_line(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def _notices(evidence: Evidence) -> list[str]:
    return [*evidence.notices, *([UNANSWERED] if _is_unanswered(evidence) else [])]


def _is_unanswered(evidence: Evidence) -> bool:
    return evidence.camera != NONE and evidence.footage is None


def _caption(snapshot: Snapshot, newest: Snapshot) -> str:
    return "Newest" if snapshot is newest else f"{newest.t_s - snapshot.t_s:.1f} s earlier"


def _contents(evidence: Evidence, texts: dict[str, str]) -> tuple[str, ...]:
    lines = [_about_pictures(evidence)]
    if _is_unanswered(evidence):
        lines.append(UNANSWERED)
    if evidence.preview:
        lines.append("A small picture that marks what was read.")
    if TABLE in texts:
        lines.append("The table file, and the camera's lens." if LENS in texts else "The table file.")
    if evidence.camera != NONE:
        lines.append(f"What was read ({_counted(len(evidence.pieces), 'tag')}), and the camera's health.")
    return (*lines, "The versions of tablesight, its libraries and the computer's system.")


def _about_pictures(evidence: Evidence) -> str:
    snapshots = evidence.snapshots
    if not snapshots:
        return "No pictures: there is no camera." if evidence.camera == NONE else "No pictures: none has come."
    if evidence.camera == PHOTOS:
        return f"{_counted(len(snapshots), 'photo')}, with no record of the place or the device."
    span = f", over {max(snapshots[-1].t_s - snapshots[0].t_s, 1):.0f} s" if len(snapshots) > 1 else ""
    return f"{_counted(len(snapshots), 'picture')} from the camera{span}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
