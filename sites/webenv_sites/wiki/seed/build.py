"""The order in which the articles are written. Later writers add sections to what earlier ones wrote."""

from webenv.world import Database
from webenv_sites.wiki.articles import add_articles
from webenv_sites.wiki.seed.awards import write_awards
from webenv_sites.wiki.seed.book import Book
from webenv_sites.wiki.seed.companies import write_companies, write_objects
from webenv_sites.wiki.seed.films import write_films
from webenv_sites.wiki.seed.geography import write_geography, write_landmarks
from webenv_sites.wiki.seed.lists import write_lists
from webenv_sites.wiki.seed.namesakes import settle_titles
from webenv_sites.wiki.seed.people import People
from webenv_sites.wiki.seed.software import write_software
from webenv_sites.wiki.seed.sport import write_sport


def populate(db: Database, world_seed: int, scale: int = 1) -> None:
    book = Book(world_seed)
    people = People(book, scale)
    write_landmarks(book, people)
    write_sport(book, people)
    write_awards(book, write_films(book, people, scale))
    write_companies(book, people)
    write_objects(book, people)
    write_software(book, people)
    write_geography(book, people)
    people.write_lives()
    write_lists(book)
    add_articles(db, *settle_titles(book.articles))
