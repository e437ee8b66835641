"""Booking delivery notes into stock, while the back office's login expires."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from random import Random

from webenv.actions import TabFocus
from webenv.premises import Settled
from webenv.solution import Page, Steps
from webenv.task import HARD, Task, template
from webenv.world import Row, World
from webenv_evaluators import Updated
from webenv_sites.kit.people import PASSWORD
from webenv_tasks.admin.records import staff
from webenv_tasks.admin.steps import search
from webenv_tasks.cross.hard.setting import ROOMY, store_project
from webenv_tasks.cross.tabs import tabs_of
from webenv_tasks.gitlab.steps import open_project
from webenv_tasks.gitlab.ticket_steps import edit_in_bulk
from webenv_tasks.kit import draw, draw_several, require_shown, return_to
from webenv_tasks.shop.records import assorted_goods

SITES = ("gitlab", "admin")
LABEL = "received"
WORDINGS = (
    'Each open issue with the label "{label}" in {project} on the code host is a delivery note. Add their units to the'
    " quantities in the back office, and then close those issues.",
    'Book our deliveries into stock. The notes are the open issues labelled "{label}" in the project {project}. Raise'
    " each SKU's quantity in the back office by what came in, and close the notes.",
    'In {project}, the open issues that are labelled "{label}" list goods that are not in the back office\'s stock yet.'
    " Put them on top of the quantities that it holds, and close each of those issues.",
)
TERMS = (
    "Leave out any units that a note's comments report as damaged. If the back office signs you out, sign in again as"
    ' {login} with the password "{password}" and carry on.'
)
# The site has no timer on its sessions. This ends the login once, with the first quantity that is saved.
_EXPIRY = """
CREATE TRIGGER login_expires AFTER UPDATE OF stock ON variants
WHEN NOT EXISTS (SELECT 1 FROM sessions WHERE realm = 'admin' AND ended AND user_id IS NOT NULL)
BEGIN UPDATE sessions SET ended = 1 WHERE realm = 'admin'; END
"""


def _table(units: Mapping[Row, int]) -> str:
    return "\n".join(["| SKU | Units |", "|---|---|", *(f"| {item.sku} | {n} |" for item, n in units.items())])


@template(family="hard-setback", kind="mutate", sites=SITES, tags=[HARD])
def book_deliveries(world: World, rng: Random) -> Task:
    """Sum several delivery notes into stock and close them, signing in again when the login expires."""
    office, goods, login = store_project(world, rng), assorted_goods(world, rng, 4), staff(world, rng, "products")
    (clerk,), received, expected = office.team(rng, 1), office.label(LABEL), office.label("expected")
    kinds = ["booked", *rng.sample(["open"] * 4 + ["expected"], 5)]
    notes: dict[Row, dict[Row, int]] = {}
    for place, kind in enumerate(kinds):
        units = {item: 6 * rng.randint(2, 9) for item in draw_several(rng, goods, rng.randint(2, 3))}
        title, labels = (
            f"Delivery note {4100 + 7 * place + rng.randint(0, 6)}",
            [expected if kind == "expected" else received],
        )
        issue = office.issue(clerk, title, _table(units), age=9 - place, labels=labels, closed=kind == "booked")
        if kind == "open":
            notes[issue] = units
    dented = draw(rng, notes)
    broken_item, broken = draw(rng, notes[dented]), rng.randint(2, 7)
    damage = f"{broken} units of {broken_item.sku} came damaged."
    office.comment(dented, clerk, damage)
    delivered = sum(map(Counter, notes.values()), Counter[Row]())
    sound = delivered - Counter({broken_item: broken})
    world["shop"].run(_EXPIRY)

    def solve(page: Page, added: Mapping[Row, int] = sound, one_by_one: bool = False) -> Steps:
        yield from open_project(page, office.project, "Issues")
        listing = page.url
        for issue, units in notes.items():
            yield page.click("link", issue.title)
            require_shown(page, *(f"{item.sku} | {n}" for item, n in units.items()), *[damage] * (issue == dented))
            if one_by_one:
                yield page.click("button", "Close issue")
            yield from return_to(page, listing)
        if not one_by_one:
            yield from edit_in_bulk(page, list(notes), "Set status", "Closed")
        yield TabFocus(1)
        for place, (item, count) in enumerate(added.items()):
            yield from search(page, "Inventory", item.sku)
            yield page.click("link", item.name)
            box = page.find("spinbutton", f"Quantity: {item.sku}")
            yield page.type(box, text=str(int(box.states["value"]) + count), enter=True)
            if place == 0:
                yield page.fill("Email or username", login)
                yield page.type("textbox", "Password", text=PASSWORD, enter=True)

    wish = rng.choice(WORDINGS).format(label=LABEL, project=office.project.path)
    return Task(
        goal=f"{wish} {TERMS.format(login=login, password=PASSWORD)}",
        user={"gitlab": office.owner.username, "admin": login},
        start=tabs_of(SITES),
        max_steps=ROOMY,
        checks=[
            *(Updated("shop.variants", item.id, stock=item.stock + count) for item, count in sound.items()),
            *(Updated("gitlab.issues", issue.id, state="closed") for issue in notes),
        ],
        premises=[Settled(PASSWORD, because="it is to be typed if the login expires")],
        solution=solve,
        other_solutions=[partial(solve, one_by_one=True)],
        decoy=partial(solve, added=delivered),
    )
