"""MiniWoB++ as templates `miniwob.<name>`. Each page states its own goal and grades itself."""

from dataclasses import dataclass
from random import Random

from webenv.grading import Check, Finding
from webenv.outcome import Outcome
from webenv.task import EXTERNAL, PageGrader, Task, Template
from webenv.world import World
from webenv_sites.miniwob import SITE, task_names

__all__ = ["INSTALL_HINT", "TEMPLATES", "FullReward"]

INSTALL_HINT = 'The MiniWoB++ tasks need an extra. In the checkout, run: pip install ".[miniwob]"'

_GRADER = PageGrader(
    goal="(said => said.utterance ?? said)(core.getUtterance())",
    done="WOB_DONE_GLOBAL",
    result="({url: location.href.split('#')[0], done: WOB_DONE_GLOBAL, reward: WOB_RAW_REWARD_GLOBAL})",
)


@dataclass(frozen=True)
class FullReward(Check):
    """The task's own page, and not an easier one, gave its full reward. Its penalty for time is left out."""

    url: str

    def judge(self, outcome: Outcome) -> Finding:
        expected, result = "the page's reward of 1", outcome.page_result
        if not isinstance(result, dict) or result["url"] != self.url:
            return Finding(False, expected, "another page")
        if not result["done"]:
            return Finding(False, expected, "the page unfinished")
        return Finding(result["reward"] >= 1, expected, f"a reward of {result['reward']:g}")


def _template(name: str) -> Template:
    def make(world: World, rng: Random) -> Task:
        url = f"{SITE.url}miniwob/{name}.html?seed={rng.randrange(2**31)}"
        return Task(goal="Do what the page asks.", checks=[FullReward(url)], start=[url], page_grader=_GRADER)

    return Template(
        id=f"miniwob.{name}",
        version=1,
        sites=(SITE.name,),
        family="miniwob",
        kind="mutate",
        tags=(EXTERNAL,),
        make=make,
    )


TEMPLATES = [_template(name) for name in task_names()]
