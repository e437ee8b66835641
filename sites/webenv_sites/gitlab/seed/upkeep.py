"""Changes that can be made again and again: upgrades, tuning, sample data and releases."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from random import Random

from webenv_sites.gitlab.seed.basics import Project, say, words
from webenv_sites.gitlab.seed.patches import Patch, fill, setting_line
from webenv_sites.kit.chance import between, pick

_VALUE = "@value@"
_CHANGELOG = "# Changelog\n"


def routine_patch(rng: Random, project: Project, files: Mapping[str, str]) -> Patch:
    if project.form == "site":
        name, line = pick(rng, project.language["styles"])
        tuned = _tuned(rng, files, "css/style.css", line, name)
    elif (chance := rng.random()) < 0.5:
        return _upgrade(rng, project, files)
    else:
        name, called, _, _ = pick(rng, words("code")["settings"])
        path = fill(project.language["settings"], project.facts)
        tuned = _tuned(rng, files, path, setting_line(project, name, _VALUE), called) if chance < 0.85 else None
    return tuned or _sample(rng, project)


def release(
    rng: Random, project: Project, files: Mapping[str, str], news: Sequence[str], day: date
) -> tuple[str, Patch]:
    """The next version, and the patch that releases it."""
    path, line = fill(project.language["manifest"], project.facts), project.language["version"]
    old = _value(files[path], line)
    major, minor, _ = map(int, old.split("."))
    new = f"{major + 1}.0.0" if minor > 3 and rng.random() < 0.3 else f"{major}.{minor + 1}.0"
    entry = f"{_CHANGELOG}\n## {new} ({day})\n\n" + "".join(f"- {item}\n" for item in news)
    notes = Patch("chore", "", "CHANGELOG.md", entry, _CHANGELOG, header=_CHANGELOG)
    return new, Patch("chore", f"Release {new}", path, line.replace(_VALUE, new), line.replace(_VALUE, old), also=notes)


def _value(text: str, line: str) -> str:
    """The number that stands in the line's `@value@`, or nothing if the text has no such line."""
    found = re.search(re.escape(line).replace(_VALUE, r"([\d.]+)"), text)
    return found[1] if found else ""


def _upgrade(rng: Random, project: Project, files: Mapping[str, str]) -> Patch:
    name = pick(rng, project.language["dependencies"])
    path = fill(project.language["manifest"], project.facts)
    line = project.language["dependency"].replace("@name@", name)
    old = _value(files[path], line)
    major, minor, patch = map(int, old.split("."))
    new = f"{major}.{minor + 1}.0" if rng.random() < 0.5 else f"{major}.{minor}.{patch + between(rng, 1, 3)}"
    pattern = "[Bump {name} from {old} to {new}|Update {name} to {new}|Upgrade {name} to {new}|Require {name} {new}]"
    message = say(pattern, rng, {"name": name, "old": old, "new": new})
    return Patch("chore", message, path, line.replace(_VALUE, new), line.replace(_VALUE, old), remark="{on_version}")


def _tuned(rng: Random, files: Mapping[str, str], path: str, line: str, called: str) -> Patch | None:
    if not (old := _value(files[path], line)):
        return None
    step = max(1, int(old) // between(rng, 5, 9))
    raised = int(old) < 4 or rng.random() < 0.55
    new = str(int(old) + (step if raised else -step))
    verb = pick(rng, ("Raise", "Increase") if raised else ("Lower", "Reduce"))
    message = f"{verb} the {called} " + pick(rng, (f"to {new}", f"from {old} to {new}"))
    return Patch("chore", message, path, line.replace(_VALUE, new), line.replace(_VALUE, old), remark="{on_number}")


def _sample(rng: Random, project: Project) -> Patch:
    facts = pick(rng, project.topics())
    name = f"{pick(rng, words('code')['sample_names'])} {pick(rng, words('code')['sample_places'])}"
    message = say('[Add "{name}" to the sample {things}|Add a sample {thing}, "{name}"]', rng, facts, name=name)
    path, row = f"examples/{facts['things']}.csv", f"{name},{between(rng, 2, 240)}\n"
    return Patch("docs", message, path, row, header=f"name,{facts['field']}\n", remark="{on_number}")
