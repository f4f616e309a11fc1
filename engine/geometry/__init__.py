"""Distance, sight, cover, areas and routes, on squares or free ground."""
