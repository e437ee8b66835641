"""The forums, with their subscribers and moderators."""

from bisect import bisect
from collections.abc import Mapping
from datetime import datetime
from random import Random
from typing import Any

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import stamp
from webenv_sites.forum.seed.basics import DATA, FIRST_FORUM, FIRST_POST, words
from webenv_sites.forum.seed.members import Member
from webenv_sites.forum.seed.subjects import Subject
from webenv_sites.kit.batch import spaced_id
from webenv_sites.kit.chance import Weighted, between, moments, pick, shuffled


class Community:
    """A forum's people. `members` are its subscribers, in the order in which they joined the site."""

    def __init__(self, rng: Random, id: int, subject: Subject, founded: datetime, members: list[Member]) -> None:
        self.id, self.subject, self.founded, self.members = id, subject, founded, members
        self._joined = [member.joined for member in members]
        ranks = shuffled(rng, range(len(members)))
        self._voices = Weighted((member, 1 / (rank + 5)) for member, rank in zip(members, ranks, strict=True))
        candidates = (self.speaker(rng, founded) for _ in range(40))
        polite = [member for member in dict.fromkeys(candidates) if member.rudeness < 0.1]
        self.moderators = polite[: between(rng, 2, 4)]

    def speaker(self, rng: Random, when: datetime) -> Member:
        """Someone who had an account by then. A few regulars do most of the talking."""
        return self._voices.pick(rng, among_first=bisect(self._joined, when))


def add_forums(db: Database, world_seed: int, members: list[Member]) -> list[Community]:
    rng = stream(world_seed, "forum", "forums")
    files = sorted(path.stem for path in (DATA / "forums").glob("*.toml"))
    plans = shuffled(rng, (entry for file in files for entry in words(f"forums/{file}").items()))
    people = [member.person for member in members]
    communities: list[Community] = []
    for (name, plan), founded in zip(plans, moments(rng, len(plans), FIRST_FORUM, FIRST_POST), strict=True):
        subscribers = [member for member in members if rng.random() < _appeal(plan, member)]
        forum_id = spaced_id(len(communities) + 1)
        community = Community(rng, forum_id, Subject(rng, name, plan, people), founded, subscribers)
        _write(db, rng, community)
        communities.append(community)
    return communities


def _appeal(plan: Mapping[str, Any], member: Member) -> float:
    """The chance that a member subscribes."""
    if plan.get("restricted"):
        return 0.3
    if plan["theme"] == "town":
        return 0.8 if member.person.address.city == plan["title"] else 0.008
    return 0.8 if plan["interest"] in member.person.interests else float(plan["posts"] / 4000)


def _write(db: Database, rng: Random, community: Community) -> None:
    plan, forum_id = community.subject.plan, community.id
    db.insert(
        "forums",
        id=forum_id,
        name=community.subject.name,
        title=plan["title"],
        description=plan["description"],
        sidebar=_sidebar(rng, community.subject),
        restricted=plan.get("restricted", False),
        founder_id=community.moderators[0].id,
        created_at=stamp(community.founded),
    )
    for table, members in (("subscriptions", community.members), ("moderators", community.moderators)):
        db.insert_many(table, [{"forum_id": forum_id, "user_id": member.id} for member in members])


def _sidebar(rng: Random, subject: Subject) -> str:
    rules = [f"{number}. {rule}" for number, rule in enumerate(shuffled(rng, subject.rules)[: between(rng, 3, 4)], 1)]
    parts = ["### Rules", "\n".join(rules)]
    if "district" in subject.lists:
        parts += ["### Districts", ", ".join(subject.lists["district"]) + "."]
    if "tip" in subject.lists:
        parts += ["### If you remember one thing", subject.say(rng, "{Tip}.", {"tip": pick(rng, subject.lists["tip"])})]
    return "\n\n".join(parts)
