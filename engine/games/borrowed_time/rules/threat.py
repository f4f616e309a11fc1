"""The events that a scenario puts on the Threat track."""

from engine.core.action import RefusedError
from engine.core.state import amend
from engine.games.borrowed_time.ai import spawns
from engine.games.borrowed_time.data.book import catalogue
from engine.games.borrowed_time.messages import Told, Why
from engine.games.borrowed_time.state import GameContext, GameState, ThreatEvent
from storage.names import fold


def check_events(state: GameState) -> None:
    """Refuse to start a game with an event whose zombies could not come."""
    for event in state.rules.plan.events:
        for typed in event.spawn:
            if not (profile := _zombie_named(state, typed)):
                raise RefusedError(Why.EVENT_NEEDS_ZOMBIE(threat=event.threat, name=typed))
            if not spawns.points_for(state, profile):
                raise RefusedError(Why.EVENT_NEEDS_SPAWN_POINT(threat=event.threat, profile=profile))


def to_come(state: GameState) -> list[ThreatEvent]:
    left = (event for event in state.rules.plan.events if event.threat > state.rules.last_event_at)
    return sorted(left, key=lambda event: event.threat)


def resolve_events(ctx: GameContext) -> None:
    """Resolve, once each, the events on the spaces that Threat has reached or passed."""
    state = ctx.state
    for event in [each for each in to_come(state) if each.threat <= state.rules.threat]:
        amend(state, last_event_at=event.threat)
        ctx.emit(Told.THREAT_EVENT(threat=event.threat, text=event.text), loud=True)
        for typed in event.spawn:
            spawns.spawn_at_a_point(ctx, _zombie_named(state, typed), f"The event at Threat {event.threat} brings it.")


def _zombie_named(state: GameState, typed: str) -> str:
    profiles = catalogue(state.homebrew).profiles
    return next((name for name, profile in profiles.items() if profile.zombie and fold(name) == fold(typed)), "")
