"""The sites, templates and agents that this process knows, whether installed or registered."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import cast

from webenv._support import plugins
from webenv.errors import UsageError, unknown
from webenv.site import Site
from webenv.task import Template


def register_site(site: Site) -> Site:
    """Make a site known to this process without installing a package, and return it.

    Args:
        site: The site, which templates then find by its `name`.
    """
    plugins.registered["site", site.name] = site
    return site


def register_agent(agent: type) -> str:
    """Make a class known to this process, and return the name that finds it."""
    plugins.registered["agent", name := f"{agent.__module__}.{agent.__qualname__}"] = agent
    return name


def register_template(template: Template) -> str:
    """Make a template known to this process, and return the name that finds it. `templates` does not list it."""
    plugins.registered["template", template.id] = template
    return template.id


def site_names() -> list[str]:
    """Return the names of the installed and the registered sites, sorted."""
    registered = {name for kind, name in plugins.registered if kind == "site"}
    return sorted({point.name for point in plugins.installed("sites")} | registered)


def templates(prefix: str | None = None) -> list[Template]:
    """Return the installed templates in order of id.

    Args:
        prefix: Keeps only the pack with this entry point name, which is what its ids begin with, such as `shop`.
    """
    points = [point for point in plugins.installed("tasks") if prefix in (None, point.name)]
    return sorted((found for point in points for found in _templates_at(point.value)), key=lambda found: found.id)


def template(name: str | Template) -> Template:
    """Return one template, or raise `UsageError` if there is none such.

    Args:
        name: Its id, `module:object` or `file.py:object`. A `Template` is returned as it is. An id that no
            pack lists is given to its pack's function `template_named`, if there is one, as `shift.20` is.
    """
    if isinstance(name, Template):
        return name
    if ":" in name or ("template", name) in plugins.registered:
        found = plugins.load("template", name)
        if not isinstance(found, Template):
            raise UsageError(f"{name} is not a template: decorate it with @template.")
        return found
    prefix = name.partition(".")[0]
    for candidate in templates(prefix):
        if candidate.id == name:
            return candidate
    for point in plugins.installed("tasks"):
        if point.name == prefix and (make := getattr(point.load(), "template_named", None)):
            return cast(Template, make(name))
    raise unknown_task(name)


def unknown_task(name: str) -> UsageError:
    """Return the error for an unknown task. It is the pack's `INSTALL_HINT`, if that pack lists nothing yet."""
    prefix = name.partition(".")[0]
    for point in plugins.installed("tasks"):
        if point.name == prefix and (hint := getattr(point.load(), "INSTALL_HINT", None)) and not templates(prefix):
            return UsageError(hint)
    return unknown("task", name, (candidate.id for candidate in templates()))


@cache
def _templates_at(source: str) -> tuple[Template, ...]:
    """Return the templates of the pack in this module, or none if its `AVAILABLE` is false."""
    with plugins.import_lock:
        pack = importlib.import_module(source)
        return tuple(templates_in(pack)) if getattr(pack, "AVAILABLE", True) else ()


def templates_in(package: ModuleType) -> list[Template]:
    """Return the templates of a pack: those at the top level of a module, and those in its list `TEMPLATES`.

    Args:
        package: The pack's module or package. Its submodules are imported and searched too.
    """
    found: dict[str, Template] = {}
    for module in _with_submodules(package):
        for value in (*vars(module).values(), *getattr(module, "TEMPLATES", ())):
            if isinstance(value, Template) and found.setdefault(value.id, value) is not value:
                raise UsageError(f"Two templates in {package.__name__} have the id {value.id}.")
    return list(found.values())


def _with_submodules(package: ModuleType) -> Iterator[ModuleType]:
    yield package
    for module in pkgutil.walk_packages(getattr(package, "__path__", []), f"{package.__name__}."):
        yield importlib.import_module(module.name)
