"""Answering applications by a rule that nobody wrote down, and that only the earlier answers show."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import product
from random import Random
from typing import Any, NamedTuple

from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv_tasks.forum.checks import commented
from webenv_tasks.forum.expert_clubs import Club, Pursuit, may_comment
from webenv_tasks.forum.long_threads import find_said, read_said
from webenv_tasks.forum.steps import write_reply
from webenv_tasks.kit import draw, return_to
from webenv_tasks.kit.precedents import Case, Facts, OnlyRule, any_two_tests, readings

DECIDE = (
    '{head} is away, and some applications in "{title}" in f/{forum} still need an answer. Decide them as {head} would,'
    ' and reply to each with just "{yes}" or "{no}"',
    'Stand in for {head} on "{title}" in f/{forum}. Reply to each unanswered application, in keeping with the earlier'
    ' decisions, with nothing but "{yes}" or "{no}"',
    'In f/{forum}, finish answering the applications under "{title}" the way {head} has been deciding them. Each gets a'
    ' reply of its own, which reads "{yes}" or "{no}"',
)
FAIR = Pursuit("fair", "The stalls, the bunting and the clearing up of the {town} street fair.")
TITLE = "Apply here for a stall in August"
CALL = (
    "Tell me what you sell, how many feet you want, whether you need electricity, and how many of our fairs you have"
    " traded at. That is all I go by, and it is the same for everyone. The street is long enough, so there is no"
    " need to rush."
)
YES = "You have a stall."
NO = "Not this time, sorry."
FEET = (4, 6, 8, 10, 12, 14, 16)
FAIRS = (7, 6, 5, 4, 3, 2, 1)
"""Both run from what an organizer likes to what they do not."""
GOODS = {
    True: ("fudge", "pork pies", "chutney", "sourdough", "dumplings", "cheese", "pancakes", "samosas", "brownies"),
    False: ("earrings", "birdhouses", "linocuts", "quilts", "baskets", "leather belts", "puppets", "doorstops"),
}
SELLING = ("I sell {goods}.", "It's {goods} from me.", "I'd be bringing {goods}.", "My line is {goods}.")
WIDTH = ("I'd like {feet} feet.", "A pitch of {feet} feet would do.", "My table takes {feet} feet.")
HISTORY = ("I've traded at {fairs} of your fairs.", "I have {fairs} of your fairs behind me.")
POWER = {
    True: ("I'll need a socket.", "I can't manage without electricity.", "Please put me where I can plug in."),
    False: ("No socket needed.", "I can do without electricity.", "I have nothing to plug in."),
}
_OPEN_CASES = 5


class Application(NamedTuple):
    feet: int
    fairs: int
    needs_power: bool
    is_food: bool


def _facts(cases: Sequence[Application]) -> list[Facts]:
    """A rule may go by anything that an application states, or by its place in the thread."""
    return [case._asdict() | {"place": place} for place, case in enumerate(cases)]


def _draw_cases(rng: Random) -> tuple[list[tuple[Application, bool]], list[tuple[Application, bool]]]:
    """The precedents and the open cases, with their verdicts. One number and one yes-or-no fact decide them."""
    number, values = draw(rng, [("feet", FEET), ("fairs", FAIRS)])
    fact, liked = draw(rng, [("needs_power", False), ("is_food", False), ("is_food", True)])
    cut = rng.randint(3, 4)
    combine = draw(rng, [all, any])
    cells = list(product((True, False), (True, False)))

    def case(has_number: bool, has_fact: bool, place: int) -> tuple[Application, bool]:
        """`place` counts from the threshold outward, so that the precedents show both sides of it."""
        side = values[:cut][::-1] if has_number else values[cut:]
        anyone = Application(draw(rng, FEET), draw(rng, FAIRS), rng.random() < 0.5, rng.random() < 0.5)
        stated: dict[str, Any] = anyone._asdict() | {number: side[place % len(side)], fact: has_fact == liked}
        return Application(**stated), combine([has_number, has_fact])

    precedents = [case(*cell, place) for cell in cells for place in range(4)]
    waiting = [case(*cell, rng.randrange(3)) for cell in (*cells, draw(rng, cells))]
    return rng.sample(precedents, len(precedents)), rng.sample(waiting, _OPEN_CASES)


def _worded(rng: Random, case: Application) -> str:
    rest = [draw(rng, WIDTH), draw(rng, HISTORY), draw(rng, POWER[case.needs_power])]
    text = " ".join([draw(rng, SELLING), *rng.sample(rest, len(rest))])
    return text.format(goods=draw(rng, GOODS[case.is_food]), feet=case.feet, fairs=case.fairs)


def _read_application(text: str) -> Application:
    feet, fairs = (int(re.findall(rf"(\d+) {unit}", text)[0]) for unit in ("feet", "of your fairs"))
    needs_power, is_food = (any(words in text for words in table[True]) for table in (POWER, GOODS))
    return Application(feet, fairs, needs_power, is_food)


@template(family="forum-expert-precedent", kind="mutate", tags=[EXPERT, ERRAND])
def decide_stalls_by_precedent(world: World, rng: Random) -> Task:
    """Accept or refuse applications as the organizer did sixteen others, without ever giving a reason."""
    precedents, waiting = _draw_cases(rng)
    cases = [case for case, _ in (*precedents, *waiting)]
    judged = list(map(Case, _facts(cases), (verdict for _, verdict in (*precedents, *waiting))))
    club = Club(world, rng, FAIR, len(cases))
    post = club.post(club.head, TITLE, CALL, age=rng.randint(5, 12))
    applications = []
    for place, (member, case) in enumerate(zip(club.members, cases, strict=True)):
        applications.append(club.comment(post, member, _worded(rng, case)))
        if place < len(precedents):
            club.comment(post, club.head, YES if precedents[place][1] else NO, applications[-1])
    verdicts = tuple(verdict for _, verdict in waiting)

    def solve(page: Page, by_majority: bool = False) -> Steps:
        yield from club.open(page, TITLE)
        thread = page.url
        said = read_said(page)
        asked = [each for each in said if not each.has_any((YES, NO))]
        decided = [YES in each.text for each in said if each.has_any((YES, NO))]
        facts = _facts([_read_application(each.text) for each in asked])
        (answers,) = readings(list(map(Case, facts, decided)), facts[len(decided) :], any_two_tests)
        for application, answer in zip(asked[len(decided) :], answers, strict=True):
            is_accepted = 2 * sum(decided) > len(decided) if by_majority else answer
            yield from return_to(page, thread)
            yield page.click("link", "Reply", within=find_said(page, "", application.author).article)
            yield from write_reply(page, YES if is_accepted else NO)

    answered = zip(applications[len(precedents) :], verdicts, strict=True)
    return Task(
        goal=draw_goal(rng, DECIDE, head=club.head.username, title=TITLE, forum=club.forum.name, yes=YES, no=NO),
        user=club.me.username,
        max_steps=80,
        checks=[commented(club.me, post, YES if verdict else NO, application) for application, verdict in answered],
        permits=[*club.messages, may_comment(club.me, post, parent_id=None)],
        premises=[club.has_one(post), OnlyRule(judged[:-_OPEN_CASES], judged[-_OPEN_CASES:], any_two_tests)],
        reads=[club.rows],
        solution=solve,
        decoy=partial(solve, by_majority=True),
    )
