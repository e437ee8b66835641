"""The words and pictures of posts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from random import Random
from typing import Any

from webenv.world.clock import START
from webenv_sites.forum.seed.basics import FIRST_POST, words
from webenv_sites.forum.seed.communities import Community
from webenv_sites.forum.seed.members import Member
from webenv_sites.forum.seed.subjects import Subject
from webenv_sites.kit.chance import between, pick
from webenv_sites.kit.dates import MINUTE
from webenv_sites.kit.pictures import COLORS, PATTERNS, Traits
from webenv_sites.kit.prose import capitalized, slugify

_TRIES = 8
_REPOSTED_SHARE = 0.025
_RAMBLING_SHARE = 0.35


@dataclass(frozen=True)
class Submission:
    community: Community
    author: Member
    when: datetime
    title: str
    body: str
    url: str = ""
    picture: Traits | None = None
    kind: Mapping[str, Any] = field(default_factory=dict)
    """Empty for a forum's pinned welcome."""
    facts: Mapping[str, str] = field(default_factory=dict)


def write_posts(rng: Random, community: Community, count: int, pictures: set[Traits]) -> list[Submission]:
    """`pictures` are those of other forums, and gets this one's."""
    subject, titles = community.subject, set[str]()
    posts = [_welcome(rng, community)]
    for _ in range(count):
        when = _moment(rng)
        author = pick(rng, community.moderators) if subject.plan.get("restricted") else community.speaker(rng, when)
        # A title that is still taken after some tries stays, as the same question does get asked twice.
        for _ in range(_TRIES):
            kind, facts = subject.kinds.pick(rng), subject.facts(rng)
            facts["age"] = str(when.year - author.person.born.year)
            if "picture" in kind:
                facts["thing"] = pick(rng, subject.plan["pictures"])
            title = capitalized(subject.say(rng, pick(rng, kind["titles"]), facts))
            if title not in titles:
                break
        titles.add(title)
        slug = "-".join([*slugify(title).split("-")[:6], str(between(rng, 1000, 9999))])
        url = subject.say(rng, kind.get("link", ""), {"slug": slug})
        picture = _picture(rng, subject, facts["thing"], pictures) if "picture" in kind else None
        if not (url or picture or subject.plan.get("restricted")):
            title = _untidied(rng, subject, title)
        post = Submission(community, author, when, title, _body(rng, subject, kind, facts), url, picture, kind, facts)
        posts.append(post)
        if not (picture or subject.plan.get("restricted")) and rng.random() < _REPOSTED_SHARE:
            posts += _repost(rng, post)
    return posts


def _untidied(rng: Random, subject: Subject, title: str) -> str:
    """Some people tag a title, some run on, and some use no capitals."""
    talk = words("talk")
    habit = rng.random()
    if habit < 0.05:
        return f"{pick(rng, talk['title_tags'])} {title}"
    if habit < 0.17:
        return f"{title} {subject.say(rng, pick(rng, talk['title_tails']))}"
    return title.lower() if habit < 0.23 else title


def _body(rng: Random, subject: Subject, kind: Mapping[str, Any], facts: Mapping[str, str]) -> str:
    body = subject.say(rng, pick(rng, kind["bodies"]), facts)
    if not body or "picture" in kind or subject.plan.get("restricted") or rng.random() > _RAMBLING_SHARE:
        return body
    if rng.random() < 0.4:
        return f"{subject.say(rng, pick(rng, words('talk')['preambles']))} {body}"
    return f"{body}\n\n{subject.say(rng, pick(rng, words('talk')['postscripts']))}"


def _repost(rng: Random, post: Submission) -> list[Submission]:
    """The same title and link again, from someone who did not search first. Nothing, if that would be in the future."""
    when = post.when + between(rng, 300, 90_000) * MINUTE
    if when > START - 10 * MINUTE:
        return []
    body = _body(rng, post.community.subject, post.kind, post.facts)
    return [replace(post, author=post.community.speaker(rng, when), when=when, body=body)]


def _welcome(rng: Random, community: Community) -> Submission:
    subject, talk = community.subject, words("talk")
    title = subject.say(rng, pick(rng, talk["welcome"]))
    body = subject.say(rng, talk["welcome_body"], {"description": subject.plan["description"]})
    return Submission(community, community.moderators[0], community.founded + 20 * MINUTE, title, body)


def _moment(rng: Random) -> datetime:
    """The site has been growing, so recent days have more posts."""
    share = rng.random()
    minutes = (0.15 * share + 0.85 * share * share) * ((START - FIRST_POST) / MINUTE - 1000)
    when = START - (10 + int(minutes)) * MINUTE
    return when - 7 * 60 * MINUTE if when.hour < 6 and rng.random() < 0.8 else when


def _picture(rng: Random, subject: Subject, thing: str, taken: set[Traits]) -> Traits:
    for _ in range(_TRIES):
        traits = Traits(
            thing,
            pick(rng, COLORS),
            pattern=pick(rng, PATTERNS) if rng.random() < 0.3 else "plain",
            count=pick(rng, (1, 1, 1, 1, 1, 2, 3)),
            scene=pick(rng, subject.plan.get("scenes", ("room", "table"))),
            view=between(rng, 0, 2),
        )
        if traits not in taken:
            break
    taken.add(traits)
    return traits
