"""What a tablet, the camera or an automatic player asks the engine to do, or to tell."""

from storage.shapes import Name, Record, Spot


class Action(Record, frozen=True):
    """One flat shape for every game, so that the page can carry actions that it does not understand.

    The page makes only one kind itself: "move", with `figure` and `at_mm`. All others come to it on buttons.
    """

    kind: Name
    figure: Name = ""
    target: Name = ""
    tool: Name = ""  # a weapon, a profile, a setting: whatever the action is done with
    at_mm: Spot | None = None
    numbers: tuple[int, ...] = ()  # dice as rolled, a count of dice, or a tag's id


class Question(Record, frozen=True):
    """What the player has picked on the map. It changes nothing, and is answered with a `Focus`."""

    figure: Name = ""
    tool: Name = ""  # none means the figure's best
    at_mm: Spot | None = None  # where an area tool is aimed
    tag: int | None = None  # in place of a figure: a tag that nobody owns
