"""The comments under one post. Each answers what its parent says, and nothing is said twice in a thread."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from webenv.world.clock import START
from webenv_sites.forum.seed.basics import words
from webenv_sites.forum.seed.members import Member
from webenv_sites.forum.seed.subjects import SEPARATOR
from webenv_sites.forum.seed.submissions import Submission
from webenv_sites.forum.seed.voices import mistyped
from webenv_sites.kit.chance import pick
from webenv_sites.kit.prose import capitalized

_REPLY_SHARE = 0.34
_FRILL_SHARES = {"openings": 0.15, "closings": 0.3}
_TYPO_SHARE = 0.04


@dataclass(eq=False)
class Comment:
    parent: "Comment | None"
    author: Member
    when: datetime
    manner: str
    """What replies react to: advice, remark, question, answer, rude or aside."""
    body: str
    id: int = 0


class Conversation:
    """`heard` has the texts of a wider thread that it is part of, and gets its own."""

    def __init__(self, rng: Random, post: Submission, heard: set[str] | None = None) -> None:
        self._heard = set() if heard is None else heard
        self._rng, self._post, self._subject = rng, post, post.community.subject
        self._said: set[str] = set()
        kind = post.kind
        self._openers = [
            *(("advice", pattern) for pattern in kind["advice"]),
            *(("remark", pattern) for pattern in kind["remarks"]),
            *(("question", pattern) for pattern in kind["questions"]),
        ]
        if kind.get("tips"):
            tips = [tip for tip in self._subject.lists["tip"] if tip.casefold() not in post.body.casefold()]
            self._openers += [("tip", tip) for tip in tips]
        self.comments: list[Comment] = []

    def carry_on(self, turns: int) -> None:
        """A turn may come to nothing: it would be in the future, or everything has been said."""
        for _ in range(turns):
            answerable = [comment for comment in self.comments if comment.manner != "question"]
            if answerable and (not self._openers or self._rng.random() < _REPLY_SHARE):
                self._reply(pick(self._rng, answerable))
            elif self._openers:
                self._open()

    def _open(self) -> None:
        rng, post = self._rng, self._post
        when = self._after(post.when)
        speaker = post.community.speaker(rng, when)
        if speaker is post.author:
            return
        if rng.random() < speaker.rudeness:
            self._add(None, speaker, when, "rude", pick(rng, words("talk")["rude"]))
            return
        manner, pattern = self._openers.pop(int(rng.random() * len(self._openers)))
        if manner == "tip":
            text = self._subject.say(rng, pick(rng, words("talk")["tip_comments"]), {"tip": pattern})
            self._add(None, speaker, when, "advice", text)
            return
        pattern, _, answer = pattern.partition(SEPARATOR)
        comment = self._add(None, speaker, when, manner, pattern)
        if comment and answer and rng.random() < 0.85:
            self._add(comment, post.author, self._after(when), "answer", answer)

    def _reply(self, parent: Comment) -> None:
        rng, post = self._rng, self._post
        when, replies = self._after(parent.when), words("talk")["replies"][parent.manner]
        speaker = post.author if rng.random() < 0.25 else post.community.speaker(rng, when)
        patterns = replies["author" if speaker is post.author else "others"]
        if speaker is parent.author or not patterns:
            return
        if speaker is not post.author and rng.random() < speaker.rudeness:
            self._add(parent, speaker, when, "rude", pick(rng, words("talk")["rude_replies"]))
        else:
            self._add(parent, speaker, when, "aside", pick(rng, patterns))

    def _add(self, parent: Comment | None, author: Member, when: datetime, manner: str, pattern: str) -> Comment | None:
        if when >= START or pattern in self._said:
            return None
        self._said.add(pattern)
        # Commenters have relatives of their own.
        facts = {name: value for name, value in self._post.facts.items() if name != "relative"}
        sentences = (self._frill("openings", manner), pattern, self._frill("closings", manner))
        body = " ".join(capitalized(self._subject.say(self._rng, each, facts)) for each in sentences if each)
        if body in self._heard:
            return None
        self._heard.add(body)
        if self._rng.random() < _TYPO_SHARE:
            body = mistyped(self._rng, body)
        comment = Comment(parent, author, when, manner, author.voice(body))
        self.comments.append(comment)
        return comment

    def _frill(self, place: str, manner: str) -> str:
        """Now and then, a sentence to put before or after a comment."""
        options = words("talk")[place].get(manner)
        return pick(self._rng, options) if options and self._rng.random() < _FRILL_SHARES[place] else ""

    def _after(self, moment: datetime) -> datetime:
        """Most answers come within hours, and a few after weeks."""
        share = self._rng.random()
        return moment + timedelta(seconds=120 + int(6000 * share / (1.003 - share)))
