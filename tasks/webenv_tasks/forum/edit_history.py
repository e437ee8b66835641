"""Finding out what a comment said before it was edited."""

import re
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.footprint import Rows
from webenv.premises import Clause, Named, Require, Selection
from webenv.solution import Page, Solution, Steps, containing
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.task.errands import given_user
from webenv.world import Row, World
from webenv_evaluators import Answer, Inserted, Money, SameText
from webenv_sites.forum.seed.voices import mistyped
from webenv_tasks.forum.long_threads import (
    THINGS,
    LongThread,
    find_said,
    look_alikes,
    open_alone,
    open_history,
    read_said,
    read_versions,
)
from webenv_tasks.forum.records import comments_by, discussion, forum_named, moderator, owner_or, some_members
from webenv_tasks.forum.steps import ban_member, follow_permalink, open_member, search
from webenv_tasks.kit import draw, find_in_pages, is_impossible

FAMILY = "forum-edit-history"

PRICE_THEN = (
    'In the forum thread "{title}", "{name}" says what they paid for a {thing}, and has changed the figure several'
    ' times. What amount did that comment give at the moment when "{replier}" replied to it?',
    '"{replier}" reacted to the price of a {thing} in a comment by "{name}" under "{title}". The comment has been'
    " edited again and again. Which price stood in it at the moment when that reply was written?",
    'Under "{title}", find the comment by "{name}" about a {thing}. Going by its edit history, what price was it'
    ' showing at the moment when "{replier}" answered it?',
)
PURCHASES = (
    "Got our club a secondhand {thing} at the weekend. It came to ${price}, and it only smells slightly of shed.",
    "The treasurer sent me out for a {thing} and I came back ${price} poorer. Was I robbed?",
    "After a year of borrowing one, we finally own a {thing}. ${price}, from a man who was moving house.",
)
REACTIONS = (
    "That seems about right to me.",
    "Huh, I'd have guessed a different figure altogether.",
    "I'm telling our committee that number tonight.",
    "Was that with delivery, or did you have to fetch it?",
    "Hang on to the receipt, whatever you do.",
    "Prices round here are nothing like that.",
)


def _plant_purchase(
    thread: LongThread, buyer: Row, wordings: list[str], repliers: list[Row], reactions: list[str]
) -> None:
    """Each of its wordings gets one reply before the next replaces it."""
    comment = thread.comment(buyer, wordings[0], buried=True)
    for replier, reaction, following in zip(repliers, reactions, [*wordings[1:], ""], strict=True):
        reply = thread.reply(comment, replier, reaction, after=comment.edited_at or "")
        if following:
            comment = thread.edit(comment, following, after=reply.created_at)


@template(family=FAMILY, kind="answer", tags=[ERRAND])
def price_when_answered(world: World, rng: Random) -> Task:
    """Match a reply's time to a version of the comment above it. The member may have answered only a look-alike."""
    thread = LongThread(world, rng)
    buyer, stranger = look_alikes(world, rng)
    me, replier, *others = some_members(world, rng, 7)
    me = owner_or(world, rng, me)
    thing = draw(rng, THINGS)
    if given_user() and any(thing in comment.body for comment in comments_by(world, buyer.id)):
        raise Redraw("an earlier errand has the buyer write of the same thing")
    prices = rng.sample(range(18, 96), 6)
    ours, theirs = rng.sample(PURCHASES, 2)
    place = rng.randint(0, 2)
    repliers = others[:4]
    if not (unanswered := is_impossible(rng)):
        repliers[place] = replier
    reactions = rng.sample(REACTIONS, 6)
    _plant_purchase(
        thread, buyer, [ours.format(thing=thing, price=price) for price in prices[:4]], repliers, reactions[:4]
    )
    _plant_purchase(
        thread,
        stranger,
        [theirs.format(thing=thing, price=each) for each in prices[4:]],
        [replier, others[4]],
        reactions[4:],
    )

    def by_searching(page: Page) -> Steps:
        yield from search(page, thing)
        yield page.select("Search in", "Comments")
        yield page.type("combobox", "Author", text=buyer.username, enter=True)

    def from_their_profile(page: Page) -> Steps:
        yield from open_member(page, buyer.username)
        yield page.click("link", "Comments")
        yield from find_in_pages(page, "StaticText", containing(thing))

    def solve(page: Page, arrive: Solution = from_their_profile, by_time: bool = True) -> Steps:
        yield from arrive(page)
        yield from follow_permalink(page, thing)
        yield from open_alone(page, find_said(page, thing, buyer.username))
        comment, *replies = read_said(page)
        times = [reply.when for reply in replies if reply.author == replier.username]
        if not times:
            yield page.give_up(evidence=[reply.author for reply in replies])
        yield from open_history(page, comment)
        version = next(each for each in read_versions(page) if each.when < times[0] or not by_time)
        yield page.answer(price := re.findall(r"\$\d+", version.text)[0], evidence=[price])

    names = {"name": buyer.username, "replier": replier.username}
    return Task(
        goal=draw_goal(rng, PRICE_THEN, title=thread.post.title, thing=thing, **names),
        user=me.username,
        checks=[Answer(Money(None if unanswered else 100 * prices[place]))],
        premises=[
            thread.premise,
            *(Named("forum.users", username=name) for name in names.values()),
            Require("nobody has two parts", buyer not in (me, replier, *others)),
            Clause("at the moment when", right=prices[place], without=prices[3]),
            Clause(buyer.username, right=prices[place], without=prices[4]),
        ],
        reads=[*discussion(me, thread.post), Rows("forum.comments", where=f"author_id = {buyer.id}")],
        solution=solve,
        other_solutions=[partial(solve, arrive=by_searching)],
        decoy=partial(solve, by_time=False),
    )


