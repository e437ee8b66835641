-- The code host's database. Moments are text as webenv.clock.stamp writes them, and days are YYYY-MM-DD.
-- Rows that users can delete have a natural key or AUTOINCREMENT: a reused id would read as an update.
-- store.py lists the bookkeeping, which is never graded: moments, counts, events, to-dos and Git objects.
-- Triggers keep the counts and the search indexes, so neither pages nor tasks write to them.

-- People and groups. A path such as /maya is a user's or a group's, never both: see the view `namespaces`.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    username TEXT NOT NULL UNIQUE COLLATE NOCASE,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,  -- Notifications go here, and commits made on the site carry it.
    password_hash TEXT NOT NULL,
    name TEXT NOT NULL,  -- Not unique.
    bio TEXT NOT NULL DEFAULT '',
    status TEXT NOT NULL DEFAULT '',  -- The status message.
    busy INTEGER NOT NULL DEFAULT 0,
    website TEXT NOT NULL DEFAULT '',
    location TEXT NOT NULL DEFAULT '',
    organization TEXT NOT NULL DEFAULT '',
    job_title TEXT NOT NULL DEFAULT '',
    feed_token TEXT NOT NULL,  -- Shown to its owner only.
    created_at TEXT NOT NULL
);

-- The other addresses that a user has committed with. None is also some account's own.
CREATE TABLE user_emails (
    email TEXT PRIMARY KEY COLLATE NOCASE,
    user_id INTEGER NOT NULL REFERENCES users,
    created_at TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX user_emails_by_user ON user_emails (user_id);

CREATE TABLE follows (
    follower_id INTEGER NOT NULL REFERENCES users,
    followed_id INTEGER NOT NULL REFERENCES users,
    created_at TEXT NOT NULL,
    PRIMARY KEY (follower_id, followed_id)
) WITHOUT ROWID;
CREATE INDEX follows_by_followed ON follows (followed_id);

CREATE TABLE groups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE COLLATE NOCASE,  -- Groups do not nest.
    name TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    visibility TEXT NOT NULL CHECK (visibility IN ('private', 'internal', 'public')),  -- Internal: anyone signed in.
    created_at TEXT NOT NULL
);

CREATE VIEW namespaces AS
SELECT username AS path, name, id AS user_id, NULL AS group_id FROM users
UNION ALL SELECT path, name, NULL, id FROM groups;

CREATE TABLE roles (
    name TEXT PRIMARY KEY,  -- guest, reporter, developer, maintainer, owner
    level INTEGER NOT NULL UNIQUE  -- 10, 20, 30, 40, 50
) WITHOUT ROWID;

-- Whoever creates a group gets a row here as its owner.
CREATE TABLE group_members (
    group_id INTEGER NOT NULL REFERENCES groups ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    role TEXT NOT NULL REFERENCES roles,
    expires_on TEXT,
    created_at TEXT NOT NULL,
    PRIMARY KEY (group_id, user_id)
) WITHOUT ROWID;
CREATE INDEX group_members_by_user ON group_members (user_id);

-- Projects.

CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner_id INTEGER REFERENCES users,  -- A personal project has an owner, and any other a group.
    group_id INTEGER REFERENCES groups ON DELETE CASCADE,
    path TEXT NOT NULL UNIQUE COLLATE NOCASE,  -- With the namespace: maya/tide-table
    name TEXT NOT NULL,  -- Not unique.
    description TEXT NOT NULL DEFAULT '',
    topics TEXT NOT NULL DEFAULT '',  -- Separated by ', '.
    visibility TEXT NOT NULL CHECK (visibility IN ('private', 'internal', 'public')),
    default_branch TEXT NOT NULL DEFAULT 'main',  -- An empty repository has no row for it in `branches`.
    forked_from_id INTEGER REFERENCES projects ON DELETE SET NULL,
    approvals_required INTEGER NOT NULL DEFAULT 0,  -- Before a merge. Stale ones do not count.
    star_count INTEGER NOT NULL DEFAULT 0,
    fork_count INTEGER NOT NULL DEFAULT 0,
    last_issue_number INTEGER NOT NULL DEFAULT 0,  -- A new issue takes this plus one; a trigger moves it on.
    last_merge_request_number INTEGER NOT NULL DEFAULT 0,
    last_milestone_number INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,  -- The last activity; a trigger on `events` moves it on.
    CHECK ((owner_id IS NULL) != (group_id IS NULL))
);
CREATE INDEX projects_by_owner ON projects (owner_id);
CREATE INDEX projects_by_group ON projects (group_id);
CREATE INDEX projects_by_origin ON projects (forked_from_id);

