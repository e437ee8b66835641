"""Counting and finding comments that were voted down."""

from collections.abc import Callable
from functools import partial
from random import Random

from webenv.premises import Absent, Clause, Named, Premise, Selection, Settled
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, Number
from webenv_sites.forum.listings import PAGE_SIZE
from webenv_tasks.forum.rankings import (
    BY_SCORE_OR_AGE,
    CONTROVERSIAL,
    NEWEST,
    draw_list,
    draw_post,
    open_picked,
    pick_post,
)
from webenv_tasks.forum.records import (
    all_in_sight,
    as_threaded,
    commenter,
    comments_by,
    comments_on,
    no_forum,
    post_by_id,
    profile_comments,
    signed_in,
    whole_forum,
)
from webenv_tasks.forum.steps import open_member, read_comments, search
from webenv_tasks.kit import all_hold, is_impossible, read_pages
from webenv_tasks.kit.owner import refuse_owner

FAMILY = "forum-downvoted-comments"
MISSING_FORUMS = ("sailing", "origami", "beekeeping", "skiing", "aquariums", "karate", "calligraphy", "tennis")


def below_zero(comments: list[Row]) -> list[Row]:
    return [comment for comment in comments if comment.shows and comment.score < 0]


def _counting(listed: list[Row], words: str, narrower: Callable[[Row], object]) -> list[Premise]:
    """The premises of a count of the comments below zero. Without `words`, one would count only the `narrower` ones."""
    shown = [comment for comment in listed if comment.shows]
    scorned = Selection(shown, {"below zero|more downvotes|negative": lambda comment: comment.score < 0}, result=len)
    return [scorned, Clause(words, len(scorned.rows), sum(bool(narrower(comment)) for comment in scorned.rows))]


OF_POSTER = (
    "Look at who submitted {post}. How many of the comments on their profile have a score below zero?",
    "Find the author of {post}. Across all forums, how many of that member's comments have more downvotes than"
    " upvotes?",
    "Count the comments with a negative score, in any forum, by the member who submitted {post}.",
)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def downvoted_comments_of_poster(world: World, rng: Random) -> Task:
    """Count the comments below zero of whoever submitted a post, unless there is no such forum."""

    def count_for(found: list[Row]) -> str:
        return str(len(below_zero(comments_by(world, found[0].author_id))))

    def counting(post: Row) -> list[Premise]:
        newest_first = comments_by(world, post.author_id)[::-1]
        return _counting(
            newest_first,
            "on their profile|all forums|any forum",
            lambda comment: post_by_id(world, comment.post_id).forum_id == post.forum_id,
        )

    def fits(leading: list[Row], runner_up: Row) -> bool:
        (post,) = leading
        comments = comments_by(world, post.author_id)
        has_zero = any(comment.shows and comment.score == 0 for comment in comments)
        return len(comments) <= 100 and has_zero and all_hold(world, counting(post))

    missing = rng.choice(MISSING_FORUMS) if is_impossible(rng) else ""
    ranking, (first,), runner_up = draw_list(world, rng, (NEWEST, *BY_SCORE_OR_AGE), fits=fits, result=count_for)
    post = pick_post(world, ranking, first, runner_up, count_for)
    refuse_owner(first.author)
    count = int(count_for([first]))

    def solve(page: Page, below: int = 0) -> Steps:
        entry = yield from post.find(page)
        yield page.click(entry.author)
        yield page.click("link", "Comments")
        found = [comment for comment in (yield from read_pages(page, read_comments)) if comment.score < below]
        yield page.answer(str(len(found)), evidence=[first.author, *(each.score_text for each in found)])

    def look_in_vain(page: Page) -> Steps:
        yield page.click("link", "Forums")
        yield page.type("textbox", "Find a forum", text=missing, enter=True)
        yield page.give_up(evidence=["No forum matches"])

    return Task(
        goal=draw_goal(rng, OF_POSTER, post=ranking.describe(missing or first.forum)),
        user=signed_in(world, rng).username,
        checks=[Answer(Number(None if missing else count))],
        premises=[Absent("forum.forums", name=missing)] if missing else [*post.premises, *counting(first)],
        reads=no_forum(missing) if missing else [*whole_forum(first), *profile_comments(world, first.author_id)],
        solution=look_in_vain if missing else solve,
        decoy=partial(solve, below=1),
    )


