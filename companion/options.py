"""Flags that several commands take."""

from pathlib import Path

import click
import platformdirs

FILE = click.Path(path_type=Path, readable=False)  # our own reader explains a file that cannot be read

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=lambda: platformdirs.user_data_path("tablesight", appauthor=False),
    help="The folder for saves, settings and the token. By default, your user data folder.",
)


empty_option = click.option(
    "--empty", "empty_path", type=FILE, metavar="PHOTO", help="The table with no figures: finds those with no tag."
)
