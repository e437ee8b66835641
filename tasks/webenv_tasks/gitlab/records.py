"""The users, projects, issues and commits that templates draw from."""

import json
from collections.abc import Iterable
from random import Random

from webenv.footprint import Rows
from webenv.premises import Named, Premise, Selection
from webenv.task import Redraw
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_sites.gitlab.access import LEVELS
from webenv_sites.gitlab.git import Commit, Repository, history
from webenv_sites.gitlab.seed.basics import words
from webenv_sites.gitlab.seed.people import REGULARS
from webenv_tasks.kit import days_ago, draw

HOME = "http://gitlab.test"
MAIN = "main"
OPEN_TO_ALL = "visibility != 'private' AND forked_from_id IS NULL"
"""The projects that anyone who is signed in can see, less forks."""
ACTIVE = f"{OPEN_TO_ALL} AND last_merge_request_number >= 7"
"""Those of them with a long history."""
HAS_OWN_NAME = "users.name IN (SELECT name FROM users GROUP BY name HAVING count(*) = 1)"
OLDEST_PLANTED = 200
"""In days."""
UNASSIGNED = "state = 'opened' AND id NOT IN (SELECT issue_id FROM issue_assignees)"


def has_open_requests(least: int, most: int = 1000) -> str:
    """A condition on projects."""
    counted = "SELECT project_id FROM merge_requests WHERE state = 'opened' GROUP BY 1"
    return f"id IN ({counted} HAVING count(*) BETWEEN {least:d} AND {most:d})"


def user(world: World, user_id: int) -> Row:
    return world["gitlab"].find("users", id=user_id)[0]


def regular(world: World, rng: Random, where: str = "1") -> Row:
    """One of the users who run the projects."""
    return draw(rng, world["gitlab"].all(f"SELECT * FROM users WHERE id <= ? AND {where} ORDER BY id", REGULARS))


def signed_in(world: World, rng: Random, where: str = "1") -> Row:
    """A regular to sign in as. In a shift it is the desk's owner, and the draw fails if they do not meet `where`."""
    sql = f"SELECT * FROM users WHERE id <= ? AND username = coalesce(?, username) AND {where} ORDER BY id"
    return draw(rng, world["gitlab"].all(sql, REGULARS, given_user()))


def named(person: Row) -> Named:
    return Named("gitlab.users", name=person.name)


def projects(world: World, where: str = OPEN_TO_ALL, *parameters: object) -> list[Row]:
    return world["gitlab"].all(f"SELECT * FROM projects WHERE {where} ORDER BY id", *parameters)


def visible_to(me: Row) -> str:
    return f"(visibility != 'private' OR projects.id IN (SELECT project_id FROM memberships WHERE user_id = {me.id:d}))"


def members(world: World, project: Row, least: str = "guest", most: str = "owner") -> list[Row]:
    """Users, each with their `role` and its `source`."""
    return world["gitlab"].all(
        "SELECT users.*, role, source, max(level) AS level FROM memberships JOIN users ON users.id = user_id"
        " WHERE project_id = ? GROUP BY users.id HAVING max(level) BETWEEN ? AND ? ORDER BY users.id",
        project.id,
        LEVELS[least],
        LEVELS[most],
    )


def at_work(world: World, rng: Random, least: str, most: str = "owner", where: str = "1") -> tuple[Row, Row]:
    """A user, and a project in which their role lies between these two.

    In a shift it is the desk's owner, who is made a member if they are none.
    """
    has_role = f"SELECT project_id FROM memberships WHERE level BETWEEN {LEVELS[least]} AND {LEVELS[most]}"
    suitable = f"forked_from_id IS NULL AND id IN ({has_role}) AND {where}"
    if given_user():
        return _owner_at_work(world, rng, least, most, suitable)
    project = draw(rng, projects(world, suitable))
    return draw(rng, members(world, project, least, most)), project


