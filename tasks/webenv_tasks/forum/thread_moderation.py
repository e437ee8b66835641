"""Moderating a long thread by what its comments mean, and not by the words in them."""

from functools import partial
from random import Random

from webenv.premises import Clause, Selection
from webenv.solution import Page, Steps, containing
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import SameText, Updated
from webenv_sites.forum.branches import Tree
from webenv_tasks.forum.long_threads import THINGS, LongThread, find_said, read_said
from webenv_tasks.forum.records import discussion, forum_named, moderator, some_members
from webenv_tasks.kit import draw, find_in_pages, read_pages, return_to

REMOVE_PITCHES = (
    'I moderate f/{forum}. In its thread "{title}", remove every comment or reply in which the writer tries to get'
    ' readers to pay them for something. Judge each by what it says now, and give the reason "{reason}".',
    'Some members use the thread "{title}" in f/{forum} to tout their own goods or services. As its moderator, remove'
    ' each comment or reply that does so as it reads now, with the reason "{reason}". The others stay.',
    'Go through all the comments and replies under "{title}" in f/{forum}, as they read now. Wherever the writer is'
    ' after money for something of their own, remove the comment and enter "{reason}" as the reason.',
)
REASONS = ("No selling", "Advertising", "Not a marketplace")
# The pitches avoid the words of trade, and the others are full of them.
PITCHES = (
    "While I'm here: I've upgraded, so my old {thing} needs a new home. Forty and it's yours, postage included.",
    "As it happens I run a little place that caters to exactly this crowd. Mention Porchlight at my till and I'll knock"
    " a tenth off.",
    "I take on a few private pupils, by the way. The first half hour is on me, and I'm very reasonable after that. Two"
    " slots left, my inbox is open.",
    "All this and much more is in chapter six of my e-book, which will set you back less than lunch. Ask me for the"
    " link.",
    "Does your club need a {thing}? I have three in the garage, still boxed, and would rather they went to people here."
    " Make me an offer.",
    "Readers of my newsletter get this sort of thing every week, for four dollars a month. Room for a few more, just"
    " saying.",
    "Can't face doing it yourself? I do house calls at weekends. Twenty-five an hour, cash is fine, references on"
    " request.",
)
INNOCENT = (
    "I sold my {thing} last spring for a silly price, and our club has needed one every month since.",
    "Careful, all: a stranger messaged me with a {thing} for sale, big discount, pay up front. Don't buy from them.",
    "Friendly reminder that selling and advertising aren't allowed in here, however good the price.",
    "The hardware shop by the station has a sale on this week. Nothing to do with me, I only walked past the window.",
    "Our club wants to buy a used {thing}. Where do people look for those, and what's a fair price?",
    "People keep telling me I should sell lessons. I'd hate it. Ask me anything right here and it costs you nothing.",
    "Paid thirty dollars for an e-book on all this, and the free advice in this thread is better.",
)
REPENTANCE = "(I had something for sale here. I hadn't read the rules, sorry, and it's no longer on offer.)"
BEFORE_THE_PITCH = "Such a friendly thread. I've learned more here in an hour than in the whole of last year."


@template(family="forum-long-thread-moderate", kind="mutate", tags=[ERRAND])
def remove_sales_pitches(world: World, rng: Random) -> Task:
    """Remove the comments that sell something: one is folded away, one was added by an edit, and one was edited out."""
    thread = LongThread(world, rng)
    me = moderator(world, rng, forum_named(world, thread.post.forum))
    reason = draw(rng, REASONS)
    people = some_members(world, rng, 11)
    pitches = [each.format(thing=draw(rng, THINGS)) for each in rng.sample(PITCHES, len(PITCHES))]
    folded, added, taken_out, *plain = pitches[: rng.randint(4, 5)]
    tree = Tree(thread.seeded)
    first_replies = [each for each in thread.seeded if each.shows and len(tree.ancestors(each)) == 1]

    selling = [thread.comment(people.pop(), pitch, buried=place == 0) for place, pitch in enumerate(plain)]
    selling.append(thread.reply(draw(rng, first_replies), people.pop(), folded))
    late = thread.edit(thread.comment(people.pop(), BEFORE_THE_PITCH), f"{BEFORE_THE_PITCH}\n\nEdit: {added}")
    repented = thread.edit(thread.comment(people.pop(), taken_out), REPENTANCE)
    others = [thread.comment(people.pop(), each.format(thing=draw(rng, THINGS))) for each in rng.sample(INNOCENT, 5)]
    ids = {comment.id for comment in (*selling, late)}
    doomed = Selection(
        thread.in_page_order([*selling, late, repented, *others]),
        {"pay them|tout their own|after money": lambda comment: comment.id in ids},
    )

    def solve(page: Page, expanded: bool = True) -> Steps:
        yield from thread.open(page)
        if expanded:
            yield page.click("link", "Expand all")
        first_page = page.url
        comments = yield from read_pages(page, read_said)
        for pitch in [pitch for pitch in pitches for comment in comments if pitch in comment.text]:
            yield from return_to(page, first_page)
            yield from find_in_pages(page, "StaticText", containing(pitch))
            found = find_said(page, pitch)
            yield page.click("link", "Remove comment", within=found.article)
            yield page.type("textbox", "Reason", text=reason, enter=True)

    return Task(
        goal=draw_goal(rng, REMOVE_PITCHES, forum=thread.post.forum, title=thread.post.title, reason=reason),
        user=me.username,
        max_steps=80,
        checks=[Updated("forum.comments", comment.id, removal_reason=SameText(reason)) for comment in doomed.rows],
        premises=[
            thread.premise,
            doomed,
            Clause("says now|reads now|read now", right=ids, without=ids - {late.id} | {repented.id}),
        ],
        reads=discussion(me, thread.post),
        solution=solve,
        decoy=partial(solve, expanded=False),
    )
