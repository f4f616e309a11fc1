"""Zeds and Ragers: Survivors take turns with a Zombie Controller, on a d20 and a pool of action points."""
