"""Templates on the mail site, one module a theme."""
