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
from companion.options import FILE, empty_option
from companion.output import json_option, print_json, warn
from companion.progress import each
from storage.errors import InputError
from vision import aruco
from vision.annotate import annotate, annotate_tags
from vision.photo import check_writable, read_photo, write_photo
from vision.reader import Read, Refusal
from vision.report.archive import Report, is_report, open_report
from vision.report.replay import conditions_of
from vision.scan import Scan, scan, tag_px
from vision.untagged.finds import Find
from vision.untagged.scan import EmptyTable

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
@empty_option
@json_option
def command(
    paths: tuple[Path, ...],
    table_path: Path | None,
    dictionary_name: str | None,
    out: Path | None,
    lens_path: Path | None,
    empty_path: Path | None,
    as_json: bool,
) -> None:
    """Read the tags in photos of a table, or in the pictures of a report's zip, which needs no --table."""
    has_own_tables = dictionary_name is None and all(map(is_report, paths))
    if (table_path is None) == (dictionary_name is None) and not has_own_tables:
        raise click.UsageError("Give either --table FILE, to place the pieces, or --dictionary NAME, to list tags.")
    if empty_path and table_path is None:
        raise click.UsageError("--empty needs --table FILE, which gives the mat's size and its anchors or corners.")
    table = read_table(table_path) if table_path else None
    lens = read_lens(lens_path) if lens_path else None
    empty = (
        EmptyTable(read_photo(empty_path), table, str(empty_path), str(table_path), lens)
        if empty_path and table
        else None
    )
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
        for photo, drawing in each(
            list(zip(photos, _drawings(photos, out, empty_path), strict=True)), "Reading photos"
        ):
            with _noting(errors):
                if photo.table:
                    _scan_table(photo, photo.table, empty, drawing, as_json)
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


def _drawings(photos: Sequence[ScanInput], out: Path | None, empty_path: Path | None) -> Sequence[Path | None]:
    if out is None:
        return [None] * len(photos)
    check_writable(out)
    paths = [out] if len(photos) == 1 else [out.with_stem(f"{out.stem}-{n + 1}") for n in range(len(photos))]
    originals = {Path(photo.name).resolve() for photo in photos} | {empty_path and empty_path.resolve()}
    for path in paths:
        if path.resolve() in originals:
            raise InputError(f"{path}: --out would draw over this photo. Choose another name.")
    return paths


def _scan_table(
    photo: ScanInput, table: TableFile, empty: EmptyTable | None, drawing: Path | None, as_json: bool
) -> None:
    untagged = empty.scan(photo.load(), photo.name) if empty else None
    found = untagged.tags if untagged else scan(photo.load(grey=True), table, photo.name, photo.lens)
    for warning in found.warnings:
        warn(f"{photo.name}: {warning}")
    if as_json:
        line = {**_tags_as_json(table, found), "photo": photo.name, "warnings": found.warnings}
        print_json(line | ({"untagged": [_miniature(find) for find in untagged.miniatures]} if untagged else {}))
    else:
        _print_tags(photo.name, found)
        if untagged:
            _print_miniatures(photo.name, untagged.miniatures)
    if drawing:
        finds = untagged.miniatures if untagged else ()
        write_photo(drawing, annotate(photo.load(), table, found.fix, found.reads, None, found.refusals, finds))


def _tags_as_json(table: TableFile, found: Scan) -> dict[str, object]:
    fix = found.fix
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
    refused = [_refusal(refusal) for refusal in found.refusals]
    return {"pieces": [_piece(read) for read in found.reads], "camera": camera, "refused": refused}


def _print_tags(photo_name: str, found: Scan) -> None:
    fix = found.fix
    anchors = f" {len(fix.corners_px)} anchors fit to {fix.fit_mm:.1f} mm." if fix.corners_px else ""
    click.echo(f"{photo_name}: {_count(found.reads, 'piece')}.{anchors}")
    for read in found.reads:
        place = f"at {read.at_mm[0]:6.1f}, {read.at_mm[1]:6.1f} mm, heading {round(read.heading_deg) % 360:3d}"
        click.echo(f"{read.id:5d}  {place}" + (f", on {read.on}" if read.on else ""))
    if found.refusals:
        click.echo(f"Refused: {_count(found.refusals, 'tag-like thing')}.")
    for refusal in found.refusals:
        name = "?" if refusal.id is None else refusal.id
        click.echo(f"{name:>5}  at {refusal.at_mm[0]:6.1f}, {refusal.at_mm[1]:6.1f} mm, {REASONS[refusal.reason]}")


def _print_miniatures(photo_name: str, finds: Sequence[Find]) -> None:
    click.echo(f"{photo_name}: {_count(finds, 'miniature')} with no tag.")
    for find in finds:
        place = f"at {find.at_mm[0]:6.1f}, {find.at_mm[1]:6.1f} mm, base {find.base_mm:g} mm"
        click.echo(f"       {place}" + (f", on {find.on}" if find.on else ""))


def _miniature(find: Find) -> dict[str, object]:
    at_mm = [round(mm, 1) for mm in find.at_mm]
    return {"at_mm": at_mm, "base_mm": find.base_mm, "on": find.on, "score": round(find.score, 2)}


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
