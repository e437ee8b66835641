"""The changes that a project's files can go through, each with a message that describes it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from webenv_sites.gitlab.git import LICENCES
from webenv_sites.gitlab.seed.basics import Project, say, words
from webenv_sites.kit.chance import pick
from webenv_sites.kit.prose import capitalized, slugify

_FACT = re.compile(r"@(\w+)@")


def fill(text: str, facts: Mapping[str, str]) -> str:
    """Code is full of brackets, so its placeholders are `@thing@`, or `@Thing@` for a capital."""
    return _FACT.sub(lambda name: facts.get(name[1]) or capitalized(facts[name[1].lower()]), text)


@dataclass(frozen=True)
class Patch:
    """Replaces `old` with `new` in a file. With no `old` it appends, to `header` if there is no such file yet."""

    kind: str
    """The first part of its branch's name: `feature`, `fix`, `test`, `docs` or `chore`."""
    message: str
    path: str
    new: str
    old: str = ""
    header: str = ""
    needs: tuple[str, str] = ("README.md", "")
    """A file that must exist, and a text that it must hold."""
    remark: str = "{on_code}"
    """What a reviewer might say of it."""
    report: tuple[str, str] | None = None
    """The title and description of the issue that it solves."""
    also: "Patch | None" = None

    def applied(self, files: Mapping[str, str]) -> dict[str, str] | None:
        """The files that change, or None if it does not fit these."""
        text = files.get(self.path, self.header)
        if self.needs[0] not in files or self.needs[1] not in files[self.needs[0]] or self.old not in text:
            return None
        changed = text.replace(self.old, self.new, 1) if self.old else text + self.new
        return {self.path: changed} | ((self.also and self.also.applied(files)) or {})


def first_files(rng: Random, project: Project) -> dict[str, str]:
    language = project.language
    facts = {
        **project.facts,
        **{name: fill(language[name], project.facts) for name in ("install", "test_command", "image")},
    }
    texts = {"README.md": words("code")["readme"], ".gitlab-ci.yml": words("code")["pipeline"], **language["files"]}
    files = {fill(path, facts): fill(text, facts) for path, text in texts.items()}
    if rng.random() < 0.8:
        licence = LICENCES[pick(rng, ["mit", "mit", "apache-2.0", *LICENCES])]
        files["LICENSE"] = licence.text(project.created_at.year, project.team[0].name)
    return files


def planned_patches(rng: Random, project: Project) -> list[list[Patch]]:
    """Changes that are made once, in chains whose order must be kept."""
    chains = list(_documents(rng, project))
    if project.form == "site":
        return chains + list(_pages(rng, project))
    chains += [[patch] for patch in (*_settings(project), *_jobs())]
    chains += _translations(rng) if project.form in ("app", "bot") else []
    return chains + [_function(rng, project, facts, name) for facts in project.topics() for name in _functions()]


def _functions() -> Sequence[str]:
    return list(words("code")["functions"])


def _function(rng: Random, project: Project, facts: Mapping[str, str], name: str) -> list[Patch]:
    language, talk = project.language, words("code")["functions"][name]
    code = language["functions"][name]
    module, text = fill(language["module"], facts), fill(code["text"], facts)
    old, new = (fill(part, facts) for part in code["fix"])
    added = Patch("feature", say(talk["add"], rng, facts), module, text, header=fill(language["module_text"], facts))
    tested = Patch(
        "test",
        say(f"[Test|Add a test for|Cover] {talk['what']}", rng, facts),
        fill(language["tests"], facts),
        fill(language["test"], {**facts, "function": name, "check": fill(code["check"], facts)}),
        header=fill(language["tests_text"], facts),
        needs=(module, text),
    )
    report = say(talk["report"], rng, facts), say(talk["details"], rng, facts)
    fixed = Patch("fix", say(talk["fix"], rng, facts), module, text.replace(old, new, 1), old=text, report=report)
    return [added, tested, fixed] if rng.random() < 0.7 else [added, fixed]


