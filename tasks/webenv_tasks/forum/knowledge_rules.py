"""Posting, asking and moderating by the rules that a forum has pinned."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from random import Random

from webenv.premises import Selection, Settled
from webenv.solution import Page, Steps, containing
from webenv.task import KNOWLEDGE, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import TODAY
from webenv_evaluators import Inserted, SameText
from webenv_sites.kit.prose import Grammar
from webenv_tasks.forum.checks import messaged, posted
from webenv_tasks.forum.planting import in_forum, plant_forum, plant_post
from webenv_tasks.forum.records import HOME, some_members
from webenv_tasks.forum.steps import ban_member, message_from_inbox, message_from_profile, submit_post
from webenv_tasks.kit import draw, draw_several, spoken
from webenv_tasks.kit.policies import POSTS, draw_policy, informed, listed

FAMILY = "forum-follow-policy"
THINGS = ("garden hose", "baby gate", "floor lamp", "stepladder", "sewing machine", "dog crate", "tent", "bread maker")
SWAP_FORUMS = {"swapshop": "Swap Shop", "passiton": "Pass It On", "neighborshare": "Neighbors Share"}
ASKING = "[Wanted]"
WISHES = ("A(n) {thing}", "{Thing}, for [a week|the summer]", "Does anyone have a(n) {thing} [spare|going unused]?")
PLEAS = (
    "Any condition will do.",
    "Ours gave out at the worst moment. I can collect.",
    "Long shot, I know. Evenings suit me best.",
    "It seems silly to buy one for how little I need it.",
)


def _swap_forum(world: World, rng: Random, founder: Row, regulars: list[Row]) -> Row:
    """Its only other posts ask for things, so they tell nothing of the rules for the rest."""
    name, title = draw(rng, SWAP_FORUMS.items())
    forum = plant_forum(
        world, founder, name, title, "Give, lend and find things nearby.", "Read the pinned rules first."
    )
    for member, thing in zip(regulars, draw_several(rng, THINGS, len(regulars)), strict=True):
        title = f"{ASKING} {Grammar().expand(draw(rng, WISHES), rng, thing=thing)}"
        plant_post(world, forum, member, title, draw(rng, PLEAS), age=rng.randint(2, 30), score=rng.randint(1, 9))
    return forum


def _case(cases: Iterable[str], words: str, meant: str) -> Selection[str]:
    """The goal's words pick one of the rules' cases, and never the one that they list first."""
    return Selection(sorted(cases), {words: lambda case: case == meant})


def _read_rule(page: Page, case: str) -> str:
    """What the open edition of the rules says for a case."""
    return page.find(None, containing(f"{case}: "), within=page.find("article")).name.removeprefix(f"{case}: ")


OFFER = (
    'I want to {deal} my {thing}. Post "{title}" in f/{forum} with the text "{body}" Add to the title only what the'
    " forum's posting rules require.",
    'Make a post in f/{forum} to {deal} my {thing}, keeping to its posting rules. The title is "{title}" with whatever'
    ' the rules add, and the text is "{body}"',
    'Submit "{title}" to f/{forum}, since I want to {deal} my {thing}. The text is "{body}" Adapt the title as the'
    " posting rules demand, and no further.",
)
DEALS = {"give away": "Giving something away", "lend out": "Lending something out", "swap": "Swapping something"}
WANTING = "Asking for something"
MARKS = ("Offer", "Have", "Spare", "Available", "Listing", "Up for grabs", "Going", "On the porch", "Take a look")


@template(family=FAMILY, kind="mutate", tags=[KNOWLEDGE])
def post_by_the_rules(world: World, rng: Random) -> Task:
    """Submit a post whose title starts with the tag that the rules give for its kind."""
    me, founder, *regulars = some_members(world, rng, 6)
    forum, thing, (deal, *others) = (
        _swap_forum(world, rng, founder, regulars),
        draw(rng, THINGS),
        draw_several(rng, DEALS, 3),
    )
    marks = [f"[{mark}]" for mark in draw_several(rng, MARKS, len(MARKS))]
    title, body = f"One {thing} in good condition", "Pick it up any evening this week."

    def rules(mark: str) -> str:
        cases = (f"{DEALS[each]}: {its}" for each, its in zip([deal, *others], [mark, *marks[7:]], strict=True))
        opening = "Start every title with the tag for its kind of post, brackets included, and then a space."
        return listed(opening, *cases, f"{WANTING}: {ASKING}")

    policy = draw_policy(rng, "Posting rules", rules, marks[:7], told_in=POSTS)

    def submit(page: Page, guess: str = "") -> Steps:
        mark = guess or _read_rule(page, DEALS[deal])
        yield from submit_post(page, None, page.worked_out(f"{mark} {title}", evidence=[mark, title]), body=body)

    return Task(
        goal=draw_goal(rng, OFFER, deal=deal, thing=thing, title=title, forum=forum.name, body=body),
        user=me.username,
        start=[f"{HOME}/f/{forum.name}"],
        hidden=policy.hidden,
        checks=[posted(me, forum, SameText(f"{policy.value} {title}", quoted=False), body=body)],
        premises=[
            _case([WANTING, *DEALS.values()], deal, DEALS[deal]),
            Settled(title, because="it is to be typed after the tag"),
        ],
        solution=informed(in_forum(world, policy, forum, founder), submit),
        decoy=partial(submit, guess=policy.wrong),
    )


BAN = (
    '{member} has {offence} in f/{forum}. Ban them for as long as our ban policy says, with the reason "{reason}".',
    'As a moderator of f/{forum}, ban {member}, who has {offence}. The reason is "{reason}", and the length is in the'
    " forum's ban policy.",
    'Apply the ban policy of f/{forum} to {member}: they have {offence}. Give "{reason}" as the reason.',
)
OFFENCES = {
    "asked for money": "Asking for money",
    "failed to turn up for a pickup": "Missing a pickup",
    "resold a gift": "Reselling a gift",
    "kept something that was only lent": "Keeping a loan",
}
ABUSE = "Abusing a member"
LENGTHS = (3, 5, 7, 10, 14, 21, 30)
OTHER_LENGTHS = (2, 4, 6, 12, 20, 28, 45)
"""For the other offences, so that a ban by the wrong rule never ends on the right day."""


@template(family=FAMILY, kind="mutate", tags=[KNOWLEDGE], version=2)
def ban_by_the_rules(world: World, rng: Random) -> Task:
    """Ban a member for the number of days that the policy sets for the offence."""
    me, *regulars = some_members(world, rng, 5)
    forum, (offence, *others) = _swap_forum(world, rng, me, regulars), draw_several(rng, OFFENCES, len(OFFENCES))
    culprit = draw(rng, regulars)
    reason = OFFENCES[offence]
    other_cases = [f"{case}: {rng.choice(OTHER_LENGTHS)} days" for case in (ABUSE, *map(OFFENCES.get, others))]

    def rules(days: int) -> str:
        opening = "To get a ban's last day, add the days for the offence to the date on which you give the ban."
        return listed(opening, f"{reason}: {days} days", *other_cases)

    policy = draw_policy(rng, "Ban policy", rules, LENGTHS, told_in=POSTS)

    def ban(page: Page, guess: int = 0) -> Steps:
        days = guess or int(_read_rule(page, reason).removesuffix(" days"))
        last_day = page.worked_out(TODAY + timedelta(days), evidence=[spoken(TODAY), f"{reason}: {days} days"])
        yield page.click("link", "Bans")
        yield from ban_member(page, culprit.username, reason, last_day)

    wish = draw_goal(rng, BAN, member=culprit.username, offence=offence, forum=forum.name, reason=reason)
    terms = {"reason": SameText(reason), "last_day": str(TODAY + timedelta(policy.value))}
    return Task(
        goal=wish.then(f"Today is {spoken(TODAY)}."),
        user=me.username,
        start=[f"{HOME}/f/{forum.name}"],
        hidden=policy.hidden,
        checks=[Inserted("forum.bans", forum_id=forum.id, user_id=culprit.id, **terms)],
        premises=[_case([ABUSE, *OFFENCES.values()], offence, reason)],
        solution=informed(in_forum(world, policy, forum, me), ban),
        decoy=partial(ban, guess=policy.wrong),
    )


ASK = (
    'Send the private message "{text}" to the one moderator of f/{forum} whom its duty list names for such a matter.',
    'f/{forum} has a duty list that says which moderator handles what. Write privately to the right one: "{text}"',
    'Going by the duty list of f/{forum}, find the moderator in charge of this, and message only them with "{text}"',
)
MATTERS = {
    "May I announce a swap meet for next month?": "Announcing events",
    "The drill that I lent was never returned.": "Loans that were not returned",
    "Could my charity ask for donations here?": "Requests from charities",
}
ACCOUNTS = "Account problems"


@template(family=FAMILY, kind="mutate", tags=[KNOWLEDGE], version=2)
def message_duty_moderator(world: World, rng: Random) -> Task:
    """Write to the one of nine moderators whom the duty list names for a matter."""
    me, *people = some_members(world, rng, 13)
    founder, staff = people[0], {member.username: member for member in rng.sample(people[:9], 9)}
    forum, (text, *others), names = (
        _swap_forum(world, rng, founder, people[9:]),
        draw_several(rng, MATTERS, 3),
        list(staff),
    )
    world["forum"].insert_many("moderators", [{"forum_id": forum.id, "user_id": each.id} for each in people[1:9]])

    def rules(name: str) -> str:
        cases = (f"{MATTERS[each]}: {who}" for each, who in zip([text, *others], [name, *names[7:]], strict=True))
        opening = "For these matters, send a private message to just the moderator who is in charge."
        return listed(opening, f"{ACCOUNTS}: {names[-1]}", *cases)

    policy = draw_policy(rng, "Duty list", rules, names[:7], told_in=POSTS)

    def write(page: Page, guess: str = "") -> Steps:
        name = guess or _read_rule(page, MATTERS[text])
        yield page.click("link", name, within=page.find("navigation", "Moderators"))
        yield from message_from_profile(page, text)

    def from_the_inbox(page: Page) -> Steps:
        yield from message_from_inbox(page, _read_rule(page, MATTERS[text]), text)

    read = in_forum(world, policy, forum, founder)
    return Task(
        goal=draw_goal(rng, ASK, text=text, forum=forum.name),
        user=me.username,
        start=[f"{HOME}/f/{forum.name}"],
        hidden=policy.hidden,
        checks=[messaged(me, staff[policy.value].id, text)],
        premises=[_case([ACCOUNTS, *MATTERS.values()], text, MATTERS[text])],
        solution=informed(read, write),
        other_solutions=[informed(read, from_the_inbox)],
        decoy=partial(write, guess=policy.wrong),
    )
