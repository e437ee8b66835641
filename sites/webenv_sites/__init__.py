"""The built-in sites, one package each, and the kit that they share."""
