from starlette.applications import Starlette

from webenv.site import Site

SITE = Site("wiki", ("wiki.test",), Starlette())
