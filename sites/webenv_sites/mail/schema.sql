-- The first part is what has been delivered, and is bookkeeping. The second is what a mailbox's owner did, and is graded.
-- No foreign key leads from the second to the first, so that a delivery can never change a graded row.
-- People are JSON lists of [name, address], and files are JSON lists of [name, key]. ids.py makes the ids.

CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    username TEXT NOT NULL UNIQUE COLLATE NOCASE,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,  -- What their mail is sent from.
    other_email TEXT UNIQUE COLLATE NOCASE,     -- A second address for the same mailbox.
    password_hash TEXT NOT NULL,
    name TEXT NOT NULL
);

CREATE TABLE threads (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL,
    subject TEXT NOT NULL,
    folder_id INTEGER NOT NULL,  -- Where it is.
    home_id INTEGER NOT NULL,    -- Where it would be if its owner had not moved it.
    last_at TEXT NOT NULL
);

-- Each mailbox has its own copy of a message.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    thread_id INTEGER NOT NULL,
    position INTEGER NOT NULL,  -- Orders the messages of a thread that were sent in the same second.
    sent_at TEXT NOT NULL,
    sender_name TEXT NOT NULL,
    sender TEXT NOT NULL,
    recipients TEXT NOT NULL,
    cc TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    quoted TEXT NOT NULL,       -- The earlier message that a reply or a forward carries.
    files TEXT NOT NULL,
    outgoing INTEGER NOT NULL,  -- A message to oneself is both outgoing and incoming.
    incoming INTEGER NOT NULL,
    unread INTEGER NOT NULL
);

-- Attachments, by a hash of their content. Those that are drawn are in `pictures` instead.
CREATE TABLE files (
    key TEXT PRIMARY KEY,
    content BLOB NOT NULL
);

CREATE TABLE contacts (
    user_id INTEGER NOT NULL,
    address TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (user_id, address)
) WITHOUT ROWID;

-- How far each other site's outbox has been read.
CREATE TABLE collected (
    store TEXT PRIMARY KEY,
    last_id INTEGER NOT NULL
) WITHOUT ROWID;

-- It holds the one mailbox that was last searched. Indexing them all would double the time that seeding takes.
CREATE VIRTUAL TABLE message_search USING fts5(
    subject, body, sender, recipients, cc, files, tokenize = 'porter unicode61 remove_diacritics 2'
);


CREATE TABLE folders (
    id INTEGER PRIMARY KEY,
    user_id INTEGER REFERENCES users,  -- NULL for the standard folders, which every mailbox has.
    name TEXT NOT NULL
);

CREATE TABLE labels (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users,
    name TEXT NOT NULL
);

-- Where the owner last moved a thread. Moving it back to its home removes the row.
CREATE TABLE filings (
    thread_id INTEGER PRIMARY KEY,
    folder_id INTEGER NOT NULL REFERENCES folders
);

-- The threads that the owner deleted forever. The row stays even if new mail revives the thread.
CREATE TABLE erasures (
    thread_id INTEGER PRIMARY KEY
);

CREATE TABLE thread_labels (
    thread_id INTEGER NOT NULL,
    label_id INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
    PRIMARY KEY (thread_id, label_id)
) WITHOUT ROWID;

CREATE TABLE stars (
    thread_id INTEGER PRIMARY KEY
);

-- What the owner sent from the site. Addresses are the mailboxes' main ones, sorted, with ", " between them.
CREATE TABLE sent (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users,
    kind TEXT NOT NULL CHECK (kind IN ('new', 'reply', 'forward')),
    thread_id INTEGER,   -- The thread and the message that were answered or forwarded.
    message_id INTEGER,
    recipients TEXT NOT NULL,
    cc TEXT NOT NULL,
    everyone TEXT NOT NULL,  -- Both together, for a check that does not care who is in which.
    subject TEXT NOT NULL,
    body TEXT NOT NULL,      -- Only what was typed.
    files TEXT NOT NULL,
    written_at TEXT NOT NULL
);

-- What the owner tried to send, and reached nobody. It is apart from `sent`, so that a second try is the only message.
CREATE TABLE undelivered (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users,
    copy_id INTEGER NOT NULL,  -- The message in the owner's mailbox. The other columns are as in `sent`.
    kind TEXT NOT NULL,
    thread_id INTEGER,
    message_id INTEGER,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    written_at TEXT NOT NULL
);

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users,
    kind TEXT NOT NULL CHECK (kind IN ('new', 'reply', 'forward')),
    message_id INTEGER,
    recipients TEXT NOT NULL,  -- As typed, like `cc`.
    cc TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    files TEXT NOT NULL,
    written_at TEXT NOT NULL
);
