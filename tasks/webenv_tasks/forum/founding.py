"""Starting a forum, and running one."""

from datetime import timedelta
from functools import partial
from random import Random

from webenv.footprint import Rows
from webenv.premises import Absent, Named
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Impossible, Inserted, Permit, SameText, Satisfies, Updated
from webenv_tasks.forum.records import (
    busy_thread,
    discussion,
    forum_named,
    moderates,
    moderator,
    no_forum,
    open_forums,
    signed_in,
    standing,
    worst_is_a_reply,
    worst_of,
)
from webenv_tasks.forum.steps import append_line, open_forum, open_post, pick, read_comments, read_moderators
from webenv_tasks.kit import all_hold, draw, draw_several, fill_in, is_impossible, spoken
from webenv_tasks.kit.matchers import Extended, Listed

FAMILY = "forum-create-forum"

CREATE = (
    'Create a forum named "{name}" with the title "{title}" and the description "{description}" Its sidebar should be'
    " just these lines: {lines}. {access}",
    'Start a new forum. Name: "{name}". Title: "{title}". Description: "{description}" In the sidebar, put only'
    " {lines}, each on a line of its own. {access}",
    'I want a forum called "{name}", titled "{title}" and described as "{description}" For the sidebar, write {lines},'
    " one per line and nothing else. {access}",
)
NEW_FORUMS = (
    ("beekeeping", "The Hive", "Bees, hives and honey, in town or out of it."),
    ("origami", "Folded Paper", "Diagrams, paper and works in progress."),
    ("sailing", "Fair Winds", "Small boats and the people who get wet in them."),
    ("fermenting", "Jars and Crocks", "Kimchi, kraut and other patient food."),
    ("mapmaking", "Here Be Dragons", "Drawing maps of places real and imagined."),
    ("calligraphy", "Ink and Nib", "Lettering by hand, in any script."),
    ("model_trains", "The Branch Line", "Layouts, rolling stock and tiny trees."),
    ("cold_swimming", "The Brave Few", "Lakes, rivers and warming up afterwards."),
)
SIDEBAR_LINES = ("Be kind to beginners", "No selling", "Show your work", "Credit your sources", "Stay on topic")


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def create_forum(world: World, rng: Random) -> Task:
    """Start a forum with a description, a sidebar and a rule on who may post."""
    user, (name, title, description) = signed_in(world, rng), rng.choice(NEW_FORUMS)
    lines, restricted = draw_several(rng, SIDEBAR_LINES, 3), rng.random() < 0.35
    last_id = world["forum"].value("SELECT max(id) FROM forums")

    def solve(page: Page, tick: bool = restricted) -> Steps:
        yield page.click("link", "Create a forum")
        yield from fill_in(
            page, {"Name": name, "Title": title, "Description": description, "Sidebar": "\n".join(lines)}
        )
        if tick:
            yield page.click("checkbox", "Only moderators can submit posts")
        yield page.click("button", "Create forum")

    texts = {"name": name, "title": title, "description": description}
    created = Inserted(
        "forum.forums",
        Inserted("forum.moderators", user_id=user.id),
        founder_id=user.id,
        sidebar=Listed(lines),
        restricted=int(restricted),
        **{column: SameText(text) for column, text in texts.items()},
    )
    # The site subscribes a founder, who may stay or leave.
    subscribed = Permit("forum.subscriptions", user_id=user.id, forum_id=Satisfies("new", lambda id: id > last_id))
    return Task(
        goal=draw_goal(
            rng,
            CREATE,
            lines='"{}", "{}" and "{}"'.format(*lines),
            access=f"{'Only moderators' if restricted else 'Any member'} should be able to post in it.",
            **texts,
        ),
        user=user.username,
        checks=[created],
        premises=[Absent("forum.forums", name=name)],
        permits=[subscribed.only("inserted")],
        reads=no_forum(name),
        solution=solve,
        decoy=partial(solve, tick=not restricted),
    )


