"""What members changed after posting: a typo that they mended, or a line that they added."""

from datetime import datetime
from random import Random

from webenv.seeding import stream
from webenv.world import Database, Row
from webenv.world.clock import START, stamp
from webenv_sites.forum.seed.basics import words
from webenv_sites.forum.seed.voices import mistyped
from webenv_sites.kit.chance import between, pick
from webenv_sites.kit.dates import DAY, MINUTE
from webenv_sites.kit.prose import Grammar

_EDITED_SHARE = 0.035
_TYPO_SHARE = 0.5
_LONGEST_WAIT = 600
"""In minutes."""
_CANDIDATES = {
    "post": "SELECT id FROM posts WHERE body != '' AND picture IS NULL AND NOT pinned AND created_at < ? ORDER BY id",
    "comment": "SELECT id FROM comments WHERE length(body) > 40 AND created_at < ? ORDER BY id",
}


def add_edits(db: Database, world_seed: int) -> None:
    rng = stream(world_seed, "forum", "edits")
    for noun, candidates in _CANDIDATES.items():
        for item_id in db.column(candidates, stamp(START - DAY)):
            if rng.random() < _EDITED_SHARE:
                _edit(db, rng, noun, db.find(f"{noun}s", id=item_id)[0])


def _edit(db: Database, rng: Random, noun: str, item: Row) -> None:
    earlier = mistyped(rng, item.body) if rng.random() < _TYPO_SHARE else item.body
    present = item.body
    if earlier == present:
        present += "\n\n" + Grammar().expand(pick(rng, words("talk")["afterthoughts"][noun]), rng)
    when = datetime.fromisoformat(item.created_at) + between(rng, 2, _LONGEST_WAIT) * MINUTE
    heading = {"title": item.title, "url": item.url} if noun == "post" else {}
    db.insert("revisions", written_at=item.created_at, body=earlier, **{f"{noun}_id": item.id}, **heading)
    db.update(f"{noun}s", item.id, body=present, edited_at=stamp(when))
