"""The code host's database."""

from functools import cache
from pathlib import Path

from webenv.world import Store
from webenv_sites.gitlab.grading import DEFAULTS
from webenv_sites.gitlab.seed import populate
from webenv_sites.kit import site_store

_HERE = Path(__file__).parent

_BOOKKEEPING = {
    "comment_versions",
    "commits",
    "events",
    "git_objects",
    "issue_search",
    "merge_request_search",
    "project_search",
    "todos",
    "approvals.created_at",
    "comments.edited_at",
    "follows.created_at",
    "group_members.created_at",
    "issues.closed_at",
    "issues.comment_count",
    "issues.updated_at",
    "merge_requests.closed_at",
    "merge_requests.comment_count",
    "merge_requests.merge_commit_id",
    "merge_requests.merged_by_id",
    "merge_requests.source_commit_id",
    "merge_requests.target_commit_id",
    "merge_requests.updated_at",
    "project_members.created_at",
    "projects.fork_count",
    "projects.last_issue_number",
    "projects.last_merge_request_number",
    "projects.last_milestone_number",
    "projects.star_count",
    "projects.updated_at",
    "stars.created_at",
    "user_emails.created_at",
}


@cache
def store(scale: int = 1) -> Store:
    """With `scale` times the usual number of projects, for measuring how the site copes with size."""
    sources = ("seed", "git")
    return site_store(_HERE, populate, bookkeeping=_BOOKKEEPING, defaults=DEFAULTS, sources=sources, scale=scale)


STORE = store()
