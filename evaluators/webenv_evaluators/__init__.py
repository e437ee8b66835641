"""Checks on an episode's changes, answer and tabs. docs/grading.md is the reference."""

from webenv_evaluators.answers.check import Answer, Impossible
from webenv_evaluators.answers.collections import AnyOf, ListOf, SetOf
from webenv_evaluators.answers.dates import Date
from webenv_evaluators.answers.kind import Kind
from webenv_evaluators.answers.match import match_answer
from webenv_evaluators.answers.measures import Distance, Duration
from webenv_evaluators.answers.nothing import Nothing
from webenv_evaluators.answers.numbers import Id, Money, Number
from webenv_evaluators.answers.plain import LONGEST_ANSWER
from webenv_evaluators.answers.record import Record
from webenv_evaluators.answers.text import Text, Url
from webenv_evaluators.answers.yes_no import Bool
from webenv_evaluators.combining import After, AllOf, Custom, OneOf
from webenv_evaluators.history import Never
from webenv_evaluators.inserted import Inserted
from webenv_evaluators.matchers import ANY, BLANK, Among, Containing, Matcher, Phone, SameText, Satisfies
from webenv_evaluators.rows import PARENT, Deleted, Permit, Unchanged, Updated
from webenv_evaluators.tabs import AtPage, Unsent

__all__ = [
    "ANY",
    "BLANK",
    "LONGEST_ANSWER",
    "PARENT",
    "After",
    "AllOf",
    "Among",
    "Answer",
    "AnyOf",
    "AtPage",
    "Bool",
    "Containing",
    "Custom",
    "Date",
    "Deleted",
    "Distance",
    "Duration",
    "Id",
    "Impossible",
    "Inserted",
    "Kind",
    "ListOf",
    "Matcher",
    "Money",
    "Never",
    "Nothing",
    "Number",
    "OneOf",
    "Permit",
    "Phone",
    "Record",
    "SameText",
    "Satisfies",
    "SetOf",
    "Text",
    "Unchanged",
    "Unsent",
    "Updated",
    "Url",
    "match_answer",
]
