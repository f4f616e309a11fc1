"""The lines of a game's log, with its rolls and choices."""

from msgspec import Struct

from engine.core.events import Event, StoredFact


class Roll(Struct, frozen=True):
    label: str
    faces: tuple[int, ...]
    sides: int = 6
    needs: int | None = None  # faces of this or more succeeded
    by_hand: bool = False
    throws: int = 0  # the state's count after it
    was: tuple[int, ...] = ()  # what it showed before the players overruled it
    void: bool = False  # it was rolled again
    die: int | None = None  # or only this one of its dice was
    at_most: int | None = None  # where low rolls succeed
    names: tuple[str, ...] = ()  # of the faces, for stones and counters
    key: str = ""  # tells it from other rolls when the action is played again

    def is_same_roll(self, other: "Roll") -> bool:
        """A roll in a save of the first release has no key, and only its label can tell."""
        return self.key == other.key if self.key and other.key else self.label == other.label

    def told(self, faces: tuple[int, ...]) -> list[str]:
        return [self.names[face - 1] if self.names else str(face) for face in faces]


class Choice(Struct, frozen=True):
    question: str
    figure: str
    answer: str  # the option's label
    index: int
    seat: str = ""  # the one that was asked
    key: str = ""  # likewise
    answer_key: str = ""


class Line(Struct, frozen=True):
    """A sentence of the game's story. `loud` marks an outcome that players must not miss."""

    text: str
    roll: Roll | None = None
    loud: bool = False
    turn: int = 0
    echo: bool = False  # it repeats what has been told, to keep it in sight
    choice: Choice | None = None
    hidden_from: tuple[str, ...] = ()  # seats
    event: str = ""  # the kind of event that it tells of
    facts: dict[str, StoredFact] = {}

    @classmethod
    def of(cls, event: Event, *, loud: bool = False, turn: int = 0) -> "Line":
        return cls(event.text, loud=loud, turn=turn, event=event.kind.id, facts=event.stored_facts())
