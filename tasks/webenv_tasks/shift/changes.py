"""Mail about earlier errands: it corrects, withdraws or approves them, or only sounds as if it did.

A standing instruction alters the values that mail gives. So a change that gives none, such as "50 cents more", is made
only while no instruction on its kind is in force, and nobody has to wonder whether that applies.
"""

from collections.abc import Callable

from webenv_sites.kit.money import dollars
from webenv_tasks.shift.ledger import Entry, Ledger, Request, Status
from webenv_tasks.shift.office import Office
from webenv_tasks.shift.requests import draw_value
from webenv_tasks.shift.settings import Due, Setting

_BY_THE_MANAGER = 0.25
_LEAST_STOCK = 20
"""Below it no quantity is lowered, so that none reaches 0, those that follow it included."""


def correct(office: Office) -> bool:
    """Give a new value."""
    if not (found := _some_routine(office, lambda setting, entry: setting.kind != "hold", is_erasing=True)):
        return False
    request, setting, entry = found
    _, value = draw_value(office, setting.kind, setting)
    if value == entry.value:
        return False
    facts = {"occasion": request.occasion, "new": setting.shown(value), "what": office.say(f"what_{setting.kind}")}

    def effect(ledger: Ledger) -> None:
        ledger.give(request, value)

    if office.rng.random() < _BY_THE_MANAGER:
        cue = office.say("overrule", sender=request.sender.first_name, **facts)
        office.mention(office.desk.manager, cue, effect, "minutes_subject")
    else:
        office.follow_up(request, office.say("correct", **facts), effect)
    return True


def adjust(office: Office) -> bool:
    """Change a value by an amount."""
    if not (found := _some_routine(office, lambda setting, entry: setting.steps and _is_unruled(office, setting))):
        return False
    request, setting, entry = found
    amount = _some_step(office, setting, entry.value)
    facts = {"what": office.say(f"what_{setting.kind}"), "difference": setting.difference(amount)}
    cue = office.say("adjust", occasion=request.occasion, **facts)
    office.follow_up(request, cue, lambda ledger: _add(ledger, request, amount))
    return True


def go_back(office: Office) -> bool:
    """Return to the value that the request began with."""

    def has_moved(setting: Setting, entry: Entry) -> bool:
        return entry.value != entry.first_value and _is_unruled(office, setting) and setting not in office.corrected

    if not (found := _some_routine(office, has_moved, is_erasing=True)):
        return False
    request, setting, _ = found

    def effect(ledger: Ledger) -> None:
        if entry := ledger.entries.get(request):
            ledger.change(request, value=entry.first_value)

    office.follow_up(
        request, office.say("go_back", occasion=request.occasion, what=office.say(f"what_{setting.kind}")), effect
    )
    return True


def retarget(office: Office) -> bool:
    """Say that the request named the wrong record."""
    if not (found := _some_routine(office, lambda setting, entry: office.settings[setting.kind], is_erasing=True)):
        return False
    request, setting, _ = found
    meant, value = draw_value(office, setting.kind)
    office.corrected.add(meant)
    values = {"old": meant.shown(meant.morning), "new": meant.shown(value)}
    cue = office.say(f"retarget_{setting.kind}", occasion=request.occasion, name=meant.name, **values)
    office.follow_up(request, cue, lambda ledger: ledger.give(request, value, meant))
    return True


def withdraw(office: Office) -> bool:
    """What cannot be undone is withdrawn only by a mail that arrives together with its request."""
    options = [
        request
        for request, entry in office.ledger.entries.items()
        if entry.status == "live" and not (request.task and request.task.events) and not _is_commented(office, entry)
        if entry.setting or request in office.fresh
    ]
    if not options:
        return False
    request = office.rng.choice(options)
    office.withdrawn.append(request)
    cue = office.say("withdraw" if request.task else "withdraw_routine", occasion=request.occasion)
    office.follow_up(request, cue, lambda ledger: ledger.move(request, "live", "dropped"))
    return True


def reinstate(office: Office) -> bool:
    """Ask again for what was withdrawn."""
    entries = office.ledger.entries
    options = [each for each in office.withdrawn if not (it := entries[each].setting) or _is_unruled(office, it)]
    if not options:
        return False
    request = office.rng.choice(options)
    office.withdrawn.remove(request)
    cue = office.say("reinstate", occasion=request.occasion)
    office.follow_up(request, cue, lambda ledger: ledger.move(request, "dropped", "live"))
    return True


def comment(office: Office, request: Request) -> bool:
    """Correct a due date in a comment on its issue, which leaves a to-do, although no mail has said to look there.

    It must end a delivery that has given the agent another date to enter. That cannot be done but on the issue's page,
    where the comment then stands. Rules speak of mail, so none may be in force.
    """
    entry = office.ledger.entries[request]
    setting = entry.setting
    if not isinstance(setting, Due) or entry.status != "live" or entry.leader or not _is_unruled(office, setting):
        return False
    if not (channel := office.channel_of(request.sender, "gitlab")):
        return False
    _, value = draw_value(office, setting.kind, setting)
    cue = office.say("comment", occasion=request.occasion, new=setting.shown(value))
    if value == entry.value or not office.post(request, channel, cue, lambda ledger: ledger.give(request, value)):
        return False
    office.commented.add(setting)
    return True


