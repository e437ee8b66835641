"""Look-ups in the forum's database. They go by query, since every world seed has other rows."""

from collections.abc import Callable
from random import Random

from webenv.footprint import Rows
from webenv.premises import Clause, Premise, Ranked, Require, Selection
from webenv.task import Redraw
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_sites.forum.addresses import ORIGIN, post_path
from webenv_sites.forum.branches import BRANCHES_PER_PAGE, DEEPEST, LONG_THREAD, Tree
from webenv_sites.forum.threads import is_gone
from webenv_tasks.kit import days_ago, draw, draw_several, is_impossible

HOME = ORIGIN
UNHINDERED = """id NOT IN (
    SELECT user_id FROM blocks UNION SELECT blocked_id FROM blocks UNION SELECT user_id FROM bans
    UNION SELECT user_id FROM look_alikes
)"""
"""A condition on users: no block or ban is in their way, and the other sites know them, as they know no look-alike."""

# CROSS JOIN has SQLite start from the posts, where it can walk the index of an order and stop at the limit.
_POSTS = """
SELECT p.*, f.name AS forum, u.username AS author, t.kind, t.subject
FROM posts p CROSS JOIN forums f ON f.id = p.forum_id CROSS JOIN users u ON u.id = p.author_id
    LEFT JOIN post_topics t ON t.post_id = p.id
WHERE p.removal_reason IS NULL
"""
_COMMENTS = """
SELECT c.*, u.username AS author, c.removal_reason IS NULL AND NOT c.deleted AND p.removal_reason IS NULL AS shows
FROM comments c JOIN users u ON u.id = c.author_id JOIN posts p ON p.id = c.post_id
"""
_WELL_DOWN = -3
FORUM_AGE = 400
"""In days. Nothing that is planted in a forum is older."""


def member(world: World, rng: Random, where: str = "1", *parameters: object) -> Row:
    """Someone who moderates nothing, and does not own a shift's desk. `where` is a further condition on `users`."""
    return _members(world, rng, 1, where, *parameters)[0]


def signed_in(world: World, rng: Random, where: str = "1", *parameters: object) -> Row:
    """Like `member`. In a shift it is the desk's owner, and the draw fails if they do not meet `where`."""
    if (name := given_user()) is None:
        return member(world, rng, where, *parameters)
    return draw(rng, world["forum"].all(f"SELECT * FROM users WHERE {where} AND username = ?", *parameters, name))


def owner_or(world: World, rng: Random, user: Row) -> Row:
    """Whom to sign in as: this member or, in a shift, the desk's owner."""
    return signed_in(world, rng) if given_user() else user


def is_barred(rng: Random) -> bool:
    """Whether to plant a ban, a block or a restriction. Never in a shift, where later errands would run into it."""
    return is_impossible(rng) and not given_user()


def some_members(world: World, rng: Random, count: int) -> list[Row]:
    """Different members of long standing, who have written something and moderate nothing."""
    has_written = "EXISTS (SELECT 1 FROM comments WHERE author_id = users.id)"
    return _members(world, rng, count, f"created_at < ? AND {has_written}", days_ago(FORUM_AGE))


def _members(world: World, rng: Random, count: int, where: str, *parameters: object) -> list[Row]:
    db = world["forum"]
    sql = f"SELECT id FROM users WHERE {UNHINDERED} AND id NOT IN (SELECT user_id FROM moderators) AND {where}"
    ids = draw_several(rng, db.column(f"{sql} AND username IS NOT ? ORDER BY id", *parameters, given_user()), count)
    return [db.find("users", id=user_id)[0] for user_id in ids]


def bystander(world: World, rng: Random, post: Row) -> Row:
    """A member who has not commented on the post, though they had joined by its time."""
    silent = "id NOT IN (SELECT author_id FROM comments WHERE post_id = ?)"
    return member(world, rng, f"{silent} AND id != ? AND created_at < ?", post.id, post.author_id, post.created_at)


