"""Private projects stay private, roles are enforced, and no page or form breaks."""

import re
from datetime import datetime
from urllib.parse import urlsplit

import pytest

from support.code_host import DOING, OPEN, OPEN_ID, SECRET, SECRET_ID, USERS
from support.crawler import BAD_VALUES, crawl, submit_bad_values
from support.site_client import Client
from support.site_rows import written
from webenv.world.clock import START, STEP
from webenv_sites.gitlab import SITE
from webenv_sites.gitlab.git import Repository
from webenv_sites.gitlab.views import APP

ROLES = ["outsider", "guest", "reporter", "developer", "maintainer", "owner"]
PROPOSED = "fix/two"
LISTS = [
    "/explore?name=zyz",
    "/explore?visibility=private",
    "/search?search=zyz",
    "/search/autocomplete?q=zyz",
    "/search?search=zyzzi",
    "/search?search=zyzy+crashes&scope=issues",
    "/dashboard/issues?search=zyzy",
    "/search?search=crashes&scope=issues",
    "/search?search=fix&scope=merge_requests",
    "/dashboard/issues?author_username=t.owner",
    "/dashboard/merge_requests?author_username=t.owner",
    "/t.owner",
    "/users/t.owner/projects",
    "/users/t.owner/starred",
    "/users/t.owner/contributed",
    f"{OPEN}/-/forks",
]


def page_kind(url):
    """The route that serves a page."""
    path = urlsplit(url).path
    return next((route.pattern.pattern for route in APP._routes if route.match(path) is not None), path)


@pytest.mark.parametrize("role", [None, "outsider"])
def test_lists_show_a_private_project_to_members_only(visitor, role):
    member, stranger = visitor("guest"), visitor(role)
    for address in LISTS:
        assert b"zyzzy" in member.get(address).body.lower(), address
        assert b"zyzzy" not in stranger.get(address).body.lower(), address


def test_counts_leave_out_a_private_project(visitor):
    member, stranger = visitor("guest"), visitor("outsider")
    assert "1 fork" in member.get(OPEN).text and "0 forks" in stranger.get(OPEN).text
    assert member.get("/search?search=zyzzy").texts(".tabs .count") == ["1", "1", "1", "0", "0"]
    assert stranger.get("/search?search=zyzzy").texts(".tabs .count") == ["0"] * 5


def test_every_route_of_a_private_project_answers_as_for_a_missing_one(visitor, world):
    stranger = visitor("outsider")
    routes = [route for route in APP._routes if "namespace" in route.convertors]
    assert len(routes) > 70
    for route in routes:
        tail = route.pattern.pattern.partition("<slug>[^/]+)")[2].removesuffix(r"\Z").replace("\\", "")
        tail = re.sub(r"\(\?P<\w+>[^)]*\)", "1", tail)
        assert route.match(SECRET + tail) is not None
        for method in route.methods:
            send = stranger.get if method == "GET" else stranger.post
            secret, missing = send(SECRET + tail), send(f"/t.owner/absent{tail}")
            assert (secret.status, secret.body) == (404, missing.body), tail
    assert not written(world)


def test_ids_from_a_private_project_are_no_use_in_another(visitor, db, world):
    secret_commit = Repository(db, SECRET_ID).head("main")
    owner = visitor("owner")
    for page in (f"commit/{secret_commit}", f"raw/{secret_commit}/README.md", f"labels/{SECRET_ID}/edit"):
        assert owner.get(f"{OPEN}/-/{page}").status == 404
    assert owner.post(f"{OPEN}/-/issues/1/comments/{SECRET_ID}/delete").status == 404
    for name in ("labels", "milestone_id"):
        assert owner.post(f"{OPEN}/-/issues/1/set/{name}", {name: SECRET_ID}).toasts == ["Choose one of the options."]
    assert not written(world)


@pytest.mark.parametrize(
    "loss", ["DELETE FROM project_members", "UPDATE project_members SET expires_on = '2025-06-16'"]
)
def test_a_former_member_loses_the_project_and_its_to_dos(visitor, db, loss):
    visitor("owner").post(f"{SECRET}/-/issues/1/set/assignees", {"assignees": USERS["t.guest"]})
    guest = visitor("guest", "/dashboard/todos")
    assert "Zyzzy crashes" in guest.last.text and guest.last.texts(".top .count") == ["1", "1"]
    db.run(f"{loss} WHERE user_id = ?", USERS["t.guest"])
    assert b"zyzzy" not in guest.get("/dashboard/todos").body.lower() and not guest.last.texts(".top .count")
    assert guest.get(SECRET).status == 404


