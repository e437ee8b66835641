"""Projects, groups, members and profiles."""

from xml.etree import ElementTree

import pytest

from support.code_host import OPEN, OPEN_ID, PASSWORD, SECRET, USERS, file_at
from support.site_rows import written
from webenv_sites.gitlab.git import STARTERS

MEMBERS = f"{OPEN}/-/project_members"


def test_a_blank_project_takes_its_first_file(visitor, db, world):
    owner = visitor("owner", "/projects/new")
    page = owner.press("Create project", name="My_first Café")
    assert page.address == "/t.owner/my_first-cafe" and written(world) == ["inserted projects"]
    for address in page.page.select("main a, .rail a"):
        assert owner.get(address["href"]).status == 200
    owner.get(f"{page.address}/-/new/main?file_name=README.md")
    owner.press("Commit changes", content="Hello")
    assert file_at(db, "main", "README.md", db.find("projects", path=page.address[1:])[0].id) == b"Hello"


@pytest.mark.parametrize("key", STARTERS)
def test_a_starter_leaves_one_commit(visitor, key):
    page = visitor("owner", "/projects/new").press("Create project", name="app", start=key)
    assert "1 commit" in page.text and STARTERS[key].message in page.text


@pytest.mark.parametrize(
    ("fields", "refused"),
    [({"name": "QUOKKA"}, "slug"), ({"name": "!!"}, "slug"), ({"name": "a", "namespace": "t.guest"}, "namespace")],
)
def test_a_project_needs_a_free_address_of_ones_own(visitor, world, fields, refused):
    assert set(visitor("owner", "/projects/new").press("Create project", fields).errors) == {refused}
    assert not written(world)


def test_a_fork_has_the_branches_and_is_no_more_visible(visitor, world):
    guest = visitor("guest", f"{SECRET}/-/forks/new")
    assert set(guest.press("Fork project", visibility="public").errors) == {"visibility"}
    assert "forked from t.owner/zyzzy" in guest.press("Fork project", visibility="private").text
    assert written(world) == ["inserted branches"] * 3 + ["inserted projects"]
    guest.get("/t.guest/zyzzy/edit")
    guest.press("Delete project")
    assert not written(world)


def test_a_project_is_no_more_visible_than_its_group(visitor, world):
    owner = visitor("owner", "/groups/new")
    assert all(owner.press("Create group", name=name).errors for name in ("Explore", "T.Guest"))
    owner.press("Create group", name="Crew", visibility="internal")
    owner.get("/projects/new?namespace=crew")
    assert set(owner.press("Create project", name="app", visibility="public").errors) == {"visibility"}
    owner.press("Create project", visibility="internal")
    owner.get("/groups/crew/-/edit")
    assert set(owner.press("Save changes", visibility="private").errors) == {"visibility"}
    owner.press("Delete group")
    assert not written(world)


def test_a_group_role_holds_in_its_projects_and_the_last_owner_stays(visitor):
    owner = visitor("owner", "/groups/new")
    owner.press("Create group", name="Crew")
    owner.post("/projects/new", {"name": "app", "namespace": "crew", "visibility": "private", "start": "readme"})
    owner.get("/groups/crew/-/group_members")
    owner.press("Invite", people=["t.outsider", "@T.Guest, t.reporter@mail.example"], role="maintainer")
    assert "needs an owner" in owner.press("Leave group").toasts[0]
    refused = owner.post("/groups/crew/-/group_members", {"member": "t.owner", "role": "guest"})
    assert "needs an owner" in refused.errors["role"] and refused.texts("[aria-invalid] [selected]") == ["Guest"]
    newcomer = visitor("outsider", "/crew/app/edit")
    assert newcomer.last.status == 200
    assert newcomer.post("/groups/crew/-/group_members", {"people": "t.developer", "role": "guest"}).status == 403


