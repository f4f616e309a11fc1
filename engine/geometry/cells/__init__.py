"""What grids of squares and of hexes share: counting, routes and templates."""
