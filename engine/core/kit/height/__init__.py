"""True height: what figures stand on, what they see, and the side view that shows why."""
