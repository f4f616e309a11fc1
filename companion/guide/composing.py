"""From a set-up and the tags on the table to the position that the engine opens."""

from functools import lru_cache

from msgspec import structs

from companion.guide.change import Scene
from companion.guide.setup import Member, Setup, plain
from engine import games
from engine.core.position import Placement, Position
from engine.core.scenario.custom_profiles import merged
from engine.core.scenario.fitting import compose
from engine.core.space import is_on_table


def scenarios(game_id: str, scene: Scene) -> dict[str, Position]:
    return _shipped(game_id, scene.seed) | {key: own for key, own in scene.own_scenarios.items() if own.game == game_id}


@lru_cache(maxsize=8)
def _shipped(game_id: str, seed: int) -> dict[str, Position]:
    return games.find(game_id).scenarios(seed)


def scenario_id(setup: Setup, scene: Scene) -> str:
    game, known = setup.definition, scenarios(setup.game, scene)
    if setup.scenario in known:
        return setup.scenario
    as_it_stands = setup.terrain or (scene.has_camera and not game.has_enemy)
    return game.open_table if as_it_stands else next(iter(known))


def uses_scenario_terrain(setup: Setup, scene: Scene) -> bool:
    has_some = bool(scenarios(setup.game, scene)[scenario_id(setup, scene)].terrain)
    return has_some and (setup.scenario_terrain or not setup.terrain)


def is_playing(member: Member, setup: Setup, scene: Scene) -> bool:
    """A remembered figure plays if its tag is on the table. With no camera to say, they all do."""
    if member.tag is None or not scene.has_camera:
        return True
    return member.tag in scene.tags and is_on_table(setup.table, scene.tags[member.tag].at_mm)


def position_of(setup: Setup, scene: Scene) -> Position:
    game, army = setup.definition, setup.army
    scenario = scenarios(setup.game, scene)[scenario_id(setup, scene)]
    homebrew = merged(scenario.homebrew, army.homebrew)
    laid_out = uses_scenario_terrain(setup, scene)

    def placed(member: Member) -> Placement:
        tag = member.tag if scene.has_camera else None
        return Placement(
            member.profile, side=member.side, tag=tag, at_mm=None if tag is None or laid_out else scene.tags[tag].at_mm
        )

    figures = [placed(member) for member in army.figures if is_playing(member, setup, scene)]
    terrain = None if laid_out else [plain(piece) for piece in setup.terrain]
    position = compose(game, structs.replace(scenario, homebrew=homebrew), setup.table, terrain, figures)
    return structs.replace(
        position,
        marks=position.marks if setup.marks is None else setup.marks,
        switches=tuple(dict.fromkeys((*position.switches, *setup.switches))),
        miniatures=army.miniatures if game.has_enemy else None,
    )


def needs_laying_out(setup: Setup, scene: Scene, position: Position) -> bool:
    """Whether the real table still has to be made to match the map."""
    untagged = any(figure.tag is None for figure in position.figures)
    return scene.has_camera and (untagged or uses_scenario_terrain(setup, scene))
