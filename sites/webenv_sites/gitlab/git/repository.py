"""One project's repository."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from webenv.world import Database, Row
from webenv_sites.gitlab.git import history
from webenv_sites.gitlab.git.diffs import FileDiff, diff_trees
from webenv_sites.gitlab.git.merging import MergePlan, plan_merge
from webenv_sites.gitlab.git.names import GitError, check_branch_name, check_path
from webenv_sites.gitlab.git.objects import Author, Commit, Entry, Objects

_ABBREVIATED_ID = re.compile(r"[0-9a-f]{7,40}")


@dataclass(frozen=True)
class Comparison:
    """What a source would bring to a target. Its changes are `diff(base, source)`."""

    base: str | None
    commits: list[Commit]
    """Those that only the source has, newest first."""
    behind: int


class Repository:
    """Methods read at a commit id, which `head` and `resolve` give for a name.

    Those that write raise `GitError` rather than do half. They check no permission and record no event.
    """

    def __init__(self, db: Database, project_id: int) -> None:
        self.db, self.project_id = db, project_id
        self.objects = Objects(db)

    def branches(self) -> list[Row]:
        return self.db.all("SELECT * FROM branches WHERE project_id = ? ORDER BY name", self.project_id)

    def head(self, branch: str) -> str | None:
        sql = "SELECT commit_id FROM branches WHERE project_id = ? AND name = ?"
        commit_id: str | None = self.db.value(sql, self.project_id, branch)
        return commit_id

    def resolve(self, ref: str) -> str | None:
        """The commit that a branch name or an id, whole or abbreviated, stands for in this project and no other."""
        if (head := self.head(ref)) or not _ABBREVIATED_ID.fullmatch(ref):
            return head
        heads = [branch.commit_id for branch in self.branches()]
        heads += self.db.column("SELECT source_commit_id FROM merge_requests WHERE project_id = ?", self.project_id)
        found = [commit.id for commit in history.ancestry(self.objects, heads) if commit.id.startswith(ref)]
        return found[0] if len(found) == 1 else None

    def locate(self, ref_and_path: str) -> tuple[str, str, str] | None:
        """The ref, its commit and the path in `fix/login/src/app.py`, where the ref may hold slashes."""
        text = ref_and_path.strip("/")
        names = [branch.name for branch in self.branches() if f"{text}/".startswith(f"{branch.name}/")]
        ref = names[0] if names else text.partition("/")[0]
        commit_id = self.resolve(ref)
        return (ref, commit_id, text[len(ref) + 1 :]) if commit_id else None

    def get(self, commit_id: str) -> Commit:
        return self.objects.commit(commit_id)

    def find(self, commit_id: str, path: str) -> Entry | None:
        """The file or folder."""
        return self.objects.find(self.get(commit_id).tree_id, path)

    def entries(self, commit_id: str, folder: str = "") -> list[Entry] | None:
        """Folders first, then files. None if there is no such folder."""
        found = self.find(commit_id, folder)
        if not found or not found.is_folder:
            return None
        entries = self.objects.tree(found.id).values()
        return sorted(entries, key=lambda entry: (not entry.is_folder, entry.name.lower(), entry.name))

    def read(self, commit_id: str, path: str) -> bytes | None:
        """None if there is no such file."""
        found = self.find(commit_id, path)
        return self.objects.content(found.id) if found and not found.is_folder else None

    def files(self, commit_id: str) -> dict[str, str]:
        """The blob id of every file, by path."""
        return {path: blob for path, _, blob in self.objects.differences(None, self.get(commit_id).tree_id) if blob}

    def log(self, commit_id: str, *, path: str = "") -> list[Commit]:
        """Newest first, merges included."""
        return [commit for commit in history.ancestry(self.objects, [commit_id]) if not path or commit.touches(path)]

    def diff(self, old_id: str | None, new_id: str) -> list[FileDiff]:
        """A commit's own changes are `diff(commit.parent_id, commit.id)`."""
        return diff_trees(self.objects, self._tree(old_id), self.get(new_id).tree_id)

    def compare(self, target_id: str, source_id: str) -> Comparison:
        found = history.divergence(self.objects, target_id, source_id)
        return Comparison(found.base, found.theirs, len(found.ours))

    def conflicts(self, target_id: str, source_id: str) -> list[str]:
        """The paths that stand in the way of a merge."""
        return self._plan(self.compare(target_id, source_id).base, target_id, source_id).conflicts

    def commit(
        self, branch: str, files: Mapping[str, str | bytes | None], message: str, author: Author, when: datetime
    ) -> str:
        """Write these files, or delete them with None; a rename is both. Returns the new commit's id.

        The branch must exist, unless the repository is empty: its first commit makes the branch, protected.
        """
        parent = self.head(branch)
        if parent is None and self.branches():
            raise GitError(f"There is no branch “{branch}”.")
        if not message.strip():
            raise GitError("A commit needs a message.")
        for path in files:
            check_path(path)
        base = self._tree(parent)
        tree_id = self._write(base, files)
        if tree_id == base:
            raise GitError("Nothing was changed, so there is nothing to commit.")
        commit_id = self.objects.add_commit(tree_id, [parent] if parent else [], message, author, when)
        if parent:
            self._move(branch, commit_id)
        else:
            self.create_branch(branch, commit_id, protected=True)
        return commit_id

    def merge(self, branch: str, source_id: str, message: str, author: Author, when: datetime) -> str:
        """Merge a commit into a branch, always with a merge commit, and return that commit's id."""
        if (target_id := self.head(branch)) is None:
            raise GitError(f"There is no branch “{branch}”.")
        comparison = self.compare(target_id, source_id)
        if not comparison.commits:
            raise GitError(f"There is nothing to merge: “{branch}” already has every commit.")
        plan = self._plan(comparison.base, target_id, source_id)
        if plan.conflicts:
            raise GitError(f"The branches conflict in {', '.join(plan.conflicts)}.")
        tree_id = self._write(self._tree(target_id), plan.files)
        commit_id = self.objects.add_commit(tree_id, [target_id, source_id], message, author, when)
        self._move(branch, commit_id)
        return commit_id

    def create_branch(self, name: str, commit_id: str, *, protected: bool = False) -> None:
        check_branch_name(name)
        for other in self.db.column("SELECT name FROM branches WHERE project_id = ?", self.project_id):
            if other == name:
                raise GitError(f"The branch “{name}” already exists.")
            if other.startswith(f"{name}/") or name.startswith(f"{other}/"):
                raise GitError(f"“{name}” cannot exist beside the branch “{other}”.")
        self.db.insert("branches", project_id=self.project_id, name=name, commit_id=commit_id, protected=protected)

    def delete_branch(self, name: str) -> None:
        if not self.db.delete("branches", project_id=self.project_id, name=name):
            raise GitError(f"There is no branch “{name}”.")

    def fork(self, project_id: int) -> "Repository":
        """Give another project, which has no branches yet, all of this one's."""
        sql = "INSERT INTO branches SELECT ?, name, commit_id, protected FROM branches WHERE project_id = ?"
        self.db.run(sql, project_id, self.project_id)
        return Repository(self.db, project_id)

    def _tree(self, commit_id: str | None) -> str | None:
        return self.get(commit_id).tree_id if commit_id else None

    def _plan(self, base_id: str | None, target_id: str, source_id: str) -> MergePlan:
        return plan_merge(self.objects, self._tree(base_id), self.get(target_id).tree_id, self.get(source_id).tree_id)

    def _write(self, base_tree: str | None, files: Mapping[str, str | bytes | None]) -> str:
        encoded = {path: content.encode() if isinstance(content, str) else content for path, content in files.items()}
        blobs = {path: None if content is None else self.objects.add_blob(content) for path, content in encoded.items()}
        return self.objects.add_tree(base_tree, blobs)

    def _move(self, branch: str, commit_id: str) -> None:
        self.db.update("branches", {"project_id": self.project_id, "name": branch}, commit_id=commit_id)
