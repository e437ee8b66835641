"""The suite `hard`: errands of 25 to 80 steps over several sites, one to a module."""
