"""Frames in, settled sightings out. Knows tags, not games."""
