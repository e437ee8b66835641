"""The statistics of runs."""
