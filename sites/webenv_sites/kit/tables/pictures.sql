CREATE TABLE pictures (
    key TEXT PRIMARY KEY,  -- A hash of the traits, and the picture's address.
    traits TEXT NOT NULL   -- JSON. It is drawn, and never shown as text.
) WITHOUT ROWID;
