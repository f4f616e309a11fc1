"""Sides, and what players change about a figure."""
