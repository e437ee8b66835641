"""Messages between members, and who has blocked whom."""

from webenv.seeding import stream
from webenv.world import Database
from webenv.world.clock import START, stamp
from webenv_sites.forum.seed.basics import words
from webenv_sites.forum.seed.communities import Community
from webenv_sites.forum.seed.members import Member
from webenv_sites.kit.batch import spaced_id
from webenv_sites.kit.chance import between, moments, pick
from webenv_sites.kit.dates import DAY, MINUTE

_CONVERSATIONS = 1500
_BLOCKS = 120


def add_messages(db: Database, world_seed: int, communities: list[Community]) -> None:
    rng = stream(world_seed, "forum", "messages")
    open_forums = [community for community in communities if not community.subject.plan.get("restricted")]
    rows, pairs = [], set()
    for when in moments(rng, _CONVERSATIONS, START - 400 * DAY, START - 3 * DAY):
        community, script = pick(rng, open_forums), pick(rng, words("members")["conversations"])
        sender, recipient = community.speaker(rng, when).id, community.speaker(rng, when).id
        if sender == recipient or frozenset((sender, recipient)) in pairs:
            continue
        pairs.add(frozenset((sender, recipient)))
        lines = script[: between(rng, 1, len(script))]
        for line in lines:
            is_read = line is not lines[-1] or when < START - 45 * DAY
            message = {"body": community.subject.say(rng, line), "created_at": stamp(when), "is_read": is_read}
            rows.append({"sender_id": sender, "recipient_id": recipient, **message})
            sender, recipient, when = recipient, sender, when + between(rng, 3, 900) * MINUTE
    rows.sort(key=lambda row: str(row["created_at"]))
    db.insert_many("messages", [{"id": spaced_id(position), **row} for position, row in enumerate(rows, 1)])


def add_blocks(db: Database, world_seed: int, members: list[Member]) -> None:
    rng = stream(world_seed, "forum", "blocks")
    grumps = [member for member in members if member.rudeness > 0.1]
    pairs = dict.fromkeys((pick(rng, members).id, pick(rng, grumps).id) for _ in range(_BLOCKS))
    db.insert_many("blocks", [{"user_id": user, "blocked_id": other} for user, other in pairs if user != other])
