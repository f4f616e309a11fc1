"""Turn orders into physical moves, put them in sequence, and word them."""