def _owner_at_work(world: World, rng: Random, least: str, most: str, suitable: str) -> tuple[Row, Row]:
    me = signed_in(world, rng)
    joined = f"SELECT project_id FROM memberships WHERE user_id = {me.id:d}"
    in_another_role = f"{joined} GROUP BY 1 HAVING max(level) NOT BETWEEN {LEVELS[least]} AND {LEVELS[most]}"
    # The projects that other errands plant are such, and have none of the files and issues that seeded ones have.
    own_and_private = f"owner_id IS {me.id:d} AND visibility = 'private'"
    project = draw(rng, projects(world, f"{suitable} AND id NOT IN ({in_another_role}) AND NOT ({own_and_private})"))
    if project.id not in world["gitlab"].column(joined):
        roles = [role for role, level in LEVELS.items() if LEVELS[least] <= level <= LEVELS[most]]
        seat = {"role": draw(rng, roles[:-1] if "owner" in roles[1:] else roles), "user_id": me.id}
        since = max(project.created_at, me.created_at)
        world["gitlab"].insert("project_members", project_id=project.id, created_at=since, **seat)
    return next(person for person in members(world, project) if person.id == me.id), project


def whole_project(project: Row) -> list[Rows]:
    """What an errand in a project reads: all that is in it, its group's members, and whose its commits are."""
    reads = [Rows("gitlab.projects", project.id), Rows("gitlab.user_emails")]
    if project.group_id:
        # With `=`, the members of a group that is yet to be made could be this one's.
        reads.append(Rows("gitlab.group_members", where=f"group_id IS {project.group_id:d}"))
    return reads


def members_as_listed(world: World, project: Row) -> list[Row]:
    return sorted(members(world, project), key=lambda person: (person.name, person.username))


def visible_projects(world: World, me: Row) -> list[Row]:
    """As lists of projects start out: the one with the latest activity first."""
    return world["gitlab"].all(f"SELECT * FROM projects WHERE {visible_to(me)} ORDER BY updated_at DESC, path")


def contributed_ids(world: World, person: Row) -> set[int]:
    """Those of the projects that the person's profile lists as contributed to."""
    sql = "SELECT project_id FROM events WHERE user_id = ? AND action = 'pushed'"
    return set(world["gitlab"].column(sql, person.id))


def strangers(world: World, rng: Random, count: int, *taken: Row) -> list[Row]:
    """Users who are none of these, and who share their name with nobody. They joined before all that is planted."""
    others = f"id NOT IN ({', '.join(str(person.id) for person in taken)})"
    sql = f"SELECT id FROM users WHERE {HAS_OWN_NAME} AND {others} AND created_at < ? AND username IS NOT ?"
    ids = world["gitlab"].column(f"{sql} ORDER BY id", days_ago(OLDEST_PLANTED), given_user())
    return [user(world, user_id) for user_id in rng.sample(ids, count)]


def issues(world: World, project: Row, where: str = "state = 'opened'", *parameters: object) -> list[Row]:
    sql = f"SELECT * FROM issues WHERE project_id = ? AND {where} ORDER BY number"
    return world["gitlab"].all(sql, project.id, *parameters)


def issues_as_listed(world: World, project: Row) -> list[Row]:
    """Open and closed ones, newest first, each with the names of its `labels` and the ids of its `assignees`."""
    rows = world["gitlab"].all(
        "SELECT *, (SELECT json_group_array(name) FROM issue_labels JOIN labels ON labels.id = label_id"
        " WHERE issue_id = issues.id) AS labels,"
        " (SELECT json_group_array(user_id) FROM issue_assignees WHERE issue_id = issues.id) AS assignees"
        " FROM issues WHERE project_id = ? ORDER BY created_at DESC, id DESC",
        project.id,
    )
    return [Row(dict(row) | {name: json.loads(row[name]) for name in ("labels", "assignees")}) for row in rows]


def is_open(ticket: Row) -> bool:
    return bool(ticket.state == "opened")


