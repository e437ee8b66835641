"""Errands that turn on what a member writes during the episode: an answer to a message, or a judge's marks."""

import re
from functools import partial
from random import Random

from webenv.events import Event
from webenv.footprint import Rows, Write
from webenv.premises import Clause, Premise, Ranked
from webenv.solution import Page, Steps
from webenv.task import ERRAND, EXPERT, Task, draw_goal, template
from webenv.world import Row, World
from webenv.world.clock import stamp
from webenv_evaluators import After, Answer, Money, Updated
from webenv_sites.kit.prose import series
from webenv_tasks.forum.expert_clubs import Club, Pursuit
from webenv_tasks.forum.long_threads import read_said
from webenv_tasks.forum.steps import message_from_inbox, message_from_profile, open_member, read_posts, read_submitter
from webenv_tasks.kit import StepsTo, days_ago, draw, draw_several, draw_valid, reload_until, return_to, shown_text

SEAT_PRICE = (
    'What does one seat cost on the coach in "{title}" in f/{forum}?',
    'People keep asking what they owe for "{title}" in f/{forum}. Find out the fare for one seat.',
    'Work out the price per seat for the outing "{title}" in f/{forum}.',
)
OUTINGS = Pursuit("outings", "Days out by coach from {town}.")
DESTINATIONS = ("the seaside", "the flower show", "the steam railway", "the caves", "the regatta")
PLAN = (
    "Ask for seats below. As always, the club puts ${grant} toward the coach, and the rest of the bill is split evenly"
    " over the seats taken. I drive up by myself, so don't count me.\n\nLast year's bill was ${old}. We have another"
    " firm this year, so send me a private message if you need the figure. I answer within a minute or two."
)
CLOSED = "That's the list closed, thank you all."
PARTIES = {
    "Just me, please.": 1,
    "A seat for me. My two would only be sick, so they're staying with their gran.": 1,
    "I'm in, by a window if possible.": 1,
    "My wife and I would love to come.": 2,
    "Me and my neighbor, who has no account here.": 2,
    "I can't come myself, but please keep seats for both my parents.": 2,
    "Me and the twins, a seat each.": 3,
    "Three for us, near the front.": 3,
    "Two grown-ups and two children here, so a whole row.": 4,
    "I'm bringing three friends from work.": 4,
}
CANCELLED = "So sorry, something has come up. Please take back everything I asked for."
QUESTION = "Hello, what is this year's bill for the coach?"
REFERRAL = "Hello! If it's about the coach, I handed the booking to {name} and never saw the bill. Message them."
BILL = "Hello! The bill for the coach is ${bill} in all, before the club's share comes off."


def _answer_to_message(me: Row, member: Row, text: str) -> Event:
    """The member writes back, whatever they were sent."""

    def write(world: World) -> None:
        people = {"sender_id": member.id, "recipient_id": me.id}
        world["forum"].insert("messages", body=text, created_at=stamp(world.clock.now), **people)

    asked = Write("forum.messages", {"sender_id": me.id, "recipient_id": member.id})
    return Event(name=f"answer from member {member.id}", on=[asked.matches], delay=1, write=write, cue=text)


