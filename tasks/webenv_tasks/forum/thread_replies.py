"""Acting on one comment far down a branch of a long thread."""

import re
from functools import partial
from random import Random

from webenv.actions import GoBack
from webenv.premises import Clause, Require, Selection, Settled
from webenv.solution import Page, Solution, Steps, containing
from webenv.task import ERRAND, Redraw, Task, draw_goal, template
from webenv.task.errands import given_user
from webenv.world import World
from webenv_evaluators import Impossible, Satisfies, Updated
from webenv_tasks.forum.checks import commented
from webenv_tasks.forum.long_threads import THINGS, LongThread, Said, find_said, open_alone, read_said
from webenv_tasks.forum.records import comments_by, discussion, owner_or, some_members
from webenv_tasks.forum.steps import append_line, follow_permalink, own_name, read_comments, search, write_reply
from webenv_tasks.kit import draw, draw_several, find_in_pages, is_impossible
from webenv_tasks.kit.matchers import Extended

CONTINUE = "Continue this thread"

TAKE_UP = (
    'Somewhere in the forum thread "{title}", a member is willing to lend their {thing} free of charge and has not'
    ' taken the offer back. Reply directly to that comment with "{text}"',
    'I need to borrow a {thing} free of charge. Find the offer of one that still stands in the thread "{title}", and'
    ' answer that very comment with "{text}"',
    'In the comments of "{title}", people talk about a {thing}. Reply "{text}" to the comment that offers the loan of'
    " one free of charge, provided that the offer still stands.",
)
REQUESTS = ("Could I borrow it the weekend after?", "May I be next in line for it?", "I would love to borrow it too.")
NEEDS = (
    "Our club has its open day coming up, and the list of things we don't own is alarming. Top of it is a {thing}.",
    "Somehow I have ended up running our club's stall at the fair. Where does one get a {thing} on no budget at all?",
    "We're putting on a small show of members' work, and it has just dawned on the committee that we have no {thing}.",
)
SIDE_TALK = (
    "How many people are you expecting?",
    "Forty if it's dry. Six if it isn't, and four of those are related to me.",
    "Doesn't the hall have anything you could use?",
    "The hall has a piano that nobody may touch and half a broom.",
    "Sounds like ours. Have you tried the school? They sometimes help out.",
    "I rang twice. They were very nice and said no both times.",
    "There must be a way. When is it, exactly?",
    "The first weekend of August, so there's a little time yet.",
)
OFFERS = (
    "My {thing} spends all year in the garage. Take it for the weekend and just bring it back, I don't want a cent.",
    "Don't go spending money. Come and fetch my {thing} beforehand, and drop it back whenever you're done.",
    "I'd never sell my {thing}, but you're welcome to the use of it. No charge, I only want it back by the winter.",
    "There's a {thing} doing nothing in my loft. Use it, return it when you're done, and put your wallet away.",
)
NO_OFFERS = (
    "I can lend you my {thing}. I ask twenty dollars a day, which is half what the hire shop wants.",
    "I have a {thing} that I'd let go for thirty. Then you'd never need to borrow one again.",
    "If anyone does lend you a {thing} for free, please ask whether I can have it after you.",
    "I'd gladly have lent you my {thing} for nothing, had my nephew not destroyed it at Easter.",
    "No {thing} here, sorry, but I can lend you a {other} free of charge if that's any use.",
)
WITHDRAWALS = (
    "Oh no. I've just been to look, and it's broken beyond repair. I have to take that back, sorry.",
    "Awkward: my partner gave it away months ago and never said. Please forget I spoke.",
    "Sorry to raise your hopes. It turns out that it's promised to my sister for the rest of the year.",
)


