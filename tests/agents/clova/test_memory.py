import json
import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.submitting import webenv
from support.tutoring import Tutor
from webenv import UsageError
from webenv_agents.clova.memory import Example, Memory


def example(goal):
    return Example(setting="browser", part="plan", goal=goal, text="1. Look.", critique="Look closer.")


def add(folder, goal, is_test=False):
    memory = Memory(folder)
    memory.create()
    with memory.updating(is_test=is_test) as contents:
        contents.add([example(goal)])


@pytest.fixture
def memory(tmp_path):
    add(tmp_path / "memory", "First")
    return Memory(tmp_path / "memory")


def test_writers_at_once_lose_nothing(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: add(tmp_path / "memory", f"Goal {number}"), range(12)))
    contents = Memory(tmp_path / "memory").read()
    assert (len(contents.examples), contents.revision) == (12, 12)


def killed_while_writing(folder):
    os.fsync = lambda file: os._exit(9)
    add(folder, "Lost")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_update_leaves_it_whole_and_unlocked(memory):
    process = multiprocessing.get_context("fork").Process(target=killed_while_writing, args=[memory.folder])
    process.start()
    process.join()
    assert process.exitcode == 9 and memory.read().examples == [example("First")]
    add(memory.folder, "Second")
    assert memory.read().examples == [example("First"), example("Second")]


def test_the_mark_is_written_before_anything_from_a_test(memory):
    with pytest.raises(KeyboardInterrupt), memory.updating(is_test=True):
        raise KeyboardInterrupt
    add(memory.folder, "Second")
    assert memory.read().learnt_from_test


def test_it_is_listed_frozen_and_shared(memory, tmp_path, capsys, solve):
    add(memory.folder, "Second\x1b[2J", is_test=True)
    assert webenv("memory", "share", memory.folder, "--out", tmp_path / "copy", "--examples") == 0
    listing = capsys.readouterr().out
    for line in ("revision 2, frozen", "test feedback", "Wrong plans (browser): 2", "- First Critique: Look closer."):
        assert line in listing
    assert "\x1b" not in listing and not memory.read().frozen
    assert webenv("memory", "share", memory.folder, "--out", tmp_path / "copy") == 2
    assert solve(Tutor(""), "--learn", memory=tmp_path / "copy") == {"status": 2}
    assert webenv("memory", "freeze", memory.folder) == 0
    with pytest.raises(UsageError, match="is frozen"):
        add(memory.folder, "Third")
    assert webenv("memory", "thaw", memory.folder) == 0
    add(memory.folder, "Third")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-20], "is not JSON"),
        (lambda text: "[" * 100_000, "is not JSON"),
        (lambda text: "[]", "is damaged"),
        (lambda text: json.dumps({"format": 2}), "has format 2"),
        (lambda text: text.replace('"plan"', "7"), "examples.0.part"),
        (lambda text: text.replace('"learnt_from_test": false,', ""), "learnt_from_test"),
    ],
)
def test_a_damaged_or_newer_one_is_refused_and_left_alone(memory, solve, capsys, change, message):
    file = memory.folder / "memory.json"
    file.write_text(text := change(file.read_text()))
    assert solve(Tutor(""), "--learn", memory=memory.folder) == {"status": 2}
    assert message in capsys.readouterr().err and file.read_text() == text


def test_it_reads_the_same_after_an_editor_on_windows(memory):
    before, file = memory.read(), memory.folder / "memory.json"
    file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")
    assert memory.read() == before


def test_another_folder_is_not_taken_over(photo):
    with pytest.raises(UsageError, match="is no memory"):
        Memory(photo.parent).create()
    assert [path.name for path in photo.parent.iterdir()] == [photo.name]
