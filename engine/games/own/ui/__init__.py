"""Cards and the summary."""
