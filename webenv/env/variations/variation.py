"""The base class of variations."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from random import Random

from webenv._support.asgi import Request, Response
from webenv.browser.proxy.exchange import header
from webenv.solution import Page, Solution, Steps
from webenv.world import World


@dataclass(frozen=True)
class Call:
    """A request on its way to a site."""

    request: Request
    world: World
    answer: Callable[[World], Awaitable[Response]]

    @property
    def is_navigation(self) -> bool:
        return bool(header(list(self.request.headers), b"upgrade-insecure-requests"))


class Variation:
    """A change to the sites' responses. It draws what differs by seed when made, and keeps its state in the world."""

    steps_per_site = 0
    """What coping with it takes at most, which is added to the task's budget."""
    steps_factor = 1
    """What the budget is multiplied by, if coping takes more steps the longer a task is."""

    def __init__(self, rng: Random) -> None: ...

    def prepare(self, request: Request) -> Request:
        """Return the request as the site is to get it."""
        return request

    async def respond(self, call: Call) -> Response:
        return await call.answer(call.world)

    def coping(self, solution: Solution) -> Solution:
        """Return a reference solution that copes before each of its actions."""

        def solve(page: Page) -> Steps:
            yield from self.cope(page)
            for action in solution(page):
                yield action
                yield from self.cope(page)

        return solve

    def cope(self, page: Page) -> Steps:
        """Get the variation out of the way of a reference solution, which knows nothing of it."""
        yield from ()


def has_type(response: Response, media_type: bytes) -> bool:
    return header(list(response.headers), b"content-type").startswith(media_type)
