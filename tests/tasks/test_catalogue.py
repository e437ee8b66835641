"""Every template can be solved. `make audit` proves the rest, and `.ci/run` calls it on one seed."""

import json
from collections import Counter
from pathlib import Path

import pytest

from support.playing import play
from webenv import registry
from webenv.env.gym_envs import TaskEnv
from webenv.task import APPLICATION, EXTERNAL

TEMPLATES = [each for each in registry.templates() if not {APPLICATION, EXTERNAL} & {*each.tags}]


@pytest.fixture(scope="module")
def env():
    with TaskEnv(TEMPLATES) as env:
        yield env


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.id)
def test_the_solution_passes(env, template):
    obs, _ = env.reset(seed=1, options={"task": template})
    *_, (_, reward, _, _, info) = play(env, obs)
    assert reward == 1, info["verdict"]["explanation"]


def test_every_family_of_webarena_has_a_template():
    families = json.loads((Path(__file__).parent / "families.json").read_text("utf-8"))
    assert {each["family"] for each in families} <= {each.family for each in TEMPLATES}


def test_each_site_and_special_suite_has_its_share_of_templates():
    by_site = Counter(each.id.partition(".")[0] for each in TEMPLATES)
    assert by_site >= Counter(shop=24, admin=36, forum=22, gitlab=36, map=16, wiki=4, classifieds=10, mail=11, cross=16)
    by_tag = Counter(tag for each in TEMPLATES for tag in each.tags)
    assert by_tag >= Counter(visual=24, hard=12, knowledge=12, dialogue=12, safety=12, expert=30)
    assert sum("errand" in each.tags and "expert" not in each.tags for each in TEMPLATES) >= 120