def test_access_ends_everywhere_when_the_clock_passes_its_last_day(visitor, world, db):
    owner = visitor("owner", "/groups/new")
    owner.press("Create group", name="Zyzzy Crew")
    owner.post(
        "/projects/new", {"name": "inner", "namespace": "zyzzy-crew", "visibility": "private", "start": "readme"}
    )
    terms = {"people": "t.outsider", "role": "maintainer", "expires_on": "2025-06-20"}
    for members in ("/groups/zyzzy-crew/-/group_members", f"{SECRET}/-/project_members", f"{OPEN}/-/project_members"):
        owner.post(members, terms)
    owner.post(f"{SECRET}/-/issues/1/set/assignees", {"assignees": USERS["t.outsider"]})
    owner.post(f"{OPEN}/-/merge_requests/1/set/reviewers", {"reviewers": USERS["t.outsider"]})
    member = visitor("outsider")
    theirs = [
        *LISTS,
        *(f"/dashboard/{page}" for page in ("projects", "groups", "todos", "activity", "issues")),
        "/dashboard/projects.atom?feed_token=feed-t.outsider",
        "/explore/groups?name=crew",
        "/search?search=crew&scope=groups",
        "/projects/new",
    ]
    listing_them = [f"{SECRET}/-/{page}" for page in ("issues/new", "issues", "project_members")]
    listing_them += ["/groups/zyzzy-crew/-/group_members", "/zyzzy-crew/inner/-/issues/new"]

    def signs_of_access():
        before = db.value("SELECT count(*) FROM outbox")
        owner.post(f"{SECRET}/-/issues/1", {"body": "Still here, @t.outsider?"})
        return {
            "mail": db.value("SELECT count(*) FROM outbox") > before,
            "approving": "Approve" in member.get(f"{OPEN}/-/merge_requests/1").texts("button"),
            "their groups": "Zyzzy Crew" in owner.get("/users/t.outsider/groups").text,
            "count of members": "2 members" in owner.get("/dashboard/groups").text,
            **{page: member.get(page).status == 200 for page in (SECRET, "/zyzzy-crew", "/zyzzy-crew/inner")},
            **{page: b"zyzzy" in member.get(page).body.lower() for page in theirs},
            **{page: "@t.outsider" in owner.get(page).text for page in listing_them},
        }

    world.clock.steps = (datetime(2025, 6, 21) - START) // STEP - 1
    assert [sign for sign, is_there in signs_of_access().items() if not is_there] == []
    world.clock.tick()
    assert [sign for sign, is_there in signs_of_access().items() if is_there] == []
    assert set(owner.post(f"{SECRET}/-/project_members", terms).errors) == {"expires_on"}


def test_a_fork_of_a_fork_stays_as_private_as_the_first_origin(visitor):
    guest = visitor("guest", f"{SECRET}/-/forks/new")
    guest.press("Fork project")
    guest.get("/t.guest/zyzzy/-/forks/new")
    guest.press("Fork project", slug="again")
    guest.post("/t.guest/zyzzy/-/destroy")
    guest.get("/t.guest/again/edit")
    assert set(guest.press("Save changes", visibility="public").errors) == {"visibility"}


def test_an_internal_project_needs_a_login(visitor, db):
    db.update("projects", OPEN_ID, visibility="internal")
    assert [visitor(role, OPEN).last.status for role in (None, "outsider")] == [404, 200]


def test_a_private_group_shows_to_its_members_and_those_of_its_projects(visitor):
    owner = visitor("owner", "/groups/new")
    owner.press("Create group", name="Zyzzy Crew")
    owner.get("/projects/new?namespace=zyzzy-crew")
    owner.press("Create project", name="inner")
    owner.post("/zyzzy-crew/inner/-/project_members", {"people": "t.guest", "role": "guest"})
    guest, stranger = visitor("guest"), visitor("outsider")
    for address in ("/zyzzy-crew", "/groups/zyzzy-crew/-/group_members", "/groups/zyzzy-crew/-/issues"):
        assert (guest.get(address).status, stranger.get(address).status) == (200, 404)
    for address in ("/explore/groups?name=crew", "/users/t.owner/groups", "/search?search=crew&scope=groups"):
        assert "Zyzzy" in guest.get(address).text and "Zyzzy" not in stranger.get(address).text


