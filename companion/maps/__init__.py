"""Maps made in other programs."""
