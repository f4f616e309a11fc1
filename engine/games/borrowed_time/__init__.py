"""Borrowed Time: a game on free ground, against a Director that plays itself."""
