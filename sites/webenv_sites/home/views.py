"""The portal's pages."""

from markupsafe import Markup
from starlette.responses import Response

from webenv_sites.home.calculator import LONGEST, calculate
from webenv_sites.home.directory import Entry, entries, usernames
from webenv_sites.kit import NotFound, Router, Visit
from webenv_sites.kit.fields import Invalid, LongText, Text
from webenv_sites.kit.manual import HelpPage, help_pages
from webenv_sites.kit.people import PASSWORD

PAD = 1
router = Router()


@router.get("/")
def front(visit: Visit) -> Response:
    return visit.render("front.html", entries=entries(visit.world))


@router.get("/accounts")
def accounts(visit: Visit) -> Response:
    rows = [(entry, name) for entry in entries(visit.world) for name in usernames(visit.world, entry.site)]
    return visit.render("accounts.html", rows=rows, password=PASSWORD)


@router.get("/calculator")
def calculator(visit: Visit) -> Response:
    form, result = visit.filters({"expression": Text("Expression", required=False, longest=LONGEST)}), None
    try:
        result = calculate(form["expression"]) if form["expression"] else None
    except Invalid as problem:
        form.reject("expression", str(problem))
    return visit.render("calculator.html", form=form, result=result)


@router.form("/scratchpad")
def scratchpad(visit: Visit) -> Response:
    form = visit.form({"text": LongText("Notes", required=False, longest=50_000)}, visit.find("scratchpad", id=PAD))
    if form.accepted:
        visit.save("scratchpad", PAD, form)
        return visit.redirect(visit.path, "Your notes are saved.")
    return visit.render("scratchpad.html", form=form)


def _manuals(visit: Visit) -> list[tuple[Entry, dict[str, HelpPage]]]:
    return [(entry, help_pages(entry.site.manual)) for entry in entries(visit.world) if entry.site.manual]


@router.get("/manuals")
def manuals(visit: Visit) -> Response:
    return visit.render("manuals.html", manuals=_manuals(visit))


@router.get("/manuals/{name}/{slug}")
def manual_page(visit: Visit, name: str, slug: str) -> Response:
    for entry, pages in _manuals(visit):
        if entry.site.name == name and slug in pages:
            # A manual's links are written for its own site.
            body = Markup(str(pages[slug].body).replace('<a href="/', f'<a href="{entry.site.url}'))
            return visit.render("manual_page.html", entry=entry, pages=pages.values(), page=pages[slug], body=body)
    raise NotFound
