"""Moderating reviews."""

from functools import partial

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin.grid import BulkAction, Column, Grid, add_grid, among, days, quantities, words
from webenv_sites.admin.lookups import by_customer, by_product, looked_up
from webenv_sites.admin.roles import Area, may
from webenv_sites.kit import Visit, Where, match_words
from webenv_sites.kit.fields import Choice
from webenv_sites.shop.summaries import refresh_product

router = Area("reviews")

REVIEW_STATUSES = {"pending": "Pending", "approved": "Approved", "rejected": "Rejected"}
_MODERATION = {"status": Choice("Status", options=REVIEW_STATUSES, default="pending")}


def _set_status(visit: Visit, review: Row, status: str) -> None:
    visit.db.update("reviews", review.id, status=status)
    refresh_product(visit.db, review.product_id)


def _delete(visit: Visit, review: Row) -> None:
    visit.db.delete("reviews", id=review.id)
    refresh_product(visit.db, review.product_id)


def _by_words(where: Where, text: str) -> None:
    where.add("r.id IN (SELECT rowid FROM review_search WHERE review_search MATCH ?)", match_words(text))


def _reviews(visit: Visit) -> Grid:
    product = looked_up("products", "name", "r.product_id")
    # Filtering by email address or phone number would tell whose a review is.
    customer = [words("customer", "Customer", by_customer("r.customer_id"))] if may(visit, "customers") else []
    return Grid(
        path="/reviews",
        title="Reviews",
        noun="review",
        table="reviews r",
        key="r.id",
        columns=(
            Column("number", "Review", "r.id", "code", link="/reviews/{id}", right="reviews"),
            Column("written", "Written", "r.created_at", "day"),
            Column("product", "Product", product),
            Column("nickname", "Nickname", "r.nickname"),
            Column("stars", "Stars", "r.stars", "count"),
            Column("title", "Title", "r.title"),
            Column("text", "Text", "r.body", "prose"),
            Column("status", "Status", "r.status", "badge", labels=REVIEW_STATUSES),
        ),
        sort="written-desc",
        search=words("q", "Search titles and texts", _by_words),
        criteria=(
            *days("r.created_at", "Written"),
            *quantities("stars", "Stars", "r.stars"),
            among("status", "Status", REVIEW_STATUSES, "r.status = ?"),
            words("product", "Product", by_product("r.product_id IN ({})")),
            words("nickname", "Nickname", "r.nickname = ? COLLATE NOCASE"),
            *customer,
        ),
        actions=(
            BulkAction("approve", "Approve", "approved", partial(_set_status, status="approved"), "reviews"),
            BulkAction("reject", "Reject", "rejected", partial(_set_status, status="rejected"), "reviews"),
            BulkAction("delete", "Delete", "deleted", _delete, "reviews", "Delete the selected reviews for good?"),
        ),
    )


add_grid(router, "/reviews", _reviews)


@router.form("/reviews/{review_id:int}")
def review_page(visit: Visit, review_id: int) -> Response:
    review = visit.find("reviews", id=review_id)
    form = visit.form(_MODERATION, review)
    if form.accepted:
        _set_status(visit, review, form["status"])
        return visit.redirect(visit.path, "The review has been saved.")
    product, customer = visit.find("products", id=review.product_id), visit.find("customers", id=review.customer_id)
    return visit.render("review.html", review=review, product=product, customer=customer, form=form)


@router.post("/reviews/{review_id:int}/delete")
def delete_review(visit: Visit, review_id: int) -> Response:
    _delete(visit, visit.find("reviews", id=review_id))
    return visit.redirect("/reviews", f"Review {review_id} has been deleted.")
