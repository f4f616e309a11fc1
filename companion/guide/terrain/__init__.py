"""The geometry of a set-up's terrain: shapes, doors and windows, and tagged pieces."""
