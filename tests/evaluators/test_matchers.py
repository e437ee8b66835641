import pytest

from webenv_evaluators import BLANK, Among, Containing, Phone, SameText, Satisfies


@pytest.mark.parametrize(
    ("matcher", "right", "wrong"),
    [
        (SameText('It\'s "fine" - ok'), ["it’s  “FINE” – ok\r\n"], ['It\'s "fine" - ok!', "", None]),
        (SameText("It fits well."), ["It fits well"], ["It fits well?", "It fits"]),
        (SameText("v1."), ["V1."], ["v1"]),
        (
            Containing("chess night", "3 May"),
            ["Chess\nnight: 3 May."],
            ["Chess evening, May 3rd", "chess night 13 May"],
        ),
        (Containing("45"), ["$45", "45.", "$45.00"], ["145", "45.99", "1.45", "45,000"]),
        (Containing("$45.10"), ["Refund $45.10."], ["$45.100"]),
        (Phone("(412) 555-0134"), ["4125550134", "+1 412.555.0134"], ["412 555 0135", "555-0134", None]),
        (Among([1, SameText("a")]), [1, "A"], [2, "1", None]),
        (BLANK, [None, "", " "], [0, "a"]),
        (Satisfies("even", lambda value: value % 2 == 0), [2], [3]),
    ],
)
def test_what_matches(matcher, right, wrong):
    assert [value for value in right + wrong if matcher.matches(value)] == right


def test_text_to_type_is_demanded_unless_it_is_to_be_looked_up():
    assert Containing("chess night", "3 May").demanded_text() == ("chess night", "3 May")
    assert Phone("555-0134").demanded_text() == ("555-0134",)
    assert not Containing("SKU-1", quoted=False).demanded_text()
    assert not SameText("SKU-1", quoted=False).demanded_text()


@pytest.mark.parametrize("make", [Containing, lambda: Containing(" "), lambda: Among([]), lambda: Among("ab")])
def test_a_matcher_that_says_nothing_is_refused(make):
    with pytest.raises(ValueError, match="needs"):
        make()
