"""Turn sightings into proposed actions, or into disputes when the rules refuse them."""

import math
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from engine.core.action import Action, Kind, RefusedError
from engine.core.game import Game
from engine.core.state import Figure, State
from engine.core.sync.matching import JITTER_MM, NUDGE_MM, counts_moves
from engine.core.sync.order_progress import OrderProgress
from engine.core.terrain import FIRST_TERRAIN_TAG, Feature
from engine.core.view import Button, Dispute, OrderView
from engine.geometry.plane import Point

TERRAIN_SLACK_MM = 6.0
TERRAIN_SLACK_DEG = 5.0


class Seen(Struct, frozen=True):
    at_mm: Point
    heading_deg: float
    on: str | None = None  # the roof or hill that it stands on


class MoveDetector:
    """Proposes a move when a tag moves. A miniature left behind by an undo is pointed out, not played again."""

    def __init__(self, *, remembers: bool = True) -> None:
        self.progress = OrderProgress(remembers=remembers)
        self.seen: dict[int, Seen] = {}
        self._last: dict[int, Seen] = {}  # kept while a tag is lifted
        self._moved: dict[int, float] = {}  # oldest first, and not yet ruled on: each tag's longest hop, in mm
        self._refused: dict[str, tuple[Point, RefusedError]] = {}
        self._dragged: dict[str, tuple[Point, RefusedError]] = {}  # refused, but made on a tablet
        self._dismissed: set[int] = set()

    def observe(self, seen: dict[int, Seen]) -> None:
        for tag, now in seen.items():
            if self._last.setdefault(tag, now) != now:
                hop_mm, self._last[tag] = math.dist(self._last[tag].at_mm, now.at_mm), now
                self._dismissed.discard(tag)
                self._moved[tag] = max(self._moved.pop(tag, 0.0), hop_mm)
        self.seen = seen

    def proposals(self, game: Game[Any], state: State[Any]) -> list[Action]:
        """List the actions that the table implies: any change in set-up, and in play the players' new moves."""
        setting_up = state.stage == "setup"
        misplaced = {figure.tag: (figure, seen) for figure, seen in self._misplaced(game, state)}
        self._moved = {
            tag: hop_mm
            for tag, hop_mm in self._moved.items()
            if tag in misplaced and self._is_meant(game, state, misplaced[tag][0], hop_mm)
        }
        actions = [
            _terrain_move(feature, seen)
            for feature, seen in self._shifted(state)
            if (setting_up or feature.tag_at_mm is None) and feature.tag not in self._dismissed
        ]
        for figure, seen in [misplaced[tag] for tag in (misplaced if setting_up else self._moved)]:
            if (setting_up or not game.rules.is_automatic(state, figure)) and figure.tag not in self._dismissed:
                actions.append(
                    Action(Kind.MOVE, figure.name, at_mm=seen.at_mm, others=self._uncovered(game, state, figure))
                )
        if game.adopts_tags:
            loose = sorted(self.seen.keys() - state.tag_owners().keys() - self._dismissed)
            profile = next(iter(game.catalogue.profiles(state.homebrew)))
            actions += [
                Action(Kind.ADD, tool=profile, at_mm=self.seen[n].at_mm, numbers=(n,))
                for n in loose
                if n < FIRST_TERRAIN_TAG
            ]
        return actions

    def _uncovered(self, game: Game[Any], state: State[Any], figure: Figure) -> tuple[str, ...]:
        """Name the counters of its stack that have stayed behind, since their tags now show where it was."""
        if not game.stacks:
            return ()
        matching = self.progress.matching(game, state)
        return tuple(
            f.name for f in state.figures.values() if f.at_mm == figure.at_mm and matching.stands_at(f, f.at_mm)
        )

    def _is_meant(self, game: Game[Any], state: State[Any], figure: Figure, hop_mm: float) -> bool:
        """Say whether a hop is a move. Obeying an order is none, and a nudge only if it mends a refused move."""
        if not counts_moves(game, state):
            return True
        is_ordered = any(order.figure == figure.name and order.kind != "attack" for order in state.orders)
        if is_ordered or hop_mm > NUDGE_MM or figure.name in self._refused:
            return not is_ordered
        seen_mm = self.seen[figure.tag or 0].at_mm
        return hop_mm > JITTER_MM and self.progress.matching(game, state).makes_contact(figure, seen_mm)

    def retag(self, game: Game[Any], state: State[Any]) -> Action | None:
        return self.progress.retag(game, state, self._dismissed)

    def refuse_seen(self, state: State[Any], action: Action, refusal: RefusedError) -> None:
        """Remember why a move on the table was refused. One that only has to wait is proposed again."""
        if action.kind == Kind.MOVE and action.at_mm:
            self._refused[action.figure] = (action.at_mm, refusal)
            if not refusal.for_now:
                self._settle(state, action.figure)

    def refuse_drag(self, action: Action, refusal: RefusedError) -> None:
        if action.kind == Kind.MOVE and action.at_mm and not refusal.for_now:
            self._dragged = {action.figure: (action.at_mm, refusal)}

    def acted(self, state: State[Any], action: Action) -> None:
        """Note an action, and forget what it makes stale: any refused drag, and this figure's pending move."""
        self._dragged.clear()
        self._refused.pop(action.figure, None)
        self._settle(state, action.figure)
        if action.kind in (Kind.REMOVE, Kind.ASSIGN):  # a tag that was just freed is not taken up again unasked
            self._dismissed |= self.seen.keys() - state.tag_owners().keys()
            self._dismissed -= set(action.numbers)

    def _settle(self, state: State[Any], name: str) -> None:
        if name in state.figures and (tag := state.figures[name].tag) is not None:
            self._moved.pop(tag, None)

    def restart(self) -> None:
        for memory in (self._moved, self._refused, self._dragged, self._dismissed):
            memory.clear()

    def rewound(self, state: State[Any]) -> None:
        """Note an undo. The table is now ahead of the game, and must not push it forward again."""
        self.restart()
        self._dismissed = set(self.seen) if state.stage == "setup" else self.seen.keys() - state.tag_owners().keys()

    def dismiss(self, action: Action) -> None:
        self._dragged.pop(action.figure, None)
        self._dismissed.update(action.numbers)

    def disputes(self, game: Game[Any], state: State[Any]) -> tuple[Dispute, ...]:
        if state.stage == "over":
            return ()
        misplaced = self._unordered(game, state)
        found = []
        for figure in state.figures.values():
            seen_mm = misplaced.get(figure.name)
            tried_mm, refusal = self._refused.get(figure.name, (None, None))
            if seen_mm and refusal and tried_mm == seen_mm:
                found.append(_refusal_dispute(figure, seen_mm, refusal))
            elif seen_mm and state.orders:
                found.append(
                    Dispute(figure.name, f"Put {_called(game, figure)} back", (), seen_mm, figure.at_mm, None, ())
                )
            elif figure.name in self._dragged:
                found.append(_refusal_dispute(figure, *self._dragged[figure.name], Action(Kind.DISMISS, figure.name)))
        if state.stage == "play":
            found += [_terrain_dispute(f, seen) for f, seen in self._shifted(state) if f.tag not in self._dismissed]
        return tuple(found)

    def put_back(self, game: Game[Any], state: State[Any]) -> tuple[OrderView, ...]:
        """List the miniatures to put back. While there are orders they are disputes, so as not to hide those."""
        misplaced = {} if state.orders else self._unordered(game, state)
        unexplained = {name for name, at_mm in misplaced.items() if self._refused.get(name, (None,))[0] != at_mm}
        return self.progress.put_back(game, state, unexplained)

    def _unordered(self, game: Game[Any], state: State[Any]) -> dict[str, Point]:
        """Return the misplaced figures that have no pending order or roll. Any of a pool may be filling an order."""
        ordered = {order.figure for order in state.orders if order.kind != "attack"}
        matching = self.progress.matching(game, state)
        pools = {f.profile for f in state.figures.values() if f.name in ordered and matching.is_pooled(f)}
        ordered.add(state.pending.action.figure if state.pending else "")
        return {
            figure.name: seen.at_mm
            for figure, seen in self._misplaced(game, state)
            if figure.name not in ordered and figure.profile not in pools
        }

    def _misplaced(self, game: Game[Any], state: State[Any]) -> Iterable[tuple[Figure, Seen]]:
        matching = self.progress.matching(game, state)
        for figure in state.figures.values():
            if figure.tag in self.seen and not matching.stands_at(figure, figure.at_mm):
                yield figure, self.seen[figure.tag]

    def _shifted(self, state: State[Any]) -> Iterable[tuple[Feature, Seen]]:
        for feature in state.terrain:
            if feature.tag in self.seen:
                seen = self.seen[feature.tag]
                at_mm = feature.now_at_mm or feature.tag_at_mm
                heading_deg = feature.now_heading_deg if feature.now_at_mm else feature.tag_heading_deg
                turned_deg = abs((seen.heading_deg - heading_deg + 180) % 360 - 180)
                if not at_mm or math.dist(at_mm, seen.at_mm) > TERRAIN_SLACK_MM or turned_deg > TERRAIN_SLACK_DEG:
                    yield feature, seen