-- Direct members only. The owner of a personal project, and the members of a project's group, need no row.
CREATE TABLE project_members (
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    role TEXT NOT NULL REFERENCES roles,
    expires_on TEXT,
    created_at TEXT NOT NULL,
    PRIMARY KEY (project_id, user_id)
) WITHOUT ROWID;
CREATE INDEX project_members_by_user ON project_members (user_id);

-- Every way in which a user belongs to a project. Of several rows, the one with the highest level counts.
CREATE VIEW memberships AS
SELECT id AS project_id, owner_id AS user_id, 'owner' AS role, 50 AS level, 'owner' AS source, NULL AS expires_on,
    created_at
FROM projects WHERE owner_id IS NOT NULL
UNION ALL
SELECT project_id, user_id, role, level, 'direct', expires_on, created_at
FROM project_members JOIN roles ON roles.name = role
UNION ALL
SELECT projects.id, user_id, role, level, 'group', expires_on, group_members.created_at
FROM projects JOIN group_members USING (group_id) JOIN roles ON roles.name = role;

CREATE TABLE stars (
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    created_at TEXT NOT NULL,
    PRIMARY KEY (project_id, user_id)
) WITHOUT ROWID;
CREATE INDEX stars_by_user ON stars (user_id);

-- Repositories. Only the package `git` writes these, but for `branches.protected`.

CREATE TABLE git_objects (
    id TEXT PRIMARY KEY,  -- Git's own id. All projects share the table, so a fork copies nothing.
    type INTEGER NOT NULL,  -- Git's numbers: 1 commit, 2 tree, 3 blob.
    content BLOB NOT NULL  -- Not compressed, so no byte depends on zlib.
);

-- What logs need of each commit, so that they parse no objects.
CREATE TABLE commits (
    id TEXT PRIMARY KEY,
    tree_id TEXT NOT NULL,
    parent_id TEXT,
    merged_id TEXT,  -- The second parent of a merge.
    generation INTEGER NOT NULL,  -- Greater than that of either parent.
    author_name TEXT NOT NULL,
    author_email TEXT NOT NULL,
    authored_at TEXT NOT NULL,
    message TEXT NOT NULL,
    paths TEXT NOT NULL  -- The files that it changed, one a line. Empty for a merge.
) WITHOUT ROWID;

CREATE TABLE branches (
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL,  -- It may hold slashes.
    commit_id TEXT NOT NULL,
    protected INTEGER NOT NULL DEFAULT 0,  -- Only maintainers and owners commit or merge to it; nobody deletes it.
    PRIMARY KEY (project_id, name)
) WITHOUT ROWID;

-- Planning.

CREATE TABLE labels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL COLLATE NOCASE,
    color TEXT NOT NULL,  -- #rrggbb
    description TEXT NOT NULL DEFAULT '',
    UNIQUE (project_id, name)
);

CREATE TABLE milestones (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    number INTEGER NOT NULL,
    title TEXT NOT NULL COLLATE NOCASE,
    description TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL DEFAULT 'active' CHECK (state IN ('active', 'closed')),
    start_date TEXT,
    due_date TEXT,
    created_at TEXT NOT NULL,
    UNIQUE (project_id, number),
    UNIQUE (project_id, title)
);

-- A project's board shows Open (open issues with none of these labels), a list for each row, and Closed.
-- Moving a card swaps its labels or its state. Cards keep no order of their own.
CREATE TABLE board_lists (
    label_id INTEGER PRIMARY KEY REFERENCES labels ON DELETE CASCADE,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    position INTEGER NOT NULL
);
CREATE INDEX board_lists_by_project ON board_lists (project_id);

CREATE TABLE issues (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    number INTEGER NOT NULL,  -- #12
    title TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',  -- Markdown, as are all descriptions and comments.
    author_id INTEGER NOT NULL REFERENCES users,
    state TEXT NOT NULL DEFAULT 'opened' CHECK (state IN ('opened', 'closed')),
    milestone_id INTEGER REFERENCES milestones ON DELETE SET NULL,
    due_date TEXT,
    comment_count INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,  -- A trigger on `events` moves it on.
    closed_at TEXT,
    UNIQUE (project_id, number)
);
CREATE INDEX issues_by_author ON issues (author_id);
CREATE INDEX issues_by_milestone ON issues (milestone_id);

