"""Draw a set-up before the game begins, so that players can lay the table out."""

from msgspec import Struct

from engine.core.game import HOST, Game
from engine.core.position import Position
from engine.core.scenario.fitting import SOURCE
from engine.core.scenario.loading import set_out
from engine.core.state import R
from engine.core.view import FigureView, Shape, TerrainView
from engine.core.views.building import terrain_view


class SetupPreview(Struct, frozen=True):
    terrain: tuple[TerrainView, ...]
    figures: tuple[FigureView, ...]
    shapes: tuple[Shape, ...]
    review: tuple[str, ...]


def preview(game: Game[R], position: Position) -> SetupPreview:
    """Describe a set-up for drawing, or raise `InputError`."""
    state = set_out(game, position, SOURCE, make_room=True)
    summary = game.presenter.summary(state, HOST)
    return SetupPreview(
        tuple(terrain_view(state.mat, f) for f in state.terrain),
        summary.figures,
        summary.shapes,
        tuple(game.presenter.review(state)),
    )
