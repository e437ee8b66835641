-- One row. It is bookkeeping, so taking notes never fails a task.
CREATE TABLE scratchpad (
    id INTEGER PRIMARY KEY,
    text TEXT NOT NULL
);

-- Always empty: everyone is a guest, whose session carries the CSRF token and the toasts.
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY
);
