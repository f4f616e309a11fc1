"""`tablesight scan`: read the tags in photos."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import click

from calibration.camera import Array, Lens
from calibration.lens_file import read_lens
from calibration.table import TableFile, dictionary, read_table
from companion.options import FILE
from companion.output import json_option, print_json, warn
from companion.progress import each
from storage.errors import InputError
from vision import aruco
from vision.annotate import annotate, annotate_tags
from vision.photo import check_writable, read_photo, write_photo
from vision.reader import Read, Refusal
from vision.report.archive import Report, is_report, open_report
from vision.report.replay import conditions_of
from vision.scan import scan, tag_px

REASONS = {"unreadable": "unreadable", "unlisted-id": "not in the table file", "wrong-size": "of the wrong size"}


class Loader(Protocol):
    def __call__(self, *, grey: bool = False) -> Array: ...


@dataclass(frozen=True)
class ScanInput:
    """A photo file, or one of a report's pictures, and what to read it with."""

    name: str
    load: Loader
    table: TableFile | None
    lens: Lens | None


@click.command()
@click.argument("paths", metavar="PHOTO...", nargs=-1, required=True, type=FILE)
@click.option("--table", "table_path", metavar="FILE", type=FILE, help="The table file: says where each piece stands.")
@click.option("--dictionary", "dictionary_name", metavar="NAME", help="With no table: lists tags, as DICT_4X4_250.")
@click.option("--out", metavar="FILE", type=FILE, help="Draw what was read on the photo. Several are numbered.")
@click.option("--lens", "lens_path", type=FILE, metavar="FILE", help="A lens file from: tablesight calibrate --out")
@json_option
def command(
    paths: tuple[Path, ...],
    table_path: Path | None,
    dictionary_name: str | None,
    out: Path | None,
    lens_path: Path | None,
    as_json: bool,
) -> None:
    """Read the tags in photos of a table, or in the pictures of a report's zip, which needs no --table."""
    has_own_tables = dictionary_name is None and all(map(is_report, paths))
    if (table_path is None) == (dictionary_name is None) and not has_own_tables:
        raise click.UsageError("Give either --table FILE, to place the pieces, or --dictionary NAME, to list tags.")
    table = read_table(table_path) if table_path else None
    lens = read_lens(lens_path) if lens_path else None
    if dictionary_name is not None:
        dictionary(dictionary_name, "--dictionary")
    errors: list[InputError] = []
    with ExitStack() as reports:
        photos: list[ScanInput] = []
        for path in paths:
            with _noting(errors):
                if is_report(path):
                    photos += _pictures_of(reports.enter_context(open_report(path)), table, lens, not dictionary_name)
                else:
                    photos.append(ScanInput(str(path), partial(read_photo, path), table, lens))
        for photo, drawing in each(list(zip(photos, _drawings(photos, out), strict=True)), "Reading photos"):
            with _noting(errors):
                if photo.table:
                    _scan_table(photo, photo.table, drawing, as_json)
                elif dictionary_name:
                    _scan_tags(photo, dictionary_name, drawing, as_json)
    if errors:
        raise SystemExit(1)


@contextmanager
def _noting(errors: list[InputError]) -> Iterator[None]:
    """Collect an input error, so that one bad file does not keep the rest from being read."""
    try:
        yield
    except InputError as error:
        warn(f"Error: {error}")
        errors.append(error)


def _pictures_of(report: Report, table: TableFile | None, lens: Lens | None, needs_table: bool) -> list[ScanInput]:
    for note in report.notes:
        warn(note)
    if needs_table:
        conditions = conditions_of(report, table, lens)
        table, lens = conditions.table_with_platforms, conditions.lens
    return [ScanInput(report.name_of(one.file), partial(report.picture, one), table, lens) for one in report.pictures]


