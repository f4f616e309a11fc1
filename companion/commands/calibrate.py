"""`tablesight calibrate`"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import click

from calibration.boards import BoardView, Charuco, Chessboard
from calibration.lens_file import lens_path, write_lens
from calibration.lens_fit import LensFit, fit_lens
from companion.options import FILE, data_option
from companion.output import json_option, print_json, warn
from companion.progress import each, progress
from storage.errors import InputError
from vision.board_views import WANTED_VIEWS, Sample, watch_for_board
from vision.photo import read_photo
from vision.sources import check_source
from vision.sources.naming import lasting_name


@click.command()
@click.argument("photos", metavar="[PHOTO]...", nargs=-1, type=FILE)
@click.option("--chessboard", metavar="9x6", help="A chessboard's inner corners. By default, the kit's ChArUco board.")
@click.option("--charuco", metavar="5x7", help="The squares of a ChArUco board that is not the kit's.")
@click.option("--dictionary", metavar="NAME", default=Charuco.dictionary, help="That board's dictionary.")
@click.option("--camera", metavar="SOURCE", help="Keep the lens for this camera. With no photos, it takes its own.")
@click.option("--out", type=FILE, metavar="FILE", help="Write the lens to this file, for scan --lens or track --lens.")
@data_option
@json_option
def command(
    photos: tuple[Path, ...],
    chessboard: str | None,
    charuco: str | None,
    dictionary: str,
    camera: str | None,
    out: Path | None,
    data: Path,
    as_json: bool,
) -> None:
    """Measure a camera's lens from pictures of a board. It is optional, and helps most with a very wide lens."""
    if chessboard and charuco:
        raise click.UsageError("Give --chessboard or --charuco, not both.")
    if out and out.suffix.lower() != ".toml":
        raise InputError(f"{out}: a lens is kept as TOML. Give --out a name that ends in .toml")
    board: Chessboard | Charuco = Charuco(_size(charuco, "--charuco") if charuco else Charuco.squares, dictionary)
    if chessboard:
        board = Chessboard(_size(chessboard, "--chessboard"))
    if photos:
        samples = list(_from_photos(photos, board))
    elif camera:
        samples = _from_camera(camera, board)
    else:
        raise click.UsageError("Name some photos of the board, or give --camera to take them now.")
    fit = _fit(samples, board)
    name = lasting_name(camera) if camera else ""
    paths = [*([out] if out else []), *([lens_path(data, name, fit.lens.size_px)] if camera else [])]
    if paths and fit.doubts:
        raise InputError("This lens is too unsure to keep. Add more views, as the lines above say.")
    for path in paths:
        write_lens(path, fit.lens, name, fit.rms_px)
    _report(fit, paths, as_json)


def _size(typed: str, flag: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,2})\s*[xX×*,]\s*([0-9]{1,2})\s*", typed)
    if not found or min(int(found[1]), int(found[2])) < 3:
        raise InputError(f'{flag} "{typed}": write two numbers from 3 to 99, as in {flag} 9x6')
    return int(found[1]), int(found[2])


def _from_photos(photos: Iterable[Path], board: Chessboard | Charuco) -> Iterator[Sample]:
    for photo in each(list(photos), "Finding the board"):
        grey = read_photo(photo, grey=True)
        if view := board.find(grey):
            yield Sample(str(photo), (grey.shape[1], grey.shape[0]), view)
        else:
            warn(f"{photo}: no {board} is in it, so it is left out.")


def _from_camera(camera: str, board: Chessboard | Charuco) -> list[Sample]:
    check_source(camera)
    warn("Show the board to the camera. Hold it still for a second, then move and tilt it. Reach every corner.")
    samples: list[Sample] = []
    with progress("Views of the board", WANTED_VIEWS) as report, closing(watch_for_board(camera, board)) as views:
        for sample in views:
            samples.append(sample)
            report(len(samples))
    return samples


def _fit(samples: list[Sample], board: Chessboard | Charuco) -> LensFit:
    if not samples:
        fix = "Count the corners inside the board, not its squares." if isinstance(board, Chessboard) else ""
        raise InputError(
            f"No {board} was found. {fix or 'For a plain chessboard, give its inner corners: --chessboard 9x6'}"
        )
    size_px = Counter(sample.size_px for sample in samples).most_common(1)[0][0]
    views: list[BoardView] = []
    for sample in samples:
        if sample.size_px == size_px:
            views.append(sample.view)
        elif sample.size_px == size_px[::-1]:
            views.append(sample.turned_view())
        else:
            sizes = "{}x{} pixels, and the others are {}x{}".format(*sample.size_px, *size_px)
            raise InputError(f"{sample.name}: it is {sizes}. Use photos from one camera, at one size.")
    fit = fit_lens(views, size_px)
    for index in set(range(len(samples))) - set(fit.used):
        warn(f"{samples[index].name}: it fits far worse than the others, so it is left out. Was it blurred?")
    for doubt in fit.doubts:
        warn(doubt)
    return fit


def _report(fit: LensFit, paths: list[Path], as_json: bool) -> None:
    lens = fit.lens
    focal_px = sum(lens.focal_px) / 2
    if as_json:
        print_json(
            {
                "focal_px": round(focal_px, 2),
                "rms_px": round(fit.rms_px, 3),
                "focal_error_px": round(fit.focal_error_px, 2),
                "size_px": lens.size_px,
                "views": len(fit.used),
                "doubts": fit.doubts,
                "saved": [str(path) for path in paths],
            }
        )
        return
    click.echo(f"Focal length {focal_px:.1f} pixels, give or take {fit.focal_error_px:.1f}.")
    click.echo(f"{len(fit.used)} views of {lens.size_px[0]}x{lens.size_px[1]} fit to {fit.rms_px:.2f} pixels.")
    for path in paths:
        click.echo(f"Kept in {path}")
    if not (paths or fit.doubts):
        click.echo("It is not kept. To use it in play, run this again with --camera NAME.")