def is_not_first(listed: Iterable[Row], meant: Row, words: str) -> Selection[Row]:
    """The premise that the row which a goal names by these words is not the first of its list."""
    return Selection(listed, {words: lambda row: row.id == meant.id}, one=True)


def issue_url(project: Row, issue: Row) -> str:
    return f"{HOME}/{project.path}/-/issues/{issue.number}"


def merge_requests(world: World, project: Row, where: str = "1") -> list[Row]:
    """Open ones whose title no other in the project has."""
    return world["gitlab"].all(
        f"SELECT * FROM merge_requests m WHERE project_id = ? AND state = 'opened' AND {where} AND NOT EXISTS"
        " (SELECT 1 FROM merge_requests WHERE project_id = m.project_id AND id != m.id AND instr(title, m.title))"
        " ORDER BY number",
        project.id,
    )


def merge_requests_as_listed(world: World, project: Row) -> list[Row]:
    """In every state, newest first."""
    sql = "SELECT * FROM merge_requests WHERE project_id = ? ORDER BY created_at DESC, id DESC"
    return world["gitlab"].all(sql, project.id)


def quotable(world: World, project: Row, where: str = "1") -> list[Row]:
    """The merge requests that a goal can name by their title. The one at the top of the list is left out."""
    newest = "SELECT max(created_at) FROM merge_requests WHERE project_id = m.project_id AND state = 'opened'"
    return merge_requests(world, project, f"""{where} AND NOT instr(title, '"') AND created_at < ({newest})""")


def titled(world: World, project: Row, request: Row) -> list[Premise]:
    """The premises of a goal that names a merge request by its title."""
    listed = filter(is_open, merge_requests_as_listed(world, project))
    only_one = Named("gitlab.merge_requests", project_id=project.id, title=request.title)
    return [only_one, is_not_first(listed, request, request.title)]


def repository(world: World, project: Row) -> Repository:
    return Repository(world["gitlab"], project.id)


def head(world: World, project: Row, branch: str = MAIN) -> str:
    if commit_id := repository(world, project).head(branch):
        return commit_id
    raise Redraw(f"missing: the branch {branch}")


def log(world: World, project: Row, branch: str = MAIN) -> list[Commit]:
    return repository(world, project).log(head(world, project, branch))


def every_commit(world: World, project: Row) -> list[Commit]:
    """Those of all its branches and merge requests, whether or not main has them."""
    repo = repository(world, project)
    heads = [branch.commit_id for branch in repo.branches()]
    heads += world["gitlab"].column("SELECT source_commit_id FROM merge_requests WHERE project_id = ?", project.id)
    return history.ancestry(repo.objects, heads)


def file_text(world: World, project: Row, path: str) -> str:
    """Empty if main has no such file."""
    return (repository(world, project).read(head(world, project), path) or b"").decode()


def purpose(project: Row) -> str:
    """Such as `planning sourdough bakes`. Several projects share one. That of a planted project is empty."""
    purposes: list[str] = [subject["purpose"] for subject in words("subjects")["subjects"]]
    return next((text for text in purposes if text in project.description), "")


def sort_of(project: Row) -> str:
    """Such as `chat bot`. No two original projects share both sort and purpose."""
    opening = project.description.replace(purpose(project), "")
    return str(next(form["what"] for form in words("subjects")["forms"].values() if form["what"] in opening))


def siblings(world: World, project: Row) -> list[Row]:
    """The other projects with its purpose that anyone can see."""
    return projects(world, f"{OPEN_TO_ALL} AND instr(description, ?) AND id != ?", purpose(project), project.id)


def missing_sort(world: World, rng: Random, project: Row) -> str:
    """A sort that no project with this one's purpose has, nor could be taken for."""
    present = {sort_of(other) for other in projects(world, "instr(description, ?)", purpose(project))}
    return draw(rng, [sort for sort in ("chat bot", "command-line tool") if sort not in present])
