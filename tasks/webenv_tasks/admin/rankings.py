"""What sells best, and what shoppers search for."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Incidental, Named, Ranked, Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Answer, ListOf, SetOf, Text
from webenv_tasks.admin.reads import placed_in
from webenv_tasks.admin.records import COUNTINGS, Counting, past_months, staff, within
from webenv_tasks.admin.selections import draw_ranking
from webenv_tasks.admin.steps import go_to, open_list, report_rows, run_report, sort_by
from webenv_tasks.kit import Period, days_around, draw, read_table


def leaders(world: World, table: str, key: str, period: Period, counting: Counting, by: str) -> list[Row]:
    """The five rows of a table that lead by `units` or by `total`. `key` is the product's column that refers to it."""
    sold = (
        "SELECT product_id, sum(quantity) AS units, sum(price * quantity) AS total"
        " FROM orders o CROSS JOIN order_items ON order_id = o.id"
        f" WHERE {within('placed_at', period)} AND {counting.sql} GROUP BY 1"
    )
    return world["shop"].all(
        f"SELECT t.id, t.name, sum({by}) AS {by} FROM ({sold}) JOIN products p ON p.id = product_id"
        f" JOIN {table} t ON t.id = p.{key} GROUP BY t.id ORDER BY 3 DESC, t.id DESC LIMIT 5"
    )


AS_ORDERED = "Within those orders, take nothing off for refunds."
MOST_UNITS = "most units|top|best|highest"
BEST_PRODUCTS = (
    "Which {count} products sold the most units in orders placed {period}? Name them, best first. {counting}",
    "Rank our products by units ordered {period}, and give me the names of the top {count} in order. {counting}",
    "For the buyers' meeting I need the {count} bestselling products, by units, of the orders placed {period},"
    " starting with the best. {counting}",
)


@template(family="admin-bestsellers", kind="answer", version=2, tags=[ERRAND])
def bestselling_products(world: World, rng: Random) -> Task:
    """Rank the products that sold the most units over some months."""
    counting = rng.choice(COUNTINGS)
    count = rng.randint(2, 3)
    periods = [past_months(rng, rng.randint(2, 4)) for _ in range(12)]
    sold = partial(leaders, world, "products", "id")
    ranking = draw_ranking(world, rng, sold, periods, counting, figure="units", places=slice(count), rank=MOST_UNITS)
    period = ranking.period
    names = [row.name for row in ranking.rows]

    def solve(page: Page, skipped: int = 0) -> Steps:
        yield from run_report(page, "Bestsellers", period, {"Status": counting.label})
        shown = [row["Product"] for row in report_rows(page, "Bestsellers")][skipped : skipped + count]
        yield page.answer("\n".join(shown), evidence=shown)

    return Task(
        goal=draw_goal(rng, BEST_PRODUCTS, count=count, period=period, counting=counting).then(AS_ORDERED),
        user=staff(world, rng, "insights"),
        checks=[Answer(ListOf(names[:count]), rivals=names[count:])],
        premises=[
            *ranking.premises,
            *(Named("shop.products", name=name) for name in names[:count]),
        ],
        reads=[placed_in(period), Rows("shop.products", *(row.id for row in ranking.rows), columns=["name"])],
        solution=solve,
        decoy=partial(solve, skipped=1),
    )


BEST_GROUP = (
    "Which {noun} sold the most units in orders placed {period}? {counting}",
    "Going by units ordered {period}, what was our bestselling {noun}? {counting}",
    "Add up the units in the orders placed {period} for each {noun}. Which has the highest number? {counting}",
)
GROUPINGS = (("Brand", "brands", "brand"), ("Category", "categories", "category (of the lowest level)"))


@template(family="admin-bestsellers", kind="answer", version=2, tags=[ERRAND])
def bestselling_group(world: World, rng: Random) -> Task:
    """Name the brand or the category that sold the most units in a few weeks."""
    counting = rng.choice(COUNTINGS)
    label, table, noun = rng.choice(GROUPINGS)
    periods = [days_around(rng, TODAY - timedelta(rng.randint(20, 600)), reach=12) for _ in range(30)]
    key = f"{label.lower()}_id"
    sold = partial(leaders, world, table, key)
    ranking = draw_ranking(world, rng, sold, periods, counting, figure="units", places=slice(1), rank=MOST_UNITS)
    period = ranking.period
    best, *others = ranking.rows

    def solve(page: Page, place: int = 0) -> Steps:
        yield from run_report(page, "Bestsellers", period, {"Status": counting.label, "Group by": label})
        name = report_rows(page, "Bestsellers")[place][label]
        yield page.answer(name, evidence=[name])

    return Task(
        goal=draw_goal(rng, BEST_GROUP, noun=noun, period=period, counting=counting).then(AS_ORDERED),
        user=staff(world, rng, "insights"),
        checks=[Answer(Text(best.name), rivals=[other.name for other in others])],
        premises=[*ranking.premises, Incidental("lowest level", because="the report has no other categories")],
        reads=[placed_in(period), Rows("shop.products", columns=[key])],
        solution=solve,
        decoy=partial(solve, place=1),
    )


def search_terms(world: World, where: str = "1") -> list[Row]:
    sql = "SELECT *, term IN (SELECT lower(name) FROM brands) AS is_brand FROM search_terms"
    return world["shop"].all(f"{sql} WHERE {where} ORDER BY uses DESC, term")


