"""A seeded agent that does anything at all, and notes what a site must never do in return."""

from collections import Counter
from contextlib import suppress
from random import Random
from weakref import WeakSet

from webenv import EnvError, actions, registry
from webenv._support import loop, plugins
from webenv.browser.rendering.line import CONTROL_ROLES
from webenv.env.gym_envs import TaskEnv
from webenv.observation import parse_tree
from webenv.task import Task, template

SITES = [each.name for each in plugins.installed("sites") if each.name != "miniwob"]
STEPS_AN_EPISODE = 50
TEXTS = (
    *("", " ", "0", "-1", "3", "12.50", "1e9", "9" * 30, "2025-03-28", "2025-02-30", "a@b.example", "the", "main"),
    *("<script>throw 1</script>", '"><img src=x onerror=fail()>', "'; --", "%", '" OR *', "Zoë 😀", "x" * 3000),
)
_TYPED_IN = {"textbox", "searchbox", "combobox", "spinbutton"}


def starts_on(site):
    """The site's templates. One without any, as the portal is, is entered as a guest, with the wiki to link to."""

    @template(family="wandering", kind="navigate", sites=(site, "wiki"))
    def look_round(world, rng):
        return Task(goal="Look round.", checks=[])

    return registry.templates(site) or [look_round]


def choose(rng, elements, tried):
    """Prefers the kinds of control that it has tried least, or it would only ever follow links."""
    controls = [each for each in elements if each.role in CONTROL_ROLES and not each.states.get("disabled")]
    if not controls or rng.random() < 0.06:
        return rng.choice([actions.GoBack(), actions.Goto("/"), actions.Press("Escape"), actions.Scroll("down")]), None
    roles = Counter(each.role for each in controls)
    weights = [1 / roles[each.role] ** 0.7 / (1 + tried[each.role, each.name]) ** 2 for each in controls]
    (target,) = rng.choices(controls, weights)
    tried[target.role, target.name] += 1
    if options := target.states.get("options"):
        return actions.Select(target.id, (rng.choice(options),)), target
    if target.role in _TYPED_IN:
        return actions.Type(target.id, rng.choice(TEXTS), rng.random() < 0.5), target
    if rng.random() < 0.1:
        return rng.choice([actions.Hover(target.id), actions.Drag(target.id, rng.choice(elements).id)]), None
    return actions.Click(target.id), target


class Wanderer:
    def __init__(self, seed):
        self.faults, self.paths = [], set()
        self._rng, self._tried = Random(seed), Counter()
        self.responses = 0
        self._watched = WeakSet()
        self._follows_a_link = False

    def wander(self, templates, steps):
        """Each episode begins as an instance of one of the templates does."""
        with TaskEnv(templates, max_steps=STEPS_AN_EPISODE + 1) as env:
            for done in range(0, steps, STEPS_AN_EPISODE):
                obs, info = env.reset(seed=self._rng.randrange(10**6))
                self._doing, self._follows_a_link = "after a reset", False
                with suppress(EnvError):
                    for _ in range(min(STEPS_AN_EPISODE, steps - done)):
                        obs = self._step(env, obs, info)

    def _step(self, env, obs, info):
        loop.run(self._watch(env.host.episode.browser.context))
        action, target = choose(self._rng, parse_tree(obs["text"]), self._tried)
        self._follows_a_link = bool(target and target.role == "link")
        self._doing = f"{info}, at {obs['url']}: {str(action)[:80]} {target and target.name[:40]!r}"
        self.paths.add(obs["url"].partition("?")[0])
        try:
            return env.step(str(action))[0]
        except EnvError as error:
            self._note(error)
            raise

    async def _watch(self, context):
        for tab in context.tabs:
            if tab not in self._watched:
                self._watched.add(tab)
                tab.page.on("pageerror", lambda error: self._note(f"script error: {error}"))
                tab.session.on("Network.responseReceived", self._on_response)
                await tab.send("Network.enable", maxTotalBufferSize=0)

    def _on_response(self, event):
        self.responses += 1
        status, url = event["response"]["status"], event["response"]["url"]
        must_exist = self._follows_a_link or event["type"] not in ("Document", "Fetch")
        if status >= 500 or (status == 404 and must_exist):
            self._note(f"{status} from {url}")

    def _note(self, fault):
        self.faults.append(f"{fault} ({self._doing})")
