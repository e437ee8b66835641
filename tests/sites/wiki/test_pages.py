"""Reading and finding articles, on some of the tests' own."""

import gymnasium as gym
import pytest

from support.crawler import crawl, submit_bad_values
from support.playing import errand_at, play_errand
from support.site_client import Client
from webenv.site import find_site, new_world
from webenv_sites.kit.pictures import Traits
from webenv_sites.wiki import SITE
from webenv_sites.wiki.articles import Article, Section, add_articles, set_picture
from webenv_tasks.kit import read_table
from webenv_tasks.kit.pictures import plant_picture

QUINCE = "Zoë's Quince & Co. (jam)"
HARVESTS = [
    ["Orchard", "Crop", "Picked"],
    ["b", "1,200 kg", "April 2, 2001"],
    ["=c", "—", "March 9, 2003"],
    ["a", "90 kg", "May 1, 1999"],
]


def plant(db):
    lead = (
        f"<script>alert(1)</script> xylopectin, [[Zyzzy]], [[Nowhere]], [http://shop.test/cart a cart] {{{{{QUINCE}}}}}"
    )
    quince = Article(QUINCE, "list", "A jam", lead, {"Maker": "[[Zyzzyva|the maker]]"}, aliases=["Old Quince"])
    quince.sections, quince.picture = [Section("Harvests", table=HARVESTS)], Traits("jar", "red")
    maker = Article("Zyzzyva", "company", "A maker", "See [[old quince]].", aliases=["Zyzzy"])
    maker.categories = ["Economy/Jam makers"]
    add_articles(db, quince, maker)


@pytest.fixture(autouse=True)
def planted(db):
    plant(db)


def test_a_crawl_finds_no_dead_link_and_bad_values_do_no_harm(guest, world):
    pages = crawl(guest, "/", "/search?q=park", "/wiki/List_of_team_emblems", "/wiki/Zyzzy", per_kind=4)
    assert len(pages) > 25
    assert submit_bad_values(guest, pages) == 2
    for path in ("/wiki/", "/wiki/%00", "/links/no", "/category/no", "/tables/1/0.csv", "/tables/1/99.csv"):
        assert guest.get(path).status == 404


def test_any_spelling_of_a_title_or_a_redirect_leads_to_the_one_address(guest):
    assert guest.get("/wiki/zyzzyva").address == "/wiki/Zyzzyva"
    assert guest.get("/wiki/zyzzy").texts(".hatnote") == ["Redirected from Zyzzy"]
    assert guest.get("/wiki/Zyzzyva?via=Forged").texts(".hatnote") == []
    assert guest.get("/search?q=old+QUINCE&go=1").texts("h1") == [QUINCE]


def test_text_stays_text_and_only_links_that_lead_somewhere_are_links(guest):
    page = guest.get("/wiki/Old_Quince")
    assert "<script>alert(1)</script> xylopectin, Zyzzy , Nowhere, a cart" in page.text
    assert page.texts("article a") == ["the maker", "Zyzzy", "Download as CSV"]
    with new_world([SITE, find_site("shop")]) as world:
        plant(world["wiki"])
        assert Client(SITE, world).get("/wiki/Old_Quince").texts("a.outside") == ["a cart"]


def test_search_finds_words_in_text_and_suggests_by_half_a_word(guest):
    found = guest.get("/search?q=Xylopectins&go=1")
    assert (found.texts(".result > a"), found.texts(".result b")) == ([QUINCE], ["xylopectin"])
    assert not found.page.select(".result script")
    assert "No articles found" in guest.get("/search?q=xylopectin&in=titles").text
    assert [each["label"] for each in guest.get("/suggest?q=zoe+s+quin").json] == [QUINCE]


def test_search_lists_near_matches_below_the_exact_ones_and_counts_them_apart(guest):
    misspelt = guest.get("/search?q=xylopectni")
    assert (misspelt.texts(".result > a"), misspelt.texts(".result b")) == ([QUINCE], ["xylopectin"])
    assert "Did you mean xylopectin" in misspelt.text and "0 with all of your words, and 1 similar" in misspelt.text
    listed = guest.get("/search?q=xylopectin+quince&sort=title").texts("[aria-label=Results] :is(h2, .result > a)")
    assert listed[:2] == [QUINCE, "Similar articles, without all of your words"]


def test_what_links_here_counts_links_through_redirects_and_categories_nest(guest):
    assert guest.get("/links/Old_Quince").texts(".columns a") == [QUINCE, "Zyzzyva"]
    assert "Jam makers" in guest.get("/category/Economy").texts(".columns a")
    assert guest.get("/category/Jam_makers").texts(".columns a") == ["Zyzzyva"]


def test_a_table_downloads_and_a_picture_can_be_replaced(guest, db):
    key = plant_picture(db, "quince", Traits("jar", "blue"))
    set_picture(db, QUINCE, key)
    page = guest.get("/wiki/Old_Quince").page
    assert [picture["src"] for picture in page.select("img")] == [f"/media/{key}.jpg", f"/media/{key}-s.jpg"]
    assert "'=c,—," in guest.get(page.select_one("a[download]")["href"]).body.decode()


def test_a_table_sorts_by_value_with_unknowns_last():
    errand = errand_at("http://wiki.test/", plant=plant)

    def steps(page):
        yield page.type("combobox", "Search Commonplace", text="old quin")
        yield page.click("option", QUINCE)
        for heading, order in (("Crop", "ab=c"), ("Crop", "ba=c"), ("Picked", "ab=c"), ("Orchard", "=cab")):
            yield page.click("button", heading)
            assert "".join(row["Orchard"] for row in read_table(page, "Harvests")) == order

    with gym.make("webenv/Task-v0", task=errand) as env:
        play_errand(env, errand, steps)
