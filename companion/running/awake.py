"""Keep the computer from sleeping, since nobody touches it during a game."""

from wakepy import Mode, keep


def kept_awake() -> Mode:
    """Return a context in which the system stays awake, where it allows that. The screen may still go dark."""
    return keep.running(on_fail="pass")
