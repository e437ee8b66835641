"""Tells whether some tokens have a shape that a grammar lists. It takes polynomial time, however ambiguous that is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

_RULE = re.compile(r"^(<\w+>) =(.*(?:\n +.*)*)", re.MULTILINE)
_Places = frozenset[int]


@dataclass(frozen=True)
class _Part:
    words: frozenset[str]
    rules: tuple[str, ...]
    optional: bool
    repeats: bool


class Grammar:
    """Rules such as `<stop> = ./! NEWLINE? | NEWLINE`, which go on over indented lines. None may start with itself.

    `|` separates shapes and `/` the choices for one place. `?` makes a place optional, and `*` also repeats it.
    A choice is a rule, or a label that a token must have.
    """

    def __init__(self, source: str) -> None:
        self._rules = {
            name: [[_part(place) for place in shape.split()] for shape in shapes.split("|")]
            for name, shapes in _RULE.findall(source)
        }
        parts = [part for shapes in self._rules.values() for shape in shapes for part in shape]
        if undefined := {rule for part in parts for rule in part.rules} - self._rules.keys():
            raise ValueError(f"The grammar uses {', '.join(sorted(undefined))} without defining it.")

    def fits(self, rule: str, tokens: Sequence[frozenset[str]]) -> bool:
        """Each token is given as all of its labels."""

        @cache
        def after_rule(name: str, start: int) -> _Places:
            return frozenset().union(*(after_shape(shape, start) for shape in self._rules[name]))

        def after_shape(shape: Sequence[_Part], start: int) -> _Places:
            places = frozenset([start])
            for part in shape:
                if not (places := _after(part, places, after_one)):
                    break
            return places

        def after_one(part: _Part, start: int) -> _Places:
            is_next = start < len(tokens) and not part.words.isdisjoint(tokens[start])
            return frozenset([start + 1] * is_next).union(*(after_rule(name, start) for name in part.rules))

        return len(tokens) in after_rule(rule, 0)


def _after(part: _Part, starts: _Places, after_one: Callable[[_Part, int], _Places]) -> _Places:
    reached = starts if part.optional else frozenset()
    while new := frozenset().union(*(after_one(part, start) for start in starts)) - reached:
        reached |= new
        starts = new if part.repeats else frozenset()
    return reached


def _part(place: str) -> _Part:
    choices = place.rstrip("?*").split("/")
    rules = tuple(choice for choice in choices if re.fullmatch(r"<\w+>", choice))
    return _Part(frozenset(choices).difference(rules), rules, place[-1] in "?*", place[-1] == "*")
