"""On the wiki, taking the first hit fails."""

import re

import pytest

from support.attempts import attempt
from webenv_sites.wiki.addresses import article_path
from webenv_tasks.wiki.records import of_kind, section_rows, titled

SEEDS = [*range(6), 1_000_000_000]


def place_of_the_right_namesake(seed):
    with attempt("wiki.birthday_of_namesake", seed) as tried:
        names = tried.world["wiki"].column("SELECT title FROM articles WHERE kind = 'disambiguation'")
        name = max((name for name in names if name in tried.task.goal), key=len)
        titles = [text for text in tried.client.get(article_path(name)).texts("article li a") if name in text]
        passing = [tried.verdict(titled(tried.world, title)["Born"]).success for title in titles]
        assert passing.count(True) == 1
        return passing.index(True)


def test_one_namesake_is_meant_and_is_not_always_listed_in_the_same_place():
    assert {*map(place_of_the_right_namesake, SEEDS)} >= {0, 1}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_champions_points_are_not_the_answer(seed):
    with attempt("wiki.points_in_season", seed) as tried:
        year = re.search(r"\d{4}", tried.task.goal)[0]
        [team] = [each for each in of_kind(tried.world, "team") if each["Head coach"] in tried.task.goal]
        rows = section_rows(tried.world, f"{year} {team['League']} season", "Final table")
        assert tried.verdict(next(row["Points"] for row in rows if row["Team"] == team.name)).success
        assert not tried.verdict(rows[0]["Points"]).success


def test_templates_see_films_of_one_name_in_the_order_of_their_page():
    with attempt("wiki.open_described_article") as tried:
        films = [film for film in of_kind(tried.world, "film") if film.title != film.name]
        assert films
        for name in {film.name for film in films}:
            titles = [film.title for film in films if film.name == name]
            assert [
                text for text in tried.client.get(article_path(name)).texts("article a") if text in titles
            ] == titles
