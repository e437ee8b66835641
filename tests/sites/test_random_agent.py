"""Set WEBENV_RANDOM_STEPS for a longer walk on each site."""

import os

import pytest

from support.random_agent import Wanderer
from webenv import registry
from webenv.task import Task, template

STEPS = int(os.environ.get("WEBENV_RANDOM_STEPS", "100"))


def starts_on(site):
    """The site's templates. One without any, as the portal is, is entered as a guest, with the wiki to link to."""

    @template(family="wandering", kind="navigate", sites=(site, "wiki"))
    def look_round(world, rng):
        return Task(goal="Look round.", checks=[])

    return registry.templates(site) or [look_round]


@pytest.mark.timeout(300 + STEPS)
@pytest.mark.parametrize("site", [each.name for each in registry.plugins("sites") if each.name != "miniwob"])
def test_a_random_agent_meets_no_dead_link_crash_or_script_error(site):
    wanderer = Wanderer(seed=0)
    wanderer.wander(starts_on(site), STEPS)
    print(f"{site}: {STEPS} steps over {len(wanderer.paths)} paths")
    assert wanderer.faults == []
    assert len(wanderer.paths) > 5
    assert wanderer.responses > STEPS
