"""The picked figure, and what is round it."""

from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from engine.core.state import Figure
from engine.core.terrain import bodies_of
from engine.games.just_measure.state import (
    Table,
    apart_mm,
)

TALL = ("wall", "building", "door", "hill")


@dataclass(frozen=True)
class Pick:
    state: Table
    figure: Figure

    @property
    def others(self) -> list[Figure]:
        others = [other for other in self.state.figures.values() if other is not self.figure]
        return sorted(others, key=lambda other: apart_mm(self.state, self.figure, other))

    @property
    def targets(self) -> list[Figure]:
        """Those of other sides come first. The rest are left out if the players wish, and there are any."""
        foes = [other for other in self.others if other.side != self.figure.side]
        friends = [other for other in self.others if other.side == self.figure.side]
        return foes if foes and self.state.rules.foes_only else foes + friends

    def walls(self, *figures: Figure) -> dict[str, BaseGeometry]:
        """Return the terrain that blocks sight. A hill does not count if one of the figures stands on it."""
        spots = shapely.MultiPoint([figure.at_mm for figure in (self.figure, *figures)])
        return {
            feature.name: body
            for feature, body in bodies_of(self.state.mat, self.state.terrain)
            if feature.kind in TALL and not (feature.kind == "hill" and body.intersects(spots))
        }


def mat_area(state: Table) -> BaseGeometry:
    return shapely.box(0, 0, state.mat.width_mm, state.mat.depth_mm)
