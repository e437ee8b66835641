"""The storefront's content pages and themes."""

import re
from functools import partial

from markupsafe import Markup
from starlette.responses import Response

from webenv.world import Row
from webenv_sites.admin.grid import BulkAction, Column, Grid, add_grid, among, words
from webenv_sites.admin.roles import Area
from webenv_sites.kit import Fields, Form, Visit, markdown
from webenv_sites.kit.fields import Checkbox, LongText, Text

router = Area("content")

_PUBLISHED = {1: "Published", 0: "Hidden"}
_PAGE: Fields = {
    "title": Text("Title", longest=80),
    "slug": Text(
        "URL key",
        longest=60,
        pattern="[a-z0-9]+(-[a-z0-9]+)*",
        mismatch="Use lowercase letters and digits, with single hyphens between them.",
        hint="The end of the page's address, as in gift-cards.",
    ),
    "body": LongText("Content", longest=20_000, hint="Markdown is allowed."),
    "enabled": Checkbox("Published", hint="It is linked from the storefront's footer."),
}


def _publish(visit: Visit, page: Row, enabled: int) -> None:
    visit.db.update("pages", page.id, enabled=enabled, updated_at=visit.now)


def _delete(visit: Visit, page: Row) -> None:
    visit.db.delete("pages", id=page.id)


_PAGES = Grid(
    path="/pages",
    title="Pages",
    noun="page",
    table="pages p",
    key="p.id",
    columns=(
        Column("title", "Title", "p.title", link="/pages/{id}", right="content"),
        Column("slug", "URL key", "p.slug", "code"),
        Column("updated", "Updated", "p.updated_at", "day"),
        Column("status", "Status", "p.enabled", "badge", labels=_PUBLISHED),
    ),
    sort="title",
    search=words("q", "Search titles and content", "instr(lower(concat_ws(' ', p.title, p.slug, p.body)), lower(?))"),
    criteria=[among("status", "Status", _PUBLISHED, "p.enabled = ?")],
    actions=(
        BulkAction("publish", "Publish", "published", partial(_publish, enabled=1), "content"),
        BulkAction("hide", "Hide", "hidden", partial(_publish, enabled=0), "content"),
        BulkAction("delete", "Delete", "deleted", _delete, "content", "Delete the selected pages for good?"),
    ),
    adding=("New page", "content"),
)
add_grid(router, "/pages", lambda visit: _PAGES)


@router.form("/pages/new")
def new_page(visit: Visit) -> Response:
    return _edit(visit, None, visit.form(_PAGE, {"enabled": 1}))


@router.form("/pages/{page_id:int}")
def edit_page(visit: Visit, page_id: int) -> Response:
    page = visit.find("pages", id=page_id)
    return _edit(visit, page, visit.form(_PAGE, page))


def _edit(visit: Visit, page: Row | None, form: Form) -> Response:
    visit.reject_if_taken(form, "slug", "pages", "Another page has this URL key.", own=page)
    if not form.accepted:
        return visit.render("page.html", page=page, form=form)
    if page:
        visit.db.update("pages", page.id, updated_at=visit.now, **form.changes)
    else:
        visit.db.insert("pages", updated_at=visit.now, **form.values)
    return visit.redirect("/pages", f"The page {form['title']} has been saved.")


@router.get("/pages/{page_id:int}/preview")
def preview_page(visit: Visit, page_id: int) -> Response:
    page = visit.find("pages", id=page_id)
    # Its links lead to the storefront's pages, which this site does not have, so they are only underlined.
    body = Markup(re.sub(r"<(/?)a\b[^>]*>", r"<\1u>", markdown(page.body)))
    return visit.render("page_preview.html", page=page, body=body)


@router.get("/themes")
def themes(visit: Visit) -> Response:
    return visit.render("themes.html", themes=visit.db.all("SELECT * FROM themes ORDER BY id"))


@router.get("/themes/{theme_id:int}")
def theme_page(visit: Visit, theme_id: int) -> Response:
    return visit.render("theme.html", theme=visit.find("themes", id=theme_id))


@router.post("/themes/{theme_id:int}/activate")
def activate_theme(visit: Visit, theme_id: int) -> Response:
    theme = visit.find("themes", id=theme_id)
    visit.db.run("UPDATE themes SET active = (id = ?)", theme.id)
    return visit.redirect(f"/themes/{theme.id}", f"The storefront now uses {theme.name}.")
