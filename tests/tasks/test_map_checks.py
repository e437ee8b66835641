"""The map's checks pass every way of putting the right thing on the screen, and nothing near it."""

import json
from pathlib import Path

import pytest

from webenv import registry
from webenv.outcome import Outcome, TabState
from webenv.site import new_world
from webenv_evaluators import Answer, Distance, Record
from webenv_sites.map import SITE
from webenv_sites.map.addresses import ORIGIN, directions_url, search_url
from webenv_sites.map.geometry import degrees
from webenv_sites.map.locations import of_place
from webenv_tasks.map.checks import ShowsNearby, ShowsRoute, address_of
from webenv_tasks.map.records import located, places


@pytest.fixture(scope="module")
def world():
    with new_world([SITE]) as world:
        yield world


@pytest.fixture(scope="module")
def museum(world):
    return places(world, "kind = 'museum'")[0]


def passes(check, world, address, *, active=True):
    tabs = (TabState(ORIGIN + address, active=active), TabState(ORIGIN, active=not active))
    return check.judge(Outcome(world, world, (), "", tabs)).passed


def test_every_family_has_a_template():
    families = json.loads((Path(__file__).parent / "families.json").read_text("utf-8"))
    templates = registry.templates("map")
    assert {each["family"] for each in families if each["site"] == "map"} == {each.family for each in templates}
    assert len(templates) >= 16


def test_a_route_is_judged_by_the_places_that_its_ends_stand_for(world, museum):
    cafe, namesake = map(of_place, places(world, "name = 'Beanhouse' AND city = ?", museum.city)[:2])
    check = ShowsRoute(of_place(museum), cafe, "foot")
    address = f"{museum.number} {museum.street}, {museum.city}"
    for start in (museum.name.upper(), museum.alias, address, ", ".join(degrees(of_place(museum).point))):
        for end in (cafe.label, cafe.whereabouts):
            assert passes(check, world, directions_url(start, end, "foot") + "#9/0/0")
    right = directions_url(museum.name, cafe.label, "foot")
    assert not passes(check, world, right, active=False)
    for wrong in (
        directions_url(museum.name, cafe.label),
        directions_url(museum.name, cafe.label, "bicycle"),
        directions_url(cafe.label, museum.name, "foot"),
        directions_url(museum.name, namesake.label, "foot"),
        directions_url(museum.name, "Beanhouse", "foot"),
        directions_url(museum.name, "", "foot"),
        directions_url(f"{museum.number + 2} {museum.street}, {museum.city}", cafe.label, "foot"),
        directions_url(museum.name + "." * 200, cafe.label, "foot"),
        directions_url(museum.name + "\0", cafe.label, "foot"),
        right.replace("directions", "search"),
    ):
        assert not passes(check, world, wrong), wrong


def test_a_house_may_be_given_by_its_coordinates(world, museum):
    house = located(world, f"1001 {museum.street}, {museum.city}")
    check = ShowsRoute(house, of_place(museum), None)
    assert passes(check, world, directions_url(" ".join(degrees(house.point)), museum.name, "bicycle"))


def test_a_search_nearby_is_judged_by_what_it_lists(world, museum):
    check = ShowsNearby("pharmacies", of_place(museum))
    for words in ("pharmacy near", "Drugstores around", "closest chemist to"):
        assert passes(check, world, search_url(f"{words} {museum.alias}") + "&page=2")
    for wrong in (
        f"banks near {museum.name}",
        f"Brightleaf Pharmacy near {museum.name}",
        f"pharmacy near {museum.city}",
    ):
        assert not passes(check, world, search_url(wrong))
    assert not passes(check, world, search_url(f"pharmacies in {museum.district}"))


def test_an_address_may_be_given_as_any_page_shows_it(world, museum):
    check = Answer(Record(address=address_of(world["map"], of_place(museum)), distance=Distance(1200)))
    line = f"{museum.number} {museum.street}"
    for address in (line, f"{line}, {museum.city}", f"{line}, {museum.city}, {museum.region} {museum.postcode}"):
        assert check.read(f"address: {address}; distance: 1.2 km")[0] == "right"
    for address in (museum.street, f"1{line}", f"{line}, Halvenby"):
        assert check.read(f"address: {address}; distance: 1.2 km")[0] != "right"
