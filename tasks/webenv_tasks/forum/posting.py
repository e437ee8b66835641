"""Submitting posts to a forum that the goal names."""

from functools import partial
from random import Random

from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Impossible, Inserted, SameText
from webenv_sites.kit import pictures
from webenv_sites.kit.pictures import picture_file
from webenv_sites.kit.prose import slugify
from webenv_tasks.forum.checks import posted
from webenv_tasks.forum.questions import QUESTIONS
from webenv_tasks.forum.records import forum_named, forums_with, is_barred, member, posts, signed_in, standing
from webenv_tasks.forum.steps import open_forum, submit_post, write_comment
from webenv_tasks.kit import draw
from webenv_tasks.kit.matchers import link_to
from webenv_tasks.kit.pictures import uploaded

FAMILY = "forum-post-named-forum"

ASK = (
    'Post a question in f/{forum} with the title "{title}" and the text "{body}"',
    'Ask f/{forum} for me. The title is "{title}" and the text is "{body}"',
    'Start a thread in the forum f/{forum}. Call it "{title}" and write "{body}" as its text.',
)


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def post_question(world: World, rng: Random) -> Task:
    """Submit a text post, unless the member is banned from the forum or only moderators may post there."""
    user, question, impossible = signed_in(world, rng), rng.choice(QUESTIONS), is_barred(rng)
    forum = forum_named(world, question.forum)
    if impossible and rng.random() < 0.5:
        world["forum"].insert("bans", forum_id=forum.id, user_id=user.id, reason="Ignored several warnings")
    elif impossible:
        world["forum"].update("forums", forum.id, restricted=1)

    def solve(page: Page, name: str = forum.name) -> Steps:
        yield from submit_post(page, name, question.title, body=question.body)
        if page.has("button", "Submit post"):
            yield page.give_up(evidence=[page.find("StaticText", containing(f" f/{name}.")).name])

    def from_the_forum(page: Page) -> Steps:
        yield from open_forum(page, forum.name)
        yield from submit_post(page, None, question.title, body=question.body)

    return Task(
        goal=draw_goal(rng, ASK, forum=forum.name, title=question.title, body=question.body),
        user=user.username,
        checks=[Impossible() if impossible else posted(user, forum, question.title, body=question.body)],
        reads=standing(user, forum.id),
        solution=solve,
        other_solutions=[] if impossible else [from_the_forum],
        decoy=partial(solve, name=question.near_miss),
    )


SHARE_LINK = (
    'Submit {url} to f/{forum} as a link post titled "{title}"',
    'Make a link post in f/{forum} that points to {url} and has the title "{title}"',
    'I found a good read at {url} and want it on f/{forum}. Post it as a link post, under the title "{title}"',
)
HEADLINES = ("A slow and careful look at {subject}", "What nobody tells you about {subject}", "Notes on {subject}")


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def post_link(world: World, rng: Random) -> Task:
    """Submit a link post, with the address as its link and not as its text."""
    user, forum = signed_in(world, rng), draw(rng, forums_with(world, "learning"))
    subject = draw(rng, posts(world, "p.forum_id = ? AND t.kind = 'learning'", forum.id)).subject
    title = draw(rng, HEADLINES).format(subject=subject)
    url = f"https://eveningclass.example/{rng.randint(2023, 2025)}/{slugify(subject)}"
    return Task(
        goal=draw_goal(rng, SHARE_LINK, url=url, forum=forum.name, title=title),
        user=user.username,
        checks=[posted(user, forum, title, url=link_to(url))],
        reads=standing(user, forum.id),
        solution=lambda page: submit_post(page, forum.name, title, url=url),
        decoy=lambda page: submit_post(page, forum.name, title, body=url),
    )


UPLOAD = (
    'Upload "{file}" to f/{forum} as an image post with the title "{title}"',
    'Make an image post in f/{forum} from my file "{file}" and title it "{title}"',
    'Of my three files, "{file}" is the one to share. Post it in f/{forum} under the title "{title}"',
)
PHOTO_SUBJECTS = {
    "pics": ("kite", "umbrella", "teddy bear"),
    "thriftfinds": ("lamp", "clock", "teapot"),
    "desksetups": ("keyboard", "monitor"),
    "cycling": ("bicycle",),
    "guitar": ("guitar",),
}


@template(family=FAMILY, kind="mutate", version=3)
def post_picture(world: World, rng: Random) -> Task:
    """Submit an image post with one of three files."""
    user, forum = member(world, rng), forum_named(world, draw(rng, PHOTO_SUBJECTS))
    kind, number = draw(rng, PHOTO_SUBJECTS[forum.name]), rng.randint(1000, 9000)
    photos = (picture_file(pictures.Traits(kind, color), small=True) for color in ("red", "teal", "yellow"))
    files = {f"IMG_{number + offset}.jpg": photo for offset, photo in enumerate(photos)}
    first, *later = files
    file = draw(rng, later)
    title = f"The {kind} that I could not leave behind"

    def solve(page: Page, file: str = file) -> Steps:
        yield from submit_post(page, forum.name, title, file=file)

    return Task(
        goal=draw_goal(rng, UPLOAD, file=file, forum=forum.name, title=title),
        user=user.username,
        files=files,
        checks=[posted(user, forum, title, upload=uploaded(file, files[file]))],
        solution=solve,
        decoy=partial(solve, file=first),
    )


REVIEW = (
    'Post my review in f/{forum}: the title is "{title}" and the text is "{body}" Then comment "{comment}" on it.',
    'In f/{forum}, submit a post titled "{title}" that says "{body}" Once it is up, add a comment to it that says'
    ' "{comment}"',
    'Two things, please. Publish "{title}" in f/{forum} with the text "{body}" and then leave the comment'
    ' "{comment}" under that post.',
)
VERDICTS = ("Slow to start, and then I could not stop.", "Flawed, but I would not change a thing.", "Worth the wait.")
AFTERTHOUGHTS = ("No spoilers in the replies, please.", "I forgot to give a rating: four out of five.", "Ask away!")


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def review_and_comment(world: World, rng: Random) -> Task:
    """Submit a review, and then comment on it."""
    user, forum = signed_in(world, rng), draw(rng, forums_with(world, "recommendation"))
    work = draw(rng, posts(world, "p.forum_id = ? AND t.kind = 'recommendation'", forum.id)).subject
    title, body, comment = f"My verdict on {work}", draw(rng, VERDICTS), draw(rng, AFTERTHOUGHTS)

    def solve(page: Page) -> Steps:
        yield from submit_post(page, forum.name, title, body=body)
        yield from write_comment(page, comment)

    own_comment = Inserted("forum.comments", author_id=user.id, body=SameText(comment))
    return Task(
        goal=draw_goal(rng, REVIEW, forum=forum.name, title=title, body=body, comment=comment),
        user=user.username,
        checks=[posted(user, forum, title, own_comment, body=body)],
        reads=standing(user, forum.id),
        solution=solve,
        decoy=lambda page: submit_post(page, forum.name, title, body=f"{body} {comment}"),
    )