def _drawings(photos: Sequence[ScanInput], out: Path | None) -> Sequence[Path | None]:
    if out is None:
        return [None] * len(photos)
    check_writable(out)
    paths = [out] if len(photos) == 1 else [out.with_stem(f"{out.stem}-{n + 1}") for n in range(len(photos))]
    originals = {Path(photo.name).resolve() for photo in photos}
    for path in paths:
        if path.resolve() in originals:
            raise InputError(f"{path}: --out would draw over this photo. Choose another name.")
    return paths


def _scan_table(photo: ScanInput, table: TableFile, drawing: Path | None, as_json: bool) -> None:
    found = scan(photo.load(grey=True), table, photo.name, photo.lens)
    fix = found.fix
    for warning in found.warnings:
        warn(f"{photo.name}: {warning}")
    if as_json:
        camera = {
            "height_mm": round(fix.camera.position_mm[2]),
            "height_error_mm": round(fix.solution.height_error_mm),
            "height_taped": table.camera.height_mm is not None,
            "parallax_error_mm": round(found.parallax_error_mm, 1),
            "lean_deg": round(fix.camera.lean_deg, 1),
            "mirrored": fix.mirrored,
            "anchors": list(fix.corners_px),
            "fit_mm": round(fix.fit_mm, 2),
            "tag_px": round(tag_px(table, fix.camera) or 0, 1),
        }
        pieces = [_piece(read) for read in found.reads]
        refused = [_refusal(refusal) for refusal in found.refusals]
        print_json(
            {"pieces": pieces, "photo": photo.name, "camera": camera, "warnings": found.warnings, "refused": refused}
        )
    else:
        click.echo(
            f"{photo.name}: {_count(found.reads, 'piece')}. {len(fix.corners_px)} anchors fit to {fix.fit_mm:.1f} mm."
        )
        for read in found.reads:
            place = f"at {read.at_mm[0]:6.1f}, {read.at_mm[1]:6.1f} mm, heading {round(read.heading_deg) % 360:3d}"
            click.echo(f"{read.id:5d}  {place}" + (f", on {read.on}" if read.on else ""))
        if found.refusals:
            click.echo(f"Refused: {_count(found.refusals, 'tag-like thing')}.")
        for refusal in found.refusals:
            name = "?" if refusal.id is None else refusal.id
            click.echo(f"{name:>5}  at {refusal.at_mm[0]:6.1f}, {refusal.at_mm[1]:6.1f} mm, {REASONS[refusal.reason]}")
    if drawing:
        write_photo(drawing, annotate(photo.load(), table, fix, found.reads, refusals=found.refusals))


def _piece(read: Read) -> dict[str, object]:
    return {
        "id": read.id,
        "at_mm": [round(mm, 2) for mm in read.at_mm],
        "heading_deg": round(read.heading_deg, 1) % 360,
        "height_mm": round(read.height_mm, 1),
        "on": read.on,
        "score": round(read.score, 2),
    }


def _refusal(refusal: Refusal) -> dict[str, object]:
    return {"reason": refusal.reason, "id": refusal.id, "at_mm": [round(mm, 1) for mm in refusal.at_mm]}


def _scan_tags(photo: ScanInput, dictionary_name: str, drawing: Path | None, as_json: bool) -> None:
    tags = aruco.detect(photo.load(grey=True), dictionary_name)
    if as_json:
        listed = [{"id": tag.id, "corners_px": tag.corners_px.round(2).tolist()} for tag in tags]
        print_json({"tags": listed, "photo": photo.name})
    else:
        click.echo(f"{photo.name}: {_count(tags, 'tag')}.")
        for tag in tags:
            click.echo("{:5d}  at {:6.1f}, {:6.1f} px".format(tag.id, *tag.corners_px.mean(0)))
    if drawing:
        write_photo(drawing, annotate_tags(photo.load(), tags))


def _count(things: Sequence[object], noun: str) -> str:
    return f"{len(things)} {noun}{'' if len(things) == 1 else 's'}"
