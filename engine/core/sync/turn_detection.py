"""Take figures' facings from their tags."""

from collections.abc import Container, Mapping
from typing import Any

from engine.core.action import Action, Kind
from engine.core.game import Game
from engine.core.kit.ground.facing import between_deg
from engine.core.state import Figure, State
from engine.core.sync.cameras import Seen

JITTER_DEG = 8.0


class TurnDetector:
    """Each turn of a tag is proposed once. So an undo, or a facing set on the page, stands until it turns again."""

    def __init__(self) -> None:
        self._ruled_deg: dict[int, float] = {}

    def heading_deg(self, game: Game[Any], state: State[Any], figure: Figure, seen: Seen) -> float | None:
        """Return the facing that a figure's tag gives it, if that is new."""
        if figure.tag is None or not game.rules.faces_by_tag(state, figure):
            return None
        known_deg = (self._ruled_deg.get(figure.tag), figure.facing_deg)
        is_known = any(old is not None and between_deg(old, seen.heading_deg) <= JITTER_DEG for old in known_deg)
        return None if is_known else seen.heading_deg

    def proposals(
        self, game: Game[Any], state: State[Any], tags: Mapping[int, Seen], misplaced: Container[object]
    ) -> list[Action]:
        """List the turns on the spot. A miniature that has moved brings its facing with its move."""
        if not game.has_formations or state.pending or state.stage == "over":
            return []
        return [
            Action(Kind.FACE, figure.name, heading_deg=heading_deg)
            for figure in state.figures.values()
            if figure.tag is not None and figure.tag in tags and figure.tag not in misplaced
            if (heading_deg := self.heading_deg(game, state, figure, tags[figure.tag])) is not None
        ]

    def ruled(self, state: State[Any], action: Action, tags: Mapping[int, Seen]) -> None:
        """Note an action that was taken or refused."""
        tag = figure.tag if (figure := state.figures.get(action.figure)) else None
        if tag is not None and tag in tags and (action.kind == Kind.FACE or action.heading_deg is not None):
            self._ruled_deg[tag] = tags[tag].heading_deg

    def rewound(self, tags: Mapping[int, Seen]) -> None:
        self._ruled_deg = {tag: seen.heading_deg for tag, seen in tags.items()}

    def restart(self) -> None:
        self._ruled_deg.clear()
