"""Templates for the code host, one module a theme."""