def decide(office: Office) -> bool:
    """The manager approves or refuses a request that waits for that."""
    waiting = [request for request, entry in office.ledger.entries.items() if entry.status == "pending"]
    if not waiting:
        return False
    request = waiting[0]
    is_approved = office.rng.random() < 0.7
    cue = office.say(
        "approve" if is_approved else "refuse", occasion=request.occasion, sender=request.sender.first_name
    )
    status: Status = "live" if is_approved else "dropped"
    office.mention(office.desk.manager, cue, lambda ledger: ledger.move(request, "pending", status), "minutes_subject")
    return True


def muse(office: Office) -> bool:
    """Name another value, without asking for it."""
    if not (found := _some_routine(office, lambda setting, entry: setting.kind != "hold")):
        return False
    request, setting, entry = found
    # Turning down the value that is in force would read as a withdrawal.
    if (value := setting.another(office.rng)) == entry.value:
        return False
    speaker = office.rng.choice([request.sender, *office.desk.staff])
    facts = {"what": office.say(f"what_{setting.kind}"), "new": setting.shown(value)}
    rule = "muse" if speaker == request.sender else "opine"
    office.mention(speaker, office.say(rule, occasion=request.occasion, sender=request.sender.first_name, **facts))
    return True


def sweep(office: Office) -> bool:
    """Change all of one colleague's requests of a kind at once, or those of them that pass a test."""
    if not (found := _some_routine(office, lambda setting, entry: _is_unruled(office, setting))):
        return False
    request, setting, entry = found
    sender = request.sender
    theirs = [each for each in office.ledger.of_kind(setting.kind, sender).values() if each.status != "dropped"]
    if len(theirs) < 2 or any(each.status != "live" or each.leader for each in theirs):
        return False
    cue, change = _sweeping(office, setting, entry, theirs)

    def effect(ledger: Ledger) -> None:
        for each, standing in ledger.of_kind(setting.kind, sender).items():
            if standing.status == "live" and not standing.leader:
                change(ledger, each)

    office.mention(sender, cue, effect)
    return True


def _sweeping(
    office: Office, setting: Setting, entry: Entry, theirs: list[Entry]
) -> tuple[str, Callable[[Ledger, Request], None]]:
    """The words of a sweep that takes in this entry, and what it does to one errand."""
    if setting.kind == "hold":
        limit = (setting.row.total // 1000 + 1) * 1000 + 500
        if any(each.setting and each.setting.row.total == limit for each in theirs):
            limit += 100

        def release(ledger: Ledger, request: Request) -> None:
            if (held := ledger.entries[request].setting) and held.row.total < limit:
                ledger.move(request, "live", "dropped")

        return office.say("sweep_hold", limit=dollars(limit)), release
    if setting.kind == "assignee":
        successor = (entry.value + office.rng.randrange(1, len(office.desk.team))) % len(office.desk.team)

        def hand_on(ledger: Ledger, request: Request) -> None:
            if ledger.entries[request].value == entry.value:
                ledger.change(request, value=successor)

        return office.say("sweep_assignee", old=setting.shown(entry.value), new=setting.shown(successor)), hand_on
    amount = _some_step(office, setting, min(each.value for each in theirs))
    cue = office.say(f"sweep_{setting.kind}", difference=setting.difference(amount))
    return cue, lambda ledger, request: _add(ledger, request, amount)


def _some_routine(
    office: Office, fits: Callable[[Setting, Entry], object], is_erasing: bool = False
) -> tuple[Request, Setting, Entry] | None:
    """A live errand with a value of its own. It is likelier if others follow it, or if its sender has a channel."""
    entries = office.ledger.entries
    leaders = [entry.leader for entry in entries.values() if entry.status == "live"]
    options = [
        (request, entry.setting, entry)
        for request, entry in entries.items()
        if entry.setting and entry.status == "live" and not entry.leader and fits(entry.setting, entry)
        if not (is_erasing and _is_commented(office, entry))
    ]
    weights = [1 + 2 * leaders.count(setting) + 2 * (each.sender in office.channels) for each, setting, _ in options]
    return office.rng.choices(options, weights)[0] if options else None


def _is_commented(office: Office, entry: Entry) -> bool:
    """Such an errand gets no mail that would put an agent right which has overlooked the comment."""
    return entry.setting in office.commented


def _some_step(office: Office, setting: Setting, value: int) -> int:
    return office.rng.choice([step for step in setting.steps if step > 0 or value >= _LEAST_STOCK])


def _is_unruled(office: Office, setting: Setting) -> bool:
    return setting.kind not in office.ledger.rules


def _add(ledger: Ledger, request: Request, amount: int) -> None:
    if entry := ledger.entries.get(request):
        ledger.change(request, value=entry.value + amount)
