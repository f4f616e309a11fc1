"""The words for Just measure's events and refusals."""

from engine.core.events import EventKind, ReasonKind


class Told(EventKind):
    MOVED = "{figure} is {distance} from its mark."
    MARKED = "Marked. Moves are measured from here."


class Why(ReasonKind):
    NO_SUCH_ACTION = 'There is no action "{kind}" here.'
