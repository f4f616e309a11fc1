"""`tablesight import-map`"""

from collections import Counter
from pathlib import Path

import click
import msgspec

from companion.maps.uvtt import MAX_MAP_BYTES, ImportedMap, parse_map
from companion.options import FILE
from companion.output import json_option, print_json, warn
from engine.geometry.plane import INCH_MM
from storage.errors import InputError
from storage.reading import read_bytes
from storage.writing import write_toml


@click.command()
@click.argument("file", type=FILE)
@click.option("--out", type=FILE, metavar="FILE", help="Write a table file, with the print kit's anchors.")
@json_option
def command(file: Path, out: Path | None, as_json: bool) -> None:
    """Read the walls and doors of a Universal VTT map.

    FILE is a .dd2vtt, .uvtt or .df2vtt file. One square of the map becomes 25.4 mm.
    """
    if out and out.suffix.lower() != ".toml":
        raise InputError(f"{out}: a table file is TOML. Give --out a name that ends in .toml")
    imported = parse_map(read_bytes(file, MAX_MAP_BYTES), str(file))
    if out:
        _write_table(out, imported)
    if as_json:
        for note in imported.notes:
            warn(note)
        print_json(msgspec.to_builtins({"table": imported.table, "terrain": imported.terrain}))
        return
    click.echo("\n".join([f"{file}: {_summary(imported)}", *(f"  {note}" for note in imported.notes)]))
    click.echo(f'To play on it: tablesight play --table "{out}"' if out else "To keep it, add: --out table.toml")


def _write_table(out: Path, imported: ImportedMap) -> None:
    from calibration.table import kit_table  # loads OpenCV, which is slow

    write_toml(out, msgspec.structs.replace(kit_table(imported.table), terrain=imported.terrain))


def _summary(imported: ImportedMap) -> str:
    width_mm, depth_mm = imported.table.width_mm, imported.table.depth_mm
    counts = Counter(piece.name.split()[0] for piece in imported.terrain)
    pieces = "".join(f", {count} {what}{'' if count == 1 else 's'}" for what, count in counts.items())
    return f"{width_mm / INCH_MM:g} by {depth_mm / INCH_MM:g} squares ({width_mm:g} by {depth_mm:g} mm){pieces}."
