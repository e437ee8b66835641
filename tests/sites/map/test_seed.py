from collections import Counter
from itertools import combinations

import apsw
import pytest

from webenv_sites.kit.landmarks import BORDERS, landmarks
from webenv_sites.kit.people import population
from webenv_sites.kit.places import CITIES
from webenv_sites.map.atlas import atlas_of
from webenv_sites.map.geometry import Point, contains, degrees
from webenv_sites.map.locations import of_place
from webenv_sites.map.search import locate


def test_it_is_large_and_uneven(db):
    places = db.all("SELECT * FROM addressed_places")
    assert len(places) >= 3000
    assert Counter(place.city for place in places).most_common(1)[0][1] > 1200
    for column in ("alias", "phone", "website", "operator", "wheelchair"):
        assert 100 < sum(place[column] is None for place in places) < len(places) - 100
    names = Counter(place.key for place in places if not place.is_branch and place.kind != "district")
    assert max(names.values()) == 1
    assert max(Counter(place.name for place in places if place.is_branch).values()) > 20
    assert set(db.column("SELECT kind FROM edges")) >= {"motorway", "highway", "street", "cycleway", "footpath"}


def test_every_landmark_is_found_by_its_name_and_by_its_address(db):
    for landmark in landmarks(0):
        found = locate(db, landmark.name)
        assert found.label == f"{landmark.name}, {landmark.address.street}, {landmark.city}"
        assert found == locate(db, str(landmark.address))


def test_every_street_and_every_home_is_found(db):
    for city in CITIES:
        for street in city.streets:
            assert locate(db, f"2400 {street.name}, {city.name}, {city.region} {street.postcode}")
    for person in population(0):
        home = locate(db, str(person.address))
        assert f"{person.address.street}, {person.address.city}" in home.label


def test_a_label_or_an_alias_finds_its_place_and_no_other(db):
    for place in db.all("SELECT * FROM addressed_places"):
        location = of_place(place)
        assert locate(db, location.label) == location
        assert not place.alias or locate(db, place.alias) == location
        if place.id % 20 == 0:
            assert locate(db, ", ".join(degrees(location.point))).house == location.house


def test_the_drawn_borders_are_the_listed_ones(db):
    outlines = {shape.title: shape.points for shape in atlas_of(db).shapes if shape.kind == "region"}
    for one, other in combinations(outlines, 2):
        assert (
            (len(set(outlines[one]) & set(outlines[other])) > 1) == (other in BORDERS[one]) == (one in BORDERS[other])
        )
    for place in db.all("SELECT * FROM addressed_places WHERE prominence >= 2"):
        inside = [region for region, outline in outlines.items() if contains(outline, Point(place.x, place.y))]
        assert inside == [place.region]


def test_no_road_runs_into_the_sea(db):
    coast = atlas_of(db).outline("coast").points
    outer = (edge for edge in atlas_of(db).edges if edge.kind in ("motorway", "highway", "approach", "avenue"))
    assert all(contains(coast, edge.a) for edge in outer)


def test_roads_cannot_change_behind_the_copy_in_memory(db):
    with pytest.raises(apsw.ConstraintError, match="cannot change"):
        db.update("edges", 1, car=0)
