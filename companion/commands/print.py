"""`tablesight print`"""

from contextlib import suppress
from itertools import groupby
from pathlib import Path

import click
from msgspec import structs

from calibration.kit.pages import PAPERS, kit_pdf
from calibration.kit.pen import can_print
from calibration.table import USUAL_MAT, TableFile, TagGroup, kit_table, read_table
from companion.options import FILE, data_option
from companion.output import json_option, print_json, warn
from companion.running.data_folder import PLAY, SAVES
from engine.core.session.journal import Journal
from engine.core.session.save_folder import SaveFolder
from storage.errors import InputError
from storage.writing import write_bytes


@click.command()
@click.option("--out", type=FILE, default="kit.pdf", show_default=True, metavar="FILE", help="The PDF to write.")
@click.option("--table", "table_path", type=FILE, metavar="FILE", help="The table file. By default, a 4x4 foot mat.")
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True)
@click.option("--ids", metavar="IDS", help='Only these tags and anchors, as in "10-13, 200".')
@click.option("--name", "named", multiple=True, metavar="ID=NAME", help="A name for a tag. May be repeated.")
@data_option
@json_option
def command(
    out: Path, table_path: Path | None, paper: str, ids: str | None, named: tuple[str, ...], data: Path, as_json: bool
) -> None:
    """Make the print kit: anchors, tags and a lens board, true to size.

    Tags that figures carried in your last game are printed with their names.
    """
    if out.suffix.lower() != ".pdf":
        raise InputError(f"{out}: the kit is a PDF. Give --out a name that ends in .pdf")
    table = read_table(table_path, for_camera=False) if table_path else kit_table(USUAL_MAT)
    if not table.anchors:
        table = structs.replace(table, anchors=kit_table(table.table).anchors)
        warn(f"{table_path} has no [[anchors]], so the kit's own six are printed.")
    known = {anchor.id for anchor in table.anchors} | {number for group in table.tags for number in group.numbers}
    names = _remembered_names(table, data) | dict(_typed_name(text, known) for text in named)
    for name in names.values():
        if not can_print(name):
            warn(f'No font on this computer has every letter of "{name}". Write the missing ones on its tag by hand.')
    pdf, titles = kit_pdf(table, paper, names, None if ids is None else _ids(ids, known, "--ids"))
    write_bytes(out, pdf)
    if as_json:
        print_json({"out": str(out), "pages": titles})
        return
    click.echo(f'Wrote {out}. Print the pages that you need at 100% ("actual size"), on matte paper.')
    for title, pages in groupby(enumerate(titles, 1), key=lambda page: page[1]):
        first, *rest = (number for number, _ in pages)
        click.echo(f"  {f'{first}-{rest[-1]}' if rest else first:>5}  {title}")


def _ids(typed: str, known: set[int], flag: str) -> tuple[int, ...]:
    try:
        numbers = TagGroup(typed, 1).numbers
    except ValueError as error:
        raise InputError(f"{flag}: {error}.") from None
    if unknown := set(numbers) - known:
        raise InputError(f"{flag}: the table has no tag or anchor {min(unknown)}. Add it to the table file's [[tags]].")
    return numbers


def _typed_name(text: str, known: set[int]) -> tuple[int, str]:
    number, _, name = text.partition("=")
    if not (number.strip().isdecimal() and name.strip()):
        raise InputError(f'--name "{text}": write the id, then =, then the name, as in --name 10=Kat')
    return _ids(number, known, "--name")[0], name.strip()[:80]


def _remembered_names(table: TableFile, data: Path) -> dict[int, str]:
    names = {piece.tag: piece.name for piece in table.terrain if piece.tag is not None}
    with suppress(InputError):  # a damaged save is for `play` to report
        for _, path in sorted(SaveFolder(data / SAVES / PLAY).latest().values()):
            tree = Journal.load(path).tree
            figures = [*tree.get("lineup", ()), *tree.get("figures", {}).values()]
            names |= {figure["tag"]: figure["name"] for figure in figures if figure["tag"] is not None}
    return names
