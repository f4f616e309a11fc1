"""Sight by true height, among upright solids."""
