"""A listing's page, with its photos and comments, and saving it."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.classifieds.addresses import listing_path
from webenv_sites.classifieds.catalog import cards, newest_cards, rating_of
from webenv_sites.classifieds.notifications import tell_author, tell_seller
from webenv_sites.kit import Fields, Forbidden, NotFound, Refusal, Router, Visit, Where, counted
from webenv_sites.kit.fields import Choice, LongText, Text
from webenv_sites.kit.uploads import upload_response

router = Router()

_STARS = {stars: counted(stars, "star") for stars in range(5, 0, -1)}
_COMMENT: Fields = {
    "title": Text("Comment title", longest=80),
    "stars": Choice("Rating", required=False, options=_STARS, blank="No rating"),
    "body": LongText("Your comment", longest=2000),
}
_REPLY = LongText("Your reply", longest=2000)


def open_listing(visit: Visit, listing_id: int) -> Row:
    if found := cards(visit, [listing_id]):
        return found[0]
    raise NotFound("There is no such listing. Its seller may have deleted it.")


def photos_of(visit: Visit, listing: Row) -> list[Row]:
    return visit.db.all("SELECT * FROM photos WHERE listing_id = ? ORDER BY id", listing.id)


@router.form("/listing/{listing_id:int}")
def show(visit: Visit, listing_id: int) -> Response:
    listing, form = open_listing(visit, listing_id), visit.form(_COMMENT)
    if form.submitted:
        _require_open_to_comments(visit, listing)
    if form.accepted:
        visit.db.insert("comments", listing_id=listing.id, author_id=visit.me.id, created_at=visit.now, **form.values)
        tell_seller(visit, listing, Row(form.values))
        return visit.redirect(f"{visit.path}#comments", "Your comment was posted.")
    category = visit.find("categories", id=listing.category_id)
    comments = "SELECT c.*, u.name, u.username FROM comments c JOIN users u ON u.id = author_id WHERE listing_id = ?"
    return visit.render(
        "listing.html",
        listing=listing,
        form=form,
        trail=(visit.find("categories", id=category.parent_id), category),
        photos=photos_of(visit, listing),
        seller=visit.find("users", id=listing.seller_id),
        rating=rating_of(visit.db, listing.seller_id),
        comments=visit.db.all(f"{comments} ORDER BY c.created_at, c.id", listing.id),
        others=newest_cards(visit, Where("seller_id = ? AND id != ?", listing.seller_id, listing.id), 3),
    )


def _require_open_to_comments(visit: Visit, listing: Row) -> None:
    if visit.me.id == listing.seller_id:
        raise Forbidden("You cannot comment on or rate your own listing. Reply to a comment instead.")
    if listing.sold:
        raise Refusal("This listing is sold, so its comments are closed.")


@router.form("/comments/{comment_id:int}/reply", login=True)
def reply(visit: Visit, comment_id: int) -> Response:
    comment = visit.find("comments", id=comment_id)
    listing = open_listing(visit, comment.listing_id)
    if listing.seller_id != visit.me.id:
        raise Forbidden("Only the seller can reply to a comment.")
    form = visit.form({"reply": _REPLY}, comment)
    if not form.accepted:
        return visit.render("reply.html", listing=listing, comment=comment, form=form)
    visit.save("comments", comment.id, form)
    if not comment.reply:
        tell_author(visit, listing, comment, form["reply"])
    return visit.redirect(f"{listing_path(listing.id)}#comments", "Your reply was saved.")


@router.post("/comments/{comment_id:int}/delete", login=True)
def delete_comment(visit: Visit, comment_id: int) -> Response:
    comment = visit.find("comments", id=comment_id)
    if comment.author_id != visit.me.id:
        raise Forbidden("Only its author can delete a comment.")
    visit.db.delete("comments", id=comment.id)
    return visit.done(listing_path(comment.listing_id), "Your comment was deleted.")


@router.post("/listing/{listing_id:int}/save", login=True)
def save(visit: Visit, listing_id: int) -> Response:
    listing = open_listing(visit, listing_id)
    visit.db.run("INSERT OR IGNORE INTO saved (user_id, listing_id) VALUES (?, ?)", visit.me.id, listing.id)
    return visit.done(listing_path(listing.id), "Added to your saved listings.")


@router.post("/listing/{listing_id:int}/unsave", login=True)
def unsave(visit: Visit, listing_id: int) -> Response:
    listing = open_listing(visit, listing_id)
    visit.db.delete("saved", user_id=visit.me.id, listing_id=listing.id)
    return visit.done(listing_path(listing.id), "Removed from your saved listings.")


@router.get("/uploads/{name}")
def upload(visit: Visit, name: str) -> Response:
    visit.find("photos", upload=name)  # A removed photo is no longer served.
    return upload_response(visit, name)
