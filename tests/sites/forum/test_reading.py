"""Lists, search, links, and a crawl of everything."""

import re
from urllib.parse import urlsplit

import pytest

from support.crawler import BAD_VALUES, crawl, submit_bad_values
from support.site_client import Client
from webenv_sites.forum import SITE

THREAD = "/f/quince/900001/zyzzy-jam"
TITLES = ".post h2"


def add_post(db, title, created_at, ups=0, downs=0, **columns):
    post = {"forum_id": 900_001, "author_id": 900_003, **columns}
    post_id = db.insert("posts", title=title, created_at=created_at, **post)
    for user_id in range(1, ups + downs + 1):
        db.insert("post_votes", post_id=post_id, user_id=user_id, value=1 if user_id <= ups else -1)
    return post_id


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", ["Pinned", "Liked", "Fresh", "Split", "Zyzzy jam", "Classic"]),
        ("?sort=new", ["Fresh", "Liked", "Split", "Zyzzy jam", "Classic", "Pinned"]),
        ("?sort=top", ["Classic", "Liked", "Pinned", "Zyzzy jam", "Fresh", "Split"]),
        ("?sort=top&t=week", ["Liked", "Fresh", "Split"]),
        ("?sort=top&t=day", ["Fresh"]),
        ("?sort=top&t=year", ["Liked", "Zyzzy jam", "Fresh", "Split"]),
        ("?sort=active", ["Classic", "Fresh", "Liked", "Split", "Zyzzy jam", "Pinned"]),
        ("?sort=controversial&t=week", ["Split", "Liked", "Fresh"]),
    ],
)
def test_orders(db, guest, query, expected):
    add_post(db, "Pinned", "2023-01-01 00:00:00", ups=1, pinned=1)
    classic = add_post(db, "Classic", "2024-01-01 00:00:00", ups=90)
    add_post(db, "Split", "2025-06-12 00:00:00", ups=10, downs=12)
    add_post(db, "Liked", "2025-06-16 00:00:00", ups=40, downs=2)
    add_post(db, "Fresh", "2025-06-17 08:00:00", downs=1)
    add_post(db, "Removed", "2025-06-17 08:30:00", ups=99, removal_reason="Spam")
    db.insert("comments", post_id=classic, author_id=1, body="Still true.", created_at="2025-06-17 08:45:00")
    reply = guest.get(f"/f/quince{query}")
    assert reply.texts(TITLES) == expected
    assert re.fullmatch(rf"{len(expected)} posts?", reply.texts(".sort-bar > p")[0])


@pytest.mark.parametrize(
    ("asked", "canonical"),
    [
        ("/f/QUINCE?sort=hot&t=week&page=1", "/f/quince"),
        ("/f/quince?t=all&sort=top&x=1", "/f/quince?sort=top"),
        ("/f/quince?page=99", "/f/quince"),
        ("/f/books/900001/wrong", THREAD),
        ("/f/quince/900001", THREAD),
        ("/search?forum=f/quince&q=jam&in=posts", "/search?q=jam&forum=quince"),
    ],
)
def test_each_page_has_one_address(guest, asked, canonical):
    assert guest.get(asked).address == canonical


def test_the_front_page_follows_subscriptions(bob, world):
    assert len(bob.get("/").texts(TITLES)) == 25
    bob.get("/f/quince")
    assert "1 subscriber" in bob.press("Subscribe").text
    assert bob.get("/").texts(TITLES) == ["Zyzzy jam"]
    assert bob.get("/forums?mine=1").texts(".tiles h2") == ["f/quince"]
    bob.press("Unsubscribe: f/quince")
    assert not world.changes()


def test_search_follows_edits_and_filters(guest, bob):
    assert guest.get("/search?q=zyzzy").texts(f"{TITLES}, .matches a") == ["f/quince", "Zyzzy jam"]
    assert guest.get("/search?q=zyzzy&author=cyd").texts(TITLES) == []
    assert guest.get("/search?q=zyzzy&forum=books").texts(TITLES) == []
    assert guest.get("/search?q=xylopectin&in=comments").texts(".comment .text") == ["More xylopectin."]
    assert guest.get("/search?q=jam&author=nobody").errors == {"author": "There is no member with this name."}
    bob.post("/posts/900001/edit", {"title": "Qwertle jelly"})
    assert guest.get("/search?q=zyzzy").texts(TITLES) == []
    assert guest.get("/search?q=qwertle").texts(TITLES) == ["Qwertle jelly"]


