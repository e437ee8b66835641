"""The proof that earlier decisions leave one way to decide the open cases.

A set of cases is a number with a bit for each, which makes trying every rule quick.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from webenv.world import World

Facts = Mapping[str, float | str | bool]
"""By name. A number is compared with thresholds, and a text or a truth value for equality."""
Rules = dict[int, str]
"""Rules in words, by the set of cases to which each says yes."""
Rivals = Callable[[Rules, int, int], Rules]
"""The rules that a reader might think of, given the tests of one fact and the precedents with a yes and with a no.

Those that cannot fit the precedents may be left out.
"""


@dataclass(frozen=True)
class Case:
    """All that a reader could take for a reason, and the decision that was made or is right.

    Args:
        facts: Every case has the same names.
        decision: Yes or no.
    """

    facts: Facts
    decision: bool


def one_test(tests: Rules, yes: int, no: int) -> Rules:
    """A test of one fact."""
    return tests


def and_or(tests: Rules, yes: int, no: int) -> Rules:
    """One test, or two joined by "and" or "or"."""
    passed_by_every_yes = [test for test in tests if test & yes == yes]
    failed_by_every_no = [test for test in tests if not test & no]
    both = {one & other: f"{tests[one]} and {tests[other]}" for one, other in combinations(passed_by_every_yes, 2)}
    either = {one | other: f"{tests[one]} or {tests[other]}" for one, other in combinations(failed_by_every_no, 2)}
    return both | either | tests


def any_two_tests(tests: Rules, yes: int, no: int) -> Rules:
    """Those of `and_or`, and that just one of two tests is passed."""
    pairs = (pair for pair in combinations(tests, 2) if _fits(pair[0] ^ pair[1], yes, no))
    exclusive = {one ^ other: f"{tests[one]} or {tests[other]}, but not both" for one, other in pairs}
    return exclusive | and_or(tests, yes, no)


def two_questions(tests: Rules, yes: int, no: int) -> Rules:
    """One question, and on each answer a decision or one more question.

    That takes in "and", "or", exceptions, two thresholds, and a change of mind on some day. Each question must tell
    some precedents apart, since nothing speaks for one that does not.
    """

    def deciding(branch: int) -> Rules:
        if not branch & no:
            return {branch: "yes"}
        if not branch & yes:
            return {0: "no"}
        return {test & branch: words for test, words in tests.items() if _fits(test, yes & branch, no & branch)}

    everyone = max(tests)
    rules: Rules = {}
    for first, words in tests.items():
        if first & (yes | no) not in (0, yes | no):
            for (one, then), (other, otherwise) in product(deciding(first).items(), deciding(everyone ^ first).items()):
                rules[one | other] = f"if {words} then {then}, else {otherwise}"
    return rules


def readings(settled: Sequence[Case], waiting: Sequence[Facts], rivals: Rivals) -> dict[tuple[bool, ...], str]:
    """Each way in which the rules that fit the precedents decide the waiting cases, with one such rule in words.

    Args:
        settled: The precedents.
        waiting: The facts of the cases to decide.
        rivals: The rules to try.
    """
    cases = [*(case.facts for case in settled), *waiting]
    yes, no = _bits(case.decision for case in settled), _bits(not case.decision for case in settled)
    return {
        tuple(bool(rule >> place & 1) for place in range(len(settled), len(cases))): words
        for rule, words in rivals(_tests(cases), yes, no).items()
        if _fits(rule, yes, no)
    }


@dataclass(frozen=True)
class OnlyRule:
    """The premise that some rule fits the settled cases, and that each one that does decides the waiting ones rightly.

    Args:
        settled: The precedents.
        waiting: The cases to decide.
        rivals: The rules to try. The right one must be among them.
    """

    settled: Sequence[Case]
    waiting: Sequence[Case]
    rivals: Rivals = one_test

    def violation(self, world: World) -> str | None:
        found = readings(self.settled, [case.facts for case in self.waiting], self.rivals)
        if not found:
            return "missing: no rule fits the settled cases"
        right = tuple(case.decision for case in self.waiting)
        wrong = (words for decisions, words in found.items() if decisions != right)
        return next((f"the rule {words!r} fits too, and decides a waiting case otherwise" for words in wrong), None)


def _bits(truths: Iterable[bool]) -> int:
    return sum(truth << place for place, truth in enumerate(truths))


def _fits(rule: int, yes: int, no: int) -> bool:
    return rule & (yes | no) == yes


def _tests(cases: Sequence[Facts]) -> Rules:
    """Each test of one fact, and its opposite. Waiting cases give thresholds too."""
    everyone = (1 << len(cases)) - 1
    found = {everyone: "always", 0: "never"}
    for name in cases[0]:
        values = [facts[name] for facts in cases]
        for value in dict.fromkeys(values):
            if isinstance(value, str | bool):
                words, chosen = f"{name} is {value}", _bits(each == value for each in values)
            else:
                words, chosen = f"{name} <= {value}", _bits(float(each) <= value for each in values)
            found |= {chosen: words, everyone ^ chosen: f"not {words}"}
    return found
