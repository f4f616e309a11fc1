"""`tablesight scan`: read the tags in photos."""

from collections.abc import Sequence
from pathlib import Path

import click

from calibration.camera import Lens
from calibration.lens_file import read_lens
from calibration.table import TableFile, dictionary, read_table
from companion.options import FILE
from companion.output import json_option, print_json, warn
from companion.progress import each
from storage.errors import InputError
from vision import aruco
from vision.annotate import annotate, annotate_tags
from vision.photo import check_writable, read_photo, write_photo
from vision.reader import Read
from vision.scan import scan, tag_px


@click.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True, type=FILE)
@click.option("--table", "table_path", metavar="FILE", type=FILE, help="The table file: says where each piece stands.")
@click.option("--dictionary", "dictionary_name", metavar="NAME", help="With no table: lists tags, as DICT_4X4_250.")
@click.option("--out", metavar="FILE", type=FILE, help="Draw what was read on the photo. Several are numbered.")
@click.option("--lens", "lens_path", type=FILE, metavar="FILE", help="A lens file from: tablesight calibrate --out")
@json_option
def command(
    photos: tuple[Path, ...],
    table_path: Path | None,
    dictionary_name: str | None,
    out: Path | None,
    lens_path: Path | None,
    as_json: bool,
) -> None:
    """Read the tags in photos of a table."""
    if (table_path is None) == (dictionary_name is None):
        raise click.UsageError("Give either --table FILE, to place the pieces, or --dictionary NAME, to list tags.")
    table = read_table(table_path) if table_path else None
    lens = read_lens(lens_path) if lens_path else None
    if dictionary_name is not None:
        dictionary(dictionary_name, "--dictionary")
    failed = False
    for photo, drawing in each(list(zip(photos, _drawings(photos, out), strict=True)), "Reading photos"):
        try:
            if table:
                _scan_table(photo, table, lens, drawing, as_json)
            elif dictionary_name:
                _scan_tags(photo, dictionary_name, drawing, as_json)
        except InputError as error:
            warn(f"Error: {error}")
            failed = True
    if failed:
        raise SystemExit(1)


def _drawings(photos: Sequence[Path], out: Path | None) -> Sequence[Path | None]:
    if out is None:
        return [None] * len(photos)
    check_writable(out)
    paths = [out] if len(photos) == 1 else [out.with_stem(f"{out.stem}-{n + 1}") for n in range(len(photos))]
    originals = {photo.resolve() for photo in photos}
    for path in paths:
        if path.resolve() in originals:
            raise InputError(f"{path}: --out would draw over this photo. Choose another name.")
    return paths


def _scan_table(photo: Path, table: TableFile, lens: Lens | None, drawing: Path | None, as_json: bool) -> None:
    found = scan(read_photo(photo, grey=True), table, str(photo), lens)
    fix = found.fix
    for warning in found.warnings:
        warn(f"{photo}: {warning}")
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
        print_json({"pieces": pieces, "photo": str(photo), "camera": camera, "warnings": found.warnings})
    else:
        click.echo(
            f"{photo}: {_count(found.reads, 'piece')}. {len(fix.corners_px)} anchors fit to {fix.fit_mm:.1f} mm."
        )
        for read in found.reads:
            place = f"at {read.at_mm[0]:6.1f}, {read.at_mm[1]:6.1f} mm, heading {round(read.heading_deg) % 360:3d}"
            click.echo(f"{read.id:5d}  {place}" + (f", on {read.on}" if read.on else ""))
    if drawing:
        write_photo(drawing, annotate(read_photo(photo), table, fix, found.reads))


def _piece(read: Read) -> dict[str, object]:
    return {
        "id": read.id,
        "at_mm": [round(mm, 2) for mm in read.at_mm],
        "heading_deg": round(read.heading_deg, 1) % 360,
        "height_mm": round(read.height_mm, 1),
        "on": read.on,
        "score": round(read.score, 2),
    }


def _scan_tags(photo: Path, dictionary_name: str, drawing: Path | None, as_json: bool) -> None:
    tags = aruco.detect(read_photo(photo, grey=True), dictionary_name)
    if as_json:
        listed = [{"id": tag.id, "corners_px": tag.corners_px.round(2).tolist()} for tag in tags]
        print_json({"tags": listed, "photo": str(photo)})
    else:
        click.echo(f"{photo}: {_count(tags, 'tag')}.")
        for tag in tags:
            click.echo("{:5d}  at {:6.1f}, {:6.1f} px".format(tag.id, *tag.corners_px.mean(0)))
    if drawing:
        write_photo(drawing, annotate_tags(read_photo(photo), tags))


def _count(things: Sequence[object], noun: str) -> str:
    return f"{len(things)} {noun}{'' if len(things) == 1 else 's'}"
