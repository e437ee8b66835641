"""Templates on the wiki site, one module a theme."""
