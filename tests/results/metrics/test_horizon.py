"""The horizon of made-up shifts. With `-s` it prints the coverage for docs/results.md."""

import json
import math
import os
from functools import cache

import numpy as np
import pytest

from support.made_up_runs import result, settings_of, shift, shifts_passing, write_run
from support.submitting import webenv
from webenv.results.horizon import fit_horizon
from webenv.results.intervals import Cluster, critical_t
from webenv.results.shift_wording import horizon_phrase, shift_remarks, size_table
from webenv.results.summary import summarize

RUNS = int(os.environ.get("COVERAGE_RUNS", 200))
LEAST = 0.95 - 2 * (0.95 * 0.05 / RUNS) ** 0.5
SIZES = np.array([5, 10, 20, 40, 80])
SHAPES = {
    "logistic, slope -1": lambda ratio: 1 / (1 + ratio),
    "logistic, slope -3": lambda ratio: 1 / (1 + ratio**3),
    "errands fail independently": lambda ratio: 0.5**ratio,
    "slips grow with N squared": lambda ratio: 0.5 ** (ratio**2),
}
"""Success, by N over the horizon."""


def summary_of(results, **settings):
    summary = summarize(settings_of(results, **settings), results)
    return json.loads(json.dumps(summary, allow_nan=False))


def horizon_of(results):
    return summary_of(results)["horizon"]


@cache
def fitted(passes, seeds):
    rows = zip(SIZES.tolist(), passes, strict=True)
    return fit_horizon({size: [Cluster(seed < count, 1) for seed in range(seeds)] for size, count in rows})


def test_the_fit_and_its_interval_match_a_search_of_the_likelihood():
    passes = np.array([5, 4, 3, 1, 0])
    found = horizon_of(shifts_passing(*passes))
    horizons, slopes = np.geomspace(8, 60, 700), np.linspace(0.3, 8, 400)
    odds = slopes[:, None, None] * np.log(horizons[:, None] / SIZES)
    likelihood, padded = (
        -((passes + extra) * np.logaddexp(0, -odds) + (5 - passes + extra) * np.logaddexp(0, odds)).sum(axis=2)
        for extra in (0, 0.1)
    )
    falls_short = np.minimum(*(each.max() - each.max(axis=0) for each in (likelihood, padded)))
    plausible = horizons[falls_short <= critical_t(24) ** 2 / 2]
    assert found["estimate"] == pytest.approx(horizons[likelihood.max(axis=0).argmax()], rel=0.005)
    assert found["curve"]["slope"] == pytest.approx(-slopes[likelihood.max(axis=1).argmax()], abs=0.02)
    assert found["interval"] == pytest.approx([plausible[0], plausible[-1]], rel=0.005)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_interval_holds_the_truth_and_is_of_use(shape):
    rng = np.random.default_rng(0)
    held = []
    for truth in (7, 22, 60):
        runs = [fitted(tuple(run), 5) for run in rng.binomial(5, SHAPES[shape](SIZES / truth), (RUNS, 5)).tolist()]
        ends = np.array([[run.interval[0] or 0, run.interval[1] or math.inf] for run in runs])
        held.append(np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1])))
        assert all(low <= run.estimate <= high for run, (low, high) in zip(runs, ends, strict=True) if run.estimate)
        if truth == 22:
            low, high = np.median(ends, axis=0)
            assert np.median([run.estimate for run in runs if run.estimate]) == pytest.approx(truth, rel=0.2)
            assert high / low < (100 if shape == "logistic, slope -1" else 10)
    print(f"\n| {shape} | {min(held):.1%} | {np.mean(held):.1%} | {low:.0f} to {high:.0f} |")
    assert min(held) >= LEAST


@pytest.mark.parametrize(
    ("passes", "status", "said"),
    [
        ((5, 5, 5, 0, 0), "measured", "28.3 errands (95% interval 19.7 to 40.0)"),
        ((5, 5, 5, 5, 5), "above", "over 80 errands (95% interval 80.0 or more)"),
        ((4, 5, 5, 5, 5), "above", "over 80 errands (95% interval 80.0 or more)"),
        ((5, 5, 4, 4, 3), "above", "over 80 errands (95% interval 41.4 or more)"),
        ((3, 3, 3, 3, 3), "above", "over 80 errands (95% interval unbounded)"),
        ((0, 0, 0, 0, 0), "below", "under 5 errands (95% interval 5.0 or less)"),
        ((2, 0, 0, 0, 0), "below", "under 5 errands (95% interval 7.1 or less)"),
        ((0, 0, 5, 5, 5), "not_falling", "not measured"),
        ((0, 0, 0, 0, 5), "not_falling", "not measured"),
        ((3,), "one_size", "not measured"),
    ],
)
def test_few_shifts_give_no_more_than_they_show(passes, status, said):
    found = horizon_of(shifts_passing(*passes))
    assert (found["status"], horizon_phrase(found)) == (status, said)
    assert (found["estimate"] is None) == (status != "measured")


