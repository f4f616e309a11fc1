"""Describe each force during set-up: its points, and any rules that it breaks."""

from engine.core.state import Figure
from engine.core.words import capital, counted
from engine.games.anyaral.data.book import OURS, catalogue
from engine.games.anyaral.rules import forces, missing_numbers
from engine.games.anyaral.state import GameState, profile_of, sides


def review(state: GameState) -> list[str]:
    lines = []
    for side in sides(state):
        if force := [figure for figure in state.figures.values() if figure.side == side]:
            lines.append(_points_line(state, side, force))
            lines += [f"{capital(side)}: {fault.text}" for fault in forces.faults(state, side, force)]
    if missing := missing_numbers.needed(state):
        lines.append(f"The tablet will ask for {counted(len(missing), 'missing number')} when the game starts.")
    if len(forces.standing(state)) < 2:
        lines.append("A game needs two sides.")
    return lines


def _points_line(state: GameState, side: str, force: list[Figure]) -> str:
    limit = catalogue(state.homebrew).sizes.points or state.rules.plan.points
    total = forces.points(state, force, side)
    at_least = "at least " if any(profile_of(state, each).cost is None for each in force) else ""
    text = f"{capital(side)}: {counted(len(force), 'model')}, {at_least}{round(float(total), 1):g}"
    text += f" of {limit} points." if limit else " points."
    if limit and total > limit:
        text += f" That is {round(float(total - limit), 1):g} over the limit."
    if any(each.profile in OURS.profiles for each in force):
        text += " Starter profiles are ours."
    return text
