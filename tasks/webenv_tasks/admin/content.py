"""Rewriting descriptions and content pages."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.footprint import Rows
from webenv.premises import Require, Selection, Settled
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Among, Impossible, Matcher, SameText, Satisfies, Updated
from webenv_tasks.admin.planting import withhold_review
from webenv_tasks.admin.product_steps import list_reviews
from webenv_tasks.admin.records import plainly_named, reviews_of, staff, with_reviews
from webenv_tasks.admin.selections import APPROVED
from webenv_tasks.admin.steps import go_to, having, open_row
from webenv_tasks.kit import draw, draw_several, is_impossible, read_table

QUOTE_TITLES = (
    'Replace the description of "{name}" with the titles of its approved five-star reviews, one per line, and nothing'
    " else.",
    'Let customers speak for "{name}": its whole description should be the title of each approved review that gave it'
    " 5 stars, each on a line of its own.",
    'Collect the titles of the approved 5-star reviews of "{name}". Overwrite its description with just those, a line'
    " for each.",
)


def just_these_lines(wanted: Sequence[str]) -> Matcher:
    """In any order, and with or without bullets, numbers and quotation marks."""

    def words(lines: Sequence[str]) -> list[list[str]]:
        return sorted(
            filter(None, (re.findall(r"\w+", re.sub(r"^\s*\d+[.)] ", "", line).casefold()) for line in lines))
        )

    return Satisfies(f"the lines {list(wanted)}", lambda text: words(text.splitlines()) == words(wanted))


@template(family="admin-edit-description", kind="mutate", version=2, tags=[ERRAND])
def quote_reviews_in_description(world: World, rng: Random) -> Task:
    """Make a product's description of the titles of its best reviews."""
    reviewed = with_reviews(world, rng, 5, 12, "= 5", range(3, 7))
    withhold_review(world, rng, "product_id = ? AND stars = 5", reviewed.id)
    reviews = reviews_of(world, reviewed)
    chosen = Selection(
        reviews,
        {**APPROVED, "five-star|5 stars|5-star": lambda review: review.stars == 5},
        result=lambda found: sorted({review.title for review in found}),
    )
    titles = chosen.result

    def solve(page: Page, least: int = 5, layout: str = "{}") -> Steps:
        yield from list_reviews(page, reviewed)
        rows = [row for row in read_table(page, "Reviews") if row["Status"] == "Approved"]
        yield GoBack()
        yield page.fill("Description", "\n".join(layout.format(x["Title"]) for x in rows if int(x["Stars"]) >= least))
        yield page.click("button", "Save product")

    return Task(
        goal=draw_goal(rng, QUOTE_TITLES, name=reviewed.name),
        user=staff(world, rng, "products"),
        checks=[Updated("shop.products", reviewed.id, description=just_these_lines(titles))],
        premises=[
            *plainly_named(world, reviewed),
            chosen,
            Require("no two are alike", len(titles) == len(chosen.rows)),
            Require("another has four stars", any(each.stars == 4 and each.status == "approved" for each in reviews)),
        ],
        reads=[Rows("shop.products", reviewed.id)],
        solution=solve,
        other_solutions=[partial(solve, layout='- "{}"')],
        decoy=partial(solve, least=4),
    )


ADD_SENTENCE = (
    'At the very end of the description of "{name}", add "{sentence}" with N replaced by its number of approved reviews'
    " that have 4 or 5 stars, in digits. Keep the rest of the text.",
    'Count the approved reviews of "{name}" with four stars or more. Then append "{sentence}" to its description, with'
    " that number in digits in place of N, and leave what is there unchanged.",
    'The description of "{name}" should keep its text and end with a new line: "{sentence}" For N, put in digits how'
    " many of its approved reviews give at least 4 stars.",
)
SENTENCES = ("Recommended by N customers.", "N shoppers love this.", "Rated highly by N of our reviewers.")