CREATE TABLE issue_assignees (
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (issue_id, user_id)
) WITHOUT ROWID;
CREATE INDEX issue_assignees_by_user ON issue_assignees (user_id);

CREATE TABLE issue_labels (
    issue_id INTEGER NOT NULL REFERENCES issues ON DELETE CASCADE,
    label_id INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
    PRIMARY KEY (issue_id, label_id)
) WITHOUT ROWID;
CREATE INDEX issue_labels_by_label ON issue_labels (label_id);

-- Merge requests.

CREATE TABLE merge_requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,  -- Both branches are this project's.
    number INTEGER NOT NULL,  -- !12
    title TEXT NOT NULL,  -- One that starts with 'Draft:' cannot be merged.
    description TEXT NOT NULL DEFAULT '',
    author_id INTEGER NOT NULL REFERENCES users,
    state TEXT NOT NULL DEFAULT 'opened' CHECK (state IN ('opened', 'merged', 'closed')),
    source_branch TEXT NOT NULL,
    target_branch TEXT NOT NULL,
    milestone_id INTEGER REFERENCES milestones ON DELETE SET NULL,
    -- While it is open, the branches say what it changes. When it is merged or closed, these two keep their last
    -- heads, since the source branch may go. Either way: Repository.compare(target, source).
    target_commit_id TEXT,
    source_commit_id TEXT,
    merge_commit_id TEXT,
    merged_by_id INTEGER REFERENCES users,
    comment_count INTEGER NOT NULL DEFAULT 0,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,  -- A trigger on `events` moves it on.
    closed_at TEXT,  -- When it was merged or closed.
    UNIQUE (project_id, number)
);
CREATE INDEX merge_requests_by_author ON merge_requests (author_id);
CREATE INDEX merge_requests_by_milestone ON merge_requests (milestone_id);

CREATE TABLE merge_request_assignees (
    merge_request_id INTEGER NOT NULL REFERENCES merge_requests ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (merge_request_id, user_id)
) WITHOUT ROWID;
CREATE INDEX merge_request_assignees_by_user ON merge_request_assignees (user_id);

CREATE TABLE merge_request_reviewers (
    merge_request_id INTEGER NOT NULL REFERENCES merge_requests ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (merge_request_id, user_id)
) WITHOUT ROWID;
CREATE INDEX merge_request_reviewers_by_user ON merge_request_reviewers (user_id);

CREATE TABLE merge_request_labels (
    merge_request_id INTEGER NOT NULL REFERENCES merge_requests ON DELETE CASCADE,
    label_id INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
    PRIMARY KEY (merge_request_id, label_id)
) WITHOUT ROWID;
CREATE INDEX merge_request_labels_by_label ON merge_request_labels (label_id);

-- An approval is stale once the source branch has moved on. So a push writes nothing here.
CREATE TABLE approvals (
    merge_request_id INTEGER NOT NULL REFERENCES merge_requests ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    commit_id TEXT NOT NULL,  -- The head of the source branch that was approved.
    created_at TEXT NOT NULL,
    PRIMARY KEY (merge_request_id, user_id)
) WITHOUT ROWID;

-- A review thread on a line of the diff, as git.Line numbers it: an added line has no old number, and a removed one
-- no new number. Its text is in `comments`.
CREATE TABLE threads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    merge_request_id INTEGER NOT NULL REFERENCES merge_requests ON DELETE CASCADE,
    path TEXT NOT NULL,
    old_line INTEGER,
    new_line INTEGER,
    line_text TEXT NOT NULL,  -- The line as it was, to show when later commits have moved it.
    resolved_by_id INTEGER REFERENCES users,  -- NULL while it is unresolved.
    created_at TEXT NOT NULL
);
CREATE INDEX threads_by_merge_request ON threads (merge_request_id);

