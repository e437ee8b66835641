"""Which paths and branch names Git accepts."""

import re
import unicodedata

from dulwich.refs import check_ref_format

LONGEST_NAME = 255
DEEPEST_PATH = 20
_COMMIT_ID = re.compile(r"[0-9a-f]{40}")
# Every spelling that some file system reads as Git's own folder.
_GIT_FOLDER = re.compile(r"(\.git|git~1)[. ]*(:.*)?", re.IGNORECASE)


class GitError(ValueError):
    """Something that cannot be done to a repository. The message is fit to show, and nothing was written."""


def check_path(path: str) -> None:
    parts = path.split("/")
    if len(path) > LONGEST_NAME or len(parts) > DEEPEST_PATH:
        raise GitError(f"A path may have at most {LONGEST_NAME} characters and {DEEPEST_PATH} levels.")
    if "\\" in path or _has_hidden_characters(path):
        raise GitError("A path cannot contain a backslash or a control character.")
    if any(part.strip() in ("", ".", "..") or _GIT_FOLDER.fullmatch(part) for part in parts):
        raise GitError("No part of a path can be empty, “.”, “..” or “.git”.")


def check_branch_name(name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise GitError(f"A branch name may have at most {LONGEST_NAME} characters.")
    reserved = name in ("HEAD", "@") or name.startswith("-") or _COMMIT_ID.fullmatch(name)
    malformed = _has_hidden_characters(name) or any(not part or part.endswith(".lock") for part in name.split("/"))
    if reserved or malformed or not check_ref_format(f"refs/heads/{name}".encode()):  # type: ignore[arg-type]
        raise GitError("This is not a valid branch name. Use letters, digits, “-”, “_”, “.” and “/”, with no spaces.")


def _has_hidden_characters(text: str) -> bool:
    return any(unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp") for character in text)
