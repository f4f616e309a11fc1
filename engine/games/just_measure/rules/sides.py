"""Sides, which go by their colours."""

from itertools import count

from engine.core.words import capital
from engine.games.just_measure.state import Table

SIDES = ("players", "red", "purple", "green", "yellow")  # in the order of the page's teams, whose first is blue
USUAL_TEAMS = {"blue": 0, "enemy": 1} | {side: team for team, side in enumerate(SIDES)}


def teams(state: Table) -> dict[str, int]:
    """Return each side on offer, with its team. One that a position file names takes a colour that is not in use."""
    present = sorted({figure.side for figure in state.figures.values()})
    found = {side: USUAL_TEAMS[side.casefold()] for side in present if side.casefold() in USUAL_TEAMS}
    for side in (side for side in present if side not in found):
        found[side] = next(team for team in count() if team not in found.values())
    found |= {side: team for team, side in enumerate(SIDES) if team not in found.values()}
    return dict(sorted(found.items(), key=lambda entry: entry[1]))


def side_name(side: str) -> str:
    return "Blue" if side == SIDES[0] else capital(side)


def has_sides(state: Table) -> bool:
    return len({figure.side for figure in state.figures.values()}) > 1
