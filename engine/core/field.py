"""Names that the first release's example game imports from here. New code imports them from the kit."""

from engine.core.kit.ground.battlefield import TOUCH_MM, Footing, apart_mm, base_of, bases_of, field_of

__all__ = ["TOUCH_MM", "Footing", "apart_mm", "base_of", "bases_of", "field_of"]