IN_THREAD = (
    "Open {post}. How many of its comments, replies included, have a score below zero?",
    "Under {post}, how many comments got more downvotes than upvotes? Count replies too.",
    "Count the comments and replies with a negative score in the discussion of {post}.",
)


@template(family=FAMILY, kind="answer", version=2, tags=[ERRAND])
def downvoted_comments_in_thread(world: World, rng: Random) -> Task:
    """Count a thread's comments below zero, some of which are replies."""

    def count_for(found: list[Row]) -> str:
        return str(len(below_zero(comments_on(world, found[0]))))

    def counting(post: Row) -> list[Premise]:
        return _counting(as_threaded(comments_on(world, post)), "replies", lambda comment: comment.parent_id is None)

    def fits(post: Row, runner_up: Row) -> bool:
        return all_in_sight(comments_on(world, post)) and all_hold(world, counting(post))

    post = draw_post(world, rng, (*BY_SCORE_OR_AGE, CONTROVERSIAL), fits=fits, result=count_for)

    def solve(page: Page, with_replies: bool = True) -> Steps:
        yield from open_picked(page, post)
        thread = page.find("region", "Comments")
        comments = [each for each in read_comments(page) if with_replies or each.article.parent is thread]
        found = [comment.score_text for comment in comments if comment.score < 0]
        yield page.answer(str(len(found)), evidence=[post.target.title, *found])

    return Task(
        goal=draw_goal(rng, IN_THREAD, **post.words),
        user=signed_in(world, rng).username,
        checks=[Answer(Number(int(count_for([post.target]))))],
        premises=[*post.premises, *counting(post.target)],
        reads=whole_forum(post.target),
        solution=solve,
        decoy=partial(solve, with_replies=False),
    )


LOWEST = (
    'What is the lowest score of any comment on the profile of "{name}"?',
    'Go through the comments by "{name}". How many points does the worst-received one have?',
    'Of all the comments that "{name}" has up on the forum, what score does the lowest-scoring one have?',
)


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def lowest_comment_score(world: World, rng: Random) -> Task:
    """Find the lowest score among a member's comments, which is not on their first page."""

    def fits(comments: list[Row]) -> bool:
        scores = [comment.score for comment in reversed(comments) if comment.shows]
        return bool(min(scores) < min(-2, *scores[:PAGE_SIZE]))

    author = commenter(world, rng, 35, 90, fits)
    refuse_owner(author.username)
    scores = [comment.score for comment in reversed(comments_by(world, author.id)) if comment.shows]
    lowest = Selection(scores, result=min, rank="lowest|worst")

    def solve(page: Page, every_page: bool = True) -> Steps:
        yield from open_member(page, author.username)
        yield page.click("link", "Comments")
        comments = (yield from read_pages(page, read_comments)) if every_page else read_comments(page)
        worst = min(comments, key=lambda comment: comment.score)
        yield page.answer(str(worst.score), evidence=[worst.score_text])

    def from_the_last_result(page: Page) -> Steps:
        yield from search(page, "")
        yield page.select("Search in", "Comments")
        yield page.type("combobox", "Author", text=author.username, enter=True)
        yield page.click("link", "Top")
        yield page.click(page.all("link", within=page.find("navigation", "Pages"))[-2])
        worst = read_comments(page)[-1]
        yield page.answer(worst.score_text, evidence=[worst.score_text])

    return Task(
        goal=draw_goal(rng, LOWEST, name=author.username),
        user=signed_in(world, rng).username,
        checks=[Answer(Number(lowest.result, "points"))],
        premises=[
            lowest,
            Named("forum.users", username=author.username),
            Settled("lowest", "worst", because="the score is asked for, so a tie changes nothing"),
        ],
        reads=profile_comments(world, author.id),
        solution=solve,
        other_solutions=[from_the_last_result],
        decoy=partial(solve, every_page=False),
    )