def most_used(terms: Iterable[Row], count: int) -> list[str]:
    return [row.term for row in sorted(terms, key=lambda row: -row.uses)[:count]]


def as_listed(terms: Iterable[Row]) -> list[Row]:
    return sorted(terms, key=lambda row: row.term)


def deal_uses(world: World, rng: Random, terms: list[Row]) -> None:
    """Give these terms each other's counts, since otherwise a world would have one ranking for all instances."""
    for term, other in zip(terms, rng.sample(terms, len(terms)), strict=True):
        world["shop"].update("search_terms", {"term": term.term}, uses=other.uses)


def most_used_first(page: Page) -> Steps:
    yield from go_to(page, "Search terms")
    yield from sort_by(page, "Search terms", "Uses")


TOP_TERMS = (
    "What are the {count} search terms that shoppers have used most? List them from the top down.",
    "List the store's top {count} search terms by number of uses, in order.",
    "Which {count} things do people type into our search box most often? Put the most frequent first.",
)


@template(family="admin-search-terms", kind="answer")
def top_search_terms(world: World, rng: Random) -> Task:
    """Rank the most used search terms."""
    deal_uses(world, rng, search_terms(world)[:30])
    ranking, count = search_terms(world), rng.randint(2, 5)
    top = Selection(as_listed(ranking), result=partial(most_used, count=count), rank="most|top")

    def answer(page: Page, table: str) -> Steps:
        shown = [row["Term"] for row in read_table(page, table)[:count]]
        yield page.answer("\n".join(shown), evidence=shown)

    def solve(page: Page, by: str = "Uses") -> Steps:
        yield from go_to(page, "Search terms")
        yield from sort_by(page, "Search terms", by)
        yield from answer(page, "Search terms")

    return Task(
        goal=draw_goal(rng, TOP_TERMS, count=count),
        user=staff(world, rng, "insights"),
        checks=[Answer(ListOf(top.result))],
        premises=[
            top,
            Ranked((row.uses for row in ranking), places=count),
            Require("another finds more", any(row.results > ranking[0].results for row in ranking)),
        ],
        solution=solve,
        other_solutions=[partial(answer, table="Top search terms")],
        decoy=partial(solve, by="Results"),
    )


SEARCHED_BRANDS = (
    "Which of the {count} most used search terms are names of brands that we carry?",
    "Look at our top {count} search terms by uses. Which of them are the name of one of our brands?",
    "Shoppers often search by brand. Among the {count} terms with the most uses, list those that are a brand of ours.",
)


@template(family="admin-search-terms", kind="answer")
def searched_brands(world: World, rng: Random) -> Task:
    """Pick out the brands among the most used search terms."""
    deal_uses(world, rng, search_terms(world)[:40])
    ranking, count = search_terms(world), rng.randint(4, 6)
    top = most_used(ranking, count)
    chosen = Selection(ranking, {"most|top": lambda row: row.term in top, "brand": lambda row: row.is_brand})
    brands = [row.term for row in chosen.rows]

    def solve(page: Page, checking: bool = True) -> Steps:
        yield from most_used_first(page)
        terms = [row["Term"] for row in read_table(page, "Search terms")[:count]]
        if checking:
            yield from go_to(page, "Products")
            for term in list(terms):
                yield page.click("DisclosureTriangle", "Filters")
                yield page.type("textbox", "Brand", text=term, enter=True)
                if all(row["Brand"].lower() != term for row in read_table(page, "Products")):
                    terms.remove(term)
        yield page.answer("\n".join(terms), evidence=terms)

    return Task(
        goal=draw_goal(rng, SEARCHED_BRANDS, count=count),
        user=staff(world, rng, "insights"),
        checks=[Answer(SetOf(brands))],
        premises=[
            Ranked((row.uses for row in ranking), places=count),
            chosen,
            Require("several are brands", len(brands) > 1),
        ],
        solution=solve,
        decoy=partial(solve, checking=False),
    )


POORLY_SERVED = (
    "Among the search terms that find {most} products or fewer, which is used most?",
    "Find the term with the most uses out of those whose number of results is {most} or less.",
    "I am looking for gaps in our range. Which search with no more than {most} results do shoppers make most often?",
)


@template(family="admin-search-terms", kind="answer")
def poorly_served_search(world: World, rng: Random) -> Task:
    """Find the most used search term among those with few results."""
    most = draw(rng, range(2, 13))
    deal_uses(world, rng, search_terms(world, f"results <= {most}"))
    ranking = search_terms(world, f"results <= {most}")
    chosen = Selection(
        as_listed(search_terms(world)),
        {f"{most} products|{most} or less|{most} results": lambda row: row.results <= most},
        result=partial(most_used, count=1),
        rank="most",
    )

    def solve(page: Page, place: int = 0) -> Steps:
        yield from open_list(page, "Search terms", {"Results to": most})
        yield from sort_by(page, "Search terms", "Uses")
        term = read_table(page, "Search terms")[place]["Term"]
        yield page.answer(term, evidence=[term])

    return Task(
        goal=draw_goal(rng, POORLY_SERVED, most=most),
        user=staff(world, rng, "insights"),
        checks=[Answer(Text(ranking[0].term), rivals=[row.term for row in ranking[1:4]])],
        premises=[chosen, Ranked(row.uses for row in ranking)],
        solution=solve,
        decoy=partial(solve, place=1),
    )
