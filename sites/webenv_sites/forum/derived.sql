-- Fills the derived columns and the search indexes, and makes the triggers that keep them right from then on.
-- It runs after seeding, which would be several times slower with the triggers in place.

-- Heat is a moment, in seconds: a post ranks as if it were an hour newer for each of its first 48 points, and five
-- minutes newer for each point up to 500. Integers only, so that every machine ranks alike.
CREATE TRIGGER rank_post AFTER UPDATE OF ups, downs, created_at ON posts BEGIN
    UPDATE posts SET
        score = ups - downs,
        heat = unixepoch(created_at) + 3600 * max(-48, min(ups - downs, 48)) + 300 * max(0, min(ups - downs, 500)),
        controversy = 1000 * (ups + downs) * min(ups, downs) / max(ups, downs, 1)
    WHERE id = new.id;
END;

-- Setting a post's comment_count to anything has its comments counted again.
CREATE TRIGGER count_comments AFTER UPDATE OF comment_count ON posts BEGIN
    UPDATE posts SET (comment_count, active_at) = (
        SELECT count(*), coalesce(max(c.created_at), new.created_at) FROM comments c
        WHERE c.post_id = new.id AND NOT c.deleted AND c.removal_reason IS NULL
    ) WHERE id = new.id;
END;

UPDATE posts SET ups = ups, comment_count = 0;
UPDATE forums SET
    subscriber_count = (SELECT count(*) FROM subscriptions WHERE forum_id = forums.id),
    post_count = (SELECT count(*) FROM posts WHERE forum_id = forums.id AND removal_reason IS NULL);
INSERT INTO post_search (post_search) VALUES ('rebuild');
INSERT INTO comment_search (comment_search) VALUES ('rebuild');

CREATE TRIGGER subscribed AFTER INSERT ON subscriptions BEGIN
    UPDATE forums SET subscriber_count = subscriber_count + 1 WHERE id = new.forum_id;
END;
CREATE TRIGGER unsubscribed AFTER DELETE ON subscriptions BEGIN
    UPDATE forums SET subscriber_count = subscriber_count - 1 WHERE id = old.forum_id;
END;

CREATE TRIGGER post_added AFTER INSERT ON posts BEGIN
    UPDATE posts SET ups = ups, comment_count = 0 WHERE id = new.id;
    UPDATE forums SET post_count = post_count + (new.removal_reason IS NULL) WHERE id = new.forum_id;
    INSERT INTO post_search (rowid, title, body, url) VALUES (new.id, new.title, new.body, new.url);
END;
CREATE TRIGGER post_edited AFTER UPDATE OF title, body, url ON posts BEGIN
    INSERT INTO post_search (post_search, rowid, title, body, url) VALUES ('delete', old.id, old.title, old.body, old.url);
    INSERT INTO post_search (rowid, title, body, url) VALUES (new.id, new.title, new.body, new.url);
END;
CREATE TRIGGER post_moderated AFTER UPDATE OF removal_reason ON posts BEGIN
    UPDATE forums SET post_count = post_count + (new.removal_reason IS NULL) - (old.removal_reason IS NULL)
    WHERE id = new.forum_id;
END;
CREATE TRIGGER post_deleted AFTER DELETE ON posts BEGIN
    UPDATE forums SET post_count = post_count - (old.removal_reason IS NULL) WHERE id = old.forum_id;
    INSERT INTO post_search (post_search, rowid, title, body, url) VALUES ('delete', old.id, old.title, old.body, old.url);
END;

CREATE TRIGGER comment_added AFTER INSERT ON comments BEGIN
    UPDATE posts SET comment_count = 0 WHERE id = new.post_id;
    INSERT INTO comment_search (rowid, body) VALUES (new.id, new.body);
END;
CREATE TRIGGER comment_changed AFTER UPDATE OF body, deleted, removal_reason ON comments BEGIN
    UPDATE posts SET comment_count = 0 WHERE id = new.post_id;
    INSERT INTO comment_search (comment_search, rowid, body) VALUES ('delete', old.id, old.body);
    INSERT INTO comment_search (rowid, body) VALUES (new.id, new.body);
END;
CREATE TRIGGER comment_deleted AFTER DELETE ON comments BEGIN
    UPDATE posts SET comment_count = 0 WHERE id = old.post_id;
    INSERT INTO comment_search (comment_search, rowid, body) VALUES ('delete', old.id, old.body);
END;

-- A vote is changed by deleting it and inserting another.
CREATE TRIGGER post_vote_cast AFTER INSERT ON post_votes BEGIN
    UPDATE posts SET ups = ups + (new.value > 0), downs = downs + (new.value < 0) WHERE id = new.post_id;
END;
CREATE TRIGGER post_vote_withdrawn AFTER DELETE ON post_votes BEGIN
    UPDATE posts SET ups = ups - (old.value > 0), downs = downs - (old.value < 0) WHERE id = old.post_id;
END;
CREATE TRIGGER comment_vote_cast AFTER INSERT ON comment_votes BEGIN
    UPDATE comments SET score = score + new.value WHERE id = new.comment_id;
END;
CREATE TRIGGER comment_vote_withdrawn AFTER DELETE ON comment_votes BEGIN
    UPDATE comments SET score = score - old.value WHERE id = old.comment_id;
END;
