import re
from urllib.parse import urlencode

import pytest

from support.crawler import BAD_VALUES, crawl, submit_bad_values
from webenv_sites.map.addresses import directions_url, search_url
from webenv_sites.map.search import locate


@pytest.fixture
def branch(db):
    return db.first("SELECT * FROM addressed_places WHERE name = 'Beanhouse' AND city = 'Port Averly' ORDER BY id")


def test_a_crawl_finds_no_fault_and_writes_nothing(guest, world):
    pages = crawl(
        guest, "/", "/place/900", search_url("Beanhouse"), directions_url("Beanhouse", "Halvenby"), per_kind=3
    )
    assert {url.split("/")[3].partition("?")[0] for url in pages} >= {"place", "street", "region", "directions", "help"}
    assert submit_bad_values(guest, pages) == 2
    assert not world.changes()


@pytest.mark.parametrize(
    "text", [*BAD_VALUES, "near", "x near", "near near near", "* near Halvenby", "0 0", "99.9, 999.9"]
)
def test_no_text_breaks_a_search_or_a_route(guest, text):
    for address in (
        search_url(text),
        search_url(f"{text} near Halvenby"),
        search_url(f"cafes near {text}"),
        directions_url("Halvenby", text),
        f"/suggest?{urlencode({'q': text})}",
    ):
        reply = guest.get(address)
        assert reply.status == 200
        assert b"<script>alert" not in reply.body


def test_bad_input_is_named_and_kept(guest):
    lost = guest.get(directions_url("Halvenby", "Zyzzyton", "foot"))
    assert lost.texts("[role=alert]")[0].startswith("The destination “Zyzzyton” is not on the map")
    assert [box["value"] for box in lost.page.select("main input")] == ["Halvenby", "Zyzzyton"]
    assert "at most 200 characters" in guest.get(directions_url("x" * 201, "Halvenby")).errors["from"]
    assert "at most 200 characters" in guest.get(search_url("x" * 201)).text
    assert "Its highest is 2400" in guest.get("/street/1/2401").text
    assert guest.get("/", headers={"map-view": "near", "accept": "application/json"}).json["error"]
    assert guest.get("/", headers={"map-view": "99/999999999/-999999999"}).json["picture"]


def test_a_place_may_be_written_in_many_ways(db, branch):
    address = f"{branch.number} {branch.street}"
    for text in (
        f"beanhouse {address}",
        f"The Beanhouse branch at {address} in Port Averly",
        f"{address}, Apt. 4B, {branch.district}, PORT AVERLY",
        f"{address} {branch.postcode}".replace("Street", "St.").replace("Road", "Rd").replace("Avenue", "Ave"),
    ):
        assert locate(db, text).path == f"/place/{branch.id}", text
    for text in ("Beanhouse", "Beanhouse, Port Averly", f"{address}, Port Averly, Ostmere", f"2401 {branch.street}"):
        assert locate(db, text) is None, text


def test_an_end_that_fits_several_places_is_chosen_from_a_list(guest):
    asking = guest.get(directions_url("Halvenby", "Beanhouse Halvenby", "bicycle"))
    assert not asking.page.select(".summary")
    choice = asking.page.select(".choices a")[1]
    routed = guest.get(choice["href"])
    assert routed.texts(".summary a") == ["Halvenby, North Tessaly", choice.text]
    assert "mode=bicycle" in routed.address


def test_nearby_lists_the_kind_in_order_of_distance_over_pages(guest, db, branch):
    cafes = db.all("SELECT * FROM places WHERE kind = 'cafe' AND id != ?", branch.id)
    cafes.sort(key=lambda cafe: (cafe.x - branch.x) ** 2 + (cafe.y - branch.y) ** 2)
    for words in ("cafés near", "coffee shops around", "the nearest cafe to"):
        first = search_url(f"{words} {branch.number} {branch.street}, Port Averly")
        links = [link for page in (first, f"{first}&page=2") for link in guest.get(page).page.select("article > a")]
        assert [link["href"] for link in links] == [f"/place/{cafe.id}" for cafe in cafes[:20]]
    assert guest.get(f"{first}&page=99").address.endswith("page=10")
    assert guest.get(search_url("banks near Beanhouse")).texts("h1") == ["Near which place?"]


def test_a_page_leaves_out_what_is_not_known(guest, db):
    place = db.first("SELECT * FROM places WHERE phone IS NULL AND website IS NOT NULL AND kind = 'hotel'")
    page = guest.get(f"/place/{place.id}")
    assert place.website in page.text
    assert not re.search("Phone|Opening hours|None", page.text)


def test_a_misspelt_name_finds_similar_places_but_stands_for_none(guest, db):
    assert not guest.get("/search?q=Corvane").page.select(".similar")
    reply = guest.get("/search?q=Corvnae")
    assert "No places found" in reply.text and "Corvane" in reply.texts(".similar a")
    assert not reply.page.select("article")
    assert not guest.get("/directions?from=Corvnae&to=Halvenby").page.select("[aria-label=Route]")
