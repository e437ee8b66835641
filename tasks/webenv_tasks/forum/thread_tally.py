"""Working out what people finally said, over all the pages of a long thread."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.premises import Clause, Incidental, Require
from webenv.solution import Page, Steps
from webenv.task import ERRAND, Task, draw_goal, template
from webenv.world import Row, World
from webenv_evaluators import Answer, SetOf
from webenv_tasks.forum.long_threads import LongThread, Said, look_alikes
from webenv_tasks.forum.planting import later, plant_edit
from webenv_tasks.forum.records import discussion, owner_or, some_members
from webenv_tasks.kit import draw
from webenv_tasks.kit.owner import refuse_owner

WHO_IS_COMING = (
    'The host of the forum thread "{title}" asks who will be at the {event}. Some have changed their minds since they'
    " first answered. Apart from the host, which members are coming in the end? Give their usernames.",
    'I am making name tags for the {event} announced in "{title}". Read all of its comments and replies, and'
    " list the usernames of everyone whose final answer is yes, apart from the host.",
    'People have been answering the invitation to the {event} all over the thread "{title}". Going by where each of'
    " them stands in the end, who is coming, apart from the host? I need the usernames.",
)
EVENTS = ("picnic", "potluck", "park meetup", "summer social")
SATURDAYS = (5, 12, 19, 26)
INVITATION = (
    "Edit: a few of us are holding a {event} on Saturday, July {day}. Say in the comments whether you'll be there, and"
    " say so again if that changes."
)
# Yes and no borrow each other's usual words, so that no search can sort them.
YES = (
    "Put me down for the {event}. I'll be the one who looks lost.",
    "I'd normally say I can't do Saturdays, but I've swapped a shift, so see you all on the {day}th.",
    "Wouldn't miss the {event} for anything, not even for a lie-in.",
    "July {day} is in my calendar, in ink. It will be odd to put faces to all these names.",
    "Not going to pretend I have anything better to do on the {day}th. Save me a seat.",
    "I'm no good at meeting strangers and the {event} terrifies me, but I've booked my train, so that's that.",
    "Sorry, everyone, you'll have to put up with me in person on July {day}.",
    "My cousin's wedding is the week after, thank goodness, so nothing stands between me and the {event}.",
    "Can't make cake, can't make small talk, can carry chairs. Expect me at the {event}.",
    "I had to miss the one last year and sulked for a month. This time I'm there, July {day}, early.",
)
NO = (
    "I'll be at the {event} in spirit only. The rest of me will be at a wedding two hundred miles away.",
    "Count me in for whichever one comes after July {day}. That day I'm working.",
    "Of all the Saturdays! Have a lovely time on the {day}th, and tell me everything I missed.",
    "I had typed a big yes to the {event} before I looked at the calendar. Knee operation. Take pictures for me.",
    "Would love to see you all on July {day}, truly. It's just too far for me, so I'll pass.",
    "The {event} sounds wonderful, and I hope that those who do go have better weather than I'll have on night shift.",
)
BACKING_OUT = (
    "I hate to do this, but work has claimed the {day}th after all. Give my seat to someone else.",
    "I spoke too soon about the {event}. We're away that weekend, as I've just been reminded at some volume.",
    "Well, so much for July {day}. My mother has picked that very day to move house, and I'm the van.",
    "Please cross me off for the {event}. I was so looking forward to being there, too.",
    "Yes to all of you and yes to next year, but my plans for the {day}th have collapsed and I'm staying home.",
)
COMING_ROUND = (
    "Forget what I said about July {day}. It has all worked out, and I'm joining you.",
    "I couldn't bear to be left out of the {event}, so I've moved heaven and earth. One more chair, please.",
    "Turns out I won't have to miss the {day}th. Sorry to muddle the numbers, I'll bring lemonade to make up for it.",
)
NEITHER = (
    "My brother is coming to the {event}, so be kind to him. He has no account here, and I have other plans.",
    "Is there step-free access at the {event}? A neighbor of mine wants to know, I'm only the messenger.",
    "Last year I went to a {event} like this one and had a great time. Since then I've moved abroad, alas.",
)
NOTED = ("Noted, thanks for letting me know.", "Got it, I've updated my list.", "Thanks for answering so promptly!")


@dataclass(frozen=True)
class _Guest:
    """A member's answers, as yes or no."""

    name: str
    at_first: bool
    in_the_end: bool


