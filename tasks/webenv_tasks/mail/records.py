"""Queries and draws of the mail site's people."""

from collections import Counter
from collections.abc import Container
from random import Random

from webenv.world import Row, World
from webenv_sites.kit.prose import slugify
from webenv_sites.mail.parties import Party, party_of
from webenv_sites.mail.seed.accounts import COLLEAGUES, HOUSEHOLDS
from webenv_tasks.kit import draw, draw_several

REQUESTERS = COLLEAGUES[:16]
"""The ids of those who send a shift's requests. An errand must not write to them, or its mail passes for a reply."""


def colleagues(world: World, rng: Random, count: int) -> list[Party]:
    """People at the store whom an errand may have the agent write to, or get mail from."""
    ids = draw_several(rng, [each for each in COLLEAGUES if each not in REQUESTERS], count)
    return [party_of(world["mail"].find("users", id=each)[0]) for each in ids]


def owner(world: World, rng: Random) -> Row:
    """A private person whose inbox has several pages."""
    return world["mail"].find("users", id=draw(rng, HOUSEHOLDS))[0]


def owner_among(world: World, rng: Random, usernames: Container[str]) -> Row:
    """Like `owner`, but one of these, who are fit for a task on another site."""
    busy = world["mail"].all("SELECT * FROM users WHERE id <= ? ORDER BY id", HOUSEHOLDS[-1])
    return draw(rng, (user for user in busy if user.username in usernames))


def mailbox_of(world: World, username: str) -> Row:
    return world["mail"].find("users", username=username)[0]


def friends(world: World, rng: Random, user: Row, count: int) -> list[Party]:
    """People who are in the user's contacts and mail already. Nobody else there has the first name of any."""
    sql = "SELECT u.* FROM contacts c JOIN users u ON u.email = c.address WHERE c.user_id = ? ORDER BY u.id"
    known = [party_of(row) for row in world["mail"].all(sql, user.id)]
    first_names = Counter(party.first_name for party in (party_of(user), *known))
    return draw_several(rng, (party for party in known if first_names[party.first_name] == 1), count)


def acquaintances(world: World, rng: Random, user: Row, count: int) -> list[Party]:
    """People who have not written to the user yet. Their first names differ from each other's and every contact's."""
    taken = _first_names(world, user)
    found: list[Party] = []
    while len(found) < count:
        party = party_of(world["mail"].find("users", id=rng.randrange(1, COLLEAGUES[0]))[0])
        if party.first_name not in taken:
            taken.add(party.first_name)
            found.append(party)
    return found


def namesakes(world: World, rng: Random, user: Row) -> list[Party]:
    """Two people of one name, who have not written to the user yet."""
    db, taken = world["mail"], _first_names(world, user)
    names = db.column("SELECT name FROM users WHERE id < ? GROUP BY 1 HAVING count(*) = 2 ORDER BY 1", COLLEAGUES[0])
    name = draw(rng, (name for name in names if name.partition(" ")[0] not in taken))
    pair = db.all("SELECT * FROM users WHERE name = ? AND id < ? ORDER BY id", name, COLLEAGUES[0])
    return draw_several(rng, map(party_of, pair), 2)


def company(name: str, desk: str = "office") -> Party:
    """A firm that has no mailbox here."""
    return Party(name, f"{desk}@{slugify(name, '')}.example")


def _first_names(world: World, user: Row) -> set[str]:
    names = world["mail"].column("SELECT name FROM contacts WHERE user_id = ?", user.id)
    return {name.partition(" ")[0] for name in (user.name, *names)}
