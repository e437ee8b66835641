"""Regenerates a folder's suites, and keeps the record of their frozen versions."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from webenv import registry
from webenv._support import plugins
from webenv.errors import UsageError
from webenv.suites.compose import TRAINING_SHIFT_SIZES, as_suite, pick_lite, pick_smoke, pick_test, shifts_suite
from webenv.suites.files import FORMAT, read_json, read_suite, write_suite
from webenv.suites.suite import Suite
from webenv.task import APPLICATION, DIALOGUE, ERRAND, EXPERT, EXTERNAL, HARD, KNOWLEDGE, SAFETY, VISUAL, Template

TAGGED_SUITES = (VISUAL, HARD, EXPERT, KNOWLEDGE, DIALOGUE, SAFETY)
"""Each is the part of `test` whose templates have that tag."""
RECORD = "frozen.lock"
Hashes = dict[str, str]


def builtin() -> tuple[Path, list[Template]]:
    """The folder of the built-in suites, and the templates that ship with it."""
    package = plugins.load("suite", "builtin")
    top = package.__name__.partition(".")[0]
    ours = (each for each in registry.templates() if each.make.__module__.partition(".")[0] == top)
    return Path(package.__path__[0]), [template for template in ours if not {APPLICATION, EXTERNAL} & {*template.tags}]


def update(folder: Path, templates: Sequence[Template], *, keep_version: bool = False) -> list[Suite]:
    """Write `test`, its subsets and `train`, and `shifts` if some of the templates are errands.

    If a frozen version has changed, they start the next. With `keep_version`, it is frozen again with its new hashes.
    """
    if not templates:
        raise UsageError("There are no templates to make suites of.")
    templates = sorted(templates, key=lambda template: template.id)
    test = pick_test(templates)
    picked = {"test": test, "lite": pick_lite(test), "smoke": pick_smoke(test)}
    picked |= {tag: [unit for unit in test if tag in unit[0].template.tags] for tag in TAGGED_SUITES}
    suites = [as_suite(name, units) for name, units in picked.items()]
    if unused := [template.id for template in templates if template.id not in suites[0].templates]:
        raise UsageError(f"No instance of {', '.join(unused)} can be paired as it must be. Let the answer vary.")
    train = tuple(template.id for template in templates if template.split == "train")
    if any(ERRAND in template.tags for template in templates):
        suites.append(shifts_suite())
        train += tuple(f"shift.train.{size}" for size in TRAINING_SHIFT_SIZES)
    suites.append(Suite(name="train", version=1, templates=train, generated=True))
    suites = [suite for suite in suites if suite.templates]
    version = read_suite(folder / "test.json").version if keep_version else version_for(folder, suites)
    suites = [replace(suite, version=version) for suite in suites]
    for suite in suites:
        write_suite(suite, folder / f"{suite.name}.json")
    if version in frozen_versions(folder):
        record_frozen(folder, suites)
    return suites


def frozen_versions(folder: Path) -> dict[int, Hashes]:
    path = folder / RECORD
    if not path.exists():
        return {}
    try:
        return {int(version): dict(hashes) for version, hashes in read_json(path)["versions"].items()}
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{path} is damaged ({error!r}). Restore it from Git.") from error


def version_for(folder: Path, suites: Iterable[Suite]) -> int:
    """The last frozen version if these are its suites, and otherwise the one after it."""
    frozen = frozen_versions(folder)
    last = max(frozen, default=0)
    return last if frozen and frozen[last] == _hashes(suites) else last + 1


def record_frozen(folder: Path, suites: Sequence[Suite]) -> None:
    """Record the hashes of the suites that `update` has just written."""
    versions = frozen_versions(folder) | {suites[0].version: _hashes(suites)}
    text = json.dumps({"format": FORMAT, "versions": versions}, indent=2)
    (folder / RECORD).write_text(f"{text}\n", encoding="utf-8", newline="\n")


def changed_since_frozen(folder: Path) -> list[str]:
    """The names of the folder's suites whose version is frozen with another hash."""
    frozen = frozen_versions(folder)
    suites = [suite for suite in map(read_suite, sorted(folder.glob("*.json"))) if suite.version in frozen]
    return [suite.name for suite in suites if frozen[suite.version].get(suite.name) != suite.hash]


def _hashes(suites: Iterable[Suite]) -> Hashes:
    return dict(sorted((suite.name, suite.hash) for suite in suites))
