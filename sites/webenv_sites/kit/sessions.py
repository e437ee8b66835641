"""Who a visitor is. Tokens follow from the world alone, so that a replay sees the same ones."""

import hashlib
from dataclasses import dataclass

from webenv.errors import EnvError
from webenv.world import Database, Row, World


def token(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Logins:
    """A site's accounts: a table with `id`, `username`, `email` and `password_hash`."""

    store: str
    table: str
    realm: str
    """Keeps this site's sessions apart from those of others on the same store."""

    @property
    def cookie(self) -> str:
        return f"{self.realm}_session"

    def sign_in(self, world: World, username: str) -> dict[str, str]:
        """A site's `sign_in`: makes a login in the world, and returns its cookie."""
        db = world[self.store]
        if not (users := db.find(self.table, username=username)):
            raise EnvError(f"Cannot sign in as {username!r}: {self.store}.{self.table} has no such user.")
        session = Session(self, db, "")
        session.start(users[0])
        return {self.cookie: session.token}


class Session:
    """One browser's session. A guest gets a row only when a page needs a token."""

    def __init__(self, logins: Logins, db: Database, cookie: str) -> None:
        self.logins, self._db = logins, db
        self.new_token = ""
        """The token that the response must set, if the browser does not have it yet."""
        rows = db.find("sessions", token=cookie, realm=logins.realm, ended=0)
        self._token = cookie if rows else ""
        users = db.find(logins.table, id=rows[0].user_id) if rows else []
        self.user: Row | None = users[0] if users else None

    @property
    def token(self) -> str:
        if not self._token:
            self.start(None)
        return self._token

    @property
    def csrf(self) -> str:
        return token("csrf", self.token)

    def start(self, user: Row | None) -> None:
        """End this session and begin another: signed in, or as a guest."""
        self._db.update("sessions", {"token": self._token}, ended=1)
        self._token = self.new_token = token(self.logins.realm, self._db.value("SELECT count(*) FROM sessions"))
        self._db.insert("sessions", token=self._token, realm=self.logins.realm, user_id=user.id if user else None)
        self.user = user

    def end_others(self, user: Row) -> None:
        """Sign this user out of every browser but this one."""
        sql = "UPDATE sessions SET ended = 1 WHERE realm = ? AND user_id = ? AND token != ?"
        self._db.run(sql, self.logins.realm, user.id, self._token)

    def flash(self, kind: str, message: str) -> None:
        self._db.insert("flashes", token=self.token, kind=kind, message=message)

    def take_flashes(self) -> list[Row]:
        flashes = self._db.all("SELECT kind, message FROM flashes WHERE token = ? ORDER BY id", self._token)
        if flashes:
            self._db.delete("flashes", token=self._token)
        return flashes
