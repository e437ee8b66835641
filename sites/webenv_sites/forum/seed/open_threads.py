"""A busy forum's open thread, in which hundreds of comments make up many small conversations."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random
from typing import Any

from webenv.world.clock import START
from webenv_sites.forum.seed.basics import words
from webenv_sites.forum.seed.comments import Comment, Conversation
from webenv_sites.forum.seed.communities import Community
from webenv_sites.forum.seed.members import Member
from webenv_sites.forum.seed.submissions import Submission
from webenv_sites.kit.chance import between, moment, pick, shuffled
from webenv_sites.kit.dates import DAY, MINUTE, MONTHS
from webenv_sites.kit.prose import capitalized

OPEN_THREAD = {"name": "open_thread", "subject": "{forum}"}
"""Its kind of post."""
_BUSY = 170
"""The number of posts from which a forum has one."""
_LIVELY_FOR = timedelta(days=3)
_EXCHANGES = 4
_TURNS = (0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 10)


def open_thread_of(rng: Random, community: Community) -> list[Submission]:
    """The forum's open thread, or nothing."""
    subject = community.subject
    script = words("open_threads").get(subject.plan["theme"])
    if not script or subject.plan["posts"] < _BUSY:
        return []
    when = moment(rng, START - 150 * DAY, START - 8 * DAY)
    facts = subject.facts(rng) | {"month": MONTHS[when.month - 1]}
    title, body = (capitalized(subject.say(rng, pick(rng, script[part]), facts)) for part in ("titles", "bodies"))
    return [Submission(community, pick(rng, community.moderators), when, title, body, kind=OPEN_THREAD, facts=facts)]


class OpenThread:
    """Each opener is used once at most, and nobody repeats another's words."""

    def __init__(self, rng: Random, post: Submission) -> None:
        self._rng = rng
        self._post = post
        self._subject = post.community.subject
        self._script = words("open_threads")[self._subject.plan["theme"]]
        self._heard: set[str] = set()
        self.comments: list[Comment] = []

    def fill(self) -> None:
        rng = self._rng
        kinds = words(f"themes/{self._subject.plan['theme']}")["kinds"]
        openers = [(kinds[name], opener) for name, some in self._script["openers"].items() for opener in some]
        for kind, opener in shuffled(rng, openers)[: between(rng, 60, 80)]:
            self._small_talk(kind, opener)
        for turns in shuffled(rng, self._script["exchanges"])[:_EXCHANGES]:
            self._exchange(turns)

    def _small_talk(self, kind: Mapping[str, Any], opener: str) -> None:
        """A comment that stands for a post of this kind, with the answers that such a post gets."""
        when = self._start()
        facts = self._subject.facts(self._rng)
        author = self._post.community.speaker(self._rng, when)
        first = self._say(None, author, when, opener, facts)
        if first is None:
            return
        as_post = replace(self._post, author=author, when=when, body=first.body, kind=kind, facts=facts)
        conversation = Conversation(self._rng, as_post, self._heard)
        conversation.carry_on(pick(self._rng, _TURNS))
        for comment in conversation.comments:
            comment.parent = comment.parent or first
        self.comments += conversation.comments

    def _exchange(self, turns: list[str]) -> None:
        """Each turn starts with its speaker's letter, and answers the one before it."""
        when = self._start()
        facts = self._subject.facts(self._rng)
        cast = list(dict.fromkeys(self._post.community.speaker(self._rng, when) for _ in range(12)))
        previous = None
        for turn in turns:
            letter, _, pattern = turn.partition(": ")
            previous = self._say(previous, cast["ABC".index(letter) % len(cast)], when, pattern, facts)
            when += between(self._rng, 4, 150) * MINUTE
            if previous is None:
                return

    def _start(self) -> datetime:
        return (
            self._post.when + 3 * MINUTE + timedelta(seconds=int(self._rng.random() ** 2 * _LIVELY_FOR.total_seconds()))
        )

    def _say(
        self, parent: Comment | None, author: Member, when: datetime, pattern: str, facts: Mapping[str, str]
    ) -> Comment | None:
        body = capitalized(self._subject.say(self._rng, pattern, facts))
        if body in self._heard:
            return None
        self._heard.add(body)
        self.comments.append(Comment(parent, author, when, "remark", author.voice(body)))
        return self.comments[-1]
