"""The proof that earlier decisions leave one way to decide the open cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from webenv.world import World


@dataclass(frozen=True)
class Case:
    """All that a reader could take for a reason, and the decision that was made or is right.

    Args:
        facts: By name. A number is compared with thresholds, and a text or a truth value for equality.
        decision: Yes or no.
    """

    facts: Mapping[str, float | str | bool]
    decision: bool


@dataclass(frozen=True)
class OnlyRule:
    """The premise that some rule fits the settled cases, and that each one that does decides the waiting ones rightly.

    Args:
        settled: The precedents.
        waiting: The cases to decide.
        paired: Whether the right rule has two conditions. Then any two, joined by "and" or "or", are a rival too.
    """

    settled: Sequence[Case]
    waiting: Sequence[Case]
    paired: bool = False

    def violation(self, world: World) -> str | None:
        # A set of cases is a number with a bit for each, which makes trying every pair of conditions quick.
        cases = [*self.settled, *self.waiting]
        known = (1 << len(self.settled)) - 1
        right = _bits([case.decision for case in cases])
        rules = _conditions(cases)
        if self.paired:
            rules |= dict(_pairs(rules, yes=right & known, no=~right & known))
        fitting = {chosen: words for chosen, words in rules.items() if chosen & known == right & known}
        if not fitting:
            return "missing: no rule fits the settled cases"
        rivals = (words for chosen, words in fitting.items() if chosen != right)
        return next((f"the rule {words!r} fits too, and decides a waiting case otherwise" for words in rivals), None)


def _bits(truths: Sequence[bool]) -> int:
    return sum(truth << place for place, truth in enumerate(truths))


def _conditions(cases: Sequence[Case]) -> dict[int, str]:
    """Each test of one fact, and its opposite, by the cases that pass. Waiting cases give thresholds too."""
    everyone = (1 << len(cases)) - 1
    found: dict[int, str] = {}
    for name in cases[0].facts:
        values = [case.facts[name] for case in cases]
        for value in dict.fromkeys(values):
            if isinstance(value, str | bool):
                words, chosen = f"{name} is {value}", _bits([each == value for each in values])
            else:
                words, chosen = f"{name} <= {value}", _bits([float(each) <= value for each in values])
            found |= {chosen: words, everyone ^ chosen: f"not {words}"}
    return found


def _pairs(conditions: Mapping[int, str], yes: int, no: int) -> Iterator[tuple[int, str]]:
    """Those that could fit: each half of an "and" must pass every yes, and each half of an "or" must fail every no."""
    for first, second in combinations([each for each in conditions if each & yes == yes], 2):
        yield first & second, f"{conditions[first]} and {conditions[second]}"
    for first, second in combinations([each for each in conditions if not each & no], 2):
        yield first | second, f"{conditions[first]} or {conditions[second]}"
