"""Other ways than mail in which a colleague may follow up on requests, once they have said that they will."""

from dataclasses import dataclass

from webenv.footprint import Footprint, Write
from webenv.grading import Check
from webenv.world import Row, World
from webenv_evaluators import Permit
from webenv_sites.mail.parties import Party, owner_of
from webenv_tasks.gitlab.happenings import add_comment
from webenv_tasks.shift.desk import Desk


@dataclass(frozen=True, eq=False)
class Channel:
    """One colleague's private messages on the forum, or their comments on the code host, each of which leaves a to-do.

    Args:
        site: `forum` or `gitlab`.
        person: The colleague.
        theirs, mine: The accounts of the colleague and of the desk's owner on that site.
    """

    site: str
    person: Party
    theirs: Row
    mine: Row

    @classmethod
    def of(cls, desk: Desk, person: Party, site: str) -> "Channel":
        world = desk.office.world
        mailbox = owner_of(world["mail"], person.address)
        assert mailbox
        theirs, mine = (world[site].find("users", username=each.username)[0] for each in (mailbox, desk.user))
        return cls(site, person, theirs, mine)

    @property
    def footprint(self) -> Footprint:
        if self.site == "gitlab":
            return Footprint(writes=[Write("gitlab.todos", {"user_id": self.mine.id, "author_id": self.theirs.id})])
        pairs = ((self.theirs.id, self.mine.id), (self.mine.id, self.theirs.id))
        return Footprint(writes=[Write("forum.messages", {"sender_id": a, "recipient_id": b}) for a, b in pairs])

    @property
    def permit(self) -> Check:
        """For what comes with reading it: marking to-dos as done, or a word in reply."""
        if self.site == "gitlab":
            return Permit("gitlab.done_todos")
        return Permit("forum.messages", sender_id=self.mine.id, recipient_id=self.theirs.id).only("inserted")

    def send(self, world: World, text: str, issue: Row | None, moment: str) -> None:
        if self.site == "forum":
            people = {"sender_id": self.theirs.id, "recipient_id": self.mine.id}
            world["forum"].insert("messages", **people, body=text, created_at=moment)
            return
        assert issue
        add_comment(world, issue, self.theirs, f"@{self.mine.username} {text}", moment)
        about = {"action": "mentioned", "project_id": issue.project_id, "issue_id": issue.id}
        world["gitlab"].insert("todos", user_id=self.mine.id, author_id=self.theirs.id, **about, created_at=moment)
