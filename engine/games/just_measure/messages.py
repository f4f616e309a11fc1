"""The words for Just measure's events and refusals."""

from engine.core.events import EventKind, ReasonKind


class Told(EventKind):
    MOVED = "{figure} is {distance} from its mark."
    MARKED = "Marked. Moves are measured from here."
    RENAMED = "{figure} is now called {name}."
    SIDED = "{figure} is now on the {side} side."
    ON_FLOOR = "{figure} is on {floor}."
    WOUNDS = "{figure} has {wounds:count|wound}."


class Why(ReasonKind):
    NO_LENGTH = "Type a number from 0 to 100, such as 2 or 1.5."
    NO_NAME = "Type a name."
    NO_SUCH_HEIGHT = "Give a height from 1 to {most} mm."
    NAME_TAKEN = "Something on the table is already called {name}. Give each its own name."