EXTEND_SIDEBAR = (
    'Add the line "{line}" at the very end of the sidebar of f/{forum}, and keep what is there.',
    'The sidebar text of f/{forum} needs one more line at the bottom: "{line}" Leave the rest as it is.',
    'Edit f/{forum} so that its sidebar ends with a new line that says "{line}" Nothing else should change.',
)
NOTICES = ("The weekly question thread opens on Mondays.", "We are looking for one more moderator.", "Meetup in July!")


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def extend_sidebar(world: World, rng: Random) -> Task:
    """Add a line to a forum's sidebar, unless the member moderates only some other forum."""
    (forum, other), line = draw_several(rng, open_forums(world), 2), draw(rng, NOTICES)
    user = moderator(world, rng, other if is_impossible(rng) else forum)
    allowed = moderates(world, user, forum)

    def solve(page: Page, keep: bool = True) -> Steps:
        yield from open_forum(page, forum.name)
        if not page.has("link", "Edit forum"):
            yield page.give_up(evidence=read_moderators(page))
        yield page.click("link", "Edit forum")
        yield append_line(page, "Sidebar", line, keep=keep)
        yield page.click("button", "Save forum")

    extended = Updated("forum.forums", forum.id, sidebar=Extended(forum.sidebar, line))
    return Task(
        goal=draw_goal(rng, EXTEND_SIDEBAR, line=line, forum=forum.name),
        user=user.username,
        checks=[extended if allowed else Impossible()],
        extras=False,
        reads=[Rows("forum.forums", forum.id, columns=["sidebar"]), *standing(user, forum.id)],
        solution=solve,
        decoy=partial(solve, keep=False),
    )


BAN = (
    'Ban whoever wrote the lowest-scoring comment or reply under "{title}" from f/{forum}, with the reason "{reason}".'
    " {term} Leave the comment up.",
    'Under the post "{title}", find the comment or reply with the lowest score. Ban its author from f/{forum}, giving'
    ' "{reason}" as the reason, and do not remove anything. {term}',
    'I moderate f/{forum}. The author of the worst-scoring comment on "{title}", counting replies, gets a ban for'
    ' "{reason}", though the comment can stay. {term}',
)
REASONS = ("Rude to other members", "Warned once already", "Derailing threads")


@template(family=FAMILY, kind="mutate", version=2, tags=[ERRAND])
def ban_commenter(world: World, rng: Random) -> Task:
    """Ban the author of a thread's worst comment, for good or up to a day."""

    def fits(post: Row, comments: list[Row]) -> bool:
        return all_hold(world, worst_is_a_reply(comments))

    post, comments = busy_thread(world, rng, fits)
    forum = forum_named(world, post.forum)
    user = moderator(world, rng, forum)
    reason = draw(rng, REASONS)
    last_day = str(TODAY + timedelta(rng.randint(3, 60))) if rng.random() < 0.6 else None

    def solve(page: Page, last_day: str | None = last_day) -> Steps:
        yield from open_post(page, post.title)
        name = min(read_comments(page), key=lambda comment: comment.score).author.name
        yield page.click("link", "Bans")
        yield from pick(page, "Username", name)
        yield page.fill("Reason", reason)
        if last_day:
            yield page.fill("Last day", last_day)
        yield page.click("button", "Ban member")

    who = {"forum_id": forum.id, "user_id": worst_of(comments).author_id}
    term = f"The last day of the ban is {spoken(last_day)}." if last_day else "The ban has no end."
    return Task(
        goal=draw_goal(rng, BAN, title=post.title, forum=forum.name, reason=reason, term=term),
        user=user.username,
        checks=[Inserted("forum.bans", reason=SameText(reason), last_day=last_day, **who)],
        premises=[
            Named("forum.posts", title=post.title),
            *worst_is_a_reply(comments),
            *(Absent(table, **who) for table in ("forum.bans", "forum.moderators")),
        ],
        reads=[*discussion(user, post), Rows("forum.moderators", where=f"user_id = {who['user_id']}")],
        solution=solve,
        decoy=partial(solve, last_day=None if last_day else str(TODAY)),
    )
