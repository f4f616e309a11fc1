"""`tablesight doctor`"""

import sys
from pathlib import Path

import click

from companion import doctor_checks
from companion.options import data_option
from companion.output import json_option, print_json
from companion.web.network import EVERYWHERE


@click.command()
@click.option("--camera", metavar="SOURCE", help="The camera to try, as for play. By default, each that is plugged in.")
@click.option("--host", default=EVERYWHERE, help="The address to try listening on. By default, all of them.")
@click.option("--port", type=click.IntRange(0, 65535), help="The port to try. By default, the one that play would use.")
@data_option
@json_option
def command(camera: str | None, host: str, port: int | None, data: Path, as_json: bool) -> None:
    """Check the camera, network address, port and data folder, and say what to do."""
    checks = [
        *doctor_checks.check_cameras(camera),
        doctor_checks.check_network(host),
        doctor_checks.check_port(host, port),
        doctor_checks.check_data(data),
    ]
    is_ok = all(check.state != "failed" for check in checks)
    if as_json:
        print_json({"ok": is_ok, "checks": [check._asdict() for check in checks]})
    else:
        for check in checks:
            click.echo(f"{check.state:8}{check.name:9}{check.found}")
            if check.advice:
                click.echo(f"{'':17}{check.advice}")
    sys.exit(0 if is_ok else 1)