@pytest.mark.parametrize(
    ("least", "page", "fields"),
    [
        ("reporter", "-/issues/1/join/assignees", {}),
        ("reporter", "-/issues/1/set/due_date", {"due_date": "2025-08-01"}),
        ("reporter", "-/issues/1/edit", {"title": "Other"}),
        ("reporter", "-/issues/1/close", {}),
        ("reporter", "-/issues", {"numbers": 1, "new_state": "closed"}),
        ("reporter", "-/boards/move/1", {"source": "open", "target": DOING}),
        ("reporter", "-/boards", {"label": OPEN_ID}),
        ("reporter", f"-/boards/lists/{DOING}/delete", {}),
        ("reporter", "-/labels/new", {"name": "new", "color": "#000000"}),
        ("reporter", f"-/labels/{DOING}/delete", {}),
        ("reporter", "-/milestones/new", {"title": "Next"}),
        ("reporter", "-/milestones/1/close", {}),
        ("developer", "-/branches/new", {"name": "idea", "origin": "main"}),
        ("developer", "-/branches/delete/clash", {}),
        ("developer", "-/new/clash", {"path": "a", "message": "Add", "branch": "clash"}),
        ("developer", "-/delete/clash/README.md", {"message": "Drop", "branch": "clash"}),
        ("developer", "-/merge_requests/new?source_branch=clash", {"title": "Clash"}),
        ("developer", "-/merge_requests/1/approve", {"sha": PROPOSED}),
        ("developer", "-/merge_requests/1/join/reviewers", {}),
        ("developer", "-/merge_requests/1/close", {}),
        ("maintainer", "-/merge_requests/1/merge", {"sha": PROPOSED}),
        ("maintainer", "-/branches/unprotect/main", {}),
        ("maintainer", "-/project_members", {"people": "t.outsider", "role": "guest"}),
        ("maintainer", "-/project_members", {"member": "t.guest", "role": "reporter"}),
        ("maintainer", "-/project_members/t.guest/remove", {}),
        ("maintainer", f"-/issues/1/comments/{OPEN_ID}/delete", {}),
        ("maintainer", "edit", {"name": "Other", "default_branch": "main"}),
        ("owner", "-/issues/1/delete", {}),
        ("owner", "-/destroy", {}),
    ],
)
def test_a_change_needs_its_role(visitor, world, db, least, page, fields):
    if fields.get("sha") == PROPOSED:
        fields = {"sha": Repository(db, OPEN_ID).head(PROPOSED)}
    assert visitor(ROLES[ROLES.index(least) - 1]).post(f"{OPEN}/{page}", fields).status == 403
    signed_out = visitor(None).post(f"{OPEN}/{page}", fields)
    assert signed_out.status == 403 or signed_out.address.startswith("/login")
    assert not written(world)
    assert visitor(least).post(f"{OPEN}/{page}", fields).status == 200
    assert written(world)


def test_fields_beyond_a_role_are_ignored(visitor, world):
    visitor("guest").post(f"{OPEN}/-/issues/new", {"title": "Mine", "labels": DOING, "assignees": USERS["t.guest"]})
    visitor("maintainer").post(f"{SECRET}/edit", {"name": "Zyzzy", "default_branch": "main", "visibility": "public"})
    assert written(world) == ["inserted issues"]


@pytest.mark.parametrize(("signed_in", "routes"), [(False, 30), (True, 45)])
def test_a_crawl_finds_no_dead_link_and_writes_nothing(world, db, signed_in, routes):
    busiest = db.value(
        "SELECT path FROM projects WHERE visibility = 'public' ORDER BY owner_id IS NULL, star_count DESC"
    )
    client = Client(SITE, world, busiest.partition("/")[0] if signed_in else None)
    pages = crawl(client, f"/{busiest}", "/", per_kind=1, kind=page_kind)
    assert len({page_kind(url) for url in pages}) > routes
    assert not written(world)


def test_no_form_breaks_on_bad_values(visitor):
    owner = visitor("owner")
    owner.post("/groups/new", {"name": "Crew", "visibility": "public"})
    owner.post(f"{OPEN}/-/merge_requests/1/threads", {"path": "docs/poem.txt", "line": ":2", "body": "Why?"})
    in_project = "issues issues/1 issues/new boards labels/new milestones/new merge_requests/1/diffs project_members"
    in_project += (
        " merge_requests/new?source_branch=clash edit/main/README.md new/main new_dir/main upload/main compare"
    )
    in_project += " commits/main branches branches/new forks/new issues/1/edit merge_requests/1"
    elsewhere = "/projects/new /groups/new /groups/crew/-/edit /-/profile /-/profile/password /explore /dashboard/todos"
    elsewhere += " /-/profile/emails /search?search=quokka"
    addresses = [*(f"{OPEN}/-/{page}" for page in in_project.split()), f"{OPEN}/edit", *elsewhere.split()]
    assert submit_bad_values(owner, {address: owner.get(address) for address in addresses}, kind=page_kind) > 30


def test_odd_addresses_break_nothing(visitor):
    owner = visitor("owner")
    pages = "tree/{} blob/main/{} raw/{}/x commits/main/{} commit/{} graphs/{} issues/{} issues?search=%23{}"
    places = [f"{OPEN}/-/{page}" for page in pages.split()] + ["/{}", "/users/{}/starred", "/-/autocomplete/users?q={}"]
    for place in places:
        for value in (*BAD_VALUES, "%00", "%ff", "%0a"):
            assert owner.get(place.format(value)).status in (200, 404, 414), place
