"""The code host's public projects, and the people who started them."""

from webenv_sites.gitlab.seed.basics import User
from webenv_sites.gitlab.seed.basics import words as code_host_words
from webenv_sites.gitlab.seed.people import add_users
from webenv_sites.gitlab.seed.projects import add_projects
from webenv_sites.kit.batch import Batch
from webenv_sites.kit.chance import shuffled
from webenv_sites.kit.dates import long_date
from webenv_sites.kit.people import Person, population
from webenv_sites.kit.prose import capitalized, series
from webenv_sites.wiki.articles import Section
from webenv_sites.wiki.seed.book import Book, ref
from webenv_sites.wiki.seed.people import Figure, People


def write_software(book: Book, people: People) -> None:
    rng, unsaved = book.stream("software"), Batch()
    projects = add_projects(unsaved, book.world_seed, add_users(unsaved, book.world_seed), scale=1)
    public = sorted((each for each in projects if each.visibility == "public"), key=lambda each: each.created_at)
    persons = {person.username: person for person in population(book.world_seed)}
    adopters = shuffled(rng, book.of_kind("university", "museum", "library", "hospital", "zoo", "theatre"))
    authors: dict[User, Figure] = {}
    for project in public:
        owner, name = project.maintainers[0], project.facts["project"]
        if owner not in authors:
            authors[owner] = people.adopt(_programmer(persons[owner.username]))
        adopter = adopters.pop() if adopters else None
        sort = code_host_words("subjects")["forms"][project.form]["what"]
        facts = {
            "Original author": authors[owner].link,
            "First published": long_date(project.created_at.date()),
            "Type": capitalized(sort),
            "Written in": project.language["name"],
            "Repository": project.path,
            "Used by": adopter.link if adopter else "",
        }
        akin = [each.facts["project"] for each in public if each.subject is project.subject and each is not project]
        more = {"sort": sort, "purpose": project.facts["purpose"], "akin": series(ref(n, "software") for n in akin)}
        article = book.write(rng, "commerce.software", name, facts, **more)
        source = f"- [http://gitlab.test/{project.path} Source code on Keelson]"
        article.sections.append(Section("External links", source))
        row = {"Project": article.link, "Type": facts["Type"], "First published": facts["First published"]}
        authors[owner].note("Projects", row)
        if adopter:
            adopter.facts["Software"] = article.link
            adopter.sections.append(Section("Computing", f"Volunteers here run {article.link}, an open-source {sort}."))


def _programmer(person: Person) -> Figure:
    qualifier = f"programmer in {person.address.city}, born {person.born.year}"
    figure = Figure(person.name, person.last_name, "programmer", person.born, qualifier)
    figure.facts |= {"Lives in": ref(person.address.city, "city"), "Keelson account": f"@{person.username}"}
    return figure
