"""Names that the first release's example game imports from here. New code imports them from the kit."""

from engine.core.kit.placement import place, spot_of

__all__ = ["place", "spot_of"]
