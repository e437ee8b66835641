"""Plays solutions in an env."""

from urllib.parse import urlsplit

from webenv import solution
from webenv._support import loop
from webenv.actions import parse
from webenv.site import find_site
from webenv.solution import Player
from webenv.task import Task, template


def play(env, obs):
    """Yields what each step returns."""
    return solution.play(env.instance.task.solution, obs, env.step)


def errand_at(address, *, plant=lambda db: None, **task):
    """A template with no checks, which starts at a site's address once `plant` has had that site's database."""
    site = find_site(urlsplit(address).hostname.partition(".")[0])

    @template(family=f"{site.name}-scripts", kind="mutate")
    def errand(world, rng):
        plant(world[site.store.name])
        return Task(goal="Look around.", checks=[], start=[address], **task)

    return errand


def play_until_stop(env, obs, steps):
    """Takes a solution's actions but not its `stop`, so that the episode stays open. Returns the player."""
    player = Player(steps)

    def step(action):
        return (None, 0, True, False, {}) if action.startswith("stop") else env.step(action)

    list(solution.play(player, obs, step))
    return player


def play_errand(env, errand, steps):
    """Takes the steps in an instance of the template, and returns the outcome."""
    obs, _ = env.reset(seed=0, options={"task": errand})
    play_until_stop(env, obs, steps)
    return env.unwrapped.outcome("")


def evaluate(env, script):
    """Runs a script in the active tab, as no action can."""
    return loop.run(env.unwrapped.host.episode.browser.evaluate(script))


def double_click(env, selector):
    """The action that double-clicks the first element for a CSS selector, which is scrolled into view first."""
    script = f"""(() => {{
      const element = document.querySelector({selector!r});
      element.scrollIntoView({{ block: "nearest" }});
      const box = element.getBoundingClientRect();
      return [box.x + 9, box.y + 9].map(Math.round);
    }})()"""
    x, y = evaluate(env, script)
    return parse(f"click_at [{x}] [{y}] [left] [2]")
