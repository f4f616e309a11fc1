"""Add up each team's Point Values during set-up."""

from engine.core.words import capital, listed
from engine.games.borrowed_time.state import GameState, profile_of, survivors


def review(state: GameState) -> list[str]:
    lines, limit = [], state.rules.plan.points
    for side in sorted({each.side for each in survivors(state)}):
        values = {each.name: profile_of(state, each).points for each in survivors(state) if each.side == side}
        total, unvalued = sum(values.values()), [name for name, points in values.items() if not points]
        text = f"{capital(side)}: Point Value {total}" + (f" of {limit}." if limit else ".")
        text += f" That is {total - limit} over the limit." if 0 < limit < total else ""
        lines.append(text + (f" None is given for {listed(unvalued)}." if unvalued else ""))
    return lines
