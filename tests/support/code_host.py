"""A code host with a team and two projects of known content, so that tests do not lean on the seeded ones."""

import zlib

from support.site_rows import account
from webenv.world.clock import START, stamp
from webenv_sites.gitlab.git import Author, Repository

PASSWORD = "a good password"
USERS = {
    name: 900_001 + number
    for number, name in enumerate(("t.owner", "t.maintainer", "t.developer", "t.reporter", "t.guest", "t.outsider"))
}
"""Ids. Each has the role that they are named after in both projects."""
OPEN, SECRET = "/t.owner/quokka", "/t.owner/zyzzy"
OPEN_ID, SECRET_ID = 900_101, 900_102
"""Ids of the projects. Each one's issue #1, merge request !1, milestone, comment and label `bug` have its id too."""
DOING = 900_201
"""The id of the open project's label that is on the board."""
POEM = "one\ntwo\nthree\nfour\nfive\nsix\n"
_NOW = stamp(START)


def plant(db):
    """All that is in the private project is called Zyzzy. !1 proposes `fix/two`, with which `clash` conflicts."""
    for username, user_id in USERS.items():
        profile = {"name": f"Tess {username[2:].capitalize()}", "feed_token": f"feed-{username}"}
        db.insert("users", id=user_id, created_at=_NOW, **account(username, PASSWORD), **profile)
    _project(db, OPEN_ID, "Quokka", "public")
    _project(db, SECRET_ID, "Zyzzy", "private", forked_from_id=OPEN_ID)
    db.insert("labels", id=DOING, project_id=OPEN_ID, name="doing", color="#ffcc00")
    db.insert("board_lists", label_id=DOING, project_id=OPEN_ID, position=1)
    ticket = {"project_id": OPEN_ID, "author_id": USERS["t.guest"], "created_at": _NOW, "updated_at": _NOW}
    db.insert("issues", id=900_301, number=2, title="Unlabelled wish", **ticket)


def _project(db, project_id, name, visibility, **more):
    owner, here, dated = USERS["t.owner"], {"project_id": project_id}, {"created_at": _NOW}
    more |= {"path": f"t.owner/{name.lower()}", "name": name, "visibility": visibility, "updated_at": _NOW}
    db.insert("projects", id=project_id, owner_id=owner, **dated, **more)
    for role in ("maintainer", "developer", "reporter", "guest"):
        db.insert("project_members", user_id=USERS[f"t.{role}"], role=role, **here, **dated)
    ticket = {"id": project_id, "number": 1, "author_id": owner, "updated_at": _NOW, **here, **dated}
    db.insert("issues", title=f"{name} crashes", **ticket)
    db.insert("merge_requests", title=f"{name} fix", source_branch="fix/two", target_branch="main", **ticket)
    db.insert("milestones", id=project_id, number=1, title=f"{name} 1.0", **here, **dated)
    db.insert("labels", id=project_id, name="bug", color="#aa0000", **here)
    db.insert("issue_labels", issue_id=project_id, label_id=project_id)
    db.insert("comments", id=project_id, issue_id=project_id, author_id=owner, body=f"{name} remark", **dated)
    db.insert("stars", user_id=owner, **here, **dated)
    db.insert("events", user_id=owner, action="pushed", detail="main", **here, **dated)

    repository, author = Repository(db, project_id), Author("Tess Owner", "t.owner@mail.example")
    files = {"README.md": f"# {name}\n\n[The poem](docs/poem.txt), [gone](gone.md)\n", "docs/poem.txt": POEM}
    first = repository.commit("main", files, f"Start {name}", author, START.replace(month=1))
    for branch, word in (("fix/two", "2"), ("clash", "II")):
        repository.create_branch(branch, first)
        repository.commit(branch, {"docs/poem.txt": POEM.replace("two", word)}, f"Write {word}", author, START)


def file_at(db, branch, path, project_id=OPEN_ID):
    repository = Repository(db, project_id)
    return repository.read(repository.head(branch), path)


def commit_as(client, branch, message):
    """Add a file to a branch of the open project with the web editor."""
    client.get(f"{OPEN}/-/new/{branch}")
    client.press("Commit changes", path=f"{zlib.crc32(message.encode())}.txt", message=message)
