"""What the enemy costs the players in a turn, with no camera: python -m benchmarks.handling [SEEDS]

The automatic player plays whole games. Each figure is the median over the turns that bring orders, and counts all the
orders of that turn: the enemy's own, and those that the players' moves and noise bring on.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from companion.guide.own_scenarios import read_scenario
from engine import games
from engine.core.game import HOST
from engine.core.position import Position
from engine.core.session.settings import Settings
from engine.core.view import View
from engine.referee import Referee

CASES = Path(__file__).parents[2] / "shared" / "cases"
COLUMNS = ("taps", "orders to move", "all orders", "words", "miniatures handled")


def cost_of(view: View) -> Counter[str]:
    """Each pack takes a tap on Next or Done. Attacks need no hand, and are shown with the last pack."""
    handled = [order for order in view.orders if order.kind != "attack"]
    counts = (
        max(len({order.number for order in handled}), 1),
        len({order.number for order in view.orders if order.kind == "move"}),
        len({order.number for order in view.orders}),
        sum(len(line.split()) for line in view.spoken),
        len(handled),
    )
    return Counter(dict(zip(COLUMNS, counts, strict=True)))


def turns_of(position: Position, seed: int, last_turn: int = 30) -> list[Counter[str]]:
    turns: dict[int, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as saves:
        referee = Referee(Settings(saves, position.game, seed=seed), games.find)
        referee.open(position)
        while (state := referee.session.state).stage != "over" and state.turn <= last_turn:
            if state.orders and not state.pending:
                turns[state.turn].update(cost_of(referee.views()[HOST]))
            referee.act(referee.suggest())
    return list(turns.values())


def scenarios() -> Iterator[tuple[str, Position]]:
    for path in sorted(CASES.glob("horde-on-*.toml")):
        yield path.stem, read_scenario(path)
    for game in (game for game in map(games.find, games.game_ids()) if game.has_enemy):
        yield game.id, next(position for position in game.scenarios().values() if turns_of(position, 0, last_turn=2))


if __name__ == "__main__":
    print(f"{'':22}", *COLUMNS, sep="  ")
    for name, position in scenarios():
        turns = [turn for seed in range(int(sys.argv[1]) if sys.argv[1:] else 3) for turn in turns_of(position, seed)]
        print(f"{name:22}", *(f"{median(turn[key] for turn in turns):{len(key)}g}" for key in COLUMNS), sep="  ")
