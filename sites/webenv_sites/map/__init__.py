from starlette.applications import Starlette

from webenv.site import Site

SITE = Site("map", ("map.test",), Starlette())
