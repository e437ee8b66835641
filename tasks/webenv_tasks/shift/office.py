"""The state in which a day's mail is written, and the forms that a mail can take."""

from collections.abc import Callable
from itertools import count, product
from random import Random

from webenv.seeding import stable_hash
from webenv.task import Redraw
from webenv.task.errands import ErrandDrawer
from webenv_sites.mail.parties import Party
from webenv_sites.mail.seed.stories import as_letter
from webenv_sites.mail.sending import prefixed
from webenv_tasks.shift.channels import Channel
from webenv_tasks.shift.desk import Desk
from webenv_tasks.shift.ledger import Ledger, Letter, Request
from webenv_tasks.shift.prose import grammar, words
from webenv_tasks.shift.settings import Setting

Effect = Callable[[Ledger], object]
_IN_THREAD = 0.2
"""The share of corrections that come as a reply in their request's thread. The rest are asides in other mail."""
_BY_CHANNEL = 0.6


def _nothing(ledger: Ledger) -> None:
    pass


class Office:
    """The colleagues as they write the day's mail, one letter after another.

    Attributes:
        ledger: What the letters so far add up to.
        settings: By kind, those that no mail has named yet.
        fresh: The requests that arrive together with the letter being written, so that no agent has begun them.
        withdrawn: The requests that their senders have withdrawn, and so could ask for again.
        channels: By colleague, where they have said in an earlier delivery that they may follow up.
        labels_asked_for: The labels that a standing instruction has named.
        commented: The settings that a comment has corrected, unannounced.
        corrected: The settings that a request was moved to, after it had named the wrong record.
        for_others: The requests that went to somebody else, each with the effect of handing it over.
    """

    def __init__(self, desk: Desk, rng: Random, settings: dict[str, list[Setting]], drawer: ErrandDrawer) -> None:
        self.desk = desk
        self.rng = rng
        self.settings = settings
        self.drawer = drawer
        self.ledger = Ledger()
        self.letters: list[Letter] = []
        self.fresh: list[Request] = []
        self.withdrawn: list[Request] = []
        self.channels: dict[Party, Channel] = {}
        self.labels_asked_for: set[str] = set()
        self.commented: set[Setting] = set()
        self.corrected: set[Setting] = set()
        self.for_others: list[tuple[Request, Party, Effect]] = []
        occasions = [
            f"the {name} {noun}" for name, noun in product(words("office")["names"], words("office")["occasions"])
        ]
        self._occasions = rng.sample(occasions, len(occasions))
        self._small_talk: list[str] = []
        self._threads = count()
        self._reserved: dict[tuple[Party, str], Channel] = {}

    def say(self, rule: str, /, **facts: object) -> str:
        """One of the ways in which the grammar puts a rule."""
        people = {"owner": self.desk.owner.first_name, "manager": self.desk.manager.first_name}
        return grammar().expand(f"{{{rule}}}", self.rng, **people, **{name: str(fact) for name, fact in facts.items()})

    def senders(self, kind: str) -> list[Party]:
        """The two colleagues who see to a kind of setting."""
        place = 2 * list(self.settings).index(kind)
        return [self.desk.clerks[each % len(self.desk.clerks)] for each in (place, place + 1)]

    def begin_delivery(self) -> None:
        self.fresh = []
        self.channels = {each.sender: each.announces for each in self.letters if each.announces}

    def channel_of(self, person: Party, site: str) -> Channel | None:
        """A colleague's channel on a site, or None if an errand would be disturbed by it."""
        if (person, site) not in self._reserved:
            channel = Channel.of(self.desk, person, site)
            try:
                self.drawer.reserve(channel.footprint)
            except Redraw:
                return None
            self._reserved[person, site] = channel
        return self._reserved[person, site]

    def new_occasion(self) -> str:
        return self._occasions.pop()

    def new_thread(self) -> int:
        return stable_hash("shift", next(self._threads))

    def small_talk(self, least: int, most: int) -> list[str]:
        """Passages that ask for nothing. None comes again before all have been used."""
        passages = []
        for _ in range(self.rng.randint(least, most)):
            patterns = words("chatter")["passages"]
            self._small_talk = self._small_talk or self.rng.sample(patterns, len(patterns))
            passages.append(grammar().expand(self._small_talk.pop(), self.rng))
        return passages

    def write(
        self,
        sender: Party,
        subject: str,
        thread: int,
        text: str,
        cue: str,
        effect: Effect = _nothing,
        to: Party | None = None,
    ) -> None:
        # The owner writes from a phone, and does not greet the desk by their own name.
        body = text if sender == self.desk.away else as_letter(self.rng, text, sender, to or self.desk.owner)
        self._add(Letter(sender=sender, subject=subject, body=body, thread=thread, cue=cue, effect=effect, to=to))

    def mention(self, sender: Party, cue: str, effect: Effect = _nothing, subject: str = "chat_subject") -> None:
        """Write a mail about other things that says this on the way."""
        passages = [*self.small_talk(1, 2), cue, *self.small_talk(0, 2)]
        text = passages[0] + "".join(self.rng.choice((" ", " ", "\n\n")) + passage for passage in passages[1:])
        self.write(sender, self.say(subject), self.new_thread(), text, cue, effect)

    def follow_up(self, request: Request, cue: str, effect: Effect = _nothing) -> None:
        """The sender of a request says more about it, in its thread or elsewhere."""
        channel = self.channels.get(request.sender)
        if channel and self.rng.random() < _BY_CHANNEL and self.post(request, channel, cue, effect):
            return
        is_new = not any(letter.thread == request.thread and cue in letter.body for letter in self.letters)
        if self.rng.random() < _IN_THREAD and is_new:
            self.write(request.sender, prefixed("Re", request.subject), request.thread, cue, cue, effect)
        else:
            self.mention(request.sender, cue, effect)

    def post(self, request: Request, channel: Channel, cue: str, effect: Effect) -> bool:
        """Say something about a routine request by a channel, and return whether that could be done.

        Only routine ones will do, since an agent that looks there late must still be able to put them right.
        """
        setting = self.ledger.entries[request].setting
        if setting is None or any(letter.cue == cue for letter in self.letters):
            return False
        # The code host would rewrite a reference to another issue.
        if channel.site == "gitlab" and (setting.site != "gitlab" or "#" in cue):
            return False
        issue = setting.row if channel.site == "gitlab" else None
        self._add(Letter(sender=request.sender, body=cue, cue=cue, effect=effect, channel=channel, issue=issue))
        return True

    def _add(self, letter: Letter) -> None:
        self.letters.append(letter)
        letter.effect(self.ledger)