@pytest.mark.parametrize(
    ("fields", "refused"),
    [
        ({"people": "t.outsider, no.such"}, "people"),
        ({"people": "t.outsider, t.guest"}, "people"),
        ({"people": "t.owner"}, "people"),
        ({"people": "t.outsider", "role": "owner"}, "role"),
        ({"people": "t.outsider", "expires_on": "2025-06-01"}, "expires_on"),
    ],
)
def test_a_bad_invitation_adds_nobody(visitor, world, fields, refused):
    assert set(visitor("maintainer", MEMBERS).press("Invite", fields).errors) == {refused} and not written(world)


def test_a_maintainer_cannot_reach_above_their_role(visitor, db):
    visitor("owner").post(MEMBERS, {"member": "t.guest", "role": "owner"})
    maintainer = visitor("maintainer", MEMBERS)
    assert maintainer.post(f"{MEMBERS}/t.guest/remove").status == 403
    assert maintainer.post(MEMBERS, {"member": "t.guest", "role": "guest"}).status == 403
    assert list(maintainer.post(MEMBERS, {"member": "t.maintainer", "role": "owner"}).errors) == ["role"]
    assert db.find("project_members", project_id=OPEN_ID, user_id=USERS["t.maintainer"])[0].role == "maintainer"


@pytest.mark.parametrize("role", ["", "emperor", "\0"])
def test_a_bad_role_is_answered_in_the_row_of_its_member(visitor, world, role):
    reply = visitor("owner").post(MEMBERS, {"member": "t.reporter", "role": role})
    (menu,) = reply.page.select("[aria-invalid]")
    assert (menu["aria-label"], menu.select_one("[selected]").text) == ("Role of @t.reporter", "Reporter")
    assert menu.find_next_sibling()["id"] == menu["aria-describedby"] == "role-note"
    assert (reply.status, reply.address, written(world)) == (422, MEMBERS, [])


def test_stars_and_follows_are_undone_exactly(visitor, world):
    guest = visitor("guest", OPEN)
    assert "2 stars" in guest.press("Star").text
    guest.get("/t.owner")
    assert "Followers 1" in guest.press("Follow").text
    assert written(world) == ["inserted follows", "inserted stars"]
    guest.press("Unfollow")
    guest.get(OPEN)
    guest.press("Unstar")
    assert not written(world)


def test_explore_sorts_by_stars(visitor):
    stars = [int(text.split()[0]) for text in visitor(None, "/explore?sort=stars_desc").last.texts(".starred")]
    assert len(stars) == 20 and stars == sorted(stars, reverse=True) and stars[0] > stars[-1]


def test_a_profile_saves_only_what_was_changed(visitor, world):
    guest = visitor("guest", "/-/profile")
    assert set(guest.press("Update profile", website="javascript:alert(1)").errors) == {"website"}
    guest.press("Update profile", website="tess.example")
    assert written(world) == ["updated users.website"] and "Website: tess.example" in guest.get("/t.guest").text


def test_the_feed_token_opens_the_feed_until_it_is_reset(visitor):
    reader, feed = visitor(None), "/dashboard/projects.atom?feed_token=feed-t.guest"
    entries = ElementTree.fromstring(reader.get(feed).body).findall("{*}entry/{*}title")
    assert "t.owner/zyzzy" in entries[0].text
    visitor("guest", "/-/profile/personal_access_tokens").press("Reset feed token")
    assert reader.get(feed).status == reader.get("/dashboard/projects.atom").status == 403


def test_registering_and_signing_in(visitor):
    client = visitor(None, "/register")
    account = {"name": "Nia", "email": "nia@mail.example", "password": PASSWORD, "again": PASSWORD}
    assert set(client.press("Create account", account, username="dashboard").errors) == {"username"}
    assert client.press("Create account", account, username="t.nia").address == "/dashboard/projects"
    client.press("Sign out")
    client.get("/projects/new")
    assert client.press("Sign in", login="t.nia", password=PASSWORD).address == "/projects/new"
