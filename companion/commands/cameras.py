"""`tablesight cameras`"""

import click

from companion.output import json_option, print_json, warn
from vision.sources.cameras import access_advice, devices


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the cameras that are plugged in."""
    found = devices()
    if advice := access_advice():
        warn(advice)
    if as_json:
        print_json([{"number": device.number, "name": device.name} for device in found])
    elif found:
        for device in found:
            click.echo(f"{device.number:>2}  {device.name}")
        click.echo(f'To use one: tablesight play --camera "{found[0].name}"')
    elif not advice:
        click.echo("No camera is plugged in. A phone will do: give its camera app's stream URL to play --camera.")
