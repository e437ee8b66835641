"""Mail that brings an errand: a template's task, a routine request, or a question on the day's own work."""

import re
from functools import partial
from typing import Any

from webenv.site import find_site
from webenv_sites.kit.prose import series
from webenv_sites.mail.parties import Party
from webenv_tasks.shift.desk import SITE_NAMES
from webenv_tasks.shift.ledger import Entry, Ledger, Request
from webenv_tasks.shift.office import Office
from webenv_tasks.shift.pool import Deck
from webenv_tasks.shift.recaps import open_recaps
from webenv_tasks.shift.settings import Setting

_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|mine|myself)\b")
_QUOTED = re.compile(r'"[^"]*"')
_NEEDS_APPROVAL = 0.14
_BITING = 0.7
"""How often a value is chosen such that the rule in force alters it."""
_LONGEST_CHAIN = 3


def from_template(office: Office, deck: Deck, may_wait: bool) -> bool:
    """Like every move, it returns whether there was a way to make it."""
    if not (dealt := deck.deal()):
        return False
    template, task, footprint = dealt
    goal = str(task.goal)
    # The accounts are the owner's, so "my" is right only in the owner's own mail.
    is_personal = _FIRST_PERSON.search(_QUOTED.sub("", goal))
    sender = office.desk.away if is_personal else office.rng.choice(office.desk.others)
    sites = tuple(site for site in template.sites if site in SITE_NAMES)
    known = {"is_question": template.kind == "answer", "task": task, "footprint": footprint}
    request = _request(office, template.id, sender, sites, **known)
    homes = {find_site(site).url.rstrip("/") for site in template.sites}
    pages = [url for url in task.start if url.rstrip("/") not in homes]
    text = f"{goal}\n\n{office.say('page_to_start', pages=' and '.join(pages))}" if pages else goal
    _send(office, request, text, Entry(), may_wait and not task.events)
    return True


def routine(office: Office, may_wait: bool) -> bool:
    """Ask for a setting to be given a value."""
    kinds = [kind for kind, unused in office.settings.items() if unused]
    if not kinds:
        return False
    ruled = [kind for kind in kinds if kind in office.ledger.rules]
    setting, value = draw_value(office, office.rng.choice(kinds + ruled))
    request = _routine_request(office, setting)
    _send(office, request, _asking(office, setting, value), Entry(setting=setting, value=value), may_wait)
    return True


def follower(office: Office) -> bool:
    """Ask for a setting to be kept in step with one that another errand is about."""
    ledger = office.ledger
    leaders = [
        entry.setting
        for entry in ledger.entries.values()
        if entry.setting and entry.setting.kind != "hold" and entry.status == "live"
        if office.settings[entry.setting.kind] and _chain_length(ledger, entry.setting) < _LONGEST_CHAIN
    ]
    if not leaders:
        return False
    leader = office.rng.choice(leaders)
    setting = office.settings[leader.kind].pop()
    gap = office.rng.choice(setting.steps or (0,))
    facts = {"name": setting.name, "old": setting.shown(setting.morning), "leader": leader.name}
    facts["topic"] = office.say(f"topic_{setting.kind}")
    text = office.say(f"follow_{setting.kind}", **facts, difference=setting.difference(gap) if gap else "")
    _send(office, _routine_request(office, setting), text, Entry(setting=setting, value=gap, leader=leader), False)
    return True


def for_another(office: Office) -> bool:
    """A request to a colleague, of which the desk gets a copy. It is no errand unless it is handed over later."""
    kinds = [kind for kind, unused in office.settings.items() if len(unused) > 1]
    if not kinds:
        return False
    setting = office.settings[office.rng.choice(kinds)].pop()
    value = setting.another(office.rng)
    request = _routine_request(office, setting)
    other = office.rng.choice([each for each in office.desk.staff if each != request.sender])
    cue = _asking(office, setting, value)
    text = f"{_opening(office, request)} {cue}\n\n{office.say('only_copied', other=other.first_name)}"
    office.write(request.sender, request.subject, request.thread, text, cue, to=other)
    if _is_unruled(office.ledger, request):
        office.for_others.append((request, other, partial(_add, request, Entry(setting=setting, value=value))))
    return True


