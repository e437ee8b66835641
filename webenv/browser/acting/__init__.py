"""Carries out actions. A target is found and hit-tested at the moment of acting, and nothing else is ever hit."""

from webenv.browser.acting.actor import Actor

__all__ = ["Actor"]
