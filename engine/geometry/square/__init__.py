"""A grid of squares."""
