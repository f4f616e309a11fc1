"""Orders as light: the screens that are open, their alignment, and what they show."""
