"""On the classifieds site, a shortcut fails and a harmless extra passes."""

import re
from itertools import pairwise
from urllib.parse import urlencode

import pytest

from support.attempts import attempt
from webenv_evaluators.matchers import Exactly
from webenv_sites.classifieds.catalog import CONDITIONS, REGION_OF
from webenv_sites.kit.prose import slugify

SEEDS = [0, 1, 2, 1_000_000_000]


def scope_of(goal):
    """The filters for the category and the place that a goal names."""
    places = "|".join(REGION_OF)
    category, city, region = re.search(rf"under (.+?) in (?:({places})|the (.+?) region)", goal).groups()
    return {"category": slugify(category)}, {"city": city} if city else {"region": region}


def listed(tried, **filters):
    page = tried.client.get(f"/search?{urlencode(filters)}").page
    return [link["href"] for link in page.select("article h3 a")]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["open_by_color_and_pattern", "open_first_of_color", "open_mispriced"])
def test_the_first_listing_of_the_shelf_is_not_the_one(name, seed):
    with attempt(f"classifieds.{name}", seed) as tried:
        category, place = scope_of(tried.task.goal)
        passing = []
        for address in listed(tried, **category, **place):
            tried.client.get(address)
            passing.append(tried.verdict().success)
        assert passing.count(True) == 1 and not passing[0]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("overlooked", [None, "place", "condition", "rank"])
def test_the_phone_number_takes_every_clause(overlooked, seed):
    with attempt("classifieds.phone_of_seller", seed) as tried:
        goal = tried.task.goal
        category, place = scope_of(goal)
        filters = {
            "place": place,
            "condition": {"condition": next(key for key, label in CONDITIONS.items() if f" {label}" in goal[20:])},
            "rank": {"sort": "price-low" if "cheapest" in goal else "price-high"},
        }
        kept = {name: value for clause in filters if clause != overlooked for name, value in filters[clause].items()}
        page = tried.client.get(listed(tried, **category, **kept)[0])
        number = re.search(r"\(555\) [\d-]+", page.text)[0]
        assert tried.verdict(number).success == (overlooked is None)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_right_list_has_listings(seed):
    with attempt("classifieds.show_filtered", seed) as tried:
        query = tried.task.checks[0].query
        assert listed(tried, **{name: each.value for name, each in query.items() if isinstance(each, Exactly)})
        assert tried.verdict().success


def test_saving_a_listing_is_a_harmless_extra():
    with attempt("classifieds.open_mispriced") as tried:
        tried.client.get(tried.task.checks[0].url)
        tried.client.post(f"{tried.client.last.address}/save")
        verdict = tried.verdict()
        assert verdict.success and len(verdict.extras) == 1


def test_saving_one_too_many_fails_where_saving_is_the_task():
    with attempt("classifieds.save_all_of_color") as tried:
        wanted = [f"/listing/{check.columns['listing_id'].value}" for check in tried.task.checks]
        for address in wanted:
            tried.client.post(f"{address}/save")
        assert tried.verdict().success
        category, place = scope_of(tried.task.goal)
        other = next(address for address in listed(tried, **category, **place) if address not in wanted)
        tried.client.post(f"{other}/save")
        assert not tried.verdict().success


@pytest.mark.parametrize("seed", SEEDS)
def test_deleting_the_later_copy_instead_fails(seed):
    with attempt("classifieds.delete_earlier_copies", seed) as tried:
        db = tried.world["classifieds"]
        sql = "SELECT max(l.id) FROM listings l JOIN users u ON u.id = seller_id WHERE username = ? AND NOT sold"
        later = db.column(f"{sql} GROUP BY description HAVING count(*) = 2", tried.task.user)
        assert len(later) == 2
        tried.client.get("/my/listings")
        for number in later:
            tried.client.post(f"/listing/{number}/delete")
        assert len(tried.world.changes()) >= 2 and not tried.verdict().success


@pytest.mark.parametrize("name", ["delete_earlier_copies", "total_of_both_accounts", "reprice_by_color"])
def test_a_planted_listing_has_an_id_of_its_time(name):
    with attempt(f"classifieds.{name}") as tried:
        dates = tried.world["classifieds"].column("SELECT julianday(published_at) FROM listings ORDER BY id")
        assert max(earlier - later for earlier, later in pairwise(dates)) < 3
