"""Mail with a colleague who knows more: questions, answers, and reading them."""

from dataclasses import dataclass
from functools import partial
from random import Random

from webenv.events import Event
from webenv.footprint import Write
from webenv.grading import Check, Claim, Finding
from webenv.outcome import Outcome
from webenv.solution import Page, Steps, containing
from webenv.world import Change, Database, Row, World
from webenv.world.clock import stamp
from webenv_sites.mail.delivery import deliver
from webenv_sites.mail.ids import ARCHIVE
from webenv_sites.mail.parties import Party, owner_of, party_of
from webenv_sites.mail.seed.accounts import COLLEAGUES
from webenv_sites.mail.sending import prefixed
from webenv_tasks.mail import steps as mail
from webenv_tasks.mail.records import colleagues

_LAST_SENT_TO = """
SELECT m.* FROM messages m JOIN threads t ON t.id = thread_id
WHERE t.user_id = ? AND outgoing AND instr(lower(recipients || cc), lower(?)) ORDER BY sent_at DESC LIMIT 1
"""


def other_colleagues(world: World, rng: Random, user: Row, count: int) -> list[Party]:
    """None of them is the user, who may be a colleague too."""
    return [each for each in colleagues(world, rng, count + 1) if each.address != user.email][:count]


@dataclass(frozen=True)
class Correspondent:
    """A colleague whom the user may write to, in any words and as often as they like."""

    user: Row
    party: Party

    @property
    def write(self) -> Write:
        return Write("mail.sent", {"user_id": self.user.id, "everyone": self.party.address})

    @property
    def permit(self) -> Check:
        return _Correspondence(self)

    def is_written_to(self, change: Change) -> bool:
        is_mail = (change.store, change.table, change.kind) == ("mail", "sent", "inserted")
        return is_mail and self.party.address in change.row.everyone.split(", ")

    def letter(self, text: str) -> str:
        """The text with their greeting and their name."""
        return f"Hi {party_of(self.user).first_name},\n\n{text}\n\n{self.party.first_name}"

    def send(self, world: World, body: str, subject: str, thread: int | None) -> None:
        """Write to the user now, in reply to a thread or else in a new one."""
        now = stamp(world.clock.now)
        deliver(world["mail"], self.party, [party_of(self.user)], prefixed("Re", subject), body, now, thread=thread)

    def reply(self, world: World, body: str, topic: str) -> None:
        """In the thread of the user's latest mail to them, or under `topic` if that has been erased."""
        question = world["mail"].first(_LAST_SENT_TO, self.user.id, f'"{self.party.address}"')
        subject, thread = (question.subject, question.thread_id) if question else (topic, None)
        self.send(world, body, subject, thread)

    def answering(self, topic: str, text: str) -> Event:
        """The answer to whatever the user first writes to them."""
        answer = partial(self.reply, body=self.letter(text), topic=topic)
        return Event(name=f"answer on {topic}", on=[self.is_written_to], delay=2, write=answer, cue=text)

    def ask(self, page: Page, subject: str, question: str) -> Steps:
        """In the mail tab. `subject` is something that a page or the goal has named."""
        yield page.click("link", "Compose")
        yield page.type("combobox", "To", text=self.party.address)
        yield page.fill("Subject", subject)
        yield page.fill("Message", page.worked_out(question, evidence=[subject]))
        yield page.click("button", "Send")

    def open_thread(self, page: Page, subject: str) -> Steps:
        """In the mail tab, search until they have written under this subject, and open the thread."""
        while True:
            yield from mail.search_from(page, self.party.name)
            if lines := [line for line in mail.read_lines(page) if mail.subject_of(page, line) == subject]:
                yield page.click("link", containing(subject), within=lines[0])
                return


@dataclass(frozen=True)
class _Correspondence(Check):
    """Permits mail to people at the store, and archiving the threads in which the correspondent has a part.

    A `Permit` would claim all of a shift's mail for the one errand.
    """

    correspondent: Correspondent

    def judge(self, outcome: Outcome) -> Finding:
        db = outcome.after["mail"]
        claims = tuple(Claim(each) for each in outcome.changes if each.store == "mail" and self._allows(db, each))
        return Finding(True, f"any mail with {self.correspondent.party.name}", str(len(claims)), claims)

    def _allows(self, db: Database, change: Change) -> bool:
        row = change.row
        if change.table == "sent":
            readers = (owner_of(db, address) for address in row.everyone.split(", "))
            return all(each and (each.id in COLLEAGUES or each.id == row.user_id) for each in readers)
        if change.table != "filings" or row.folder_id != ARCHIVE:
            return False
        sql = "SELECT 1 FROM messages WHERE thread_id = ? AND instr(sender || recipients || cc, ?)"
        return bool(db.value(sql, row.thread_id, self.correspondent.party.address))
