"""Approving, rejecting and deleting reviews."""

from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Require, Selection
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Deleted, Impossible, Updated
from webenv_tasks.admin.planting import withhold_review
from webenv_tasks.admin.product_steps import list_reviews, look_up_sku, moderate
from webenv_tasks.admin.records import (
    customers,
    not_the_owner,
    plainly_named,
    reviews_of,
    sibling,
    some_product,
    staff,
    with_reviews,
    within,
)
from webenv_tasks.admin.selections import PENDING, at_least, at_most, in_any_status, not_yet
from webenv_tasks.admin.steps import act_on, dates, having, narrow, open_list, rows_where
from webenv_tasks.kit import Period, day_of, draw, draw_several, is_impossible, read_table, spoken

APPROVE = (
    "Approve the pending reviews written on {day} that give {least} stars or more. Leave all others as they are.",
    "Of the reviews from {day} that are still pending, approve those with at least {least} stars, and only those.",
    "Work through the moderation queue for reviews written on {day}: approve each pending one rated {least} or higher,"
    " and let the rest wait.",
)


@template(family="admin-moderate-reviews", kind="mutate", version=2, tags=[ERRAND])
def approve_good_reviews(world: World, rng: Random) -> Task:
    """Approve one day's pending reviews that have enough stars."""
    shop = world["shop"]
    day = day_of(draw(rng, shop.column("SELECT created_at FROM reviews WHERE status = 'pending' ORDER BY id")))
    least = rng.choice([3, 4])
    period = Period(day, day, spoken(day))
    that_day = within("created_at", period)
    withhold_review(world, rng, f"{that_day} AND stars >= ?", least)
    sql = f"SELECT id, stars, status, created_at FROM reviews WHERE status = 'pending' OR {that_day}"
    good = Selection(
        shop.all(f"{sql} ORDER BY created_at DESC, id DESC"),
        {**PENDING, **at_least(least), period.words: lambda review: review.created_at in period},
        result=not_yet("approved"),
    )

    def solve(page: Page, least: int = least) -> Steps:
        yield from open_list(page, "Reviews", {**dates("Written", period), "Stars from": least, "Status": "Pending"})
        yield from act_on(page, "Approve")

    return Task(
        goal=draw_goal(rng, APPROVE, day=period, least=least),
        user=staff(world, rng, "reviews"),
        checks=[Updated("shop.reviews", review.id, status="approved") for review in good.rows],
        premises=[good, Require("several are good, and they fit on a page", 1 < len(good.rows) <= 20)],
        reads=[Rows("shop.reviews", where=that_day)],
        solution=solve,
        decoy=partial(solve, least=1),
    )


DELETE_POOR = (
    'Delete every review of "{name}" that has {most} stars or fewer, whatever its status.',
    '"{name}" has been redesigned. Delete all its reviews, in any status, with no more than {most} stars.',
    'Remove for good the reviews that rate "{name}" at {most} stars or lower, approved or not. Keep its others.',
)


@template(family="admin-moderate-reviews", kind="mutate", version=2, tags=[ERRAND])
def delete_poor_reviews(world: World, rng: Random) -> Task:
    """Delete a product's reviews up to a number of stars."""
    most = rng.choice([2, 3])
    reviewed = with_reviews(world, rng, 9, 40, f"<= {most}", range(2, 11))
    withhold_review(world, rng, "product_id = ? AND stars <= ?", reviewed.id, most)
    poor = Selection(reviews_of(world, reviewed), at_most(most))

    def solve(page: Page, action: str = "Delete") -> Steps:
        yield from list_reviews(page, reviewed)
        yield from narrow(page, {"Stars to": most})
        yield from act_on(page, action)

    def by_filter(page: Page) -> Steps:
        sku = yield from look_up_sku(page, reviewed)
        yield from open_list(page, "Reviews", {"Product": sku, "Stars to": most})
        yield from act_on(page, "Delete")

    return Task(
        goal=draw_goal(rng, DELETE_POOR, name=reviewed.name, most=most),
        user=staff(world, rng, "reviews"),
        checks=[Deleted("shop.reviews", review.id) for review in poor.rows],
        premises=[*plainly_named(world, reviewed), poor, in_any_status(poor.rows)],
        reads=[Rows("shop.products", reviewed.id)],
        solution=solve,
        other_solutions=[by_filter],
        decoy=partial(solve, action="Reject"),
    )


TAKE_DOWN = (
    'The review of "{name}" by "{nickname}" breaks our guidelines. Set its status to Rejected.',
    'Reject the review that "{nickname}" wrote about "{name}". Do not delete it.',
    'Take the review of "{name}" that is signed "{nickname}" off the storefront by marking it Rejected.',
)


@template(family="admin-moderate-reviews", kind="mutate", version=2, tags=[ERRAND])
def reject_review(world: World, rng: Random) -> Task:
    """Reject a review known by its product and nickname. That person may have reviewed only a similar product."""
    reviewed, impossible = some_product(world, rng, "review_count BETWEEN 3 AND 15"), is_impossible(rng)
    reviews = reviews_of(world, reviewed)
    review, other = draw_several(rng, [each for each in reviews[1:] if each.status == "approved"], 2)
    author = draw(rng, reviews_of(world, sibling(world, rng, reviewed))) if impossible else review
    nickname = author.nickname
    theirs = [each for each in reviews if nickname.casefold() in f"{each.nickname} {each.name}".casefold()]
    sql = "SELECT product_id, nickname FROM reviews WHERE product_id = ? OR customer_id = ? ORDER BY created_at DESC"
    chosen = Selection(
        world["shop"].all(sql, reviewed.id, author.customer_id),
        {
            reviewed.name: lambda each: each.product_id == reviewed.id,
            nickname: lambda each: each.nickname == nickname,
        },
        one=True,
    )

    def solve(page: Page, nickname: str = nickname, in_bulk: bool = False) -> Steps:
        yield from list_reviews(page, reviewed)
        theirs = having(Nickname=nickname)
        if not rows_where(page, theirs):
            yield page.give_up(evidence=[row["Nickname"] for row in read_table(page, "Reviews")])
        yield from act_on(page, "Reject", theirs) if in_bulk else moderate(page, theirs, "Rejected")

    return Task(
        goal=draw_goal(rng, TAKE_DOWN, name=reviewed.name, nickname=nickname),
        user=staff(world, rng, "reviews"),
        checks=[Impossible() if impossible else Updated("shop.reviews", review.id, status="rejected")],
        premises=[
            *plainly_named(world, reviewed),
            Require(
                f"{nickname} picks out one review, or none", len(theirs) == (not impossible) and len(reviews) <= 20
            ),
            *([] if impossible else [chosen]),
            not_the_owner(*customers(world, "id = ?", author.customer_id)),
        ],
        reads=[Rows("shop.products", reviewed.id)],
        solution=solve,
        other_solutions=[] if impossible else [partial(solve, in_bulk=True)],
        decoy=partial(solve, nickname=other.nickname),
    )