-- What people wrote. What the site notes by itself is in `events`.
CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    issue_id INTEGER REFERENCES issues ON DELETE CASCADE,
    merge_request_id INTEGER REFERENCES merge_requests ON DELETE CASCADE,  -- Also set for a comment in a thread.
    thread_id INTEGER REFERENCES threads ON DELETE CASCADE,
    author_id INTEGER NOT NULL REFERENCES users,
    body TEXT NOT NULL,
    created_at TEXT NOT NULL,
    edited_at TEXT,
    CHECK ((issue_id IS NULL) != (merge_request_id IS NULL))
);
CREATE INDEX comments_by_issue ON comments (issue_id);
CREATE INDEX comments_by_merge_request ON comments (merge_request_id);
CREATE INDEX comments_by_thread ON comments (thread_id);

-- What the site records by itself.

-- What a comment said before each edit.
CREATE TABLE comment_versions (
    id INTEGER PRIMARY KEY,
    comment_id INTEGER NOT NULL REFERENCES comments ON DELETE CASCADE,
    body TEXT NOT NULL,
    written_at TEXT NOT NULL
);
CREATE INDEX comment_versions_by_comment ON comment_versions (comment_id);

-- Activity feeds, and the system notes of an issue or merge request. Actions, and their details:
--   of a project: created, joined, pushed (detail: the branch; commit_id: its new head)
--   of an issue or merge request: opened, closed, reopened, commented, approved, merged
--   closed, by a reference, and mentioned (detail: where, such as '!12'; or else commit_id)
--   edited (detail: 'title' or 'description'; old_text and new_text)
--   added_commits, to a merge request's source branch (detail: their ids, oldest first, with spaces between)
--   noted, for any other change to one (detail: the whole note, such as 'assigned to @maya')
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    action TEXT NOT NULL,
    issue_id INTEGER REFERENCES issues ON DELETE CASCADE,
    merge_request_id INTEGER REFERENCES merge_requests ON DELETE CASCADE,
    commit_id TEXT,
    detail TEXT NOT NULL DEFAULT '',
    old_text TEXT,
    new_text TEXT,
    created_at TEXT NOT NULL
);
CREATE INDEX events_by_project ON events (project_id, created_at);
CREATE INDEX events_by_user ON events (user_id, created_at);
CREATE INDEX events_by_issue ON events (issue_id) WHERE issue_id IS NOT NULL;
CREATE INDEX events_by_merge_request ON events (merge_request_id) WHERE merge_request_id IS NOT NULL;

-- A profile's "Contributed projects": those that the user has pushed to.
CREATE VIEW contributions AS SELECT DISTINCT user_id, project_id FROM events WHERE action = 'pushed';

-- The site makes these as people assign, mention and ask for review, so they are bookkeeping.
CREATE TABLE todos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users,
    author_id INTEGER NOT NULL REFERENCES users,  -- Who caused it.
    action TEXT NOT NULL CHECK (action IN ('assigned', 'review_requested', 'mentioned')),
    project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    issue_id INTEGER REFERENCES issues ON DELETE CASCADE,
    merge_request_id INTEGER REFERENCES merge_requests ON DELETE CASCADE,
    created_at TEXT NOT NULL
);
CREATE INDEX todos_by_user ON todos (user_id);
CREATE INDEX todos_by_issue ON todos (issue_id);
CREATE INDEX todos_by_merge_request ON todos (merge_request_id);

-- Marking a to-do as done is the user's own act, and is graded. So the site never does it for them.
CREATE TABLE done_todos (
    todo_id INTEGER PRIMARY KEY REFERENCES todos ON DELETE CASCADE
);

-- Search. The rowid is the id of the row.

CREATE VIRTUAL TABLE project_search USING fts5 (
    name, path, description, topics, content = projects, content_rowid = id, tokenize = 'porter unicode61'
);
CREATE VIRTUAL TABLE issue_search USING fts5 (
    title, description, content = issues, content_rowid = id, tokenize = 'porter unicode61'
);
CREATE VIRTUAL TABLE merge_request_search USING fts5 (
    title, description, content = merge_requests, content_rowid = id, tokenize = 'porter unicode61'
);

CREATE TRIGGER project_added AFTER INSERT ON projects BEGIN
    INSERT INTO project_search (rowid, name, path, description, topics)
    VALUES (new.id, new.name, new.path, new.description, new.topics);
    UPDATE projects SET fork_count = fork_count + 1 WHERE id = new.forked_from_id;
