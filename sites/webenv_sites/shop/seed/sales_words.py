"""The prose of order comments, customer notes and returns."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

from webenv_sites.kit.chance import pick
from webenv_sites.kit.prose import Grammar, vocabulary
from webenv_sites.shop.seed.basics import DATA


@cache
def sales_words() -> dict[str, Any]:
    return vocabulary(DATA / "sales.toml")


@cache
def _grammar() -> Grammar:
    return Grammar(sales_words()["grammar"])


def write_one(rng: Random, patterns: Sequence[str], **facts: str) -> str:
    """`name` is the fact for the customer's first name."""
    return _grammar().expand(pick(rng, patterns), rng, **facts)


def return_reason(rng: Random, cause: str) -> str:
    """What a customer writes. The causes are the reasons that a refund can be given."""
    return write_one(rng, [f"{{opening}}{text}{{closing}}" for text in sales_words()["return_reasons"][cause]])
