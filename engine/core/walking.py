"""Names that the first release's example game imports from here. New code imports them from the kit."""

from engine.core.kit.ground import movement
from engine.core.kit.ui.shapes import reach_shapes
from engine.core.view import Shape


class Walker(movement.Walker):
    def reach(self, allowance_mm: float, label: str = "") -> tuple[Shape, ...]:
        return reach_shapes(self, allowance_mm, label)
