"""The state in which a day's mail is written, and the forms that a mail can take."""

from collections.abc import Callable
from itertools import count, product
from random import Random

from webenv.seeding import stable_hash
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
_BY_CHANNEL = 0.45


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
        corrected: The settings that a request was moved to, after it had named the wrong record.
        for_others: The requests that went to somebody else, each with the effect of handing it over.
    """

    def __init__(self, desk: Desk, rng: Random, settings: dict[str, list[Setting]]) -> None:
        self.desk = desk
        self.rng = rng
        self.settings = settings
        self.ledger = Ledger()
        self.letters: list[Letter] = []
        self.fresh: list[Request] = []
        self.withdrawn: list[Request] = []
        self.channels: dict[Party, Channel] = {}
        self.labels_asked_for: set[str] = set()
        self.corrected: set[Setting] = set()
        self.for_others: list[tuple[Request, Party, Effect]] = []
        occasions = [
            f"the {name} {noun}" for name, noun in product(words("office")["names"], words("office")["occasions"])
        ]
        self._occasions = rng.sample(occasions, len(occasions))
        self._small_talk: list[str] = []
        self._threads = count()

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
        self.letters.append(
            Letter(sender=sender, subject=subject, body=body, thread=thread, cue=cue, effect=effect, to=to)
        )
        effect(self.ledger)

    def mention(self, sender: Party, cue: str, effect: Effect = _nothing, subject: str = "chat_subject") -> None:
        """Write a mail about other things that says this on the way."""
        passages = [*self.small_talk(1, 2), cue, *self.small_talk(0, 2)]
        text = passages[0] + "".join(self.rng.choice((" ", " ", "\n\n")) + passage for passage in passages[1:])
        self.write(sender, self.say(subject), self.new_thread(), text, cue, effect)

    def follow_up(self, request: Request, cue: str, effect: Effect = _nothing) -> None:
        """The sender of a request says more about it, in its thread or elsewhere."""
        if self._sent_by_channel(request, cue, effect):
            return
        is_new = not any(letter.thread == request.thread and cue in letter.body for letter in self.letters)
        if self.rng.random() < _IN_THREAD and is_new:
            self.write(request.sender, prefixed("Re", request.subject), request.thread, cue, cue, effect)
        else:
            self.mention(request.sender, cue, effect)

    def _sent_by_channel(self, request: Request, cue: str, effect: Effect) -> bool:
        """Only for routine requests, since an agent that looks there late must still be able to put them right."""
        channel = self.channels.get(request.sender)
        setting = self.ledger.entries[request].setting
        is_new = all(letter.cue != cue for letter in self.letters)
        if not (channel and setting and is_new and self.rng.random() < _BY_CHANNEL):
            return False
        # The code host would rewrite a reference to another issue.
        if channel.site == "gitlab" and (setting.site != "gitlab" or "#" in cue):
            return False
        self.letters.append(
            Letter(
                sender=request.sender,
                subject="",
                body=cue,
                thread=0,
                cue=cue,
                effect=effect,
                channel=channel,
                issue=setting.row if channel.site == "gitlab" else None,
            )
        )
        effect(self.ledger)
        return True
