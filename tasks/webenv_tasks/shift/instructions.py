"""Standing instructions: mail that governs the requests which come after it, until another ends or replaces it."""

from collections.abc import Callable, Iterator
from datetime import timedelta

from webenv.world.clock import TODAY
from webenv_sites.kit.money import dollars
from webenv_sites.mail.parties import Party
from webenv_tasks.kit import spoken
from webenv_tasks.shift.desk import RULE_LABELS, SITE_NAMES
from webenv_tasks.shift.ledger import Duty, Ledger, Request, ValueRule
from webenv_tasks.shift.office import Office
from webenv_tasks.shift.settings import ISSUE_LABELS, Assignee, Due, Setting, weekday

Apply = Callable[[Setting, int], int | None]
_BUSY_SITES = ("admin", "gitlab", "forum")
_FRIDAY = 4


def set_rule(office: Office) -> bool:
    """The manager says what to do with values of one kind. It replaces what was said on that kind before."""
    kinds = [kind for kind, unused in office.settings.items() if unused]
    if not kinds:
        return False
    kind = office.rng.choice(kinds)
    text, apply = office.rng.choice(list(_RULES[kind](office)))
    topic = office.say(f"topic_{kind}")
    lead = office.say("replace_rule" if kind in office.ledger.rules else "new_rule", topic=topic)
    rule = ValueRule(kind=kind, apply=apply)
    senders = " and ".join(each.first_name for each in office.senders(kind))
    cue = f"{lead} {text} {office.say('rule_scope', senders=senders)}"
    office.mention(office.desk.manager, cue, lambda ledger: ledger.rules.update({kind: rule}), "minutes_subject")
    return True


def end_rule(office: Office) -> bool:
    if not office.ledger.rules:
        return False
    kind = next(iter(office.ledger.rules))
    cue = office.say("end_rule", topic=office.say(f"topic_{kind}"))
    office.mention(office.desk.manager, cue, lambda ledger: ledger.rules.pop(kind, None), "minutes_subject")
    return True


def set_duty(office: Office) -> bool:
    """A colleague asks for something more to be done about some requests. Nobody has two such wishes at once."""
    busy = {duty.giver for duty in office.ledger.duties}
    givers = [each for each in office.desk.clerks if each not in busy]
    options = list(_duties(office, givers)) if givers else []
    if not options:
        return False
    cue, duty = office.rng.choice(options)
    office.mention(duty.giver, cue, lambda ledger: ledger.duties.append(duty))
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


def _duties(office: Office, givers: list[Party]) -> Iterator[tuple[str, Duty]]:
    rng = office.rng
    in_force = office.ledger.duties
    giver = rng.choice(givers)
    # Those who send more requests are named more often.
    senders = (*office.desk.staff, *office.desk.others, *[office.desk.away] * 3)
    person = rng.choice([each for each in senders if each != giver])
    site = rng.choice(_BUSY_SITES)
    scopes: dict[str, Callable[[Request], bool]] = {
        f"from {person.first_name}": lambda request: request.sender == person,
        f"about {SITE_NAMES[site]}": lambda request: site in request.sites,
    }
    if labels := [label for label in RULE_LABELS if all(duty.label != label for duty in in_force)]:
        label = rng.choice(labels)
        for scope, covers in scopes.items():
            name = office.say("label_duty_name", label=label)
            yield (
                office.say("label_duty", label=label, scope=scope),
                Duty(giver=giver, name=name, covers=covers, label=label),
            )
    asks_questions = person not in office.desk.clerks
    scope = rng.choice([*list(scopes)[0 if asks_questions else 1 :], "about the map or the encyclopedia"])
    within = scopes.get(scope, lambda request: not {"map", "wiki"}.isdisjoint(request.sites))
    copying = Duty(
        giver=giver,
        name=office.say("copy_duty_name"),
        covers=lambda request: request.is_question and within(request) and request.sender != giver,
        copy_to=giver,
    )
    yield office.say("copy_duty", scope=scope), copying
    if person != office.desk.away and not any(duty.pass_to for duty in in_force):
        name = office.say("pass_duty_name", person=person.first_name)
        passing = Duty(giver=giver, name=name, covers=lambda request: request.sender == person, pass_to=giver)
        yield office.say("pass_duty", person=person.first_name), passing
    theirs = {request.name for request in office.ledger.entries if request.sender == giver}
    kinds = [kind for kind in ("price", "stock", "due") if f"routine.{kind}" in theirs]
    if kinds and sum(duty.confirm for duty in in_force) < 3:
        kind = rng.choice(kinds)
        confirming = Duty(
            giver=giver,
            name="",
            covers=lambda request: (request.sender, request.name) == (giver, f"routine.{kind}"),
            confirm=True,
        )
        yield office.say("confirm_duty", what=office.say(f"what_{kind}")), confirming


