"""The Twilight War: a partial referee for a board wargame of areas, rails and hidden counters."""