def setting_line(project: Project, name: str, value: str) -> str:
    spellings = {"NAME": name.upper().replace(" ", "_"), "Name": name.title().replace(" ", "")}
    return fill(project.language["setting"], {**spellings, "value": value})


def _settings(project: Project) -> Iterator[Patch]:
    path = fill(project.language["settings"], project.facts)
    for name, called, value, comment in words("code")["settings"]:
        text = f"\n{project.language['comment']} {comment}\n{setting_line(project, name, str(value))}\n"
        yield Patch("feature", f"Add a setting for the {called}", path, text, remark="{on_number}")


def _jobs() -> Iterator[Patch]:
    for name, script in words("code")["jobs"]:
        text = f"\n{name}:\n  script: {script}\n"
        yield Patch("chore", f"Add a {name} job to the pipeline", ".gitlab-ci.yml", text, remark="{on_pipeline}")


def _translations(rng: Random) -> Iterator[list[Patch]]:
    phrases = words("code")["phrases"]
    for language, (code, *translated) in phrases["languages"].items():
        lines = [f"{key}: {text}\n" for key, text in zip(phrases["keys"], translated, strict=True)]
        path = f"locales/{code}.yml"
        begun = pick(rng, ("Start a {} translation", "Translate the main buttons into {}")).format(language)
        first = Patch("feature", begun, path, "".join(lines[:3]), remark="{on_words}")
        rest = "".join(lines[3:])
        yield [
            first,
            Patch("feature", f"Finish the {language} translation", path, rest, needs=(path, ""), remark="{on_words}"),
        ]


def _documents(rng: Random, project: Project) -> Iterator[list[Patch]]:
    sections = [(section, project.facts) for section in words("code")["sections"]]
    if project.form == "site":
        sections = [(section, facts) for section, facts in sections if section[0] == "README.md"]
    else:
        sections += [(words("code")["thing_section"], facts) for facts in project.topics()]
    for section, facts in sections:
        path, heading, text, typo, spelling = (fill(part, facts) for part in section)
        name = path.removeprefix("docs/").removesuffix(".md")
        title = name.upper() if name in ("faq", "README") else name.capitalize()
        place = f"the {title}" if title.isupper() else f"the guide to {name}"
        has_typo = rng.random() < 0.5
        body = f"\n## {heading}\n\n{text if has_typo else text.replace(typo, spelling)}\n"
        message = f"Describe {name} in the docs" if heading == title else f'Add "{heading}" to {place}'
        header = "# Guide\n" if heading == title else f"# {title}\n"
        chain = [Patch("docs", message, path, body, header=header, remark="{on_words}")]
        if has_typo:
            message = pick(rng, (f"Fix a typo in {place}", f'Correct the spelling of "{spelling}"'))
            chain.append(Patch("docs", message, path, spelling, old=typo, remark="{on_words}"))
        yield chain


def _pages(rng: Random, project: Project) -> Iterator[list[Patch]]:
    def page(message: str, path: str, heading: str, text: str) -> Patch:
        link = Patch("feature", "", "index.html", f'      <a href="{path}">{heading}</a>\n    </nav>', "    </nav>")
        markup = fill(project.language["page"], {**project.facts, "heading": heading, "text": text})
        return Patch("feature", message, path, markup, remark="{on_words}", also=link)

    for name, heading, text in words("code")["pages"]:
        yield [page(f"Add the {name} page", f"{name}.html", heading, fill(text, project.facts))]
    posts = {
        say(pattern, rng, facts, wish=pick(rng, project.subject["wishes"])): facts
        for facts in project.topics() * 2
        for pattern in words("code")["posts"]
    }
    for heading, facts in posts.items():
        text = say(words("code")["post_text"], rng, facts)
        yield [page(f'Publish "{heading}"', f"{slugify(heading)}.html", heading, text)]