def moderator(world: World, rng: Random, forum: Row) -> Row:
    """One of the forum's moderators, to sign in as. In a shift it is the desk's owner, who is made one."""
    if given_user():
        owner = signed_in(world, rng)
        if not moderates(world, owner, forum):
            world["forum"].insert("moderators", forum_id=forum.id, user_id=owner.id)
        return owner
    sql = f"SELECT * FROM users WHERE id IN (SELECT user_id FROM moderators WHERE forum_id = ?) AND {UNHINDERED}"
    return draw(rng, world["forum"].all(f"{sql} ORDER BY id", forum.id))


def moderates(world: World, user: Row, forum: Row) -> bool:
    return bool(world["forum"].find("moderators", forum_id=forum.id, user_id=user.id))


def standing(user: Row, forum_id: int) -> list[Rows]:
    """What an errand reads that depends only on what the user may do in a forum."""
    # With `=`, the moderator of a forum that is yet to be founded could be this one's.
    theirs = f"forum_id IS {forum_id:d} AND user_id = {user.id:d}"
    return [
        Rows("forum.forums", forum_id, columns=["restricted"]),
        Rows("forum.moderators", where=theirs),
        Rows("forum.bans", where=theirs),
    ]


def discussion(user: Row, post: Row) -> list[Rows]:
    """What an errand under one post reads: the post, its comments and votes, and what the user may do there."""
    return [Rows("forum.posts", post.id), *standing(user, post.forum_id)]


def whole_forum(post: Row) -> list[Rows]:
    """What an errand reads that finds a post by its place in a list."""
    return [Rows("forum.forums", post.forum_id)]


def profile_comments(world: World, author_id: int) -> list[Rows]:
    """What an errand reads that goes through a member's comments. Those under a removed post do not show."""
    post_ids = (comment.post_id for comment in comments_by(world, author_id))
    return [
        Rows("forum.comments", where=f"author_id = {author_id:d}"),
        Rows("forum.posts", *post_ids, columns=["removal_reason"]),
    ]


def no_forum(name: str) -> list[Rows]:
    """What an errand reads that depends on there being no forum of this name."""
    return [Rows("forum.forums", where=f"name = '{name}'")]


def author_of(world: World, item: Row) -> Row:
    """A post's author, to sign in as."""
    if user := world["forum"].first(f"SELECT * FROM users WHERE id = ? AND {UNHINDERED}", item.author_id):
        return user
    raise Redraw("the author has a block or a ban")


def forum_named(world: World, name: str) -> Row:
    return world["forum"].one("SELECT * FROM forums WHERE name = ?", name)


def open_forums(world: World) -> list[Row]:
    """Those in which any member may post."""
    return world["forum"].all("SELECT * FROM forums WHERE NOT restricted ORDER BY name")


def forums_with(world: World, kind: str, least: int = 10) -> list[Row]:
    """Those with several posts of a kind, such as `recommendation` or `picture`."""
    posted = (
        "SELECT forum_id FROM post_topics JOIN posts ON id = post_id WHERE kind = ? GROUP BY 1 HAVING count(*) >= ?"
    )
    return world["forum"].all(f"SELECT * FROM forums WHERE id IN ({posted}) ORDER BY name", kind, least)


def posts(world: World, where: str, *parameters: object, order: str = "p.id DESC", limit: int = -1) -> list[Row]:
    """Posts that lists show, with the names `forum` and `author`, and a seeded one's `kind` and `subject`."""
    return world["forum"].all(f"{_POSTS} AND {where} ORDER BY {order} LIMIT ?", *parameters, limit)


def post_by_id(world: World, post_id: int) -> Row:
    return posts(world, "p.id = ?", post_id)[0]


