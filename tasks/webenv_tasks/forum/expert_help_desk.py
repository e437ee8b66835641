"""Going through a help forum's threads, and judging each by what its asker says in the end."""

from functools import partial
from random import Random

from webenv.premises import Clause
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import World
from webenv_evaluators import Updated
from webenv_sites.kit.chance import shuffled
from webenv_tasks.forum.expert_clubs import Club, Pursuit
from webenv_tasks.forum.long_threads import read_said
from webenv_tasks.forum.steps import read_posts, read_submitter
from webenv_tasks.kit import days_ago, draw, draw_several, return_to

LOCK_SETTLED = (
    "Tidy up f/{forum}: lock each thread whose asker is rid of the problem.",
    "In f/{forum}, a question gets locked once the person who asked it no longer has the problem. Please catch up on"
    " that.",
    "Go through the questions in f/{forum}, and lock the ones where the asker's trouble is over.",
)
MENDERS = Pursuit("menders", "Neighbors in {town} help each other keep things going.")
QUESTIONS = (
    ("Kitchen tap drips all night", "About once a second, from the spout.", "Change the washer under the handle."),
    ("Back door sticks", "It takes a shoulder to get it open.", "Tighten the screws of the top hinge."),
    ("One radiator stays cold", "The others in the house are fine.", "Free the little pin under the valve head."),
    ("Bike chain skips", "Only when I push hard uphill.", "Give the cable adjuster half a turn."),
    ("Fridge rattles", "You can hear it from upstairs.", "See whether the drip tray at the back is loose."),
    ("Sewing machine bunches thread", "Always on the underside.", "Thread it again with the foot raised."),
    ("Bath drains slowly", "It takes a good twenty minutes.", "Unscrew the trap and rinse it out."),
    ("Mower cuts out", "It runs for a minute and then dies.", "Clean the vent in the fuel cap."),
    ("Third stair creaks", "It wakes the baby every time.", "Work some talc into the joint."),
    ("Printer leaves streaks", "A grey band down every page.", "Wipe the rollers with a damp cloth."),
    ("Doorbell rings by itself", "Mostly in the small hours.", "Put it on another channel."),
    ("Washing machine walks", "It crosses the room on the spin.", "Level the front feet and lock their nuts."),
    ("Wall clock loses time", "Ten minutes a day or so.", "Check that the hands don't rub on each other."),
    ("Gutter overflows at the corner", "Even in light rain.", "Clear the bend at the top of the downpipe."),
    ("Desk lamp flickers", "With any bulb that I try.", "Unplug it, and lift the contact in the socket."),
    ("Record player hums", "Louder as I turn it up.", "Connect its ground wire to the amplifier."),
)
# Good news and bad borrow each other's usual words, so that no search can sort them.
CURED = (
    "I didn't believe for a moment that this would work. I owe you an apology and a drink.",
    "Did as you said, and I keep waiting for it to go wrong again. It refuses to.",
    "No luck with that, but my neighbor had a look and found the real cause. It has behaved ever since.",
    "Well, that is embarrassing. Months of putting up with it, and it took you one sentence and me five minutes.",
    "I made a mess of it twice. The third try took, and there has been nothing to complain of since.",
    "Couldn't face it, so I paid somebody. Poorer now, but the trouble left with him.",
    "The only problem I have left is what to grumble about at breakfast.",
    "Not a trace of it since I did that. I almost miss it.",
)
UNCURED = (
    "Thank you, what a clear explanation! I followed it to the letter, and it has made no difference at all.",
    "That worked perfectly for about as long as it took me to put the tools away.",
    "Brilliant, that has to be it. I'll try as soon as I can borrow the tools.",
    "Done, and it's a good deal better. It only does it about half as much now.",
    "My brother says that he fixed his the very same way. Mine evidently has other ideas.",
    "All sorted, in the sense that a man is booked to come and look at it next month.",
    "I'd love to report success. I can report a skinned knuckle and no change.",
    "Solved one mystery, anyway: now I know that it isn't that.",
)
RELAPSED = (
    "Me again. Guess what started up this morning, exactly as before.",
    "I should never have said that out loud. We are where we began.",
    "Well, it was lovely while it lasted. Any other ideas?",
)
CURED_LATER = (
    "For whoever finds this later: I had another go at it today, more firmly, and that was the end of it.",
    "Never mind, all. The landlord has had it seen to, and it's as good as new.",
    "It turned out to be something else entirely. One small part later, all is as it should be.",
)
ONLOOKERS = (
    "Mine did just the same, and this cured it on the spot. Problem solved, thank you!",
    "Came here with the same trouble, tried this, all fixed. Marvelous.",
    "That did the trick for me too. Working perfectly now.",
)
SCEPTICS = ("I tried this on mine and it did nothing. Still broken.", "No good here, mine is as bad as ever.")
_THREADS = 14


