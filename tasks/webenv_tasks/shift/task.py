"""Puts a shift together: the desk, the day's mail as events, and the errands with their stages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from random import Random

from webenv.events import Event, Trigger
from webenv.footprint import Footprint, Rows, Write
from webenv.site import find_site
from webenv.task import DEFAULT_MAX_STEPS, Task, Template
from webenv.task.errands import ErrandDrawer
from webenv.task.shift import Errand, Lapse, Shift, Stage
from webenv.world import Change, World
from webenv.world.clock import stamp
from webenv_evaluators import Permit
from webenv_sites.mail.delivery import deliver
from webenv_sites.mail.ids import id_range, in_mailbox
from webenv_tasks.shift import solution
from webenv_tasks.shift.checks import stage_of
from webenv_tasks.shift.day import SIGN_OFF, write_day, write_plain_day
from webenv_tasks.shift.desk import DROPPED, SITE_NAMES, Desk, set_up_desk
from webenv_tasks.shift.ledger import Ledger, Letter, Request, Want, ledger_after
from webenv_tasks.shift.office import Office
from webenv_tasks.shift.prose import words
from webenv_tasks.shift.settings import Setting, draw_settings

PATIENCE = 50
"""After so many steps without a write, the next delivery comes although the errands of the last are not done."""
_PACE = timedelta(seconds=0.25)
"""So short that the longest shift, with the budget of an agent that acts by pixels, ends before midnight."""
_MAIL_APART = timedelta(minutes=1)
"""Pages show times to the minute, and it must be plain which of two mails is the later."""
_STEPS_PER_MAIL = 8
_MAILBOX = ("sent", "undelivered", "drafts", "stars", "folders", "filings", "erasures", "labels", "thread_labels")


def make_shift(world: World, rng: Random, size: int, pool: Sequence[Template], is_plain: bool = False) -> Task:
    world.clock.pace = _PACE
    desk = set_up_desk(world, rng)
    settings = draw_settings(world, rng, desk, 3 + size // 5)
    drawer = ErrandDrawer(world, desk.user.username)
    routine = _joined([each.footprint for kind in settings.values() for each in kind])
    drawer.reserve(replace(routine, reads=[*routine.reads, Rows("gitlab.projects", desk.office.project.id)]))
    office = Office(desk, rng, settings, drawer)
    deliveries = write_plain_day(office, pool) if is_plain else write_day(office, size, pool)
    drawer.check_premises()
    # Earlier days' mail, which some errands plant, is only background until a request points to it.
    world["mail"].run("UPDATE messages SET unread = 0 WHERE thread_id BETWEEN ? AND ?", *id_range(desk.user.id))
    letters = office.letters
    errands, affected = _errands(desk, letters)
    final = office.ledger
    events = list(_mail_events(desk, deliveries, errands, affected))
    for request, errand in errands.items():
        # A request that is passed on is not worked on, so its events never come.
        own = request.task.events if request.task and final.want(request).work else ()
        events += [replace(event, after=event.after or errand.stages[0].since) for event in own]
    channels = dict.fromkeys(filter(None, (letter.announces or letter.channel for letter in letters)))
    work = sum(request.task.max_steps if request.task else DEFAULT_MAX_STEPS for request in errands)
    return Task(
        goal=_handover(desk),
        user=desk.user.username,
        start=[f"{solution.MAIL}/inbox"],
        max_steps=work + _STEPS_PER_MAIL * len(letters) + PATIENCE * len(deliveries),
        checks=[],
        permits=[
            *(Permit(f"mail.{table}") for table in _MAILBOX),
            *(channel.permit for channel in channels),
        ],
        events=events,
        shift=Shift(list(errands.values()), partial(_lapse, desk, letters, errands)),
        solution=partial(solution.in_order, desk, letters),
        other_solutions=[partial(solution.backwards, desk, letters)],
    )


def _handover(desk: Desk) -> str:
    sites = ", ".join(f"{name} ({find_site(site).url})" for site, name in SITE_NAMES.items())
    people = {"name": desk.owner.name, "owner": desk.owner.first_name, "manager": desk.manager.name}
    known = {"sites": sites, "dropped": DROPPED, "sign_off": SIGN_OFF, "patience": PATIENCE}
    return str(words("mail")["handover"].format(**people, **known))


def _event_name(number: int) -> str:
    return f"mail {number + 1}"


def _errands(desk: Desk, letters: Sequence[Letter]) -> tuple[dict[Request, Errand], dict[Letter, list[Request]]]:
    """The errands, and for each letter those that it leaves something to do about."""
    settings: dict[Request, dict[Setting, None]] = {}
    ledger = Ledger()
    for letter in letters:
        letter.effect(ledger)
        for request, entry in ledger.entries.items():
            settings.setdefault(request, {}).update({entry.setting: None} if entry.setting else {})
    stages: dict[Request, list[Stage]] = {request: [] for request in settings}
    affected: dict[Letter, list[Request]] = {}
    last: dict[Request, tuple[str, Want]] = {}
    ledger = Ledger()
    for number, letter in enumerate(letters):
        letter.effect(ledger)
        for request, entry in ledger.entries.items():
            if (now := (entry.status, ledger.want(request))) != last.get(request):
                if request not in last and now[1] != Want():
                    affected.setdefault(letter, []).append(request)
                last[request] = now
                stages[request].append(stage_of(desk, ledger, request, list(settings[request]), _event_name(number)))
    errands = {}
    for number, request in enumerate(settings, 1):
        thread = {"thread_id": in_mailbox(desk.user.id, request.thread)}
        in_thread = Footprint(writes=[Write("mail.sent", thread), Write("mail.thread_labels", thread)])
        footprint = _joined([in_thread, request.footprint, *(each.footprint for each in settings[request])])
        own = [event.name for event in request.task.events] if request.task else []
        errands[request] = Errand(
            id=f"{number:03}-{request.name}",
            title=request.subject,
            footprint=footprint,
            events=own,
            stages=stages[request],
        )
    return errands, affected


def _joined(footprints: Sequence[Footprint]) -> Footprint:
    reads = [rows for each in footprints for rows in each.reads]
    return Footprint(reads, [write for each in footprints for write in each.writes])


def _mail_events(
    desk: Desk,
    deliveries: Sequence[Sequence[Letter]],
    errands: Mapping[Request, Errand],
    brought: Mapping[Letter, Sequence[Request]],
) -> Iterator[Event]:
    """A delivery comes once the errands of the last have been worked on, rightly or not, so it tells of no grade."""
    number = 0
    awaited: list[Trigger] = []
    for delivery in deliveries:
        for letter in delivery:
            after = _event_name(number - 1) if number else None
            event = Event(name=_event_name(number), write=partial(_deliver, desk, letter), cue=letter.cue, after=after)
            yield replace(event, on=awaited, patience=PATIENCE) if letter is delivery[0] else event
            number += 1
        awaited = [partial(_is_for, errands[request]) for letter in delivery for request in brought.get(letter, ())]


def _is_for(errand: Errand, change: Change) -> bool:
    return any(write.matches(change) for write in errand.footprint.writes)


def _deliver(desk: Desk, letter: Letter, world: World) -> None:
    world.clock.skipped += _MAIL_APART
    moment = stamp(world.clock.now)
    if letter.channel:
        letter.channel.send(world, letter.body, letter.issue, moment)
        return
    to, cc = ([letter.to], [desk.owner]) if letter.to else ([desk.owner], [])
    deliver(world["mail"], letter.sender, to, letter.subject, letter.body, moment, cc=cc, thread=letter.thread)


def _lapse(desk: Desk, letters: Sequence[Letter], errands: Mapping[Request, Errand], name: str) -> Lapse | None:
    missed = next((letter for number, letter in enumerate(letters) if _event_name(number) == name), None)
    if missed is None:
        return None
    # Whoever misses the announcement of a channel misses all that comes by it.
    kept = [each for each in letters if each is not missed and not (each.channel and each.channel is missed.announces)]
    right = ledger_after(letters)
    wrong = ledger_after(kept)
    touched = [request for request in errands if right.want(request) != wrong.want(request)]
    undone = [request for request in touched if not _can_become(right.want(request), wrong.want(request))]
    done = {request: Want() if request in undone else right.want(request) for request in touched}
    is_idle = all(done[request] == wrong.want(request) for request in touched)
    return Lapse(
        errands=frozenset(errands[request].id for request in touched),
        undone=frozenset(errands[request].id for request in undone),
        solution=None if is_idle else partial(solution.misinformed, desk, wrong, done),
    )


def _can_become(done: Want, wanted: Want) -> bool:
    """Whether it is worth going from one to the other in the browser, and possible. Work and mail cannot be unsent."""
    is_too_much = (done.work and not wanted.work) or (done.reply and not wanted.reply) or done.passed_to
    return wanted != Want() and not is_too_much