def test_outside_links_lead_to_a_page_with_a_way_back(db, guest):
    address = "https://orchard.example/a?b=1&c=2"
    body = "[one](//evil.example/x) <http://shop.test/cart> ![two](http://evil.example/y.png) [3](javascript:alert(1))"
    post = guest.get(f"/f/quince/{add_post(db, 'Linked', '2025-06-02 00:00:00', url=address, body=body)}")
    targets = [link["href"] for link in post.page.select(".whole .text a")]
    assert [urlsplit(target).path for target in targets] == ["/link", "/cart", "/link"]
    assert not post.page.select(".whole img")
    outside = guest.get(post.page.select_one(".outside a")["href"])
    assert outside.texts(".address") == [address] and outside.texts(TITLES) == ["Linked"]
    assert outside.page.find("a", string="Go back")["href"] == post.address


def test_near_matches_follow_the_exact_ones_and_are_not_counted(db, guest):
    add_post(db, "Zyzzy chutney", "2025-06-02 00:00:00", ups=50)
    add_post(db, "Zyzzy jams, removed", "2025-06-02 00:00:00", removal_reason="Spam")
    found = guest.get("/search?q=zyzzy+jam&forum=quince&sort=top")
    assert found.texts(f"{TITLES}, h2.near") == ["Zyzzy jam", "Near matches", "Zyzzy chutney"]
    assert found.texts(".sort-bar > p") == ["1 result"]
    assert guest.get("/search?q=zyzzy+jam&forum=quince&author=bob").texts(TITLES) == ["Zyzzy jam"]


def test_a_misspelt_search_offers_the_word_and_its_matches(guest):
    found = guest.get("/search?q=xylopetcin&in=comments")
    assert found.texts(".sort-bar > p") == ["0 results"] and found.texts(".comment .text") == ["More xylopectin."]
    assert guest.get(found.page.find("a", string="xylopectin")["href"]).texts(".sort-bar > p") == ["1 result"]


@pytest.mark.parametrize("query", ["q=jam&forum=nosuch", "q=jam&author=nosuch", "q=%21%21"])
def test_a_search_that_names_nothing_known_lists_nothing(guest, query):
    assert not guest.get(f"/search?{query}").texts(TITLES)


def kind(url):
    """Names and slugs vary without end, so only the fixed words of a path count."""
    parts = urlsplit(url).path.strip("/").split("/")
    if parts[0] in ("help", "settings"):
        return tuple(parts)
    is_thread = parts[0] == "f" and len(parts) > 2 and parts[2].isdigit()
    return parts[0], len(parts), "" if is_thread or len(parts) < 3 or parts[1] == "with" else parts[-1]


@pytest.mark.parametrize("who", ["guest", "moderator"])
def test_no_link_is_dead_and_no_form_breaks(world, db, who):
    founder = db.value("SELECT username FROM users u JOIN forums ON founder_id = u.id WHERE name = 'cycling'")
    client = Client(SITE, world, founder if who == "moderator" else None)
    starts = ("/", "/f/cycling", "/f/science", "/search?q=chain", "/forums/new", "/messages/new", "/user/cyd/comments")
    long_thread = db.value("SELECT id FROM posts WHERE comment_count > 200")
    edited = db.value("SELECT id FROM posts WHERE edited_at IS NOT NULL AND removal_reason IS NULL")
    pages = crawl(client, f"/f/any/{long_thread}", f"/posts/{edited}/history", *starts, per_kind=1, kind=kind)
    assert ("comments", 3, "history") in {kind(url) for url in pages}
    assert len(pages) > 40 and not world.changes()
    assert submit_bad_values(client, pages, kind=kind) >= 5


@pytest.mark.parametrize(
    "address",
    [
        "/f/{}",
        "/user/{}",
        "/uploads/{}",
        "/link?to={}",
        "/forums/suggest?q={}",
        "/members/suggest?q={}",
        "/posts/{}/edit",
        "/comments/{}/history",
        "/comments/{}/context",
        THREAD + "?page={}",
    ],
)
def test_odd_addresses_are_no_error(bob, address):
    for value in (*BAD_VALUES, "%00", "%ff", "%5B"):
        reply = bob.get(address.format(value))
        assert reply.status < 500 and b"<script>alert" not in reply.body


def test_a_name_loses_all_its_prefixes_in_one_redirect(guest):
    assert guest.get(f"/search?author={'@' * 30}+u/bob", follow=False).headers["location"] == "/search?author=bob"


def test_a_correction_gives_away_no_word_of_a_removed_comment(db, guest):
    comment_id = db.value("SELECT min(id) FROM comments WHERE removal_reason IS NULL AND NOT deleted")
    db.update("comments", comment_id, body="A quokkafern")
    assert "Did you mean" in guest.get("/search?q=quokkafren&in=comments").text
    db.update("comments", comment_id, removal_reason="Spam")
    assert "quokkafern" not in guest.get("/search?q=quokkafren&in=comments").text
