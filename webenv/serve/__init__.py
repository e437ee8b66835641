"""The sites in a person's own browser: to look round them, or to do a task by hand."""

from webenv.serve.browsing import Browsing
from webenv.serve.play import Play
from webenv.serve.server import listen, port_of, serve, serving, url_of

__all__ = ["Browsing", "Play", "listen", "port_of", "serve", "serving", "url_of"]
