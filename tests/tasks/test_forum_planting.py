"""Rows that are planted in the forum do not stand out from the seeded ones."""

from random import Random

import pytest

from webenv.site import new_world
from webenv.world.clock import START, stamp
from webenv_sites.forum import SITE
from webenv_tasks.forum.long_threads import THINGS
from webenv_tasks.forum.planting import plant_comment, plant_forum, plant_message, plant_post
from webenv_tasks.forum.records import as_threaded, comments_on, forum_named, some_members


@pytest.fixture
def world():
    with new_world([SITE]) as world:
        yield world


def days_from_neighbours(db, table, row):
    """To the furthest of the rows whose ids are next to its own, of which there must be one on each side."""
    sql = f"SELECT abs(julianday(created_at) - julianday(?)) FROM {table} WHERE id {{}} ? ORDER BY id {{}} LIMIT 1"
    return max(db.value(sql.format(*side), row.created_at, row.id) for side in (("<", "DESC"), (">", "ASC")))


def test_ids_fit_the_dates_and_scores_are_made_of_votes(world):
    db = world["forum"]
    ann, bob = some_members(world, Random(0), 2)
    post = plant_post(world, forum_named(world, "cooking"), ann, "Zyzzy", age=20)
    comment = plant_comment(world, post, bob, "Qwertle")
    plant_message(world, ann, bob, "Xylopectin", age=20)
    (message,) = db.find("messages", body="Xylopectin")
    for table, row in (("posts", post), ("comments", comment), ("messages", message)):
        assert days_from_neighbours(db, table, row) < 2
    assert post.score == db.value("SELECT sum(value) FROM post_votes WHERE post_id = ?", post.id) > 0
    assert comment.score == db.value("SELECT sum(value) FROM comment_votes WHERE comment_id = ?", comment.id) > 0


def test_comments_show_in_the_order_of_their_planting_and_are_never_in_the_future(world):
    people = some_members(world, Random(1), 12)
    post = plant_post(world, forum_named(world, "cooking"), people[0], "Zyzzy", age=0)
    planted = [plant_comment(world, post, person, "Qwertle").id for person in people]
    shown = as_threaded(comments_on(world, post))
    assert [comment.id for comment in shown] == planted
    assert all(post.created_at < comment.created_at < stamp(START) for comment in shown)


def test_a_post_in_a_planted_forum_has_just_the_score_that_it_is_given(world):
    (ann,) = some_members(world, Random(2), 1)
    forum = plant_forum(world, ann, "quince", "Quinces", "All about them.")
    scores = [plant_post(world, forum, ann, "Zyzzy", age=3, score=score).score for score in (17, None, -4)]
    assert scores == [17, 0, -4]


def test_no_seeded_comment_in_a_long_thread_names_what_tasks_plant_there(world):
    texts = world["forum"].column(
        "SELECT lower(c.body) FROM comments c JOIN post_topics USING (post_id) WHERE kind = 'open_thread'"
    )
    assert texts and not [thing for thing in THINGS if any(thing in text for text in texts)]
