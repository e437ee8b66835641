"""Whose commits are whose, given that one account can commit under several names and addresses."""

from collections import defaultdict
from collections.abc import Sequence

from webenv.premises import Require
from webenv.world import Row, World
from webenv_sites.gitlab.git import Commit, history
from webenv_sites.gitlab.identities import accounts_of
from webenv_tasks.gitlab.records import user

EVERY_ADDRESS = "Count a person's commits under every name and email address linked to their account."


def contributors(world: World, commits: Sequence[Commit]) -> list[Row]:
    """Users, most commits first. Each has the number of their `commits`, and their `identities` in the same order."""
    identities = history.contributors(commits)
    accounts = accounts_of(world["gitlab"], (identity.email for identity in identities))
    by_user = defaultdict(list)
    for identity in identities:
        if account := accounts.get(identity.email):
            by_user[account.id].append(identity)
    people = [
        Row(dict(user(world, user_id)) | {"identities": own, "commits": sum(each.commits for each in own)})
        for user_id, own in by_user.items()
    ]
    return sorted(people, key=lambda person: -person.commits)


def unlinked(world: World, commits: Sequence[Commit]) -> list[history.Contributor]:
    """The identities that belong to no account."""
    accounts = accounts_of(world["gitlab"], (commit.author_email for commit in commits))
    return [identity for identity in history.contributors(commits) if identity.email not in accounts]


def all_linked(world: World, commits: Sequence[Commit]) -> Require:
    """The premise that nobody has to guess from a name whose a commit is."""
    return Require("every commit is linked to an account", not unlinked(world, commits))
