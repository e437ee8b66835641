"""Comments that say nothing a task depends on, so that a planted post does not stand out by having none."""

from webenv.seeding import stream
from webenv.world import Row, World
from webenv_sites.kit.prose import Grammar
from webenv_tasks.forum.planting import plant_comment
from webenv_tasks.forum.records import UNHINDERED

# Each suits any picture, and tells nothing of what it shows.
ON_A_PICTURE = (
    "[Glad|Pleased] you [put this up|shared this]. [It brightened a slow afternoon.|More of these, please.]",
    "[I keep coming back to this one|Stopped scrolling for this][.| and I couldn't tell you why.]",
    "[Showed|Sent] this to my [sister|dad|neighbor|roommate], who [had opinions|wants to know more|just nodded].",
    "[There must be a story behind this.|I have so many questions.|Well, that's not what I expected to see today.]",
    "[Nice and clear|Sharper than anything I manage], [even on my phone|even on this old laptop].",
    "[Welcome! |]Is this your first [post|picture] here? [Keep them coming.|Hope it isn't the last.]",
    "[This is the sort of thing|Little posts like this are what] I [come here for|check in for over breakfast].",
    "[Huh.|Oh!|Ha.] [Thanks for taking the trouble.|I'd have walked right past.|Saving it for later.]",
)
_REGULARS = f"""
SELECT * FROM users WHERE id IN (SELECT user_id FROM subscriptions WHERE forum_id = ?) AND {UNHINDERED}
    AND id != ? AND created_at < ? ORDER BY id LIMIT 60
"""


def plant_chatter(world: World, post: Row) -> None:
    """One to four remarks on a picture post, by subscribers of its forum."""
    rng = stream("chatter", post.id, post.author_id)
    regulars = world["forum"].all(_REGULARS, post.forum_id, post.author_id, post.created_at)
    remarks = rng.sample(ON_A_PICTURE, rng.randint(1, 4))
    for author, remark in zip(rng.sample(regulars, len(regulars)), remarks, strict=False):
        plant_comment(world, post, author, Grammar().expand(remark, rng), score=rng.randint(0, 4))
