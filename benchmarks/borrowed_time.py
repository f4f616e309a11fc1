"""How often Borrowed Time's automatic Survivors win each scenario, and how hard the zombies press them.

python -m benchmarks.borrowed_time [--games 40] [--seeds 101,102,103] [--scenario ID] [--director usual]
"""

from collections import Counter

import click
from msgspec import structs

from engine.core.action import Action, Kind
from engine.core.position import Position
from engine.core.session.resuming import new_game
from engine.core.session.step import step, suggest
from engine.games.borrowed_time.data import book
from engine.games.borrowed_time.game import GAME, SCENARIOS
from engine.games.borrowed_time.messages import Told

DIRECTORS = {"easier": (book.EASIER_DIRECTOR,), "usual": (), "harder": (book.HARDER_DIRECTOR,)}


def play(position: Position, seed: int, *, idle: bool = False) -> Counter[str]:
    """Play one game, and count what happened. `idle` Survivors only end each phase."""
    state, counts = new_game(GAME, seed, position), Counter[str]()
    while state.stage != "over":
        is_passing = idle and state.stage == "play" and not state.is_waiting
        state, lines = step(GAME, state, Action(Kind.END_TURN) if is_passing else suggest(GAME, state))
        counts["attacks"] += 0 if state.pending else sum(order.kind == "attack" for order in state.orders)
        counts.update(f"bought {line.facts['entry']}" for line in lines if line.event == Told.BOUGHT.id)
        counts["lost to Threat"] += any(line.event == Told.LOST_TO_THREAT.id for line in lines)
    counts.update(won=state.winner == book.SURVIVORS, rounds=state.turn, dead=len(state.rules.dead))
    counts["unattacked"] = int(not counts["attacks"])
    return counts


@click.command()
@click.option("--games", default=40, help="For each seed.")
@click.option("--seeds", default="101,102,103")
@click.option("--scenario", "scenarios", type=click.Choice(SCENARIOS), multiple=True, default=SCENARIOS)
@click.option("--director", "directors", type=click.Choice(list(DIRECTORS)), multiple=True, default=list(DIRECTORS))
def main(games: int, seeds: str, scenarios: tuple[str, ...], directors: tuple[str, ...]) -> None:
    batches = [[int(seed) * 100_000 + number for number in range(games)] for seed in seeds.split(",")]
    for scenario in scenarios:
        for director in directors:
            position = structs.replace(GAME.scenarios()[scenario], switches=DIRECTORS[director])
            counts = [sum((play(position, seed) for seed in batch), Counter[str]()) for batch in batches]
            total, played = sum(counts, Counter[str]()), games * len(batches)
            by_seed = ", ".join(f"{each['won'] / games:.0%}" for each in counts)
            idle_wins = sum(play(position, batch[0], idle=True)["won"] for batch in batches)
            print(f"{scenario}, {director}: {total.pop('won', 0) / played:.0%} won of {played} ({by_seed})")
            print(f"  Doing nothing won {idle_wins} of {len(batches)}. {total.pop('unattacked', 0)} had no attack.")
            print("  A game:", ", ".join(f"{key} {count / played:.2f}" for key, count in sorted(total.items())))


if __name__ == "__main__":
    main()
