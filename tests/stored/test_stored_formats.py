"""What earlier releases stored opens whole. Never edit or remake these files: a new format gets a new folder.

In `format-1`, the agents were `react` and `clova` with scripted replies, and the memory's vectors are a real model's.
"""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from support.running import lines, results, summary
from support.submitting import members_of, webenv
from support.tutoring import Tutor, program
from webenv.run import RunFolder, observation_hash, played_steps
from webenv.submission import read_submission
from webenv.suites import load_suite
from webenv_agents.clova.memory import Memory

STORED = Path(__file__).parent / "format-1"
SUBMISSION = STORED / "submission.zip"


@pytest.fixture
def unpacked(tmp_path):
    def unpacked(name):
        shutil.unpack_archive(STORED / f"{name}.zip", tmp_path / name)
        return tmp_path / name

    return unpacked


def holds(new, old):
    """Later versions may add keys, at any depth."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old.keys() - {"format"})
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_run_keeps_its_results_and_traces(unpacked):
    folder = RunFolder(unpacked("run"))
    found = list(folder.results().values())
    assert holds(list(map(asdict, found)), results(folder.path))
    assert [(result.success, len(played_steps(folder.trace_of(result)))) for result in found] == [(True, 5), (False, 3)]
    for result in found:
        assert holds(folder.trace_of(result), lines(folder.path / result.trace))
        for step in played_steps(folder.trace_of(result)):
            assert step["turn"]["thought"] == "This reply is scripted." and (folder.path / step["screenshot"]).is_file()
            assert observation_hash(step["observation"]) == step["observation_hash"]


def test_a_run_is_reported_and_compared_again(unpacked, capsys):
    folder = unpacked("run")
    stored = summary(folder)
    shutil.rmtree(folder / "report")
    (folder / "summary.json").unlink()
    assert webenv("report", folder) == 0
    assert holds(summary(folder), stored) and len(list(folder.glob("report/*/*.js"))) == 2
    capsys.readouterr()
    assert webenv("compare", folder, folder, "--json") == 0
    assert json.loads(capsys.readouterr().out)["pairs"] == 2


def test_a_submission_keeps_its_claims():
    submission, members = read_submission(SUBMISSION), members_of(SUBMISSION)
    assert str(submission) == "react with scripted on smoke (version 1), claiming 8 of 10 episodes"
    stored = [json.loads(line) for line in members["episodes.jsonl"].splitlines()]
    assert holds([episode.model_dump() for episode in submission.episodes.values()], stored)


def test_a_submission_verifies_for_as_long_as_its_suite_stands(capsys):
    status, said = webenv("verify", SUBMISSION), "".join(capsys.readouterr())
    if load_suite("smoke").version > 1:
        assert status == 3 and "0.1.0" in said
    else:
        assert status == 0 or (status == 3 and "DRIFT" in said), said  # Another Chromium may read a page otherwise.


def test_a_memory_keeps_its_examples_and_vectors(unpacked):
    memory = Memory(unpacked("memory"))
    assert holds(memory.read().model_dump(), json.loads((memory.folder / "memory.json").read_bytes()))
    assert {(each.kind, each.part) for each in memory.read().examples} >= {("correct", "plan"), ("wrong", "program")}
    [learnt] = memory.prompts.listing()
    assert (learnt.tool, learnt.concept, learnt.model) == ("loc", "corvane cormorants", "google/owlvit-base-patch32")
    sizes = [(len(each.vector), round(float(each.feature @ each.feature), 3)) for each in learnt.prompts]
    assert sizes == [(513, 1), (513, 1)]


def test_a_memory_still_advises(unpacked):
    with (tutor := Tutor(program("return 1"))).serving() as server:
        given = ("--model", "scripted", "--base-url", server.url, f"--method-arg=memory={unpacked('memory')}")
        assert webenv("solve", "--method", "clova", *given, "How wide is the photo?") == 0
    assert "Wide means width." in tutor.requests("program")[0]