@template(family="admin-edit-description", kind="mutate", version=2, tags=[ERRAND])
def add_praise_to_description(world: World, rng: Random) -> Task:
    """Append a sentence with the number of good reviews, keeping the description."""
    reviewed = with_reviews(world, rng, 8, 17, ">= 4", range(3, 17))
    withhold_review(world, rng, "product_id = ? AND stars >= 4", reviewed.id)
    reviews = reviews_of(world, reviewed)
    good = Selection(reviews, {**APPROVED, "4 or 5 stars|four stars|4 stars": lambda each: each.stars >= 4}, result=len)
    sentence = draw(rng, SENTENCES)

    def solve(page: Page, keeping: bool = True) -> Steps:
        yield from list_reviews(page, reviewed)
        rows = [row for row in read_table(page, "Reviews") if row["Status"] == "Approved" and int(row["Stars"]) >= 4]
        evidence = [sentence, *(row["Review"] for row in rows)]
        line = page.worked_out(sentence.replace("N", str(len(rows))), evidence=evidence)
        yield GoBack()
        present = page.find("textbox", "Description").states["value"] if keeping else ""
        yield page.fill("Description", f"{present}\n\n{line}")
        yield page.click("button", "Save product")

    # The description ends in a list, so the new line may as well be an item of it.
    added = sentence.replace("N", str(good.result))
    endings = [bullet + ending for bullet in ("", "- ") for ending in (added, added.removesuffix("."))]
    texts = Among(SameText(f"{reviewed.description} {ending}", quoted=False) for ending in endings)
    return Task(
        goal=draw_goal(rng, ADD_SENTENCE, name=reviewed.name, sentence=sentence),
        user=staff(world, rng, "products"),
        checks=[Updated("shop.products", reviewed.id, description=texts)],
        premises=[
            *plainly_named(world, reviewed),
            good,
            Require("all fit on a page", len(reviews) <= 20),
            Settled(sentence, because="it is to be typed, with a number in it"),
        ],
        reads=[Rows("shop.products", reviewed.id)],
        solution=solve,
        decoy=partial(solve, keeping=False),
    )


RETITLE = (
    'Change the title of the content page {about} to "{title}". Its address and text stay the same.',
    'Our page {about} needs a new title: "{title}". Change only that.',
    'Retitle the storefront page {about} as "{title}", leaving the rest of it alone.',
)
# By URL key: how a goal describes the page, and new titles for it.
PAGES = {
    "shipping": ("on shipping fees", ("Delivery and tax", "Getting it to you", "Postage explained", "How we ship")),
    "returns": ("on returns and refunds", ("Changed your mind?", "Easy returns", "Money back", "Sending it back")),
    "privacy": ("with the privacy policy", ("Your data", "Privacy notice", "What we know about you", "Data and you")),
    "terms": ("with the terms of sale", ("The small print", "Conditions of sale", "Our terms", "Buying from us")),
}
MISSING_PAGES = (
    ("that lists job openings", ("Work with us", "Join the team")),
    ("on gift cards", ("Give a little", "Gift vouchers")),
    ("on the loyalty program", ("Your rewards", "Points and perks")),
)


@template(family="admin-cms-title", kind="mutate", version=2)
def retitle_page(world: World, rng: Random) -> Task:
    """Retitle a page that is known by its subject, and may not exist."""
    pages = sorted(world["shop"].find("pages"), key=lambda each: each.title)
    impossible = is_impossible(rng)
    slug, other = draw_several(rng, PAGES, 2)
    about, titles = draw(rng, MISSING_PAGES) if impossible else PAGES[slug]
    title = draw(rng, titles)
    chosen = Selection(pages, {about: lambda each: each.slug == slug}, one=True)

    def solve(page: Page, about: str = about) -> Steps:
        yield from go_to(page, "Pages")
        shown = [row["Title"] for row in read_table(page, "Pages")]
        if not (fitting := [each for each in shown if each.split()[0].lower() in about.split()]):
            yield page.give_up(evidence=shown)
        yield from open_row(page, having(Title=fitting[0]))
        yield page.fill("Title", title)
        yield page.click("button", "Save page")

    return Task(
        goal=draw_goal(rng, RETITLE, about=about, title=title),
        user=staff(world, rng, "content"),
        checks=[Impossible() if impossible else Updated("shop.pages", chosen.rows[0].id, title=SameText(title))],
        premises=[] if impossible else [chosen],
        solution=solve,
        decoy=partial(solve, about=PAGES[other][0]),
    )
