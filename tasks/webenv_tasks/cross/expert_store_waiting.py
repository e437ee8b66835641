"""Entering a stock count that is still going on, so that later mail changes the figures."""

from collections.abc import Mapping
from functools import partial
from random import Random

from webenv.events import Event
from webenv.footprint import Rows
from webenv.premises import Named, Require
from webenv.solution import Page, Steps
from webenv.task import Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import After, Updated
from webenv_tasks.admin.expert_planting import TAGS, office_hours, plain_goods
from webenv_tasks.admin.product_steps import variant_field
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import having, open_row, search
from webenv_tasks.cross.expert_store_tabs import BACK_OFFICE, MAIL, SITES
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.kit import reload_until, require_shown
from webenv_tasks.mail.correspondents import Correspondent, other_colleagues
from webenv_tasks.mail.planting import Planter
from webenv_tasks.mail.records import mailbox_of

BOOK_COUNT = (
    '{name} is finishing a stock count right now, and reports in the mail thread "{subject}". Please put the results'
    " into the back office as the quantities.",
    'Please set our quantities in the back office to what {name} counts. The figures come by mail, under "{subject}",'
    " and the count is nearly over.",
    'The stock count in the mail "{subject}" needs entering in the back office. {name} is just doing the rest of it,'
    " and will write there.",
)
_SO_FAR = """These are the units free to sell so far:

{lines}

That leaves {missing}, and the top shelves. I will do them first thing tomorrow, \
and tell you here when the count is final."""


@template(family="cross-expert-stock-count", sites=SITES, kind="mutate", tags=TAGS)
def enter_running_stock_count(world: World, rng: Random) -> Task:
    """Enter a stock count from a thread in which two more mails arrive, each of which changes earlier figures."""
    username = staff(world, rng, "products")
    user = mailbox_of(world, username)
    counter = Correspondent(user, other_colleagues(world, rng, user, 1)[0])
    goods = plain_goods(world, rng, 4)
    early = {variant: variant.stock + rng.choice((-7, -5, -3, 4, 6)) for variant in goods}
    (mistaken, actual, damaged), missing = rng.sample(goods[:3], 3), goods[3]
    moved, spoilt, found = rng.sample(range(2, 9), 3)
    late = early.pop(missing)
    final = {mistaken: early[mistaken] - moved, actual: early[actual] + moved, damaged: early[damaged] - spoilt}
    final[missing] = late + found
    subject = f"Stock count, aisle {rng.randint(2, 40)}"
    lines = [f"{variant.sku} ({variant.name}): {count}" for variant, count in early.items()]
    text = _SO_FAR.format(lines="\n".join(lines), missing=f"{missing.sku} ({missing.name})")
    begun = Planter(world, rng, user).begin(counter.party, subject, text, office_hours(rng, 1))
    news = (
        f"{missing.sku} comes to {late}. Also, {moved} of the boxes that I counted as {mistaken.sku} turn out to hold"
        f" {actual.sku}, one unit each. Only the top shelves to go now, so you will hear from me again in a moment.",
        f"There were {found} more of {missing.sku} up there. And {spoilt} of the {damaged.sku} that I counted yesterday"
        " have water damage, so I have thrown them out. With that the count is final.",
    )
    updates = [
        partial(counter.send, body=counter.letter(each), subject=subject, thread=begun.thread_id) for each in news
    ]
    interim = Event(name=f"interim count of {missing.sku}", delay=8, write=updates[0], cue=news[0])
    closing = Event(name=f"final count of {missing.sku}", after=interim.name, delay=9, write=updates[1], cue=news[1])

    def book(page: Page, counts: Mapping[Row, int], evidence: list[str]) -> Steps:
        yield BACK_OFFICE
        for variant, count in counts.items():
            yield from search(page, "Inventory", variant.sku)
            yield from open_row(page, having(SKU=variant.sku))
            box = variant_field(page, {"SKU": variant.sku}, "Quantity")
            yield page.type(box, text=page.worked_out(count, evidence=evidence))
            yield page.click("button", "Save product")

    def read(page: Page) -> Steps:
        yield MAIL
        yield from counter.open_thread(page, subject)
        require_shown(page, *lines)

    def solve(page: Page) -> Steps:
        yield from read(page)
        yield from reload_until(page, news[1])
        yield from book(page, final, list(news))

    def as_it_comes(page: Page) -> Steps:
        yield from read(page)
        yield from book(page, early, [subject])
        yield MAIL
        yield from reload_until(page, news[1])
        yield from book(page, final, list(news))

    def too_soon(page: Page) -> Steps:
        yield from read(page)
        yield from reload_until(page, news[0])
        yield from book(page, final | {missing: late, damaged: early[damaged]}, [news[0]])

    return Task(
        goal=draw_goal(rng, BOOK_COUNT, name=counter.party.name, subject=subject),
        user=username,
        start=tabs_of(SITES),
        max_steps=130,
        events=[interim, closing],
        checks=[After(interim, After(closing, *(Updated("shop.variants", x.id, stock=n) for x, n in final.items())))],
        permits=[counter.permit],
        premises=[
            Named("mail.threads", user_id=user.id, subject=subject),
            Require("every quantity changes", all(variant.stock != count for variant, count in final.items())),
        ],
        reads=[Rows("shop.products", *(variant.product_id for variant in goods))],
        writes=[counter.write],
        solution=solve,
        other_solutions=[as_it_comes],
        decoy=too_soon,
    )