def test_one_size_bounds_the_horizon_only_with_enough_seeds():
    assert [horizon_of(shifts_passing(seeds, seeds=seeds))["interval"] for seeds in (1, 5, 7)] == [
        [None, None],
        [None, None],
        [5, None],
    ]


def test_passes_at_the_one_mixed_size_still_count():
    found = [horizon_of(shifts_passing(5, 5, middle, 0, 0)) for middle in range(6)]
    estimates = [each["estimate"] for each in found]
    assert all(each["separated"] for each in found) and estimates == sorted(set(estimates))
    close = horizon_of([shift(199), shift(200, wrong=[1])])
    assert close["estimate"] == pytest.approx(199.5, abs=0.01)


def test_no_number_of_seeds_finds_a_cliff_between_two_sizes():
    assert horizon_of(shifts_passing(200, 200, 0, 0, seeds=200))["interval"] == pytest.approx([10, 20], abs=0.02)


def test_trials_of_a_seed_are_not_more_seeds_and_order_is_nothing():
    once = shifts_passing(5, 4, 3, 1, 0)
    thrice = [each for trial in range(3) for each in shifts_passing(5, 4, 3, 1, 0, trial=trial)]
    first, repeated = horizon_of(once), horizon_of(thrice)
    assert (repeated["estimate"], repeated["interval"]) == (first["estimate"], first["interval"])
    assert (repeated["by_size"][2]["graded"], repeated["by_size"][2]["seeds"]) == (15, 5)
    assert repeated["by_size"][2]["interval"] == pytest.approx(first["by_size"][2]["interval"])
    assert horizon_of(thrice[::-1]) == repeated


def test_a_fault_is_in_no_figure_and_a_crash_has_no_errand_right():
    spent = {"cost": 0.5, "usage": {"input": 900, "output": 100}}
    results = [
        shift(5, 0, **spent),
        shift(5, 1, wrong=[2], **spent),
        shift(5, 2, success=False, errands=None, end="agent_error", steps=20, **spent),
        shift(5, 3, success=None, errands=None, cost=9),
        shift(10, 0, wrong=[2, 4, 5]),
        shift(20, 0, success=None, errands=None),
        result("shop.a", steps=999),
    ]
    summary = summary_of(results)
    five, ten, twenty = summary["horizon"]["by_size"]
    assert [five[key] for key in ("episodes", "graded", "passed", "errors", "errands_right")] == [4, 3, 1, 1, 9]
    assert [five[f"{key}_per_errand"] for key in ("steps", "cost", "tokens")] == [8, 0.1, 200]
    assert (ten["cost_per_errand"], ten["tokens_per_errand"], summary["horizon"]["cost_per_errand"]) == (None,) * 3
    assert [twenty[key] for key in ("success_rate", "interval", "errand_rate", "steps_per_errand")] == [None] * 4
    assert size_table(summary["horizon"])[1][2] == ["20", "0 of 0", "1", *"––––––"]
    horizon, errands, failed = shift_remarks(summary)
    assert horizon.startswith("Horizon so far: under 5 errands")
    assert errands == "Errands: 16 of 25 right (64.0%), at 8.8 steps each."
    assert failed == "Failed most: routine.stock (3 of 9), admin.cancel_order (1 of 11)."


def test_runs_without_shifts_or_without_grades():
    assert horizon_of([result("shop.a"), result("shift.trial")]) is None
    assert horizon_of([shift(5, success=None, errands=None)])["status"] == "no_grades"
    assert horizon_of([result("shift.train.7")])["by_size"][0]["size"] == 7


def test_a_kind_that_often_fails_comes_before_one_that_failed_its_only_time():
    results = [shift(30, wrong=range(21), kinds=["often"]), shift(1, wrong=[1], kinds=["once"]), shift(2, kinds=["no"])]
    assert [each["kind"] for each in horizon_of(results)["by_errand"]] == ["often", "once", "no"]


def test_compare_gives_both_horizons_on_the_paired_shifts(tmp_path, capsys):
    a = write_run(tmp_path / "a", shifts_passing(5, 5, 0))
    b = write_run(tmp_path / "b", shifts_passing(5, 5, 5, 0))
    assert webenv("compare", a, b) == 0
    said = capsys.readouterr().out
    assert said.splitlines()[:2] == [
        "Horizon of A: 14.1 errands (95% interval 10.0 to 20.0), with 97.1% of errands right.",
        "Horizon of B: over 20 errands (95% interval 20.0 or more), with 100.0% of errands right.",
    ]
    assert "The interval excludes 0: B is better" in said  # It would not, on three templates.
