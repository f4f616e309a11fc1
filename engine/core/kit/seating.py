"""Seats for a game in which a player may take over the enemy."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.core.action import Action, Kind
from engine.core.events import Reason
from engine.core.game import ANY_SEATS, HOST, RuleSet, Seating
from engine.core.state import Figure, R, State


@dataclass(frozen=True)
class EnemySeating(Seating[R]):
    """The host does everything. The enemy's player answers its choices, throws its dice and places its miniatures."""

    rules: RuleSet[R]  # the enemy's miniatures are those that it calls automatic
    switch: str  # the house rule that opens the enemy's seat
    names: Mapping[str, str]  # of the host's seat and the enemy's, by id, while the switch is on
    refusal: Reason  # for anything else that the enemy's player tries
    roll_kinds: tuple[str, ...] = ()  # those that the enemy's player throws

    def seats(self, state: State[R]) -> Mapping[str, str]:
        return self.names if self.switch in state.switches else super().seats(state)

    def owner(self, state: State[R], figure: Figure | None, roll_kind: str = "") -> str:
        is_enemys = roll_kind in self.roll_kinds if roll_kind else figure and self.rules.is_automatic(state, figure)
        return list(self.seats(state))[-1] if is_enemys else HOST

    def forbids(self, state: State[R], seat: str, action: Action) -> Reason | None:
        if seat == HOST or action.kind in ANY_SEATS:
            return None
        figure = state.figures.get(action.figure) if action.kind in (Kind.MOVE, Kind.ALLOW) else None
        return None if figure is not None and self.rules.is_automatic(state, figure) else self.refusal
