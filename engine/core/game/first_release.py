"""Run a game that is written as the first release's manual showed: one class that has every method itself."""

from typing import Any

from engine.core.game.catalogue import Catalogue
from engine.core.game.presenter import Presenter
from engine.core.game.rules import RuleSet


def parts_of(game: Any) -> tuple[RuleSet[Any], Presenter[Any], Catalogue]:
    return _part(RuleSet, game, state_type=game.rules_type), _part(Presenter, game), _part(Catalogue, game)


def _part(kind: type[Any], game: object, **more: object) -> Any:
    """Make a part that takes from the game each member that the game has."""
    members = {name: getattr(game, name) for name in vars(kind) if not name.startswith("_") and hasattr(game, name)}
    return type(kind.__name__, (kind,), members | more)()
