"""Templates that span several sites, one module a theme."""
