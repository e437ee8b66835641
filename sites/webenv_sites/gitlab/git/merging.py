"""Three-way merges of trees and of text."""

from dataclasses import dataclass

from webenv_sites.gitlab.git.diffs import edits, lines_of
from webenv_sites.gitlab.git.objects import Objects, as_text


@dataclass(frozen=True)
class MergePlan:
    """What must be done to our tree. Making a plan writes nothing."""

    files: dict[str, bytes | None]
    conflicts: list[str]


def plan_merge(objects: Objects, base_tree: str | None, our_tree: str, their_tree: str) -> MergePlan:
    """Renames are not followed, so a file that one side moved and the other changed is a conflict."""
    ours = {path: blob for path, _, blob in objects.differences(base_tree, our_tree)}
    our_files = [path for path, blob in ours.items() if blob]
    plan = MergePlan({}, [])
    for path, base, theirs in objects.differences(base_tree, their_tree):
        if theirs and any(path.startswith(f"{other}/") or other.startswith(f"{path}/") for other in our_files):
            plan.conflicts.append(path)
        elif path not in ours:
            plan.files[path] = objects.content(theirs) if theirs else None
        elif ours[path] != theirs:
            versions = [as_text(objects.content(blob)) if blob else None for blob in (base, ours[path], theirs)]
            texts = [text for text in versions if text is not None]
            merged = merge_text(*texts) if len(texts) == len(versions) else None
            if merged is None:
                plan.conflicts.append(path)
            else:
                plan.files[path] = merged.encode()
    return plan


def merge_text(base: str, ours: str, theirs: str) -> str | None:
    """None if the sides changed the same or neighbouring lines in different ways, which is Git's rule."""
    lines = lines_of(base)
    our_edits = edits(lines, lines_of(ours))
    their_edits = [edit for edit in edits(lines, lines_of(theirs)) if edit not in our_edits]
    merged: list[str] = []
    done = -1
    for edit in sorted(our_edits + their_edits):
        if edit.start <= done:
            return None
        merged += [*lines[max(done, 0) : edit.start], *edit.lines]
        done = edit.end
    return "".join(merged + lines[max(done, 0) :])
