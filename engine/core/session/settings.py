"""What the engine's process is started with."""

from msgspec import Struct

from engine.core.position import OwnRules, Position
from storage.shapes import Mat, Terrain


class Settings(Struct, frozen=True):
    saves: str  # the folder of saved games; the demo has its own
    game: str | OwnRules | None = None  # none resumes the last game played, whichever it was
    mat: Mat | None = None  # the players' own table, with `terrain`; none plays on the game's own map
    terrain: tuple[Terrain, ...] = ()
    camera: bool = False  # tagged figures are moved by hand, and checked against what is seen
    demo: bool = False  # the game's own map, with tags 10 and up on the players' figures, already under way
    tag_enemy: bool = False  # in the demo, the figures that the game plays have tags too
    tag_players: bool = True  # in the demo
    scenario: str | Position | None = None  # one of the game's, or the players' own. Only a game of it is resumed
    seed: int | None = None  # for the dice of new games; none is chance
