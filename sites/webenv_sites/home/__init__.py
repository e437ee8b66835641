from starlette.applications import Starlette

from webenv.site import Site

SITE = Site("home", ("home.test",), Starlette())
