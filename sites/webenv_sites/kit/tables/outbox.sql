
-- The mail that a site has sent. It is written in the request's transaction, and the mail site collects it from here.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    sent_at TEXT NOT NULL,
    sender_name TEXT NOT NULL,
    sender TEXT NOT NULL,
    recipient TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,  -- Plain text.
    file_name TEXT,
    file BLOB
);
