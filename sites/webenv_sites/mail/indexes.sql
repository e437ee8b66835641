-- These are made after seeding, which they would slow down.

CREATE INDEX threads_by_time ON threads (user_id, last_at);
CREATE INDEX messages_by_thread ON messages (thread_id, sent_at, position);
CREATE INDEX unread_messages ON messages (thread_id) WHERE unread;
CREATE INDEX folders_by_user ON folders (user_id);
CREATE INDEX labels_by_user ON labels (user_id);
CREATE INDEX threads_by_label ON thread_labels (label_id);
CREATE INDEX drafts_by_user ON drafts (user_id);
