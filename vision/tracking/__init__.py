"""Frames in, settled changes out. docs/tracking.md tells how it works."""
