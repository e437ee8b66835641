"""A member's biography, name and blocks."""

from functools import partial
from random import Random

from webenv.premises import Absent, Given, Named, Ranked, Settled
from webenv.solution import Page, Steps
from webenv.task import Task, template
from webenv.world import World
from webenv_evaluators import Inserted, SameText, Updated
from webenv_sites.kit.passwords import hash_password
from webenv_sites.kit.people import PASSWORD
from webenv_tasks.forum.records import author_of, busy_thread, member
from webenv_tasks.forum.steps import append_line, open_own, open_post, read_comments
from webenv_tasks.kit import draw

FAMILY = "forum-edit-bio"

BIO = (
    'Replace the biography on my profile with "{bio}"',
    'My forum bio is out of date. It should say only "{bio}"',
    'Change my profile so that my biography reads "{bio}" and nothing else.',
)
BIOS = (
    "Night owl, slow reader, decent cook.",
    "Away until September. Messages will wait.",
    "Retired, and busier than ever.",
    "I ask the questions that others are too shy to.",
    "Learning one new thing a year, badly.",
)


@template(family=FAMILY, kind="mutate")
def replace_bio(world: World, rng: Random) -> Task:
    """Replace a biography, keeping none of the old one."""
    user, bio = member(world, rng, "bio != ''"), draw(rng, BIOS)

    def solve(page: Page, keep: bool = False) -> Steps:
        yield from open_own(page, user.username, "Settings")
        yield append_line(page, "Biography", bio, keep=keep)
        yield page.click("button", "Save profile")

    def from_the_profile(page: Page) -> Steps:
        yield page.click("link", user.username)
        yield page.click("link", "Edit profile")
        yield page.fill("Biography", bio)
        yield page.click("button", "Save profile")

    return Task(
        goal=rng.choice(BIO).format(bio=bio),
        user=user.username,
        checks=[Updated("forum.users", user.id, bio=SameText(bio))],
        solution=solve,
        other_solutions=[from_the_profile],
        decoy=partial(solve, keep=True),
    )


RENAME = (
    'Change my username to "{first}". If that is taken, use "{second}" instead. My password is "{password}".',
    'Rename my account. My first choice is "{first}", and "{second}" is the fallback if someone has it already. The'
    ' password is "{password}".',
    'I want to be "{first}" on the forum or, only if that name is not free, "{second}". You will need my password,'
    ' "{password}".',
)
NAME_PARTS = (("porch", "attic", "harbor", "meadow", "lantern"), ("moth", "sitter", "reader", "wanderer"))


@template(family=FAMILY, kind="mutate")
def rename_account(world: World, rng: Random) -> Task:
    """Take a new username, or a second choice if the first is taken."""
    user, fresh = member(world, rng), "_".join(draw(rng, parts) for parts in NAME_PARTS)
    second, first_is_taken = f"{fresh}{rng.randint(2, 99)}", rng.random() < 0.5
    if first_is_taken:
        rival = member(world, rng, "id != ?", user.id)
        world["forum"].update("users", rival.id, username=fresh, password_hash=hash_password(fresh, PASSWORD))
    name = second if first_is_taken else fresh

    def solve(page: Page, choices: tuple[str, ...] = (fresh, second)) -> Steps:
        yield from open_own(page, user.username, "Settings")
        yield page.click("link", "Username and email")
        for choice in choices:
            if not page.has("status"):
                yield page.fill("Username", choice)
                yield page.type("textbox", "Current password", text=PASSWORD, enter=True)

    return Task(
        goal=rng.choice(RENAME).format(first=fresh, second=second, password=PASSWORD),
        user=user.username,
        checks=[Updated("forum.users", user.id, username=name, password_hash=hash_password(name, PASSWORD))],
        premises=[
            (Named if first_is_taken else Absent)("forum.users", username=fresh),
            Absent("forum.users", username=second),
            Settled(PASSWORD, "My first", because="the password is stored as a hash, and the choices are given"),
        ],
        solution=solve,
        decoy=partial(solve, choices=(f"{fresh}_" if first_is_taken else second,)),
    )


BLOCK = (
    'Block the member who wrote the lowest-scoring comment or reply under my post "{title}"',
    'Someone was unpleasant under my post titled "{title}". Of all its comments and replies, find the one with the'
    " lowest score, and block its author.",
    'Look at the comments on my post "{title}", replies included, and block whoever wrote the worst-scoring one.',
)


@template(family=FAMILY, kind="mutate")
def block_commenter(world: World, rng: Random) -> Task:
    """Block the author of the worst comment under one's own post."""
    post, comments = busy_thread(world, rng)
    user, (worst, next_worst, *_) = author_of(world, post), sorted(comments, key=lambda comment: comment.score)

    def solve(page: Page, name: str = "") -> Steps:
        yield from open_post(page, post.title)
        yield page.click("link", name or min(read_comments(page), key=lambda comment: comment.score).author.name)
        yield page.click("button", "Block")

    three_people = len({user.id, worst.author_id, next_worst.author_id}) == 3
    return Task(
        goal=rng.choice(BLOCK).format(title=post.title),
        user=user.username,
        checks=[Inserted("forum.blocks", user_id=user.id, blocked_id=worst.author_id)],
        premises=[
            Named("forum.posts", title=post.title),
            Ranked((comment.score for comment in comments), lowest=True),
            Given("two other members wrote the worst two, and one is well down", three_people and worst.score < -3),
        ],
        solution=solve,
        decoy=partial(solve, name=next_worst.author),
    )
