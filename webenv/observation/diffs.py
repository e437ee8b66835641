"""The text of `text="diff"`: what has come, gone or changed between two trees of one document.

The unit is a block: a line that has an id, with the lines around it that have none.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal

from webenv.observation.tree import QUOTED

CHANGES = "(Only what has changed is shown.)"
UNCHANGED = "(Nothing on the page has changed.)"
FOUND = "(Found: "
"""How the text after `find` begins. It is neither a tree nor a diff."""

_ID = re.compile(r"\t*\[(\d+)\] ")
_HEADER = re.compile(r"\t*[a-z]")
_HEAD = re.compile(rf"\[\d+\] \S+ (?:{QUOTED})")
_EDIT = re.compile(r"Gone: \[(?P<gone>\d+)\].*|(?P<changed>Changed):|New after \[(?P<after>\d+)\]:")

_Blocks = dict[int, str]


@dataclass(frozen=True)
class _Edit:
    kind: Literal["gone", "changed", "new"]
    id: int
    block: str
    after: int = 0
    """The id of the block that a new one follows."""


def diff_of(before: str, after: str) -> str:
    """Return the diff between two trees, or the later tree if that is shorter or its elements have changed places."""
    if before == after:
        return UNCHANGED
    old, new = _blocks(before.split("\n")), _blocks(after.split("\n"))
    if [id for id in old if id in new] != [id for id in new if id in old]:
        return after
    edits = [_Edit("gone", id, block) for id, block in old.items() if id not in new]
    edits += [_Edit("changed", id, block) for id, block in new.items() if old.get(id, block) != block]
    edits += [_Edit("new", id, new[id], previous) for previous, id in pairwise(new) if id not in old]
    return min(after, _written(edits), key=len)


def apply_diff(tree: str, text: str) -> str:
    """Return the whole tree that an observation stands for, without its notices.

    Args:
        tree: What this function returned for the observation before, or "" at the first.
        text: The observation's `text`, which may be a diff or a whole tree.
    """
    body = f"\n{split_notices(text)[1]}".partition(f"\n{FOUND}")[0][1:]
    if not is_diff(body):
        return body or tree
    blocks = _blocks(tree.split("\n"))
    order = list(blocks)
    for edit in _read(body):
        if (edit.after or edit.id) not in order:
            raise ValueError(f"The diff does not belong to this tree, which has no [{edit.after or edit.id}].")
        if edit.kind == "gone":
            order.remove(edit.id)
        elif edit.kind == "new":
            order.insert(order.index(edit.after) + 1, edit.id)
        blocks[edit.id] = edit.block
    return "\n".join(blocks[id] for id in order)


def expand_diff(tree: str, text: str) -> tuple[str, str]:
    """Return what `apply_diff` does, and the observation's text with that tree in place of a diff."""
    tree = apply_diff(tree, text)
    return tree, with_whole_tree(text, tree)


def with_whole_tree(text: str, tree: str) -> str:
    """Return an observation's text, with the tree that it stands for in place of a diff."""
    notices, body = split_notices(text)
    return "\n".join([*notices, tree]) if is_diff(body) else text


def merge_texts(texts: Iterable[str], are_diffs: bool) -> str:
    """Join the texts of a batch's steps into one: all notices, the last page, and all that was found."""
    notices: list[str] = []
    found: list[str] = []
    page = ""
    for text in texts:
        more, body = split_notices(text)
        notices += more
        if body.startswith(FOUND):
            found.append(body)
            page = page if are_diffs else ""  # Later diffs build on it.
        elif is_diff(body) and is_diff(page):
            later = _read(body)
            replaced = {edit.id for edit in later if edit.kind != "new"}
            page = _written([edit for edit in _read(page) if edit.kind != "changed" or edit.id not in replaced] + later)
        else:
            page = apply_diff(page, body) if is_diff(body) and page else body
    return "\n".join(filter(None, [*dict.fromkeys(notices), page, *found]))


def split_notices(text: str) -> tuple[list[str], str]:
    """Return the notices at the top of an observation's text, and the rest. Only they begin with a capital."""
    notices = list(takewhile(lambda line: line[:1].isupper(), text.split("\n")))
    return notices, text[sum(map(len, notices)) + len(notices) :]


def is_diff(body: str) -> bool:
    return body.startswith((CHANGES, UNCHANGED))


def _blocks(lines: Sequence[str]) -> _Blocks:
    """A container's line goes with the next id, and text with the last."""
    blocks: dict[int, list[str]] = {}
    current: list[str] = []
    waiting: list[str] = []
    for line in lines:
        if found := _ID.match(line):
            current = blocks[int(found[1])] = [*waiting, line]
            waiting = []
        else:
            (waiting if waiting or _HEADER.match(line) else current).append(line)
    current += waiting
    return {id: "\n".join(block) for id, block in blocks.items()}


def _written(edits: Sequence[_Edit]) -> str:
    lines = [CHANGES if edits else UNCHANGED]
    last = _Edit("gone", 0, "")
    for edit in edits:
        if edit.kind == "gone":
            lines.append(f"Gone: {_HEAD.findall(edit.block)[0]}")
        elif edit.kind == "changed":
            lines += [edit.block] if last.kind == "changed" else ["Changed:", edit.block]
        else:
            follows_on = last.kind == "new" and last.id == edit.after
            lines += [edit.block] if follows_on else [f"New after [{edit.after}]:", edit.block]
        last = edit
    return "\n".join(lines)


def _read(diff: str) -> list[_Edit]:
    parts: list[tuple[re.Match[str], list[str]]] = []
    for line in diff.split("\n")[1:]:
        if heading := _EDIT.fullmatch(line):
            parts.append((heading, []))
        else:
            parts[-1][1].append(line)
    edits = []
    for heading, lines in parts:
        if heading["gone"]:
            edits.append(_Edit("gone", int(heading["gone"]), heading[0]))
        after = int(heading["after"] or 0)
        for id, block in _blocks(lines).items():
            edits.append(_Edit("new" if after else "changed", id, block, after))
            after = after and id
    return edits
