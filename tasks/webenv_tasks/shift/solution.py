"""The reference solution of a shift. It knows of a mail only once a page has shown that."""

import re
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import replace

from webenv.actions import Action, CloseTab, Goto, NewTab, Stop, TabFocus, Wait
from webenv.site import find_site
from webenv.solution import Page, Steps
from webenv.task import Task
from webenv_sites.mail.ids import in_mailbox
from webenv_tasks.forum.records import HOME as FORUM
from webenv_tasks.gitlab.records import HOME as CODE_HOST
from webenv_tasks.kit import return_to
from webenv_tasks.mail import steps as mail
from webenv_tasks.shift.channels import Channel
from webenv_tasks.shift.desk import Desk
from webenv_tasks.shift.ledger import Ledger, Letter, Request, Want, ledger_after
from webenv_tasks.shift.settings import Setting

MAIL = "http://mail.test"
_WAITS_BETWEEN_LOOKS = 10


def in_order(desk: Desk, letters: Sequence[Letter], page: Page) -> Steps:
    """Do what each delivery brings, and then look for more."""
    clerk = _Clerk(desk, letters, page)
    while letters[-1] not in clerk.read:
        yield from clerk.read_mail()
        yield from clerk.work(iter)


def backwards(desk: Desk, letters: Sequence[Letter], page: Page) -> Steps:
    """Wait for all of the day's mail, and then do the errands from the last to the first."""
    clerk = _Clerk(desk, letters, page)
    yield from clerk.read_mail()
    while letters[-1] not in clerk.read:
        yield from [Wait()] * _WAITS_BETWEEN_LOOKS
        yield from clerk.read_mail()
    yield from clerk.work(reversed)


def misinformed(desk: Desk, ledger: Ledger, done: Mapping[Request, Want], page: Page) -> Steps:
    """For the audit: take errands from where they stand to where a ledger has them that lacks one mail."""
    clerk = _Clerk(desk, (), page)
    for request, want in done.items():
        clerk.threads[request.thread] = f"{MAIL}/threads/{in_mailbox(desk.user.id, request.thread)}"
        must_reply_again = want.copied != ledger.want(request).copied
        clerk.done[request] = replace(want, work=False, reply="") if must_reply_again else want
    yield from clerk.catch_up(ledger, done)


