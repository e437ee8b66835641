"""Templates for the shop, one module a theme."""
