"""What a game tells a device. One page draws these for every game, so nothing here names one."""

from typing import Literal

from msgspec import Struct

from engine.core.action import Action
from engine.geometry.plane import Point, Ring


class Shown(Struct, frozen=True):
    pass


class Button(Shown, frozen=True):
    label: str
    action: Action
    detail: str = ""  # a second, smaller line
    primary: bool = False
    chosen: bool = False  # the current one of a set of settings
    confirm: str = ""  # ask this before sending


class Menu(Shown, frozen=True):
    title: str
    buttons: tuple[Button, ...]


class Shape(Shown, frozen=True):
    """An overlay. Rings are filled even-odd; a line is open; a spot is a small sign at one point."""

    style: Literal[
        "reach", "range", "blast", "shade", "goal", "noise", "obstacle", "casualty", "path", "seen", "spawn", "threat"
    ]
    rings_mm: tuple[Ring, ...] = ()
    line_mm: tuple[Point, ...] = ()
    spot_mm: Point | None = None
    label: str = ""


class TableView(Shown, frozen=True):
    width_mm: float
    depth_mm: float
    square_mm: float | None
    snaps: bool  # figures stand on squares in this game


class TerrainView(Shown, frozen=True):
    name: str
    kind: str
    rings_mm: tuple[Ring, ...]
    label_mm: Point
    height_mm: float
    tag: int | None = None


class Track(Shown, frozen=True):
    label: str
    value: int
    limit: int | None = None


class FigureView(Shown, frozen=True):
    name: str
    badge: str  # up to three letters or digits, for the base
    profile: str
    side: str
    team: int  # 0 for the players' side, 1 for the enemy, higher for others: picks the look
    at_mm: Point
    base_mm: float
    tag: int | None = None
    health: Track | None = None  # only for figures that can take more than one wound
    status: tuple[str, ...] = ()
    ready: bool = False  # may still act this turn
    down: bool = False


class OrderView(Shown, frozen=True):
    """One thing for the players to do with the miniatures.

    The state already has the figure at `to_mm`. Until the orders are confirmed, its miniature is at `path_mm[0]`, or,
    for a spawn, still in the box. An attack's `path_mm` runs from the attacker to the victim.
    """

    number: int
    kind: Literal["move", "spawn", "attack", "remove"]
    figure: str
    to_mm: Point
    path_mm: tuple[Point, ...]
    text: str
    why: str


class Prompt(Shown, frozen=True):
    """Real dice are wanted. Send `action` with their faces as its `numbers`, or press one of `buttons`."""

    text: str
    count: int
    sides: int
    action: Action
    buttons: tuple[Button, ...]


class Dispute(Shown, frozen=True):
    """A miniature is not where the game has it, or a move was refused."""

    figure: str
    text: str
    reasons: tuple[str, ...]
    seen_mm: Point | None  # where it was put; none if it is off the table
    belongs_mm: Point  # where the game has it
    ghost_mm: Point | None  # the nearest place to `seen_mm` that it may go
    buttons: tuple[Button, ...]


class Roll(Shown, frozen=True):
    label: str
    faces: tuple[int, ...]
    sides: int = 6
    needs: int | None = None  # faces of this or more succeeded
    by_hand: bool = False


class Line(Shown, frozen=True):
    """A sentence of the game's story. `loud` marks an outcome that players must not miss."""

    text: str
    roll: Roll | None = None
    loud: bool = False


class PieceView(Shown, frozen=True):
    id: int
    at_mm: Point
    heading_deg: float
    owner: str | None  # the figure or terrain that carries this tag


class View(Shown, frozen=True):
    revision: int
    game: str
    title: str
    save: str  # names this game among all those played; it changes with a new game
    seat: str
    stage: Literal["setup", "play", "over"]
    headline: str
    hint: str
    table: TableView
    terrain: tuple[TerrainView, ...]
    figures: tuple[FigureView, ...]
    pieces: tuple[PieceView, ...]
    shapes: tuple[Shape, ...]
    tracks: tuple[Track, ...]
    buttons: tuple[Button, ...]  # what moves the game on: start, confirm the orders, end the turn
    menus: tuple[Menu, ...]  # settings, and a new game
    prompt: Prompt | None
    orders: tuple[OrderView, ...]
    disputes: tuple[Dispute, ...]
    latest: tuple[Line, ...]  # what the last action led to
    story: tuple[Line, ...]  # the lines before those, oldest first; only the most recent
    undo: Button | None  # none when there is nothing to take back
    rewinds: int  # rises with each undo
    notices: tuple[str, ...] = ()  # trouble outside the game, such as a damaged save


class Tool(Shown, frozen=True):
    name: str
    detail: str
    aimed: bool = False  # it is aimed at a place: a tap on the map asks again, with `at_mm`
    chosen: bool = False


class Dial(Shown, frozen=True):
    """A size that the player may set. The page asks again with the new value under `key`."""

    key: str
    label: str
    value: float
    low: float
    high: float
    step: float
    unit: str


class Target(Shown, frozen=True):
    """One figure, as the picked figure's tool finds it."""

    figure: str
    verdict: Literal["clear", "obscured", "blocked", "far", "caught", "shielded"]
    badge: str  # a few characters for the map, such as "37%"
    facts: tuple[str, ...]  # short: "6 squares", "cover +1", "kill 37%"
    why: tuple[str, ...]  # whole sentences: the ruling's reasons
    line_mm: tuple[Point, ...] = ()
    shapes: tuple[Shape, ...] = ()  # what is in the way; drawn when this target is picked
    buttons: tuple[Button, ...] = ()  # the first is the usual attack


class Focus(Shown, frozen=True):
    """The answer to a `Question`."""

    title: str
    lines: tuple[str, ...] = ()
    tools: tuple[Tool, ...] = ()
    shapes: tuple[Shape, ...] = ()
    targets: tuple[Target, ...] = ()  # best first
    buttons: tuple[Button, ...] = ()
    dials: tuple[Dial, ...] = ()
    menus: tuple[Menu, ...] = ()  # rarer things, folded away
