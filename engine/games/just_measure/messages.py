"""The words for Just measure's events."""

from engine.core.events import EventKind


class Told(EventKind):
    MOVED = "{figure} is {distance} from its mark."
    MARKED = "Marked. Moves are measured from here."
