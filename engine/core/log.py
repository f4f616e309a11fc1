"""The lines of a game's log, with its rolls and choices."""

from msgspec import Struct, structs

from engine.core.counting import Counting, Tally
from engine.core.events import Event, StoredFact
from engine.geometry.plane import Point


class Roll(Struct, frozen=True):
    label: str
    faces: tuple[int, ...]  # none if the players gave only a `tally`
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
    by: str = ""  # the figure that is lucky if it succeeds
    counting: Counting | None = None  # set if a tally will do
    tally: Tally | None = None
    was_tally: Tally | None = None  # as `was`
    seat: str = ""  # whose dice they are, in a game with several

    @property
    def dice(self) -> int:
        return self.tally.dice if self.tally else len(self.faces)

    @property
    def least_hit(self) -> int:
        """The lowest face that a tally counts. Where no single die can succeed, that is the highest."""
        return min(self.needs or self.sides, self.sides)

    @property
    def for_rules(self) -> tuple[int, ...]:
        return self.tally.stand_ins(self.least_hit) if self.tally else self.faces

    @property
    def shown(self) -> list[str]:
        """What it shows, as players read it."""
        return [self.tally.text] if self.tally else self.told(self.faces)

    @property
    def first_shown(self) -> list[str]:
        """What it showed before it was overruled, if it was."""
        return [self.was_tally.text] if self.was_tally else self.told(self.was)

    def showing(self, result: tuple[int, ...] | Tally) -> "Roll":
        if isinstance(result, Tally):
            return structs.replace(self, faces=(), tally=result)
        return structs.replace(self, faces=result, tally=None)

    def is_same_roll(self, other: "Roll") -> bool:
        """Say whether two rolls are for the same thing. In a save of the first release, only the label can tell."""
        return self.key == other.key if self.key and other.key else self.label == other.label

    def told(self, faces: tuple[int, ...]) -> list[str]:
        """Return faces as players read them: by name, if they have names."""
        return [self.names[face - 1] if self.names else str(face) for face in faces]


class Choice(Struct, frozen=True):
    question: str
    figure: str
    answer: str  # the option's label
    index: int
    seat: str = ""  # the one that was asked
    key: str = ""  # as on `Roll`
    answer_key: str = ""
    secret: bool = False  # the log does not tell the answer

    def answers(self, question: str, key: str) -> bool:
        """Say whether this answers a question. In a save of the first release, only its words can tell."""
        return self.key == key if self.key else self.question == question


class Hurt(Struct, frozen=True):
    """Harm that a figure came to, for the battle report."""

    figure: str
    side: str
    at_mm: Point
    wounds: int
    killed: bool = False
    by: str = ""  # a figure, if one did it


class Line(Struct, frozen=True):
    """A sentence of the game's log. `loud` marks an outcome that players must not miss."""

    text: str
    roll: Roll | None = None
    loud: bool = False
    turn: int = 0
    echo: bool = False  # it repeats what has been told, to keep it in sight
    choice: Choice | None = None
    hidden_from: tuple[str, ...] = ()  # seats
    event: str = ""  # the kind of event that it tells of
    facts: dict[str, StoredFact] = {}
    hurts: tuple[Hurt, ...] = ()
    ordered: tuple[str, ...] = ()  # the figures given orders since the line before, whose moves the story tells first

    @classmethod
    def of(cls, event: Event, *, loud: bool = False, turn: int = 0) -> "Line":
        return cls(event.text, loud=loud, turn=turn, event=event.kind.id, facts=event.stored_facts())

    def without_facts(self) -> "Line":
        """Return the line with only what its words say: no kind of event, no facts and no keys."""
        roll = self.roll and structs.replace(self.roll, key="", by="")
        choice = self.choice and structs.replace(self.choice, key="", answer_key="")
        return structs.replace(self, roll=roll, choice=choice, event="", facts={}, hurts=(), ordered=())
