"""The lock: a digest of each template's instances, so that none changes unless its version does."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from webenv.errors import UsageError
from webenv.sample import digest, sample
from webenv.suites.files import FORMAT, read_json
from webenv.suites.fingerprints import seed_data_digest, stores_of
from webenv.task import Template

LOCK_FILE = "instances.lock"
_UPDATE = "`webenv suites --update`"


@dataclass(frozen=True)
class Pin:
    version: int
    seeds: Sequence[int]
    digest: str


@dataclass(frozen=True)
class Lock:
    seed_data: Mapping[str, str]
    templates: Mapping[str, Pin]


def pin(template: Template, seeds: Sequence[int]) -> Pin:
    return Pin(template.version, list(seeds), digest([sample(template, seed).digest for seed in seeds]))


def seed_data_of(templates: Sequence[Template]) -> dict[str, str]:
    return {name: seed_data_digest(store) for name, store in sorted(stores_of(templates).items())}


def read_lock(folder: Path) -> Lock:
    path = folder / LOCK_FILE
    if not path.exists():
        return Lock({}, {})
    document = read_json(path)
    try:
        return Lock(dict(document["seed_data"]), {name: Pin(**each) for name, each in document["templates"].items()})
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{path} is damaged ({error!r}). Restore it, or run {_UPDATE} with --force.") from error


def write_lock(lock: Lock, folder: Path) -> None:
    head = json.dumps({"format": FORMAT, "seed_data": lock.seed_data})
    pins = ",\n".join(f"  {json.dumps(name)}: {json.dumps(asdict(each))}" for name, each in lock.templates.items())
    (folder / LOCK_FILE).write_text(f'{head[:-1]}, "templates": {{\n{pins}\n}}}}\n', encoding="utf-8", newline="\n")


def unversioned_changes(lock: Lock, templates: Sequence[Template], seed_data: Mapping[str, str]) -> Iterator[str]:
    """A complaint for each template whose instances changed while its version and its seed data did not."""
    for template in templates:
        pinned = lock.templates.get(template.id)
        same_data = all(lock.seed_data.get(name) == seed_data[name] for name in stores_of([template]))
        if pinned and same_data and template.version <= pinned.version and pin(template, pinned.seeds) != pinned:
            advice = f"Set version={pinned.version + 1} in its @template, then run {_UPDATE}."
            yield f"The instances of {template.id} changed, but its version did not rise. {advice}"


def out_of_date(folder: Path, templates: Sequence[Template]) -> list[str]:
    """How the suites in a folder have fallen behind the templates and the seed data, each with what to do."""
    lock, seed_data = read_lock(folder), seed_data_of(templates)
    locked = {name: pinned.version for name, pinned in lock.templates.items()}
    current = {template.id: template.version for template in templates}
    news = [f"The seed data of {name} changed." for name in seed_data if lock.seed_data.get(name) != seed_data[name]]
    news += [f"{name} is in no suite yet." for name in current if name not in locked]
    news += [f"{name} no longer exists." for name in locked if name not in current]
    news += [f"{name} has a new version." for name in locked if current.get(name, 0) > locked[name]]
    return [*unversioned_changes(lock, templates, seed_data), *(f"{each} Run {_UPDATE}." for each in news)]
