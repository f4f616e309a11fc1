"""Answer questions about the table: what a figure stands on, where it can walk, and whom it touches."""

from collections.abc import Iterable
from functools import lru_cache

import shapely
from msgspec import structs

from engine.core.caching import by_identity
from engine.core.events import Reason
from engine.core.kit.figures import put_at
from engine.core.kit.free_ground import TOUCH_MM, Battlefield, TerrainPiece, apart_mm, base_of, field_of
from engine.core.kit.movement import settled
from engine.core.position import Homebrew
from engine.core.state import Figure, amend
from engine.core.terrain import HEIGHTS_MM, HOLLOW, ROOFED, STREET_HEIGHTS_MM, Feature, shape_of
from engine.games.zeds_and_ragers.data import book
from engine.games.zeds_and_ragers.data.book import CoverClass, TerrainRule
from engine.games.zeds_and_ragers.data.custom import catalogue
from engine.games.zeds_and_ragers.state import DODGED, ROOF, GameState, foes
from engine.geometry.plane import INCH_MM, Point
from storage.names import fold
from storage.shapes import Mat

GROUND = ""
HEAD_MM = 32.0  # a figure's height, ours
ARMS_LENGTH_MM = INCH_MM  # ours: a door, a search site or cover is at hand when it is this near
LOW = frozenset({"low"})


class Board:
    """The terrain, divided into decks.

    A deck is the ground, which includes hills, or the top of a solid piece, which goes by that piece's name.
    """

    def __init__(self, mat: Mat, terrain: tuple[Feature, ...], covers: tuple[CoverClass | None, ...]) -> None:
        usual_mm = HEIGHTS_MM | STREET_HEIGHTS_MM
        self.heights_mm = {f.name: usual_mm[f.kind] if f.height_mm is None else f.height_mm for f in terrain}
        self.rules = {f.name: self._rule(f, cover) for f, cover in zip(terrain, covers, strict=True)}
        self.shapes = {feature.name: shape_of(mat, feature) for feature in terrain}
        self.field = field_of(mat, terrain, tuple(self.rules.values()))
        areas = sorted((f for f in terrain if self.shapes[f.name].area), key=lambda f: -self.heights_mm[f.name])
        self.tops = [f.name for f in areas if self.rules[f.name].going == "solid" and not self.rules[f.name].hurdle]
        self.hurdles = frozenset(rule.hurdle for rule in self.rules.values() if rule.hurdle)
        self._hills = [feature.name for feature in areas if feature.kind == "hill"]
        self._towers = [feature.name for feature in areas if feature.kind in ROOFED]
        self._rooms = [feature.name for feature in areas if feature.kind in HOLLOW]
        self._fields: dict[tuple[str, frozenset[str]], Battlefield[TerrainRule]] = {}
        shapely.prepare(list(self.shapes.values()))

    def deck(self, figure: Figure) -> str:
        """Return the piece that the figure is `on` or has climbed, if it is still over it, or else a tower there."""
        if not (figure.on or self._towers or figure.noted(ROOF)):
            return GROUND
        claimed = [name for name in (figure.on, *figure.noted(ROOF), *self._towers) if name and name in self.tops]
        return next(iter(self._holding(claimed, figure.at_mm)), GROUND)

    def underfoot(self, figure: Figure) -> tuple[str, ...]:
        """Return the pieces that the figure stands on, highest first."""
        deck, hills = self.deck(figure), self._holding(self._hills, figure.at_mm)
        return (deck, *hills) if deck else tuple(hills)

    def top_at(self, at_mm: Point) -> str:
        """Return the solid piece at a point that a figure can stand on but not inside."""
        return next((name for name in self._holding(self.tops, at_mm) if name not in self._rooms), GROUND)

    def rooms_at(self, at_mm: Point) -> list[str]:
        return self._holding(self._rooms, at_mm)

    def floor_mm(self, underfoot: tuple[str, ...]) -> float:
        return self.heights_mm[underfoot[0]] if underfoot else 0.0

    def going(self, deck: str, crossing: frozenset[str] = LOW) -> Battlefield[TerrainRule]:
        """Return a deck's walkable ground, with the kinds of hurdle in `crossing` open and the others solid."""
        key = deck, crossing & self.hurdles
        if key not in self._fields:
            pieces = (_as_hurdle(piece, crossing) for piece in self.field.pieces)
            self._fields[key] = Battlefield(self.shapes[deck]) if deck else Battlefield(self.field.floor, pieces)
        return self._fields[key]

    def _rule(self, feature: Feature, cover: CoverClass | None) -> TerrainRule:
        rule = book.TERRAIN[feature.kind]
        hides = rule.blocks_sight or (rule.opaque and self.heights_mm[feature.name] > HEAD_MM)
        return structs.replace(rule, blocks_sight=hides, cover=cover or rule.cover)

    def _holding(self, names: Iterable[str], at_mm: Point) -> list[str]:
        return [name for name in names if shapely.contains_xy(self.shapes[name], *at_mm)]


