"""Names that the first release's example game imports from here. New code imports them from the kit."""

from engine.core.kit.orders import order_move

__all__ = ["order_move"]