@template(family="forum-long-thread-reply", kind="mutate", tags=[ERRAND])
def answer_standing_offer(world: World, rng: Random) -> Task:
    """Reply to the one offer of a free loan that stands, deep in a branch on a later page. There may be none."""
    thread = LongThread(world, rng)
    me, asker, talker, lender, *others = some_members(world, rng, 10)
    me = owner_or(world, rng, me)
    thing, other = draw_several(rng, THINGS, 2)
    fill = partial(str.format, thing=thing, other=other)
    text = draw(rng, REQUESTS)
    offers = [fill(offer) for offer in rng.sample(OFFERS, 3)]
    withdrawals = rng.sample(WITHDRAWALS, 3)

    need = thread.comment(asker, fill(draw(rng, NEEDS)), buried=True)
    chain = thread.exchange(need, zip([talker, asker] * 4, SIDE_TALK, strict=True))
    refusals = [thread.reply(draw(rng, chain[:3:2]), others.pop(), fill(each)) for each in rng.sample(NO_OFFERS, 4)]
    retractor = others.pop()
    retracted = thread.reply(need, retractor, offers[0])
    thread.exchange(retracted, [(asker, "That's so kind, thank you!"), (retractor, withdrawals[0])])
    amended = thread.reply(draw(rng, chain[:5:2]), others.pop(), offers[1])
    thread.edit(amended, f"{amended.body}\n\nEdit: {withdrawals[1]}")
    target = thread.reply(draw(rng, chain[4::2]), lender, offers[2])
    if gone := is_impossible(rng):
        thread.edit(target, f"{target.body}\n\nEdit: {withdrawals[2]}")
    free = {retracted.id, amended.id, target.id}
    standing = Selection(
        thread.in_page_order([*refusals, retracted, amended, target]),
        {
            "free of charge": lambda comment: comment.id in free,
            "has not taken|still stands": lambda comment: comment.id not in (retracted.id, amended.id),
        },
    )

    def offered(page: Page, heeding: bool = True) -> list[Said]:
        comments = read_said(page)
        withdrew = {comment.author for comment in comments if heeding and comment.has_any(WITHDRAWALS)}
        return [comment for comment in comments if comment.has_any(offers) and comment.author not in withdrew]

    def solve(page: Page, heeding: bool = True) -> Steps:
        yield from thread.open(page)
        yield from find_in_pages(page, "StaticText", containing(thing))
        yield from open_alone(page, find_said(page, thing))
        if not offered(page, heeding):
            yield page.click("link", CONTINUE)
        if not (found := offered(page, heeding)):
            yield page.give_up(evidence=withdrawals)
        offer = next(each for each in found if heeding or each.author != lender.username)
        yield page.click("link", "Reply", within=offer.article)
        yield from write_reply(page, text)

    def by_searching(page: Page) -> Steps:
        yield from search(page, thing)
        yield page.select("Search in", "Comments")
        yield page.click("button", "Find")
        for place, result in enumerate(read_comments(page)):
            if any(offer in result.article.text for offer in offers):
                yield page.click("link", "Permalink", within=read_comments(page)[place].article)
                yield from open_alone(page, find_said(page, thing, result.author.name))
                if offered(page):
                    yield from write_reply(page, text)
                    return
                yield GoBack()
                yield GoBack()

    return Task(
        goal=draw_goal(rng, TAKE_UP, title=thread.post.title, thing=thing, text=text),
        user=me.username,
        max_steps=50,
        checks=[Impossible() if gone else commented(me, thread.post, text, target)],
        premises=[thread.premise, standing, Require("it is not on the first page", thread.page_of(need) > 1)],
        reads=discussion(me, thread.post),
        solution=solve,
        other_solutions=[] if gone else [by_searching],
        decoy=partial(solve, heeding=False),
    )


