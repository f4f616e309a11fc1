"""Strict mypy, as the project sets it up, rejects the slips that rules are most prone to."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
HEAD = """from msgspec import structs
from engine.core.action import Action, RefusedError
from engine.core.state import Figure, amend, amend_active
from engine.games.borrowed_time.messages import Why
from engine.games.borrowed_time.state import WOUNDS, Act, GameState, has

def rule(state: GameState, figure: Figure) -> None:
"""
# Each mistake, and the same line without it.
MISTAKES = {
    'amend(state, heet="lots")': "amend(state, heat=3)",
    'amend(state, phase="nonsense")': 'amend(state, phase="director")',
    "amend_active(state, aiming=3.5)": "amend_active(state, aiming=True)",
    'figure.count("wuonds")': "figure.count(WOUNDS)",
    'has(state, figure, "Slipery")': 'has(state, figure, "Slippery")',
    'Action("atack", figure.name)': "Action(Act.ATTACK, figure.name)",
    'structs.replace(figure, sied="zombies")': 'structs.replace(figure, side="zombies")',
    'RefusedError("It is not your phase.")': "RefusedError(Why.WRONG_PHASE())",
}


def test_mypy_rejects_each_mistake_and_accepts_it_corrected(tmp_path):
    source = HEAD + "".join(f"    {line}\n" for pair in MISTAKES.items() for line in pair)
    (tmp_path / "slips.py").write_text(source, "utf-8")
    words = [sys.executable, "-m", "mypy", "--output", "json", str(tmp_path / "slips.py")]
    printed = subprocess.run(words, cwd=ROOT, capture_output=True, text=True).stdout
    errors = [json.loads(line) for line in printed.splitlines() if line]
    rejected = {
        source.splitlines()[error["line"] - 1].strip() for error in errors if error["file"].endswith("slips.py")
    }
    assert rejected == set(MISTAKES)
