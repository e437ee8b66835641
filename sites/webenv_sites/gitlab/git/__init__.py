"""Real Git repositories, kept in the world's database. Start with `Repository`."""

from webenv_sites.gitlab.git.diffs import FileDiff, Hunk, Line
from webenv_sites.gitlab.git.history import Contributor
from webenv_sites.gitlab.git.names import GitError, check_branch_name, check_path
from webenv_sites.gitlab.git.objects import Author, Commit, Entry, as_text
from webenv_sites.gitlab.git.repository import Comparison, Repository
from webenv_sites.gitlab.git.starters import LICENCES, STARTERS, Licence, Starter, licence_of

__all__ = [
    "LICENCES",
    "STARTERS",
    "Author",
    "Commit",
    "Comparison",
    "Contributor",
    "Entry",
    "FileDiff",
    "GitError",
    "Hunk",
    "Licence",
    "Line",
    "Repository",
    "Starter",
    "as_text",
    "check_branch_name",
    "check_path",
    "licence_of",
]
