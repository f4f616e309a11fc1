"""Taps that real dice cost, by faces and by tallies: python -m benchmarks.real_dice [SEEDS]

The automatic player plays whole games with every roll by hand. A player's attack counts every roll that it leads to,
such as saves and noise, but not the taps that choose it. Each pair is by faces, then by tallies.
"""

import sys
from collections import Counter
from statistics import mean, median

from engine import games
from engine.core.session.resuming import new_game
from engine.core.session.step import step, suggest

WAYS = ("faces", "tallies")
ATTACKS = ("attack", "shoot", "strike")  # the kinds of action


def taps_of(game_id: str, seeds: int) -> tuple[list[Counter[str]], Counter[str]]:
    """Return the taps of each attack, and those of all the rolls in all the turns."""
    game, attacks, whole = games.find(game_id), [], Counter[str]()
    for seed in range(seeds):
        state = new_game(game, seed)
        state.by_hand = tuple(game.roll_kinds)
        while state.stage != "over":
            action = suggest(game, state)
            if action.kind in ATTACKS:
                attacks.append(Counter[str]())
            if (pending := state.pending) and pending.request.is_dice:
                count = pending.request.count
                taps = {"faces": count, "tallies": 1 if pending.request.counting else count}
                whole.update(taps)
                if pending.action.kind in ATTACKS and not pending.automatic:
                    attacks[-1].update(taps)
            state, _ = step(game, state, action)
        whole["turns"] += state.turn
    return attacks, whole


if __name__ == "__main__":
    for game_id in (each for each in games.game_ids() if games.find(each).has_enemy):
        attacks, whole = taps_of(game_id, int(sys.argv[1]) if sys.argv[1:] else 20)
        print(f"{game_id}: {len(attacks)} attacks")
        for name, of in {"median": median, "mean": mean, "most": max}.items():
            print(f"  {name:20}", *(f"{of([attack[way] for attack in attacks]):5.1f}" for way in WAYS))
        print(f"  {'all dice, in a turn':20}", *(f"{whole[way] / whole['turns']:5.1f}" for way in WAYS))
