"""The site's routes against a second computation, which shares no code with it and reads only the stored rows."""

from collections import defaultdict, deque
from fractions import Fraction
from itertools import pairwise
from random import Random
from urllib.parse import urlencode

import pytest

from webenv_sites.map.atlas import MODES, atlas_of
from webenv_sites.map.routes import Routes
from webenv_sites.map.turns import steps


def cut_at_houses(db, houses):
    """Every edge as a chain of stops, with a stop added for each house: (edge, [(metres along, stop), ...])."""
    edges = db.all("SELECT * FROM edges ORDER BY id")
    stops = defaultdict(list)
    for street_id, number in houses:
        street = [edge for edge in edges if edge.street_id == street_id]
        last = db.value("SELECT last_number FROM streets WHERE id = ?", street_id)
        along = sum(edge.metres for edge in street) * number // last
        while along > street[0].metres:
            along -= street.pop(0).metres
        stops[street[0].id].append((along, (street_id, number)))
    return [(edge, [(0, edge.start), *sorted(stops[edge.id]), (edge.metres, edge.finish)]) for edge in edges]


def arcs_of(chains, mode):
    arcs = defaultdict(list)
    for edge, chain in chains:
        for (here, a), (there, b) in pairwise(chain if edge[mode] else []):
            milliseconds = Fraction(3600 * (there - here), edge[mode])
            assert milliseconds.denominator == 1
            if mode == "foot" or edge.flow >= 0:
                arcs[a].append((b, int(milliseconds), there - here))
            if mode == "foot" or edge.flow <= 0:
                arcs[b].append((a, int(milliseconds), there - here))
    return arcs


def bellman_ford(arcs, source):
    """The least (milliseconds, metres) to every stop. Arcs are relaxed until nothing improves."""
    best, waiting, queued = {source: (0, 0)}, deque([source]), {source}
    while waiting:
        queued.remove(here := waiting.popleft())
        for there, milliseconds, metres in arcs[here]:
            offer = best[here][0] + milliseconds, best[here][1] + metres
            if there not in best or offer < best[there]:
                best[there] = offer
                if there not in queued:
                    queued.add(there)
                    waiting.append(there)
    return best


def some_houses(db):
    """In the capital, in other cities, out of town, and at the ends and on one block of one-way streets."""
    rng = Random(0)
    houses = []
    for among, count in (("city = 'Port Averly'", 40), ("city != 'Port Averly'", 40), ("prominence = 2", 6)):
        rows = db.all(f"SELECT street_id, number FROM addressed_places WHERE {among} ORDER BY id")
        houses += [(row.street_id, row.number) for row in rng.sample(rows, count)]
    for flow in (1, -1):
        one_way = db.value("SELECT min(street_id) FROM edges WHERE flow = ?", flow)
        houses += [(one_way, 1), (one_way, 2400), (one_way, 100), (one_way, 140)]
    return list(dict.fromkeys(houses))


@pytest.mark.parametrize("mode", MODES)
def test_routes_equal_an_independent_shortest_path_computation(db, mode):
    atlas, houses = atlas_of(db), some_houses(db)
    arcs = arcs_of(cut_at_houses(db, houses), mode)
    for source in [*houses[:-8:12], *houses[-8:]]:
        expected = bellman_ford(arcs, source)
        routes = Routes(atlas, atlas.spot(*source), [atlas.spot(*house) for house in houses], mode)
        for house in houses:
            trip, legs = routes.trip(atlas.spot(*house)), routes.legs(atlas.spot(*house))
            assert (trip.milliseconds, trip.metres) == expected[house], (source, house)
            assert sum(step.metres for step in steps(legs)) == trip.metres
            assert all(before.ends[1] == after.ends[0] for before, after in pairwise(legs))
            assert all(getattr(leg.edge, mode) for leg in legs)


@pytest.mark.parametrize("mode", MODES)
def test_the_page_shows_the_independent_figures_and_all_stops_are_reached(db, guest, mode):
    start, *ends = db.all("SELECT * FROM addressed_places WHERE prominence = 1 AND id % 31 = 0 ORDER BY id")
    chains = cut_at_houses(db, [(place.street_id, place.number) for place in (start, *ends)])
    arcs = arcs_of(chains, mode)
    expected = bellman_ford(arcs, (start.street_id, start.number))
    assert {start.city} < {end.city for end in ends}
    for end in ends:
        milliseconds, metres = expected[end.street_id, end.number]
        page = guest.get("/directions?" + urlencode({"from": start.name, "to": end.name, "mode": mode}))
        time, length = (text.replace(",", "").split() for text in page.texts(".figure td"))
        assert abs((int(time[-2]) + 60 * int(time[0]) * (len(time) > 2)) * 60_000 - milliseconds) <= 30_000
        assert abs(Fraction(length[0]) * (1000 if length[1] == "km" else 1) - metres) <= 50

    backwards = defaultdict(list)
    for here, onward in arcs.items():
        for there, *cost in onward:
            backwards[there].append((here, *cost))
    assert set(expected) == set(bellman_ford(backwards, (start.street_id, start.number))) == set(arcs)


def test_turns_are_named_as_the_driver_meets_them(db, guest):
    """A district's first street runs east, and its second runs north from the same corner."""
    east, north = (db.value("SELECT name FROM streets WHERE id = ?", street_id) for street_id in (1, 2))
    ends = {"from": f"60 {east}, Port Averly", "to": f"60 {north}, Port Averly"}
    there = guest.get(f"/directions?{urlencode(ends)}")
    assert there.texts(".steps td:first-child")[:2] == [f"Head west on {east}", f"Turn right onto {north}"]
    back = guest.get(there.page.find("a", string="Reverse")["href"])
    assert back.texts(".steps td:first-child")[:2] == [f"Head south on {north}", f"Turn left onto {east}"]