def _price_rules(office: Office) -> Iterator[tuple[str, Apply]]:
    ending = office.rng.choice((49, 95, 99))
    yield office.say("rule_price_ending", cents=ending), lambda setting, value: value // 100 * 100 + ending
    extra = office.rng.choice((35, 60, 125))
    limit = office.rng.choice((3025, 3425, 3625))
    text = office.say("rule_price_extra", extra=dollars(extra), limit=dollars(limit))
    yield text, lambda setting, value: value + extra * (value > limit)
    most = office.rng.choice((150, 200, 250))
    yield office.say("rule_price_cut", most=dollars(most)), lambda setting, value: max(value, setting.morning - most)
    few = office.rng.choice((40, 50, 60))
    text = office.say("rule_price_scarce", extra=dollars(extra), few=few)
    yield text, lambda setting, value: value + extra * (setting.row.stock < few)


def _stock_rules(office: Office) -> Iterator[tuple[str, Apply]]:
    kept = office.rng.randint(2, 5)
    yield office.say("rule_stock_reserve", kept=kept), lambda setting, value: value - kept
    pack = office.rng.choice((4, 5, 6))
    yield office.say("rule_stock_packs", pack=pack), lambda setting, value: value // pack * pack
    limit = office.rng.choice((3000, 3300))
    text = office.say("rule_stock_dear", kept=kept, limit=dollars(limit))
    yield text, lambda setting, value: value - kept * (setting.row.price > limit)


def _hold_rules(office: Office) -> Iterator[tuple[str, Apply]]:
    limit = office.rng.choice((6000, 9000, 12000))
    text = office.say("rule_hold_small", limit=dollars(limit))
    yield text, lambda setting, value: None if setting.row.total < limit else value


def _due_rules(office: Office) -> Iterator[tuple[str, Apply]]:
    yield office.say("rule_due_friday"), lambda setting, value: value - (weekday(value) == _FRIDAY)
    monday = office.rng.choice([day for day in range(24, 56) if weekday(day) == 0])
    first, last, after = (spoken(TODAY + timedelta(monday + days)) for days in (0, 11, 14))
    text = office.say("rule_due_closed", first=first, last=last, after=after)
    yield text, lambda setting, value: monday + 14 if monday <= value <= monday + 11 else value
    label = office.rng.choice(ISSUE_LABELS)
    days = office.rng.choice((2, 3, 7))
    text = office.say("rule_due_label", label=label, days=days)
    yield text, lambda setting, value: value - days * (isinstance(setting, Due) and setting.label == label)


def _assignee_rules(office: Office) -> Iterator[tuple[str, Apply]]:
    team = office.desk.team
    away, stand_in = office.rng.sample(range(len(team)), 2)
    names = {"away": team[away].name, "other": team[stand_in].name}
    yield office.say("rule_assignee_away", **names), lambda setting, value: stand_in if value == away else value
    label = office.rng.choice(ISSUE_LABELS)
    text = office.say("rule_assignee_label", label=label, other=names["other"])
    yield text, lambda setting, value: stand_in if isinstance(setting, Assignee) and setting.label == label else value


_RULES = {
    "price": _price_rules,
    "stock": _stock_rules,
    "hold": _hold_rules,
    "due": _due_rules,
    "assignee": _assignee_rules,
}
