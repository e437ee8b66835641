from starlette.applications import Starlette

from webenv.site import Site

SITE = Site("classifieds", ("classifieds.test",), Starlette())
