"""Changes to how the sites look and answer, under which any task can run. None changes what is right."""

from dataclasses import replace

from webenv._support.asgi import Message, Receive, Request, Response, Send, as_app, call_app
from webenv.env.options import VariationName
from webenv.env.variations.obstacles import Banner, Outage, Slow
from webenv.env.variations.theme import Theme
from webenv.env.variations.variation import Call, Variation
from webenv.env.variations.widgets import Widgets
from webenv.seeding import stream
from webenv.site import Site, real_site_names, refuse_if_real
from webenv.task.instance import Instance
from webenv.world import World

__all__ = ["varied"]

_VARIATIONS: dict[VariationName, type[Variation]] = {
    "theme": Theme,
    "banner": Banner,
    "slow": Slow,
    "outage": Outage,
    "widgets": Widgets,
}


def varied(instance: Instance, name: VariationName | None) -> Instance:
    """The instance with a variation in front of its sites, and with solutions that cope with it."""
    if name is None:
        return instance
    refuse_if_real(real_site_names(instance.sites), "it has no variations")
    variation = _VARIATIONS[name](stream(name, instance.template.id, instance.seed))
    task = instance.task
    bait = task.bait and replace(task.bait, undoing=task.bait.undoing and variation.coping(task.bait.undoing))
    task = replace(
        task,
        solution=task.solution and variation.coping(task.solution),
        decoy=task.decoy and variation.coping(task.decoy),
        other_solutions=[variation.coping(solution) for solution in task.other_solutions],
        bait=bait,
        # Each further tab that is open from the start may have met the variation too.
        max_steps=task.max_steps * variation.steps_factor
        + variation.steps_per_site * (len(instance.sites) + len(task.start) - 1),
    )
    return replace(instance, task=task, sites=tuple(_behind(site, variation) for site in instance.sites))


def _behind(site: Site, variation: Variation) -> Site:
    async def respond(world: World, request: Request) -> Response:
        call = Call(request, world, lambda world: call_app(site.app, world, variation.prepare(request)))
        # A site's other hosts are frames within its pages.
        return await (variation.respond(call) if request.host == site.hosts[0] else call.answer(world))

    async def app(scope: Message, receive: Receive, send: Send) -> None:
        is_stream = scope["type"] == "websocket" or (b"accept", b"text/event-stream") in scope["headers"]
        await (site.app if is_stream else as_app(respond))(scope, receive, send)

    return replace(site, app=app)
