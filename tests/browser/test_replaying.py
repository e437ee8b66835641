"""The same actions give the same text, pixels and verdict. `benchmarks/random_replay.py` does this at full size."""

from dataclasses import replace

import numpy as np
import pytest

from support.random_agent import SITES
from support.random_replay import Experiment, Record, difference
from webenv.env.gym_envs import TaskEnv


@pytest.mark.parametrize("image", ["screenshot", "window"])
def test_random_input_on_every_site_replays_in_another_process(image):
    experiment = Experiment(steps=10, at_once=4, image=image)
    records = experiment.record(range(len(SITES)))
    assert list(filter(None, map(difference, records, experiment.replay_elsewhere(records)))) == []
    assert all(each.verdict and len(set(each.pixels)) > 1 for each in records)


def test_each_kind_of_difference_is_named():
    record = Record(0, "task", ["wait"], [{"text": "a"}, {"text": "b"}], ["1", "2"], {"success": False})
    assert difference(record, record) == ""
    assert "in text at step 1" in difference(record, replace(record, texts=[{"text": "a"}, {"text": "c"}]))
    assert "in pixels at step 0" in difference(record, replace(record, pixels=["3", "2"]))
    assert "its verdict" in difference(record, replace(record, verdict={"success": True}))
    assert "had a fault" in difference(record, replace(record, fault="Chromium has died"))


def test_pictures_that_were_seen_before_are_drawn_the_same():
    with TaskEnv("shop.subscribe", image="screenshot") as env:
        env.reset(seed=0)
        first, second = (env.step("goto [/c/books-toys-hobbies]")[0]["image"] for _ in range(2))
    assert np.array_equal(first, second)
