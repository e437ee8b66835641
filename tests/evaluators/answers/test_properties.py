from hypothesis import given, settings
from hypothesis import strategies as st

from webenv_evaluators import (
    LONGEST_ANSWER,
    Answer,
    Date,
    Distance,
    Duration,
    Id,
    ListOf,
    Money,
    Number,
    Record,
    SetOf,
    Text,
    match_answer,
)

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)

EXPECTED = {
    "text": "Oak Desk",
    "number": 12,
    "money": 12,
    "date": "2023-03-12",
    "duration": 720,
    "distance": 12,
    "id": 12,
    "bool": True,
    "url": "http://shop.test/12",
    "none": None,
    "list": ["Oak Desk", 12],
    "set": ["Oak Desk", "12"],
    "any_of": ["Oak Desk", 12],
    "record": {"name": "Oak Desk", "lowest": 12},
}
PIECES = 'Oak Desk|12|0|9999999999|-|$|.|,| |\n|:|/|[|]|(|)|{|}|"|*|`|is |and |name|lowest|min|m|March |yes|no |N/A|http://|٣|²|\ud800'
odd_answers = st.text() | st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map("".join)
names = st.from_regex(
    r"[A-Z][a-zé]{3,8}(?:(?: |, | & |-| and |'s )[A-Z][a-z]{2,6}){0,3}(?: [0-9]{1,3})?", fullmatch=True
)
whole = st.integers(0, 10**9)
single_kinds = st.one_of(
    st.builds(Number, st.integers(-(10**9), 10**9) | st.decimals(-1000, 1000, places=2)),
    st.builds(Money, st.integers(-(10**9), 10**9)),
    st.builds(Date, st.dates()),
    st.builds(Duration, st.integers(0, 300_000)),
    st.builds(Distance, whole),
    st.builds(Id, whole),
    st.builds(Text, names),
)
several = st.lists(single_kinds, min_size=1, max_size=5)
records = st.builds(lambda one, other: Record(left=one, right_hand=other), single_kinds, single_kinds)


def accepted(kind, answer):
    return Answer(kind).read(answer)[0] == "right"


@quick
@given(odd_answers)
def test_no_answer_raises(answer):
    assert all(match_answer(kind, expected, answer) in (True, False) for kind, expected in EXPECTED.items())


def test_long_and_deep_answers_fail():
    for piece in [*PIECES.split("|")[2:], '{"a":', "1,", "1. ", "ﷺ"]:
        for answer in (piece * (LONGEST_ANSWER // len(piece)), piece * 10**6):
            assert not any(match_answer(kind, EXPECTED[kind], answer) for kind in EXPECTED.keys() - {"none", "bool"})


@quick
@given(single_kinds | st.builds(ListOf, several) | st.builds(SetOf, several) | records)
def test_the_right_answer_passes_unless_it_is_denied_or_hedged(kind):
    right = Answer(kind).right_answer()
    assert accepted(kind, f"```\n{right}\n```")
    for wrong in (f"Not {right}", f"It isn't {right}.", f"Maybe {right}", f"{right}?", f"{right} or something"):
        assert not accepted(kind, wrong)


@quick
@given(single_kinds, st.from_regex(r"q[a-z]{2,6}x", fullmatch=True))
def test_a_word_that_is_not_understood_fails_wherever_it_stands(kind, word):
    words = ["The", "result", "is", kind.written()]
    assert accepted(kind, " ".join(words))
    for place in range(len(words) + 1):
        assert not accepted(kind, " ".join([*words[:place], word, *words[place:]]))


@quick
@given(st.sampled_from([Number, Money, Duration, Distance, Id]), whole.filter(bool), st.integers(1, 999))
def test_another_value_fails_alone_and_beside_the_right_one(kind, value, step):
    value %= 300_000
    right, other = kind(value).written(), kind(value + step).written()
    for wrong in (other, f"{right}, {other}", f"{other} and {right}", f"{right}\n{other}"):
        assert not accepted(kind(value), wrong)
