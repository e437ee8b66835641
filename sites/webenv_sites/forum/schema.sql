-- Columns marked "derived" are kept by the triggers of derived.sql. They are bookkeeping, and never graded.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    username TEXT NOT NULL UNIQUE COLLATE NOCASE,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    bio TEXT NOT NULL DEFAULT '',
    created_at TEXT NOT NULL
);

-- Seeded accounts whose names are like an older one's. No page shows this: templates read it to find near misses.
CREATE TABLE look_alikes (
    user_id INTEGER PRIMARY KEY REFERENCES users,
    like_id INTEGER NOT NULL REFERENCES users,
    same_person INTEGER NOT NULL  -- A second account, and not a stranger's.
);

CREATE TABLE blocks (
    user_id INTEGER NOT NULL REFERENCES users,
    blocked_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (user_id, blocked_id)
) WITHOUT ROWID;

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sender_id INTEGER NOT NULL REFERENCES users,
    recipient_id INTEGER NOT NULL REFERENCES users,
    body TEXT NOT NULL,
    created_at TEXT NOT NULL,
    is_read INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX messages_by_sender ON messages (sender_id, recipient_id);
CREATE INDEX messages_by_recipient ON messages (recipient_id, is_read);

CREATE TABLE forums (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,  -- As in /f/NAME.
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    sidebar TEXT NOT NULL DEFAULT '',
    restricted INTEGER NOT NULL DEFAULT 0,  -- Only moderators may submit posts.
    founder_id INTEGER NOT NULL REFERENCES users,
    created_at TEXT NOT NULL,
    subscriber_count INTEGER NOT NULL DEFAULT 0,  -- Derived.
    post_count INTEGER NOT NULL DEFAULT 0         -- Derived; less removed posts.
);

CREATE TABLE subscriptions (
    user_id INTEGER NOT NULL REFERENCES users,
    forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
    PRIMARY KEY (user_id, forum_id)
) WITHOUT ROWID;
CREATE INDEX subscriptions_by_forum ON subscriptions (forum_id);

CREATE TABLE moderators (
    forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (forum_id, user_id)
) WITHOUT ROWID;

CREATE TABLE bans (
    forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    reason TEXT NOT NULL,
    last_day TEXT,  -- NULL for a ban without end.
    PRIMARY KEY (forum_id, user_id)
) WITHOUT ROWID;

-- Bookkeeping, so that an action which was taken back leaves nothing to grade.
CREATE TABLE moderation_log (
    id INTEGER PRIMARY KEY,
    forum_id INTEGER NOT NULL REFERENCES forums ON DELETE CASCADE,
    moderator_id INTEGER NOT NULL REFERENCES users,
    action TEXT NOT NULL,   -- 'Pinned a post'
    subject TEXT NOT NULL,  -- A title or a user name, as it was then.
    reason TEXT NOT NULL DEFAULT '',
    created_at TEXT NOT NULL
);
CREATE INDEX moderation_log_by_forum ON moderation_log (forum_id, created_at);

-- A post has at most one of url, picture and upload, and may have a body as well.
CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    forum_id INTEGER NOT NULL REFERENCES forums,
    author_id INTEGER NOT NULL REFERENCES users,
    title TEXT NOT NULL,
    url TEXT NOT NULL DEFAULT '',
    picture TEXT REFERENCES pictures,
    upload TEXT REFERENCES uploads,
    pinned INTEGER NOT NULL DEFAULT 0,
    locked INTEGER NOT NULL DEFAULT 0,
    removal_reason TEXT,  -- NULL unless a moderator removed it.
    created_at TEXT NOT NULL,
    edited_at TEXT,
    -- Derived, down to the body.
    ups INTEGER NOT NULL DEFAULT 0,
    downs INTEGER NOT NULL DEFAULT 0,
    score INTEGER NOT NULL DEFAULT 0,
    heat INTEGER NOT NULL DEFAULT 0,
    controversy INTEGER NOT NULL DEFAULT 0,
    comment_count INTEGER NOT NULL DEFAULT 0,
    active_at TEXT NOT NULL DEFAULT '',
    body TEXT NOT NULL DEFAULT ''
);
CREATE INDEX posts_by_author ON posts (author_id);
CREATE INDEX posts_by_url ON posts (url) WHERE url != '';
CREATE INDEX posts_by_upload ON posts (upload) WHERE upload IS NOT NULL;
CREATE INDEX posts_new_in_forum ON posts (forum_id, removal_reason, created_at);
CREATE INDEX posts_hot_in_forum ON posts (forum_id, pinned, heat) WHERE removal_reason IS NULL;
CREATE INDEX posts_top_in_forum ON posts (forum_id, score) WHERE removal_reason IS NULL;
CREATE INDEX posts_active_in_forum ON posts (forum_id, active_at) WHERE removal_reason IS NULL;
CREATE INDEX posts_controversial_in_forum ON posts (forum_id, controversy) WHERE removal_reason IS NULL;
CREATE INDEX posts_new ON posts (created_at) WHERE removal_reason IS NULL;
CREATE INDEX posts_hot ON posts (heat) WHERE removal_reason IS NULL;
CREATE INDEX posts_top ON posts (score) WHERE removal_reason IS NULL;
CREATE INDEX posts_active ON posts (active_at) WHERE removal_reason IS NULL;
CREATE INDEX posts_controversial ON posts (controversy) WHERE removal_reason IS NULL;

-- What each seeded post is about. No page shows it: templates read it to know the right answer.
CREATE TABLE post_topics (
    post_id INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
    kind TEXT NOT NULL,    -- 'recommendation'
    subject TEXT NOT NULL  -- 'The Salt Orchard'
);

CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    parent_id INTEGER REFERENCES comments,
    author_id INTEGER NOT NULL REFERENCES users,
    deleted INTEGER NOT NULL DEFAULT 0,  -- Its author deleted it, and it stays, empty, to hold its replies.
    removal_reason TEXT,
    created_at TEXT NOT NULL,
    edited_at TEXT,
    score INTEGER NOT NULL DEFAULT 0,  -- Derived.
    body TEXT NOT NULL
);
CREATE INDEX comments_by_post ON comments (post_id);
CREATE INDEX comments_by_parent ON comments (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX comments_by_author ON comments (author_id);
CREATE INDEX comments_by_time ON comments (created_at);

-- What a post or a comment said before an edit. Bookkeeping, so that an edit which was undone leaves nothing to grade.
CREATE TABLE revisions (
    id INTEGER PRIMARY KEY,
    post_id INTEGER REFERENCES posts ON DELETE CASCADE,
    comment_id INTEGER REFERENCES comments ON DELETE CASCADE,
    written_at TEXT NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    url TEXT NOT NULL DEFAULT '',
    body TEXT NOT NULL,
    CHECK ((post_id IS NULL) != (comment_id IS NULL))
);
CREATE INDEX revisions_by_post ON revisions (post_id) WHERE post_id IS NOT NULL;
CREATE INDEX revisions_by_comment ON revisions (comment_id) WHERE comment_id IS NOT NULL;

CREATE TABLE post_votes (
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    value INTEGER NOT NULL CHECK (value IN (-1, 1)),
    PRIMARY KEY (post_id, user_id)
) WITHOUT ROWID;

CREATE TABLE comment_votes (
    comment_id INTEGER NOT NULL REFERENCES comments ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    value INTEGER NOT NULL CHECK (value IN (-1, 1)),
    PRIMARY KEY (comment_id, user_id)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE post_search USING fts5(
    title, body, url, content = 'posts', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE comment_search USING fts5(
    body, content = 'comments', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2'
);
