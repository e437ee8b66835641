"""The seed data is large and in order, and its words keep the photos' secrets."""

import json
import re

from webenv_sites.classifieds.seed.goods import all_goods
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


def test_photos_agree_with_their_category_and_each_other(db):
    goods, seen = {each.category_id: each for each in all_goods()}, {}
    sql = "SELECT l.id, category_id, traits FROM listings l JOIN photos ON listing_id = l.id"
    for row in db.all(f"{sql} JOIN pictures ON key = picture WHERE l.id < 900000"):
        traits = json.loads(row.traits) | {"view": 0}
        assert traits["kind"] in goods[row.category_id].kinds and (traits["count"] > 1) == goods[row.category_id].lot
        assert seen.setdefault(row.id, traits) == traits


def test_things_happened_in_order(db):
    assert not db.all("SELECT 1 FROM listings JOIN users u ON u.id = seller_id WHERE published_at < created_at")
    assert not db.all(
        "SELECT 1 FROM comments JOIN listings l ON l.id = listing_id"
        " WHERE created_at NOT BETWEEN published_at AND '2025-06-17 09:00:00' OR author_id = seller_id"
    )
