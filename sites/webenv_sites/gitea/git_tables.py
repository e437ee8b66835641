"""Gitea's repositories as three tables. Only `git_ref` is graded, since a commit's id stands for all behind it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dulwich.object_store import iter_tree_contents
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.repo import Repo

from webenv.applications import Table, Tables

_SCHEMAS = {
    "git_ref": "repository TEXT, name TEXT, sha TEXT, PRIMARY KEY (repository, name)",
    "git_commit": "sha TEXT PRIMARY KEY, parents TEXT, message TEXT",
    "git_file": "sha TEXT, path TEXT, mode INTEGER, content BLOB, PRIMARY KEY (sha, path)",
}
_GRADED_REFS = (b"refs/heads/", b"refs/tags/")
"""Those under `refs/pull/` only follow these."""

Rows = frozenset[tuple[Any, ...]]
_MOST_REMEMBERED = 1000
_remembered: dict[bytes, tuple[Rows, Rows]] = {}


def read_repositories(root: Path) -> Tables:
    """A repository is named `owner/name` and its wiki `owner/name.wiki`."""
    rows: dict[str, set[tuple[Any, ...]]] = {name: set() for name in _SCHEMAS}
    for path in root.glob("*/*.git"):
        with Repo(path) as repository:
            for name, sha in repository.get_refs().items():
                if name.startswith(_GRADED_REFS):
                    rows["git_ref"].add((f"{path.parent.name}/{path.stem}", _text(name), _text(sha)))
                    commits, files = _contents(repository, sha)
                    rows["git_commit"] |= commits
                    rows["git_file"] |= files
    return {name: Table(f"CREATE TABLE {name} ({_SCHEMAS[name]})", frozenset(rows[name])) for name in rows}


def _contents(repository: Repo, sha: ObjectID) -> tuple[Rows, Rows]:
    """The commits that lead up to this one, and the files of each."""
    if (known := _remembered.get(sha)) is not None:
        return known
    is_commit = isinstance(repository[sha], Commit)  # An annotated tag is not.
    commits = [entry.commit for entry in repository.get_walker([sha])] if is_commit else []
    found = (
        frozenset((_text(each.id), _text(b" ".join(each.parents)), _text(each.message)) for each in commits),
        frozenset(file for each in commits for file in _files(repository, each)),
    )
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    return _remembered.setdefault(sha, found)


def _files(repository: Repo, commit: Commit) -> Iterator[tuple[Any, ...]]:
    for path, mode, sha in iter_tree_contents(repository.object_store, commit.tree):
        blob = repository[sha] if sha in repository.object_store else None  # A submodule's commit is elsewhere.
        yield _text(commit.id), _text(path), mode, blob.data if isinstance(blob, Blob) else sha


def _text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")
