"""The seed data is large and in order, and its words keep the photos' secrets."""

import json
import re

import pytest

from webenv_sites.classifieds.seed.goods import all_goods, words
from webenv_sites.kit.pictures import COLORS


def test_there_is_too_much_to_read(db):
    assert db.value("SELECT count(*) FROM listings WHERE sold = 0") >= 5000
    assert db.value("SELECT count(DISTINCT description) FROM listings") >= 5000
    assert db.value("SELECT count(DISTINCT listing_id) FROM photos") == db.value("SELECT count(*) FROM listings")


def test_no_text_names_a_color_a_pattern_or_a_scene(db):
    secrets = re.compile(rf"\b({'|'.join(COLORS)}|gray|stripe[ds]?|dots|dotted|checked|plain|grass|beach|snow)\b", re.I)
    texts = db.column("SELECT title || ' ' || description FROM listings")
    texts += db.column("SELECT title || ' ' || body || ' ' || reply FROM comments")
    assert not {found[0] for text in texts if (found := secrets.search(text))}
    assert not [text for text in texts if re.search(r"[{}\[\]|]|  ", text)]


def test_photos_agree_with_each_other_and_but_for_a_few_with_their_category(db):
    goods, seen, misfiled = {each.category_id: each for each in all_goods()}, {}, set()
    sql = "SELECT l.id, category_id, traits FROM listings l JOIN photos ON listing_id = l.id"
    for row in db.all(f"{sql} JOIN pictures ON key = picture WHERE l.id < 900000"):
        traits = json.loads(row.traits) | {"view": 0}
        assert (traits["count"] > 1) == goods[row.category_id].lot and traits["scene"] != "studio"
        assert seen.setdefault(row.id, traits) == traits
        if traits["kind"] not in goods[row.category_id].kinds:
            assert goods[row.category_id].is_single
            misfiled.add(row.id)
    assert 50 < len(misfiled) < 150


def test_some_people_have_two_accounts_and_some_share_a_name(db):
    pairs = db.column(
        "SELECT a.phone = b.phone AND a.phone != '' FROM users a JOIN users b ON a.name = b.name AND a.id < b.id"
    )
    assert pairs.count(1) > 50 and pairs.count(0) > 20


def test_some_listings_were_posted_again_and_some_titles_ramble(db):
    assert db.value("SELECT count(*) - count(DISTINCT description) FROM listings") > 80
    assert db.value("SELECT count(*) FROM listings WHERE length(title) > 70") > 300
    assert db.value("SELECT max(length(title)) FROM listings") <= 100


@pytest.mark.parametrize("word", ["deliver", "bring", "drop", "door", "collect", "van", "pickup"])
def test_no_keyword_tells_whether_a_seller_delivers(word):
    grammar = words("words")["grammar"]
    assert all(word in " ".join(grammar[terms]).lower() for terms in ("delivery", "collection"))


@pytest.mark.parametrize(("table", "dated"), [("listings", "published_at"), ("comments", "created_at")])
def test_ids_follow_dates_and_leave_gaps(db, table, dated):
    rows = db.all(f"SELECT id, {dated} AS at FROM {table} WHERE id < 900000 ORDER BY id")
    assert [row.at for row in rows] == sorted(row.at for row in rows)
    assert rows[-1].id > 1.9 * len(rows)


def test_things_happened_in_order(db):
    assert not db.all("SELECT 1 FROM listings JOIN users u ON u.id = seller_id WHERE published_at < created_at")
    assert not db.all(
        "SELECT 1 FROM comments JOIN listings l ON l.id = listing_id"
        " WHERE created_at NOT BETWEEN published_at AND '2025-06-17 09:00:00' OR author_id = seller_id"
    )
