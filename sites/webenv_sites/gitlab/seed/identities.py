"""One person under several names: the identities that people commit with, second accounts, and namesakes."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from random import Random

from webenv.seeding import stream
from webenv.world.clock import stamp
from webenv_sites.gitlab.git import Author
from webenv_sites.gitlab.seed.basics import LATEST, Project, User, say, words
from webenv_sites.gitlab.seed.people import FOUNDED, REGULARS, Community, add_user
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import moment, pick, shuffled
from webenv_sites.kit.dates import DAY
from webenv_sites.kit.people import population
from webenv_sites.kit.prose import slugify

_SECOND_ACCOUNTS_OF_REGULARS = 5
_SECOND_ACCOUNTS_OF_OTHERS = 19


@dataclass
class Signatures:
    """The identities that users commit with besides their own, by the user's id."""

    linked: dict[int, list[Author]] = field(default_factory=lambda: defaultdict(list))
    unlinked: dict[int, Author] = field(default_factory=dict)
    """These have an address that was never added to the account."""

    def pick(self, rng: Random, user: User, project: Project) -> Author:
        """The one for a sitting. Only some of a person's projects are on the machine that is badly set up."""
        chance = rng.random()
        if chance < 0.2 and user.id in self.unlinked and (user.id + project.id) % 3 == 0:
            return self.unlinked[user.id]
        if chance < 0.45 and user.id in self.linked:
            return pick(rng, self.linked[user.id])
        return user.author


def add_signatures(batch: Batch, world_seed: int, community: Community) -> Signatures:
    rng = stream(world_seed, "gitlab", "signatures")
    signatures = Signatures()
    taken = {person.email for person in population(world_seed)}
    for user in community.users:
        if rng.random() > (0.6 if user.id <= REGULARS else 0.12):
            continue
        for author in shuffled(rng, _other_identities(rng, user))[: pick(rng, (1, 1, 2))]:
            if author.email not in taken:
                taken.add(author.email)
                signatures.linked[user.id].append(author)
                added = stamp(moment(rng, user.joined, user.joined + 6 * DAY))
                batch.add("user_emails", email=author.email, user_id=user.id, created_at=added)
        if rng.random() < 0.2:
            machine = f"{slugify(user.username)}-{pick(rng, ('laptop', 'desktop', 'pi'))}"
            signatures.unlinked[user.id] = Author(user.name, f"{slugify(user.name.split()[0], '')}@{machine}.example")
    return signatures


def _other_identities(rng: Random, user: User) -> list[Author]:
    first, _, last = user.name.partition(" ")
    given = slugify(first, "")
    family = slugify(last, "")
    employer = slugify(pick(rng, words("talk")["organizations"]), "")
    return [
        Author(user.name, f"{given}.{family}@{employer}.example"),
        Author(f"{last}, {first}", f"{family}.{given[0]}@{employer}.example"),
        Author(user.username, f"{user.username.lower()}@users.keelson.example"),
        Author(f"{first[0]}. {last}", f"{given[0]}{family}@alumni.brightwater.example"),
        Author(given, f"{given}@{family}.example"),
    ]


def add_namesakes(batch: Batch, world_seed: int, community: Community) -> None:
    """Accounts for the other people who bear a user's name, and second accounts of some users."""
    rng = stream(world_seed, "gitlab", "namesakes")
    everyone = {person.username: person for person in population(world_seed)}
    usernames = {user.username for user in community.users}
    names = {user.name for user in community.users}
    accounts = [(each, "") for each in everyone.values() if each.name in names and each.username not in usernames]
    forgetful = shuffled(rng, community.regulars)[:_SECOND_ACCOUNTS_OF_REGULARS]
    forgetful += shuffled(rng, community.users[REGULARS:])[:_SECOND_ACCOUNTS_OF_OTHERS]
    for user in forgetful:
        username = user.username + pick(rng, ("-2", "-old", "-work", "-dev"))
        again = replace(everyone[user.username], username=username, email=f"{username}@oldpost.example")
        accounts.append((again, say("{second_bio}", rng, {"username": user.username})))
    for person, bio in accounts:
        community.namesakes.append(add_user(batch, rng, person, moment(rng, FOUNDED, LATEST - 200 * DAY), bio))