END;
CREATE TRIGGER project_edited AFTER UPDATE OF name, path, description, topics ON projects BEGIN
    INSERT INTO project_search (project_search, rowid, name, path, description, topics)
    VALUES ('delete', old.id, old.name, old.path, old.description, old.topics);
    INSERT INTO project_search (rowid, name, path, description, topics)
    VALUES (new.id, new.name, new.path, new.description, new.topics);
END;
-- The forks of a fork pass to its origin, which goes on limiting their visibility.
CREATE TRIGGER project_going BEFORE DELETE ON projects WHEN old.forked_from_id IS NOT NULL BEGIN
    UPDATE projects SET fork_count = fork_count + old.fork_count WHERE id = old.forked_from_id;
    UPDATE projects SET forked_from_id = old.forked_from_id WHERE forked_from_id = old.id;
END;
CREATE TRIGGER project_removed AFTER DELETE ON projects BEGIN
    INSERT INTO project_search (project_search, rowid, name, path, description, topics)
    VALUES ('delete', old.id, old.name, old.path, old.description, old.topics);
    UPDATE projects SET fork_count = fork_count - 1 WHERE id = old.forked_from_id;
END;

CREATE TRIGGER issue_added AFTER INSERT ON issues BEGIN
    INSERT INTO issue_search (rowid, title, description)
    VALUES (new.id, new.title, new.description);
    UPDATE projects SET last_issue_number = max(last_issue_number, new.number)
    WHERE id = new.project_id;
END;
CREATE TRIGGER issue_edited AFTER UPDATE OF title, description ON issues BEGIN
    INSERT INTO issue_search (issue_search, rowid, title, description)
    VALUES ('delete', old.id, old.title, old.description);
    INSERT INTO issue_search (rowid, title, description)
    VALUES (new.id, new.title, new.description);
END;
CREATE TRIGGER issue_removed AFTER DELETE ON issues BEGIN
    INSERT INTO issue_search (issue_search, rowid, title, description)
    VALUES ('delete', old.id, old.title, old.description);
END;

CREATE TRIGGER merge_request_added AFTER INSERT ON merge_requests BEGIN
    INSERT INTO merge_request_search (rowid, title, description)
    VALUES (new.id, new.title, new.description);
    UPDATE projects SET last_merge_request_number = max(last_merge_request_number, new.number)
    WHERE id = new.project_id;
END;
CREATE TRIGGER merge_request_edited AFTER UPDATE OF title, description ON merge_requests BEGIN
    INSERT INTO merge_request_search (merge_request_search, rowid, title, description)
    VALUES ('delete', old.id, old.title, old.description);
    INSERT INTO merge_request_search (rowid, title, description)
    VALUES (new.id, new.title, new.description);
END;
CREATE TRIGGER merge_request_removed AFTER DELETE ON merge_requests BEGIN
    INSERT INTO merge_request_search (merge_request_search, rowid, title, description)
    VALUES ('delete', old.id, old.title, old.description);
END;

CREATE TRIGGER milestone_added AFTER INSERT ON milestones BEGIN
    UPDATE projects SET last_milestone_number = max(last_milestone_number, new.number) WHERE id = new.project_id;
END;

CREATE TRIGGER star_added AFTER INSERT ON stars BEGIN
    UPDATE projects SET star_count = star_count + 1 WHERE id = new.project_id;
END;
CREATE TRIGGER star_removed AFTER DELETE ON stars BEGIN
    UPDATE projects SET star_count = star_count - 1 WHERE id = old.project_id;
END;

CREATE TRIGGER comment_added AFTER INSERT ON comments BEGIN
    UPDATE issues SET comment_count = comment_count + 1 WHERE id = new.issue_id;
    UPDATE merge_requests SET comment_count = comment_count + 1 WHERE id = new.merge_request_id;
END;
CREATE TRIGGER comment_removed AFTER DELETE ON comments BEGIN
    UPDATE issues SET comment_count = comment_count - 1 WHERE id = old.issue_id;
    UPDATE merge_requests SET comment_count = comment_count - 1 WHERE id = old.merge_request_id;
END;

CREATE TRIGGER event_added AFTER INSERT ON events BEGIN
    UPDATE projects SET updated_at = new.created_at WHERE id = new.project_id AND updated_at < new.created_at;
    UPDATE issues SET updated_at = new.created_at WHERE id = new.issue_id AND updated_at < new.created_at;
    UPDATE merge_requests SET updated_at = new.created_at
    WHERE id = new.merge_request_id AND updated_at < new.created_at;
END;
