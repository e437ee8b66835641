"""Templates on the map site, one module a theme."""
