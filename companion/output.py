"""What the commands share: the --json flag, and keeping stdout clean for it."""

import json

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on stdout.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def warn(text: str) -> None:
    click.echo(text, err=True)
