"""Sight between figures: flat, or by true height with that house rule."""

from collections.abc import Sequence

from engine.core.kit.height.house_rule import TRUE_HEIGHT, Sighting
from engine.core.kit.height.scene import scene_of
from engine.core.state import Figure
from engine.games.twilight_world.rules.board import Sight, board_of
from engine.games.twilight_world.state import GameState, enemies, square_of


def sights(state: GameState, looker: Figure, targets: Sequence[Figure]) -> list[Sight]:
    """Return the terrain that blocks or covers each target."""
    if TRUE_HEIGHT in state.switches:
        return [_by_height(state, looker, target) for target in targets]
    ends, ignoring = [square_of(state, target) for target in targets], [_stood_on(looker, each) for each in targets]
    return board_of(state).sights(square_of(state, looker), ends, ignoring)


def blocked(state: GameState, pairs: Sequence[tuple[Figure, Figure]]) -> list[bool]:
    """Return whether each looker's sight of its target is blocked."""
    if TRUE_HEIGHT in state.switches:
        scene = scene_of(state)
        return [not scene.sees(scene.stance(looker), scene.stance(target)) for looker, target in pairs]
    lines = [(square_of(state, looker), square_of(state, target)) for looker, target in pairs]
    return board_of(state).blocked(lines, [_stood_on(*pair) for pair in pairs])


def is_screened_by(seen: Sighting, figure: Figure) -> bool:
    """Return whether a figure on the line hides some of the target, by true height."""
    return figure.name in seen.scene.look(seen.looker, seen.target, [seen.scene.stance(figure)]).hidden_by


def can_hide(state: GameState, hero: Figure) -> bool:
    """Return whether the hero is in cover, or behind it from every enemy. With none out, it must be beside some."""
    board, square, foes = board_of(state), square_of(state, hero), enemies(state, hero)
    if any(piece.kind != "hill" for piece in board.cover_at(square)):
        return True
    if not foes:
        return square in board.indoors or board.is_beside_cover(square)
    if TRUE_HEIGHT in state.switches:
        views = [_by_height(state, foe, hero) for foe in foes]
    else:
        views = sights(state, hero, foes)
    return all(view.blockers or view.cover for view in views)


def _stood_on(*figures: Figure) -> set[str]:
    return {figure.on for figure in figures if figure.on}


def _by_height(state: GameState, looker: Figure, target: Figure) -> Sight:
    scene = scene_of(state)
    seen = Sighting(scene, scene.stance(looker), scene.stance(target), [])
    pieces = tuple(scene.floors.pieces[name] for name in seen.look.hidden_by)
    return Sight((), pieces, seen) if seen.line_mm else Sight(pieces, (), seen)
