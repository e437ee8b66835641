"""Working out which forum a post belongs in."""

from collections import Counter
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Clause, Ranked, Selection, Settled
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_sites.kit.places import CITIES
from webenv_sites.kit.prose import series
from webenv_tasks.forum.checks import posted
from webenv_tasks.forum.questions import NEWCOMERS_QUESTIONS, QUESTIONS
from webenv_tasks.forum.records import forum_named, forums_with, member, signed_in, standing
from webenv_tasks.forum.steps import find_post, read_forums, search, submit_post
from webenv_tasks.kit import draw, draw_several, read_pages

FAMILY = "forum-post-chosen-forum"

WHERE_IT_FITS = (
    'Post this in the one existing forum whose subject fits it best. Title: "{title}" Text: "{body}"',
    'Find the forum that is most specifically about my question, and ask it there with the title "{title}" and the'
    ' text "{body}"',
    'I do not know which forum is right for "{title}" Work that out, and post it there under that title, with the text'
    ' "{body}"',
)


@template(family=FAMILY, kind="mutate")
def ask_where_it_fits(world: World, rng: Random) -> Task:
    """Ask a question in the forum for its subject, and not in a neighboring one."""
    user, question = member(world, rng), rng.choice(QUESTIONS)
    forum = forum_named(world, question.forum)

    def solve(page: Page, name: str = question.forum) -> Steps:
        yield page.click("link", "Forums")
        yield from read_pages(page, read_forums)
        name = page.worked_out(name, evidence=[question.title, forum.description])
        yield from submit_post(page, name, question.title, body=question.body)

    return Task(
        goal=draw_goal(rng, WHERE_IT_FITS, title=question.title, body=question.body),
        user=user.username,
        checks=[posted(user, forum, question.title, body=question.body)],
        premises=[
            Clause("whose subject|fits it best|that is|most specifically", question.forum, question.near_miss),
            Settled("best", "most", because="each question was written to fit one forum only"),
        ],
        solution=solve,
        decoy=partial(solve, name=question.near_miss),
    )


IN_MY_CITY = (
    'I am moving to a district called {district}. In the forum of the city that it is part of, post "{title}" with the'
    ' text "{body}"',
    'Find out which city has the district {district}, and ask that city\'s forum "{title}" The text should be "{body}"',
    'My new flat is in the {district} district. Submit a post to the right city\'s forum, titled "{title}" and saying'
    ' "{body}"',
)


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def ask_in_my_city(world: World, rng: Random) -> Task:
    """Post in the forum of a city that is known only by one of its districts."""
    user, (title, body) = signed_in(world, rng), rng.choice(NEWCOMERS_QUESTIONS)
    towns = sorted(forums_with(world, "moving", least=3), key=lambda town: -town.subscriber_count)
    forum = draw(rng, towns[1:])
    districts = {city.name: city.districts for city in CITIES}
    uses = Counter(name for names in districts.values() for name in names)
    district = draw(rng, [name for name in districts[forum.title] if uses[name] == 1])

    def solve(page: Page) -> Steps:
        yield from search(page, district)
        local = yield from find_post(page, lambda post: district in post.link.name)
        yield page.click("link", f"f/{local.forum}", within=local.article)
        yield from submit_post(page, None, title, body=body)

    return Task(
        goal=draw_goal(rng, IN_MY_CITY, district=district, title=title, body=body),
        user=user.username,
        checks=[posted(user, forum, title, body=body)],
        premises=[Selection(towns, {district: lambda town: district in districts[town.title]})],
        reads=standing(user, forum.id),
        solution=solve,
        decoy=lambda page: submit_post(page, towns[0].name, title, body=body),
    )


LARGEST = (
    'Of {forums}, post in just the one with the most subscribers. Title: "{title}" Text: "{body}"',
    'I want one post, where it reaches the most subscribers: choose among {forums}. Title it "{title}" and write'
    ' "{body}"',
    'Compare {forums} by their number of subscribers, and submit "{title}" to the largest only, with the text "{body}"',
)
INVITATIONS = (
    ("Who is up for a picnic meetup in July?", "Reply here and I will pick a date."),
    ("Looking for members to interview for a zine", "It takes twenty minutes, by message."),
    ("Would anyone join a monthly challenge?", "I am happy to keep the scores."),
)


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def post_in_largest(world: World, rng: Random) -> Task:
    """Post in whichever of several forums has the most subscribers."""
    user, (title, body) = signed_in(world, rng), rng.choice(INVITATIONS)
    forums = draw_several(rng, forums_with(world, "learning"), rng.randint(3, 4))
    largest = Selection(
        forums, result=lambda rows: max(rows, key=lambda forum: forum.subscriber_count), rank="most subscribers|largest"
    )
    names = [f"f/{forum.name}" for forum in forums]
    readers = [Rows("forum.subscriptions", where=f"forum_id = {forum.id}") for forum in forums]

    def solve(page: Page, place: int = 0) -> Steps:
        yield page.click("link", "Forums")
        largest_first = yield from read_pages(page, read_forums)
        name = [name for name in largest_first if name in names][place]
        yield from submit_post(page, name.removeprefix("f/"), title, body=body)

    return Task(
        goal=draw_goal(rng, LARGEST, forums=series(names), title=title, body=body),
        user=user.username,
        checks=[posted(user, largest.result, title, body=body)],
        premises=[largest, Ranked(forum.subscriber_count for forum in forums)],
        reads=[*standing(user, largest.result.id), *readers],
        solution=solve,
        decoy=partial(solve, place=1),
    )
