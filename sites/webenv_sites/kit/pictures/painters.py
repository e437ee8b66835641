"""What draws each class of picture."""

from collections.abc import Callable
from typing import Any

from PIL.Image import Image

from webenv_sites.kit.pictures.charts import draw_chart
from webenv_sites.kit.pictures.emblems import draw_emblem
from webenv_sites.kit.pictures.figures import Chart, Emblem, Measured, Tagged, Writing
from webenv_sites.kit.pictures.photo import photograph
from webenv_sites.kit.pictures.props import draw_measured, draw_tagged
from webenv_sites.kit.pictures.traits import Picture, Traits
from webenv_sites.kit.pictures.writings import draw_writing

PAINTERS: dict[type[Picture], Callable[[Any, int], Image]] = {
    Traits: photograph,
    Writing: draw_writing,
    Tagged: draw_tagged,
    Measured: draw_measured,
    Chart: draw_chart,
    Emblem: draw_emblem,
}