def _terrain_move(feature: Feature, seen: Seen) -> Action:
    return Action(Kind.MOVE_TERRAIN, target=feature.name, at_mm=seen.at_mm, heading_deg=seen.heading_deg)


def _terrain_dispute(feature: Feature, seen: Seen) -> Dispute:
    buttons = (
        Button("Move it in the game", _terrain_move(feature, seen)),
        Button("Leave it", Action(Kind.DISMISS, numbers=(feature.tag or 0,)), "It is only a lifted roof, or a bump"),
    )
    belongs_mm = feature.now_at_mm or feature.tag_at_mm or seen.at_mm
    return Dispute(feature.name, f"Terrain has moved: {feature.name}", (), seen.at_mm, belongs_mm, None, buttons)


def _called(game: Game[Any], figure: Figure) -> str:
    return f"the {noun} that the map marks" if (noun := game.presenter.noun(figure)) else figure.name


def _refusal_dispute(figure: Figure, seen_mm: Point, refusal: RefusedError, dismissal: Action | None = None) -> Dispute:
    allow = Button("Allow it", Action(Kind.ALLOW, figure.name, tool="move", at_mm=seen_mm), "The players' call")
    buttons = ([allow] if refusal.overrulable else []) + ([Button("Never mind", dismissal)] if dismissal else [])
    text = f"{figure.name}'s move has to wait" if refusal.for_now else f"{figure.name} cannot move there"
    return Dispute(figure.name, text, refusal.reasons, seen_mm, figure.at_mm, refusal.ghost_mm, tuple(buttons))
