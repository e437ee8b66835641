"""Runs with batches, diffs and pixels replay step by step."""

import json

import pytest

from support.running import borrowing, lines, results
from support.submitting import webenv, write_suite
from webenv.observation import apply_diff


class Batcher:
    needs_forks = True

    def __init__(self, forks):
        self.forks = forks
        self.tree = ""
        self.left = []

    def act(self, obs):
        self.left.append(obs["steps_left"])
        if len(self.left) == 1:
            self.tree = obs["text"]
            return ["wait"] * 51
        if len(self.left) == 2:
            assert "has 51 actions" in obs["error"] and self.left[1] == self.left[0] - 1
            obs = self.forks.restore(self.forks.snapshot())
            assert obs["text"] == self.tree
        self.tree = apply_diff(self.tree, obs["text"])
        return ["wait", borrowing(obs["goal"] + self.tree), "click [2]"]


class Pointer:
    def act(self, obs):
        assert obs["text"] == "" and obs["image"].shape == (796, 1280, 3)
        return ["press [Control+t]", "click_at [30] [20]", "zoom [0] [0] [640] [360]", "stop []"]


@pytest.mark.parametrize(
    ("agent", "text", "track", "steps"),
    [("Batcher", "diff", "Text, with forks", 7), ("Pointer", "none", "Pixels only", 4)],
)
def test_a_run_of_batches_is_verified_and_has_its_track(tmp_path, agent, text, track, steps):
    suite = write_suite(tmp_path / "suite.json", [0])
    run = tmp_path / "run"
    assert webenv("run", "--suite", suite, "--agent", f"{__file__}:{agent}", "--text", text, "--out", run) == 0
    [result] = results(run)
    assert (result["steps"], result["end"], result["success"]) == (steps, "stopped", agent == "Batcher")
    assert lines(run / result["trace"])[-2]["batched"]
    (tmp_path / "files").mkdir()
    assert webenv("submit", run, "--out", tmp_path / "files" / "a.zip") == 0
    assert webenv("leaderboard", tmp_path / "files", "--suite", suite, "--out", tmp_path / "site") == 0
    [board] = json.loads((tmp_path / "site" / "leaderboard.json").read_text())["boards"]
    assert list(board["tracks"]) == [track]