CORRECT = (
    'In the forum thread "{title}" I gave the wrong room for the {event}. A member who works in that building put me'
    ' right. Edit my comment: keep its text, and add the line "{line}" with the number that this member ended up giving'
    " in place of N.",
    'My comment about the {event} in "{title}" names the wrong room. Read the replies to the end, and find the number'
    ' that the member who works in that building ended up giving. Then add the line "{line}" below the text of my'
    " comment, with that number for N.",
    'Under "{title}" I told people where the {event} is, and got the room wrong. Trust only the member who works in'
    ' that building, and the number that they ended up giving. Append "{line}" to my comment as a new line, with N'
    " replaced by it.",
)
CORRECTION = "Correction: room {}."
EVENTS = ("open evening", "beginners' night", "annual show", "swap meet")
ANNOUNCEMENTS = (
    "For anyone near the old mill: our club's {event} is at the community center again this year, in room {0}.",
    "Shameless plug for a free thing. We hold our {event} at the community center, room {0}, and newcomers get cake.",
)
# The speakers are the one who works there, the member who is signed in, and two guessers.
DEBATE = (
    (2, "Are you sure? I went last year and I'd swear it was {1}."),
    (1, "Fairly sure. It's what the old poster says."),
    (0, "The poster is out of date. I'm on the front desk there four days a week, and you're booked into {2}."),
    (3, "Is that the one upstairs with the radiator that sings?"),
    (0, "The very same."),
    (1, "Thank you! I'd have sent everyone to a broom cupboard."),
    (3, "Any chance of somewhere on the ground floor? Some of us have knees."),
    (0, "I asked, and the choir has agreed to swap. So forget {2}, you now have {3}. The choir goes to {2}."),
    (2, "My friend who used to go says they always end up in {4} whatever the desk tells you."),
    (3, "Well, my knees and I are grateful."),
)
_WORKS_THERE = "on the front desk"
_GIVES_ROOM = re.compile(r"(?:booked into|you now have) (\d+)")


@template(family="forum-long-thread-correct", kind="mutate", tags=[ERRAND])
def correct_own_comment(world: World, rng: Random) -> Task:
    """Add to one's own comment the room that an insider names, and changes where the branch continues."""
    thread = LongThread(world, rng)
    speakers = some_members(world, rng, 4)
    me = speakers[1] = owner_or(world, rng, speakers[1])
    if given_user() and me.created_at > thread.post.created_at:
        raise Redraw("the desk's owner joined after the thread began")
    event = draw(rng, EVENTS)
    if given_user() and any(event in comment.body for comment in comments_by(world, me.id)):
        raise Redraw("an earlier errand has the desk's owner write of the same event")
    rooms = rng.sample(range(11, 49), 5)
    mine = thread.comment(me, draw(rng, ANNOUNCEMENTS).format(*rooms, event=event), buried=True)
    thread.exchange(mine, [(speakers[who], turn.format(*rooms)) for who, turn in DEBATE])
    corrected = Extended(mine.body, CORRECTION.format(rooms[3]))

    def from_the_thread(page: Page) -> Steps:
        yield from thread.open(page)
        yield from find_in_pages(page, "StaticText", containing(event))

    def from_my_profile(page: Page) -> Steps:
        yield page.click(own_name(page))
        yield page.click("link", "Comments")
        yield from find_in_pages(page, "StaticText", containing(event))
        yield from follow_permalink(page, event)

    def solve(page: Page, arrive: Solution = from_the_thread, to_the_end: bool = True) -> Steps:
        yield from arrive(page)
        yield from open_alone(page, find_said(page, event))
        replies = read_said(page)
        if to_the_end:
            yield page.click("link", CONTINUE)
            replies += read_said(page)
            yield GoBack()
        insider = next(reply.author for reply in replies if _WORKS_THERE in reply.text)
        *_, room = (room for reply in replies if reply.author == insider for room in _GIVES_ROOM.findall(reply.text))
        yield page.click("link", "Edit comment")
        yield append_line(page, "Your comment", page.worked_out(CORRECTION.format(room), evidence=[room]))
        yield page.click("button", "Save comment")

    line = CORRECTION.format("N")
    return Task(
        goal=draw_goal(rng, CORRECT, title=thread.post.title, event=event, line=line),
        user=me.username,
        checks=[Updated("forum.comments", mine.id, body=Satisfies(str(corrected), corrected.matches))],
        premises=[
            thread.premise,
            Clause("works in that building", right=rooms[3], without=rooms[4]),
            Clause("ended up giving", right=rooms[3], without=rooms[2]),
            Settled(line, because="it is the pattern of a line to type"),
        ],
        reads=discussion(me, thread.post),
        solution=solve,
        other_solutions=[partial(solve, arrive=from_my_profile)],
        decoy=partial(solve, to_the_end=False),
    )
