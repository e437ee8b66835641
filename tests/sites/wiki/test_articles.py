"""The seeded articles agree with each other and with the other sites."""

import json

from webenv.site import find_site, new_world
from webenv_sites.kit.landmarks import landmarks
from webenv_sites.wiki.markup import name_of, plain, targets


def infoboxes(db, where="1"):
    boxes = {}
    for row in db.all(f"SELECT title, label, value FROM facts JOIN articles ON id = article_id WHERE {where}"):
        boxes.setdefault(row.title, {})[row.label] = row.value
    return boxes


def tables(db, heading):
    found = db.all("SELECT title, grid FROM sections JOIN articles ON id = article_id WHERE heading = ?", heading)
    grids = {row.title: json.loads(row.grid) for row in found}
    return {title: [dict(zip(grid[0], row, strict=True)) for row in grid[1:]] for title, grid in grids.items()}


def test_there_are_many_articles_with_no_dead_link_or_stray_mark(db):
    assert db.value("SELECT count(*) FROM articles") >= 1500
    assert db.column("SELECT target FROM links WHERE target NOT IN (SELECT title FROM articles)") == []
    assert db.column("SELECT title FROM redirects WHERE title IN (SELECT title FROM articles)") == []
    assert db.column("SELECT names FROM article_search WHERE text GLOB '*[][{}|*]*'") == []


def test_a_qualified_title_is_on_its_names_disambiguation_page(db):
    pages = {row.title: targets(row.lead) for row in db.find("articles", kind="disambiguation")}
    qualified = db.column("SELECT title FROM articles WHERE title LIKE '% (%'")
    assert len(pages) > 20
    assert all(title in pages[name_of(title)] for title in qualified)


def test_filmographies_hold_just_the_credits_of_the_films(db):
    films = infoboxes(db, "kind = 'film'")
    labels = ("Directed by", "Written by", "Music by", "Starring")
    credits = {
        (person, film, facts["Released"][-4:])
        for film, facts in films.items()
        for label in labels
        for person in targets(facts[label])
    }
    listed = tables(db, "Filmography").items()
    assert credits == {(person, *targets(row["Title"]), row["Year"]) for person, rows in listed for row in rows}
    people = infoboxes(db, "label IN ('Born', 'Died')")
    for person, _, year in credits:
        assert people[person]["Born"][-4:] < year <= people[person].get("Died", year)[-4:]


def test_league_tables_add_up(db):
    for rows in tables(db, "Final table").values():
        assert sum(int(row["Won"]) for row in rows) == sum(int(row["Lost"]) for row in rows) > 0
    titles = [int(facts["League titles"]) for facts in infoboxes(db, "kind = 'team'").values()]
    assert sum(titles) == len(db.find("articles", kind="season"))


def test_landmarks_brands_and_software_are_those_of_the_other_sites(db):
    boxes = infoboxes(db)
    assert all(boxes[place.name]["Address"] == str(place.address) for place in landmarks(0))
    with new_world([find_site("shop"), find_site("gitlab")]) as others:
        stocked = others["shop"].all(
            "SELECT DISTINCT b.name AS brand, c.name AS shelf FROM products"
            " JOIN brands b ON b.id = brand_id LEFT JOIN misfiled_products ON product_id = products.id"
            " JOIN categories c ON c.id = coalesce(proper_category_id, category_id)"
        )
        projects = others["gitlab"].all(
            "SELECT path, projects.name, topics, users.name AS owner FROM projects"
            " LEFT JOIN users ON users.id = owner_id WHERE visibility = 'public' AND forked_from_id IS NULL"
        )
    companies = infoboxes(db, "kind = 'company'").items()
    ranges = {(name_of(title), shelf) for title, facts in companies for shelf in facts["Products"].split(", ")}
    assert ranges == {(row.brand, row.shelf) for row in stocked}
    software = {facts["Repository"]: facts for facts in infoboxes(db, "kind = 'software'").values()}
    assert set(software) == {project.path for project in projects}
    for project in projects:
        assert project.topics.endswith(software[project.path]["Written in"].lower())
        assert project.owner in (None, plain(software[project.path]["Original author"]))
