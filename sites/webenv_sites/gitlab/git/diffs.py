"""What changed between two trees, line by line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from webenv_sites.gitlab.git.objects import Objects, as_text

CONTEXT = 3
_MOST_PAIRS = 250_000
"""Matching takes time for each pair of lines. Past this, the stretch that differs counts as rewritten."""
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Edit(NamedTuple):
    """The old lines from `start` up to `end` became `lines`."""

    start: int
    end: int
    lines: Sequence[str]


@dataclass(frozen=True)
class Line:
    kind: Literal["context", "added", "removed"]
    old_number: int | None
    new_number: int | None
    text: str


@dataclass(frozen=True)
class Hunk:
    header: str
    """Such as `@@ -4,6 +4,7 @@`."""
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class FileDiff:
    path: str
    old_path: str
    status: Literal["added", "deleted", "modified", "renamed"]
    """A file counts as renamed only if its content stayed the same."""
    hunks: tuple[Hunk, ...]
    binary: bool = False

    @property
    def additions(self) -> int:
        return sum(line.kind == "added" for hunk in self.hunks for line in hunk.lines)

    @property
    def deletions(self) -> int:
        return sum(line.kind == "removed" for hunk in self.hunks for line in hunk.lines)


def lines_of(text: str) -> list[str]:
    """With their ends. As for Git, only a line feed ends a line."""
    return _LINE.findall(text)


def edits(old: Sequence[str], new: Sequence[str]) -> list[Edit]:
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    before, after = old[start:old_end], new[start:new_end]
    if len(before) * len(after) > _MOST_PAIRS:
        return [Edit(start, old_end, after)]
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [Edit(start + i, start + j, after[k:m]) for step, i, j, k, m in steps if step != "equal"]


def diff_trees(objects: Objects, old_tree: str | None, new_tree: str) -> list[FileDiff]:
    changed = list(objects.differences(old_tree, new_tree))
    moved = renames(changed)
    origins = {new: old for old, new in moved.items()}
    return [
        FileDiff(path, origins[path], "renamed", ()) if path in origins else _file_diff(objects, path, old, new)
        for path, old, new in changed
        if path not in moved
    ]


def renames(changed: Sequence[tuple[str, str | None, str | None]]) -> dict[str, str]:
    """The new path, by the old one, of each file that moved unchanged."""
    gone = {old: path for path, old, new in changed if new is None}
    return {gone.pop(new): path for path, old, new in changed if old is None and new in gone}


def _file_diff(objects: Objects, path: str, old_blob: str | None, new_blob: str | None) -> FileDiff:
    status: Literal["added", "deleted", "modified"] = "modified" if old_blob else "added"
    status = status if new_blob else "deleted"
    old, new = (as_text(objects.content(blob)) if blob else "" for blob in (old_blob, new_blob))
    if old is None or new is None:
        return FileDiff(path, path, status, (), binary=True)
    return FileDiff(path, path, status, tuple(_hunks(lines_of(old), lines_of(new))))


def _hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    groups: list[list[Edit]] = []
    for edit in edits(old, new):
        if groups and edit.start - groups[-1][-1].end <= 2 * CONTEXT:
            groups[-1].append(edit)
        else:
            groups.append([edit])
    shift = 0
    for group in groups:
        yield _hunk(old, group, shift)
        shift += sum(len(edit.lines) - (edit.end - edit.start) for edit in group)


def _hunk(old: Sequence[str], group: list[Edit], shift: int) -> Hunk:
    """`shift` is how many lines the earlier hunks added."""
    first, last = max(group[0].start - CONTEXT, 0), min(group[-1].end + CONTEXT, len(old))
    lines: list[Line] = []
    at, number = first, first + shift
    for start, end, added in [*group, Edit(last, last, ())]:
        for index in range(at, start):
            number += 1
            lines.append(Line("context", index + 1, number, _bare(old[index])))
        lines += [Line("removed", index + 1, None, _bare(old[index])) for index in range(start, end)]
        lines += [Line("added", None, number + offset, _bare(text)) for offset, text in enumerate(added, 1)]
        at, number = end, number + len(added)
    return Hunk(f"@@ -{_span(first, last)} +{_span(first + shift, number)} @@", tuple(lines))


def _span(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{min(start + 1, end)},{end - start}"


def _bare(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r")