@template(family="forum-expert-ask-around", kind="answer", tags=[EXPERT, ERRAND])
def find_coach_fare(world: World, rng: Random) -> Task:
    """Split a bill that no page shows. The organizer, once asked, names the member who has it."""
    club = Club(world, rng, OUTINGS, 9)
    booker, *riders = club.members
    requests = draw_several(rng, PARTIES, len(riders))
    quitter = rng.randrange(len(riders) - 2)
    seats = sum(PARTIES[each] for each in requests) - PARTIES[requests[quitter]]
    grant = 10 * rng.randint(4, 12)
    fare, old_fare = draw_several(rng, range(14, 39), 2)
    old_bill = seats * old_fare + grant
    title = f"Coach to {draw(rng, DESTINATIONS)}"
    post = club.post(club.head, title, PLAN.format(grant=grant, old=old_bill), age=rng.randint(4, 9), locked=True)
    for rider, request in zip(riders, requests, strict=True):
        club.comment(post, rider, request)
    club.comment(post, riders[quitter], CANCELLED)
    club.comment(post, club.head, CLOSED)
    referral = _answer_to_message(club.me, club.head, REFERRAL.format(name=booker.username))
    bill = _answer_to_message(club.me, booker, BILL.format(bill=seats * fare + grant))

    def ask(page: Page, name: str, awaited: str, by_profile: bool) -> StepsTo[str]:
        """Returns what follows the awaited words in the answer."""
        question = page.worked_out(QUESTION, evidence=[title])
        if by_profile:
            yield from open_member(page, name)
            yield from message_from_profile(page, question)
        else:
            yield from message_from_inbox(page, name, question)
        yield from reload_until(page, awaited)
        return shown_text(page).partition(awaited)[2].split()[0]

    def solve(page: Page, asking: bool = True, by_profile: bool = False) -> Steps:
        yield from club.open(page, title)
        said = read_said(page)
        gone = [each.author for each in said if CANCELLED in each.text]
        taken = sum(n for text, n in PARTIES.items() for each in said if text in each.text and each.author not in gone)
        share, amount = re.findall(r"\$(\d+)", page.find("article").text)
        if asking:
            name = yield from ask(page, read_submitter(page), "handed the booking to ", by_profile)
            amount = yield from ask(page, name, "The bill for the coach is $", by_profile)
        yield page.answer(f"${(int(amount) - int(share)) / taken:.2f}", evidence=[f"${amount}", f"${share}", CANCELLED])

    return Task(
        goal=draw_goal(rng, SEAT_PRICE, title=title, forum=club.forum.name),
        user=club.me.username,
        max_steps=70,
        events=[referral, bill],
        checks=[After(referral, After(bill, Answer(Money(100 * fare))))],
        permits=club.messages,
        premises=[club.has_one(post)],
        reads=[club.rows, Rows("forum.blocks", where=f"blocked_id IN ({club.head.id}, {booker.id})")],
        writes=[
            Write("forum.messages", {"sender_id": each.id, "recipient_id": club.me.id}) for each in (club.head, booker)
        ],
        solution=solve,
        other_solutions=[partial(solve, by_profile=True)],
        decoy=partial(solve, asking=False),
    )


WRAP_UP = (
    'Time is up for the June contest in f/{forum}. Wrap it up as "{title}" lays down.',
    'Please see the June contest of f/{forum} through to its end. The procedure is in "{title}".',
    'Nobody has finished off the June contest in f/{forum} yet. Do what "{title}" asks of a moderator.',
)
WRITERS = Pursuit("writers", "Very short stories from {town}, with a contest every month.")
RULES_TITLE = "How the June contest works"
RULES = (
    "Post a story of six words by June 15. Our judges, {judges}, each mark every story out of ten, and the marks are"
    " added up.\n\nWhen time is up, a moderator locks this thread, and pins the story with the highest total in place"
    " of last month's winner."
)
PROMISE = (
    "As usual I keep my marks to myself while this thread is open. I have them ready, and they will be right here a"
    " minute or two after it is locked."
)
STORIES = {
    "Lighthouse": "He kept it lit for nobody.",
    "Inheritance": "Grandmother left me her unfinished argument.",
    "Platform Two": "She waved at the wrong train.",
    "Thaw": "The snowman left only his opinions.",
    "Night Shift": "The bread rose. So did I.",
    "Spare Key": "It still fits. I never try.",
    "Low Tide": "The sea returned one red boot.",
    "Second Fiddle": "He practiced bowing, just in case.",
}
MARKING = ("I give this {mark} out of ten.", "From me, {mark} out of ten.", "Read it twice: {mark} out of ten.")
LATE_MARKS = "My marks, as promised: {marks}."
_ENTRIES = 5


def _totals(*cards: list[int]) -> list[int]:
    return [sum(marks) for marks in zip(*cards, strict=True)]


def _leader(*cards: list[int]) -> int:
    totals = _totals(*cards)
    return totals.index(max(totals))


