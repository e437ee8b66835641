"""What a merge request would change, and whether it can be merged."""

import re
from functools import cached_property

from webenv_sites.gitlab.git import Comparison, FileDiff
from webenv_sites.gitlab.tickets import Ticket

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
        return "Merge blocked: this is still a draft." if self.is_draft else ""

    @property
    def can_approve(self) -> bool:
        request, user = self.request, self.request.visit.user
        if user is None or user.id == request.author_id or request.state != "opened":
            return False
        return request.project.can("push") or user.id in request.ids("reviewers")
