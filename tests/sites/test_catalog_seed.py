"""What templates may take for granted about the catalogue's mess, and about what reviews say."""

import re
from collections import Counter, defaultdict
from random import Random

import pytest

from webenv.world import World
from webenv.world.clock import TODAY
from webenv_sites.kit.prose import Grammar
from webenv_sites.shop.seed.product_types import product_types
from webenv_sites.shop.seed.review_text import SERVICE_TOPICS, paraphrases, topic_words
from webenv_sites.shop.store import STORE

CUES = {topic: re.compile(words["cue"], re.IGNORECASE) for topic, words in topic_words().items()}

AT_LEAST = {
    "former_names": 15,
    "former_names f WHERE name IN (SELECT name FROM order_items WHERE product_id = f.product_id)": 12,
    "misfiled_products": 25,
    "products WHERE length(name) > 80": 200,
    "variants WHERE restock_on NOT NULL": 100,
    "variants WHERE stock = 0 AND restock_on IS NULL": 300,
}
NEVER = {
    "a former name that is in use": "former_names JOIN products USING (name)",
    "an order under the wrong name": """order_items i JOIN orders o ON o.id = order_id
        JOIN products p ON p.id = i.product_id LEFT JOIN former_names f ON f.product_id = p.id
        WHERE i.name != iif(placed_at < renamed_at, f.name, p.name)""",
    "a product misfiled in another section": """misfiled_products JOIN products p ON p.id = product_id
        JOIN categories a ON a.id = category_id JOIN categories b ON b.id = proper_category_id
        WHERE a.parent_id != b.parent_id OR a.id = b.id""",
    "a back order that cannot be placed or is overdue": f"""variants
        WHERE restock_on NOT NULL AND (stock OR NOT in_stock OR restock_on <= '{TODAY}')""",
    "a colour without a picture": """variants v WHERE color NOT NULL
        AND NOT EXISTS (SELECT 1 FROM product_pictures WHERE product_id = v.product_id AND color = v.color)""",
    "a picture of another colour than its label": """product_pictures JOIN pictures ON key = picture
        WHERE lower(color) != traits ->> 'color'""",
}


@pytest.fixture(scope="module", params=[0, 1])
def db(request):
    return World([STORE], request.param)["shop"]


@pytest.mark.parametrize("rows", AT_LEAST)
def test_there_is_enough(db, rows):
    assert db.value(f"SELECT count(*) FROM {rows}") >= AT_LEAST[rows]


@pytest.mark.parametrize("fault", NEVER)
def test_there_is_never(db, fault):
    assert db.first(f"SELECT * FROM {NEVER[fault]} LIMIT 1") is None


def test_a_paraphrase_has_no_cue_and_an_aside_has_only_its_own():
    rng, wrong = Random(0), {}
    for kind in product_types():
        topics = ["price", *SERVICE_TOPICS, *kind.topics]
        for topic in topics:
            for side, patterns in paraphrases().get(topic, {}).items():
                for text in (Grammar().expand(pattern, rng, **kind.wording) for pattern in patterns):
                    named = [each for each in topics if CUES[each].search(text)]
                    if named != ([topic] if side == "asides" else []):
                        wrong[text] = named
    assert wrong == {}


def test_a_keyword_neither_finds_all_who_speak_of_a_topic_nor_only_them(db):
    possible = defaultdict(lambda: {"price", *SERVICE_TOPICS})
    for kind in product_types():
        possible[kind.category[-1]].update(kind.topics)
    listed = defaultdict(set)
    for row in db.find("review_topics"):
        listed[row.review_id].add(row.topic)
    found, missed, stray = Counter(), Counter(), Counter()
    for review in db.all(
        "SELECT r.id, title || '. ' || body AS text, c.name AS shelf FROM reviews r"
        " JOIN products p ON p.id = r.product_id LEFT JOIN misfiled_products m ON m.product_id = p.id"
        " JOIN categories c ON c.id = coalesce(proper_category_id, category_id)"
    ):
        named = {topic for topic in possible[review.shelf] if CUES[topic].search(review.text)}
        found.update(named & listed[review.id])
        missed.update(listed[review.id] - named)
        stray.update(named - listed[review.id])
    assert set(missed) == set(paraphrases())
    assert set(stray) == {topic for topic, words in paraphrases().items() if "asides" in words}
    assert all(0.5 < missed[topic] / found[topic] < 1.5 for topic in ("price", "battery life", "cleaning"))