@template(family="forum-expert-settled-threads", kind="mutate", tags=[EXPERT, ERRAND])
def lock_settled_questions(world: World, rng: Random) -> Task:
    """Lock the threads whose askers are rid of their problems, however they put it and whatever others say."""
    club = Club(world, rng, MENDERS, _THREADS + 4)
    club.appoint(club.me)
    askers, helpers, onlookers = club.members[:_THREADS], club.members[_THREADS:-2], club.members[-2:]
    cured, uncured, relapsed, cured_later = (shuffled(rng, each) for each in (CURED, UNCURED, RELAPSED, CURED_LATER))
    pleased = shuffled(rng, ONLOOKERS)
    # Each story is what the asker says, and then what somebody else does.
    stories = [
        *(([cured.pop()], "") for _ in range(2)),
        *(([uncured.pop()], "") for _ in range(3)),
        *(([cured.pop(), relapsed.pop()], "") for _ in range(2)),
        *(([uncured.pop(), cured_later.pop()], "") for _ in range(2)),
        ([cured.pop()], draw(rng, SCEPTICS)),
        ([uncured.pop()], pleased.pop()),
        ([], pleased.pop()),
        *(([draw(rng, [cured, uncured]).pop()], "") for _ in range(2)),
    ]
    rng.shuffle(stories)
    settled = []
    settled_at_first = []
    for asker, question, (reports, aside) in zip(askers, draw_several(rng, QUESTIONS, _THREADS), stories, strict=True):
        title, body, tip = question
        age = rng.randint(8, 40)
        post = club.post(asker, title, body, age=age)
        advice = club.comment(post, draw(rng, [*helpers, club.head]), tip)
        for place, report in enumerate(reports):
            when = days_ago(age - 3 - 3 * place, rng.randint(-600, 60))
            club.comment(post, asker, report, None if place else advice, when=when)
        if aside:
            club.comment(post, draw(rng, onlookers), aside)
        if reports and reports[-1] in CURED + CURED_LATER:
            settled.append(post)
        if reports and reports[0] in CURED:
            settled_at_first.append(post)

    def solve(page: Page, heeded: int = -1) -> Steps:
        yield from club.open(page)
        forum = page.url
        for place in range(len(read_posts(page))):
            yield from return_to(page, forum)
            yield page.click(read_posts(page)[place].link)
            own = [each for each in read_said(page) if each.author == read_submitter(page)]
            own.sort(key=lambda each: each.when)
            if own and own[heeded].has_any(CURED + CURED_LATER):
                yield page.click("button", "Lock")

    return Task(
        goal=draw_goal(rng, LOCK_SETTLED, forum=club.forum.name),
        user=club.me.username,
        max_steps=120,
        checks=[Updated("forum.posts", post.id, locked=1) for post in settled],
        permits=club.courtesies,
        premises=[Clause("rid of the problem|no longer has|trouble is over", settled, without=settled_at_first)],
        reads=[club.rows],
        solution=solve,
        decoy=partial(solve, heeded=0),
    )
