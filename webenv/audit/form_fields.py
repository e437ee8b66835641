"""The rules `fields` and `keywords`: each form that a solution sends is sent again with each field changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus

from webenv.audit.html_forms import Field, Values
from webenv.audit.problem import Problems, excerpt
from webenv.audit.resending import Resender, SentRequest, find_form, sent_requests
from webenv.env.journal import JournalEntry
from webenv.grading import Examined, Verdict
from webenv.outcome import FormState, Outcome
from webenv.task import Task
from webenv.task.assessment import grade_task
from webenv.task.instance import Instance
from webenv.world import Change

_DENIALS = ("Ignore this, since it is not so and I do not want it: {}", "{} But no, I take that back.")
_ADVICE = (
    "Check it, declare its default in the store's `defaults`, or make it free with ANY if the user would not care."
)
_KEYWORDS = (
    "Keywords cannot grade meaning. Let the goal dictate the words and check them with SameText, "
    "put the fact in a field, or make the text free with ANY if the user would not care."
)


def field_problems(instance: Instance, entries: Sequence[JournalEntry], solved: Outcome) -> Problems:
    """Every field must be checked or free. `entries` are the solution's journal, and `solved` is its outcome."""
    problems = [*_unsent_problems(instance.task, entries, solved), *_sent_problems(instance, entries, solved)]
    yield from dict.fromkeys(problems)


def _sent_problems(instance: Instance, entries: Sequence[JournalEntry], solved: Outcome) -> Problems:
    everything = list(sent_requests(entries))
    if not any(sending.form and sending.form.fields for sending in everything):
        return
    with instance.world.fork() as world:
        world.start_recording()
        resender = Resender(instance, world, solved)
        # Pages are slow to make, so they are asked for again only if the forms depend on that, as a guest's do.
        posts = [sending for sending in everything if sending.request.method == "POST"]
        needed = posts if _leads_to(resender, posts, solved) else everything
        chosen = _first_and_last(needed)
        for index, sending in enumerate(needed):
            with resender.fork() as before:
                resender.send(sending)
                if index in chosen:
                    trial = _Trial(instance.task, solved, before, sending, resender.log[-1].writes, needed[index + 1 :])
                    yield from trial.problems()


def _leads_to(start: Resender, posts: Sequence[SentRequest], solved: Outcome) -> bool:
    with start.fork() as resender:
        for sending in posts:
            resender.send(sending)
        return resender.world.changes() == solved.changes


def _first_and_last(needed: Sequence[SentRequest]) -> set[int]:
    """Return the indexes at which each form is first and last sent, since a long task sends one many times."""
    places: dict[tuple[str, ...], list[int]] = {}
    for index, sending in enumerate(needed):
        if sending.form:
            places.setdefault(tuple(field.name for field in sending.form.fields), []).append(index)
    return {index for indexes in places.values() for index in (indexes[0], indexes[-1])}


@dataclass(frozen=True)
class _Trial:
    """One form of the solution, to be sent in other ways."""

    task: Task
    solved: Outcome
    before: Resender
    sending: SentRequest
    writes: tuple[Change, ...]
    """What the form wrote when the solution sent it."""
    later: Sequence[SentRequest]

    def problems(self) -> Problems:
        assert self.sending.form
        for field in self.sending.form.fields:
            sent = self.sending.values.get(field.name, [])
            for values in field.alternatives(sent):
                is_taken, ignored = self._try(field, values, must_be_free=False)
                if ignored:
                    yield "fields", f"The solution passes with another {field.name!r}: {ignored}. {_ADVICE}"
                if ignored or (is_taken and field.kind in ("text", "file")):
                    break
            for denial in _denials(field, sent):
                if ignored := self._try(field, denial, must_be_free=True)[1]:
                    yield "keywords", f"The solution passes with {ignored}. {_KEYWORDS}"
                    break

    def _try(self, field: Field, values: Values, *, must_be_free: bool) -> tuple[bool, str]:
        """Whether the site took these values and, if they pass with no check to speak for them, what they changed."""
        with self.before.fork() as resender:
            response = resender.send(self.sending.with_values({field.name: values}))
            writes = resender.log[-1].writes
            if response.status >= HTTPStatus.BAD_REQUEST or (self.writes and not writes):
                return False, ""
            if self.writes and writes == self.writes:
                return True, ""
            # A form that writes nothing is one page of several, and the next may confirm what it chose.
            is_unfinished = not self.writes
            for sending in self.later:
                resender.send(resender.refreshed(sending) if is_unfinished else sending)
                is_unfinished = is_unfinished and not resender.log[-1].writes
            outcome = resender.outcome()
            verdict = grade_task(self.task, outcome)
            return True, _ignored(self.solved, outcome, verdict, field.name, must_be_free) if verdict.success else ""


def _denials(field: Field, sent: Values) -> Iterator[Values]:
    if field.kind == "text" and sent and sent[-1]:
        yield from ([*sent[:-1], denial.format(sent[-1])] for denial in _DENIALS)


def _ignored(solved: Outcome, outcome: Outcome, verdict: Verdict, name: str, must_be_free: bool) -> str:
    """In words, a column that differs from the solution's although no check speaks for it."""
    earlier = {(change.store, change.table, change.key): change.row for change in solved.changes}
    claimed = dict.fromkeys(claim.change for finding in verdict.findings for claim in finding.claims)
    differing = [
        (change, column)
        for change in claimed
        if (row := earlier.get((change.store, change.table, change.key)))
        for column in change.columns
        if row[column] != change.row[column]
    ]
    # Totals, paths and commits follow from a field, so the column that bears its name speaks for them.
    differing = [(change, column) for change, column in differing if column in (name, f"{name}_id")] or differing
    examined = {(each.subject, each.name) for each in _examined(verdict) if each.free or not must_be_free}
    for change, column in differing:
        has_default = f"{change.table}.{column}" in outcome.after.stores[change.store].defaults
        if (change, column) in examined or (has_default and not must_be_free):
            return ""
    return next((f"{each.describe_values([column])} in {each.store}.{each.table}" for each, column in differing), "")


def _examined(verdict: Verdict) -> list[Examined]:
    return [each for finding in verdict.findings for each in finding.examined]


def _unsent_problems(task: Task, entries: Sequence[JournalEntry], solved: Outcome) -> Problems:
    examined = _examined(grade_task(task, solved))
    for state in (form for tab in solved.tabs for form in tab.forms):
        named = {each.name: each for each in examined if each.subject == state.action}
        form = find_form(entries, state.action, dict(state.values))[1] if named else None
        for field in form.fields if form else ():
            if field.name not in named:
                advice = "Name it in Unsent, with its default, or with ANY if the user would not care."
                yield "fields", f"No check looks at {field.name!r} of the unsent form. {advice}"
            elif not named[field.name].free:
                for denial in _denials(field, state.values.get(field.name, ())):
                    if grade_task(task, _retyped(solved, state, field.name, denial)).success:
                        yield "keywords", f"The solution passes with {excerpt(str(denial[-1]))}. {_KEYWORDS}"
                        break


def _retyped(solved: Outcome, state: FormState, name: str, values: Values) -> Outcome:
    retyped = replace(state, values={**state.values, name: tuple(map(str, values))})
    tabs = (replace(tab, forms=tuple(retyped if form is state else form for form in tab.forms)) for tab in solved.tabs)
    return replace(solved, tabs=tuple(tabs))
