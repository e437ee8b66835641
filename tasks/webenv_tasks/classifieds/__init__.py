"""Templates on the classifieds site, one module a theme."""
