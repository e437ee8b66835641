"""Templates for the shop's back office, one module a theme."""
