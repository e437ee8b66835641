"""A mailbox for each of the population, and whom its owner knows."""

from collections.abc import Sequence
from functools import cache
from random import Random

from webenv.world import Database
from webenv_sites.kit.chance import pick
from webenv_sites.kit.people import SIZE, population
from webenv_sites.mail.parties import Party

HOUSEHOLDS = range(1, 261)
"""The ids of the private people who have full mailboxes."""
COLLEAGUES = range(SIZE - 39, SIZE + 1)
"""The ids of those who work for the store, the back office's staff among them. Their mailboxes are full too."""
_FRIENDS = 12


def add_users(db: Database, world_seed: int) -> tuple[Party, ...]:
    """Returns everyone in the order of their ids, which is that of the population."""
    users = []
    for user_id, person in enumerate(population(world_seed), 1):
        user = {"id": user_id, **person.login, "other_email": None, "name": person.name}
        if user_id in COLLEAGUES:
            user |= {"email": f"{person.username}@larkspur.example", "other_email": person.email}
        users.append(user)
    db.insert_many("users", users)
    return tuple(Party(str(user["name"]), str(user["email"])) for user in users)


def circle_of(rng: Random, owner: Party, everyone: tuple[Party, ...]) -> list[Party]:
    """Friends and family. Two of them have the same name."""
    friends = [*pick(rng, _namesakes(everyone)), *(pick(rng, everyone[: COLLEAGUES[0] - 1]) for _ in range(_FRIENDS))]
    return [friend for friend in dict.fromkeys(friends) if friend.name != owner.name]


@cache
def _namesakes(everyone: tuple[Party, ...]) -> Sequence[list[Party]]:
    by_name: dict[str, list[Party]] = {}
    for party in everyone[: COLLEAGUES[0] - 1]:
        by_name.setdefault(party.name, []).append(party)
    return [parties for parties in by_name.values() if len(parties) > 1]
