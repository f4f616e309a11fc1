"""Whole games as text: each action, and all that the players are then told.

To write them afresh, after a rule has been changed on purpose: python -m tests.engine.transcribing [GAME...]
"""

import sys
from pathlib import Path

import msgspec
from msgspec import structs

from engine.core.action import Action, RefusedError
from engine.core.instructions.sequence import instructions_for
from engine.core.instructions.tasks import tasks_of
from engine.core.session.resuming import new_game
from engine.core.session.step import step, suggest
from engine.games import find, game_ids
from tests.engine.wandering import wander

FOLDER = Path(__file__).with_name("transcripts")
SEEDS_TRIED, FEWEST_ACTIONS = 6, 25


def actions_in(text):
    return [msgspec.json.decode(line[2:], type=Action) for line in text.splitlines() if line.startswith("> ")]


def transcript(game, scenario, seed, actions):
    state = new_game(game, seed, scenario)
    lines = [f"{game.id} {scenario} {seed}"]
    for action in actions:
        state, story = step(game, state, action)
        given = {key: value for key, value in msgspec.to_builtins(action).items() if value not in ("", (), None)}
        lines.append(f"> {msgspec.json.encode(given).decode()}")
        lines += [
            f"  {line.text}: {' '.join(line.roll.told(line.roll.faces))}" if line.roll else f"  {line.text}"
            for line in story
        ]
        if state.pending:
            lines.append(f"  ? {state.pending.request.label}")
        else:
            lines += [
                f"  {n}. {order.text}" for n, order in enumerate(instructions_for(game, state, tasks_of(state)), 1)
            ]
    lines.append(f"After turn {state.turn} the stage is {state.stage}, and the winner {state.winner}.")
    lines += ["{} is at {:.0f}, {:.0f}.".format(figure.name, *figure.at_mm) for figure in state.figures.values()]
    return "\n".join(lines) + "\n"


def _automatic_actions(game, state):
    """Places are rounded to a tenth of a millimetre where the rules allow that."""
    while state.stage != "over":
        exact = suggest(game, state)
        action = structs.replace(exact, at_mm=exact.at_mm and tuple(round(mm, 1) for mm in exact.at_mm))
        try:
            after, _ = step(game, state, action)
            if exact.kind == "move" and suggest(game, after).kind == "move":
                raise RefusedError  # it may have fallen just short
        except RefusedError:
            action, (after, _) = exact, step(game, state, exact)
        state = after
        yield action


def _write(game):
    """For each scenario, the shortest of a few games that is long enough to show something."""
    for scenario, position in game.scenarios().items():
        if not position.figures or scenario == game.open_table:
            continue
        games = []
        for seed in range(SEEDS_TRIED):
            start = new_game(game, seed, scenario)
            actions = [a for a, _ in wander(game, start)] if game.partial else list(_automatic_actions(game, start))
            games.append((len(actions) < FEWEST_ACTIONS, len(actions), seed, actions))
        alone = sum(bool(each.figures) for key, each in game.scenarios().items() if key != game.open_table) == 1
        for *_, seed, actions in sorted(games)[: 2 if alone else 1]:
            (FOLDER / f"{game.id}-{scenario}-{seed}.txt").write_text(transcript(game, scenario, seed, actions), "utf-8")


if __name__ == "__main__":
    for game_id in sys.argv[1:] or game_ids():
        for old in FOLDER.glob(f"{game_id}-*.txt"):
            old.unlink()
        _write(find(game_id))
