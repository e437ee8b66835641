"""Rules: standing instructions that alter the values which later mail gives, until they are ended or replaced."""

from collections.abc import Callable, Iterator
from datetime import timedelta

from webenv.world.clock import TODAY
from webenv_sites.kit.money import dollars
from webenv_tasks.kit import spoken
from webenv_tasks.shift.ledger import ValueRule
from webenv_tasks.shift.office import Office
from webenv_tasks.shift.settings import ISSUE_LABELS, Assignee, Due, Setting, weekday

Apply = Callable[[Setting, int], int | None]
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
