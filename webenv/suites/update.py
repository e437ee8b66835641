"""Regenerates a folder's suites and its lock."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from webenv import registry
from webenv.errors import UsageError
from webenv.sample import digest
from webenv.suites.compose import as_suite, pick_lite, pick_smoke, pick_test
from webenv.suites.files import read_suite, write_suite
from webenv.suites.lock import Lock, pin, read_lock, seed_data_of, unversioned_changes, write_lock
from webenv.suites.suite import Suite
from webenv.task import APPLICATION, DIALOGUE, EXTERNAL, HARD, KNOWLEDGE, SAFETY, VISUAL, Template

TAGGED_SUITES = (VISUAL, HARD, KNOWLEDGE, DIALOGUE, SAFETY)
"""Each is the part of `test` whose templates have that tag."""


def builtin() -> tuple[Path, list[Template]]:
    """The folder of the built-in suites, and the templates that ship with it."""
    package = registry.load("suite", "builtin")
    top = package.__name__.partition(".")[0]
    ours = (each for each in registry.templates() if each.make.__module__.partition(".")[0] == top)
    return Path(package.__path__[0]), [template for template in ours if not {APPLICATION, EXTERNAL} & {*template.tags}]


def update(folder: Path, templates: Sequence[Template], *, force: bool = False) -> list[Suite]:
    """Write `test`, its subsets, `train` and the lock. A suite's version rises if its content changed."""
    if not templates:
        raise UsageError("There are no templates to make suites of.")
    templates = sorted(templates, key=lambda template: template.id)
    seed_data = seed_data_of(templates)
    if not force and (changes := list(unversioned_changes(read_lock(folder), templates, seed_data))):
        raise UsageError(f"{' '.join(changes)} To keep the versions as they are, add --force.")
    test = pick_test(templates)
    picked = {"test": test, "lite": pick_lite(test), "smoke": pick_smoke(test)}
    picked |= {
        tag: units for tag in TAGGED_SUITES if (units := [unit for unit in test if tag in unit[0].template.tags])
    }
    suites = [as_suite(name, units, seed_data) for name, units in picked.items()]
    seeds = {each.id: [entry.seed for entry in suites[0].episodes if entry.task == each.id] for each in templates}
    if unused := [name for name in seeds if not seeds[name]]:
        raise UsageError(f"No instance of {', '.join(unused)} has the twin that it needs. Let the answer vary.")
    pins = {template.id: pin(template, seeds[template.id]) for template in templates}
    train = tuple(template.id for template in templates if template.split == "train")
    content = digest([pins[name] for name in train], seed_data)
    suites.append(Suite(name="train", version=1, templates=train, content=content))
    suites = [_versioned(suite, folder / f"{suite.name}.json") for suite in suites if suite.templates]
    for suite in suites:
        write_suite(suite, folder / f"{suite.name}.json")
    write_lock(Lock(seed_data, pins), folder)
    return suites


def _versioned(suite: Suite, path: Path) -> Suite:
    if not path.exists():
        return suite
    old = read_suite(path)
    return old if replace(suite, version=old.version) == old else replace(suite, version=old.version + 1)
