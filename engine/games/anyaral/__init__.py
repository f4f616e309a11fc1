"""Anyaral (Twilight), by Mike Thorp."""
