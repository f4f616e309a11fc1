"""Where figures may stand and how they move: terrain, surfaces, routes and contact."""