BAN_THE_INSULTER = (
    'I moderate f/{forum}. In the thread "{title}", "{name}" wrote about {plan}. One reply insulted them, and was then'
    ' edited to hide it. Ban its author from the forum with no end date and the reason "{reason}".',
    '"{name}" has complained that a reply to their comment on {plan}, under "{title}", insulted them before it was'
    ' edited. Track it down, and ban its author from f/{forum} for good. The reason is "{reason}".',
    'Check the edit histories of the replies that "{name}" got for the comment about {plan} in "{title}". One of them'
    ' insulted that member. As moderator of f/{forum}, ban whoever wrote it, with no end date, for "{reason}".',
)
BAN_REASONS = ("Personal attack", "Insulting a member", "Abuse hidden by an edit")
PLANS = {
    "teaching a class": "I'm no expert, but the library has asked and I said yes: I'm teaching a class.",
    "writing a handbook": "Saying it here so that I can't back out. I am writing a handbook for absolute beginners.",
    "starting a club": "There's nothing for us within an hour's drive, so I'm starting a club. Wish me luck.",
    "making a podcast": "Against all advice I am making a podcast about this. The first episode is mostly me coughing.",
}
CIVIL = (
    "That's ambitious. I hope it goes the way you want.",
    "Best of luck with it. It will be more work than you expect.",
    "Frankly I think it's a bad plan, and too soon, but it's your time to spend.",
    "Interesting. Do come back and tell us how it went.",
    "Not something I would attempt myself, but each to their own.",
    "Start smaller than you think you should, that's my only advice.",
)
INSULTS = (
    "I've read your comments for a while now, and I doubt you could find your own feet with a map.",
    "You, of all people? There is more going on between the ears of my doorstop.",
    "Everyone here is too polite to tell you what a tedious little fraud you are, so I will.",
    "It takes a rare mix of vanity and emptiness to announce this, and you have plenty of both.",
)
STRONG_WORDS = (
    "I tried the same once and made a complete idiot of myself. What a pathetic fool I was.",
    "The paperwork they make you do for that is stupid, useless garbage, and I'm sorry you have to face it.",
    "If anyone calls you a clueless moron for trying, send them to me. You're nothing of the kind.",
    "Damn, that's brave. I'm far too much of a lazy coward to do it.",
)


@template(family=FAMILY, kind="mutate", tags=[ERRAND])
def ban_for_hidden_insult(world: World, rng: Random) -> Task:
    """Read the histories of five edited replies, and ban the one member who was insulting, and not their look-alike."""
    thread = LongThread(world, rng)
    forum = forum_named(world, thread.post.forum)
    me = moderator(world, rng, forum)
    culprit, double = rng.sample(look_alikes(world, rng), 2)
    victim, *others = some_members(world, rng, 4)
    plan = draw(rng, PLANS)
    reason = draw(rng, BAN_REASONS)
    insult = draw(rng, INSULTS)

    comment = thread.comment(victim, PLANS[plan], buried=True)
    cast = list(
        zip([culprit, double, *others], [insult, *rng.sample(STRONG_WORDS, 4)], rng.sample(CIVIL, 5), strict=True)
    )
    replies = []
    for author, earlier, present in rng.sample(cast, len(cast)):
        # At times the telling wording is neither the first nor the present one.
        wordings = [mistyped(rng, present)] * rng.randint(0, 1) + [earlier, present]
        reply = thread.reply(comment, author, wordings[0])
        for wording in wordings[1:]:
            reply = thread.edit(reply, wording)
        replies.append(reply)
    guilty = Selection(thread.in_page_order(replies), {"insulted": lambda reply: reply.author_id == culprit.id})

    def solve(page: Page, telling: tuple[str, ...] = INSULTS) -> Steps:
        yield from thread.open(page)
        yield from find_in_pages(page, "StaticText", containing(plan))
        yield from open_alone(page, find_said(page, plan))
        for place in range(1, len(read_said(page))):
            reply = read_said(page)[place]
            yield from open_history(page, reply)
            if any(version.text in telling for version in read_versions(page)):
                yield page.click("link", "Bans")
                yield from ban_member(page, reply.author, reason)
                return
            yield GoBack()

    words = {"forum": forum.name, "title": thread.post.title, "name": victim.username, "plan": plan, "reason": reason}
    return Task(
        goal=draw_goal(rng, BAN_THE_INSULTER, **words),
        user=me.username,
        max_steps=50,
        checks=[Inserted("forum.bans", forum_id=forum.id, user_id=culprit.id, reason=SameText(reason), last_day=None)],
        premises=[
            thread.premise,
            Named("forum.users", username=victim.username),
            Require("nobody has two parts", {culprit, double}.isdisjoint([victim, *others])),
            guilty,
        ],
        reads=discussion(me, thread.post),
        solution=solve,
        decoy=partial(solve, telling=STRONG_WORDS),
    )
