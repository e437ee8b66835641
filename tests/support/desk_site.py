"""A site with every kind of state that a browser keeps, and a task on it that has two checks."""

import asyncio
import threading
from html import escape
from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from webenv import registry
from webenv.observation import parse_tree
from webenv.site import Site
from webenv.task import Task, template
from webenv.world import Store
from webenv_evaluators import Inserted, Unchanged

IS_STUCK = threading.Event()
LINKS = """<a href=/>Home</a> <a href=/long>Long</a> <a href=/long target=_blank>Aside</a> <a href=/file>File</a>
<a href=/stored>Stored</a> <a href=/crash>Crash</a>"""


def _page(body):
    return HTMLResponse(f"<!doctype html><title>Desk é中😀</title>{LINKS}{body}")


async def home(request):
    database = request.scope["world"]["desk"]
    if request.method == "POST":
        form = await request.form()
        if not form["text"]:
            return _page("<p>Write something.")
        database.insert("notes", text=form["text"])
        response = RedirectResponse("/", 303)
        response.set_cookie("flash", "Saved.")
        response.set_cookie("last", str(len(form["text"])))
        return response
    notes = "".join(f"<li>{escape(text)}" for text in database.column("SELECT text FROM notes"))
    response = _page(
        f"<p>{request.cookies.get('flash', '')}<p>Last: {request.cookies.get('last')}<ul>{notes}</ul>"
        "<form method=post><input name=text aria-label=Text><button>Save</button></form>"
        "<button onclick=\"confirm('Sure?') && fetch('/drop', {method: 'POST'}).then(r => r.json())"
        '.then(left => this.after(`Left: ${left}`))">Drop</button>'
    )
    response.delete_cookie("flash")
    return response


async def drop(request):
    database = request.scope["world"]["desk"]
    database.run("DELETE FROM notes WHERE id = (SELECT max(id) FROM notes)")
    return JSONResponse(database.value("SELECT count(*) FROM notes"))


async def long(request):
    return _page("".join(f"<p style='height: 200px'>Line {number}" for number in range(40)))


async def file(request):
    return Response("a,b", headers={"content-disposition": "attachment; filename=a.csv"})


async def stored(request):
    return _page(
        "<script>document.write(`Visit ${localStorage.visits = Number(localStorage.visits ?? 0) + 1}`)</script>"
    )


async def counted(request):
    return _page("<script>document.write(`Count ${sessionStorage.n = Number(sessionStorage.n ?? 0) + 1}`)</script>")


async def crash(request):
    raise RuntimeError("The site is broken")


async def never(request):
    IS_STUCK.set()
    await asyncio.Future()


def populate(database, seed):
    database.insert("notes", text="first")


STORE = Store("desk", "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT)", populate, sources=(Path(__file__),))
ROUTES = [
    Route(f"/{view.__name__}", view, methods=["GET", "POST"])
    for view in (drop, long, file, stored, counted, crash, never)
]
APP = Starlette(routes=[Route("/", home, methods=["GET", "POST"]), *ROUTES])
registry.register_site(Site("desk", ("desk.test",), APP, STORE, tame=True))


@template(family="desk-notes", kind="mutate")
def two_notes(world, rng):
    checks = [Inserted("desk.notes", text="a"), Inserted("desk.notes", text="b"), Unchanged("desk.notes", 1)]
    return Task(goal=f"Save the notes a and b. é中😀 {rng.randrange(10**6)}", checks=checks)


def fill_in(action, text):
    """Puts the id of the element with that name in place of `{Name}`."""
    return action.format_map({each.name: each.id for each in reversed(parse_tree(text))})
