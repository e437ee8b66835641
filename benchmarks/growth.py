"""Making a world and serving pages, with the usual data and with ten times as much. The first run takes minutes."""

import asyncio
import importlib
import statistics
from dataclasses import replace

from webenv import registry
from webenv.bench import PageTimer, median_and_p95, world_times
from webenv.site import Site, new_world

SCALE = 10
BUSIEST_USER = {
    "shop": "SELECT username FROM customers c ORDER BY (SELECT count(*) FROM orders WHERE customer_id = c.id) DESC",
    "admin": "SELECT username FROM staff WHERE role = 'manager'",
    "forum": "SELECT username FROM users u ORDER BY (SELECT count(*) FROM posts WHERE author_id = u.id) DESC",
    "gitlab": "SELECT username FROM users u ORDER BY (SELECT count(*) FROM project_members WHERE user_id = u.id) DESC",
}
_YEAR = "from=2024-06-18&to=2025-06-17"
# A random walk seldom comes by the pages that read the most.
HEAVY = {
    "shop": ["/search?q=the"],
    "admin": [
        *("/orders?product=coffee", "/invoices?sort=customer", "/products?sort=quantity"),
        *(f"/reports/{name}?{_YEAR}" for name in ("customers", "bestsellers")),
        f"/reports/bestsellers?{_YEAR}&by=brand",
    ],
    "forum": ["/search?q=the&in=comments", "/all?sort=top&t=year"],
    "gitlab": ["/dashboard/issues", "/search?search=the&scope=issues"],
}


def timer_of(site: Site) -> PageTimer:
    world = new_world([site])
    return PageTimer(site, world, site.sign_in(world, world[site.store.name].column(BUSIEST_USER[site.name])[0]))


async def best_time(timer: PageTimer, address: str) -> float | None:
    answers = [await timer.get(address) for _ in range(3)]
    return min(milliseconds for _, milliseconds in answers) if answers[0][0].status == 200 else None


async def compare(usual: Site) -> None:
    large = replace(usual, store=importlib.import_module(f"webenv_sites.{usual.store.name}.store").store(SCALE))
    worlds = [statistics.median(world_times([site], [site])) for site in (usual, large)]
    timers = [timer_of(usual), timer_of(large)]
    walks = [await timer.walk() and await timer.walk() for timer in timers]  # The first walk compiles the templates.
    pages = ["{:.1f} / {:.1f}".format(*median_and_p95(list(walk.values()))) for walk in walks]
    growth = {}
    for address in sorted({*walks[0], *walks[1], *HEAVY[usual.name]}):
        before, after = [await best_time(timer, address) for timer in timers]
        if before and after:
            growth[address] = after / before

    worst = max(growth, key=growth.get)
    cells = [usual.name, "{:.2f} → {:.2f}".format(*worlds), " → ".join(pages), f"{growth[worst]:.1f}×, `{worst}`"]
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print("| Site | Make a world, ms | Page, median / p95, ms | Most growth at one address |\n|---|---|---|---|")
    for name in BUSIEST_USER:
        asyncio.run(compare(registry.site(name)))
