"""Any task runs under any variation, and nothing but the way there changes."""

import re
from pathlib import Path

import pytest

import webenv_sites
from support.playing import play
from webenv import UsageError
from webenv.audit import audit
from webenv.env.gym_envs import OpenEnv, TaskEnv
from webenv.env.variations import obstacles
from webenv.env.variations.theme import wordings

TASK = "shop.reorder"


def texts_of_a_pass(variation, seed=0):
    with TaskEnv(TASK, variation=variation) as env:
        obs, _ = env.reset(seed=seed)
        steps = list(play(env, obs))
    assert steps[-1][1] == 1
    return [obs["text"], *(step[0]["text"] for step in steps)]


@pytest.fixture(scope="module")
def usual():
    return texts_of_a_pass(None)


def test_a_theme_rewords_buttons_by_seed_and_nothing_else(usual):
    themed = texts_of_a_pass("theme")
    changed = {
        pair
        for pair in zip(*("\n".join(each).split("\n") for each in (usual, themed)), strict=True)
        if len(set(pair)) > 1
    }
    assert len(changed) > 3
    assert all("] button '" in line for line, _ in changed)
    assert themed == texts_of_a_pass("theme")


def test_a_theme_changes_colours():
    with TaskEnv(TASK, image="screenshot") as plain, TaskEnv(TASK, image="screenshot", variation="theme") as themed:
        one, other = (env.reset(seed=0)[0]["image"].astype(int) for env in (plain, themed))
    assert (abs(one - other).max(axis=2) > 24).mean() > 0.03


def test_no_other_wording_is_a_label_of_a_site_or_of_two_buttons():
    others = [other for each in wordings().values() for other in each]
    assert len(set(others)) == len(others)
    markup = "".join(path.read_text("utf-8") for path in Path(webenv_sites.__file__).parent.rglob("*.html"))
    assert [other for other in others if re.search(rf"[>\"']{re.escape(other)}(</button>|[\"'])", markup)] == []


def test_a_banner_blocks_the_page_once(usual):
    first, *rest = texts_of_a_pass("banner")
    assert "We use cookies" in first
    assert rest == usual
    with TaskEnv(TASK, variation="banner") as env:
        home = env.reset(seed=0)[0]["url"]
        link = re.search(r"\[(\d+)\] link 'Cart", first)[1]
        obs, *_ = env.step(f"click [{link}]")
    assert obs["error"] and obs["url"] == home


def test_slow_pages_read_the_same(usual, monkeypatch):
    waited = []
    sleep = obstacles.asyncio.sleep
    monkeypatch.setattr(obstacles, "_DELAY_SECONDS", (0.2101, 0.2102))
    monkeypatch.setattr(obstacles.asyncio, "sleep", lambda seconds: waited.append(seconds) or sleep(seconds))
    assert texts_of_a_pass("slow") == usual
    assert sum(0.2101 <= seconds <= 0.2102 for seconds in waited) > 3


def test_an_outage_comes_once_also_across_snapshots():
    with TaskEnv(TASK, variation="outage") as env:
        obs, _ = env.reset(seed=0)
        outages = 0
        for step in play(env, obs):
            outages += "503 Service Unavailable" in step[0]["text"]
            assert env.restore(env.snapshot())["text"] == step[0]["text"]
        assert (outages, step[1]) == (1, 1)


@pytest.mark.parametrize("task", ["gitlab.open_todos", "cross.show_amenities_near_described"])
def test_the_outage_page_does_not_pass_for_the_page_that_was_asked_for(task):
    with TaskEnv(task, variation="outage") as env:
        obs, _ = env.reset(seed=1_000_000_001)
        marks = [(step[0]["url"], env.evaluate()["success"]) for step in play(env, obs)]
    assert marks[-3:-1] == [(marks[-1][0], False), (marks[-1][0], True)]


@pytest.mark.parametrize("variation", ["theme", "banner", "outage", "widgets"])
def test_the_audit_runs_under_a_variation(variation):
    assert audit(["gitlab.assign_to_myself"], variation=variation) == []


def test_a_wrong_variation_is_named():
    with pytest.raises(UsageError, match="banner"):
        TaskEnv(TASK, variation="baner")
    with pytest.raises(UsageError, match="Open-v0"):
        OpenEnv(variation="banner")