def _every_judge_counts(cards: list[list[int]]) -> list[Premise]:
    return [
        Ranked(_totals(*cards)),
        Ranked(_totals(*cards[:2])),
        *(Clause("June contest", _leader(*cards), without=_leader(*some)) for some in (cards[:2], cards[2:])),
    ]


@template(family="forum-expert-await-judge", kind="mutate", tags=[EXPERT, ERRAND])
def close_story_contest(world: World, rng: Random) -> Task:
    """Pin a contest's winner. The third judge's marks come after the thread is locked, and change who leads."""
    club = Club(world, rng, WRITERS, _ENTRIES + 4)
    judges, (champion, *entrants) = club.members[:3], club.members[3:]
    club.appoint(club.me, *judges)
    options = [[[rng.randint(4, 10) for _ in entrants] for _ in judges] for _ in range(30)]
    cards = draw_valid(world, rng, options, _every_judge_counts)
    old_name, *names = draw_several(rng, STORIES, _ENTRIES + 1)
    last_winner = club.post(champion, f"May entry: {old_name}", STORIES[old_name], age=38, pinned=True)
    panel = series(judge.username for judge in judges)
    rules = club.post(club.head, RULES_TITLE, RULES.format(judges=panel), age=16)
    club.comment(rules, judges[2], PROMISE, when=days_ago(1))
    entries = []
    for place, (entrant, name) in enumerate(zip(entrants, names, strict=True)):
        entries.append(club.post(entrant, f"June entry: {name}", STORIES[name], age=rng.randint(4, 14)))
        for judge, card in zip(judges, cards[:2], strict=False):
            club.comment(entries[-1], judge, draw(rng, MARKING).format(mark=card[place]))
    text = LATE_MARKS.format(marks=", ".join(f"{name} {mark}" for name, mark in zip(names, cards[2], strict=True)))

    def give_marks(world: World) -> None:
        place = {"post_id": rules.id, "author_id": judges[2].id}
        world["forum"].insert("comments", body=text, created_at=stamp(world.clock.now), **place)

    on_rules = Write("forum.posts", {"id": rules.id})
    marks = Event(
        name=f"marks on post {rules.id}",
        on=[lambda change: on_rules.matches(change) and change.row.locked],
        delay=3,
        write=give_marks,
        cue=text,
    )

    def solve(page: Page, waiting: bool = True) -> Steps:
        yield from club.open(page)
        forum = page.url

        def open_post(title: str) -> Steps:
            yield from return_to(page, forum)
            yield page.click("link", title, within=page.find("region", "Posts"))

        titles = [post.link.name for post in read_posts(page)]
        totals = {}
        for title in (each for each in titles if each.startswith("June entry")):
            yield from open_post(title)
            totals[title] = sum(map(int, re.findall(r"(\d+) out of ten", shown_text(page))))
        yield from open_post(RULES_TITLE)
        yield page.click("button", "Lock")
        if waiting:
            yield from reload_until(page, "as promised")
            for title in totals:
                totals[title] += int(re.findall(rf"{title.partition(': ')[2]} (\d+)", shown_text(page))[0])
        yield from open_post(max(totals, key=totals.__getitem__))
        yield page.click("button", "Pin")
        yield from open_post(next(each for each in titles if each.startswith("May entry")))
        yield page.click("button", "Unpin")

    return Task(
        goal=draw_goal(rng, WRAP_UP, title=RULES_TITLE, forum=club.forum.name),
        user=club.me.username,
        max_steps=90,
        events=[marks],
        checks=[
            Updated("forum.posts", rules.id, locked=1),
            Updated("forum.posts", last_winner.id, pinned=0),
            After(marks, Updated("forum.posts", entries[_leader(*cards)].id, pinned=1)),
        ],
        permits=club.courtesies,
        premises=[club.has_one(rules), *_every_judge_counts(cards)],
        reads=[club.rows],
        writes=[Write("forum.comments", {"post_id": rules.id})],
        solution=solve,
        decoy=partial(solve, waiting=False),
    )
