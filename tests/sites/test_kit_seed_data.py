"""The parts of the kit that seed data is made with."""

from datetime import datetime
from random import Random

import pytest

from webenv_sites.kit.chance import moments, skewed
from webenv_sites.kit.money import dollars
from webenv_sites.kit.passwords import check_password, hash_password
from webenv_sites.kit.people import SIZE, population
from webenv_sites.kit.places import CITIES
from webenv_sites.kit.prose import Grammar, slugify


@pytest.mark.parametrize(("cents", "text"), [(0, "$0.00"), (5, "$0.05"), (123450, "$1,234.50"), (-501, "-$5.01")])
def test_dollars(cents, text):
    assert dollars(cents) == text


def test_a_password_fits_only_its_own_account():
    stored = hash_password("ann", "secret")
    assert check_password("ann", "secret", stored)
    assert not check_password("ann", "Secret", stored)
    assert not check_password("bob", "secret", stored)


@pytest.mark.parametrize("field", ["username", "email", "phone", "address"])
def test_people_can_be_told_apart(field):
    assert len({getattr(person, field) for person in population(0)}) == SIZE


def test_people_live_on_streets_that_exist():
    streets = {(city.name, street.name, street.postcode) for city in CITIES for street in city.streets}
    homes = [person.address for person in population(0)]
    assert {(home.city, home.street.split(" ", 1)[1], home.postcode) for home in homes} <= streets
    assert all(person.email.endswith(".example") for person in population(0))


def test_a_grammar_reaches_every_wording():
    grammar, rng = Grammar({"fruit": ["apple", "[|ripe ]pear"]}), Random(0)
    found = {grammar.expand("[{Fruit}|a(n) {fruit}] for {who}", rng, who="[Al]") for _ in range(200)}
    assert found == {f"{text} for [Al]" for text in ("Apple", "Pear", "Ripe pear", "an apple", "a pear", "a ripe pear")}


@pytest.mark.parametrize("text", ["an 8 oz", "an 18 V", "a 180 g", "a 1.8 L", "an hour", "a USB", "an A5", "a unit"])
def test_articles_follow_the_sound(text):
    assert Grammar().expand("a(n) " + text.split(" ", 1)[1], Random(0)) == text


def test_an_unclosed_bracket_is_refused():
    with pytest.raises(ValueError, match="do not pair up"):
        Grammar().expand("[a|b", Random(0))


def test_slugs_drop_accents_and_punctuation():
    assert slugify("Zoë O'Neil & Co.") == "zoe-oneil-co"


def test_skewed_picks_favor_the_first_and_can_leave_out_the_last():
    items, rng = skewed("abcd"), Random(0)
    picks = [items.pick(rng, among_first=3) for _ in range(2_000)]
    assert picks.count("a") > picks.count("b") > picks.count("c") > picks.count("d") == 0


def test_moments_are_in_order_and_in_range():
    start, end = datetime(2025, 1, 1), datetime(2025, 1, 3)
    found = [start, *moments(Random(0), 50, start, end), end]
    assert len(found) == 52
    assert found == sorted(found)
