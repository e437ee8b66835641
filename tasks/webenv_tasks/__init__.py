"""The built-in task templates, one package a site, and the suites."""
