import apsw
import pytest

from webenv.world import Database
from webenv_sites.kit import match_words, search_index
from webenv_sites.kit.searching import MOST_PARTIAL

ROWS = {
    1: ("Oak table", "A sturdy table for the house"),
    2: ("Oak tablecloth", "Printed with leaves"),
    3: ("Pine table", "Seats six"),
    4: ("Oak chair", "Goes with any battery of tables"),
    5: ("Lamp AB-120", "Takes a battery"),
    6: ("Lamp AB-1200", "Made of the finest brass"),
    7: ("Lamb rug", "Soft"),
}


@pytest.fixture
def db():
    db = Database(apsw.Connection(":memory:"))
    db.run("CREATE VIRTUAL TABLE things USING fts5(name, text, content = '', tokenize = 'porter unicode61')")
    db.insert_many("things", [{"rowid": id, "name": name, "text": text} for id, (name, text) in ROWS.items()])
    return db


def nearness(db, text, **options):
    rows = db.all(f"SELECT id, near FROM {search_index(db, 'things', text, **options)}")
    assert len({row.id for row in rows}) == len(rows)
    return {row.id: row.near for row in rows}


def test_rows_are_marked_by_how_near_they_come(db):
    assert nearness(db, "oak table") == {1: 0, 4: 0, 2: 1, 3: 2}


def test_a_search_can_be_limited_to_columns(db):
    assert nearness(db, "oak table", columns="name") == {1: 0, 2: 1, 3: 2, 4: 2}
    assert nearness(db, "batery", columns="name") == {}


@pytest.mark.parametrize(
    ("typed", "meant", "found"),
    [
        ("hosue", "house", {1}),
        ("batery", "battery", {4, 5}),
        ("lampp", "lamp", {5, 6}),
        ("lamq", "lamp", {5, 6}),
        ("Strdy oak", "sturdy oak", {1}),
        ("pnie chiar", "pine chair", set()),
    ],
)
def test_a_misspelt_word_is_corrected_and_its_rows_are_only_near(db, typed, meant, found):
    marks = nearness(db, typed)
    assert {id for id, near in marks.items() if near < 2} == found
    assert 0 not in marks.values()
    assert search_index(db, "things", typed).corrected == meant


def test_words_that_are_in_the_index_or_begin_one_are_not_corrected(db):
    assert not search_index(db, "things", "lamb tablec").corrected
    assert nearness(db, "lamb") == {7: 0}
    assert nearness(db, "tablec") == {2: 1}


def test_filler_words_and_the_start_of_a_number_bring_nothing_near(db):
    assert nearness(db, "the lamp") == {6: 0, 5: 1}
    assert nearness(db, "120") == {5: 0}


def test_exact_matches_keep_the_scores_that_they_have_alone(db):
    score = "bm25(things, 5, 1)"
    found = search_index(db, "things", "oak table", score=score)
    alone = db.all(f"SELECT rowid AS id, {score} AS score FROM things(?) ORDER BY id", match_words("oak table"))
    assert db.all(f"SELECT id, score FROM {found} WHERE NOT near ORDER BY id") == alone
    assert db.column(f"SELECT count(*) FROM {found} GROUP BY near HAVING min(score) < 0") == [2, 1, 1]


def test_only_the_best_rows_with_some_of_the_words_are_found(db):
    db.insert_many("things", [{"rowid": 100 + n, "name": "Oak bench", "text": "long " * n} for n in range(60)])
    partial = {id for id, near in nearness(db, "oak sofa").items() if near == 2}
    assert len(partial) == MOST_PARTIAL
    assert 100 in partial
    assert 159 not in partial


@pytest.mark.parametrize(
    "text", ["", " * ", "zz'); DROP TABLE things; --", '"zz" NOT (', "?1 {x}:", "\0", "İ zz²", "zq " * 500]
)
def test_operators_and_quotes_are_only_text_and_nothing_is_written(db, text):
    written = db.connection.total_changes()
    assert nearness(db, text) == {}
    assert db.connection.total_changes() == written