def _as_hurdle(piece: TerrainPiece[TerrainRule], crossing: frozenset[str]) -> TerrainPiece[TerrainRule]:
    if not piece.rule.hurdle:
        return piece
    return piece._replace(rule=structs.replace(piece.rule, going="open" if piece.rule.hurdle in crossing else "solid"))


_built = lru_cache(maxsize=8)(Board)


@by_identity
def _board(mat: Mat, terrain: tuple[Feature, ...], homebrew: Homebrew) -> Board:
    entered = catalogue(homebrew).covers
    return _built(mat, terrain, tuple(entered.get(fold(f.name)) for f in terrain))


def board_of(state: GameState) -> Board:
    return _board(state.mat, state.terrain, state.homebrew)


def put_on(figure: Figure, deck: str) -> Figure:
    return structs.replace(figure, on=deck or None).noting(ROOF, (deck,) if deck else ())


def neighbours(state: GameState, figure: Figure) -> list[Figure]:
    """Return the other figures on the same deck."""
    board = board_of(state)
    deck = board.deck(figure)
    return [other for other in state.figures.values() if other.name != figure.name and board.deck(other) == deck]


def at_hand(state: GameState, figure: Figure) -> list[TerrainPiece[TerrainRule]]:
    """Return the terrain pieces within arm's length of a figure on the ground."""
    board = board_of(state)
    return [] if board.deck(figure) else board.field.near(base_of(figure), ARMS_LENGTH_MM + state.error_mm)


def shelter(state: GameState, figure: Figure) -> TerrainPiece[TerrainRule] | None:
    """Return the best cover that the figure is in or beside, for morale."""
    underfoot = board_of(state).underfoot(figure)
    pieces = (piece for piece in at_hand(state, figure) if piece.rule.grade and piece.name not in underfoot)
    return max(pieces, key=lambda piece: piece.rule.grade, default=None)


def in_contact(state: GameState, one: Figure, other: Figure) -> bool:
    if apart_mm(one, other) > TOUCH_MM:
        return False
    board = board_of(state)
    if (deck := board.deck(one)) != board.deck(other):
        return False
    return all(piece.rule.going != "solid" for piece in board.going(deck).crossed(one.at_mm, other.at_mm))


def touching_foes(state: GameState, figure: Figure) -> list[Figure]:
    return [foe for foe in foes(state, figure) if in_contact(state, figure, foe)]


def engaged(state: GameState, figure: Figure) -> list[Figure]:
    """Return the foes that the figure is in melee with. A Dodge ends a melee, though the bases still touch."""
    touched = touching_foes(state, figure)
    return [foe for foe in touched if foe.name not in figure.noted(DODGED) and figure.name not in foe.noted(DODGED)]


def standing_room(state: GameState, figure: Figure, at_mm: Point) -> list[Reason]:
    board, there = board_of(state), put_at(figure, at_mm)
    return board.going(board.deck(there)).crowding(figure, at_mm, neighbours(state, there))


def settle(state: GameState, figure: Figure, at_mm: Point) -> Point:
    board, there = board_of(state), put_at(figure, at_mm)
    return settled(state, board.going(board.deck(there)).ground(base_of(there)), at_mm, neighbours(state, there))


def toggle_door(state: GameState, name: str) -> None:
    """Open or shut a door. An open door becomes a doorway, on the map and in the rules."""
    is_open = name in state.rules.opened
    kind, opened = "door" if is_open else "doorway", sorted({*state.rules.opened} ^ {name})
    state.terrain = tuple(structs.replace(f, kind=kind) if f.name == name else f for f in state.terrain)
    amend(state, opened=tuple(opened))
