"""The digest of the code and data that decide what an agent sees, what its actions do, and how it is graded."""

import inspect
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

from webenv import registry
from webenv._support import plugins
from webenv.site import Site, find_site
from webenv.suites.code_files import CodeFiles
from webenv.task import ERRAND, SHIFT
from webenv.task.sample import digest

_ENGINE = "webenv.env.gym_envs"
"""Every episode is played by what this module imports."""
_MODEL_CLIENT = "webenv_agents.model"
"""The engine imports it for `user_model`. It only carries messages, so it is no behaviour."""


def behaviour_digest(tasks: Iterable[str]) -> str:
    """Return the digest for the templates with these names. Comments, layout and where it is installed do not count."""
    return digest(behaviour_files(tasks).digests())


def code_digest(*modules: str) -> str:
    """Return a digest, like `behaviour_digest`, of these modules and what they import."""
    files = CodeFiles()
    files.add_imports(modules)
    return digest(files.digests())


def behaviour_files(tasks: Iterable[str]) -> CodeFiles:
    """The files of the engine, of the tasks' packs and of their sites."""
    templates = {name: registry.template(name) for name in sorted(tasks)}
    if any(SHIFT in template.tags for template in templates.values()):
        templates |= {each.id: each for each in registry.templates() if ERRAND in each.tags}
    site_names = sorted({name for template in templates.values() if not template.env for name in template.sites})
    sites = [find_site(name) for name in site_names]
    sources = {*_sources("tasks", templates), *_sources("sites", site_names), *_sources("applications", site_names)}
    files = CodeFiles(ignored=[_MODEL_CLIENT])
    for module in map(plugins.load_module, sorted(sources)):
        files.add_module(module)
    for template in templates.values():
        for module in _defining(template.make):
            files.add_module(module)
    for module in (module for site in sites for module in _defining(*_functions(site))):
        files.add_module(module, even_if_library=False)
    files.add_imports([_ENGINE])
    files.add_paths(path for site in sites for path in _paths(site))
    return files


def _sources(kind: str, names: Iterable[str]) -> Iterator[str]:
    """The modules and files from which the registry takes what has these names."""
    for name in names:
        if ":" in name:
            yield name.rpartition(":")[0]
        else:
            yield from (point.module for point in plugins.installed(kind) if point.name == name.partition(".")[0])


def _defining(*functions: object) -> Iterator[ModuleType]:
    for function in functions:
        if module := inspect.getmodule(function.func if isinstance(function, partial) else function):
            yield module


def _functions(site: Site) -> list[object]:
    """Return the site's functions, which tell where its code is even if it is only registered."""
    return list(filter(None, (site.app, site.sign_in, site.store and site.store.populate)))


def _paths(site: Site) -> list[Path]:
    return [*(site.store.sources if site.store else ()), *([site.manual] if site.manual else ())]
