"""Larkspur Market's data: a catalogue, its customers, and two years of their orders and reviews."""

from webenv_sites.shop.seed.build import populate

__all__ = ["populate"]