class _Answers:
    """Plants members' answers to the invitation. No sentence is used twice."""

    def __init__(self, thread: LongThread, rng: Random, host: Row, fill: Callable[[str], str]) -> None:
        self._thread = thread
        self._rng = rng
        self._host = host

        def supply(sentences: Sequence[str]) -> Iterator[str]:
            return map(fill, rng.sample(sentences, len(sentences)))

        self._first = {True: supply(YES), False: supply(NO)}
        self._second = {True: supply(BACKING_OUT), False: supply(COMING_ROUND)}
        self.guests: list[_Guest] = []

    def stand_by(self, member: Row, coming: bool, *, after: Row | None = None) -> Row:
        self.guests.append(_Guest(member.username, coming, coming))
        return self._thread.comment(member, next(self._first[coming]), after=after)

    def reverse_by_edit(self, member: Row, coming: bool) -> None:
        first, second = self._waver(member, coming)
        self._thread.edit(first, f"{first.body}\n\nEdit: {second}")

    def reverse_in_reply(self, member: Row, coming: bool) -> None:
        """Two levels down, where replies start folded."""
        first, second = self._waver(member, coming)
        self._thread.exchange(first, [(self._host, draw(self._rng, NOTED)), (member, second)])

    def reverse_elsewhere(self, member: Row, coming: bool) -> None:
        """In a new comment, which its score may well put ahead of the first."""
        first, second = self._waver(member, coming)
        self._thread.comment(member, second, after=first)

    def _waver(self, member: Row, coming: bool) -> tuple[Row, str]:
        self.guests.append(_Guest(member.username, coming, not coming))
        return self._thread.comment(member, next(self._first[coming])), next(self._second[coming])


def _last_words(comments: list[Said], meanings: dict[str, bool]) -> dict[str, str]:
    """Each member's latest sentence on the matter."""
    found = {}
    for comment in sorted(comments, key=lambda comment: comment.when):
        if sentences := [sentence for sentence in meanings if sentence in comment.text]:
            found[comment.author] = max(sentences, key=comment.text.index)
    return found


@template(family="forum-long-thread-tally", kind="answer", tags=[ERRAND])
def list_final_guests(world: World, rng: Random) -> Task:
    """List who is coming to a meeting, after edits, folded retractions and a look-alike's refusal."""
    thread = LongThread(world, rng)
    post = thread.post
    (host,) = world["forum"].find("users", id=post.author_id)
    event = draw(rng, EVENTS)
    fill = partial(str.format, event=event, day=draw(rng, SATURDAYS))
    plant_edit(
        world, "post", post, f"{post.body}\n\n{fill(INVITATION)}", later(rng, post.edited_at or post.created_at, 3)
    )
    regular, stranger = look_alikes(world, rng)
    me, *people = some_members(world, rng, 14)
    me = owner_or(world, rng, me)
    refuse_owner(host.username)
    are_distinct = regular not in (me, *people)

    answers = _Answers(thread, rng, host, fill)
    answers.stand_by(stranger, False, after=answers.stand_by(regular, True))
    for coming in (True, True, False, rng.random() < 0.5):
        answers.stand_by(people.pop(), coming)
    for reverse in (answers.reverse_by_edit, answers.reverse_in_reply, answers.reverse_elsewhere):
        reverse(people.pop(), True)
        if rng.random() < 0.6:
            reverse(people.pop(), False)
    for remark in rng.sample(NEITHER, 2):
        thread.comment(people.pop(), fill(remark))
    coming_names = [guest.name for guest in answers.guests if guest.in_the_end]
    meanings = dict.fromkeys(map(fill, YES + COMING_ROUND), True) | dict.fromkeys(map(fill, NO + BACKING_OUT), False)

    def solve(page: Page, expanded: bool = True) -> Steps:
        last_words = _last_words((yield from thread.read(page, expanded=expanded)), meanings)
        names = [name for name, sentence in last_words.items() if meanings[sentence]]
        yield page.answer("\n".join(names), evidence=[*names, *last_words.values()])

    return Task(
        goal=draw_goal(rng, WHO_IS_COMING, title=post.title, event=event),
        user=me.username,
        max_steps=60,
        checks=[Answer(SetOf(coming_names))],
        premises=[
            thread.premise,
            Require("nobody has two parts", are_distinct),
            Clause("in the end|final answer", coming_names, [guest.name for guest in answers.guests if guest.at_first]),
            Incidental("apart from the host", because="the host gives no answer, but would be taken to come"),
        ],
        reads=discussion(me, thread.post),
        solution=solve,
        decoy=partial(solve, expanded=False),
    )
