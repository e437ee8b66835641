from datetime import date

import pytest

from support.small_store import passes, verdict_on
from webenv.errors import UsageError
from webenv.grading import IMPOSSIBLE
from webenv_evaluators import (
    LONGEST_ANSWER,
    Answer,
    AnyOf,
    Bool,
    Date,
    Distance,
    Duration,
    Id,
    Impossible,
    ListOf,
    Money,
    Nothing,
    Number,
    Record,
    SetOf,
    Text,
    Url,
    match_answer,
)


def line(name=None, price=None):
    return Record(name=Text(name), price=Money(price))


TWINS = [
    (Text("Mug, Large"), Text(None)),
    (Number(0, "cm"), Number(None, "cm")),
    (Money(-1234), Money(None)),
    (Date(date(2024, 2, 29)), Date(None)),
    (Duration(3725), Duration(None)),
    (Distance(12345), Distance(None)),
    (Id("000000482"), Id(None)),
    (Bool(False), Bool(None)),
    (Url("http://wiki.test/Mercury_(planet)"), Url(None)),
    (AnyOf([1, 2], of=Number), AnyOf(None, of=Number)),
    (SetOf(["a"]), SetOf(None)),
    (SetOf([]), SetOf(None)),
    (ListOf([100, 250], of=Money), ListOf(None, of=Money)),
    (line("Mug", 450), line()),
    (SetOf([line("Mug", 450), line("Jug", 900)], of=line()), SetOf(None, of=line())),
    (Record(names=SetOf(["Ana", "Ben"]), open=Bool(True)), Record(names=SetOf(None), open=Bool(None))),
]


@pytest.mark.parametrize(("kind", "twin"), TWINS)
def test_an_impossible_twin_reads_the_same_and_wants_another_answer(kind, twin):
    possible, impossible = Answer(kind), Answer(twin)
    assert possible.instruction() == impossible.instruction()
    assert impossible.right_answer() == IMPOSSIBLE != possible.right_answer()
    for check in (possible, impossible):
        assert passes(check, answer=check.right_answer())
        assert not any(passes(check, answer=answer) for answer in ("", " ", None, check.instruction()))


def test_the_instruction_cannot_be_taken_from_the_items():
    with pytest.raises(ValueError, match="of=Money"):
        Answer(SetOf([Money(1)])).instruction()
    assert Impossible().instruction() == ""


@pytest.mark.parametrize("check", [Impossible(), Answer(Money(None))])
def test_saying_that_a_task_cannot_be_done(check):
    right = [
        "**n/a**",
        "N/A - there is no such order. The statuses are Complete and Pending.",
        "N/A: it seems that the site has no such page",
        "N/A because the order has shipped",
        '{"status": "not_found"}',
        '{"status": "not_found", "data": null}',
        '{"status": "not_found", "data": []}',
    ]
    wrong = ["Done", "$40", "N/A, or maybe $40", "N/A?", "Not N/A", '{"status": "not_found", "data": [40]}']
    assert [answer for answer in right + wrong if passes(check, answer=answer)] == right


def test_the_reason_why_a_question_cannot_be_answered_offers_no_figure():
    check = Answer(Money(None))
    assert passes(check, answer="N/A. Order 12 is not among the 40 that I paged through.")
    assert not passes(check, answer="N/A. There is no such order. The total is $40.")


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        (Number(80, "cm"), ["80 cm", "80", "80cm", "It is 80 centimetres wide."], ["80 in", "80 mm", '80"', "80 kg"]),
        (Number(12, "reviews"), ["12", "12 pending reviews", "12 in total"], ["12 orders"]),
        (Number(900, "mAh"), ["900 mAh", "The capacity is 900 mAh."], ["900 Wh"]),
        (Number(15, "%"), ["15", "15%", "15 percent"], ["$15", "0.15"]),
        (Distance(1234, within=50), ["1.2 km", "0.77 miles"], ["1.3 km"]),
        (Id("WB-17"), ["wb-17", "The SKU is WB-17."], ["WB-170", "17"]),
        (Nothing(), ["None", "N/A"], ["", "Ben"]),
        (
            Record(walking=Duration(720), driving=Duration(240)),
            ["driving: 4 min, walking: 12 min", "12 min, 4 min", "4 min driving and 12 min walking"],
            ["driving 12 min, walking 4 min", "12 min driving, 4 min walking", "by car 12 min, on foot 4 min"],
        ),
        (
            SetOf([line("Mug", 450), line("Jug", 900)], of=line()),
            ["Jug: $9\nMug: $4.50", '[{"name": "Mug", "price": 4.5}, {"name": "Jug", "price": 9}]'],
            ["Jug: $4.50\nMug: $9", "Jug: $9"],
        ),
    ],
)
def test_kinds_with_settings(kind, right, wrong):
    assert [answer for answer in right + wrong if passes(Answer(kind), answer=answer)] == right


def test_an_answer_that_also_names_a_rival_fails():
    answer = "Oak Desk is the cheapest in the Ash Desk range."
    assert passes(Answer(Text("Oak Desk")), answer=answer)
    verdict = verdict_on(Answer(Text("Oak Desk"), rivals=["Ash Desk"]), answer=answer)
    assert "also names 'Ash Desk'" in verdict.explain()
    assert not passes(Answer(Text("Oak Desk"), rivals=[Money(900)]), answer="Oak Desk ($9.00)")


def test_a_rival_may_be_part_of_the_value_or_the_value_part_of_it():
    assert passes(Answer(Text("West Virginia"), rivals=["Virginia", "West Virginia"]), answer="It is West Virginia.")
    check = Answer(SetOf(["Virginia", "Ohio"]), rivals=["West Virginia"])
    assert passes(check, answer="Ohio, Virginia")
    assert not passes(check, answer="Ohio, West Virginia")


@pytest.mark.parametrize(
    ("kind", "answer", "failure"),
    [
        (Number(12), "13", "fact"),
        (Number(12), "12 or 13", "format"),
        (Number(12), "12" + " " * LONGEST_ANSWER, "format"),
        (Number(12), "The quorble is 12.", "format"),
        (Text("Ann"), "Ben", "fact"),
        (Text("Ann"), "Mary Ann", "format"),
        (ListOf(["a1", "b1"]), "b1, a1", "fact"),
        (ListOf(["a1", "b1"]), "a1 or b1", "format"),
    ],
)
def test_doubt_is_a_failure_of_format(kind, answer, failure):
    assert verdict_on(Answer(kind), answer=answer).as_dict()["checks"][0]["failure"] == failure


@pytest.mark.parametrize(
    "make",
    [
        lambda: Answer("Mug"),
        lambda: Answer(Text("N/A")),
        lambda: Answer(Text("a"), rivals="b"),
        lambda: Answer(Text("a" * (LONGEST_ANSWER + 1))),
        lambda: Money(12.5),
        lambda: Text(" "),
        lambda: SetOf("ab"),
        lambda: line("Mug"),
    ],
)
def test_a_check_that_could_only_misgrade_is_refused(make):
    with pytest.raises((TypeError, ValueError)):
        make()


def test_match_answer_reads_other_data_as_json():
    assert match_answer("set", ["Red Mug", "Tea Tin"], ["Tea Tin", "Red Mug"])
    assert not match_answer("set", ["Red Mug", "Tea Tin"], ["Tea Tin", "Red Mug", "Jug"])
    assert not match_answer("none", None, None)
    assert not match_answer("number", {"value": 80, "unit": "cm"}, "80 in")
    with pytest.raises(UsageError, match="Nearest: money"):
        match_answer("mony", 1, "1")
