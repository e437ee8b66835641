"""The Git layer, by itself and against the `git` program."""

import os
import shutil
import subprocess
import zlib
from datetime import datetime
from random import Random

import pytest

from webenv.world import World
from webenv_sites.gitlab.git import (
    LICENCES,
    STARTERS,
    Author,
    GitError,
    Repository,
    check_branch_name,
    check_path,
    licence_of,
)
from webenv_sites.gitlab.git.history import contributors
from webenv_sites.gitlab.git.merging import merge_text
from webenv_sites.gitlab.store import STORE

ZOE, BEN = Author("Zoë O'Neil", "zoe@mail.example"), Author("Ben Ito", "ben@mail.example")
NOON = datetime(2025, 3, 4, 12)
POEM = "".join(f"line {number}\n" for number in range(1, 21))


@pytest.fixture
def db():
    with World([STORE]) as world:
        yield world["gitlab"]


def new_repository(db, name="scratch"):
    stamps = {"created_at": str(NOON), "updated_at": str(NOON)}
    return Repository(db, db.insert("projects", owner_id=1, path=f"x/{name}", name=name, visibility="public", **stamps))


@pytest.fixture
def repo(db):
    """Two branches at one commit."""
    repo = new_repository(db)
    first = repo.commit("main", {"poem.txt": POEM, "src/app.py": "print()\n"}, "Begin", ZOE, NOON)
    repo.create_branch("topic", first)
    return repo


class Git:
    def __init__(self, folder):
        self.folder = folder
        self("init", "-q", "-b", "main")

    def run(self, *arguments, **environment):
        isolated = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "HOME": str(self.folder), **environment}
        return subprocess.run(["git", *arguments], cwd=self.folder, env=isolated, capture_output=True, text=True)

    def __call__(self, *arguments, **environment):
        done = self.run(*arguments, **environment)
        assert done.returncode == 0, done.stderr
        return done.stdout.removesuffix("\n")

    def load(self, repo):
        """Write out the objects and branches of one repository."""
        waiting = [commit.id for branch in repo.branches() for commit in repo.log(branch.commit_id)]
        seen = set()
        while waiting:
            if (object_id := waiting.pop()) in seen:
                continue
            seen.add(object_id)
            [row] = repo.db.find("git_objects", id=object_id)
            kind = {1: "commit", 2: "tree", 3: "blob"}[row.type]
            header = f"{kind} {len(row.content)}\0".encode()
            self.write(f".git/objects/{object_id[:2]}/{object_id[2:]}", zlib.compress(header + row.content))
            if kind == "commit":
                waiting.append(repo.get(object_id).tree_id)
            elif kind == "tree":
                waiting += [entry.id for entry in repo.objects.tree(object_id).values()]
        for branch in repo.branches():
            self.write(f".git/refs/heads/{branch.name}", branch.commit_id.encode())

    def write(self, path, content):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(content)


