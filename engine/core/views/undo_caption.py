"""Say what Undo would take back. An action's kind is an id, so it is never shown."""

import textwrap
from collections.abc import Sequence

from engine.core.action import ActionKind, Kind
from engine.core.session.journal import Entry
from engine.core.words import capital

MOST_LETTERS = 40
NAMES: dict[ActionKind, str] = {
    Kind.START: "start",
    Kind.MOVE: "move",
    Kind.ATTACK: "attack",
    Kind.END_TURN: "end turn",
    Kind.ROLL: "the last dice",
    Kind.ANSWER: "the last choice",
    Kind.CONFIRM: "the orders",
    Kind.DICE: "who rolls",
    Kind.SWITCH: "house rule",
    Kind.OVERRULE: "the overruled roll",
    Kind.REROLL: "the re-roll",
    Kind.ALLOW: "players' call",
    Kind.CALL: "players' call",
}


def undo_caption(entries: Sequence[Entry]) -> str:
    """A game's own action goes by the first thing that it told everybody."""
    if (action := entries[0].action) is None:
        return ""
    told = next((line.text for entry in entries for line in entry.lines if not line.hidden_from), "")
    if told and action.kind not in NAMES:
        return textwrap.shorten(told.rstrip("."), MOST_LETTERS, placeholder="…")
    doing = NAMES.get(action.kind, "the last action")
    return f"{action.figure}: {doing}" if action.figure else capital(doing)
