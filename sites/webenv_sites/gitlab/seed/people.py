"""Users, and who follows whom."""

from bisect import bisect
from collections.abc import Sequence
from datetime import datetime
from random import Random

from webenv.seeding import stream
from webenv.world.clock import stamp
from webenv_sites.gitlab.seed.basics import LATEST, OPENED, Project, User, say, words
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import between, moment, moments, pick, shuffled, skewed
from webenv_sites.kit.dates import DAY
from webenv_sites.kit.people import Person, population
from webenv_sites.kit.prose import slugify

USERS = 900
REGULARS = 90
FOUNDED = OPENED + 300 * DAY
"""The regulars, who own and run the projects, had all joined by then."""


class Community:
    """Everyone, in the order in which they joined."""

    def __init__(self, users: Sequence[User]) -> None:
        self.users = users
        self.regulars = users[:REGULARS]
        self.namesakes: list[User] = []
        """Further accounts, each under the name of one of the users. They belong to no project."""
        self._joined = [user.joined for user in users]
        self._by_activity = skewed(users, head=60)

    def anyone(self, rng: Random, when: datetime) -> User:
        """Someone who had an account at that moment."""
        return self._by_activity.pick(rng, among_first=bisect(self._joined, when))

    def visitor(self, rng: Random, project: Project, when: datetime) -> User:
        """Someone who could see the project at that moment."""
        if project.visibility == "private" or rng.random() < 0.35:
            return pick(rng, project.members)
        if self.namesakes and rng.random() < 0.03 and (other := pick(rng, self.namesakes)).joined < when:
            return other
        return self.anyone(rng, when)


def add_users(batch: Batch, world_seed: int) -> Community:
    rng = stream(world_seed, "gitlab", "users")
    people = shuffled(rng, population(world_seed))[:USERS]
    joined = moments(rng, 3 * REGULARS, OPENED, FOUNDED)
    joined += moments(rng, USERS - len(joined), FOUNDED, LATEST - 7 * DAY)
    community = Community([add_user(batch, rng, person, when) for person, when in zip(people, joined, strict=True)])
    _add_follows(batch, rng, community)
    return community


def add_user(batch: Batch, rng: Random, person: Person, joined: datetime, bio: str = "") -> User:
    keenness = 1.0 if joined < FOUNDED else 0.5
    facts = {"interest": person.interests[0], "occupation": person.occupation}

    def sometimes(share: float, text: str) -> str:
        return text if rng.random() < share * keenness else ""

    status = sometimes(0.25, pick(rng, words("talk")["statuses"]))
    user_id = batch.add(
        "users",
        **person.login,
        name=person.name,
        bio=bio or sometimes(0.7, say("{bio}", rng, facts)),
        status=status,
        busy=bool(status) and rng.random() < 0.3,
        website=sometimes(0.4, f"https://{slugify(person.username)}.example"),
        location=sometimes(0.9, person.address.city),
        organization=sometimes(0.7, pick(rng, words("talk")["organizations"])),
        job_title=sometimes(0.6, person.occupation.capitalize()),
        feed_token="".join(pick(rng, "abcdefghjkmnpqrstuvwxyz23456789") for _ in range(20)),
        created_at=stamp(joined),
    )
    return User(user_id, person.username, person.name, person.email, joined)


def _add_follows(batch: Batch, rng: Random, community: Community) -> None:
    admired = skewed(shuffled(rng, community.regulars), head=12)
    for user in community.users:
        count = between(rng, 0, 9 if user.id <= REGULARS else 4)
        chosen = (admired.pick(rng) if rng.random() < 0.7 else pick(rng, community.users) for _ in range(count))
        for followed in dict.fromkeys(other for other in chosen if other is not user):
            when = moment(rng, max(user.joined, followed.joined), LATEST)
            batch.add("follows", follower_id=user.id, followed_id=followed.id, created_at=stamp(when))
