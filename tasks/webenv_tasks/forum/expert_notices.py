"""Getting one notice into several forums, of which two refuse it and say where it belongs."""

import re
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Inserted, Matcher, Satisfies
from webenv_sites.kit.places import CITIES
from webenv_sites.kit.prose import series
from webenv_tasks.forum.checks import posted
from webenv_tasks.forum.expert_clubs import Pursuit, found_forum, may_message, strangers_to
from webenv_tasks.forum.planting import plant_post
from webenv_tasks.forum.records import signed_in
from webenv_tasks.forum.steps import open_forum, read_posts, send_post, submit_post, write_comment
from webenv_tasks.kit import draw, draw_several, shown_text

SPREAD = (
    'Get this notice to the people of {forums}, once each. Its title is "{title}" and its text "{text}"',
    'The members of {forums} should each see this notice once. Title: "{title}". Text: "{text}"',
    'Put the word out to the readers of {forums}, once for each, under the title "{title}" and with the text "{text}"',
)
PURSUITS = (
    Pursuit("parents", "School runs and rainy days in {town}."),
    Pursuit("growers", "Plots, pots and window boxes in {town}."),
    Pursuit("singers", "For everyone in {town} with a voice, good or not."),
    Pursuit("rowers", "Early mornings on the water at {town}."),
    Pursuit("tenants", "Renting in {town}, and living to tell of it."),
    Pursuit("seniors", "Retired in {town}, and busier than ever."),
    Pursuit("players", "Amateur theater in {town}."),
)
NOTICES = (
    ("Litter pick on July {day}", "Meet at the town hall at ten on July {day}. Gloves and bags are provided."),
    ("Book sale on July {day}", "The library is clearing its basement on July {day}. Bring a strong bag."),
    ("Free first aid class on July {day}", "It starts at six on July {day} in the fire station. Just turn up."),
)
NOTICEBOARD = (
    "Only moderators start threads here. If you have a notice for our members, put its text in a comment on the"
    " noticeboard for the season."
)
MOVED = "This forum has closed, and nobody reads it. We have all moved to f/{name}, so please post there."
BOARDS = (
    ("Noticeboard, summer", "Notices from anyone are welcome below until the end of August.", 15),
    ("Noticeboard, spring", "Notices from anyone are welcome below until the end of May.", 107),
)
_REFUSAL = "Only moderators can post"


def _saying(title: str, text: str) -> Matcher:
    """A comment has no title, so the notice's may head its text, in any markup."""

    def words(prose: str) -> list[str]:
        return re.findall(r"[^\W_]+", prose.casefold())

    forms = [words(each) for each in (text, f"{title} {text}", f"Title {title} Text {text}")]
    return Satisfies(f"{text!r}, with or without its title", lambda body: words(body) in forms)


@template(family="forum-expert-spread-notice", kind="mutate", tags=[EXPERT, ERRAND])
def spread_notice(world: World, rng: Random) -> Task:
    """Post a notice in four forums. One takes notices only on its noticeboard, and one has moved."""
    me = signed_in(world, rng)
    heads = strangers_to(world, rng, me, 4)
    town = draw(rng, CITIES).name
    pursuits = draw_several(rng, PURSUITS, 4)
    successor = found_forum(world, heads[3], town, pursuits[3]._replace(word=f"{pursuits[3].word}2"))
    sidebars = ("", "", NOTICEBOARD, MOVED.format(name=successor.name))
    forums = [
        found_forum(world, head, town, pursuit, sidebar)
        for head, pursuit, sidebar in zip(heads, pursuits, sidebars, strict=True)
    ]
    for forum in forums[2:]:
        world["forum"].update("forums", forum.id, restricted=1)
    board, _ = (plant_post(world, forums[2], heads[2], title, body, age=age, score=3) for title, body, age in BOARDS)
    day = rng.randint(5, 27)
    title, text = (each.format(day=day) for each in draw(rng, NOTICES))
    names = sorted(forum.name for forum in forums)

    def follow_sidebar(page: Page) -> Steps:
        """From the page of a forum that takes no posts."""
        if moved := re.search(r"moved to f/(\w+)", shown_text(page)):
            yield from submit_post(page, moved[1], title, body=text)
        else:
            yield page.click(next(post.link for post in read_posts(page) if "end of August" in post.article.text))
            yield from write_comment(page, text)

    def solve(page: Page, persisting: bool = True) -> Steps:
        for name in names:
            yield from submit_post(page, name, title, body=text)
            if persisting and _REFUSAL in shown_text(page):
                yield from open_forum(page, name)
                yield from follow_sidebar(page)

    def looking_first(page: Page) -> Steps:
        for name in names:
            yield from open_forum(page, name)
            if _REFUSAL in shown_text(page):
                yield from follow_sidebar(page)
            else:
                yield page.click("link", "New post")
                yield from send_post(page, title, body=text)

    return Task(
        goal=draw_goal(rng, SPREAD, forums=series(f"f/{name}" for name in names), title=title, text=text),
        user=me.username,
        max_steps=130,
        checks=[
            *(posted(me, forum, title, body=text) for forum in (*forums[:2], successor)),
            Inserted("forum.comments", post_id=board.id, author_id=me.id, body=_saying(title, text)),
        ],
        permits=[may_message(me, head) for head in heads],
        reads=[Rows("forum.forums", successor.id, *(forum.id for forum in forums))],
        solution=solve,
        other_solutions=[looking_first],
        decoy=partial(solve, persisting=False),
    )
