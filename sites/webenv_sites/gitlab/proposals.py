"""What a merge request would change, and whether it can be merged."""

import re
from functools import cached_property

from webenv.world import Row
from webenv_sites.gitlab.git import Comparison, FileDiff
from webenv_sites.gitlab.references import issues_closed_by
from webenv_sites.gitlab.tickets import Ticket
from webenv_sites.kit import counted

DRAFT = re.compile(r"draft:\s*", re.IGNORECASE)


class Proposal:
    """While a merge request is open its branches say what it changes, and afterwards the heads that it kept."""

    def __init__(self, request: Ticket) -> None:
        self.request, self.repository = request, request.project.repository
        self.source_id: str | None = request.source_commit_id
        self.target_id: str | None = request.target_commit_id
        if request.state == "opened":
            self.source_id = self.repository.head(request.source_branch)
            self.target_id = self.repository.head(request.target_branch)

    @property
    def heads(self) -> dict[str, str | None]:
        """The columns to keep when it is merged or closed."""
        return {"source_commit_id": self.source_id, "target_commit_id": self.target_id}

    @cached_property
    def comparison(self) -> Comparison:
        if not (self.source_id and self.target_id):
            return Comparison(None, [], 0)
        return self.repository.compare(self.target_id, self.source_id)

    @property
    def diffs(self) -> list[FileDiff]:
        if not (self.source_id and self.comparison.commits):
            return []
        return self.repository.diff(self.comparison.base, self.source_id)

    @property
    def is_draft(self) -> bool:
        return bool(DRAFT.match(self.request.title))

    @cached_property
    def approvers(self) -> list[Row]:
        """In the order of their approvals. One `is_stale` if commits have been added since."""
        return self.request.db.all(
            "SELECT users.id, name, username, commit_id IS NOT ? AS is_stale FROM approvals"
            " JOIN users ON users.id = user_id WHERE merge_request_id = ? ORDER BY approvals.created_at, name",
            self.source_id,
            self.request.id,
        )

    @property
    def closes(self) -> list[Row]:
        """The issues that merging would close or, if it has been merged, did close."""
        request = self.request
        if request.state == "merged":
            closings = "SELECT 1 FROM events WHERE issue_id = issues.id AND action = 'closed' AND detail = ?"
            sql = f"SELECT * FROM issues WHERE project_id = ? AND EXISTS ({closings}) ORDER BY number"
            return request.db.all(sql, request.project_id, request.reference)
        if request.state != "opened" or request.target_branch != request.project.default_branch:
            return []
        texts = [request.title, request.description, *(commit.message for commit in self.comparison.commits)]
        return issues_closed_by(request.db, request.project_id, texts)

    @cached_property
    def obstacle(self) -> str:
        """Why nobody can merge it now, if that is so."""
        if self.request.state != "opened":
            return f"This merge request is {self.request.state}."
        if not (self.source_id and self.target_id):
            return "Merge blocked: one of the branches no longer exists."
        if not self.comparison.commits:
            return f"There is nothing to merge: {self.request.target_branch} already has every commit."
        if conflicts := self.repository.conflicts(self.target_id, self.source_id):
            return f"Merge blocked: the branches conflict in {', '.join(conflicts)}."
        if self.is_draft:
            return "Merge blocked: this is still a draft."
        missing = self.request.project.approvals_required - sum(not person.is_stale for person in self.approvers)
        return f"Merge blocked: it needs {counted(missing, 'more approval')}." if missing > 0 else ""

    @property
    def can_approve(self) -> bool:
        request, user = self.request, self.request.visit.user
        if user is None or user.id == request.author_id or request.state != "opened":
            return False
        return request.project.can("push") or (request.project.level > 0 and user.id in request.ids("reviewers"))