@pytest.fixture
def git(tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    return Git(tmp_path)


@pytest.fixture
def busiest(db, git):
    repo = Repository(db, db.value("SELECT id FROM projects ORDER BY last_merge_request_number DESC, id"))
    git.load(repo)
    return repo


def test_a_commit_has_the_id_that_git_gives_it(db, git):
    # Git sorts the folder `a` as `a/`, so after `a.txt` and before `a0`.
    files = {"a/b.txt": b"one\n", "a.txt": b"", "a0": b"\0\xff", "née/ü.md": "é".encode()}
    for path, content in files.items():
        git.write(path, content)
    signature = {"NAME": ZOE.name, "EMAIL": ZOE.email, "DATE": f"{NOON} +0000"}
    identity = {f"GIT_{who}_{key}": value for who in ("AUTHOR", "COMMITTER") for key, value in signature.items()}
    repo = new_repository(db)

    git("add", ".")
    git("commit", "-qm", "Begin\n\nWith a body.", **identity)
    assert repo.commit("main", files, "Begin\n\nWith a body.", ZOE, NOON) == git("rev-parse", "HEAD")
    git("rm", "-q", "a/b.txt")
    git("commit", "-qm", "Empty a folder", **identity)
    assert repo.commit("main", {"a/b.txt": None}, "Empty a folder", ZOE, NOON) == git("rev-parse", "HEAD")


def test_git_reads_a_seeded_history_as_we_do(busiest, git):
    head = busiest.head("main")
    git("fsck", "--strict")
    assert [commit.id for commit in busiest.log(head)] == git("rev-list", "--date-order", "main").split()
    counts = {line.split()[-1].strip("<>"): int(line.split()[0]) for line in git("shortlog", "-se", "main").split("\n")}
    assert {person.email: person.commits for person in contributors(busiest.log(head))} == counts
    assert sorted(busiest.files(head)) == sorted(git("ls-tree", "-r", "--name-only", "main").split("\n"))
    for branch in busiest.branches():
        comparison = busiest.compare(head, branch.commit_id)
        assert comparison.base == git("merge-base", "main", branch.name)
        sides = git("rev-list", "--left-right", "--count", f"main...{branch.name}").split()
        assert [comparison.behind, len(comparison.commits)] == [int(count) for count in sides]


def test_seeded_commits_add_and_remove_what_git_says(busiest, git):
    ours = [
        f"{diff.additions}\t{diff.deletions}\t{diff.path}"
        for commit in busiest.log(busiest.head("main"))
        if not commit.merged_id
        for diff in busiest.diff(commit.parent_id, commit.id)
    ]
    theirs = git("log", "--no-merges", "--numstat", "--format=", "main").split("\n")
    assert sorted(ours) == sorted(theirs)


def test_seeded_branches_merge_or_conflict_as_in_git(busiest, git):
    if git.run("merge-tree", "--write-tree", "main", "main").returncode:
        pytest.skip("this git is too old to merge without a working tree")
    head, outcomes = busiest.head("main"), set()
    for number, branch in enumerate(busiest.branches()):
        if not busiest.compare(head, branch.commit_id).commits:
            continue
        tree, *conflicts = git.run(
            "merge-tree", "--write-tree", "--name-only", "--no-messages", "main", branch.name
        ).stdout.split()
        assert sorted(busiest.conflicts(head, branch.commit_id)) == sorted(conflicts)
        outcomes.add(bool(conflicts))
        if not conflicts:
            busiest.create_branch(f"trial-{number}", head)
            assert busiest.get(busiest.merge(f"trial-{number}", branch.commit_id, "Merge", ZOE, NOON)).tree_id == tree
    assert outcomes == {True, False}


def edited(rng, side):
    """The poem with some lines removed, replaced or added. No line occurs twice, so only one diff is shortest."""
    lines = POEM.splitlines(keepends=True)
    for edit in range(rng.randint(1, 3)):
        at = rng.randint(0, len(lines))
        lines[at : at + rng.randint(0, 2)] = [f"{side} {edit}.{n}\n" for n in range(rng.randint(0, 2))]
    return "".join(lines)


def test_hunks_are_those_of_git(repo, git):
    git.write("old", POEM.encode())
    marks = {"context": " ", "added": "+", "removed": "-"}
    first = repo.head("main")
    for text in ["", "line 1\n", *dict.fromkeys(edited(Random(seed), "new") for seed in range(60))]:
        git.write("new", text.encode())
        theirs = git.run("diff", "--no-index", "old", "new").stdout.splitlines()[4:]
        ours = []
        for diff in repo.diff(first, repo.commit("main", {"poem.txt": text}, "Edit", ZOE, NOON)):
            for hunk in diff.hunks:
                ours += [hunk.header, *(marks[line.kind] + line.text for line in hunk.lines)]
        assert ours == [line[: line.rindex("@@") + 2] if line.startswith("@@") else line for line in theirs]


def test_texts_merge_as_in_git(git):
    git.write("base", POEM.encode())
    outcomes = set()
    for seed in range(150):
        rng = Random(seed)
        ours, theirs = edited(rng, "ours"), edited(rng, "theirs")
        git.write("ours", ours.encode())
        git.write("theirs", theirs.encode())
        done = git.run("merge-file", "-p", "ours", "base", "theirs")
        assert merge_text(POEM, ours, theirs) == (None if done.returncode else done.stdout), seed
        outcomes.add(bool(done.returncode))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "name", ["fix/login", "ünï", "a.b", "a..b", "a b", "a/", "/a", "a.lock/b", "a@{b", ".a", "a~", "-a"]
)
def test_branch_names_are_those_that_git_accepts(git, name):
    if git.run("check-ref-format", "--branch", name).returncode:
        with pytest.raises(GitError):
            check_branch_name(name)
    else:
        check_branch_name(name)


