"""`tablesight ask`"""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from companion.options import FILE
from companion.output import json_option, print_json
from engine.core.context import Context
from engine.core.game import Combat, Game
from engine.core.instructions.sequence import instructions_for
from engine.core.instructions.tasks import tasks_of
from engine.core.scenario.loading import read_position, set_out
from engine.core.space import is_on_table
from engine.core.state import Figure, State
from engine.core.terrain import cells_of, square_limits
from engine.core.words import percent
from engine.games import of_position
from engine.geometry.plane import Point
from storage.errors import InputError
from storage.names import pick


@dataclass(frozen=True)
class Asked:
    """The position file, loaded lazily so that a question's --help needs no file."""

    path: Path
    as_json: bool

    def load(self, seed: int = 0) -> tuple[Game[Any], State[Any]]:
        position = read_position(self.path)
        game = of_position(position, self.path)
        game.check_whole("has no range, sight, blasts or automatic enemy to ask about")
        if misfit := game.rules.space(position.table).misfit:
            click.echo(misfit, err=True)
        return game, set_out(game, position, str(self.path), seed)

    def figure(self, state: State[Any], typed: str) -> Figure:
        return state.figures[pick(typed, state.figures, "figure", str(self.path))]


@click.group()
@click.argument("position", type=FILE)
@json_option
@click.pass_context
def command(context: click.Context, position: Path, as_json: bool) -> None:
    """Rule on a position file, with default house rules and no history."""
    context.obj = Asked(position, as_json)


@command.command()
@click.argument("shooter")
@click.argument("target")
@click.option("--weapon", help="Any of the game's weapons. By default, the shooter's own.")
@json_option
@click.pass_obj
def shot(asked: Asked, shooter: str, target: str, weapon: str | None, as_json: bool) -> None:
    """Range, sight, cover and the chance of a kill."""
    game, state = asked.load()
    attacker, victim = asked.figure(state, shooter), asked.figure(state, target)
    if attacker is victim:
        raise InputError(f"{attacker.name} cannot be its own target. Name two different figures.")
    ruling = _combat(game, "has no rules for shots").rule_shot(state, attacker, victim, weapon)
    odds = ruling.kill_chance
    if as_json or asked.as_json:
        print_json(
            {
                "distance": ruling.distance,
                "unit": ruling.unit,
                "in_range": ruling.in_range,
                "sight": ruling.sight,
                "obstructions": len(ruling.obstructed_by),
                "obstructed_by": ruling.obstructed_by,
                "kill_chance": None if odds is None else str(odds),
                **({} if ruling.hidden is None else {"hidden": ruling.hidden}),
                "weapon": ruling.weapon,
                "why": " ".join(ruling.reasons),
            }
        )
        return
    click.echo(f"{attacker.name} at {victim.name}, with the {ruling.weapon}: sight is {ruling.sight}.")
    for reason in ruling.reasons:
        click.echo(f"  {reason}")
    click.echo(f"Chance of a kill: {'unknown' if odds is None else f'{percent(odds)} ({odds})'}")


@command.command()
@click.option("--weapon", required=True, help="An explosive or a template weapon.")
@click.option("--from", "thrower", metavar="FIGURE", help="Who attacks.")
@click.option("--square", metavar="C,R", help="Where it bursts, as column and row.")
@click.option("--at-mm", metavar="X,Y", help="Where it bursts, in millimetres.")
@json_option
@click.pass_obj
def blast(asked: Asked, weapon: str, thrower: str | None, square: str | None, at_mm: str | None, as_json: bool) -> None:
    """Who is caught, and who is shielded."""
    game, state = asked.load()
    source = asked.figure(state, thrower) if thrower else None
    ruling = _combat(game, "has no rules for blasts").rule_blast(state, weapon, source, _spot(state, square, at_mm))
    if as_json or asked.as_json:
        print_json({"caught": ruling.caught, "shielded": ruling.shielded, "why": " ".join(ruling.reasons)})
        return
    click.echo(f"Caught: {', '.join(ruling.caught) or 'nobody'}\nShielded: {', '.join(ruling.shielded) or 'nobody'}")
    for reason in ruling.reasons:
        click.echo(f"  {reason}")


@command.command()
@click.option("--seed", type=int, default=0, show_default=True, help="Settles the dice and the ties.")
@json_option
@click.pass_obj
def enemy(asked: Asked, seed: int, as_json: bool) -> None:
    """The enemy's next moves, without spawns."""
    game, state = asked.load(seed)
    ctx = Context(state)
    _combat(game, "runs no enemy").rule_enemy(ctx)
    if as_json or asked.as_json:
        orders = [
            {
                "figure": order.figure,
                "kind": order.kind,
                "to_mm": order.to_mm,
                "path_mm": order.path_mm if order.kind == "move" else [order.to_mm],
                "target": order.target,
                "why": order.why,
            }
            for order in ctx.state.orders
        ]
        print_json({"orders": orders})
        return
    for number, direction in enumerate(instructions_for(game, ctx.state, tasks_of(ctx.state)), 1):
        reasons = dict.fromkeys(errand.order.why for errand in direction.tasks)
        click.echo("\n   ".join((f"{number}. {direction.text}", *reasons)))
    click.echo(ctx.lines[-1].text)


def _combat(game: Game[Any], lacks: str) -> Combat[Any]:
    if game.combat is None:
        raise InputError(f"{game.title} {lacks}.")
    return game.combat


def _spot(state: State[Any], square: str | None, at_mm: str | None) -> Point:
    if at_mm is not None and square is None:
        spot_mm = _pair(at_mm, "--at-mm")
        if not is_on_table(state.mat, spot_mm):
            size = f"{state.mat.width_mm:g} by {state.mat.depth_mm:g} mm"
            raise InputError(f"--at-mm {at_mm} is off the table, which is {size}.")
        return spot_mm
    if square is None or at_mm is not None:
        raise click.UsageError("Say where it bursts, with either --square C,R or --at-mm X,Y.")
    grid, (column, row) = cells_of(state.mat), _pair(square, "--square")
    if column % 1 or row % 1 or (int(column), int(row)) not in grid:
        raise InputError(f"--square {square} is not a square of this table. {square_limits(grid)}")
    return grid.centre_mm((int(column), int(row)))


def _pair(typed: str, flag: str) -> Point:
    try:
        first, second = map(float, re.split(r"[,;\s]+", typed.strip("[]() ")))
    except ValueError:
        first = second = math.nan
    if not math.isfinite(first + second):
        raise InputError(f'{flag} "{typed}" is not two numbers. Write them with a comma between, as in {flag} 10,12')
    return first, second
