"""The listener that an episode's browser uses as its proxy. It serves the episode's sites, and is the wall."""

from webenv.proxy.backends import Backend, RemoteSites, WorldSites
from webenv.proxy.downloads import Downloads
from webenv.proxy.listener import Proxy
from webenv.proxy.origin import Origin

__all__ = ["Backend", "Downloads", "Origin", "Proxy", "RemoteSites", "WorldSites"]
