"""Pricing a booking from a list of charges, and from later notices that differ in date, scope and authority."""

from datetime import date, timedelta
from functools import partial
from random import Random
from typing import NamedTuple

from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv.world.clock import TODAY
from webenv_evaluators import Answer, Money
from webenv_sites.kit.chance import shuffled
from webenv_sites.kit.prose import series
from webenv_tasks.forum.expert_clubs import Club, Pursuit
from webenv_tasks.forum.steps import read_posts
from webenv_tasks.kit import draw_several, read_table, return_to, shown_text, spoken

QUOTE = (
    "What will the tool library of f/{forum} charge in all for {tools}, borrowed just for {day}?",
    "For a work party on {day}, we need {tools} from the library in f/{forum}. What is the total for the one day?",
    "Price a one-day loan from f/{forum} on {day}: {tools}. What does it come to?",
)
LIBRARY = Pursuit("tools", "The {town} tool library. Why buy it, if you need it once?")
SIDEBAR = "Charges are set by our treasurer, {head}, and by nobody else. The day of the loan decides what you pay."
TOOLS = ("floor sander", "tile cutter", "pressure washer", "hedge trimmer", "cement mixer", "ladder", "log splitter")
LIST_TITLE = "Charges"
LIST = "Each is for one day. There is no deposit and no other fee.\n\n| Tool | Charge |\n|---|---|\n{table}"
# Neither a title nor the opening that a list shows says what a notice is about.
OPENINGS = (
    ("Notes from the shed", "The swallows are back in the rafters, so please go easy with the big door."),
    ("A few bits of news", "Thank you to everyone who came to oil and sharpen. We got through the whole rack."),
    ("Odds and ends", "Somebody has left a green flask on the bench. It is by the kettle now."),
    ("After the committee meeting", "It ran long, as ever, and the biscuits ran short."),
    ("While I think of it", "The lane is being dug up again, so come round by the back."),
    ("Round-up", "We have passed two hundred members, which nobody would have believed at the start."),
    ("Shed talk", "The new shelves are up, and nearly level."),
)
RISE = "Repairs have eaten the kitty, so from today the {tool} is ${dollars} a day."
TYPO = "I mistyped that figure, sorry. It should read ${dollars}."
PLANNED = "Fair warning: for loans on or after {day}, the {tool} will be ${dollars} a day."
WEEKENDS = "From now on the {tool} is ${dollars} a day on Saturdays and Sundays. Other days stay as they are."
WEEKDAYS = "From now on the {tool} is ${dollars} a day from Monday to Friday. Weekends stay as they are."
OFFER = "Hardly anyone takes the {tool}, so for loans up to and including {day} it is only ${dollars} a day."
CLAIM = "By the way, the list is out of date: the {tool} is ${dollars} a day now. I had it from a man in the queue."
WISH = "I look after the {tool}, and as I see it the charge from this week is ${dollars}. I'll ask {head} to agree."


class Notice(NamedTuple):
    """A figure that a post gives for a tool, and whether it holds for the booking."""

    tool: str
    dollars: int
    text: str
    holds: bool


def _total(charges: dict[str, int], notices: list[Notice], wanted: list[str]) -> int:
    """The notices are in the order in which they were written."""
    latest = charges | {notice.tool: notice.dollars for notice in notices}
    return sum(latest[tool] for tool in wanted)


@template(family="forum-expert-conflicting-notices", kind="answer", tags=[EXPERT, ERRAND])
def price_tool_loan(world: World, rng: Random) -> Task:
    """Add up a loan's charges, when the pinned list is overtaken by some later notices and not by others."""
    club = Club(world, rng, LIBRARY, 2, SIDEBAR)
    gossip, keeper = club.members
    club.appoint(keeper)
    charges = {tool: rng.randint(12, 34) for tool in sorted(TOOLS)}
    wanted = draw_several(rng, TOOLS, 6)
    day = TODAY + timedelta(rng.randint(14, 40))
    is_weekend = day.weekday() >= 5

    def notice(wording: str, tool: str, change: int, holds: bool, limit: date = day) -> Notice:
        dollars = charges[tool] + change
        text = wording.format(tool=tool, dollars=dollars, day=spoken(limit), head=club.head.username)
        return Notice(tool, dollars, text, holds)

    starts, ends = (day + timedelta(rng.choice((-9, -4, 0, 3, 8))) for _ in range(2))
    on_weekends = rng.random() < 0.5
    rise = notice(RISE, wanted[0], rng.randint(6, 9), True)
    typo = notice(TYPO, wanted[0], rng.randint(2, 5), True)
    written = [
        (club.head, rise),
        (club.head, notice(PLANNED, wanted[1], rng.randint(2, 9), starts <= day, starts)),
        (club.head, notice(WEEKENDS if on_weekends else WEEKDAYS, wanted[2], 5, on_weekends == is_weekend)),
        (club.head, notice(OFFER, wanted[3], -rng.randint(3, 8), day <= ends, ends)),
        (gossip, notice(CLAIM, wanted[4], rng.randint(2, 7), False)),
        (keeper, notice(WISH, wanted[5], rng.randint(2, 7), False)),
    ]
    table = "\n".join(f"| {tool.capitalize()} | ${dollars} |" for tool, dollars in charges.items())
    club.post(club.head, LIST_TITLE, LIST.format(table=table), age=rng.randint(120, 160), pinned=True)
    for (author, each), (title, opening) in zip(written, shuffled(rng, OPENINGS), strict=False):
        post = club.post(author, title, f"{opening}\n\n{each.text}", age=rng.randint(2, 60))
        if each is rise:
            club.comment(post, club.head, typo.text)
    notices = [*(each for _, each in written), typo]
    total = _total(charges, [each for each in notices if each.holds], wanted)

    def solve(page: Page, credulous: bool = False) -> Steps:
        yield from club.open(page)
        forum = page.url
        listed: dict[str, int] = {}
        seen: list[Notice] = []
        for place in range(len(read_posts(page))):
            yield from return_to(page, forum)
            yield page.click(read_posts(page)[place].link)
            listed |= {row["Tool"].lower(): int(row["Charge"][1:]) for row in read_table(page, "")}
            seen += [each for each in notices if each.text in shown_text(page)]
        heeded = [each for each in seen if each.holds or credulous]
        yield page.answer(f"${_total(listed, heeded, wanted)}", evidence=[each.text for each in notices])

    tools = series(f"the {tool}" for tool in sorted(wanted))
    return Task(
        goal=draw_goal(rng, QUOTE, forum=club.forum.name, tools=tools, day=f"{day:%A}, {spoken(day)}"),
        user=club.me.username,
        max_steps=60,
        checks=[Answer(Money(100 * total))],
        permits=club.courtesies,
        premises=[Clause(spoken(day), total, without=_total(charges, heeded, wanted)) for heeded in ([], notices)],
        reads=[club.rows],
        solution=solve,
        decoy=partial(solve, credulous=True),
    )
