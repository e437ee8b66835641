-- What the kit needs in every store. All of it is bookkeeping.

-- A visitor's cookie. Sites that share a store keep their logins apart by realm.
CREATE TABLE sessions (
    token TEXT PRIMARY KEY,
    realm TEXT NOT NULL,
    user_id INTEGER,  -- NULL for a guest.
    ended INTEGER NOT NULL DEFAULT 0  -- Ended sessions stay, so that no token is handed out twice.
) WITHOUT ROWID;

-- Messages waiting for the next page that a session sees.
CREATE TABLE flashes (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL,
    kind TEXT NOT NULL,
    message TEXT NOT NULL
);
