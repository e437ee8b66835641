"""What the report's viewer shows of an episode: its trace, with any screenshots that were made later by replay.

The viewer loads it as a script, since a page that is opened from disk may not fetch files.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from webenv import actions
from webenv.errors import UsageError
from webenv.run import Result, RunFolder, played_steps
from webenv.run.storage import FORMAT, read_object, replace_file, writing

Views = Mapping[int, Mapping[str, Any]]
"""By the index of a trace's line: its `observation_hash`, with its `screenshot` and `target`, or with `drifted`."""


def replayed_file(folder: RunFolder, result: Result) -> Path:
    """The file of an episode's replayed views. Among its screenshots, a retry deletes it and a merge takes it along."""
    return (folder.path / result.trace).with_suffix("") / "replayed.json"


def save_views(folder: RunFolder, result: Result, views: Views) -> None:
    replace_file(replayed_file(folder, result), json.dumps({"format": FORMAT, "views": views}) + "\n")


def trace_with_replayed_views(folder: RunFolder, result: Result) -> list[dict[str, Any]]:
    lines = folder.trace_of(result)
    with suppress(UsageError):  # If the file is missing or damaged, the views are missing, and can be made again.
        views = read_object(replayed_file(folder, result)).get("views", {})
        for index, line in enumerate(lines):
            view = views.get(str(index))
            if view and view["observation_hash"] == line.get("observation_hash"):
                line |= {"replayed": True, **{key: view.get(key) for key in ("screenshot", "target", "drifted")}}
    return lines


def write_script(folder: RunFolder, result: Result) -> str | None:
    """Write an episode's script. Return its path in the folder, or None if there is no trace to read.

    It is always written anew: the folder may be a stranger's, and the reader's browser runs it.
    """
    name = Path(result.trace)
    if name.parts[:1] != ("traces",) or not (trace := folder.path / name).is_file():
        return None
    script = folder.path.joinpath("report", *name.parts[1:]).with_suffix(".js")
    if not all(path.resolve().is_relative_to(folder.path.resolve()) for path in (trace, script)):
        return None
    try:
        lines = trace_with_replayed_views(folder, result)
        kept = set(map(id, played_steps(lines)))
    except (UsageError, KeyError):
        return None
    lines = [_annotated(line, id(line) not in kept) if line["kind"] == "step" else line for line in lines]
    with writing(script):
        draft = script.with_suffix(".draft")
        draft.unlink(missing_ok=True)  # It may be a link.
        draft.write_text(f"episodeLoaded({json.dumps(result.trace)}, {json.dumps(lines)});\n", encoding="utf-8")
        draft.replace(script)
    return script.relative_to(folder.path).as_posix()


def _annotated(step: dict[str, Any], taken_back: bool) -> dict[str, Any]:
    """Add what the action aims at, as the environment's own parser reads it."""
    action = actions.parse(step.get("action"))
    point = None
    if isinstance(action, actions.ClickAt | actions.HoverAt | actions.ScrollAt):
        point = [action.x, action.y]
    elif isinstance(action, actions.DragAt):
        point = list(action.path[0])
    return step | {"taken_back": taken_back, "element": getattr(action, "id", None), "point": point}