@pytest.mark.parametrize("path", ["", "/a", "a//b", "../a", "a/./b", ".GIT/x", "git~1/x", "a\\b", "a\0", "x" * 256])
def test_bad_paths_are_refused(path):
    with pytest.raises(GitError):
        check_path(path)


@pytest.mark.parametrize(
    ("branch", "files", "message"),
    [
        ("gone", {"a": "1"}, "No branch"),
        ("main", {"a": "1"}, " "),
        ("main", {"poem.txt": POEM}, "No change"),
        ("main", {"poem.txt/a": "1"}, "Through a file"),
        ("main", {"src": "1"}, "Over a folder"),
    ],
)
def test_a_refused_commit_moves_no_branch(repo, branch, files, message):
    before = repo.branches()
    with pytest.raises(GitError):
        repo.commit(branch, files, message, ZOE, NOON)
    assert repo.branches() == before


@pytest.mark.parametrize(
    ("ours", "theirs", "conflicts"),
    [
        ({"poem.txt": None}, {"poem.txt": POEM + "more\n"}, ["poem.txt"]),
        ({"new": "ours\n"}, {"new": "theirs\n"}, ["new"]),
        ({"new": "a file\n"}, {"new/inner": "in a folder\n"}, ["new/inner"]),
        ({"poem.txt": b"\0ours"}, {"poem.txt": b"\0theirs"}, ["poem.txt"]),
        ({"new": "same\n"}, {"new": "same\n", "src/app.py": None}, []),
    ],
)
def test_conflicts_between_whole_files(repo, ours, theirs, conflicts):
    target, source = repo.commit("main", ours, "Ours", ZOE, NOON), repo.commit("topic", theirs, "Theirs", BEN, NOON)
    assert repo.conflicts(target, source) == conflicts
    if conflicts:
        with pytest.raises(GitError):
            repo.merge("main", source, "Merge", ZOE, NOON)
        assert repo.head("main") == target
    else:
        merged = repo.merge("main", source, "Merge", ZOE, NOON)
        assert (repo.get(merged).parents, list(repo.files(merged))) == ((target, source), ["new", "poem.txt"])


def test_a_moved_file_shows_as_renamed(repo):
    moved = repo.commit("main", {"poem.txt": None, "docs/poem.txt": POEM}, "Move", ZOE, NOON)
    [diff] = repo.diff(repo.head("topic"), moved)
    assert (diff.status, diff.old_path, diff.path) == ("renamed", "poem.txt", "docs/poem.txt")


def test_the_log_of_a_path_has_the_commits_that_touched_it(repo):
    head = repo.commit("main", {"src/app.py": "pass\n"}, "Tidy up", BEN, datetime(2025, 3, 5, 23, 59))
    assert [len(repo.log(head, path=path)) for path in ("src", "poem.txt", "sr")] == [2, 1, 0]


def test_a_commit_of_another_project_does_not_resolve(db, repo):
    fork = repo.fork(new_repository(db, "fork").project_id)
    secret = repo.commit("main", {"secret": "1"}, "After the fork", ZOE, NOON)
    assert repo.resolve(secret[:8]) == secret
    assert fork.resolve(secret) is None
    assert fork.resolve(repo.head("topic")) == fork.head("main")


def test_a_branch_with_slashes_is_told_from_the_path(repo):
    repo.create_branch("fix/src", repo.head("main"))
    assert repo.locate("fix/src/src/app.py") == ("fix/src", repo.head("main"), "src/app.py")
    with pytest.raises(GitError):
        repo.create_branch("fix", repo.head("main"))


def test_starters_and_licences_can_be_told_apart(db):
    for key, starter in STARTERS.items():
        repo = new_repository(db, key)
        head = repo.commit("main", starter.files("My App"), starter.message, ZOE, NOON)
        assert repo.read(head, "README.md").startswith(b"# my-app\n")
    texts = [licence.text(2025, "Zoë") for licence in LICENCES.values()]
    assert [licence_of(text) for text in texts] == list(LICENCES.values())
    assert licence_of(texts[0] + texts[1]) is None
