"""Digests of what lies behind a suite's episodes: the seed data and the sites' markup."""

import hashlib
import importlib
from collections.abc import Collection, Iterable
from pathlib import Path

from webenv import registry
from webenv.task import Template
from webenv.world import Store, World
from webenv.world.database import quoted

_MARKUP = {".html", ".jinja", ".j2", ".css", ".js", ".svg"}


def stores_of(templates: Iterable[Template]) -> dict[str, Store]:
    sites = (registry.site(name) for name in sorted({name for template in templates for name in template.sites}))
    return {site.store.name: site.store for site in sites if site.store}


def seed_data_digest(store: Store) -> str:
    """Of the rows, not of the file or the source, so neither SQLite's version nor a comment changes it."""
    digest = hashlib.sha256()
    with World([store]) as world:
        database = world[store.name]
        for table in database.tables():
            order = ", ".join(map(quoted, database.key_columns(table)))
            digest.update(table.encode())
            for row in database.connection.execute(f"SELECT * FROM {quoted(table)} ORDER BY {order}"):
                digest.update(repr(row).encode())
    return digest.hexdigest()[:16]


def markup_digest(site_names: Collection[str]) -> str:
    """Of the page templates, styles and scripts, whatever their line ends."""
    digest = hashlib.sha256()
    for folder in _markup_folders(site_names):
        files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.suffix in _MARKUP}
        for name in sorted(files):
            digest.update(name.encode() + b"\0" + files[name].read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def _markup_folders(site_names: Collection[str]) -> list[Path]:
    """The packages of installed sites, and the packages beside them that are no site, such as a shared kit."""
    points = registry.plugins("sites")
    site_packages = {point.module for point in points}
    folders: dict[str, Path] = {}
    for package in (point.module for point in points if point.name in site_names):
        parent = package.rpartition(".")[0]
        for folder in map(Path, getattr(importlib.import_module(package), "__path__", ())):
            folders[package] = folder
            siblings = {f"{parent}.{path.name}": path for path in folder.parent.iterdir()} if parent else {}
            folders |= {name: path for name, path in siblings.items() if name not in site_packages and path.is_dir()}
    return [folders[name] for name in sorted(folders)]
