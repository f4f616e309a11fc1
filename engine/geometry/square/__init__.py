"""Distance and routes on a grid of squares."""