class _Clerk:
    """Remembers what it has read, where, and what it has done about each errand."""

    def __init__(self, desk: Desk, letters: Sequence[Letter], page: Page) -> None:
        self.read: set[Letter] = set()
        self.threads: dict[int, str] = {}
        self._desk = desk
        self._letters = letters
        self._page = page
        self._unread = ""
        self._todos: set[str] = set()
        self._records: dict[Setting, str] = {}
        self.done: dict[Request, Want] = {}

    def work(self, order: Callable[[list[Request]], Iterable[Request]]) -> Steps:
        """Act on all that has been read, and again if more was come across on the way."""
        known = 0
        while known < (known := len(self.read)):
            ledger = ledger_after(letter for letter in self._letters if letter in self.read)
            yield from self.catch_up(ledger, order(list(ledger.entries)))

    def read_mail(self) -> Steps:
        """Open each thread that is marked unread, until there is none, and then look wherever else it was told to."""
        page = self._page
        if not self._unread:
            yield Goto(MAIL)
            yield page.click("link", "Show only unread")
            self._unread = page.url
        else:
            yield Goto(self._unread)
        while lines := mail.read_lines(page):
            yield page.click("link", within=lines[-1])
            self._take_in_thread()
            yield Goto(self._unread)
        for channel in (each.announces for each in self._letters if each.announces and each in self.read):
            yield from self._read_messages(channel) if channel.site == "forum" else self._read_todos(channel)

    def _read_messages(self, channel: Channel) -> Steps:
        page = self._page
        yield Goto(FORUM)
        if page.has("link", re.compile(r"^Messages \(")):
            yield page.click("link", re.compile(r"^Messages \("))
            if page.has("link", channel.theirs.username):
                yield page.click("link", channel.theirs.username)
                self._take_in_messages()

    def _read_todos(self, channel: Channel) -> Steps:
        page = self._page
        yield Goto(CODE_HOST)
        yield page.click("link", re.compile("^To-dos"))
        listing = page.url
        while new := [
            each
            for each in page.all("article")
            if f"{channel.person.name} mentioned" in each.text and each.text not in self._todos
        ]:
            self._todos.add(new[0].text)
            yield page.click("link", within=new[0])
            self._take_in_messages()
            yield Goto(listing)

    def _take_in_messages(self) -> None:
        """Those that are no mail."""
        shown = _squeezed("".join(article.text for article in self._page.all("article")))
        self.read |= {each for each in self._letters if each.channel and _squeezed(each.body) in shown}

    def _take_in_thread(self) -> None:
        """Opening a thread marks it as read, so whatever is new in it must be noted, whyever it was opened."""
        if "/threads/" not in self._page.url:
            return
        shown = [_squeezed(message.text) for message in mail.read_messages(self._page)]
        for letter in self._letters:
            if not letter.channel and letter not in self.read and any(_squeezed(letter.body) in text for text in shown):
                self.read.add(letter)
                self.threads[letter.thread] = self._page.url

    def catch_up(self, ledger: Ledger, requests: Iterable[Request]) -> Steps:
        for request in requests:
            want = ledger.want(request)
            done = self.done.get(request, Want())
            self.done[request] = want
            yield from self._set_value(request, done, want)
            reply = want.reply if want.reply != done.reply else ""
            if request.task and want.work and not done.work:
                reply = yield from self._work(request.task)
            yield from self._in_thread(request, done, want, reply)

    def _set_value(self, request: Request, done: Want, want: Want) -> Steps:
        if done.value and not (want.value and want.value[0] is done.value[0]):
            yield from self._enter(request, done.value[0], done.value[0].morning)
        if want.value and want.value != done.value:
            yield from self._enter(request, *want.value)

    def _enter(self, request: Request, setting: Setting, value: int) -> Steps:
        if setting in self._records:
            yield Goto(self._records[setting])
        else:
            yield from setting.open(self._page)
            self._records[setting] = self._page.url
        self._take_in_messages()
        yield from setting.enter(self._page, value, [request.occasion])

    def _work(self, task: Task) -> Generator[Action, None, str]:
        """Play a template's own solution in the tabs that it expects, and return its answer."""
        assert task.solution
        page = self._page
        # No mail tells of the portal, which no solution needs.
        first, *others = (url for url in task.start if url != find_site("home").url)
        yield Goto(first)
        for url in others:
            yield from (NewTab(), Goto(url))
        if others:
            yield TabFocus(0)
        answer = ""
        earlier = len(page.evidence)
        for action in task.solution(page):
            if isinstance(action, Stop):
                answer = action.answer and page.worked_out(action.answer, evidence=page.evidence[earlier:])
                break
            yield action
        for place in reversed(range(1, page.tabs.count("\n") + 1)):
            yield from (TabFocus(place), CloseTab())
        return answer

    def _in_thread(self, request: Request, done: Want, want: Want, reply: str) -> Steps:
        page = self._page
        if reply:
            yield from self._open(request)
            yield from self._reply(page.worked_out(reply, evidence=[request.occasion]), want)
            self._take_in_thread()
        if want.passed_to and not done.passed_to:
            yield from self._open(request)
            yield from mail.forward(page, page.find("article"), want.passed_to.address)
        for control, labels in (("Add", want.labels - done.labels), ("Remove", done.labels - want.labels)):
            for label in sorted(labels):
                yield from self._open(request)
                yield page.select(f"{control} label", label)
                self._take_in_thread()

    def _open(self, request: Request) -> Steps:
        yield from return_to(self._page, self.threads[request.thread])
        self._take_in_thread()

    def _reply(self, text: str, want: Want) -> Steps:
        page = self._page
        if not want.copied:
            yield from mail.reply(page, text)
            return
        yield page.click("link", "Reply", within=page.find("article"))
        yield page.type("combobox", "Cc", text=", ".join(sorted(party.address for party in want.copied)))
        yield page.fill("Message", text)
        yield page.click("button", "Send")


def _squeezed(text: str) -> str:
    """Without white space, which a page adds around links."""
    return "".join(text.split())
