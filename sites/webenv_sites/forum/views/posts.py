"""Submitting, editing and deleting posts, and what they point to."""

from starlette.responses import Response

from webenv_sites.forum.addresses import WEB_ADDRESS, post_path
from webenv_sites.forum.listings import page_of_posts
from webenv_sites.forum.revisions import revise
from webenv_sites.forum.rights import forbid, require_author, standing_in
from webenv_sites.forum.threads import open_thread
from webenv_sites.forum.views.naming import Name, named_forum
from webenv_sites.kit import PAGE, Fields, NotFound, Router, Visit, Where
from webenv_sites.kit.fields import LongText, Text
from webenv_sites.kit.uploads import Image, keep_upload, upload_response

router = Router()

_TITLE = Text("Title", longest=300)
_URL = Text(
    "Link",
    required=False,
    longest=500,
    pattern=WEB_ADDRESS,
    mismatch="Enter a whole web address, starting with http:// or https://.",
    hint="Optional. The address of a page or a picture.",
)
_BODY = LongText("Text", required=False, longest=10_000, hint="Optional. Markdown works here.")
_SUBMISSION: Fields = {
    "forum": Name("Forum", hint="Start typing a name or a subject."),
    "title": _TITLE,
    "url": _URL,
    "image": Image("Image", required=False, hint="Instead of a link: PNG, JPEG, GIF or WebP, up to 2 MB."),
    "body": _BODY,
}


@router.form("/submit", login=True)
def submit(visit: Visit) -> Response:
    form = visit.form(_SUBMISSION, {"forum": visit.query.get("forum")})
    forum = named_forum(visit, form)
    if forum and (reason := standing_in(visit, forum).why_not_post):
        form.reject("forum", reason)
    if form["url"] and form["image"]:
        form.reject("image", "A post has a link or an image, not both.")
    if not (forum and form.accepted):
        return visit.render("submit.html", form=form)
    if image := form["image"]:
        keep_upload(visit, image)
    post_id = visit.db.insert(
        "posts",
        forum_id=forum.id,
        author_id=visit.me.id,
        upload=image.name if image else None,
        created_at=visit.now,
        **{name: form[name] for name in ("title", "url", "body")},
    )
    return visit.redirect(post_path(open_thread(visit, post_id).post), f"Your post is up in f/{forum.name}.")


@router.form("/posts/{post_id:int}/edit", login=True)
def edit(visit: Visit, post_id: int) -> Response:
    thread = open_thread(visit, post_id)
    post = thread.post
    require_author(visit, post)
    forbid(thread.standing.ban_notice)
    link = {} if post.picture or post.upload else {"url": _URL}
    form = visit.form({"title": _TITLE, **link, "body": _BODY}, post)
    if not form.accepted:
        return visit.render("form.html", title="Edit post", form=form, button="Save post", back=post_path(post))
    revise(visit.db, "post", post, visit.now, form.changes)
    return visit.redirect(post_path(open_thread(visit, post_id).post), "Your post was saved.")


@router.post("/posts/{post_id:int}/delete", login=True)
def delete(visit: Visit, post_id: int) -> Response:
    post = open_thread(visit, post_id).post
    require_author(visit, post)
    visit.db.delete("posts", id=post.id)
    return visit.redirect(f"/user/{visit.me.username}", "Your post was deleted.")


@router.get("/uploads/{name}")
def upload(visit: Visit, name: str) -> Response:
    posts = visit.db.all("SELECT * FROM posts WHERE upload = ?", name)
    if not any(standing_in(visit, visit.find("forums", id=post.forum_id)).can_read(post) for post in posts):
        raise NotFound
    return upload_response(visit, name)


@router.get("/link")
def outside_link(visit: Visit) -> Response:
    """Stands in for a page on another host, and lists the posts that share it."""
    filters = visit.filters({"to": Text("Address", required=False, longest=10_000), "page": PAGE})
    if not filters["to"]:
        raise NotFound
    page = page_of_posts(visit, filters, Where("p.url = ? AND p.url != ''", filters["to"]), order="p.id DESC")
    return visit.render("link.html", address=filters["to"], page=page)
