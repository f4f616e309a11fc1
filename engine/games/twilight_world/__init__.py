"""Twilight World: survivors and zombies on squares. Players need their own rulebook."""
