"""The same forms and lists in other widgets. The sites' kit draws them; this tells it which."""

from dataclasses import replace
from random import Random
from urllib.parse import urlencode

from webenv._support.asgi import Request
from webenv.env.variations.variation import Variation
from webenv.env.variations.widget_view import in_usual_widgets
from webenv.seeding import stream
from webenv.solution import Solution

_FORMS = {
    "choices": ("", "search", "chips"),
    "paging": ("", "more", "endless"),
    "dates": ("", "native"),
    "menus": ("", "top"),
    "buttons": ("", "icons"),
    "content": ("", "late"),
}
"""Each widget's forms. The empty one is the usual."""


class Widgets(Variation):
    """Draws one form of each widget for each site, and sends the draw with every request as `X-Widgets`."""

    # Each page may need a scroll, and each choice a click to open its list.
    steps_factor = 2

    def __init__(self, rng: Random) -> None:
        self._seed = rng.getrandbits(32)

    def prepare(self, request: Request) -> Request:
        rng = stream(self._seed, request.host)
        drawn = urlencode({widget: rng.choice(forms) for widget, forms in _FORMS.items()})
        return replace(request, headers=[(b"x-widgets", drawn.encode()), *request.headers])

    def coping(self, solution: Solution) -> Solution:
        return in_usual_widgets(solution)
