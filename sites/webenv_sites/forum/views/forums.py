"""The directory, subscribing, and starting or editing a forum."""

from starlette.responses import JSONResponse, Response

from webenv.world import Row
from webenv_sites.forum.listings import PAGE_SIZE, sort_field
from webenv_sites.forum.rights import require_moderator, standing_in
from webenv_sites.forum.views.moderation import log
from webenv_sites.forum.views.naming import Name
from webenv_sites.kit import PAGE, Fields, Refusal, Router, Visit, Where, paginate
from webenv_sites.kit.fields import Checkbox, LongText, Text

router = Router()

_ORDERS = {"subscribers": "subscriber_count DESC, name", "posts": "post_count DESC, name", "name": "name"}
_DIRECTORY: Fields = {
    "q": Text("Find a forum", required=False),
    "mine": Checkbox("Only my subscriptions"),
    "sort": sort_field(list(_ORDERS), "subscribers"),
    "page": PAGE,
}
_FORUM: Fields = {
    "name": Name(
        "Name",
        shortest=3,
        longest=25,
        pattern="[A-Za-z0-9_]+",
        mismatch="Use only letters, digits and underscores.",
        hint="Part of the address, as in f/name: 3 to 25 letters, digits or underscores.",
    ),
    "title": Text("Title", hint="The heading of the forum's page."),
    "description": Text("Description", longest=300, hint="One or two sentences for the directory."),
    "sidebar": LongText("Sidebar", required=False, hint="Optional. Rules and useful links, in Markdown."),
    "restricted": Checkbox("Only moderators can submit posts"),
}
_TAKEN = "Another forum has this name."
_SUBSCRIBED = "EXISTS (SELECT 1 FROM subscriptions WHERE user_id = ? AND forum_id = forums.id)"
_MOST_WORDS = 8


def _about(words: str) -> Where:
    """Each word is somewhere in the name, the title or the description."""
    where = Where()
    for word in words.split()[:_MOST_WORDS]:
        where.add("instr(lower('/f/' || name || ' ' || title || ' ' || description), lower(?))", word)
    return where


def forums_about(visit: Visit, words: str) -> list[Row]:
    """The first few, led by those whose names start so."""
    where, start = _about(words), words.strip().removeprefix("/").removeprefix("f/")
    sql = f"SELECT name, title FROM forums WHERE {where} ORDER BY instr(lower(name), lower(?)) != 1, name LIMIT 6"
    return visit.db.all(sql, *where.parameters, start)


@router.get("/forums")
def directory(visit: Visit) -> Response:
    filters = visit.filters(_DIRECTORY)
    where = _about(filters["q"])
    if filters["mine"]:
        where.add(_SUBSCRIBED, visit.user_id)
    sql, order = f"SELECT *, {_SUBSCRIBED} AS subscribed FROM forums WHERE {where}", _ORDERS[filters["sort"]]
    page = paginate(visit.db, filters, sql, visit.user_id, *where.parameters, order=order, size=PAGE_SIZE)
    return visit.render("directory.html", page=page)


@router.get("/forums/suggest")
def suggest(visit: Visit) -> Response:
    found = forums_about(visit, visit.query.get("q"))
    return JSONResponse([{"label": f"f/{forum.name}: {forum.title}", "value": forum.name} for forum in found])


@router.post("/f/{name}/subscribe", login=True)
def subscribe(visit: Visit, name: str) -> Response:
    forum = visit.find("forums", name=name)
    visit.db.run("INSERT OR IGNORE INTO subscriptions (user_id, forum_id) VALUES (?, ?)", visit.me.id, forum.id)
    return visit.back(f"/f/{forum.name}", f"You are subscribed to f/{forum.name}.")


@router.post("/f/{name}/unsubscribe", login=True)
def unsubscribe(visit: Visit, name: str) -> Response:
    forum = visit.find("forums", name=name)
    visit.db.delete("subscriptions", user_id=visit.me.id, forum_id=forum.id)
    return visit.back(f"/f/{forum.name}", f"You are no longer subscribed to f/{forum.name}.")


@router.form("/forums/new", login=True)
def create(visit: Visit) -> Response:
    form = visit.form(_FORUM)
    visit.reject_if_taken(form, "name", "forums", _TAKEN)
    if not form.accepted:
        return visit.render("form.html", title="Create a forum", form=form, button="Create forum", back="/forums")
    forum_id = visit.db.insert("forums", founder_id=visit.me.id, created_at=visit.now, **form.values)
    for table in ("moderators", "subscriptions"):
        visit.db.insert(table, forum_id=forum_id, user_id=visit.me.id)
    return visit.redirect(f"/f/{form['name']}", "Your forum is open, and you are its moderator.")


@router.form("/f/{name}/edit", login=True)
def edit(visit: Visit, name: str) -> Response:
    forum = visit.find("forums", name=name)
    require_moderator(standing := standing_in(visit, forum))
    form = visit.form(_FORUM, forum)
    visit.reject_if_taken(form, "name", "forums", _TAKEN, own=forum)
    if not form.accepted:
        return visit.render("edit_forum.html", standing=standing, form=form)
    visit.save("forums", forum.id, form)
    if form.changes:
        log(visit, forum, "Edited the forum", ", ".join(_FORUM[field].label for field in form.changes))
    return visit.redirect(f"/f/{form['name']}", "The forum was saved.")


@router.post("/f/{name}/delete", login=True)
def delete(visit: Visit, name: str) -> Response:
    forum = visit.find("forums", name=name)
    require_moderator(standing_in(visit, forum))
    if visit.db.value("SELECT 1 FROM posts WHERE forum_id = ? LIMIT 1", forum.id):
        raise Refusal("A forum that has posts, even removed ones, cannot be deleted.")
    visit.db.delete("forums", id=forum.id)
    return visit.redirect("/forums", f"f/{forum.name} was deleted.")
