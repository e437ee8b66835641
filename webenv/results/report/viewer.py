"""What the report's viewer shows of an episode: its trace, with any screenshots that were made later by replay.

The viewer loads it as a script, since a page that is opened from disk may not fetch files. The script of a long
episode has only an outline of the later steps. The rest is in compressed parts, which are loaded as they are needed.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from webenv import actions
from webenv.errors import UsageError
from webenv.run import Result, RunFolder, played_steps
from webenv.run.storage import FORMAT, read_object, replace_file, writing

Line = dict[str, Any]
Views = Mapping[int, Mapping[str, Any]]
"""By the index of a trace's line: its `observation_hash`, with its `screenshot` and `target`, or with `drifted`."""
_STEPS_IN_A_PART = 100
_OUTLINE = ("kind", "action", "error", "taken_back", "errand", "target_text")
_LONGEST_TARGET = 80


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
        lines = _annotated(trace_with_replayed_views(folder, result))
    except (UsageError, KeyError):
        return None
    steps = [line for line in lines if line["kind"] == "step"]
    for start in range(_STEPS_IN_A_PART, len(steps), _STEPS_IN_A_PART):
        number = start // _STEPS_IN_A_PART
        part = steps[start : start + _STEPS_IN_A_PART]
        packed = base64.b64encode(zlib.compress(json.dumps(part).encode())).decode()
        _write_call(script.with_suffix(f".{number}.js"), "partLoaded", result.trace, number, packed)
        for step in part:
            outline = {key: step.get(key) for key in _OUTLINE}
            step.clear()
            step |= outline | {"part": number}
    _write_call(script, "episodeLoaded", result.trace, lines)
    return script.relative_to(folder.path).as_posix()


def _write_call(script: Path, function: str, *arguments: Any) -> None:
    with writing(script):
        draft = script.with_suffix(".draft")
        draft.unlink(missing_ok=True)  # It may be a link.
        draft.write_text(f"{function}({', '.join(map(json.dumps, arguments))});\n", encoding="utf-8")
        draft.replace(script)


def errands_of(lines: Sequence[Line]) -> Sequence[Line]:
    """The errands in a trace's verdict. There are none unless it is a shift's."""
    return (lines[-1].get("verdict") or {}).get("errands", ()) if lines else ()


def errand_by_line(lines: Sequence[Line]) -> dict[int, int]:
    """By the index of a step's line, the index of the errand that the step led up to."""
    played = played_steps(lines)  # The verdict numbers only these.
    owners = {
        id(step): number
        for number, errand in enumerate(errands_of(lines))
        for first, last in errand["steps"]
        for step in played[first - 1 : last]
    }
    kept = set(map(id, played))
    found = {}
    owner = None
    for index, line in reversed(list(enumerate(lines))):
        if id(line) in kept:  # A step that was taken back goes with the next that was not.
            owner = owners.get(id(line))
        if line["kind"] == "step" and owner is not None:
            found[index] = owner
    return found


def _annotated(lines: Sequence[Line]) -> list[Line]:
    kept = set(map(id, played_steps(lines)))
    errands = errand_by_line(lines)
    return [
        # A `part` names a script, so the trace's own must not get through.
        line
        | {"part": None, "errand": errands.get(index)}
        | (_aim(line) | {"taken_back": id(line) not in kept} if line["kind"] == "step" else {})
        for index, line in enumerate(lines)
    ]


def _aim(step: Line) -> Line:
    """What the action aims at, as the environment's own parser reads it."""
    action = actions.parse(step.get("action"))
    point = None
    if isinstance(action, actions.ClickAt | actions.HoverAt | actions.ScrollAt):
        point = [action.x, action.y]
    elif isinstance(action, actions.DragAt):
        point = list(action.path[0])
    element = getattr(action, "id", None)
    text = (step.get("observation") or {}).get("text", "")
    found = element is not None and re.search(rf"^\t*\[{element}\] (.{{0,{_LONGEST_TARGET}}})", text, re.MULTILINE)
    return {"element": element, "point": point, "target_text": found[1] if found else None}
