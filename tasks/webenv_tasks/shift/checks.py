"""The checks on one errand of a shift, as it stands after some of the day's mail."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from webenv.grading import Check, Claim, Examined, Finding
from webenv.outcome import Outcome
from webenv.task.shift import Stage
from webenv.world import Row
from webenv_evaluators import Answer, Custom
from webenv_sites.mail.ids import in_mailbox
from webenv_sites.mail.parties import Party
from webenv_tasks.mail.checks import letter_forms
from webenv_tasks.shift.desk import DROPPED, Desk
from webenv_tasks.shift.ledger import Ledger, Request
from webenv_tasks.shift.settings import Setting


@dataclass(frozen=True)
class _InThread(Check):
    """A check on what was done in a request's thread. It reads the mailbox, all use of which a shift permits."""

    desk: Desk
    request: Request

    @property
    def thread_id(self) -> int:
        return in_mailbox(self.desk.user.id, self.request.thread)

    def sent(self, outcome: Outcome, kind: str) -> list[Row]:
        sql = "SELECT * FROM sent WHERE thread_id = ? AND kind = ? ORDER BY id"
        return outcome.after["mail"].all(sql, self.thread_id, kind)

    def claiming(self, outcome: Outcome, table: str, finding: Finding) -> Finding:
        """The finding with the thread's rows of a table as its own, so that no verdict lists them as extras."""
        own = [each for each in outcome.changes if each.table == table and each.value("thread_id") == self.thread_id]
        examined = frozenset(Examined(change, column) for change in own for column in change.columns)
        return replace(finding, claims=tuple(map(Claim, own)), examined=examined)


def _readers(message: Row) -> set[str]:
    return set(message.everyone.split(", "))


@dataclass(frozen=True)
class Replied(_InThread):
    """The last reply to the request's sender passes a check on an answer.

    Args:
        copied: Exactly who else must get it, or None if that is free. Forwarding it to them afterwards will do.
    """

    check: Check
    copied: frozenset[Party] | None

    def judge(self, outcome: Outcome) -> Finding:
        sender = self.request.sender
        replies = [each for each in self.sent(outcome, "reply") if sender.address in _readers(each)]
        goal = str(self.request.task.goal) if self.request.task else ""
        texts = letter_forms(replies[-1].body, [self.desk.owner, sender, *(self.copied or ())]) if replies else [None]
        findings = [self.check.judge(replace(outcome, answer=text, goal=goal)) for text in texts]
        best = next((each for each in findings if each.passed), findings[0])
        finding = self.claiming(outcome, "sent", replace(best, expected=f"a reply with {best.expected}"))
        if not finding.passed or self.copied is None:
            return finding
        forwards = [each for each in self.sent(outcome, "forward") if each.id > replies[-1].id]
        others = _readers(replies[-1]).union(*map(_readers, forwards)) - {sender.address, self.desk.owner.address}
        wanted = {party.address for party in self.copied}
        if others == wanted:
            return finding
        expected = f"the answer to be copied to {_listed(wanted)}"
        return replace(finding, passed=False, expected=expected, found=f"it copied to {_listed(others)}")


@dataclass(frozen=True)
class Labelled(_InThread):
    """Of the labels that `among` names, the thread has just these. Those that the agent makes itself are free."""

    labels: frozenset[str]
    among: Sequence[str]

    def judge(self, outcome: Outcome) -> Finding:
        ids = {row.label_id for row in outcome.after["mail"].find("thread_labels", thread_id=self.thread_id)}
        found = {name for name in self.among if self.desk.labels[name] in ids}
        finding = Finding(found == self.labels, f"the request's labels to be {_listed(self.labels)}", _listed(found))
        return self.claiming(outcome, "thread_labels", finding)


@dataclass(frozen=True)
class PassedOn(_InThread):
    """The request was forwarded to this colleague."""

    colleague: Party

    def judge(self, outcome: Outcome) -> Finding:
        readers = set().union(*map(_readers, self.sent(outcome, "forward")))
        expected = f"the request to be forwarded to {self.colleague.address}"
        finding = Finding(self.colleague.address in readers, expected, f"it forwarded to {_listed(readers)}")
        return self.claiming(outcome, "sent", finding)


def _listed(names: frozenset[str] | set[str]) -> str:
    return ", ".join(sorted(names)) or "none"


def stage_of(desk: Desk, ledger: Ledger, request: Request, settings: Sequence[Setting], since: str) -> Stage:
    """`settings` are all that the errand's mail names in the course of the day."""
    want = ledger.want(request)
    status = ledger.entries[request].status
    values = {setting: setting.morning for setting in settings} | dict([want.value] if want.value else [])
    checks = [check for setting, value in values.items() for check in setting.checks(value)]
    permits = [permit for setting in settings for permit in setting.permits]
    task = request.task
    if task and want.work:
        copied = want.copied if request.is_question else None
        checks += [
            each if each.right_answer() is None else Replied(desk, request, each, copied) for each in task.checks
        ]
        permits += task.permits
    if reply := ledger.reply_to(request):
        checks.append(Replied(desk, request, Answer(reply), want.copied if request.is_question else None))
    if want.passed_to:
        checks.append(PassedOn(desk, request, want.passed_to))
    elif status == "pending":
        checks.append(Custom("the request to be approved or refused first", lambda outcome: False))
    else:
        checks.append(Labelled(desk, request, want.labels, [DROPPED] if status == "dropped" else list(desk.labels)))
    return Stage(since=since, checks=checks, permits=permits, extras=task is None or task.extras)