def handed_over(office: Office) -> bool:
    """Make an errand of a request that went to a colleague."""
    # It would be unclear whether a standing instruction goes by the time of the request or of the handover.
    open_ones = [each for each in office.for_others if _is_unruled(office.ledger, each[0])]
    if not open_ones:
        return False
    request, other, effect = chosen = office.rng.choice(open_ones)
    office.for_others.remove(chosen)
    office.mention(request.sender, office.say("hand_over", other=other.first_name, occasion=request.occasion), effect)
    return True


def recap(office: Office) -> bool:
    """Ask what the day's errands of one kind have come to. No mail may change them afterwards."""
    if not (options := open_recaps(office)):
        return False
    chosen = office.rng.choice(options)
    request = _request(office, chosen.name, chosen.sender, (chosen.site,), is_question=True, recap=chosen.answer)
    _send(office, request, chosen.text, Entry(), False)
    return True


def draw_value(office: Office, kind: str, setting: Setting | None = None) -> tuple[Setting, int]:
    """A value for a setting, or else for one that no mail has named, which then is named."""
    candidates = [setting] if setting else office.settings[kind]
    options = [(each, each.another(office.rng)) for each in office.rng.choices(candidates, k=12)]
    rule = office.ledger.rules.get(kind)
    biting = [each for each in options if rule and rule.apply(*each) != each[1]]
    chosen = biting[0] if biting and office.rng.random() < _BITING else options[0]
    if setting is None:
        candidates.remove(chosen[0])
    return chosen


def _chain_length(ledger: Ledger, setting: Setting) -> int:
    leader = next((entry.leader for entry in ledger.entries.values() if entry.setting is setting), None)
    return 1 + (_chain_length(ledger, leader) if leader else 0)


def _is_unruled(ledger: Ledger, request: Request) -> bool:
    return request.name.removeprefix("routine.") not in ledger.rules and not ledger.duties_for(request)


def _asking(office: Office, setting: Setting, value: int) -> str:
    """It gives the present value too, so that whoever has overwritten that can still put it back."""
    values = {"old": setting.shown(setting.morning), "new": setting.shown(value)}
    return office.say(f"ask_{setting.kind}", name=setting.name, **values)


def _routine_request(office: Office, setting: Setting) -> Request:
    sender = office.rng.choice(office.senders(setting.kind))
    return _request(office, f"routine.{setting.kind}", sender, (setting.site,))


def _request(office: Office, name: str, sender: Party, sites: tuple[str, ...], **known: Any) -> Request:
    occasion = office.new_occasion()
    subject = office.say("Request_subject", occasion=occasion, bare=occasion.removeprefix("the "))
    return Request(
        name=name, occasion=occasion, sender=sender, subject=subject, thread=office.new_thread(), sites=sites, **known
    )


def _opening(office: Office, request: Request) -> str:
    return office.say("opening", occasion=request.occasion, sites=series(SITE_NAMES[site] for site in request.sites))


def _send(office: Office, request: Request, text: str, entry: Entry, may_wait: bool) -> None:
    is_plain = not any(duty.pass_to for duty in office.ledger.duties_for(request))
    is_plain &= not (entry.setting and entry.setting.kind in office.ledger.rules)
    paragraphs = [" ".join([*office.small_talk(0, 1), _opening(office, request)]), text]
    if may_wait and is_plain and office.rng.random() < _NEEDS_APPROVAL:
        paragraphs.append(office.say("needs_approval"))
        entry = Entry(status="pending", setting=entry.setting, value=entry.value)
    cue = text.partition("\n")[0]
    office.write(
        request.sender, request.subject, request.thread, "\n\n".join(paragraphs), cue, partial(_add, request, entry)
    )
    office.fresh.append(request)


def _add(request: Request, entry: Entry, ledger: Ledger) -> None:
    ledger.add(request, entry)
