"""People's pages, and following them."""

from starlette.responses import Response

from webenv.world import Row
from webenv_sites.gitlab.access import groups_of
from webenv_sites.gitlab.activity import feed_page
from webenv_sites.gitlab.identities import other_emails
from webenv_sites.gitlab.views.directories import group_page, project_page, user_page
from webenv_sites.gitlab.views.groups import group_home
from webenv_sites.gitlab.views.routing import insist_on_spelling
from webenv_sites.kit import NotFound, Page, Refusal, Router, Visit

router = Router()

_PROJECT_TABS = {
    "projects": "owner_id = {}",
    "contributed": "projects.id IN (SELECT project_id FROM events WHERE user_id = {} AND action = 'pushed')",
    "starred": "projects.id IN (SELECT project_id FROM stars WHERE user_id = {})",
}
_PEOPLE_TABS = {
    "followers": "id IN (SELECT follower_id FROM follows WHERE followed_id = {})",
    "following": "id IN (SELECT followed_id FROM follows WHERE follower_id = {})",
}


@router.post("/users/{username}/follow", login=True)
def follow(visit: Visit, username: str) -> Response:
    person = visit.find("users", username=username)
    if person.id == visit.me.id:
        raise Refusal("You cannot follow yourself.")
    visit.db.run("INSERT OR IGNORE INTO follows VALUES (?, ?, ?)", visit.me.id, person.id, visit.now)
    return visit.back(f"/{person.username}", f"You follow {person.name}.")


@router.post("/users/{username}/unfollow", login=True)
def unfollow(visit: Visit, username: str) -> Response:
    person = visit.find("users", username=username)
    visit.db.delete("follows", follower_id=visit.me.id, followed_id=person.id)
    return visit.back(f"/{person.username}", f"You no longer follow {person.name}.")


@router.get("/users/{username}/{tab}")
def profile_tab(visit: Visit, username: str, tab: str) -> Response:
    person = visit.find("users", username=username)
    insist_on_spelling(visit, f"/users/{username}", f"/users/{person.username}")
    if tab in _PROJECT_TABS:
        return _profile(visit, person, "projects", project_page(visit, _PROJECT_TABS[tab].format(person.id)))
    if tab in _PEOPLE_TABS:
        return _profile(visit, person, "people", user_page(visit, _PEOPLE_TABS[tab].format(person.id)))
    if tab == "groups":
        return _profile(visit, person, "groups", group_page(visit, f"id IN ({groups_of(person, visit.today)})"))
    raise NotFound


@router.get("/{path}")
def namespace(visit: Visit, path: str) -> Response:
    if not (people := visit.db.find("users", username=path)):
        return group_home(visit, path)
    insist_on_spelling(visit, f"/{path}", f"/{people[0].username}")
    return _profile(visit, people[0], "events", feed_page(visit, f"user_id = {people[0].id}"))


def _profile(visit: Visit, person: Row, listed: str, page: Page) -> Response:
    follows = visit.db.one(
        "SELECT (SELECT count(*) FROM follows WHERE followed_id = ?1) AS followers,"
        " (SELECT count(*) FROM follows WHERE follower_id = ?1) AS following,"
        " (SELECT count(*) FROM follows WHERE followed_id = ?1 AND follower_id = ?2) AS by_me",
        person.id,
        visit.user_id,
    )
    emails = other_emails(visit.db, person)
    return visit.render("profile.html", person=person, emails=emails, follows=follows, listed=listed, page=page)
