"""`webenv serve`"""

from typing import Annotated

import typer

Port = Annotated[int, typer.Option(min=0, max=65535, help="A port on loopback; 0 takes any free one.")]
WorldSeed = Annotated[int, typer.Option(min=0, help="Seeds the sites' data.")]
DEFAULT_PORT = 8700


def serve(port: Port = DEFAULT_PORT, world_seed: WorldSeed = 0) -> None:
    """Look round the sites in your own browser."""
    from webenv import registry
    from webenv.serve import Browsing, listen, port_of, serve

    with listen(port) as listener:
        # A site without a store is only the pages of external tasks, which mean nothing outside an episode.
        sites = [site for site in map(registry.site, registry.site_names()) if site.store]
        browsing = Browsing(sites, world_seed, port_of(listener))
        for site in sites:
            print(f"{site.name}: {browsing.hosts.outward(site.url)}")
        print(f"Open {browsing.url} for links and a test login. Ctrl-C stops the server.", flush=True)
        serve(browsing, listener)
