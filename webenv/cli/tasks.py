"""The commands that list what can be run: `webenv tasks` and `suites`."""

import json
from typing import Annotated

from typer import Option

from webenv.cli import flags
from webenv.errors import UsageError, install_hint

_FIELDS = ("id", "version", "sites", "family", "kind", "tags", "split")


def tasks(
    as_json: Annotated[bool, Option("--json", help="Print the list as JSON.")] = False,
    external: Annotated[bool, Option("--external", help="List external templates, such as MiniWoB++.")] = False,
    tasks_file: flags.TasksFile = None,
) -> None:
    """List the task templates, or the tasks of a file."""
    from webenv import registry
    from webenv.cli.terminal import print_table
    from webenv.task import EXTERNAL

    if tasks_file:
        from webenv.cli.task_files import list_task_file

        list_task_file(tasks_file, as_json)
        return
    installed = registry.templates()
    listed = [template for template in installed if (EXTERNAL in template.tags) == external]
    if as_json:
        print(json.dumps([{name: getattr(template, name) for name in _FIELDS} for template in listed], indent=2))
        return
    rows = [(one.id, one.kind, one.split, " ".join(one.tags), one.summary) for one in listed]
    print_table(("Task", "Kind", "Split", "Tags", "Summary"), rows)
    print(f"{len(listed)} templates.")
    if not external:
        print("shift.N, such as shift.20, is a working day of N errands. shift.train.N has only errands from train.")
    if not external and len(installed) > len(listed):
        print(f"{len(installed) - len(listed)} more were written elsewhere: `webenv tasks --external` lists them.")
    if external and not listed:
        print(f"For MiniWoB++: {install_hint('miniwob')}")


def suites(
    update: Annotated[bool, Option("--update", help="Regenerate the built-in suites.")] = False,
    freeze: Annotated[bool, Option("--freeze", help="Regenerate the suites, and freeze their hashes.")] = False,
    force: Annotated[bool, Option("--force", help="With --update, keep the number of a frozen version.")] = False,
    floor: Annotated[bool, Option("--floor", help="Print what constant answers earn on `test`.")] = False,
    world_seed: Annotated[int, Option(help="Show the suites of this world seed.")] = 0,
) -> None:
    """List the suites, or regenerate them."""
    from webenv.cli.terminal import print_table
    from webenv.suites import load_suite, suite_names
    from webenv.suites.floor import floor_table

    if force and not update:
        raise UsageError("--force goes with --update.")
    if (update or freeze) and world_seed:
        raise UsageError("Only world 0 is stored. Another's suites are worked out when they are loaded.")
    if update or freeze:
        _update_suites(freeze, keep_version=force)
    if floor:
        print(floor_table(load_suite("test", world_seed)), end="")
        return
    listed = [load_suite(name, world_seed) for name in suite_names()]
    print_table(
        ("Suite", "Version", "Templates", "Episodes", "Units", "Hash"),
        [
            (s.name, s.version, len(s.templates), len(s.episodes) or "endless", len(s.units) or "", s.hash)
            for s in listed
        ],
    )


def _update_suites(freeze: bool, keep_version: bool) -> None:
    from webenv.suites.floor import floor_table, write_table
    from webenv.suites.update import builtin, record_frozen, update

    folder, templates = builtin()
    updated = update(folder, templates, keep_version=keep_version)
    if freeze:
        record_frozen(folder, updated)
    if (page := folder.parents[2] / "docs" / "suites.md").is_file():
        write_table(floor_table(updated[0]), page)
