"""Names that the first release's example game imports from here. New code imports them from the kit."""

from engine.core.kit.movement import Walker

__all__ = ["Walker"]
