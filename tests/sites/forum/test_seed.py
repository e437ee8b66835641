"""The seed data is large, and agrees with itself."""

import pytest

from webenv.site import new_world
from webenv.world.clock import START, stamp
from webenv_sites.forum import SITE
from webenv_sites.kit.pictures import COLORS


@pytest.fixture(scope="module")
def db():
    with new_world([SITE]) as world:
        yield world["forum"]


def test_sizes_and_variety(db):
    assert db.value("SELECT count(*) FROM forums") >= 40
    assert db.value("SELECT count(DISTINCT title) FROM posts WHERE removal_reason IS NULL") >= 8000
    assert db.value("SELECT count(*) FROM comments") >= 40_000
    assert db.value("SELECT count(DISTINCT body) FROM comments") >= 22_000
    assert db.value("SELECT count(*) FROM posts WHERE comment_count >= 200") >= 20
    assert db.value("SELECT count(*) FROM revisions") >= 1000
    assert db.value("SELECT count(*) - count(DISTINCT title) FROM posts") >= 150
    assert db.value("SELECT count(DISTINCT user_id) FROM look_alikes JOIN comments ON author_id = user_id") >= 60
    assert db.value("SELECT count(*) FROM comments WHERE score < 0") >= 2000


FAULTS = {
    "a post's tally is not that of its votes": """posts p WHERE (score, ups + downs) !=
        (SELECT coalesce(sum(value), 0), count(*) FROM post_votes WHERE post_id = p.id)""",
    "a comment's score is not that of its votes": """comments c
        WHERE score != (SELECT coalesce(sum(value), 0) FROM comment_votes WHERE comment_id = c.id)""",
    "a post precedes its forum or its author": """posts p JOIN forums f ON f.id = forum_id
        JOIN users u ON u.id = author_id WHERE p.created_at < max(f.created_at, u.created_at)""",
    "a comment precedes its post or its author": """comments c JOIN posts p ON p.id = post_id
        JOIN users u ON u.id = c.author_id WHERE c.created_at < max(p.created_at, u.created_at)""",
    "a reply precedes its parent, or strays": """comments c JOIN comments parent ON parent.id = c.parent_id
        WHERE c.created_at <= parent.created_at OR c.post_id != parent.post_id""",
    "something is in the future": f"""(SELECT created_at FROM posts UNION ALL SELECT created_at FROM comments
        UNION ALL SELECT created_at FROM messages) WHERE created_at > '{stamp(START)}'""",
    "a pattern was left unfilled": """(SELECT title || body AS text FROM posts UNION ALL SELECT body FROM comments)
        WHERE text GLOB '*[{}|]*' OR text LIKE '%(n)%' OR text LIKE '%::%'""",
    "an edit has no earlier wording, or precedes it": """comments c LEFT JOIN revisions r ON r.comment_id = c.id
        WHERE (c.edited_at IS NULL) != (r.id IS NULL) OR c.edited_at <= r.written_at OR c.body = r.body""",
    "a long thread repeats a comment of some length": """(SELECT count(*) AS times FROM comments c
        JOIN posts p ON p.id = post_id WHERE comment_count > 100 AND length(c.body) > 60 GROUP BY post_id, c.body)
        WHERE times > 1""",
    "a moderator is banned": "bans JOIN moderators USING (forum_id, user_id)",
    "a recommendation does not name its work": """posts JOIN post_topics ON post_id = id
        WHERE kind IN ('recommendation', 'volunteers') AND NOT instr(body, subject)""",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_it_never_happens_that(db, fault):
    assert db.first(f"SELECT * FROM {FAULTS[fault]} LIMIT 1") is None


def test_no_text_tells_a_pictures_color(db):
    texts = db.column(
        "SELECT title || ' ' || body FROM posts WHERE picture IS NOT NULL"
        " UNION SELECT c.body FROM comments c JOIN posts p ON p.id = post_id WHERE picture IS NOT NULL"
    )
    assert texts and {word.strip(".,!?") for text in texts for word in text.lower().split()}.isdisjoint(COLORS)
