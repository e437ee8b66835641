"""Which account a commit belongs to. That goes by its author's address alone, whatever name it gives."""

import json
from collections.abc import Iterable

from webenv.world import Database, Row
from webenv_sites.gitlab.git import Commit

_ACCOUNTS = """
SELECT value AS address, users.id, username, name FROM json_each(?) CROSS JOIN users ON users.id = coalesce(
    (SELECT id FROM users WHERE email = value), (SELECT user_id FROM user_emails WHERE email = value)
)
"""


def accounts_of(db: Database, emails: Iterable[str]) -> dict[str, Row]:
    """The `id`, `username` and `name` of the account with each of these addresses, where there is one."""
    return {row.address: row for row in db.all(_ACCOUNTS, json.dumps(sorted(set(emails))))}


def other_emails(db: Database, user: Row) -> list[Row]:
    return db.all("SELECT * FROM user_emails WHERE user_id = ? ORDER BY created_at, email", user.id)


def with_accounts(db: Database, commits: list[Commit]) -> list[Row]:
    """Each `commit` with its `day` and its author's `account`, which may be None."""
    accounts = accounts_of(db, (commit.author_email for commit in commits))
    return [
        Row({"commit": commit, "day": commit.authored_at[:10], "account": accounts.get(commit.author_email)})
        for commit in commits
    ]
