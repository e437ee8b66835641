"""What a shift's mail adds up to, and what makes that fair."""

from functools import cache

import pytest

from webenv import registry
from webenv.task.instance import instantiate
from webenv.world import Row
from webenv_sites.mail.parties import Party
from webenv_tasks.shift.ledger import Duty, Entry, Ledger, Request, ValueRule, Want, ledger_after
from webenv_tasks.shift.settings import Price

ANN, BOB = Party("Ann Low", "ann@example.org"), Party("Bob Ray", "bob@example.org")


def ask(ledger, value, *, morning=1000, leader=None, sender=ANN):
    request = Request(name="routine.price", occasion="", sender=sender, subject="", thread=0, sites=("admin",))
    setting = Price(Row({}), morning)
    ledger.add(request, Entry(setting=setting, value=value, leader=leader))
    return request, setting


def test_a_rule_alters_only_the_values_that_are_given_while_it_is_in_force():
    ledger = Ledger()
    early, first = ask(ledger, 1200)
    ledger.rules["price"] = ValueRule(kind="price", apply=lambda setting, value: value + 5)
    _, second = ask(ledger, 1300)
    assert (ledger.value_of(first), ledger.value_of(second)) == (1200, 1305)
    ledger.give(early, 1400)
    del ledger.rules["price"]
    assert (ledger.value_of(first), ledger.value_of(second)) == (1405, 1305)


def test_followers_go_with_their_leader_through_a_correction_a_withdrawal_and_a_wrong_record():
    ledger = Ledger()
    request, leader = ask(ledger, 1200)
    _, follower = ask(ledger, -50, morning=2000, leader=leader)
    _, last = ask(ledger, 20, morning=3000, leader=follower)
    seen = [ledger.value_of(last)]
    for change in (
        lambda: ledger.give(request, 1500),
        lambda: ledger.move(request, "live", "dropped"),
        lambda: ledger.move(request, "dropped", "live"),
        lambda: ledger.give(request, 900, Price(Row({}), 800)),
    ):
        change()
        seen.append(ledger.value_of(last))
    assert seen == [1170, 1470, 970, 1470, 970]


def test_a_duty_holds_for_the_requests_that_it_covered_when_they_came():
    ledger = Ledger()
    before, _ = ask(ledger, 1200)
    ledger.duties = [Duty(giver=BOB, name="", covers=lambda request: request.sender == ANN, label="Board")]
    during, _ = ask(ledger, 1200)
    by_another, _ = ask(ledger, 1200, sender=BOB)
    ledger.duties = [Duty(giver=BOB, name="", covers=lambda request: True, pass_to=BOB)]
    passed_on, _ = ask(ledger, 1200)
    assert [ledger.want(each).labels for each in (before, during, by_another)] == [set(), {"Board"}, set()]
    assert ledger.want(passed_on) == Want(passed_to=BOB)


@cache
def deliveries(seed):
    """Each delivery of a long day, with the ledger before and after it."""
    instance = instantiate(registry.template("shift.100"), seed)
    instance.world.close()
    letters = instance.task.solution.args[1]
    starts = [number for number, event in enumerate(instance.task.events[: len(letters)]) if event.patience]
    ends = [*starts[1:], len(letters)]
    return [
        (letters[start:end], letters[:start], ledger_after(letters[:start]), ledger_after(letters[:end]))
        for start, end in zip(starts, ends, strict=True)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_templates_work_is_never_called_off_once_it_could_have_been_done(seed):
    for *_, before, after in deliveries(seed):
        assert [each for each in before.entries if before.want(each).work and not after.want(each).work] == []
    assert all(entry.status != "pending" for entry in after.entries.values())


def test_a_message_that_is_no_mail_was_announced_or_stands_where_the_agent_must_go():
    unannounced = 0
    for letters, earlier, before, _ in (delivery for seed in range(3) for delivery in deliveries(seed)):
        announced = {letter.announces for letter in earlier}
        for letter in (each for each in letters if each.channel and each.channel not in announced):
            unannounced += 1
            told = ledger_after([*earlier, *letters[: letters.index(letter)]])
            (setting,) = [
                each.setting for each in told.entries.values() if each.setting and each.setting.row is letter.issue
            ]
            assert told.value_of(setting) != before.value_of(setting)
    assert unannounced
