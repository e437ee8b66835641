"""Duties: standing instructions to do something more about some requests, such as to label or to forward them."""

from collections.abc import Callable
from dataclasses import replace

from webenv_sites.mail.parties import Party
from webenv_tasks.shift.desk import RULE_LABELS, SITE_NAMES
from webenv_tasks.shift.ledger import Duty, Ledger, Request
from webenv_tasks.shift.office import Office
from webenv_tasks.shift.prose import words

Scope = tuple[str, Callable[[Request], bool]]
"""Words that follow "request", and the test that they stand for."""
_BUSY_SITES = ("admin", "gitlab", "forum")
_BACKDATED = 0.35


def ask_for_label(office: Office) -> bool:
    """Some of these reach back to the start of the day. No label is asked for twice."""
    if not (labels := [label for label in RULE_LABELS if label not in office.labels_asked_for]):
        return False
    label = office.rng.choice(labels)
    office.labels_asked_for.add(label)
    giver = office.rng.choice(office.desk.clerks)
    scope, covers = _some_scope(office, [each for each in _senders(office) if each != giver])
    duty = Duty(giver=giver, name=office.say("label_duty_name", label=label), covers=covers, label=label)
    if office.rng.random() > _BACKDATED or not any(map(covers, office.ledger.entries)):
        return _announce(office, office.say("label_duty", label=label, scope=scope), duty)

    def effect(ledger: Ledger) -> None:
        ledger.duties.append(duty)
        for request, entry in ledger.entries.items():
            if covers(request):
                ledger.entries[request] = replace(entry, duties=(*entry.duties, duty))

    office.for_others = [each for each in office.for_others if not covers(each[0])]
    office.mention(giver, office.say("backdated_label_duty", label=label, scope=scope), effect)
    return True


def ask_for_copies(office: Office) -> bool:
    """Clerks ask, and their own questions are left out, since they get those answers anyway."""
    copied = {duty.copy_to for duty in office.ledger.duties}
    if not (givers := [each for each in office.desk.clerks if each not in copied]):
        return False
    giver = office.rng.choice(givers)
    scope, within = _some_scope(office, [*office.desk.others, office.desk.away])

    def covers(request: Request) -> bool:
        return request.is_question and within(request) and request.sender != giver

    duty = Duty(giver=giver, name=office.say("copy_duty_name"), covers=covers, copy_to=giver)
    return _announce(office, office.say("copy_duty", scope=scope), duty)


def ask_to_pass_on(office: Office) -> bool:
    if any(duty.pass_to for duty in office.ledger.duties):
        return False
    giver, person = office.rng.sample(office.desk.staff, 2)
    name = office.say("pass_duty_name", person=person.first_name)
    duty = Duty(giver=giver, name=name, covers=lambda request: request.sender == person, pass_to=giver)
    return _announce(office, office.say("pass_duty", person=person.first_name), duty)


def ask_to_confirm(office: Office) -> bool:
    confirmed = {duty.giver for duty in office.ledger.duties if duty.confirm}
    options = [(kind, each) for kind in ("price", "stock", "due") for each in office.senders(kind)]
    if not (options := [each for each in options if each[1] not in confirmed]):
        return False
    kind, giver = office.rng.choice(options)

    def covers(request: Request) -> bool:
        return (request.sender, request.name) == (giver, f"routine.{kind}")

    duty = Duty(giver=giver, name="", covers=covers, confirm=True)
    return _announce(office, office.say("confirm_duty", what=office.say(f"what_{kind}")), duty)


def announce_channel(office: Office) -> bool:
    """A colleague says that they may follow up elsewhere than by mail. At most one does so for each site."""
    in_use = {letter.announces.site: letter.sender for letter in office.letters if letter.announces}
    kinds = {"forum": ("price", "stock"), "gitlab": ("due", "assignee")}
    options = [
        (site, person)
        for site in kinds
        for kind in kinds[site]
        for person in office.senders(kind)
        if site not in in_use and person not in in_use.values()
    ]
    if not options:
        return False
    site, person = office.rng.choice(options)
    if not (channel := office.channel_of(person, site)):
        return False
    office.mention(person, office.say(f"{site}_channel", username=channel.theirs.username))
    office.letters[-1] = replace(office.letters[-1], announces=channel)
    return True


def end_duty(office: Office) -> bool:
    """Passing requests on ends first, since it leaves little to do. Confirming never ends: one too many is harmless."""
    options = [duty for duty in office.ledger.duties if not duty.confirm]
    if not options:
        return False
    duty = next((each for each in options if each.pass_to), None) or office.rng.choice(options)

    def effect(ledger: Ledger) -> None:
        ledger.duties = [each for each in ledger.duties if each is not duty]

    office.mention(duty.giver, office.say("end_duty", duty=duty.name), effect)
    return True


def _announce(office: Office, cue: str, duty: Duty) -> bool:
    office.mention(duty.giver, cue, lambda ledger: ledger.duties.append(duty))
    return True


def _senders(office: Office) -> list[Party]:
    """Those who send more requests come more often."""
    return [*office.desk.staff, *office.desk.others, *[office.desk.away] * 3]


def _some_scope(office: Office, senders: list[Party]) -> Scope:
    rng = office.rng
    person = rng.choice(senders)
    site = rng.choice(_BUSY_SITES)
    nouns = rng.sample(words("office")["occasions"], 2)
    scopes: list[Scope] = [
        (f"from {person.first_name}", lambda request: request.sender == person),
        (f"about {SITE_NAMES[site]}", lambda request: site in request.sites),
        (f"out of any {nouns[0]} or {nouns[1]}", lambda request: request.occasion.rpartition(" ")[2] in nouns),
    ]
    return rng.choice(scopes)