def some_post(world: World, rng: Random, where: str = "1") -> Row:
    ids = world["forum"].column(f"SELECT id FROM posts WHERE removal_reason IS NULL AND {where} ORDER BY id")
    return post_by_id(world, draw(rng, ids))


def post_url(post: Row) -> str:
    return HOME + post_path(post)


def comment_by_id(world: World, comment_id: int) -> Row:
    return world["forum"].one(f"{_COMMENTS} WHERE c.id = ?", comment_id)


def comments_on(world: World, post: Row) -> list[Row]:
    """Oldest first. `shows` is false for one that was removed or deleted."""
    return world["forum"].all(f"{_COMMENTS} WHERE c.post_id = ? ORDER BY c.created_at, c.id", post.id)


def comments_by(world: World, user_id: int) -> list[Row]:
    return world["forum"].all(f"{_COMMENTS} WHERE c.author_id = ? ORDER BY c.created_at, c.id", user_id)


def commenter(world: World, rng: Random, least: int, most: int, fits: Callable[[list[Row]], object]) -> Row:
    """A member with this many comments, which are such that they fit."""
    db = world["forum"]
    talkative = "SELECT author_id FROM comments GROUP BY 1 HAVING count(*) BETWEEN ? AND ?"
    users = db.all(f"SELECT * FROM users WHERE id IN ({talkative}) AND {UNHINDERED} ORDER BY id", least, most)
    for user in rng.sample(users, len(users)):
        if fits(comments_by(world, user.id)):
            return user
    raise Redraw("missing: nobody has written such comments")


def all_in_sight(comments: list[Row]) -> bool:
    """Whether the post's first page shows every one of its comments, with none folded away."""
    tree = Tree(comments)
    if len(comments) > LONG_THREAD or len(tree.branches) > BRANCHES_PER_PAGE:
        return False
    return all(len(tree.ancestors(comment)) <= DEEPEST and not is_gone(comment) for comment in comments)


def as_threaded(comments: list[Row], parent_id: int | None = None) -> list[Row]:
    """In the order of the post's page: the highest score first, and each followed by its replies."""
    answers = sorted((each for each in comments if each.parent_id == parent_id), key=lambda each: -each.score)
    return [each for answer in answers for each in (answer, *as_threaded(comments, answer.id))]


def busy_thread(
    world: World, rng: Random, fits: Callable[[Row, list[Row]], object] = lambda post, comments: True
) -> tuple[Row, list[Row]]:
    """An open post with many comments, and those comments in the order of its page."""
    busy = "SELECT id FROM posts WHERE removal_reason IS NULL AND comment_count BETWEEN 12 AND 30 AND NOT locked"
    ids = world["forum"].column(f"{busy} ORDER BY id")
    for post_id in rng.sample(ids, len(ids)):
        post = post_by_id(world, post_id)
        comments = comments_on(world, post)
        if all_in_sight(comments) and fits(post, threaded := as_threaded(comments)):
            return post, threaded
    raise Redraw("missing: no post has such comments")


def worst_of(comments: list[Row]) -> Row:
    return min(comments, key=lambda comment: comment.score)


def worst_is_a_reply(comments: list[Row]) -> list[Premise]:
    """The premises of "the lowest-scoring comment or reply". Each shortcut leads to another member's comment."""
    worst = worst_of(comments)
    top_level = [comment for comment in comments if comment.parent_id is None]
    return [
        Require("it was voted well down", worst.score < _WELL_DOWN),
        Ranked((comment.score for comment in comments), lowest=True),
        Selection(comments, result=lambda rows: worst_of(rows).author, rank="lowest|worst"),
        Clause("reply|replies", worst.author, worst_of(top_level).author),
    ]


def vote_of(world: World, user: Row, noun: str, item: Row) -> int:
    """1, -1 or 0, on a `post` or a `comment`."""
    votes = world["forum"].find(f"{noun}_votes", user_id=user.id, **{f"{noun}_id": item.id})
    return int(votes[0].value) if votes else 0
